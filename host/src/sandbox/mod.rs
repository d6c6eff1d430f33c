//! Loads components and runs them with nothing that reaches outside.

mod cache;
mod config;
mod contract;
mod embedded;
mod instance;

use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use wasmtime::component::{Component, HasSelf, InstancePre, Linker};

pub use bindings::exports::poolguard::policy::evaluation::Value as QueryValue;
use bindings::exports::poolguard::policy::{checking, discovery, evaluation, setup};
pub use bindings::poolguard::policy::types as wit;
use config::AddressSpace;
pub use embedded::Embedded;
use instance::Guest;
pub use instance::{Instance, Start};

mod bindings {
    wasmtime::component::bindgen!({ path: "wit", world: "everything" });
}

/// How often deadlines are looked at.
const TICK: Duration = Duration::from_millis(50);

pub struct Sandbox {
    engine: wasmtime::Engine,
    linker: Linker<Guest>,
    space: AddressSpace,
    cache: Option<PathBuf>,
    /// Dropping this stops the thread that advances time.
    _clock: mpsc::Sender<()>,
}

/// A compiled component whose imports and exports fit the contract.
pub struct Program {
    pre: InstancePre<Guest>,
    setup: setup::GuestIndices,
    discovery: Option<discovery::GuestIndices>,
    checking: Option<checking::GuestIndices>,
    evaluation: Option<evaluation::GuestIndices>,
}

impl Program {
    pub fn evaluates(&self) -> bool {
        self.evaluation.is_some()
    }
}

fn explain(error: wasmtime::Error) -> String {
    format!("{error:#}")
}

fn address_space() -> AddressSpace {
    #[cfg(unix)]
    if let Ok((limit, _)) = rlimit::Resource::AS.get()
        && limit != rlimit::INFINITY
    {
        return AddressSpace::Limited(limit);
    }
    AddressSpace::Ample
}

impl Sandbox {
    pub fn new(cache: Option<PathBuf>) -> Result<Self, String> {
        let space = address_space();
        let engine =
            wasmtime::Engine::new(config::for_address_space(space).with_custom_code_memory(embedded::code_memory()))
                .map_err(explain)?;
        let mut linker = Linker::new(&engine);
        bindings::Everything::add_to_linker::<_, HasSelf<_>>(&mut linker, |guest| guest).map_err(explain)?;
        let (clock, stop) = mpsc::channel();
        let ticking = engine.clone();
        let tick = move || {
            while stop.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
                ticking.increment_epoch();
            }
        };
        thread::Builder::new().stack_size(64 << 10).spawn(tick).map_err(|error| error.to_string())?;
        Ok(Self { engine, linker, space, cache, _clock: clock })
    }

    pub fn load_embedded(&self, which: Embedded) -> Result<Program, String> {
        self.link(&which.load(&self.engine, self.space).map_err(explain)?)
    }

    pub fn load(&self, wasm: &[u8]) -> Result<Program, String> {
        contract::check_header(wasm)?;
        let component = cache::compile(&self.engine, wasm, self.cache.as_deref());
        self.link(&component.map_err(|error| format!("not a valid WebAssembly component: {error:#}"))?)
    }

    fn link(&self, component: &Component) -> Result<Program, String> {
        let exported = contract::check_interfaces(&self.engine, component)?;
        let bind = || {
            let pre = self.linker.instantiate_pre(component)?;
            let exports = |name: &str| exported.iter().any(|interface| interface == name);
            wasmtime::Result::Ok(Program {
                setup: setup::GuestIndices::new(&pre)?,
                discovery: exports("discovery").then(|| discovery::GuestIndices::new(&pre)).transpose()?,
                checking: exports("checking").then(|| checking::GuestIndices::new(&pre)).transpose()?,
                evaluation: exports("evaluation").then(|| evaluation::GuestIndices::new(&pre)).transpose()?,
                pre,
            })
        };
        bind().map_err(explain)
    }
}
