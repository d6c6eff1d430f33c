//! Works out which findings take the place of which, which follow from which, and which pool each is about.
//! The host does the dropping, since only it knows which rules are on.

use std::collections::HashMap;
use std::ptr;

pub use crate::bindings::exports::poolguard::policy::ranking::{Assessment, Ranked};
use crate::{Context, Impact, Pool, PoolsFinding, Rule, Severity};

pub type Impacts<S> = for<'a> fn(&Context<'a, S>) -> Vec<(&'a Pool, Impact)>;

/// The rules that have a warning or an error about each pool, each with the position of its first.
/// Pools are told apart by where they are in memory, since two in one resource may share a name.
type ByPool<'r, S> = HashMap<*const Pool, Vec<(&'r Rule<S>, u32)>>;

/// Refuses declarations that could never hold, and rules that would drop each other's findings.
pub fn validate<S>(rules: &[Rule<S>]) -> Result<(), String> {
    for rule in rules {
        let id = rule.id;
        if rule.replaces_pool_rules && !rule.is_across_pools() {
            return Err(format!("`{id}` uses `replaces_pool_rules`, which needs `Rule::across_pools`"));
        }
        if !rule.replaced_by.is_empty() && !rule.is_for_pools() {
            return Err(format!("`{id}` uses `replaced_by`, which needs `Rule::for_pools`"));
        }
        if let Some(name) =
            rule.caused_by.iter().find(|name| **name == id || rules.iter().all(|other| other.id != **name))
        {
            return Err(format!("`{id}` is caused by `{name}`, which is no other rule in this policy"));
        }
        let mut reached = rule.replaced_by.to_vec();
        let mut next = 0;
        while let Some(&name) = reached.get(next) {
            if name == id {
                return Err(format!("`{id}` is replaced by itself, directly or through other rules"));
            }
            let is_named = |other: &&Rule<S>| other.id == name && (other.is_for_pools() || other.is_across_pools());
            let Some(other) = rules.iter().find(is_named) else {
                return Err(format!("`{id}` is replaced by `{name}`, which is no rule about pools in this policy"));
            };
            for name in other.replaced_by {
                if !reached.contains(name) {
                    reached.push(name);
                }
            }
            next += 1;
        }
    }
    Ok(())
}

/// Runs the rules, and gives each finding the positions of those that take its place or cause it.
pub fn run<'a, S>(rules: &[Rule<S>], impacts: Impacts<S>, pools: &[&'a Pool], context: &Context<'a, S>) -> Assessment {
    let mut findings = Vec::new();
    for rule in rules {
        for found in rule.run(pools, context) {
            findings.push((rule, found));
        }
    }
    let by_pool = by_pool(&findings);
    let declared = declared_replacements(&findings, &by_pool);
    let impact = with_findings(impacts(context), &findings, context);
    let mut ranked = Vec::with_capacity(findings.len());
    for ((rule, found), own) in findings.into_iter().zip(&declared) {
        // The host heeds a replacement even if that is dropped in turn. So one is left out if it gives
        // way to a finding that does not speak for this one.
        let holds = |other: &u32| declared[*other as usize].iter().all(|third| own.contains(third));
        let replaced_by = own.iter().copied().filter(holds).collect();
        let caused_by = causes(rule, &found, &by_pool, context);
        ranked.push(Ranked { finding: found.finding, replaced_by, caused_by });
    }
    Assessment { findings: ranked, impact }
}

/// Gives each impact the position of its pool, and those of the findings about it.
fn with_findings<S>(
    impacts: Vec<(&Pool, Impact)>,
    findings: &[(&Rule<S>, PoolsFinding)],
    context: &Context<S>,
) -> Vec<Impact> {
    if impacts.is_empty() {
        return Vec::new();
    }
    let mut changing: HashMap<_, _> = impacts.into_iter().map(|(pool, impact)| (ptr::from_ref(pool), impact)).collect();
    for (position, (_, found)) in (0..).zip(findings) {
        for &pool in &found.pools {
            if let Some(impact) = changing.get_mut(&ptr::from_ref(pool)) {
                impact.findings.push(position);
            }
        }
    }
    let mut in_order = Vec::with_capacity(changing.len());
    for (position, pool) in (0..).zip(&context.inventory.pools) {
        if let Some(impact) = changing.remove(&ptr::from_ref(pool)) {
            in_order.push(Impact { pool: position, ..impact });
        }
    }
    in_order
}

/// A finding about several pools follows from another only if it does so on each of them.
fn causes<S>(rule: &Rule<S>, found: &PoolsFinding, by_pool: &ByPool<S>, context: &Context<S>) -> Vec<u32> {
    let mut causes = Vec::new();
    for &id in rule.caused_by {
        let cause_on = |pool: &&Pool| {
            let (_, position) = by_pool.get(&ptr::from_ref(*pool))?.iter().find(|(other, _)| other.id == id)?;
            if (rule.is_removed_by)(pool, context, id) { Some(*position) } else { None }
        };
        if let Some(first) = found.pools.first().and_then(cause_on)
            && found.pools[1..].iter().all(|pool| cause_on(pool) == Some(first))
        {
            causes.push(first);
        }
    }
    causes
}

fn by_pool<'r, S>(findings: &[(&'r Rule<S>, PoolsFinding)]) -> ByPool<'r, S> {
    let mut by_pool = ByPool::new();
    for (position, (rule, found)) in (0..).zip(findings) {
        if found.finding.severity.unwrap_or(rule.severity) == Severity::Note {
            continue;
        }
        for &pool in &found.pools {
            let on_pool = by_pool.entry(pool).or_default();
            // One finding of each rule is enough, and keeps the work linear.
            if !on_pool.iter().any(|(other, _)| other.id == rule.id) {
                on_pool.push((rule, position));
            }
        }
    }
    by_pool
}

