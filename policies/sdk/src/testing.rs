//! Run rules in ordinary `cargo test`, with no WebAssembly build.

use crate::bindings::poolguard::policy::types;
use crate::layout::{Autoscaling, Layout};
use crate::whole::record::WHOLE;
use crate::{Action, Context, Finding, Inventory, Origin, Pool, Resource, Rule, Value, json};

/// A plan resource of type `kind` that is about to be created with these attributes.
pub fn resource(kind: &str, attributes: &Value) -> Resource {
    let raw = types::Resource {
        id: 0,
        address: format!("{kind}.example"),
        type_: kind.into(),
        api: String::new(),
        origin: Origin::Plan,
        action: Action::Create,
        before: "null".into(),
        after: attributes.to_string(),
        after_unknown: "{}".into(),
        drift: None,
        replace_paths: Vec::new(),
        reason: None,
        deposed: false,
        previous_address: None,
        importing: false,
        remote_module: None,
    };
    Resource::parse(raw).expect("a `Value` prints as JSON")
}

/// A new autoscaled pool of `cluster`. Its fields are public, so change what else matters.
pub fn pool(cluster: &str, min: u32, max: u32) -> Pool {
    const LAYOUT: Layout = Layout {
        provider: "example",
        count: "count",
        min: "min",
        max: "max",
        autoscaling: Autoscaling::RoomBetweenBounds,
        cluster: "cluster",
        ..Layout::DEFAULT
    };
    let attributes = json!({"name": "example", "cluster": cluster, "min": min, "max": max});
    LAYOUT.pool(&resource("example_pool", &attributes))
}

/// A pool for which [`Pool::whole`] gives these fields. The others are unknown or empty.
pub fn whole_pool(fields: &Value) -> Pool {
    let mut pool = pool("example", 0, 0);
    pool.set_property(WHOLE, Some(fields.to_string()));
    pool
}

impl<S> Rule<S> {
    /// This rule's findings on one pool.
    pub fn check_pool(&self, pool: Pool, settings: &S) -> Vec<Finding> {
        let inventory = Inventory { pools: vec![pool], ..Inventory::EMPTY };
        let pools: Vec<_> = inventory.pools.iter().collect();
        let context = Context::new(settings, "test", &inventory, &[]);
        self.run(&pools, &context).into_iter().map(|found| found.finding).collect()
    }

    /// This rule's findings on one resource.
    pub fn check_resource(&self, resource: Resource, settings: &S) -> Vec<Finding> {
        let (inventory, resources) = (Inventory::EMPTY, [resource]);
        let context = Context::new(settings, "test", &inventory, &resources);
        self.run(&[], &context).into_iter().map(|found| found.finding).collect()
    }
}
