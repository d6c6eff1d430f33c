//! The parts of a plan that the host needs. Attribute values stay as text: a tree of a large plan
//! takes ten times as long to build.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};

use super::marks::may_mark;
use crate::inputs::text::raw_json::Json;

/// What Terraform marks as sensitive.
#[derive(Clone, Copy, Default)]
pub struct Mask<'a> {
    pub json: Json<'a>,
    may_mark: bool,
}

impl<'a> Mask<'a> {
    /// Its text, if it may mark anything. Most masks do not.
    pub fn marking(self) -> Option<&'a str> {
        self.may_mark.then_some(self.json.0)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Mask<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Json::deserialize(deserializer).map(|json| Self { json, may_mark: may_mark(json.0) })
    }
}

type Map<T> = BTreeMap<String, T>;

/// Tools that rewrite a plan may leave `null` for an empty list.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(deserializer: D) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Skim<'a> {
    pub format_version: Option<String>,
    pub terraform_version: Json<'a>,
    /// No plan has this key of a manifest.
    #[serde(rename = "apiVersion")]
    pub api_version: Json<'a>,
    pub errored: bool,
    pub complete: Option<bool>,
    pub variables: Map<Output<'a>>,
    #[serde(deserialize_with = "or_default")]
    pub resource_changes: Vec<ResourceChange<'a>>,
    #[serde(deserialize_with = "or_default")]
    pub resource_drift: Vec<ResourceChange<'a>>,
    pub deferred_changes: Vec<Deferred<'a>>,
    pub output_changes: Map<Change<'a>>,
    pub planned_values: State<'a>,
    #[serde(deserialize_with = "or_default")]
    pub prior_state: PriorState<'a>,
    pub configuration: Configuration<'a>,
}

#[derive(Default, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub struct ResourceChange<'a> {
    #[serde(borrow)]
    pub address: Cow<'a, str>,
    #[serde(borrow)]
    pub mode: Cow<'a, str>,
    #[serde(borrow, rename = "type")]
    pub kind: Cow<'a, str>,
    #[serde(borrow, default)]
    pub provider_name: Cow<'a, str>,
    pub deposed: Option<Box<str>>,
    pub previous_address: Option<Box<str>>,
    pub action_reason: Option<Box<str>>,
    pub change: Change<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Change<'a> {
    pub actions: Json<'a>,
    pub before: Json<'a>,
    pub after: Json<'a>,
    pub after_unknown: Json<'a>,
    pub before_sensitive: Mask<'a>,
    pub after_sensitive: Mask<'a>,
    pub replace_paths: Json<'a>,
    pub importing: Json<'a>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub struct Deferred<'a> {
    pub resource_change: ResourceChange<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct PriorState<'a> {
    values: State<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct State<'a> {
    pub outputs: Map<Output<'a>>,
    root_module: StateModule<'a>,
}

/// An output, or the value of a variable.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Output<'a> {
    pub sensitive: bool,
    pub value: Json<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct StateModule<'a> {
    resources: Vec<StateResource<'a>>,
    child_modules: Vec<StateModule<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct StateResource<'a> {
    #[serde(borrow)]
    pub address: Cow<'a, str>,
    pub values: Json<'a>,
    pub sensitive_values: Mask<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Configuration<'a> {
    pub provider_config: Json<'a>,
    pub root_module: ConfigModule<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct ConfigModule<'a> {
    #[serde(deserialize_with = "sorted_by_address")]
    pub resources: Vec<ConfigResource<'a>>,
    pub module_calls: Map<ModuleCall<'a>>,
    pub variables: Map<Declaration<'a>>,
    pub outputs: Map<Declaration<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct ConfigResource<'a> {
    #[serde(borrow)]
    pub address: Cow<'a, str>,
    pub expressions: Json<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct ModuleCall<'a> {
    pub source: String,
    pub expressions: Json<'a>,
    pub module: ConfigModule<'a>,
}

/// A variable or an output as the configuration declares it.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Declaration<'a> {
    pub sensitive: bool,
    pub default: Json<'a>,
    pub expression: Json<'a>,
}

fn sorted_by_address<'de: 'a, 'a, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<ConfigResource<'a>>, D::Error> {
    let mut resources = Vec::<ConfigResource>::deserialize(deserializer)?;
    resources.sort_unstable_by(|a, b| a.address.cmp(&b.address));
    Ok(resources)
}

impl<'a> Skim<'a> {
    pub fn all_changes(&self) -> impl Iterator<Item = &ResourceChange<'a>> {
        let deferred = self.deferred_changes.iter().map(|deferred| &deferred.resource_change);
        self.resource_changes.iter().chain(&self.resource_drift).chain(deferred)
    }

    pub fn states(&self) -> impl Iterator<Item = &State<'a>> {
        [&self.planned_values, &self.prior_state.values].into_iter()
    }

    pub fn state_resources(&self) -> impl Iterator<Item = &StateResource<'a>> {
        let mut pending: Vec<_> = self.states().map(|state| &state.root_module).collect();
        let next_module = move || pending.pop().inspect(|module| pending.extend(&module.child_modules));
        std::iter::from_fn(next_module).flat_map(|module| &module.resources)
    }
}

impl<'a> Change<'a> {
    pub fn masks(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        [self.before_sensitive.marking(), self.after_sensitive.marking()].into_iter().flatten()
    }
}

impl<'a> ConfigModule<'a> {
    /// The `expressions` of the resource `type.name`.
    pub fn expressions(&self, address: &str) -> Option<&'a str> {
        let index = self.resources.binary_search_by(|resource| resource.address.as_ref().cmp(address)).ok()?;
        Some(self.resources[index].expressions.0)
    }
}
