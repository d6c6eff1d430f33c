//! Edits of manifests.

#![no_main]

use poolguard_fuzz::{fix, write};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fix(poolguard::Input::path(write("manifest", bytes))));
