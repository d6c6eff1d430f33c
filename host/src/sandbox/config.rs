//! The wasmtime configuration. The build script shares it, so that precompiled code loads.

/// How much virtual memory the process may reserve.
#[derive(Clone, Copy)]
pub enum AddressSpace {
    Ample,
    /// At most this many bytes, as under `ulimit -v`.
    Limited(u64),
}

const MAX_STACK: usize = 512 << 10;

pub fn for_address_space(space: AddressSpace) -> wasmtime::Config {
    let mut config = wasmtime::Config::new();
    config
        .epoch_interruption(true)
        .max_wasm_stack(MAX_STACK)
        .wasm_backtrace_max_frames(None)
        .native_unwind_info(cfg!(windows))
        .generate_address_map(false);
    // By default each memory reserves over 4 GiB, which spares compiled code its bounds checks.
    if let AddressSpace::Limited(bytes) = space {
        config
            .memory_reservation(0)
            .memory_guard_size(64 << 10)
            .memory_reservation_for_growth((bytes / 64).min(256 << 20));
    }
    config
}
