//! YAML and JSON manifests.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    poolguard_fuzz::check(poolguard::Input::bytes("manifest", bytes));
});
