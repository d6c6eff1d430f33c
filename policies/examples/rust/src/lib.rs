use poolguard_sdk::{Context, Fact, Finding, Number, Policy, Pool, Rule, Severity, WholePool};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    max_nodes: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { max_nodes: 50 }
    }
}

const TOO_LARGE: Rule<Settings> = Rule::for_pools("pool-too-large", Severity::Error, too_large)
    .summary("A pool may grow past the team's limit.")
    .docs("Large pools need a capacity review. The setting `max_nodes` is the limit.");

const SIZE_UNKNOWN: Rule<Settings> = Rule::for_pools("pool-size-unknown", Severity::Warning, size_unknown)
    .summary("The input does not tell how far a pool may grow.")
    .replaced_by(&["pool-too-large"]);

fn size(pool: &WholePool) -> Fact<u32> {
    pool.max.or(pool.planned)
}

fn too_large(pool: &Pool, context: &Context<Settings>) -> Option<Finding> {
    let (whole, limit) = (pool.whole(), context.settings.max_nodes);
    let (nodes, unit) = match (size(&whole), &whole.per_zone) {
        // Where a pool counts per zone and its zones are unknown, one zone may be too large already.
        (Fact::Unknown, Some(each)) => (each.max.or(each.count), "nodes in each zone"),
        (total, _) => (total, "nodes"),
    };
    let nodes = nodes.known().filter(|nodes| **nodes > limit)?;
    Some(pool.finding(format!("the pool may grow to {nodes} {unit}, and the limit is {limit}")).at(&pool.paths.max))
}

fn size_unknown(pool: &Pool, _: &Context<Settings>) -> Option<Finding> {
    let has_no_maximum = pool.autoscaled().is_yes() && pool.max() == Number::Unset;
    if size(&pool.whole()) != Fact::Unknown && !has_no_maximum {
        return None;
    }
    Some(pool.finding("the pool's largest size is not known").at(&pool.paths.max))
}

poolguard_sdk::export!(Policy::new("team-policy").rules(&[TOO_LARGE, SIZE_UNKNOWN]));

#[cfg(test)]
mod tests {
    use poolguard_sdk::json;
    use poolguard_sdk::testing::whole_pool;

    use super::*;

    #[test]
    fn fires_above_the_limit_only() {
        let settings = Settings::default();
        assert_eq!(TOO_LARGE.check_pool(whole_pool(&json!({"max": 51})), &settings).len(), 1);
        assert_eq!(TOO_LARGE.check_pool(whole_pool(&json!({"max": 50})), &settings), []);
    }
}
