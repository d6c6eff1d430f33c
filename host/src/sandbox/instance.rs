//! One fresh instance of a policy, and the limits on each call into it.

use std::sync::Arc;
use std::time::Duration;

use wasmtime::{ResourceLimiter, Store, Trap};

use super::bindings::exports::poolguard::policy::evaluation::TestResult;
use super::bindings::poolguard::policy::{log, source};
use super::wit::{self, Answer};
use super::{Program, QueryValue, TICK};
use crate::Limits;
use crate::plan::Plan;

const MIB: usize = 1 << 20;
/// What each MiB of input adds to the limits, so that the defaults fit inputs of any size.
const TIME_PER_MIB: Duration = Duration::from_millis(500);
const MEMORY_PER_MIB: usize = 32 * MIB;
const RESULT_PER_MIB: usize = 16 * MIB;

const MAX_RESULT: usize = 32 * MIB;
const MAX_FINDINGS: usize = 100_000;
const MAX_TABLE_ELEMENTS: usize = 100_000;
const MAX_DEBUG_BYTES: usize = 64 << 10;
const MAX_LAST_WORDS: usize = 2 << 10;

/// The host's side of an instance.
#[derive(Default)]
pub struct Guest {
    plan: Option<Arc<Plan>>,
    /// Of all the instance's memories together.
    memory: usize,
    memory_limit: usize,
    debug: Vec<String>,
    debug_bytes: usize,
    last_words: Option<String>,
}

impl ResourceLimiter for Guest {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.memory = self.memory.saturating_add(desired - current);
        wasmtime::ensure!(
            self.memory <= self.memory_limit,
            "it passed its memory limit of {} MiB",
            self.memory_limit / MIB
        );
        Ok(true)
    }

    fn table_growing(&mut self, _: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        wasmtime::ensure!(desired <= MAX_TABLE_ELEMENTS, "a table passed {MAX_TABLE_ELEMENTS} elements");
        Ok(true)
    }

    fn instances(&self) -> usize {
        32
    }

    fn tables(&self) -> usize {
        16
    }

    fn memories(&self) -> usize {
        4
    }
}

impl wit::Host for Guest {}

impl source::Host for Guest {
    fn is_set(&mut self, id: u32, path: String) -> Answer {
        self.ask(Plan::is_set, id, &path)
    }

    fn is_ignored(&mut self, id: u32, path: String) -> Answer {
        self.ask(Plan::is_ignored, id, &path)
    }

    fn is_planned_as_set(&mut self, id: u32, path: String) -> Answer {
        self.ask(Plan::is_planned_as_set, id, &path)
    }
}

impl Guest {
    fn ask(&self, question: fn(&Plan, u32, &str) -> Option<bool>, id: u32, path: &str) -> Answer {
        match self.plan.as_ref().and_then(|plan| question(plan, id, path)) {
            Some(true) => Answer::Yes,
            Some(false) => Answer::No,
            None => Answer::Unknown,
        }
    }
}

impl log::Host for Guest {
    fn debug(&mut self, line: String) {
        if let left @ 1.. = MAX_DEBUG_BYTES.saturating_sub(self.debug_bytes) {
            self.debug.push(line[..line.floor_char_boundary(left)].into());
            self.debug_bytes += line.len() + 1;
            if self.debug_bytes >= MAX_DEBUG_BYTES {
                self.debug.push("(further debug lines are dropped)".into());
            }
        }
    }

    fn last_words(&mut self, message: String) {
        self.last_words = Some(message[..message.floor_char_boundary(MAX_LAST_WORDS)].into());
    }
}

/// What an instance is started for.
pub struct Start<'a> {
    pub limits: &'a Limits,
    /// The size of what it will be given.
    pub input_bytes: usize,
    /// The plan that its questions about the source are about.
    pub plan: Option<Arc<Plan>>,
}

pub struct Instance {
    program: Arc<Program>,
    store: Store<Guest>,
    instance: Option<wasmtime::component::Instance>,
    timeout: Duration,
}

