//! Terraform source with its ignore paths, and edits of it.

#![no_main]

use poolguard_fuzz::{PLAN, fix, write};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    write("main.tf", bytes);
    fix(poolguard::Input::path(write("plan.json", PLAN)));
});