fn declared_replacements<S>(findings: &[(&Rule<S>, PoolsFinding)], by_pool: &ByPool<S>) -> Vec<Vec<u32>> {
    let mut declared = vec![Vec::new(); findings.len()];
    for ((rule, found), replacements) in findings.iter().zip(&mut declared) {
        if !rule.is_for_pools() {
            continue;
        }
        let pool = found.pools[0];
        let Some(on_pool) = by_pool.get(&ptr::from_ref(pool)) else { continue };
        for (other, position) in on_pool {
            let is_named = rule.replaced_by.contains(&other.id) && (rule.steps_aside)(pool, other.id);
            if is_named || other.replaces_pool_rules {
                replacements.push(*position);
            }
        }
    }
    declared
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Finding, Inventory, NoSettings, testing};

    /// A rule that fires on the pools whose maximum is at least `FROM`.
    const fn rule<const FROM: u32>(id: &'static str, severity: Severity) -> Rule {
        Rule::for_pools(id, severity, |pool, _| if pool.max().known()? >= FROM { Some(pool.finding("")) } else { None })
    }

    const fn always(id: &'static str) -> Rule {
        rule::<0>(id, Severity::Warning)
    }

    /// One finding, at another address, about all pools but the first.
    const ELSEWHERE: Rule = Rule::across_pools("elsewhere", Severity::Error, |context| {
        vec![PoolsFinding { finding: Finding::new(9, ""), pools: context.inventory.pools[1..].iter().collect() }]
    });

    /// The findings on two pools of one address and name, with maximums of 5 and 50.
    fn ranked(rules: &[Rule]) -> Vec<Ranked> {
        validate(rules).unwrap();
        let inventory =
            Inventory { pools: vec![testing::pool("a", 1, 5), testing::pool("a", 1, 50)], ..Inventory::EMPTY };
        let pools: Vec<_> = inventory.pools.iter().collect();
        run(rules, |_| Vec::new(), &pools, &Context::new(&NoSettings {}, "test", &inventory, &[])).findings
    }

    fn replacements(rules: &[Rule]) -> Vec<Vec<u32>> {
        ranked(rules).into_iter().map(|ranked| ranked.replaced_by).collect()
    }

    #[test]
    fn a_cause_is_on_the_same_pool_and_meets_the_condition() {
        let caused = always("a").caused_by(&["c", "b"], |pool, _, rule| rule == "b" || pool.max().known() == Some(50));
        let causes: Vec<_> =
            ranked(&[caused, always("b"), always("c")]).into_iter().map(|found| found.caused_by).collect();
        assert_eq!(causes[..3], [vec![2], vec![5, 3], vec![]]);
    }

    #[test]
    fn a_finding_is_replaced_per_pool_and_not_per_address() {
        let rules = [always("a").replaced_by(&["b"]), rule::<10>("b", Severity::Error)];
        assert_eq!(replacements(&rules), [vec![], vec![2], vec![]]);
    }

    #[test]
    fn a_note_replaces_nothing() {
        let undecided = Rule::for_pools("c", Severity::Error, |pool, _| Some(pool.finding("").needs_source()));
        let rules = [always("a").replaced_by(&["b", "c"]), rule::<0>("b", Severity::Note), undecided];
        assert_eq!(replacements(&rules), vec![Vec::<u32>::new(); 6]);
    }

    #[test]
    fn a_condition_narrows_the_replacement() {
        let narrowed =
            always("a").replaced_by_if(&["b", "c"], |pool, rule| rule == "c" && pool.max().known() == Some(5));
        assert_eq!(replacements(&[narrowed, always("b"), always("c")])[..2], [vec![4], vec![]]);
    }

    #[test]
    fn a_finding_at_another_address_replaces_on_the_pools_that_it_lists() {
        let named = [always("a").replaced_by(&["elsewhere"]), always("b"), ELSEWHERE];
        assert_eq!(replacements(&named), [vec![], vec![4], vec![], vec![], vec![]]);
        let all = [always("a"), always("b"), ELSEWHERE.replaces_pool_rules()];
        assert_eq!(replacements(&all), [vec![], vec![4], vec![], vec![4], vec![]]);
    }

    #[test]
    fn replacement_does_not_pass_along_a_chain() {
        let chain =
            |first| [always("a").replaced_by(first), always("b").replaced_by(&["c"]), rule::<10>("c", Severity::Error)];
        assert_eq!(replacements(&chain(&["b"]))[..2], [vec![2], vec![]]);
        assert_eq!(replacements(&chain(&["b", "c"]))[..2], [vec![2], vec![3, 4]]);
    }

    #[test]
    fn declarations_that_cannot_hold_are_refused() {
        let refusal = |rules: &[Rule]| validate(rules).unwrap_err();
        let cycle = [always("a").replaced_by(&["b"]), always("b").replaced_by(&["c"]), always("c").replaced_by(&["b"])];
        assert_eq!(refusal(&cycle), "`b` is replaced by itself, directly or through other rules");
        assert_eq!(
            refusal(&[always("a").replaced_by(&["typo"])]),
            "`a` is replaced by `typo`, which is no rule about pools in this policy"
        );
        assert_eq!(
            refusal(&[ELSEWHERE.replaced_by(&["a"]), always("a")]),
            "`elsewhere` uses `replaced_by`, which needs `Rule::for_pools`"
        );
        assert_eq!(
            refusal(&[always("a").replaces_pool_rules()]),
            "`a` uses `replaces_pool_rules`, which needs `Rule::across_pools`"
        );
    }
}
