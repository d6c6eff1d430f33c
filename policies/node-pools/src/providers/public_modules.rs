//! What the popular registry modules are known to do, for when their source cannot settle it.

use poolguard_sdk::{Answer, HazardKind, Number, Pool};

pub fn apply(pool: &mut Pool) {
    let Some(module) = &pool.remote_module else {
        return;
    };
    let source = module.source.to_ascii_lowercase();
    let is = |owner: &str, names: [&str; 2]| names.iter().any(|name| source.contains(&format!("{owner}/{name}")));
    if is("terraform-aws-modules", ["eks/aws", "terraform-aws-eks"]) {
        pool.count.exempt = pool.count.exempt.unless_unknown(Answer::Yes);
        pool.start_input = "desired_size".into();
    } else if is("terraform-google-modules", ["kubernetes-engine/", "terraform-google-kubernetes-engine"]) {
        // `node_count` evaluates to null under autoscaling.
        pool.count.configured = pool.count.configured.unless_unknown(!pool.autoscaled());
        if let Some(initial) = &mut pool.initial_count {
            initial.exempt = initial.exempt.unless_unknown(Answer::Yes);
        }
    } else if is("azure", ["aks/azurerm", "terraform-azurerm-aks"]) {
        // The autoscaled default pool has no `node_count`, and an extra pool's is null by default.
        // If the caller did give one, the plan would show it: on create, and whenever it moves the pool.
        if pool.count.configured == Answer::Unknown && pool.autoscaled().is_yes() {
            pool.count.configured = Answer::No;
            if pool.action.creates()
                && let Some(after) = &mut pool.after
            {
                after.count = after.min.or(Number::Unknown);
            }
        }
    } else {
        return;
    }
    pool.hazards.retain(|hazard| hazard.kind != HazardKind::HiddenBounds || hazard.certain);
}
