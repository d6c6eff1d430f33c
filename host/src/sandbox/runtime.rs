//! What all the sandboxes of a process share: wasmtime's engines, their clock, and the code in the binary.

use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak, mpsc};
use std::thread;

use wasmtime::component::Component;
use wasmtime::{CustomCodeMemory, Engine};

use super::TICK;
use super::config::{self, AddressSpace};
use crate::model::policy::Precompiled;

/// Time advances as long as any of these is held.
pub type Clock = Arc<mpsc::Sender<()>>;

pub struct Runtime {
    pub engine: Engine,
    space: AddressSpace,
    /// Only for code that runs where it is in the binary. Copying that would be a third of a small check.
    in_place: Engine,
    /// wasmtime can load the code at one address only once.
    loaded: Mutex<Vec<(&'static Precompiled, Component)>>,
    clock: Mutex<Weak<mpsc::Sender<()>>>,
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

impl Runtime {
    pub fn get() -> wasmtime::Result<&'static Self> {
        static RUNTIME: LazyLock<wasmtime::Result<Runtime>> = LazyLock::new(Runtime::new);
        RUNTIME.as_ref().map_err(|cause| wasmtime::format_err!("{cause:#}"))
    }

    fn new() -> wasmtime::Result<Self> {
        let space = address_space();
        let mut config = config::for_address_space(space);
        let engine = Engine::new(&config)?;
        let in_place = Engine::new(config.with_custom_code_memory(Some(Arc::new(AsLinked))))?;
        Ok(Self { engine, space, in_place, loaded: Mutex::default(), clock: Mutex::default() })
    }

    pub fn clock(&'static self) -> wasmtime::Result<Clock> {
        let mut running = self.clock.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(clock) = running.upgrade() {
            return Ok(clock);
        }
        let (clock, stop) = mpsc::channel();
        thread::Builder::new().stack_size(64 << 10).spawn(move || {
            while stop.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
                self.engine.increment_epoch();
                self.in_place.increment_epoch();
            }
        })?;
        let clock = Arc::new(clock);
        *running = Arc::downgrade(&clock);
        Ok(clock)
    }

    pub fn load(&self, compiled: &'static Precompiled) -> wasmtime::Result<Component> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, component)) = loaded.iter().find(|(known, _)| std::ptr::eq(*known, compiled)) {
            return Ok(component.clone());
        }
        let is_limited = matches!(self.space, AddressSpace::Limited(_));
        let code = compiled.code(is_limited);
        let component = if Precompiled::IS_LINKED_AS_CODE && !is_limited {
            // SAFETY: whoever made `compiled` has vouched that these bytes are wasmtime's own output, and are
            // linked as code. So they are executable, and never change.
            unsafe { Component::deserialize_raw(&self.in_place, code.into())? }
        } else {
            // SAFETY: whoever made `compiled` has vouched that these bytes are wasmtime's own output.
            unsafe { Component::deserialize(&self.engine, code)? }
        };
        loaded.push((compiled, component.clone()));
        Ok(component)
    }
}

/// The system's loader has mapped this code like the rest of the program, so no page changes its protection.
struct AsLinked;

impl CustomCodeMemory for AsLinked {
    fn required_alignment(&self) -> usize {
        1
    }

    fn publish_executable(&self, _: *const u8, _: usize) -> wasmtime::Result<()> {
        Ok(())
    }

    fn unpublish_executable(&self, _: *const u8, _: usize) -> wasmtime::Result<()> {
        Ok(())
    }
}
