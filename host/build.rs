//! Compiles the embedded components ahead of time, since the cache of a CI runner is cold.

#[path = "src/sandbox/config.rs"]
mod config;

use std::path::PathBuf;
use std::{env, fs};

use config::AddressSpace;

fn main() -> wasmtime::Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    // The tests also run against components that were just built from source.
    println!("cargo::rerun-if-env-changed=POOLGUARD_COMPONENTS");
    let components = env::var("POOLGUARD_COMPONENTS").unwrap_or("policies/dist".into());
    for (space, suffix) in [(AddressSpace::Ample, "ample"), (AddressSpace::Limited(0), "limited")] {
        let mut config = config::for_address_space(space);
        // Naming the target turns off the build machine's own CPU features.
        config.target(&env::var("TARGET")?)?;
        let engine = wasmtime::Engine::new(&config)?;
        for name in ["node-pools", "rego"] {
            let component = format!("{components}/{name}.wasm");
            println!("cargo::rerun-if-changed={component}");
            let compiled = engine.precompile_component(&fs::read(component)?)?;
            fs::write(out.join(format!("{name}.{suffix}.cwasm")), compiled)?;
        }
    }
    Ok(())
}
