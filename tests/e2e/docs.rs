//! The manual's examples, and its generated pages.

use expect_test::expect_file;

use crate::support::manual::follow;
use crate::support::{Dir, project};

#[test]
fn the_readme() {
    follow("README.md", &Dir::new(), |text| text.replace("cargo run --release --", "poolguard"));
}

#[test]
fn checking() {
    follow("docs/checking.md", &Dir::new(), str::to_owned);
}

#[test]
fn configuration() {
    follow("docs/configuration.md", &Dir::new(), str::to_owned);
}

#[test]
fn impact() {
    follow("docs/impact.md", &Dir::new(), str::to_owned);
}

#[test]
fn pools() {
    follow("docs/pools.md", &Dir::new(), str::to_owned);
}

#[test]
fn source() {
    follow("docs/source.md", &Dir::new(), str::to_owned);
}

#[test]
fn generated_pages_are_fresh() {
    for (command, page) in [
        ("rules --format markdown", "docs/rules.md"),
        ("schema", "docs/poolguard.schema.json"),
        ("schema report", "docs/report.schema.json"),
    ] {
        expect_file![project(page)].assert_eq(&Dir::new().run(command).succeeds().stdout);
    }
}
