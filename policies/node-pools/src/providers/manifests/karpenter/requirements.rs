//! A NodePool's requirements, as the set of values that each node label may have.

use std::collections::{BTreeMap, BTreeSet};

use poolguard_sdk::Attr;
use poolguard_sdk::dump::Node;

/// What the requirements on one key allow together.
#[derive(Clone, Default)]
struct Allowed {
    /// `None` for any value.
    only: Option<BTreeSet<String>>,
    except: BTreeSet<String>,
    /// Inclusive bounds on a whole number.
    at_least: Option<i64>,
    at_most: Option<i64>,
    needs_label: bool,
    /// The position of the key's last requirement.
    index: usize,
}

impl Allowed {
    fn restrict(&mut self, operator: &str, values: BTreeSet<String>) -> Option<()> {
        let bound = || values.first()?.parse::<i64>().ok();
        match operator {
            "In" => self.only = Some(self.only.as_ref().map_or(values.clone(), |only| only & &values)),
            "NotIn" => self.except.extend(values),
            "Exists" => {}
            "DoesNotExist" => self.only = Some(BTreeSet::new()),
            "Gt" => self.at_least = self.at_least.max(Some(bound()?.checked_add(1)?)),
            "Gte" => self.at_least = self.at_least.max(Some(bound()?)),
            "Lt" => self.at_most = Some(bound()?.checked_sub(1)?.min(self.at_most.unwrap_or(i64::MAX))),
            "Lte" => self.at_most = Some(bound()?.min(self.at_most.unwrap_or(i64::MAX))),
            _ => return None,
        }
        self.needs_label |= !matches!(operator, "NotIn" | "DoesNotExist");
        Some(())
    }

    fn allows(&self, value: &str) -> bool {
        let is_in_bounds = match value.parse::<i64>() {
            Ok(number) => self.at_least.is_none_or(|min| number >= min) && self.at_most.is_none_or(|max| number <= max),
            Err(_) => self.at_least.is_none() && self.at_most.is_none(),
        };
        is_in_bounds && !self.except.contains(value) && self.only.as_ref().is_none_or(|only| only.contains(value))
    }

    /// Enough values to tell two sets apart: those that it names, and their neighbours.
    fn samples(&self) -> Vec<String> {
        let mut samples: Vec<_> = self.only.iter().flatten().chain(&self.except).cloned().collect();
        let named = samples.iter().filter_map(|value| value.parse::<i64>().ok());
        for number in named.chain(self.at_least).chain(self.at_most).collect::<Vec<_>>() {
            let neighbours = [number.saturating_sub(1), number, number.saturating_add(1)];
            samples.extend(neighbours.iter().filter(|number| **number >= 0).map(i64::to_string));
        }
        samples
    }
}

/// The requirements by key. A key is `None` where one of its requirements cannot be read.
type ByKey<'a> = BTreeMap<&'a str, Option<Allowed>>;

fn read(list: Attr<'_>) -> Option<ByKey<'_>> {
    if !list.is_set().is_no() && list.items().len() == 0 {
        return None;
    }
    let mut by_key = ByKey::new();
    for (index, requirement) in list.items().enumerate() {
        let key = current_name(requirement.get("key").text()?);
        let allowed = by_key.entry(key).or_insert(Some(Allowed::default()));
        *allowed = allowed.take().and_then(|mut allowed| {
            allowed.index = index;
            allowed.restrict(requirement.get("operator").text()?, values(requirement.get("values"))?)?;
            Some(allowed)
        });
    }
    Some(by_key)
}

fn values(list: Attr) -> Option<BTreeSet<String>> {
    if !list.is_set().is_no() && list.items().len() == 0 {
        return None;
    }
    let mut values = BTreeSet::new();
    for value in list.items() {
        if value.is_unknown() || value.is_template() {
            return None;
        }
        values.insert(value.json().as_str().map_or_else(|| value.json().to_string(), String::from));
    }
    Some(values)
}

/// Karpenter reads these old labels as their successors.
fn current_name(key: &str) -> &str {
    match key {
        "beta.kubernetes.io/arch" => "kubernetes.io/arch",
        "beta.kubernetes.io/os" => "kubernetes.io/os",
        "beta.kubernetes.io/instance-type" => "node.kubernetes.io/instance-type",
        "failure-domain.beta.kubernetes.io/zone" => "topology.kubernetes.io/zone",
        "failure-domain.beta.kubernetes.io/region" => "topology.kubernetes.io/region",
        _ => key,
    }
}

/// Whether Karpenter or the cloud sets this label. Any other is on a node only if its pool asked for it.
fn is_well_known(key: &str) -> bool {
    const DOMAINS: [&str; 6] = ["kubernetes.io", "k8s.io", "karpenter.sh", "k8s.aws", "amazonaws.com", "azure.com"];
    key.split_once('/').is_some_and(|(domain, _)| DOMAINS.iter().any(|known| domain.ends_with(known)))
}

/// A key on which nodes that met the old requirements can fail the new ones.
#[derive(Debug, PartialEq)]
pub struct Narrowed<'a> {
    pub key: &'a str,
    /// Its position in the new list.
    pub index: usize,
    /// No node that met the old requirements meets the new ones.
    pub drifts_all: bool,
}

