//! Finds the block that declares a plan's resource, through its module calls.

use std::sync::Arc;

use super::Plan;
use crate::inputs::terraform::address;
use crate::inputs::terraform::declaration::{Declaration, without_credentials};
use crate::inputs::terraform::evaluate::{Instance, Scope};
use crate::inputs::terraform::source::{Merged, is_local};
use crate::inputs::text::attribute::Step;
use crate::model::wit;

impl Plan {
    /// What the source on disk holds about one resource instance, as far as it agrees with the plan.
    pub(super) fn find(&self, address: &str) -> Declaration {
        let mut found = Declaration::default();
        let Some(address) = address::parse(address) else { return found };
        let mut scope = self.root.get_or_init(|| self.source().root_module().map(Scope::root)).clone();
        let mut config = &self.skim().configuration.root_module;
        for call in &address.calls {
            let Some(planned) = config.module_calls.get(call.name) else { return found };
            config = &planned.module;
            let (outer, name) = (scope.take(), format!("module.{}", call.name));
            let block = outer.as_ref().and_then(|outer| self.trusted(outer, &name, planned.expressions.0, &mut found));
            let block = block.filter(|block| {
                let is_same =
                    |source: &str| source == planned.source || !is_local(source) && !is_local(&planned.source);
                block.literal("source").is_none_or(is_same)
            });
            if let (Some(outer), Some(block)) = (outer, block.clone()) {
                let instance = Instance { name: name.into(), block, key: call.key.clone() };
                scope = self.evaluator.called(&outer, &instance);
                found.levels.push((outer, instance));
            }
            if found.remote_module.is_some() {
                found.add_inner_key(call.key.as_ref());
                continue;
            }
            if !is_local(&planned.source) || block.is_some() && scope.is_none() {
                let source = without_credentials(&planned.source);
                found.remote_module = Some(wit::ModuleCall { address: call.address.into(), source });
            }
            found.calls.extend(block);
        }
        let address::Instance { name, key, .. } = address.resource;
        found.add_inner_key(key.as_ref());
        if let (Some(scope), Some(expressions)) = (scope, config.expressions(name))
            && let Some(block) = self.trusted(&scope, &format!("resource.{name}"), expressions, &mut found)
        {
            found.resource = Some(block.clone());
            found.levels.push((scope, Instance { name: name.into(), block, key }));
        }
        found
    }

    fn trusted(&self, scope: &Arc<Scope>, key: &str, expressions: &str, found: &mut Declaration) -> Option<Merged> {
        let block = self.source().block(&scope.module, key)?;
        let agrees = block.agrees_with(expressions);
        found.disagrees |= !agrees;
        agrees.then_some(block)
    }

    /// A resource's `expressions` in the plan's `configuration`.
    pub(super) fn expressions_of(&self, address: &str) -> Option<&str> {
        let (address, mut module) = (address::parse(address)?, &self.skim().configuration.root_module);
        for call in &address.calls {
            module = &module.module_calls.get(call.name)?.module;
        }
        module.expressions(address.resource.name)
    }
}

impl Declaration {
    fn add_inner_key(&mut self, key: Option<&Step>) {
        if let Some(Step::Key(key)) = key.filter(|_| self.remote_module.is_some()) {
            self.inner_keys.push(key.to_string());
        }
    }
}
