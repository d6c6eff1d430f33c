//! The components that are part of the binary.

use crate::model::policy::Precompiled;

/// Compiled code counts on the alignment of its constants.
#[repr(C, align(4096))]
struct Aligned<T>(T);

macro_rules! compiled {
    ($name:literal, $variant:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".", $variant, ".cwasm"))
    };
}

macro_rules! built {
    ($name:literal) => {{
        #[cfg_attr(all(target_os = "linux", target_arch = "x86_64"), unsafe(link_section = ".text.components"))]
        static AMPLE: Aligned<[u8; compiled!($name, "ample").len()]> = Aligned(*compiled!($name, "ample"));
        // SAFETY: the build script had wasmtime compile these files, and the first is linked as code just above.
        unsafe { Precompiled::new(&AMPLE.0, compiled!($name, "limited")) }
    }};
}

pub static NODE_POOLS: Precompiled = built!("node-pools");
pub static REGO: Precompiled = built!("rego");
