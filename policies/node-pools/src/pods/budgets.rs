//! What PodDisruptionBudgets allow, as the disruption controller and the Eviction API work it out.

use std::collections::BTreeMap;

use poolguard_sdk::dump::{self, Budget, BudgetStatus, Pod, Share};

/// The dump's budgets, each read once.
#[derive(Default)]
pub struct Budgets(BTreeMap<u32, Option<Allowance>>);

pub struct Allowance {
    /// "`shop/ledger`".
    pub name: String,
    pub status: BudgetStatus,
    always_evicts_unready: bool,
}

/// Why a pod cannot be evicted.
pub struct Block {
    /// A clause that follows the workload's name.
    pub reason: String,
    /// False where it may pass with no edit.
    pub lasting: bool,
}

impl Budgets {
    pub fn get(&mut self, id: u32) -> Option<&Allowance> {
        self.0.entry(id).or_insert_with(|| dump::budget(id).map(Allowance::new)).as_ref()
    }

    /// Why the Eviction API refuses to evict `pod`, if it does.
    pub fn block(&mut self, pod: &Pod) -> Option<Block> {
        if pod.pending {
            return None;
        }
        if pod.budgets.len() > 1 {
            let names: Vec<_> = pod.budgets.iter().filter_map(|&id| Some(self.get(id)?.name.clone())).collect();
            let reason = format!("is under more than one budget ({})", super::some_of(names, ", "));
            return Some(Block { reason, lasting: true });
        }
        let Allowance { name, status, always_evicts_unready } = self.get(*pod.budgets.first()?)?;
        let BudgetStatus { current_healthy: healthy, desired_healthy: desired, expected_pods: expected, .. } = *status;
        let is_met = desired > 0 && healthy >= desired;
        if status.disruptions_allowed > 0 || !pod.ready && (*always_evicts_unready || is_met) {
            return None;
        }
        let lasting = expected <= desired;
        let reason = if lasting {
            format!("is under the budget {name}, which allows no disruption even with every pod ready")
        } else {
            format!(
                "is under the budget {name}, which allows no disruption while {healthy} of {expected} pods are ready"
            )
        };
        Some(Block { reason, lasting })
    }
}

impl Allowance {
    fn new(budget: Budget) -> Self {
        Self {
            name: format!("`{}/{}`", budget.namespace, budget.name),
            status: budget.status.filter(|status| status.current).unwrap_or_else(|| next_status(&budget)),
            always_evicts_unready: budget.always_evicts_unready,
        }
    }
}

/// The status that the controller will write, if every workload has the pods that it wants.
fn next_status(budget: &Budget) -> BudgetStatus {
    let pods = |share| match share {
        Share::Pods(pods) => pods,
        Share::Percent(percent) => budget.pods.saturating_mul(percent).div_ceil(100),
    };
    let (expected_pods, desired_healthy) = match (budget.max_unavailable, budget.min_available) {
        (Some(unavailable), _) => (budget.pods, budget.pods.saturating_sub(pods(unavailable))),
        (None, Some(available)) => (budget.pods, pods(available)),
        (None, None) => (0, 0),
    };
    let disruptions_allowed = if expected_pods == 0 { 0 } else { budget.ready_pods.saturating_sub(desired_healthy) };
    BudgetStatus {
        current: true,
        disruptions_allowed,
        current_healthy: budget.ready_pods,
        desired_healthy,
        expected_pods,
    }
}