impl Instance {
    pub fn new(program: &Arc<Program>, start: Start) -> Self {
        let mut store = Store::new(program.pre.engine(), Guest::default());
        store.limiter(|guest| guest);
        Self { program: Arc::clone(program), store, instance: None, timeout: Duration::ZERO }.assigned(start)
    }

    /// Sets the limits and the plan, for an instance that has seen no input yet.
    pub fn assigned(mut self, start: Start) -> Self {
        let (input_mib, guest) = (start.input_bytes / MIB, self.store.data_mut());
        guest.plan = start.plan;
        guest.memory_limit = (start.limits.memory_mib as usize * MIB).saturating_add(input_mib * MEMORY_PER_MIB);
        self.store.set_hostcall_fuel(MAX_RESULT + input_mib * RESULT_PER_MIB);
        self.timeout = Duration::from_secs(start.limits.timeout_seconds.into()) + TIME_PER_MIB * input_mib as u32;
        self
    }

    /// Runs one call under a fresh deadline, and puts a failure into words.
    fn call<T>(
        &mut self,
        call: impl FnOnce(&mut Store<Guest>, &wasmtime::component::Instance) -> wasmtime::Result<Result<T, String>>,
    ) -> Result<T, String> {
        self.store.set_epoch_deadline((self.timeout.as_millis() / TICK.as_millis()) as u64 + 1);
        let instance = match self.instance {
            Some(instance) => Ok(instance),
            None => self.program.pre.instantiate(&mut self.store),
        };
        let result = instance.and_then(|instance| call(&mut self.store, self.instance.insert(instance)));
        result.unwrap_or_else(|error| Err(self.explain(&error)))
    }

    fn explain(&self, error: &wasmtime::Error) -> String {
        match (error.downcast_ref(), &self.store.data().last_words) {
            (Some(Trap::Interrupt), _) => format!("it passed its time limit of {} s", self.timeout.as_secs_f32()),
            (Some(Trap::StackOverflow), _) => "it passed its stack limit".into(),
            (_, Some(words)) => words.clone(),
            (Some(trap), None) => format!("it trapped ({trap})"),
            (None, None) if format!("{error:#}").contains("fuel") => "its result passed the size limit".into(),
            (None, None) => format!("{error:#}"),
        }
    }

    pub fn name(&mut self) -> Result<String, String> {
        let setup = self.program.setup.clone();
        self.call(|store, instance| setup.load(&mut *store, instance)?.call_name(store).map(Ok))
    }

    pub fn init(&mut self, settings: &str, files: &[wit::File]) -> Result<wit::Description, String> {
        let setup = self.program.setup.clone();
        self.call(|store, instance| setup.load(&mut *store, instance)?.call_init(store, settings, files))
    }

    pub fn discover(&mut self, resources: &[wit::Resource]) -> Result<wit::Inventory, String> {
        let discovery = self.program.discovery.clone().ok_or("it claims types, but does not export `discovery`")?;
        self.call(|store, instance| discovery.load(&mut *store, instance)?.call_discover(store, resources))
    }

    pub fn check(&mut self, input: &wit::Input) -> Result<Vec<wit::Finding>, String> {
        let checking = self.program.checking.clone().ok_or("it has rules, but does not export `checking`")?;
        let findings = self.call(|store, instance| checking.load(&mut *store, instance)?.call_check(store, input))?;
        if findings.len() > MAX_FINDINGS {
            return Err(format!("it passed the limit of {MAX_FINDINGS} findings on one input"));
        }
        Ok(findings)
    }

    pub fn query(&mut self, path: &[String], input: &wit::Input) -> Result<QueryValue, String> {
        let Some(evaluation) = self.program.evaluation.clone() else {
            return Ok(QueryValue::NoSuchPath);
        };
        self.call(|store, instance| evaluation.load(&mut *store, instance)?.call_query(store, path, input))
    }

    pub fn run_tests(&mut self) -> Result<Vec<TestResult>, String> {
        let Some(evaluation) = self.program.evaluation.clone() else {
            return Ok(Vec::new());
        };
        self.call(|store, instance| evaluation.load(&mut *store, instance)?.call_run_tests(store))
    }

    pub fn take_debug_lines(&mut self) -> Vec<String> {
        std::mem::take(&mut self.store.data_mut().debug)
    }
}
