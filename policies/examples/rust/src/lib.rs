use poolguard_sdk::{Context, Finding, Policy, Pool, Rule, Severity};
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

fn too_large(pool: &Pool, context: &Context<Settings>) -> Option<Finding> {
    let limit = context.settings.max_nodes;
    let Some(size) = pool.max().or(pool.planned()).known() else {
        let note = pool.finding("the pool's size is not known yet").severity(Severity::Note);
        return pool.after.is_some().then_some(note);
    };
    let message = format!("the pool may grow to {size} nodes, and the limit is {limit}");
    (size > limit).then(|| pool.finding(message).at(&pool.paths.max))
}

poolguard_sdk::export!(Policy::new("team-policy").rules(&[TOO_LARGE]));

#[cfg(test)]
mod tests {
    use poolguard_sdk::testing::pool;

    use super::*;

    #[test]
    fn fires_above_the_limit_only() {
        let settings = Settings::default();
        assert_eq!(TOO_LARGE.check_pool(pool("prod", 1, 51), &settings).len(), 1);
        assert_eq!(TOO_LARGE.check_pool(pool("prod", 1, 50), &settings), []);
    }
}
