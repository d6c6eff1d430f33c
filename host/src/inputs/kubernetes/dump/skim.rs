//! The fields of a Node, a Pod or a PodDisruptionBudget that scheduling needs, borrowed from the text.
//!
//! One type serves all three, since an object's `kind` may come after the rest.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::{Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Item<'a> {
    pub api_version: Word<'a>,
    pub kind: Word<'a>,
    pub metadata: Nullable<Metadata<'a>>,
    pub spec: Nullable<Spec<'a>>,
    pub status: Nullable<Status<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Metadata<'a> {
    pub name: Word<'a>,
    pub namespace: Word<'a>,
    pub generation: Option<i64>,
    pub deletion_timestamp: Option<IgnoredAny>,
    pub labels: Words<'a>,
    pub annotations: Words<'a>,
    pub owner_references: List<Owner<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Owner<'a> {
    pub kind: Word<'a>,
    pub name: Word<'a>,
    pub controller: Nullable<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Spec<'a> {
    // Of a node.
    #[serde(rename = "providerID")]
    pub provider_id: Word<'a>,
    pub taints: List<Toleration<'a>>,
    pub unschedulable: Nullable<bool>,

    // Of a pod.
    pub node_name: Word<'a>,
    pub containers: List<Container<'a>>,
    pub init_containers: List<Container<'a>>,
    pub resources: Nullable<Resources<'a>>,
    pub overhead: Words<'a>,
    pub priority: Nullable<i32>,
    pub node_selector: Words<'a>,
    pub affinity: Nullable<Affinity<'a>>,
    pub tolerations: List<Toleration<'a>>,
    pub topology_spread_constraints: List<Spread<'a>>,
    pub volumes: List<Volume>,
    pub resource_claims: List<IgnoredAny>,
    pub scheduler_name: Word<'a>,

    // Of a budget.
    pub selector: Option<Selector<'a>>,
    pub min_available: Option<Word<'a>>,
    pub max_unavailable: Option<Word<'a>>,
    pub unhealthy_pod_eviction_policy: Word<'a>,
}

/// A toleration, or a taint, which has some of its fields.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Toleration<'a> {
    pub key: Word<'a>,
    pub operator: Word<'a>,
    pub value: Word<'a>,
    pub effect: Word<'a>,
    pub toleration_seconds: Option<i64>,
}

/// A container, or its status.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Container<'a> {
    pub name: Word<'a>,
    pub restart_policy: Word<'a>,
    pub ports: List<Port>,
    pub resources: Option<Resources<'a>>,
    pub allocated_resources: Words<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Port {
    pub host_port: Nullable<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Resources<'a> {
    pub requests: Words<'a>,
    pub limits: Words<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Affinity<'a> {
    pub node_affinity: Nullable<Required<NodeSelector<'a>>>,
    pub pod_affinity: Nullable<Required<Vec<IgnoredAny>>>,
    pub pod_anti_affinity: Nullable<Required<Vec<IgnoredAny>>>,
}

#[derive(Default, Deserialize)]
pub struct Required<T> {
    #[serde(rename = "requiredDuringSchedulingIgnoredDuringExecution")]
    pub required: Option<T>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct NodeSelector<'a> {
    pub node_selector_terms: List<Selector<'a>>,
}

/// A label selector, or a term of a node selector.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Selector<'a> {
    pub match_labels: Words<'a>,
    pub match_expressions: List<Requirement<'a>>,
    pub match_fields: List<Requirement<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Requirement<'a> {
    pub key: Word<'a>,
    pub operator: Word<'a>,
    pub values: List<Word<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Spread<'a> {
    pub when_unsatisfiable: Word<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Volume {
    pub persistent_volume_claim: Option<IgnoredAny>,
    pub ephemeral: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Status<'a> {
    pub conditions: List<Condition<'a>>,

    // Of a node.
    pub allocatable: Words<'a>,
    pub capacity: Words<'a>,
    pub node_info: Nullable<NodeInfo<'a>>,

    // Of a pod.
    pub phase: Word<'a>,
    pub container_statuses: List<Container<'a>>,
    pub init_container_statuses: List<Container<'a>>,

    // Of a budget.
    pub observed_generation: Option<i64>,
    pub disruptions_allowed: Option<u32>,
    pub current_healthy: Nullable<u32>,
    pub desired_healthy: Nullable<u32>,
    pub expected_pods: Nullable<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Condition<'a> {
    #[serde(rename = "type")]
    pub kind: Word<'a>,
    pub status: Word<'a>,
    pub reason: Word<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct NodeInfo<'a> {
    pub kubelet_version: Word<'a>,
}

impl<'a> Status<'a> {
    /// The condition of this type, if it is true.
    pub fn condition(&self, kind: &str) -> Option<&Condition<'a>> {
        self.conditions.iter().find(|it| &*it.kind == kind && it.status.eq_ignore_ascii_case("true"))
    }
}

/// A value for which `null` is the same as leaving it out.
#[derive(Default)]
pub struct Nullable<T>(T);

pub type List<T> = Nullable<Vec<T>>;

impl<T> Deref for Nullable<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<'de, T: Deserialize<'de> + Default> Deserialize<'de> for Nullable<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Option::deserialize(deserializer)?.unwrap_or_default()))
    }
}

/// A string, or a number or a boolean that stands for one. `null` is empty.
#[derive(Default)]
pub struct Word<'a>(Cow<'a, str>);

impl Deref for Word<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Word<'_> {
    pub fn owned(&self) -> String {
        String::from(&**self)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Word<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WordVisitor).map(Word)
    }
}

struct WordVisitor;

impl<'de> Visitor<'de> for WordVisitor {
    type Value = Cow<'de, str>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(text.into())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(text.to_owned().into())
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Self::Value, E> {
        Ok(value.to_string().into())
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<Self::Value, E> {
        Ok(value.to_string().into())
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Self::Value, E> {
        Ok(value.to_string().into())
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Self::Value, E> {
        Ok(value.to_string().into())
    }

    fn visit_unit<E: Error>(self) -> Result<Self::Value, E> {
        Ok("".into())
    }
}

/// A map of strings, sorted by key.
#[derive(Default)]
pub struct Words<'a>(Vec<(Word<'a>, Word<'a>)>);

impl Words<'_> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (&**key, &**value))
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        let at = self.0.binary_search_by(|(own, _)| (**own).cmp(key)).ok()?;
        Some(&self.0[at].1)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Words<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WordsVisitor(PhantomData))
    }
}

struct WordsVisitor<'a>(PhantomData<Words<'a>>);

impl<'de: 'a, 'a> Visitor<'de> for WordsVisitor<'a> {
    type Value = Words<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map of strings")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries: Vec<(Word, Word)> = Vec::new();
        while let Some(entry) = map.next_entry()? {
            entries.push(entry);
        }
        // Of repeated keys the last one counts.
        entries.reverse();
        entries.sort_by(|a, b| a.0.0.cmp(&b.0.0));
        entries.dedup_by(|a, b| a.0.0 == b.0.0);
        Ok(Words(entries))
    }

    fn visit_unit<E: Error>(self) -> Result<Self::Value, E> {
        Ok(Words::default())
    }
}
