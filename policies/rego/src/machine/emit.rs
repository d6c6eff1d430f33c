//! Turns a body, as the passes leave it, into instructions.

use regorus::Value;
use regorus::rvm::Instruction;
use regorus::rvm::instructions::{GuardMode, LoopMode};

use super::assembler::{Assembler, Register};
use super::request::{Replaced, Request};
use crate::builtins;
use crate::rules::Rules;
use crate::syntax::{Collection, Function, Kind, Place, Query, Result, Statement, Term, Variable, With, constants};

/// There are 255 registers. Variables beyond these go into an object, so that a body can have any number.
const REGISTERS_FOR_VARIABLES: usize = 100;

/// The program returns the outputs of all solutions, as an array or else as a set.
pub fn program(rules: &Rules, query: &Query, collection: Collection) -> Result<Assembler> {
    let mut code = Assembler::new();
    let (outputs, overflow) = (empty(&mut code, collection), code.load(Value::new_object()));
    let arguments = code.compute(|dest| Instruction::LoadContext { dest });
    code.keep();
    let mut emitter =
        Emitter { rules, code, variables: Vec::new(), overflow, mode: LoopMode::ForEach, scope: 0, scopes: 0 };
    let start = emitter.code.mark();
    for (at, parameter) in query.parameters.iter().enumerate() {
        let argument = emitter.constant_key(arguments, at.into());
        emitter.bind(parameter, argument)?;
    }
    emitter.collect(query, collection, outputs)?;
    // With a constant output, a second solution would add nothing.
    if collection == Collection::Set && query.output.as_constant().is_some() {
        emitter.code.push(Instruction::Return { value: outputs });
    }
    emitter.code.close(start, false);
    emitter.code.push(Instruction::Return { value: outputs });
    Ok(emitter.code)
}

fn empty(code: &mut Assembler, collection: Collection) -> Register {
    match collection {
        Collection::Array => code.compute(|dest| Instruction::ArrayNew { dest }),
        Collection::Set | Collection::Object => code.compute(|dest| Instruction::SetNew { dest }),
    }
}

struct Emitter<'a> {
    rules: &'a Rules,
    code: Assembler,
    /// Those that are bound here. One without a register is in `overflow`.
    variables: Vec<(Variable, Option<Register>)>,
    overflow: Register,
    /// Whether loops look for all solutions, or stop at the first.
    mode: LoopMode,
    /// The `with` that is in force, by its number in this body, or 0 for none.
    scope: usize,
    scopes: usize,
}

