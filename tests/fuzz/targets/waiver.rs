//! Inline waivers.

#![no_main]

use poolguard_fuzz::{PLAN, SOURCE, check, write};

libfuzzer_sys::fuzz_target!(|terms: &str| {
    write("main.tf", format!("# poolguard:ignore {terms}\n{SOURCE}"));
    let report = check(poolguard::Input::path(write("plan.json", PLAN)));
    let expires = terms.contains("until=") || terms.contains("expires=");
    assert!(report.waived.is_empty() || terms.contains("autoscaler-reverted") && expires);
});
