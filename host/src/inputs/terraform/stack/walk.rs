//! Goes through a stack's modules, and evaluates the resources that a policy wants.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Fault, MAX_CALLS};
use crate::inputs::terraform::declaration::{Declaration, without_credentials};
use crate::inputs::terraform::evaluate::{Evaluator, Instance, Limit, Scope, Value};
use crate::inputs::terraform::source::{Merged, Module, SourceFile, is_local};
use crate::model::input::{RESERVED_TYPES, Wanted};
use crate::model::wit;

/// Stands for a call of a module that is not on disk. It has a `source`, `inputs`, and
/// `unknown_inputs`, which names those that are unknown in any part.
pub const MISSING_MODULE: &str = "poolguard/MissingModule";
/// Stands for a block that has no instance while variables are at their defaults. It has a `type`.
pub const NO_INSTANCE: &str = "poolguard/NoInstance";

pub struct Resource {
    pub address: String,
    pub kind: String,
    pub values: Value,
    pub declaration: Declaration,
}

impl Resource {
    pub fn is_stand_in(&self) -> bool {
        self.kind.starts_with(RESERVED_TYPES)
    }
}

pub struct Walk<'a> {
    evaluator: &'a Evaluator,
    wanted: &'a Wanted,
    left_out: &'a BTreeSet<PathBuf>,
    seen: FxHashSet<PathBuf>,
    pub resources: Vec<Resource>,
    /// The files that the user can edit.
    pub files: Vec<Arc<SourceFile>>,
    pub errors: Vec<String>,
}

impl<'a> Walk<'a> {
    pub fn new(evaluator: &'a Evaluator, wanted: &'a Wanted, left_out: &'a BTreeSet<PathBuf>) -> Self {
        Self {
            evaluator,
            wanted,
            left_out,
            seen: FxHashSet::default(),
            resources: Vec::new(),
            files: Vec::new(),
            errors: Vec::new(),
        }
    }

    /// `is_absent` if only a variable's default keeps the module from having an instance.
    pub fn module(&mut self, scope: &Arc<Scope>, is_absent: bool) -> Result<(), Fault> {
        let (source, module) = (&self.evaluator.source, &scope.module);
        if self.seen.insert(module.real_path.clone()) {
            self.files.extend(source.files(module).filter(|_| !scope.is_remote).cloned());
            for (file, problem) in source.broken_files(module) {
                if self.may_hold_wanted(&file.text) && !self.is_left_out(module, file) {
                    self.errors.push(problem.clone());
                }
            }
        }
        // Keys are in order, so each type is looked up once.
        let (mut last_kind, mut is_wanted) = ("", false);
        for key in module.keys("resource.") {
            let name = &key["resource.".len()..];
            let kind = name.split('.').next().unwrap_or_default();
            if kind != last_kind {
                (last_kind, is_wanted) = (kind, self.wanted.documents || self.wanted.keeps(kind));
            }
            if is_wanted && let Some(block) = self.block(module, key) {
                self.resource(scope, name, kind, block, is_absent)?;
            }
        }
        for key in module.keys("module.") {
            if let Some(block) = self.block(module, key) {
                self.call(scope, key, block, is_absent)?;
            }
        }
        Ok(())
    }

    /// For a file that does not parse.
    fn may_hold_wanted(&self, text: &str) -> bool {
        let text = text.replace('\0', "");
        let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        // A file that could not be opened has no text to tell by.
        text.is_empty() || self.wanted.documents || words.any(|word| word == "module" || self.wanted.includes(word))
    }

    fn is_left_out(&self, module: &Module, file: &SourceFile) -> bool {
        !self.left_out.is_empty()
            && self.left_out.contains(&module.real_path.join(file.text.path.file_name().unwrap_or_default()))
    }

    fn block(&self, module: &Module, key: &str) -> Option<Merged> {
        self.evaluator.source.declared(module, key).filter(|block| !self.is_left_out(module, &block.primary().file))
    }

    /// The instances of a block. If it has none only by default, one that stands for it, and `true`.
    fn instances(
        &self,
        scope: &Arc<Scope>,
        name: &str,
        block: Merged,
        is_absent: bool,
    ) -> Result<(Vec<Instance>, bool), Fault> {
        let single = Instance { name: name.into(), block, key: None };
        let expansion = self.evaluator.expand(scope, &single).map_err(at(scope, &single))?;
        if expansion.instances.is_empty() && expansion.is_by_default || is_absent && !expansion.instances.is_empty() {
            return Ok((vec![single], true));
        }
        Ok((expansion.instances, false))
    }

    fn resource(
        &mut self,
        scope: &Arc<Scope>,
        name: &str,
        kind: &str,
        block: Merged,
        is_absent: bool,
    ) -> Result<(), Fault> {
        let (instances, is_absent) = self.instances(scope, name, block, is_absent)?;
        for instance in instances {
            if is_absent {
                self.add(scope, instance, NO_INSTANCE, Value::object([("type".into(), kind.into())].into()));
            } else {
                let values = self.evaluator.arguments(scope, &instance).map_err(at(scope, &instance))?;
                self.add(scope, instance, kind, values);
            }
        }
        Ok(())
    }

    fn call(&mut self, scope: &Arc<Scope>, name: &str, block: Merged, is_absent: bool) -> Result<(), Fault> {
        if scope.calls().count() >= MAX_CALLS {
            return Err(Fault::Calls(block.primary().place()));
        }
        let (instances, is_absent) = self.instances(scope, name, block, is_absent)?;
        for instance in instances {
            match self.evaluator.called(scope, &instance) {
                Some(called) => self.module(&called, is_absent)?,
                None if is_absent => {}
                None => {
                    let inputs = self.evaluator.call_inputs(scope, &instance).map_err(at(scope, &instance))?;
                    let entries = inputs.entries().into_iter().flatten();
                    let names =
                        Value::strings(entries.filter(|(_, input)| input.summary().has_unknown).map(|(name, _)| name));
                    let source = without_credentials(instance.block.literal("source").unwrap_or_default());
                    let values = Value::object(
                        [("source".into(), source.into()), ("inputs".into(), inputs), ("unknown_inputs".into(), names)]
                            .into(),
                    );
                    self.add(scope, instance, MISSING_MODULE, values);
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, scope: &Arc<Scope>, instance: Instance, kind: &str, values: Value) {
        let mut declaration = Declaration { resource: Some(instance.block.clone()), ..Declaration::default() };
        declaration.levels = scope.calls().map(|call| (Arc::clone(&call.scope), call.instance.clone())).collect();
        declaration.levels.reverse();
        for (caller, call) in declaration.levels.iter().filter(|(caller, _)| !caller.is_remote) {
            declaration.calls.push(call.block.clone());
            let source = call.block.literal("source").unwrap_or_default();
            if !is_local(source) {
                let (address, source) = (caller.address_of(call), without_credentials(source));
                declaration.remote_module = Some(wit::ModuleCall { address, source });
            }
        }
        let address = scope.address_of(&instance);
        declaration.levels.push((Arc::clone(scope), instance));
        self.resources.push(Resource { address, kind: kind.into(), values, declaration });
    }
}

fn at(scope: &Scope, instance: &Instance) -> impl FnOnce(Limit) -> Fault {
    |limit| Fault::Limit { place: instance.block.primary().place(), address: scope.address_of(instance), limit }
}
