//! Resource addresses.

#![no_main]

use poolguard_fuzz::{PLAN, SOURCE, fix, write};

libfuzzer_sys::fuzz_target!(|address: &str| {
    let changes = PLAN.find("\"resource_changes\"").unwrap();
    let changed =
        PLAN[changes..].replacen("\"aws_eks_node_group.workers\"", &serde_json::json!(address).to_string(), 1);
    write("main.tf", SOURCE);
    fix(poolguard::Input::path(write("plan.json", [&PLAN[..changes], &changed].concat())));
});