/// The narrowing that drifts the most nodes. `labels` are those of the old template.
pub fn narrowed<'a>(old: Attr<'a>, new: Attr<'a>, labels: Attr) -> Option<Narrowed<'a>> {
    let (old, new) = (read(old)?, read(new)?);
    let mut found = Vec::new();
    for (key, new) in new {
        let old = old.get(key).cloned().unwrap_or_else(|| Some(without_requirement(key, labels)));
        let (Some(old), Some(new)) = (old, new) else { continue };
        let mut samples = [old.samples(), new.samples(), vec!["any other value".into()]].concat();
        samples.retain(|value| old.allows(value));
        // Whether a node still fits, for each value that it may have had.
        let mut fits: Vec<_> = samples.iter().map(|value| new.allows(value)).collect();
        if !old.needs_label && (samples.is_empty() || !is_well_known(key)) {
            fits.push(!new.needs_label);
        }
        if fits.contains(&false) {
            found.push(Narrowed { key, index: new.index, drifts_all: !fits.contains(&true) });
        }
    }
    found.into_iter().min_by_key(|narrowed| (!narrowed.drifts_all, narrowed.index))
}

/// The ids of those `nodes` that fail the requirements `list`, if that can be told. `narrowed` is a key that changed.
pub fn mismatched(list: Attr, narrowed: &str, nodes: &[Node]) -> Option<Vec<u32>> {
    let requirements = read(list).filter(|_| !nodes.is_empty())?;
    let mut ids = Vec::new();
    for node in nodes {
        let mut fits = true;
        for (&key, allowed) in &requirements {
            let allowed = allowed.as_ref()?;
            match node.label(key) {
                Some(value) => fits &= allowed.allows(value),
                // Karpenter judges its own record of the node, which may have labels that the Node does not show.
                None if is_well_known(key) && key == narrowed => return None,
                None => fits &= is_well_known(key) || !allowed.needs_label,
            }
        }
        if !fits {
            ids.push(node.id);
        }
    }
    Some(ids)
}

/// Whether a node may have `value` for `key`. `None` if no requirement that can be read is about that key.
pub fn allows(list: Attr, key: &str, value: &str) -> Option<bool> {
    Some(read(list)?.get(key)?.as_ref()?.allows(value))
}

/// Each key of the requirements, with its values where those are listed.
pub fn listed_values(list: Attr) -> Option<Vec<(String, Option<Vec<String>>)>> {
    let listed = |allowed: Allowed| {
        let values = allowed.only.as_ref().filter(|_| allowed.needs_label)?;
        Some(values.iter().filter(|value| allowed.allows(value)).cloned().collect())
    };
    Some(read(list)?.into_iter().map(|(key, allowed)| (key.into(), allowed.and_then(listed))).collect())
}

/// What a pool's nodes can have for a key that no requirement names.
fn without_requirement(key: &str, labels: Attr) -> Allowed {
    match labels.json()[key].as_str() {
        Some(value) => Allowed { only: Some([value.into()].into()), needs_label: true, ..Allowed::default() },
        None if is_well_known(key) || labels.is_unknown() => Allowed::default(),
        None => Allowed { only: Some(BTreeSet::new()), ..Allowed::default() },
    }
}

#[cfg(test)]
mod tests {
    use poolguard_sdk::{Value, json};

    use super::*;

    const CPU: &str = "karpenter.k8s.aws/instance-cpu";

    /// Requirements on `key`, from text such as `In 2 4, NotIn 4`.
    fn list(key: &str, text: &str) -> Value {
        let requirement = |text: &str| {
            let words: Vec<_> = text.split(' ').collect();
            json!({"key": key, "operator": words[0], "values": words[1..]})
        };
        text.split(", ").filter(|text| !text.is_empty()).map(requirement).collect()
    }

    /// `None` if no node drifts, else whether all do.
    fn drift(key: &str, old: &str, new: &str) -> Option<bool> {
        let values = [list(key, old), list(key, new), json!({"tier": "web"})];
        let [old, new, labels] = values.each_ref().map(|value| Attr::new(value, &Value::Null));
        narrowed(old, new, labels).map(|narrowed| narrowed.drifts_all)
    }

    #[test]
    fn widening_and_respelling_drift_nothing() {
        let table = [
            ("In 2 4", "In 4 8 2"),
            ("In 2 4", ""),
            ("In 2 4", "Exists"),
            ("In 2 4", "NotIn 8"),
            ("In 4 8", "Gt 3, Lte 8"),
            ("Gt 3", "Gte 4"),
            ("Gt 3, Lt 6", "In 4 5"),
            ("Gt 3", "Gt 2, NotIn 1"),
            ("NotIn 2 4", "NotIn 2"),
            ("In 2 4, NotIn 4", "In 2"),
            ("", "Exists"),
            ("In 2", "In ${SIZE}"),
            ("In (sensitive)", "In 2"),
        ];
        for (old, new) in table {
            assert_eq!(drift(CPU, old, new), None, "{old} to {new}");
        }
    }

    #[test]
    fn narrowing_drifts_some_nodes_and_a_disjoint_set_drifts_all() {
        let table = [
            ("In 2 4", "In 4 8", false),
            ("In 2 4", "NotIn 2", false),
            ("Gt 3", "Gt 4", false),
            ("NotIn 2", "NotIn 2 4", false),
            ("", "In 2", false),
            ("In 2 4", "In 8", true),
            ("In 2 4", "Gt 4", true),
            ("Lt 4", "Gte 4", true),
            ("Exists", "DoesNotExist", true),
            ("DoesNotExist", "Exists", true),
        ];
        for (old, new, all) in table {
            assert_eq!(drift(CPU, old, new), Some(all), "{old} to {new}");
        }
    }

    #[test]
    fn a_new_key_of_the_users_own_drifts_the_nodes_that_lack_the_label() {
        assert_eq!(drift("team", "", "In red"), Some(true));
        assert_eq!(drift("team", "", "Exists"), Some(true));
        assert_eq!(drift("team", "", "NotIn red"), None);
        assert_eq!(drift("team", "", "DoesNotExist"), None);
        assert_eq!(drift("tier", "", "In web"), None);
    }
}
