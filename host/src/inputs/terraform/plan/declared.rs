//! Finds the block that declares a plan's resource, through its module calls.

use std::sync::Arc;

use super::Plan;
use super::skim::ConfigModule;
use crate::inputs::terraform::address;
use crate::inputs::terraform::source::{Evaluated, Evaluator, Merged, Module, Scope};
use crate::model::attribute::Step;
use crate::model::wit;

/// What the source on disk holds about one resource instance.
#[derive(Default)]
pub struct Declaration {
    /// Its block, if that is on disk and agrees with the plan.
    pub resource: Option<Merged>,
    /// The calls that lead to it, outermost first, as far as the user can edit them.
    pub calls: Vec<Merged>,
    pub remote_module: Option<wit::ModuleCall>,
    /// A block of its name is on disk, but is not the one that was planned.
    pub disagrees: bool,
    scope: Option<Arc<Scope>>,
    key: Option<Step<'static>>,
    call_names: Vec<String>,
    name: String,
}

fn is_local(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"].iter().any(|prefix| source.starts_with(prefix))
}

impl Declaration {
    pub(super) fn find(plan: &Plan, address: &str) -> Self {
        let Some(address) = address::parse(address) else {
            return Self::default();
        };
        let mut found = Self { key: address.resource.key, name: address.resource.name.into(), ..Self::default() };
        found.scope = plan.source.root_module().map(|module| Arc::new(Scope { module, caller: None }));
        let mut config = Some(&plan.skim().configuration.root_module);
        for call in address.calls {
            found.call_names.push(call.name.into());
            let planned = config.and_then(|config| config.module_calls.get(call.name));
            config = planned.map(|planned| &planned.module);
            let outer = found.scope.take();
            let Some(planned) = planned else { continue };
            let block = outer.as_ref().and_then(|outer| {
                found.trusted(plan, &outer.module, &format!("module.{}", call.name), planned.expressions.0)
            });
            let block = block.filter(|block| {
                block.literal("source").is_none_or(|source| !is_local(source) || source == planned.source)
            });
            let module = outer.as_ref().filter(|_| block.is_some()).and_then(|outer| {
                plan.source.called_module(
                    &outer.module,
                    &found.call_names.join("."),
                    &planned.source,
                    is_local(&planned.source),
                )
            });
            if found.remote_module.is_none() {
                found.calls.extend(block.clone());
                if !is_local(&planned.source) || block.is_some() && module.is_none() {
                    let source = without_credentials(&planned.source);
                    found.remote_module = Some(wit::ModuleCall { address: call.address.into(), source });
                }
            }
            if let (Some(outer), Some(block), Some(module)) = (outer, block, module) {
                found.scope = Some(Arc::new(Scope { module, caller: Some((outer, block, call.key)) }));
            }
        }
        if let (Some(scope), Some(expressions)) =
            (found.scope.clone(), config.and_then(|config| config.expressions(&found.name)))
        {
            found.resource = found.trusted(plan, &scope.module, &format!("resource.{}", found.name), expressions);
        }
        found
    }

    fn trusted(&mut self, plan: &Plan, module: &Module, key: &str, expressions: &str) -> Option<Merged> {
        let block = plan.source.block(module, key)?;
        let agrees = block.agrees_with(expressions);
        self.disagrees |= !agrees;
        agrees.then_some(block)
    }

    /// Its block, unless that is in a module that the user cannot edit.
    pub fn editable(&self) -> Option<&Merged> {
        self.resource.as_ref().filter(|_| self.remote_module.is_none())
    }

    /// Its `expressions` in the plan's `configuration`.
    pub(super) fn expressions<'p>(&self, plan: &'p Plan) -> Option<&'p str> {
        let enter = |module: &'p ConfigModule<'p>, name| Some(&module.module_calls.get(name)?.module);
        self.call_names.iter().try_fold(&plan.skim().configuration.root_module, enter)?.expressions(&self.name)
    }

    pub(super) fn evaluate(&self, plan: &Plan, path: &[Step]) -> Evaluated {
        let (Some(scope), Some(resource)) = (&self.scope, &self.resource) else {
            return Evaluated::Unknown;
        };
        let variable = |name: &str| plan.variable(name);
        Evaluator::new(&plan.source, &variable).attribute(scope, resource, self.key.as_ref(), path)
    }
}

/// A module source may be a URL with a token in its user part or its query.
fn without_credentials(source: &str) -> String {
    let source = source.split('?').next().unwrap_or_default();
    match source.split_once("://").and_then(|(scheme, rest)| Some((scheme, rest.rsplit_once('@')?.1))) {
        Some((scheme, rest)) => format!("{scheme}://{rest}"),
        None => source.into(),
    }
}
