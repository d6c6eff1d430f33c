//! One body, and running it.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::Arc;

use regorus::Value;
use regorus::rvm::vm::VmError;
use regorus::rvm::{Program, RegoVM};

use super::request::{self, Request};
use super::{Scope, emit};
use crate::syntax::{Collection, Function, Kind, Place, Query, Result};

pub struct Routine {
    query: Query,
    /// What its outputs are gathered in.
    outputs: Collection,
    /// Made on first use, since an input reaches few of a library's rules.
    code: OnceCell<Code>,
}

struct Code {
    program: Arc<Program>,
    requests: Rc<[(Request, Place)]>,
    /// It is taken while it runs. A body runs inside itself only through a function that `with` replaced.
    idle: Cell<Option<Box<RegoVM>>>,
}

impl Routine {
    pub fn new(query: Query) -> Self {
        Self { query, outputs: Collection::Set, code: OnceCell::new() }
    }

    /// Whether it loops or calls the policy's functions.
    pub fn is_costly(&self) -> bool {
        let mut is_costly = false;
        for term in self.query.terms() {
            term.visit(&mut |part| {
                let has_variable_key = part.start_and_keys().1.iter().any(|key| key.as_constant().is_none());
                let calls_own = matches!(part.kind, Kind::Call(Function::Rule(_)));
                is_costly |= has_variable_key || calls_own || part.query().is_some();
            });
        }
        is_costly
    }

    /// One that gives an array of its outputs, with their order and their repeats.
    pub fn in_order(query: Query) -> Self {
        Self { outputs: Collection::Array, ..Self::new(query) }
    }

    pub fn place(&self) -> Place {
        self.query.output.place
    }

    pub fn constant_output(&self) -> Option<&Value> {
        self.query.output.as_constant()
    }

    /// The outputs of all solutions. It may be undefined if there is none.
    pub fn run(&self, scope: &Rc<Scope>, arguments: &Value) -> Result<Value> {
        let code = self.code(scope)?;
        let mut machine = code.idle.take().unwrap_or_else(|| new_machine(&code.program));
        machine.set_base_register_count(code.program.dispatch_window_size.into());
        machine.set_input(scope.input.clone());
        machine.set_context(arguments.clone());
        let outcome = request::serve(&code.requests, scope, || machine.execute());
        // An idle machine must not keep an input alive.
        machine.set_base_register_count(0);
        machine.set_input(Value::Undefined);
        machine.set_context(Value::Undefined);
        code.idle.set(Some(machine));
        match outcome? {
            Ok(outputs) => Ok(outputs),
            Err(VmError::AssertionFailed { .. }) => Ok(Value::Undefined),
            Err(error) => self.place().mistake(error.to_string()),
        }
    }

    fn code(&self, scope: &Scope) -> Result<&Code> {
        if let Some(code) = self.code.get() {
            return Ok(code);
        }
        let (program, requests) = emit::program(&scope.rules, &self.query, self.outputs)?.finish(self.place())?;
        Ok(self.code.get_or_init(|| Code { program: program.into(), requests: requests.into(), idle: Cell::new(None) }))
    }
}

fn new_machine(program: &Arc<Program>) -> Box<RegoVM> {
    let mut machine = Box::new(RegoVM::new());
    machine.load_program(program.clone());
    // The sandbox has a time limit of its own.
    machine.set_max_instructions(usize::MAX);
    // Otherwise a request that fails would be undefined.
    machine.set_strict_builtin_errors(true);
    machine
}
