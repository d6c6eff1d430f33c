//! Instances of modules and of blocks, and what each remembers.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::types::Type;
use super::value::{Data, Entries, Value};
use super::{Evaluator, Failure, Limit, Result, Site, allow_weight, settled};
use crate::inputs::terraform::source::{Expr, Merged, Module, is_local};
use crate::inputs::text::attribute::Step;
use crate::inputs::text::lock;

/// One instance of a module.
pub struct Scope {
    pub module: Arc<Module>,
    pub call: Option<Call>,
    /// Such as `module.eks.module.group["web"]`. Empty for the root module.
    pub address: String,
    /// It is downloaded, or part of a module that is, so the user cannot edit it.
    pub is_remote: bool,
    /// The names of the calls that lead here, such as `eks.group`.
    path: String,
    remembered: Mutex<FxHashMap<String, Value>>,
}

/// The `module` block that makes a scope, and the scope that it is written in.
pub struct Call {
    pub scope: Arc<Scope>,
    pub instance: Instance,
}

/// One instance of a resource or of a module call.
#[derive(Clone)]
pub struct Instance {
    /// Such as `aws_eks_node_group.web` or `module.eks`.
    pub name: Arc<str>,
    pub block: Merged,
    /// Absent if the block is single, or if its instances are not known.
    pub key: Option<Step<'static>>,
}

/// The instances of a block.
pub struct Expansion {
    pub instances: Vec<Instance>,
    /// They depend on a variable of the root module that was left at its default.
    pub is_by_default: bool,
}

impl Scope {
    pub fn root(module: Arc<Module>) -> Arc<Self> {
        let (address, path) = (String::new(), String::new());
        Arc::new(Self { module, call: None, address, is_remote: false, path, remembered: Mutex::default() })
    }

    pub fn address_of(&self, instance: &Instance) -> String {
        let separator = if self.address.is_empty() { "" } else { "." };
        let key = match &instance.key {
            None => String::new(),
            Some(Step::Index(index)) => format!("[{index}]"),
            Some(Step::Key(key)) => {
                format!("[{}]", serde_json::Value::from(&**key)).replace("${", "$${").replace("%{", "%%{")
            }
        };
        format!("{}{separator}{}{key}", self.address, instance.name)
    }

    /// The calls that lead here, innermost first.
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        std::iter::successors(self.call.as_ref(), |call| call.scope.call.as_ref())
    }
}

impl Evaluator {
    /// The module instance that `call` makes, if its source is on disk.
    pub fn called(&self, scope: &Arc<Scope>, call: &Instance) -> Option<Arc<Scope>> {
        let address = scope.address_of(call);
        if let Some(known) = lock(&self.scopes).get(&address) {
            return Some(Arc::clone(known));
        }
        let (name, source) = (call.name.strip_prefix("module.")?, call.block.literal("source").unwrap_or_default());
        let path = if scope.path.is_empty() { name.into() } else { format!("{}.{name}", scope.path) };
        let called = Scope {
            module: self.source.called_module(&scope.module, &path, source)?,
            call: Some(Call { scope: Arc::clone(scope), instance: call.clone() }),
            address: address.clone(),
            is_remote: scope.is_remote || !is_local(source),
            path,
            remembered: Mutex::default(),
        };
        Some(Arc::clone(lock(&self.scopes).entry(address).or_insert(Arc::new(called))))
    }

    /// Where `count` or `for_each` is unknown, there is one instance, with no key.
    pub fn expand(&self, scope: &Arc<Scope>, single: &Instance) -> Result<Expansion, Limit> {
        let site = self.site(scope, None);
        let repetition = settled(site.repetition(single))?;
        let instances = match keys(&repetition) {
            Some(keys) => keys.into_iter().map(|key| Instance { key: Some(key), ..single.clone() }).collect(),
            None => vec![single.clone()],
        };
        settled(site.spend(instances.len() * STEPS_PER_INSTANCE).map(|()| Value::null()))?;
        Ok(Expansion { instances, is_by_default: repetition.marks.is_default })
    }

    /// The instance's `each.value`.
    pub fn each_value(&self, scope: &Arc<Scope>, instance: &Instance) -> Result<Value, Limit> {
        settled(self.site(scope, None).each_value(instance))
    }

    /// The item of `LIST` that an instance is for, if the block has `count = length(LIST)`.
    pub fn counted_item(&self, scope: &Arc<Scope>, instance: &Instance, index: usize) -> Result<Value, Limit> {
        let Some(("length", [list])) = instance.block.attribute("count").and_then(Expr::as_call) else {
            return Ok(Value::unknown());
        };
        let list = self.site(scope, None).remember(format!("list of {}", instance.name), |site| site.evaluate(list));
        settled(list.and_then(|list| list.index(&index.into())))
    }
}

/// An instance takes far more memory than an item of a value does.
pub(super) const STEPS_PER_INSTANCE: usize = 50;

/// The instance keys that a `count` or a `for_each` stands for, if they are known.
pub(super) fn keys(repetition: &Value) -> Option<Vec<Step<'static>>> {
    match &repetition.data {
        Data::Number(count) => Some((0..*count as usize).map(Step::Index).collect()),
        Data::Map(map) => Some(map.items.keys().map(|key| Step::Key(key.to_string().into())).collect()),
        _ => None,
    }
}

impl Site<'_> {
    /// Evaluates something at the top level of this scope, once. No lock is held meanwhile, so two
    /// threads may both do the work, and neither can wait for the other.
    pub(super) fn remember(self, name: String, work: impl FnOnce(Site) -> Result<Value>) -> Result<Value> {
        if let Some(known) = lock(&self.scope.remembered).get(&name) {
            return Ok(known.clone());
        }
        let value = self.or_unknown(work(self.within(self.scope, None)))?;
        lock(&self.scope.remembered).insert(name, value.clone());
        Ok(value)
    }

    /// A block's `count` as a number, or its `for_each` as a map. Null if it has neither.
    pub(super) fn repetition(self, instance: &Instance) -> Result<Value> {
        match (instance.block.attribute("count"), instance.block.attribute("for_each")) {
            (None, None) => Ok(Value::null()),
            (Some(count), _) => self.remember(format!("count of {}", instance.name), |site| {
                let count = site.evaluate(count)?;
                allow_weight(count.count()?)?;
                Ok(Value::from(count.count()?).marked(count.marks))
            }),
            (_, Some(each)) => {
                self.remember(format!("for_each of {}", instance.name), |site| by_key(site.evaluate(each)?))
            }
        }
    }

    pub(super) fn each_value(self, instance: &Instance) -> Result<Value> {
        let key = instance.key.as_ref().ok_or(Failure::Unsure)?;
        // A plan may have an instance that today's source lacks.
        self.repetition(instance)?.attribute(&key.as_key()).map_err(|_| Failure::Unsure)
    }
}

fn by_key(collection: Value) -> Result<Value> {
    // The keys become part of addresses, which are printed. Terraform refuses this too.
    if collection.marks.is_sensitive {
        return Err(Failure::Invalid);
    }
    if let Data::Map(_) = collection.data {
        return Ok(collection);
    }
    let mut entries = Entries::new();
    for member in collection.items()? {
        if !collection.is_set() || Type::of(member) != Type::String {
            return Err(Failure::Invalid);
        }
        entries.insert(member.text()?, member.clone());
    }
    Ok(Value::object(entries).marked(collection.marks))
}
