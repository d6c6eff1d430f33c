use poolguard_sdk::{ConcernKind, Finding, Pool, Severity};

use super::wording::{self, on_module_call};
use super::{Context, Rule};
use crate::version::Version;

pub const RULE: Rule = Rule::for_pools("version-skew", Severity::Error, check)
    .one_off()
    .summary("A pool's version is ahead of its control plane's, or more than three minor versions behind.")
    .docs(
        r#"Kubernetes supports nodes from the control plane's minor version down to three below it, and clouds
refuse a change that leaves that range. EKS also refuses a `release_version` of another minor version
than the group's.

Upgrade in order: the control plane by one minor version, then its pools. The cluster has to be in the
run. A version that is only a minimum, as GKE's `min_master_version` is in source, never shows that a
pool is ahead."#,
    );

const MOST_BEHIND: u64 = 3;

pub fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    pool.after.as_ref()?;
    against_control_plane(pool).or_else(|| wording::concern(pool, ConcernKind::ReleaseMismatch, ", which is refused"))
}

fn against_control_plane(pool: &Pool) -> Option<Finding> {
    let version = pool.after.as_ref()?.version.as_deref()?;
    let control_plane = pool.details().control_plane?;
    let (own, theirs) = (Version::minor(version)?, Version::minor(&control_plane.version)?);
    let place = on_module_call(pool);
    let (relation, help) = if own > theirs && !control_plane.may_be_newer {
        let help = format!("Keep the pool at 1.{theirs} or below{place} until the control plane runs 1.{own}.");
        ("ahead of".into(), help)
    } else if theirs.saturating_sub(own) > MOST_BEHIND {
        let oldest = theirs - MOST_BEHIND;
        let help = format!(
            "Bring the pool to 1.{oldest} or later{place}, which recycles its nodes. If the control plane does not \
             run 1.{theirs} yet, upgrade it in a later apply."
        );
        (format!("{} minor versions behind", theirs - own), help)
    } else {
        return None;
    };
    let is_kept = pool.before.as_ref().is_some_and(|before| before.version.as_deref() == Some(version));
    let message = format!("the pool would run {version}, {relation} its control plane's {}", control_plane.version);
    Some(pool.finding(message).at(if is_kept { &control_plane.path } else { &pool.paths.version }).help(help))
}
