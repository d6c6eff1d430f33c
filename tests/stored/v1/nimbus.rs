//! The source of `nimbus.wasm`, for reading. It uses every import and export of the `policy` world.

use poolguard_sdk::layout::{Autoscaling, Layout};
use poolguard_sdk::{Behaviour, Context, Edit, Finding, Policy, Pool, Provider, Remedy, Resource, Rule, Severity, debug};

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

const SIZES: Rule = Rule::for_pools("nimbus-sizes", Severity::Note, sizes).summary("Repeats a pool's sizes.").one_off();

fn sizes(pool: &Pool, _: &Context) -> Option<Finding> {
    assert!(pool.name() != Some("panic"), "asked to panic");
    let [live, planned, min, max] = [pool.live(), pool.planned(), pool.min(), pool.max()].map(|size| size.known());
    let message = format!("{}: {} → {} within {}..{}", pool.provider, live?, planned?, min?, max?);
    Some(pool.finding(message).at(&pool.paths.max))
}

const ANSWERS: Rule = Rule::for_resources("nimbus-answers", Severity::Warning, &["nimbus_*"], answers)
    .summary("Repeats what the host says of the source.");

fn answers(resource: &Resource, _: &Context) -> Option<Finding> {
    debug!("asking about {}", resource.address);
    let message = format!(
        "set: {:?}, ignored: {:?}, planned as set: {:?}",
        resource.is_set("workers"),
        resource.is_ignored("workers"),
        resource.is_planned_as_set("workers"),
    );
    let remedy = Remedy { help: "ignore the name".into(), fix: vec![Edit::IgnoreChanges("name".into())] };
    Some(resource.finding(message).at("name").remedy(&remedy))
}

poolguard_sdk::export!(Policy::new("nimbus").providers(&[NIMBUS]).rules(&[SIZES, ANSWERS]));
