//! Loads components and runs them with nothing that reaches outside.

mod cache;
mod config;
mod contract;
mod guest;
mod instance;

use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use wasmtime::component::{Component, HasSelf, InstancePre, Linker};

use config::AddressSpace;
use contract::Refusal;
use guest::Guest;
pub use instance::{Failure, Instance, Task};

use crate::model::bindings::Everything;
use crate::model::bindings::exports::poolguard::policy::{checking, discovery, evaluation, ranking, relations, setup};
use crate::model::policy::Code;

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
    ranking: Option<ranking::GuestIndices>,
    relations: Option<relations::GuestIndices>,
    evaluation: Option<evaluation::GuestIndices>,
}

impl Program {
    /// Whether it answers queries and has tests of its own.
    pub fn evaluates(&self) -> bool {
        self.evaluation.is_some()
    }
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
    pub fn new(cache: Option<PathBuf>) -> wasmtime::Result<Self> {
        let space = address_space();
        let engine = wasmtime::Engine::new(&config::for_address_space(space))?;
        let mut linker = Linker::new(&engine);
        Everything::add_to_linker::<_, HasSelf<_>>(&mut linker, |guest| guest)?;
        let (clock, stop) = mpsc::channel();
        let ticking = engine.clone();
        thread::Builder::new().stack_size(64 << 10).spawn(move || {
            while stop.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
                ticking.increment_epoch();
            }
        })?;
        Ok(Self { engine, linker, space, cache, _clock: clock })
    }

    pub fn load(&self, code: &Code) -> Result<Program, Refusal> {
        let component = match code {
            Code::Wasm(wasm) => {
                contract::check_header(wasm)?;
                cache::compile(&self.engine, wasm, self.cache.as_deref()).map_err(Refusal::Invalid)?
            }
            Code::Precompiled(compiled) => {
                let code = compiled.code(matches!(self.space, AddressSpace::Limited(_)));
                // SAFETY: whoever made `compiled` has vouched that these bytes are wasmtime's own output.
                unsafe { Component::deserialize(&self.engine, code)? }
            }
        };
        let exported = contract::check_interfaces(&self.engine, &component)?;
        let exports = |name: &str| exported.iter().any(|interface| interface == name);
        let pre = self.linker.instantiate_pre(&component)?;
        Ok(Program {
            setup: setup::GuestIndices::new(&pre)?,
            discovery: exports("discovery").then(|| discovery::GuestIndices::new(&pre)).transpose()?,
            checking: exports("checking").then(|| checking::GuestIndices::new(&pre)).transpose()?,
            ranking: exports("ranking").then(|| ranking::GuestIndices::new(&pre)).transpose()?,
            relations: exports("relations").then(|| relations::GuestIndices::new(&pre)).transpose()?,
            evaluation: exports("evaluation").then(|| evaluation::GuestIndices::new(&pre)).transpose()?,
            pre,
        })
    }
}
