//! Plan JSON.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    poolguard_fuzz::check(poolguard::Input::bytes("plan.json", bytes));
});