impl Emitter<'_> {
    fn collect(&mut self, query: &Query, collection: Collection, outputs: Register) -> Result<()> {
        query.body.iter().try_for_each(|statement| self.statement(statement))?;
        let value = self.value(&query.output)?;
        self.code.push(match collection {
            Collection::Array => Instruction::ArrayPush { arr: outputs, value },
            Collection::Set | Collection::Object => Instruction::SetAdd { set: outputs, value },
        });
        Ok(())
    }

    fn statement(&mut self, Statement { term, is_negated, with }: &Statement) -> Result<()> {
        let (outer_scope, first_register) = (self.scope, self.code.registers_in_use());
        if !with.is_empty() {
            self.enter_scope(with, term.place)?;
        }
        match (&term.kind, &term.parts[..]) {
            (Kind::Every(query), [collection]) => self.every(query, collection)?,
            (Kind::Unify | Kind::Compare | Kind::Output, [left, right]) if *is_negated => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                let is_equal = self.code.compute(|dest| Instruction::Eq { dest, left, right });
                self.code.guard(is_equal, GuardMode::Not);
            }
            (Kind::Unify | Kind::Compare | Kind::Output, [left, right]) => {
                let (source, pattern) = if self.has_unbound(left) { (right, left) } else { (left, right) };
                let value = self.value(source)?;
                self.bind(pattern, value)?;
            }
            _ => {
                let value = self.value(term)?;
                self.code.guard(value, if *is_negated { GuardMode::Not } else { GuardMode::Condition });
            }
        }
        self.scope = outer_scope;
        self.code.release_from(first_register);
        Ok(())
    }

    fn enter_scope(&mut self, modifiers: &[With], place: Place) -> Result<()> {
        let (mut targets, mut values) = (Vec::new(), Vec::new());
        for With { target, value } in modifiers {
            let (start, keys) = target.start_and_keys();
            let path = constants(keys).unwrap_or_default();
            targets.push(match (&start.kind, &value.kind) {
                (Kind::Function(function), Kind::Function(mock)) => Replaced::Function(function.clone(), mock.clone()),
                (Kind::Function(function), _) => Replaced::Result(function.clone()),
                (Kind::Input, _) => Replaced::Input(path),
                _ => Replaced::Data(path),
            });
            values.push(if let Kind::Function(_) = value.kind { Term::constant(place, true) } else { value.clone() });
        }
        self.scopes += 1;
        let request = Request::With { outer: self.scope, inner: self.scopes, targets };
        self.ask(request, place, &[Term::collection(place, Kind::Array, values)])?;
        self.scope = self.scopes;
        Ok(())
    }

    fn every(&mut self, query: &Query, collection: &Term) -> Result<()> {
        let collection = self.value(collection)?;
        self.inner_body(LoopMode::Any, |emitter| {
            let turn = emitter.code.open_loop(collection, LoopMode::Every);
            emitter.bind(&query.parameters[0], turn.key)?;
            emitter.bind(&query.parameters[1], turn.value)?;
            query.body.iter().try_for_each(|statement| emitter.statement(statement))
        })
    }

    fn comprehension(&mut self, query: &Query, collection: Collection, place: Place) -> Result<Register> {
        let outputs = empty(&mut self.code, collection);
        self.inner_body(LoopMode::ForEach, |emitter| {
            // A loop of one turn catches the guards that fail before the first real loop.
            let once = emitter.code.load(vec![Value::Null].into());
            emitter.code.open_loop(once, LoopMode::ForEach);
            emitter.collect(query, collection, outputs)
        })?;
        if collection == Collection::Object {
            self.code.request(Request::Object, place, &[outputs], outputs);
        }
        Ok(outputs)
    }

    fn inner_body(&mut self, mode: LoopMode, emit: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (start, variables) = (self.code.mark(), self.variables.len());
        let outer_mode = std::mem::replace(&mut self.mode, mode);
        self.code.keep();
        emit(self)?;
        self.code.close(start, mode == LoopMode::Any);
        self.variables.truncate(variables);
        self.mode = outer_mode;
        Ok(())
    }

    /// The register of a term's value, which may be undefined.
    fn value(&mut self, term: &Term) -> Result<Register> {
        let place = term.place;
        match &term.kind {
            Kind::Constant(value) => Ok(self.code.load(value.clone())),
            Kind::Variable(variable) => self.variable(*variable, place),
            Kind::Input if self.scope == 0 => Ok(self.code.compute(|dest| Instruction::LoadInput { dest })),
            Kind::Input => self.ask(Request::Input { scope: self.scope }, place, &[]),
            Kind::Data | Kind::Reference => self.reference(term),
            Kind::Array | Kind::Set | Kind::Object => self.collection(term),
            Kind::Comprehension(collection, query) => self.comprehension(query, *collection, place),
            Kind::Call(function) => self.call(function, &term.parts, place),
            _ => place.mistake("this has no value"),
        }
    }

    fn variable(&mut self, variable: Variable, place: Place) -> Result<Register> {
        match self.home(variable) {
            Some(Some(register)) => Ok(register),
            Some(None) => Ok(self.constant_key(self.overflow, variable.into())),
            None => place.mistake("this variable is unsafe: it has no value yet"),
        }
    }

    fn home(&self, variable: Variable) -> Option<Option<Register>> {
        self.variables.iter().rfind(|(bound, _)| *bound == variable).map(|(_, home)| *home)
    }

    fn collection(&mut self, term: &Term) -> Result<Register> {
        let whole = match term.kind {
            Kind::Array => empty(&mut self.code, Collection::Array),
            Kind::Set => empty(&mut self.code, Collection::Set),
            _ => self.code.load(Value::new_object()),
        };
        let first = self.code.registers_in_use();
        for entry in term.parts.chunks(if let Kind::Object = term.kind { 2 } else { 1 }) {
            let value = self.value(&entry[0])?;
            let instruction = match term.kind {
                Kind::Array => Instruction::ArrayPush { arr: whole, value },
                Kind::Set => Instruction::SetAdd { set: whole, value },
                _ => Instruction::ObjectSet { obj: whole, key: value, value: self.value(&entry[1])? },
            };
            self.code.push(instruction);
            self.code.release_from(first);
        }
        Ok(whole)
    }

    fn call(&mut self, function: &Function, arguments: &[Term], place: Place) -> Result<Register> {
        let scope = self.scope;
        match function {
            Function::Builtin("print") => self.ask(Request::Print, place, arguments),
            Function::Builtin(name) if let Some(builtin) = builtins::find(name) => {
                self.ask(Request::Builtin { scope, builtin }, place, arguments)
            }
            _ => {
                let arguments = Term::collection(place, Kind::Array, arguments.to_vec());
                self.ask(Request::Call { scope, function: function.clone() }, place, &[arguments])
            }
        }
    }

    fn ask(&mut self, request: Request, place: Place, arguments: &[Term]) -> Result<Register> {
        let answer = self.code.register();
        let first = self.code.registers_in_use();
        let arguments = arguments.iter().map(|argument| self.value(argument)).collect::<Result<Vec<_>>>()?;
        self.code.request(request, place, &arguments, answer);
        self.code.release_from(first);
        Ok(answer)
    }

    fn reference(&mut self, term: &Term) -> Result<Register> {
        let (start, mut keys) = term.start_and_keys();
        let mut current = match start.kind {
            Kind::Data => self.document(&mut keys, term.place)?,
            _ => self.value(start)?,
        };
        // A register that this reference has to itself, and can write each step to.
        let mut own = None;
        for key in keys {
            if self.has_unbound(key) {
                let turn = self.code.open_loop(current, self.mode);
                self.bind(key, turn.key)?;
                (current, own) = (turn.value, None);
                continue;
            }
            let (container, dest) = (current, *own.get_or_insert_with(|| self.code.register()));
            let instruction = match key.as_constant() {
                Some(key) => Instruction::IndexLiteral { dest, container, literal_idx: self.code.literal(key.clone()) },
                None => Instruction::Index { dest, container, key: self.value(key)? },
            };
            self.code.push(instruction);
            current = dest;
        }
        Ok(current)
    }

    /// Asks for the document at the first keys of a reference into `data`, and leaves the others in `keys`.
    /// `data.rules[name].kind` goes through the names without running the other rules of those packages.
    /// A key that may be a number is asked for too, since a data file has it as text.
    fn document(&mut self, keys: &mut &[Term], place: Place) -> Result<Register> {
        let all = *keys;
        let path = |length: usize| [Term::collection(place, Kind::Array, all[..length].to_vec())];
        let mut length = 0;
        while length < all.len() {
            if self.has_unbound(&all[length]) {
                let rest = &all[length + 1..];
                let may_be_number =
                    |key: &Term| !self.has_unbound(key) && !matches!(key.as_constant(), Some(Value::String(_)));
                if rest.is_empty() || !self.rules.may_hold_rules(&all[..length]) && !rest.iter().any(may_be_number) {
                    break;
                }
                let names = self.ask(Request::Keys { scope: self.scope }, place, &path(length))?;
                let turn = self.code.open_loop(names, self.mode);
                self.bind(&all[length], turn.key)?;
            }
            length += 1;
        }
        *keys = &all[length..];
        self.ask(Request::Document { scope: self.scope }, place, &path(length))
    }

    fn constant_key(&mut self, container: Register, key: Value) -> Register {
        let literal_idx = self.code.literal(key);
        self.code.compute(|dest| Instruction::IndexLiteral { dest, container, literal_idx })
    }

    fn has_unbound(&self, pattern: &Term) -> bool {
        match pattern.kind {
            Kind::Variable(variable) => self.home(variable).is_none(),
            _ => pattern.pattern_parts().any(|part| self.has_unbound(part)),
        }
    }

    /// Goes on only if the pattern matches the value.
    fn bind(&mut self, pattern: &Term, value: Register) -> Result<()> {
        if !self.has_unbound(pattern) {
            let left = self.value(pattern)?;
            self.code.push(Instruction::AssertEq { left, right: value });
            return Ok(());
        }
        let first = self.code.registers_in_use();
        match pattern.kind {
            Kind::Variable(variable) => self.assign(variable, value),
            Kind::Array => {
                self.require_shape(Request::ArrayLength, pattern.parts.len(), value, pattern.place);
                for (at, item) in pattern.parts.iter().enumerate() {
                    let part = self.constant_key(value, at.into());
                    self.bind(item, part)?;
                    self.code.release_from(first);
                }
            }
            _ => {
                self.require_shape(Request::ObjectLength, pattern.parts.len() / 2, value, pattern.place);
                for entry in pattern.parts.chunks(2) {
                    let key = self.value(&entry[0])?;
                    let part = self.code.compute(|dest| Instruction::Index { dest, container: value, key });
                    self.bind(&entry[1], part)?;
                    self.code.release_from(first);
                }
            }
        }
        Ok(())
    }

    fn require_shape(&mut self, length_of: Request, length: usize, value: Register, place: Place) {
        let first = self.code.registers_in_use();
        let (left, right) = (self.code.register(), self.code.load(length.into()));
        self.code.request(length_of, place, &[value], left);
        self.code.push(Instruction::AssertEq { left, right });
        self.code.release_from(first);
    }

    fn assign(&mut self, variable: Variable, value: Register) {
        self.code.guard(value, GuardMode::NotUndefined);
        let first = self.code.registers_in_use();
        if first < REGISTERS_FOR_VARIABLES {
            self.code.keep();
            self.variables.push((variable, Some(value)));
            return;
        }
        let key = self.code.load(variable.into());
        self.code.push(Instruction::ObjectSet { obj: self.overflow, key, value });
        self.code.release_from(first);
        self.variables.push((variable, None));
    }
}
