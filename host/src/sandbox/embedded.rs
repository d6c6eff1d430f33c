//! The components that are part of the binary, which the build script has compiled.

use wasmtime::Engine;
use wasmtime::component::Component;

use super::config::AddressSpace;

#[derive(Clone, Copy)]
pub enum Embedded {
    NodePools,
    Rego,
}

impl Embedded {
    fn compiled(self, space: AddressSpace) -> &'static [u8] {
        macro_rules! compiled {
            ($name:literal) => {
                include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".cwasm"))
            };
        }
        match (self, space) {
            (Self::NodePools, AddressSpace::Ample) => compiled!("node-pools.ample"),
            (Self::NodePools, AddressSpace::Limited(_)) => compiled!("node-pools.limited"),
            (Self::Rego, AddressSpace::Ample) => compiled!("rego.ample"),
            (Self::Rego, AddressSpace::Limited(_)) => compiled!("rego.limited"),
        }
    }

    pub(super) fn load(self, engine: &Engine, space: AddressSpace) -> wasmtime::Result<Component> {
        let compiled = self.compiled(space);
        #[cfg(target_os = "linux")]
        if let Ok(component) = map_from_memory_file(engine, compiled) {
            return Ok(component);
        }
        // SAFETY: the build script made these bytes, with this wasmtime and this configuration.
        unsafe { Component::deserialize(engine, compiled) }
    }
}

/// A plain copy faults on each page, which is a fifth of a small check's time. This needs `/proc`.
#[cfg(target_os = "linux")]
fn map_from_memory_file(engine: &Engine, compiled: &[u8]) -> wasmtime::Result<Component> {
    use std::io::Write;
    use std::os::fd::AsRawFd;

    let mut file = memfd::MemfdOptions::new().create("poolguard")?.into_file();
    file.write_all(compiled)?;
    // SAFETY: as in `load`, and nothing else holds the file to change it.
    unsafe { Component::deserialize_file(engine, format!("/proc/self/fd/{}", file.as_raw_fd())) }
}
