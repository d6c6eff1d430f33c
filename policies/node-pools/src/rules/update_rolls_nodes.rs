use poolguard_sdk::{Amount, Drain, Finding, HazardKind, Pool, Reach, Roll, Severity};

use super::facts::{fewest_before, has_live_nodes};
use super::pace::{is_zero, nodes_of, takes_all_at_once};
use super::{Context, Rule, wording};

pub const RULE: Rule = Rule::for_pools("update-rolls-nodes", Severity::Note, check)
    .one_off()
    .replaced_by_if(&["version-downgrade", "version-skew", "apply-will-fail"], is_stopped_by)
    .summary("An update recycles nodes.")
    .docs(
        r#"The change reads as an update, and the pods on the pool are restarted elsewhere. A new version, image,
machine type or template does this on most providers. The message gives the cause, how many nodes
are recycled, and how many at once.

The cause may be in another resource: a launch template, a node class, or a cluster setting such as its
network policy. An Auto Scaling group rolls only if it has an `instance_refresh`.

| Severity | When |
|---|---|
| error | Every node of a pool of two or more may be out of service at once |
| warning | The edit does not look as if it would recycle nodes, as with tags, or they go without a proper drain: an AKS rotation, an instance refresh, a forced update |
| note | Otherwise, and wherever the edit may turn out to change nothing |"#,
    );

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    let hazard = pool.hazard(HazardKind::RollsNodes)?;
    if pool.before.is_some() && has_live_nodes(pool).is_no() {
        return None;
    }
    let roll = pool.details().roll.unwrap_or_default();
    let verb = if hazard.certain { "recycles" } else { "may recycle" };
    let consequence = format!(", so the update {verb} {}{}{}", recycled(pool, &roll), pace(pool, &roll), drain(&roll));
    let finding = wording::hazard(pool, HazardKind::RollsNodes, &consequence)?;
    if !hazard.certain {
        return Some(finding);
    }
    if takes_all_at_once(pool, &roll) {
        let help = format!(
            "First limit how many nodes may be unavailable at once{}, in an apply of its own. Then make this edit.",
            wording::on_module_call(pool)
        );
        return Some(finding.severity(Severity::Error).help(help));
    }
    let is_undrained = matches!(roll.drain, Drain::Skipped | Drain::Forced);
    Some(if roll.looks_harmless || is_undrained { finding.severity(Severity::Warning) } else { finding })
}

/// A refused edit of a related object, at a path that starts with `@`, does not stop the pool's own update.
pub fn is_stopped_by(pool: &Pool, rule: &str) -> bool {
    let is_related = |path: &str| path.starts_with('@');
    let refusal = pool.hazard(HazardKind::Refused).zip(pool.hazard(HazardKind::RollsNodes));
    rule != "apply-will-fail"
        || refusal.is_some_and(|(refused, roll)| is_related(&refused.path) == is_related(&roll.path))
}

fn recycled(pool: &Pool, roll: &Roll) -> String {
    if roll.reach == Reach::Mismatched {
        return match pool.in_dump().and_then(|in_dump| in_dump.mismatched) {
            Some(nodes) => format!("{} of its {}", nodes.len(), wording::nodes_before(pool)),
            None => "the nodes that no longer match".into(),
        };
    }
    match (pool.size_before().known(), fewest_before(pool)) {
        (Some(_), _) => wording::nodes_before(pool),
        (None, Some(fewest @ 1..)) => format!("every node (at least {fewest})"),
        (None, _) => "every node".into(),
    }
}

fn pace(pool: &Pool, roll: &Roll) -> String {
    if takes_all_at_once(pool, roll) {
        return ", and all may be out of service at once".into();
    }
    let describe = |amount: Amount| match (amount, pool.size_before().known()) {
        (Amount::Nodes(nodes), None) => nodes.to_string(),
        (Amount::PercentUp(percent) | Amount::PercentDown(percent), None) => format!("{percent}%"),
        (_, Some(size)) => nodes_of(amount, size).to_string(),
    };
    match (roll.unavailable, roll.surge) {
        (Some(unavailable), Some(surge)) if is_zero(unavailable) => {
            format!(", {} at a time, with each successor started first", describe(surge))
        }
        (None | Some(Amount::Nodes(0) | Amount::PercentUp(0)), _) => String::new(),
        (Some(unavailable), _) => format!(", with up to {} out of service at a time", describe(unavailable)),
    }
}

fn drain(roll: &Roll) -> &'static str {
    match roll.drain {
        Drain::Skipped => "; they are not drained",
        Drain::Forced => "; PodDisruptionBudgets are overridden",
        Drain::Proper | Drain::Unknown => "",
    }
}
