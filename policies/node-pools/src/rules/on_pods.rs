//! What the three rules on pods have in common.

use poolguard_sdk::Pool;

use super::facts::unpin;
use super::{Context, initial_count_replace};

pub const DUMP_AGAIN: &str = "Give `--live` all of this pool's cluster:\n\nkubectl get nodes,pods,pdb -A -o json";

pub const DUMP_BUDGETS: &str = "Give `--live` this list too, which also tells if there are none:\n\n\
                                kubectl get --raw /apis/policy/v1/poddisruptionbudgets";

/// The rules whose help can keep a pool's nodes.
pub const KEEP_NODES: &[&str] =
    &["pool-address-moved", "initial-count-replace", "autoscaling-off-shrinks", "autoscaler-reverted"];

/// Whether no node goes once the help of `rule` is followed.
pub fn is_only_cause(pool: &Pool, context: &Context, rule: &str) -> bool {
    let details = pool.details();
    let only_shrinks = details.roll.is_none() && details.lost_zones == 0;
    match rule {
        "pool-address-moved" => true,
        "initial-count-replace" => initial_count_replace::is_only_cause(pool, context, rule),
        "autoscaling-off-shrinks" => only_shrinks,
        _ => only_shrinks && !unpin(pool).fix.is_empty(),
    }
}
