//! Keeps compiled components in the user's cache. A missing or damaged entry only costs time.
//!
//! An entry is native code, which runs outside the sandbox. So it counts only if nobody but the
//! user could have written it.

use std::fs::{self, File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Write};
use std::path::Path;

use sha2::{Digest, Sha256};
use wasmtime::Engine;
use wasmtime::component::Component;

pub fn compile(engine: &Engine, wasm: &[u8], cache: Option<&Path>) -> wasmtime::Result<Component> {
    let Some(directory) = cache.map(|cache| cache.join("compiled")).filter(|directory| make_private(directory)) else {
        return Component::from_binary(engine, wasm);
    };
    let mut compiler = DefaultHasher::new();
    engine.precompile_compatibility_hash().hash(&mut compiler);
    let name = format!("{}-{:x}", hex::encode(Sha256::digest(wasm)), compiler.finish());
    // The name is in the checksum, so that one entry cannot stand in for another.
    let checksum = |code: &[u8]| Sha256::new().chain_update(&name).chain_update(code).finalize();
    if let Ok(bytes) = read_private(&directory.join(&name))
        && let Some((stored, code)) = bytes.split_first_chunk::<32>()
        && checksum(code) == *stored
        // SAFETY: only the user could write these bytes, and the checksum shows that they are as they were written.
        && let Ok(component) = unsafe { Component::deserialize(engine, code) }
    {
        return Ok(component);
    }
    let component = Component::from_binary(engine, wasm)?;
    let code = component.serialize()?;
    write_private(&directory, &name, &[checksum(&code).as_slice(), &code].concat()).ok();
    Ok(component)
}

/// Makes the directory if need be, and tells whether it and the cache around it are private.
fn make_private(directory: &Path) -> bool {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(directory).is_ok()
        && directory.ancestors().take(2).all(|directory| directory.metadata().is_ok_and(|found| is_private(&found)))
}

/// The open file is what is judged, so it cannot be swapped between the look and the read.
fn read_private(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    if !is_private(&file.metadata()?) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn write_private(directory: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    // A temporary file is private from the start.
    let mut file = tempfile::NamedTempFile::new_in(directory)?;
    file.write_all(bytes)?;
    file.persist(directory.join(name))?;
    Ok(())
}

#[cfg(unix)]
fn is_private(metadata: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    const WRITABLE_BY_GROUP_OR_OTHERS: u32 = 0o022;
    // SAFETY: `geteuid` takes nothing and cannot fail.
    let user = unsafe { libc::geteuid() };
    metadata.uid() == user && metadata.mode() & WRITABLE_BY_GROUP_OR_OTHERS == 0
}

/// Other systems keep permissions in access lists, which are not read here.
#[cfg(not(unix))]
fn is_private(_: &Metadata) -> bool {
    false
}
