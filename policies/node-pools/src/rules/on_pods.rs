//! What the three rules on pods have in common.

use poolguard_sdk::Pool;

use super::facts::unpin;
use super::{Context, initial_count_replace};

pub const DUMP_AGAIN: &str = "Give `--live` all of this pool's cluster:\n\nkubectl get nodes,pods,pdb -A -o json";

pub const DUMP_BUDGETS: &str = "Give `--live` this list too, which also tells if there are none:\n\n\
                                kubectl get --raw /apis/policy/v1/poddisruptionbudgets";

/// Whether no node goes once the help of `rule` is followed.
pub fn is_only_cause(pool: &Pool, context: &Context, rule: &str) -> bool {
    if rule == "initial-count-replace" {
        return initial_count_replace::is_only_cause(pool, context, rule);
    }
    let details = pool.details();
    details.roll.is_none() && details.lost_zones == 0 && !unpin(pool).fix.is_empty()
}
