//! Keeps compiled components in the user's cache. A missing or damaged entry only costs time.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use sha2::{Digest, Sha256};
use wasmtime::Engine;
use wasmtime::component::Component;

use crate::files;

pub fn compile(engine: &Engine, wasm: &[u8], cache: Option<&Path>) -> wasmtime::Result<Component> {
    let Some(cache) = cache else {
        return Component::from_binary(engine, wasm);
    };
    let mut compiler = DefaultHasher::new();
    engine.precompile_compatibility_hash().hash(&mut compiler);
    let name = format!("{}-{:x}", hex::encode(Sha256::digest(wasm)), compiler.finish());
    let entry = cache.join("compiled").join(&name);
    // The name is in the checksum, so that one entry cannot stand in for another.
    let checksum = |code: &[u8]| Sha256::new().chain_update(&name).chain_update(code).finalize();
    if let Ok(bytes) = fs::read(&entry)
        && let Some((stored, code)) = bytes.split_first_chunk::<32>()
        && checksum(code) == *stored
        // SAFETY: this is the user's own cache, and the checksum shows the code is as it was written.
        && let Ok(component) = unsafe { Component::deserialize(engine, code) }
    {
        return Ok(component);
    }
    let component = Component::from_binary(engine, wasm)?;
    let code = component.serialize()?;
    files::write_atomically(&entry, &[checksum(&code).as_slice(), &code].concat()).ok();
    Ok(component)
}
