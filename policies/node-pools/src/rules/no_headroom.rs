use poolguard_sdk::{ConcernKind, Finding, Pool, Severity};

use super::{Context, Rule, wording};

pub const RULE: Rule = Rule::for_pools("no-headroom", Severity::Warning, check)
    .summary("A limit leaves a pool no room to launch a node.")
    .docs(
        r#"A Karpenter limit removes no node. It stops launches, so drifted nodes get no successor, while expiry
and interruptions go on. The pool can then only shrink.

It fires when a limit is at or below the usage that `--live` shows, is lowered to 0, or leaves a static
pool no spare node. Removing a node class that a pool still names has the same effect, and is a note."#,
    );

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    wording::concern(pool, ConcernKind::NoHeadroom, ", so nodes that drift or go get no successor")
}
