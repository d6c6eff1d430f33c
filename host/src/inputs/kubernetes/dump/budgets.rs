//! Finds the pods that each budget selects, without trying every budget on every pod.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Fault;
use super::convert::{Budget, Pod};
use crate::model::cluster::facts::{Label, Requirement};

pub const OPERATORS: [&str; 4] = ["In", "NotIn", "Exists", "DoesNotExist"];
/// Of one requirement with one pod. A cluster whose budgets name their pods needs a few for each pod.
pub const MAX_COMPARISONS: usize = 20_000_000;

/// The positions of pods, by namespace and by the labels that selectors name.
#[derive(Default)]
struct Candidates<'a> {
    in_namespace: FxHashMap<&'a str, Vec<u32>>,
    with_label: FxHashMap<(&'a str, &'a str, &'a str), Vec<u32>>,
}

impl<'a> Candidates<'a> {
    fn new(pods: &'a [Pod], keys: &FxHashSet<&str>) -> Self {
        let mut all = Self::default();
        for (at, Pod { facts: pod, .. }) in (0..).zip(pods) {
            all.in_namespace.entry(&pod.namespace).or_default().push(at);
            for label in pod.labels.iter().filter(|label| keys.contains(label.key.as_str())) {
                all.with_label.entry((&pod.namespace, &label.key, &label.value)).or_default().push(at);
            }
        }
        all
    }

    /// The fewest pods that are known to hold all that a budget selects, in several lists.
    fn of(&self, budget: &'a Budget) -> Vec<&Vec<u32>> {
        let Some(selector) = &budget.selector else { return Vec::new() };
        let namespace = budget.facts.namespace.as_str();
        let mut fewest: Vec<_> = self.in_namespace.get(namespace).into_iter().collect();
        for Requirement { key, values, .. } in selector.iter().filter(|it| it.operator == "In") {
            let with = |value: &'a String| self.with_label.get(&(namespace, key.as_str(), value.as_str()));
            let these: Vec<_> = values.iter().filter_map(with).collect();
            if count(&these) < count(&fewest) {
                fewest = these;
            }
        }
        fewest
    }
}

fn count(lists: &[&Vec<u32>]) -> usize {
    lists.iter().map(|list| list.len()).sum()
}

/// For each budget, the positions of its pods, in order.
pub fn select(budgets: &[Budget], pods: &[Pod]) -> Result<Vec<Vec<u32>>, Fault> {
    let keys = budgets.iter().flat_map(selector).map(|requirement| requirement.key.as_str()).collect();
    let all = Candidates::new(pods, &keys);
    let candidates: Vec<_> = budgets.iter().map(|budget| (selector(budget), all.of(budget))).collect();
    let comparisons: usize = candidates.iter().map(|(selector, lists)| selector.len().max(1) * count(lists)).sum();
    if comparisons > MAX_COMPARISONS {
        return Err(Fault::TooManyComparisons);
    }
    let mut selected = Vec::new();
    for (selector, lists) in candidates {
        let is_selected = |at: &u32| selector.iter().all(|it| is_met(it, &pods[*at as usize].facts.labels));
        let mut members: Vec<_> = lists.into_iter().flatten().copied().filter(is_selected).collect();
        members.sort_unstable();
        selected.push(members);
    }
    Ok(selected)
}

fn selector(budget: &Budget) -> &[Requirement] {
    budget.selector.as_deref().unwrap_or_default()
}

/// The labels and the requirement's values are sorted.
fn is_met(requirement: &Requirement, labels: &[Label]) -> bool {
    let value = labels.binary_search_by(|label| label.key.cmp(&requirement.key)).ok().map(|at| &labels[at].value);
    let is_listed = value.is_some_and(|value| requirement.values.binary_search(value).is_ok());
    match requirement.operator.as_str() {
        "In" => is_listed,
        "NotIn" => !is_listed,
        "Exists" => value.is_some(),
        _ => value.is_none(),
    }
}
