//! The components that are part of the binary, which the build script has compiled.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use wasmtime::component::Component;
use wasmtime::{CustomCodeMemory, Engine};

use super::config::AddressSpace;

#[derive(Clone, Copy)]
pub enum Embedded {
    NodePools,
    Rego,
}

/// Code can run only from the start of a page.
#[repr(C, align(4096))]
struct Aligned<Bytes: ?Sized>(Bytes);

impl Embedded {
    fn compiled(self, space: AddressSpace) -> &'static [u8] {
        macro_rules! compiled {
            ($name:literal) => {{
                static CODE: &Aligned<[u8]> = &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".cwasm")));
                &CODE.0
            }};
        }
        match (self, space) {
            (Self::NodePools, AddressSpace::Ample) => compiled!("node-pools.ample"),
            (Self::NodePools, AddressSpace::Limited(_)) => compiled!("node-pools.limited"),
            (Self::Rego, AddressSpace::Ample) => compiled!("rego.ample"),
            (Self::Rego, AddressSpace::Limited(_)) => compiled!("rego.limited"),
        }
    }

    pub(super) fn load(self, engine: &Engine, space: AddressSpace) -> wasmtime::Result<Component> {
        // wasmtime takes each range of code only once, so later engines get copies.
        static IS_TAKEN: [AtomicBool; 2] = [const { AtomicBool::new(false) }; 2];
        let compiled = self.compiled(space);
        let in_place = code_memory().is_some() && !IS_TAKEN[self as usize].swap(true, Ordering::Relaxed);
        // SAFETY: the build script made these bytes, with this wasmtime and this configuration.
        // They last for ever, and never change.
        unsafe {
            if in_place {
                Component::deserialize_raw(engine, compiled.into())
            } else {
                Component::deserialize(engine, compiled)
            }
        }
    }
}

/// Lets code run where it lies in the binary, since copying it takes a tenth of a small check's
/// time. Other systems have larger pages, sign their code, or must flush instruction caches.
pub fn code_memory() -> Option<Arc<dyn CustomCodeMemory>> {
    cfg_select! {
        all(target_os = "linux", target_arch = "x86_64") => {
            struct InPlace;

            impl CustomCodeMemory for InPlace {
                fn required_alignment(&self) -> usize {
                    align_of::<Aligned<()>>()
                }

                fn publish_executable(&self, start: *const u8, length: usize) -> wasmtime::Result<()> {
                    // SAFETY: wasmtime passes whole pages of finished code, which stay readable.
                    let status = unsafe { libc::mprotect(start.cast_mut().cast(), length, libc::PROT_READ | libc::PROT_EXEC) };
                    if status == 0 { Ok(()) } else { Err(std::io::Error::last_os_error().into()) }
                }

                /// A copy is unmapped next, and the binary's own pages may stay as they are.
                fn unpublish_executable(&self, _: *const u8, _: usize) -> wasmtime::Result<()> {
                    Ok(())
                }
            }

            Some(Arc::new(InPlace))
        }
        _ => None,
    }
}
