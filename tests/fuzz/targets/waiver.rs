//! Inline waivers.

#![no_main]

use poolguard_fuzz::{PLAN, SOURCE, check, write};

libfuzzer_sys::fuzz_target!(|terms: &str| {
    write("main.tf", format!("# poolguard:ignore {terms}\n{SOURCE}"));
    let report = check(poolguard::Input::path(write("plan.json", PLAN)));
    assert!(report.waived.is_empty() || terms.contains("autoscaler-reverted") && terms.contains("until="));
});
