//! The whole pool: one record for Rust, JavaScript, Rego and `poolguard pools --format json`. It only gains fields.
//!
//! It travels as JSON in a pool's `properties`. The host and the SDK both compile this file, so that they agree on it.

use std::collections::BTreeMap;
use std::ops::Deref;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// The properties in which a discoverer gives the [`Profile`] of a pool after the change, and before it.
pub const PROFILE_AFTER: &str = "profile-after";
pub const PROFILE_BEFORE: &str = "profile-before";
/// The properties that a discoverer sets where the bounds of that state are totals, though its zones are unknown.
pub const TOTAL_BOUNDS_AFTER: &str = "total-bounds-after";
pub const TOTAL_BOUNDS_BEFORE: &str = "total-bounds-before";
/// A file that the host gives to `init` when nothing in the run will read a profile.
pub const NO_PROFILES: &str = "poolguard/no-profiles";

/// The property in which the host gives rules the [`WholePool`].
pub const WHOLE: &str = "whole";
/// A policy lists this type in `inspects` to be given the next two properties.
pub const RUN_TYPE: &str = "poolguard/Run";
/// On one pool of each cluster: all the pools that the run has of that cluster.
pub const CLUSTER_POOLS: &str = "cluster-pools";
/// On one pool of the run: all its pools.
pub const RUN_POOLS: &str = "run-pools";

/// Something that the input may not settle. In JSON: the value, `null` or `"unknown"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact<T> {
    /// This value.
    Known(T),
    /// There is no such value.
    Unset,
    /// It is masked, left to the cloud or the apply, or written where the run does not show it.
    #[default]
    Unknown,
}

impl<T> Fact<T> {
    /// The value, if there is one and it is known.
    pub fn known(&self) -> Option<&T> {
        match self {
            Self::Known(value) => Some(value),
            Self::Unset | Self::Unknown => None,
        }
    }

    /// This fact, or `other` where this one is unset.
    pub fn or(self, other: Self) -> Self {
        if matches!(self, Self::Unset) { other } else { self }
    }
}

/// `None` is unknown.
impl<T> From<Option<T>> for Fact<T> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Unknown, Self::Known)
    }
}

impl<T: Serialize> Serialize for Fact<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Known(value) => value.serialize(serializer),
            Self::Unset => serializer.serialize_none(),
            Self::Unknown => serializer.serialize_str("unknown"),
        }
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Fact<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::Null => Ok(Self::Unset),
            value if value == "unknown" => Ok(Self::Unknown),
            value => serde_json::from_value(value).map(Self::Known).map_err(D::Error::custom),
        }
    }
}

/// A node pool, in one shape for every cloud. Its numbers of nodes are totals over all zones.
///
/// What is not a number of nodes is as it will be after the change, or as it was if the change removes the pool.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct WholePool {
    /// The input that holds it.
    pub input: String,
    /// The address of the resource that is or holds the pool.
    pub address: String,
    /// Its name in the cloud.
    pub name: Option<String>,
    /// Whether it is one part of a larger resource.
    pub inline: bool,
    /// Its cloud or controller.
    pub provider: String,
    /// The name or id of its cluster.
    pub cluster: Option<String>,
    /// What the apply does to it, such as `update` or `delete-then-create`.
    pub action: String,
    /// Who sets its count: `autoscaler`, `configuration`, `both`, `neither` or `unknown`.
    pub owner: String,
    /// Nodes now.
    pub live: Fact<u32>,
    /// Nodes after the apply.
    pub planned: Fact<u32>,
    /// Its bounds and its nodes.
    #[serde(flatten)]
    pub state: State,
    /// The same before the change, if the run shows that.
    pub before: Option<State>,
    /// What the change does to its nodes, if it is known to change.
    pub impact: Option<Change>,
    /// Where its values are written.
    pub paths: Paths,
}

/// A pool at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct State {
    /// The lower bound.
    pub min: Fact<u32>,
    /// The upper bound.
    pub max: Fact<u32>,
    /// What the provider multiplies its counts by: 1, unless it counts per zone. See `zone_names` for the zones.
    pub zones: Fact<u32>,
    /// The numbers for one zone, where `zones` is unknown and so the totals are.
    pub per_zone: Option<PerZone>,
    /// Whether an autoscaler sizes it.
    pub autoscaled: Fact<bool>,
    /// The first of its machine types. See `machine_types` for all.
    pub machine_type: Option<String>,
    /// Its Kubernetes version.
    pub version: Option<String>,
    /// The labels of its nodes.
    pub labels: BTreeMap<String, String>,
    /// What its nodes are like.
    #[serde(flatten)]
    pub profile: Profile,
}

