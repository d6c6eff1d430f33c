//! The components that are part of the binary.

use crate::model::policy::Precompiled;

macro_rules! built {
    ($name:literal) => {
        // SAFETY: the build script had wasmtime compile these files.
        unsafe {
            Precompiled::new(
                include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".ample.cwasm")),
                include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".limited.cwasm")),
            )
        }
    };
}

pub static NODE_POOLS: Precompiled = built!("node-pools");
pub static REGO: Precompiled = built!("rego");
