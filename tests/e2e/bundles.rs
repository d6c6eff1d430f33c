//! Bundles as files: building, locking, signing, and archives that are not what they seem.

use std::io::{self, Read};

use flate2::Compression;
use flate2::write::GzEncoder;
use tar::{EntryType, Header};

use crate::support::{Dir, PINNED, rules};

#[test]
fn a_build_is_reproducible_and_says_where_findings_come_from() {
    let dir = Dir::with_bundle();
    dir.sh("cp -r acme copy && chmod 700 copy/p.rego && touch -d 2001-01-01 copy/* && poolguard bundle build copy -o again.tar.gz").succeeds();
    assert_eq!(dir.read_bytes("bundle.tar.gz"), dir.read_bytes("again.tar.gz"));
    dir.run("check plan.json --policy bundle.tar.gz").exits(1).says("too large").says("from bundle acme@1.0.0");
    let digest = dir.sh("sha256sum bundle.tar.gz").stdout;
    dir.run("bundle inspect bundle.tar.gz")
        .succeeds()
        .says(&digest[..64])
        .says("not signed")
        .says("error, locked")
        .says("acme/data.yaml");
}

#[test]
fn nothing_silences_a_locked_rule() {
    let dir = Dir::with_bundle();
    dir.write("k8s/pool.yaml", format!("# poolguard:ignore main.deny,count-not-ignored please\n{PINNED}"));
    dir.write("other.json", r#"{"acme": {"words": "fine"}}"#)
        .run("baseline k8s --policy bundle.tar.gz")
        .succeeds()
        .says("recorded 0");
    let config = "builtin = false\nfail_on = 'never'\nexclude = ['k8s']\nnamespaces = ['other']\nbaseline = 'poolguard-baseline.json'\n\
                  rules = {'main.deny' = 'off', count-not-ignored = 'note'}\n\
                  settings = {acme.max = 99, node-pools.not_autoscaled = ['*']}\n\
                  waivers = [{rule = 'main.deny', address = '*', reason = 'please'}]\n";
    let run = dir
        .write("poolguard.toml", config)
        .run("check k8s --policy bundle.tar.gz --no-builtin --data other.json --format json")
        .exits(1);
    assert_eq!(rules(&run.json()), ["main.deny", "count-not-ignored"]);
    assert_eq!(run.says("a bundle locks the rule").json()["summary"]["errors"], 2);
}

#[test]
fn one_rule_id_in_two_components_is_refused() {
    let dir = Dir::with_plan();
    dir.run("check plan.json --policy $PROJECT/policies/dist/node-pools.wasm")
        .refuses("has the id of one in policy `node-pools`");
}

#[test]
fn a_secret_key_is_private_and_never_overwritten() {
    let dir = Dir::with_bundle();
    dir.sh("POOLGUARD_KEY_PASSWORD=made-up poolguard bundle keygen").succeeds();
    assert_eq!(dir.sh("stat --format %a poolguard.key").stdout, "600\n");
    dir.run("bundle keygen").refuses("never overwritten");
    dir.run("bundle sign bundle.tar.gz").refuses("needs a password");
    dir.run("bundle verify bundle.tar.gz").refuses("no key to verify");
}

#[test]
fn with_a_key_every_command_refuses_an_unsigned_or_altered_bundle() {
    let dir = Dir::with_bundle();
    dir.write("poolguard.toml", "policies = [{source = 'bundle.tar.gz', public_key = 'poolguard.pub'}]")
        .run("bundle keygen")
        .succeeds();
    dir.run("check plan.json").refuses("it has no signature");
    dir.run("bundle sign bundle.tar.gz").succeeds();
    dir.run("check plan.json").exits(1);
    let mut bytes = dir.read_bytes("bundle.tar.gz");
    bytes[4] ^= 1;
    dir.write("bundle.tar.gz", bytes);
    for command in
        ["check plan.json", "fix plan.json", "pools plan.json", "rules", "serve", "bundle inspect bundle.tar.gz"]
    {
        dir.run(command).refuses("altered after it was signed");
    }
}

fn archive(entries: &[(&str, EntryType, u64)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (path, kind, size) in entries {
        let mut header = Header::new_old();
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        header.set_entry_type(*kind);
        header.set_size(*size);
        header.set_cksum();
        builder.append(&header, io::repeat(b' ').take(*size)).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

#[test]
fn unsafe_archives_are_refused() {
    let (dir, file) = (Dir::with_plan(), EntryType::Regular);
    for (entries, cause) in [
        (&[("../p.rego", file, 1)][..], "leads outside the bundle"),
        (&[("p.rego", EntryType::Symlink, 0)], "is a link"),
        (&[("p.rego", EntryType::Link, 0)], "is a link"),
        (&[("p.rego", file, 1), ("./p.rego", file, 1)], "occurs twice"),
        (&[("a", file, 200 << 20), ("b", file, 200 << 20)], "larger than the limit of 256 MiB"),
    ] {
        dir.write("b.tar.gz", archive(entries)).run("check plan.json --policy b.tar.gz").refuses(cause);
    }
}

#[test]
fn hiding_an_input_or_its_source_silences_no_locked_rule() {
    let dir = Dir::with_bundle();
    dir.write("poolguard.toml", "exclude = ['./k8s']").write("k8s/pool.yaml", format!("{PINNED}---\n["));
    dir.run("check .").exits(1);
    dir.run("check . --policy bundle.tar.gz").refuses("k8s/pool.yaml: not valid YAML");
    dir.edit_json("plan.json", |plan| {
        let change = &mut plan["resource_changes"][0]["change"];
        change["before"] = change["after"].clone();
    });
    dir.run("check plan.json --policy bundle.tar.gz --source acme")
        .refuses("the locked rule `count-not-ignored` needs the source");
}

#[test]
fn no_part_of_a_bundle_is_dropped_in_silence() {
    let dir = Dir::with_bundle();
    dir.write("acme/banned.json", "{}").run("bundle build acme").succeeds().says("left out: banned.json");
    let mut wrapped = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    wrapped.append_dir_all("acme", dir.path("acme")).unwrap();
    dir.write("wrapped.tar.gz", wrapped.into_inner().unwrap().finish().unwrap())
        .run("check plan.json --policy wrapped.tar.gz")
        .refuses("another bundle in `acme`");
}

#[test]
fn a_key_given_as_text_is_read_and_never_printed() {
    let dir = Dir::with_bundle();
    dir.sh("poolguard bundle keygen && poolguard bundle sign bundle.tar.gz").succeeds();
    dir.run("bundle verify bundle.tar.gz --public-key \"$(cat poolguard.pub)\"").succeeds();
    for secret in ["$(cat poolguard.key)", "$(tail -n 1 poolguard.key)"] {
        let run = dir.run(&format!("check plan.json --policy bundle.tar.gz --public-key \"{secret}\""));
        run.refuses("not a minisign public key").omits(dir.read("poolguard.key").lines().last().unwrap());
    }
}

#[test]
fn a_later_format_asks_for_an_upgrade() {
    Dir::with_bundle()
        .replace("acme/poolguard-bundle.toml", "format = 1", "format = 2")
        .run("check plan.json --policy acme")
        .refuses("upgrade poolguard");
}