/// Numbers of nodes in each zone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PerZone {
    /// The count.
    pub count: Fact<u32>,
    /// The lower bound. Unset where the bounds are totals.
    pub min: Fact<u32>,
    /// The upper bound. Unset where the bounds are totals.
    pub max: Fact<u32>,
}

/// What a pool's nodes are like, and how they go. In a list, one unknown item stands for any number of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Profile {
    /// The zones that its nodes may be in. Empty if it is not placed in zones.
    pub zone_names: Vec<Fact<String>>,
    /// How many zones it spans at most: as many as it names, or else as it has subnets.
    pub max_zones: Fact<u32>,
    /// Every machine type that its nodes may have. `m6i.*` stands for a whole family.
    pub machine_types: Vec<Fact<String>>,
    /// Whether any of its nodes may be a spot or preemptible machine.
    pub spot: Fact<bool>,
    /// The taints of its nodes.
    pub taints: Vec<Fact<Taint>>,
    /// The disk that a node boots from.
    pub disk: Disk,
    /// Its tags in the cloud. One with no value has the empty text.
    pub tags: Fact<BTreeMap<String, Fact<String>>>,
    /// How fast an update recycles its nodes.
    pub roll: Rolling,
    /// How pods leave the nodes that go.
    pub drain: Drains,
}

/// Nothing is known.
impl Default for Profile {
    fn default() -> Self {
        Self {
            zone_names: vec![Fact::Unknown],
            max_zones: Fact::Unknown,
            machine_types: vec![Fact::Unknown],
            spot: Fact::Unknown,
            taints: vec![Fact::Unknown],
            disk: Disk::default(),
            tags: Fact::Unknown,
            roll: Rolling::default(),
            drain: Drains::default(),
        }
    }
}

/// One taint.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Taint {
    /// Its key.
    pub key: String,
    /// Empty if it has none.
    pub value: String,
    /// `NoSchedule`, `PreferNoSchedule` or `NoExecute`, however the provider spells it.
    pub effect: String,
}

/// The disk that a node boots from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Disk {
    /// In GB or GiB, whichever the provider counts in.
    pub size_gb: Fact<u32>,
    /// In the provider's words, such as `gp3`.
    pub r#type: Fact<String>,
}

/// The pace of a roll.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Rolling {
    /// How many nodes may be out of service at once.
    pub max_unavailable: Fact<Share>,
    /// How many new nodes are added before old ones go.
    pub max_surge: Fact<Share>,
}

/// A part of a pool. In JSON: `{"nodes": 1}` or `{"percent": 25}`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Share {
    /// This many nodes.
    Nodes(u32),
    /// This percentage of them.
    Percent(u32),
}

/// How pods leave a node: `proper`, `forced` past PodDisruptionBudgets, or `skipped`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Drains {
    /// When an update recycles it.
    pub on_roll: Fact<String>,
    /// When the count is lowered.
    pub on_shrink: Fact<String>,
    /// When the pool is deleted.
    pub on_delete: Fact<String>,
}

/// What a change does to a pool's nodes, as a report's `impact` has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Change {
    /// `deleted`, `replaced`, `refused`, `shrunk`, `rolled`, `resized`, `created`, `abandoned` or `updated`.
    pub kind: String,
    /// What happens, in plain words.
    pub summary: String,
    /// Why, as a clause.
    pub cause: Option<String>,
    /// False where the change may turn out to do less.
    pub certain: bool,
    /// Nodes in service before the change.
    pub before: Fact<u32>,
    /// The fewest that may be in service during it.
    pub lowest: Fact<u32>,
    /// Nodes in service right after it.
    pub after: Fact<u32>,
    /// `before` is the size that a file gave the pool, and not a live count.
    pub from_file: bool,
    /// Nodes that give way to new ones.
    pub recycled: Fact<u32>,
    /// Nodes that go with no successor.
    pub removed: Fact<u32>,
    /// How many nodes are recycled together.
    pub at_once: Fact<u32>,
    /// How many such waves it takes.
    pub waves: Fact<u32>,
    /// `proper`, `forced`, `skipped` or `unknown`. Absent where no node goes.
    pub drain: Option<String>,
}

/// Attributes for a finding to point at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Paths {
    /// The pool within its resource. Empty if it is the resource.
    pub pool: String,
    /// Its count.
    pub count: String,
    /// Its lower bound.
    pub min: String,
    /// Its upper bound.
    pub max: String,
}

// These two let Rust write `pool.zone_names`, as the JSON has it.
impl Deref for WholePool {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

impl Deref for State {
    type Target = Profile;

    fn deref(&self) -> &Profile {
        &self.profile
    }
}
