//! Adds a made-up cloud. Every rule, built in or not, then covers its pools.

use poolguard_sdk::layout::{Autoscaling, Layout};
use poolguard_sdk::{Behaviour, Policy, Provider};

const LAYOUT: Layout = Layout {
    provider: "nimbus",
    count: "workers",
    min: "elastic[0].floor",
    max: "elastic[0].ceiling",
    autoscaling: Autoscaling::Block("elastic"),
    cluster: "cluster_id",
    behaviour: Behaviour::STRICT_BOUNDS,
    ..Layout::DEFAULT
};

const NIMBUS: Provider = Provider {
    name: "Nimbus",
    types: &["nimbus_worker_pool"],
    summary: "The count is required, and must be within the bounds.",
    read: |resource, reader| reader.found.pools.push(LAYOUT.pool(resource)),
};

poolguard_sdk::export!(Policy::new("nimbus").providers(&[NIMBUS]));
