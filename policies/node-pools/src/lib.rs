//! poolguard's built-in policy. Providers turn resources into neutral pools; rules see only those.

mod pods;
mod providers;
mod rules;
mod settings;
#[cfg(test)]
mod tests;
mod version;

use poolguard_sdk::Policy;

poolguard_sdk::export!(
    Policy::new("node-pools")
        .providers(providers::ALL)
        .relations(providers::RELATIONS)
        .rules(rules::ALL)
        .impact(rules::impact)
);

// Parsing resources is mostly allocation, at which Rust's default for WebAssembly is slow.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
