//! Describe where a provider keeps a pool's values, and get the neutral [`Pool`](crate::Pool).

mod bounds;
mod cluster;
mod difference;
mod edits;
mod machines;
mod nodes;
mod source;
mod taints;
mod terraform;

pub use cluster::ClusterLayout;
pub use edits::{Edits, LeftOut, Pace, Versions};
pub use machines::{Machines, Spot};
pub use nodes::Nodes;
pub use taints::Taint;

use crate::{
    Action, Answer, Attr, Behaviour, CountAttribute, Number, Outcome, Pool, PoolPaths, PoolState, Resource, path,
};

/// How to tell that an autoscaler sizes a pool.
#[derive(Clone, Copy)]
pub enum Autoscaling {
    /// One of these attributes is `true`. Bounds have no effect otherwise.
    Switch(&'static [&'static str]),
    /// This block is written.
    Block(&'static str),
    /// There is no switch: the minimum is below the maximum.
    RoomBetweenBounds,
    /// There is no switch and there are no bounds: drift of the count is the only evidence.
    Drift,
    /// The provider has its own convention.
    Custom(fn(Attr) -> Answer),
}

/// The size of a new pool whose configuration gives no count.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// The count cannot be left out, or has a default that is enforced.
    CountRequired,
    /// No nodes at all.
    Empty,
    /// The lower bound, also for a count of 0.
    Minimum,
    /// Not established.
    Unknown,
}

/// The attribute paths of one kind of pool. An empty path means that there is no such attribute.
#[derive(Clone, Copy)]
pub struct Layout {
    /// A short name for the cloud.
    pub provider: &'static str,
    /// The count that users configure.
    pub count: &'static str,
    /// The live count, where `count` does not hold it.
    pub live_count: &'static str,
    /// A separate starting size.
    pub initial_count: &'static str,
    /// The lower bound.
    pub min: &'static str,
    /// The upper bound.
    pub max: &'static str,
    /// The list of zones, where the counts and the bounds are per zone.
    pub zones: &'static str,
    /// Bounds over all zones, used in place of `min` and `max` when they are not 0.
    pub total_bounds: [&'static str; 2],
    /// The value of a bound that is left out, or `None` where the API fills it in.
    pub default_bound: Option<u32>,
    /// How to tell that it is autoscaled.
    pub autoscaling: Autoscaling,
    /// What it starts with when no count is given.
    pub start: Start,
    /// The pool's name: the first of these that is known.
    pub name: &'static [&'static str],
    /// What a generated name starts with.
    pub name_prefix: &'static str,
    /// Its cluster's name or id.
    pub cluster: &'static str,
    /// Tells apart clusters of one name.
    pub region: &'static str,
    /// Tells apart clusters of one name.
    pub account: &'static str,
    /// Node labels: a map, or blocks of `key` and `value`.
    pub labels: &'static str,
    /// The machine type.
    pub machine_type: &'static str,
    /// What else its machines are like: zones, spot, taints, disk and tags.
    pub machines: &'static Machines,
    /// The Kubernetes version, where lowering it is refused.
    pub version: &'static str,
    /// Attributes whose in-place update recycles every node, where there is no more to say in `edits`.
    pub rolled_by: &'static [&'static str],
    /// What each edit does.
    pub edits: &'static Edits,
    /// How to find its nodes in a cluster dump.
    pub nodes: Nodes,
    /// A command that grows the pool by hand. `CLUSTER`, `POOL`, `REGION`, `ACCOUNT`, `COUNT` and `MAX` are filled in.
    pub resize_command: &'static str,
    /// How the provider responds to counts and bounds.
    pub behaviour: Behaviour,
}

