use poolguard_sdk::{Action, Drain, Finding, Number, Pool, Severity, path};

use super::facts::{fewest_before, has_live_nodes};
use super::resizing::remove_nodes;
use super::wording::{SETTLED_BY_LIVE, live_to_planned};
use super::{Context, Rule};

pub const RULE: Rule = Rule::for_pools("pool-shrinks", Severity::Warning, check)
    .one_off()
    .replaced_by(&["autoscaling-off-shrinks", "autoscaler-reverted", "max-below-live", "invalid-bounds"])
    .summary("A fixed pool shrinks sharply, or a pool loses a zone.")
    .docs(
        r#"It is a warning when a pool loses a zone, and when a fixed pool:

- goes to zero;
- shrinks because its count is no longer written, as Cluster API does to 1;
- loses half its nodes or more on a provider that does not drain them for a resize, such as EKS.

Any other shrink of a fixed pool is a note. Check that the pods fit elsewhere, and go down in steps."#,
    );

const HELP: &str = "Check that the pods fit on the nodes that remain.";

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    if pool.action != Action::Update {
        return None;
    }
    lost_zones(pool).or_else(|| lower_count(pool))
}

fn lost_zones(pool: &Pool) -> Option<Finding> {
    let (before, details) = (pool.before.as_ref()?.zones.known()?, pool.details());
    if details.lost_zones == 0 || has_live_nodes(pool).is_no() {
        return None;
    }
    let mut message = format!("the pool loses {} of its {before} zones, and every node there", details.lost_zones);
    if pool.planned().is_below(pool.size_before()) {
        message += &format!(": {}", live_to_planned(pool));
    }
    let help = "Check that the pods fit in the zones that remain, and that no volume ties one to a zone that goes.";
    Some(pool.finding(message).at(&details.zones_path).help(help))
}

fn lower_count(pool: &Pool) -> Option<Finding> {
    let removal = pool.details().removal?;
    let was_autoscaled = pool.before.as_ref()?.autoscaled.is_yes();
    let planned = pool.planned().known()?;
    if was_autoscaled && !pool.autoscaled().is_no() {
        return None;
    }
    let name = path::leaf(&pool.count.path);
    let Some(before) = fewest_before(pool).filter(|before| planned < *before) else {
        if pool.size_before() != Number::Unknown {
            return None;
        }
        let message =
            format!("without `{name}` the size is {planned}, which may be fewer than run now; {SETTLED_BY_LIVE}");
        return Some(pool.finding(message).at(&pool.count.path).severity(Severity::Note));
    };
    let is_undrained = matches!(removal.drain, Drain::Skipped | Drain::Forced);
    let (what, help) = if removal.count_dropped {
        (
            format!("the pool shrinks because `{name}` is no longer written"),
            format!("Keep `{name}`, or turn autoscaling on."),
        )
    } else if is_undrained {
        let help = remove_nodes(pool, planned)
            .unwrap_or_else(|| format!("{HELP} The provider picks which nodes go, so go down in small steps."));
        ("the pool shrinks with no regard for PodDisruptionBudgets".into(), help)
    } else {
        ("the pool shrinks".into(), HELP.into())
    };
    let is_sharp = planned == 0 || removal.count_dropped || is_undrained && planned <= before / 2;
    let finding = pool.finding(format!("{what}: {}", live_to_planned(pool))).at(&pool.count.path).help(help);
    Some(if is_sharp { finding } else { finding.severity(Severity::Note) })
}
