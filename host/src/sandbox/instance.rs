//! One instance of a policy, and the limits on each call into it.

use std::sync::Arc;
use std::time::Duration;

use wasmtime::{Store, Trap};

use super::guest::Guest;
use super::{Program, TICK};
use crate::model::bindings::exports::poolguard::policy::evaluation::{TestResult, Value as QueryValue};
use crate::model::bindings::exports::poolguard::policy::ranking::{Assessment, Ranked};
use crate::model::input::Imports;
use crate::model::{Cause, Limits, wit};

const MIB: usize = 1 << 20;
/// What each MiB of input adds to the limits, so that the defaults fit inputs of any size.
const TIME_PER_MIB: Duration = Duration::from_millis(500);
const MEMORY_PER_MIB: usize = 32 * MIB;
const RESULT_PER_MIB: usize = 16 * MIB;

const MAX_RESULT: usize = 32 * MIB;
const MAX_FINDINGS: usize = 100_000;

/// Why a call gave no result.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("it passed its time limit of {} s", .0.as_secs_f32())]
    Time(Duration),
    #[error("it passed its memory limit of {limit_mib} MiB")]
    Memory { limit_mib: usize },
    #[error("a table passed {limit} elements")]
    Table { limit: usize },
    #[error("it passed its stack limit")]
    Stack,
    #[error("it passed the limit of {MAX_FINDINGS} findings on one input")]
    TooManyFindings,
    /// wasmtime has no public type that tells the two apart.
    #[error("its result passed the size limit, or is malformed")]
    BadResult,
    #[error("it trapped ({0})")]
    Trap(Trap),
    #[error("{0:#}")]
    NotStarted(wasmtime::Error),
    #[error("it needs to export `{0}` for what it declares")]
    MissingExport(&'static str),
    #[error("a related resource cannot be read: {0}")]
    Related(Cause),
    /// The policy's own words, which may quote what it was given.
    #[error("{0}")]
    Said(String),
}

/// What an instance is to work on.
pub struct Task<'a> {
    pub limits: &'a Limits,
    /// The size of what it will be given.
    pub input_bytes: usize,
    pub imports: Option<Arc<dyn Imports>>,
}

pub struct Instance {
    program: Arc<Program>,
    store: Store<Guest>,
    started: Option<wasmtime::component::Instance>,
    timeout: Duration,
}

impl Instance {
    pub fn new(program: &Arc<Program>, task: Task) -> Self {
        let mut store = Store::new(program.pre.engine(), Guest::default());
        store.limiter(|guest| guest);
        let mut instance = Self { program: Arc::clone(program), store, started: None, timeout: Duration::ZERO };
        instance.assign(task);
        instance
    }

    /// For an instance that holds nothing of another input.
    pub fn assign(&mut self, task: Task) {
        let (input_mib, guest) = (task.input_bytes / MIB, self.store.data_mut());
        (guest.imports, guest.debug_bytes) = (task.imports, 0);
        guest.memory_limit = (task.limits.memory_mib as usize * MIB).saturating_add(input_mib * MEMORY_PER_MIB);
        self.store.set_hostcall_fuel(MAX_RESULT + input_mib * RESULT_PER_MIB);
        self.timeout = Duration::from_secs(task.limits.timeout_seconds.into()) + TIME_PER_MIB * input_mib as u32;
    }

    /// Runs one call under a fresh deadline.
    fn call<T>(
        &mut self,
        call: impl FnOnce(&mut Store<Guest>, &wasmtime::component::Instance) -> wasmtime::Result<Result<T, String>>,
    ) -> Result<T, Failure> {
        self.store.set_epoch_deadline((self.timeout.as_millis() / TICK.as_millis()) as u64 + 1);
        let instance = match self.started {
            Some(instance) => instance,
            None => match self.program.pre.instantiate(&mut self.store) {
                Ok(instance) => *self.started.insert(instance),
                Err(error) => return Err(self.explain(error).unwrap_or_else(Failure::NotStarted)),
            },
        };
        let result = call(&mut self.store, &instance);
        if let Some(cause) = self.store.data_mut().unreadable.take() {
            return Err(Failure::Related(cause));
        }
        match result {
            Ok(result) => result.map_err(Failure::Said),
            Err(error) => Err(self.explain(error).unwrap_or(Failure::BadResult)),
        }
    }

    /// Gives the error back if it is neither a limit nor a trap.
    fn explain(&self, error: wasmtime::Error) -> Result<Failure, wasmtime::Error> {
        match (error.downcast_ref(), &self.store.data().last_words) {
            (Some(Trap::Interrupt), _) => Ok(Failure::Time(self.timeout)),
            (Some(Trap::StackOverflow), _) => Ok(Failure::Stack),
            (_, Some(words)) => Ok(Failure::Said(words.clone())),
            (Some(trap), None) => Ok(Failure::Trap(*trap)),
            (None, None) => error.downcast(),
        }
    }

    pub fn name(&mut self) -> Result<String, Failure> {
        let setup = self.program.setup.clone();
        self.call(|store, instance| setup.load(&mut *store, instance)?.call_name(store).map(Ok))
    }

    pub fn init(&mut self, settings: &str, files: &[wit::File]) -> Result<wit::Description, Failure> {
        let setup = self.program.setup.clone();
        self.call(|store, instance| setup.load(&mut *store, instance)?.call_init(store, settings, files))
    }

    pub fn related_types(&mut self) -> Result<Vec<String>, Failure> {
        let Some(relations) = self.program.relations.clone() else { return Ok(Vec::new()) };
        self.call(|store, instance| relations.load(&mut *store, instance)?.call_types(store).map(Ok))
    }

    pub fn discover(&mut self, resources: &[wit::Resource]) -> Result<wit::Inventory, Failure> {
        let discovery = self.program.discovery.clone().ok_or(Failure::MissingExport("discovery"))?;
        self.call(|store, instance| discovery.load(&mut *store, instance)?.call_discover(store, resources))
    }

    pub fn check(&mut self, input: &wit::Input) -> Result<Assessment, Failure> {
        let said = if let Some(ranking) = self.program.ranking.clone() {
            self.call(|store, instance| ranking.load(&mut *store, instance)?.call_check(store, input))?
        } else {
            let checking = self.program.checking.clone().ok_or(Failure::MissingExport("checking"))?;
            let plain = self.call(|store, instance| checking.load(&mut *store, instance)?.call_check(store, input))?;
            let ranked = |finding| Ranked { finding, replaced_by: Vec::new(), caused_by: Vec::new() };
            Assessment { findings: plain.into_iter().map(ranked).collect(), impact: Vec::new() }
        };
        if said.findings.len() > MAX_FINDINGS {
            return Err(Failure::TooManyFindings);
        }
        Ok(said)
    }

    pub fn query(&mut self, path: &[String], input: &wit::Input) -> Result<QueryValue, Failure> {
        let evaluation = self.program.evaluation.clone().ok_or(Failure::MissingExport("evaluation"))?;
        self.call(|store, instance| evaluation.load(&mut *store, instance)?.call_query(store, path, input))
    }

    pub fn run_tests(&mut self) -> Result<Vec<TestResult>, Failure> {
        let evaluation = self.program.evaluation.clone().ok_or(Failure::MissingExport("evaluation"))?;
        self.call(|store, instance| evaluation.load(&mut *store, instance)?.call_run_tests(store))
    }

    pub fn take_debug_lines(&mut self) -> Vec<String> {
        std::mem::take(&mut self.store.data_mut().debug)
    }
}
