//! Loads components and runs them with nothing that reaches outside.

mod cache;
mod config;
mod contract;
mod guest;
mod instance;
mod runtime;

use std::path::PathBuf;
use std::time::Duration;

use wasmtime::component::{HasSelf, InstancePre, Linker};

use contract::Refusal;
use guest::Guest;
pub use instance::{Failure, Instance, Task};
use runtime::{Clock, Runtime};

use crate::model::bindings::Everything;
use crate::model::bindings::exports::poolguard::policy::{checking, discovery, evaluation, ranking, relations, setup};
use crate::model::policy::Code;

/// How often deadlines are looked at.
const TICK: Duration = Duration::from_millis(50);

pub struct Sandbox {
    runtime: &'static Runtime,
    cache: Option<PathBuf>,
    _clock: Clock,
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

impl Sandbox {
    pub fn new(cache: Option<PathBuf>) -> wasmtime::Result<Self> {
        let runtime = Runtime::get()?;
        Ok(Self { runtime, cache, _clock: runtime.clock()? })
    }

    pub fn load(&self, code: &Code) -> Result<Program, Refusal> {
        let component = match code {
            Code::Wasm(wasm) => {
                contract::check_header(wasm)?;
                cache::compile(&self.runtime.engine, wasm, self.cache.as_deref()).map_err(Refusal::Invalid)?
            }
            Code::Precompiled(compiled) => self.runtime.load(compiled)?,
        };
        let exported = contract::check_interfaces(component.engine(), &component)?;
        let exports = |name: &str| exported.iter().any(|interface| interface == name);
        let mut linker = Linker::new(component.engine());
        Everything::add_to_linker::<_, HasSelf<_>>(&mut linker, |guest| guest)?;
        let pre = linker.instantiate_pre(&component)?;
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
