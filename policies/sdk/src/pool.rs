//! Questions that rules ask of a pool.

use crate::bindings::poolguard::policy::source;
use crate::{
    Action, Answer, Behaviour, ClusterRef, CountAttribute, Hazard, HazardKind, Inventory, Number, Outcome, Pool,
    PoolState, Remedy,
};

impl Pool {
    pub(crate) fn property(&self, name: &str) -> Option<&str> {
        self.properties.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn set_property(&mut self, name: &str, value: Option<String>) {
        self.properties.retain(|(key, _)| key != name);
        self.properties.extend(value.map(|value| (name.into(), value)));
    }

    /// The entry of the user's map or list that describes it, such as `node_groups.web`.
    pub fn entry(&self) -> Option<&str> {
        self.property("entry")
    }

    /// Whether it is from a plan, or from Terraform source with no plan.
    pub fn is_terraform(&self) -> bool {
        self.origin == crate::Origin::Plan || self.property("language") == Some("terraform")
    }

    /// The pool after the apply, or as it was if the apply removes it.
    pub fn latest(&self) -> Option<&PoolState> {
        self.after.as_ref().or(self.before.as_ref())
    }

    /// The planned name, or else the running one.
    pub fn name(&self) -> Option<&str> {
        self.after.iter().chain(&self.before).find_map(|state| state.name.as_deref())
    }

    /// The name of its cluster, or the id where the provider refers to clusters by id.
    pub fn cluster_name(&self) -> Option<&str> {
        self.after.iter().chain(&self.before).find_map(|state| state.cluster.name.as_deref())
    }

    /// The value of a node label.
    pub fn label(&self, key: &str) -> Option<&str> {
        let (_, value) = self.latest()?.labels.iter().find(|(name, _)| name == key)?;
        Some(value)
    }

    /// The nodes that run now.
    pub fn live(&self) -> Number {
        self.before.as_ref().map_or(Number::Unset, |state| state.count)
    }

    /// The nodes right after the apply.
    pub fn planned(&self) -> Number {
        self.after.as_ref().map_or(Number::Unset, |state| state.count)
    }

    /// The lower bound after the apply.
    pub fn min(&self) -> Number {
        self.after.as_ref().map_or(Number::Unset, |state| state.min)
    }

    /// The upper bound after the apply.
    pub fn max(&self) -> Number {
        self.after.as_ref().map_or(Number::Unset, |state| state.max)
    }

    /// Whether an autoscaler sizes it after the apply.
    pub fn autoscaled(&self) -> Answer {
        self.after.as_ref().map_or(Answer::No, |state| state.autoscaled)
    }

    /// Whether its bounds are known and leave an autoscaler no room.
    pub fn has_equal_bounds(&self) -> bool {
        self.min().known().is_some() && self.min() == self.max()
    }

    /// Whether `count` is certainly outside the bounds after the apply.
    pub fn excludes(&self, count: Number) -> bool {
        count.is_below(self.min()) || self.max().is_below(count)
    }

    /// Whether the planned count is the one that its Terraform configuration gives.
    pub fn is_count_planned_as_set(&self) -> Answer {
        crate::resource::ask(source::is_planned_as_set, self.resource_id, &self.count.path)
    }

    /// Its first hazard of this kind.
    pub fn hazard(&self, kind: HazardKind) -> Option<&Hazard> {
        self.hazards.iter().find(|hazard| hazard.kind == kind)
    }
}

impl Action {
    /// Whether the old object is deleted and a new one made, in either order.
    pub fn replaces(self) -> bool {
        matches!(self, Self::DeleteThenCreate | Self::CreateThenDelete)
    }

    /// Whether a new object is certainly made.
    pub fn creates(self) -> bool {
        self.replaces() || matches!(self, Self::Create | Self::CreateAndForget)
    }
}

impl ClusterRef {
    /// A cluster that the input does not name.
    pub const NONE: Self = Self { name: None, region: None, account: None };

    /// Whether both have one name, and no region or account tells them apart.
    pub fn matches(&self, other: &Self) -> bool {
        let agree = |a: &Option<String>, b: &Option<String>| a.is_none() || b.is_none() || a == b;
        self.name == other.name && agree(&self.region, &other.region) && agree(&self.account, &other.account)
    }
}

impl Behaviour {
    /// A provider that resets the count, and of which nothing else is established.
    pub const DEFAULT: Self = Self {
        count_differs: Outcome::Resized,
        count_pinned: Outcome::Accepted,
        count_outside_bounds: Outcome::Unverified,
        min_above_live: Outcome::Unverified,
        max_below_live: Outcome::Unverified,
        equal_bounds: Outcome::Accepted,
        zero_min: Outcome::Accepted,
        inert_bounds: Outcome::Accepted,
        unique_names: false,
        counts_nodes: true,
    };

    /// A provider that refuses any count outside the bounds, a kept one included.
    pub const STRICT_BOUNDS: Self = Self {
        count_outside_bounds: Outcome::Refused,
        min_above_live: Outcome::Refused,
        max_below_live: Outcome::Refused,
        ..Self::DEFAULT
    };
}

impl CountAttribute {
    /// An attribute at `path` that nothing sets.
    pub fn unset(path: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            configured: Answer::No,
            exempt: Answer::No,
            doubt: None,
            changes: Answer::No,
            forces_replacement: false,
            stored: Number::Unset,
            before: Number::Unset,
            after: Number::Unset,
            remedy: Remedy::advice(""),
        }
    }

    /// Whether the input shows it changed outside the configuration.
    pub fn drifted(&self) -> bool {
        self.stored.is_below(self.before) || self.before.is_below(self.stored)
    }
}

impl Inventory {
    /// No pools and no clusters.
    pub const EMPTY: Self = Self { pools: Vec::new(), clusters: Vec::new(), unrecognised: Vec::new() };
}