impl Layout {
    /// A pool with a `name` and nothing else.
    pub const DEFAULT: Self = Self {
        provider: "",
        count: "",
        live_count: "",
        initial_count: "",
        min: "",
        max: "",
        zones: "",
        total_bounds: ["", ""],
        default_bound: Some(0),
        autoscaling: Autoscaling::Drift,
        start: Start::CountRequired,
        name: &["name"],
        name_prefix: "",
        cluster: "",
        region: "",
        account: "",
        labels: "labels",
        machine_type: "",
        machines: &Machines::UNKNOWN,
        version: "",
        rolled_by: &[],
        edits: &Edits::NONE,
        nodes: Nodes::UNKNOWN,
        resize_command: "",
        behaviour: Behaviour::DEFAULT,
    };

    /// The pool that `attributes` describe. `zones` is used where they list none.
    pub fn state(&self, attributes: Attr, zones: Number) -> PoolState {
        let text = |path| attributes.optional(path).text().map(String::from);
        let listed = attributes.optional(self.zones).items().len();
        let zones = if self.zones.is_empty() {
            Number::Known(1)
        } else if listed == 0 {
            zones
        } else {
            Number::Known(listed as u32)
        };
        let (min, max, autoscaled) = self.bounds(attributes, zones);
        PoolState {
            name: self.name.iter().copied().find_map(text),
            cluster: cluster::reference(attributes, self.cluster, self.region, self.account),
            count: attributes.optional(self.count).number().times(zones),
            min,
            max,
            zones,
            autoscaled,
            version: text(self.version),
            machine_type: text(self.machine_type),
            labels: labels(attributes.optional(self.labels)),
        }
    }

    /// The size of a new pool that is given `count` nodes in all.
    pub fn starting_size(&self, count: Number, min: Number, max: Number) -> Number {
        let is_outside = count.is_below(min) || max.is_below(count);
        let resizes = self.start == Start::Minimum && self.behaviour.count_outside_bounds == Outcome::Resized;
        if resizes && is_outside {
            return min;
        }
        if resizes && [min, max].contains(&Number::Unknown) {
            return Number::Unknown;
        }
        match self.start {
            Start::CountRequired => count,
            Start::Empty => count.or(Number::Known(0)),
            Start::Minimum => count.non_zero().or(min).or(count),
            Start::Unknown => count.or(Number::Unknown),
        }
    }

    /// A pool with its paths and behaviour, but no states yet. `prefix` leads to `attributes`.
    pub fn outline(&self, resource: &Resource, prefix: &str, attributes: Attr) -> Pool {
        let at = |path: &str| path::join(prefix, &attributes.written_path(path));
        let [min, max] = self.bound_paths(attributes);
        let start = if self.initial_count.is_empty() { self.count } else { self.initial_count };
        let mut pool = Pool {
            resource_id: resource.id,
            address: resource.address.clone(),
            path: String::new(),
            provider: self.provider.into(),
            origin: resource.origin,
            action: Action::Apply,
            before: None,
            after: None,
            count: CountAttribute::unset(at(self.count)),
            initial_count: None,
            paths: PoolPaths {
                min: at(min),
                max: at(max),
                name: at(self.name.first().unwrap_or(&"")),
                version: at(self.version),
                start: at(start),
            },
            behaviour: self.behaviour,
            hazards: self.malformed_bounds(prefix, attributes).into_iter().collect(),
            replace_paths: resource.replace_paths.clone(),
            reason: resource.reason.clone(),
            remote_module: resource.remote_module.clone(),
            start_input: path::leaf(&at(start)).into(),
            resize_command: if self.resize_command.is_empty() { None } else { Some(self.resize_command.into()) },
            properties: Vec::new(),
        };
        self.prepare_for_dump(&mut pool, resource, prefix, attributes);
        pool
    }
}

fn labels(labels: Attr) -> Vec<(String, String)> {
    let blocks = labels.items().filter_map(|block| {
        let key = block.get("key").text().or(block.get("name").text())?;
        Some((key, block.get("value")))
    });
    (labels.entries().chain(blocks))
        .filter_map(|(key, value)| Some((key.into(), value.json().as_str()?.into())))
        .collect()
}
