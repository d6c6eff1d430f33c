//! Whether a pod may run on a node, by its selector, required node affinity and tolerations.

use std::collections::{BTreeMap, BTreeSet};

use poolguard_sdk::dump::{Node, Pod, Requirement, Term};
use poolguard_sdk::in_dump::{InDump, ZONE};
use poolguard_sdk::{Answer, Pool};

const HOSTNAME: &str = "kubernetes.io/hostname";
/// No selector can name this, as none can name a node that is yet to be made.
const NEW_NAME: &str = "(new)";
const CORDON: &str = "node.kubernetes.io/unschedulable";

/// The starts of taints that tell of one node's state, and that a new node would not keep.
const PASSING_TAINTS: [&str; 6] = [
    "node.kubernetes.io/",
    "node.cloudprovider.kubernetes.io/",
    "node.cluster.x-k8s.io/",
    "karpenter.sh/",
    "ToBeDeletedByClusterAutoscaler",
    "aws-node-termination-handler/",
];

/// The values that a label may have.
#[derive(Clone)]
enum Values<'a> {
    Absent,
    One(&'a str),
    AnyOf(&'a [String]),
    Unknown,
}

/// A key, a value and an effect.
type Taint<'a> = [&'a str; 3];

/// What a pool's configuration says of its nodes after the change.
#[derive(Default)]
pub struct Configured<'a> {
    labels: BTreeMap<&'a str, Values<'a>>,
    /// Labels that only a node yet to be made may have otherwise than a present one.
    varying: BTreeMap<&'a str, Values<'a>>,
    /// The labels that any pool's configuration sets. A pool that does not set one is taken to lack it.
    keys: Option<&'a BTreeSet<&'a str>>,
    taints: Vec<Taint<'a>>,
    dropped_taints: Vec<Taint<'a>>,
    added_taints: Vec<Taint<'a>>,
    hides_labels: bool,
    hides_taints: bool,
    /// The change gives the nodes other labels or taints.
    pub is_edited: bool,
}

impl<'a> Configured<'a> {
    pub fn new(pool: &'a Pool, in_dump: &'a InDump, keys: &'a BTreeSet<&'a str>) -> Self {
        let mut own = Self { keys: Some(keys), hides_labels: in_dump.hides_labels, ..Self::default() };
        let Some(after) = &pool.after else { return own };
        let missing = if in_dump.hides_labels { Values::Unknown } else { Values::Absent };
        for (key, values) in &in_dump.varying_labels {
            own.varying.insert(key, values.as_deref().map_or(Values::Unknown, Values::AnyOf));
        }
        if !in_dump.zones.is_empty() {
            own.varying.insert(ZONE, Values::AnyOf(&in_dump.zones));
        }
        if let Some(before) = &pool.before {
            own.labels.extend(before.labels.iter().map(|(key, _)| (key.as_str(), missing.clone())));
            own.is_edited = before.labels != after.labels;
        }
        own.labels.extend(after.labels.iter().map(|(key, value)| (key.as_str(), Values::One(value))));
        if let Some((key, _)) = in_dump.marks.first().filter(|(_, value)| value == "POOL") {
            let name = if pool.action.creates() { None } else { in_dump.cloud_name.as_deref() };
            own.labels.insert(key, name.or(after.name.as_deref()).map_or(Values::Unknown, Values::One));
        }
        let [old, new] = [&in_dump.old_taints, &in_dump.new_taints]
            .map(|list| list.iter().flatten().map(|it| [&*it.key, &*it.value, &*it.effect]).collect::<Vec<_>>());
        own.dropped_taints = old.iter().copied().filter(|taint| !new.contains(taint)).collect();
        own.added_taints = new.iter().copied().filter(|taint| !old.contains(taint)).collect();
        own.hides_taints = in_dump.old_taints != in_dump.new_taints && in_dump.old_taints.is_none();
        own.hides_taints |= in_dump.new_taints.is_none();
        own.is_edited |= !own.added_taints.is_empty();
        own.taints = new;
        own
    }
}

/// A node as the scheduler sees it once the change is done, as far as that is known.
#[derive(Clone, Copy)]
pub enum Shape<'a> {
    /// A node of the dump, as it is.
    Present(&'a Node),
    /// The same, with the labels and taints that its pool now has.
    Edited(&'a Node, &'a Configured<'a>),
    /// A new node that looks like this one.
    Like(&'a Node, &'a Configured<'a>),
    /// A new node of which only its pool's configuration is known.
    Unseen(&'a Configured<'a>),
}

impl<'a> Shape<'a> {
    pub fn admits(self, pod: &Pod) -> Answer {
        let selector = pod.node_selector.iter().map(|it| self.label(&it.key).all(|value| value == Some(&it.value)));
        let terms = pod.node_affinity.iter().map(|terms| any(terms.iter().map(|term| self.meets(term))));
        all(selector.chain(terms).chain([self.is_tolerated_by(pod)]))
    }

    fn meets(self, term: &Term) -> Answer {
        if term.labels.is_empty() && term.fields.is_empty() {
            return Answer::No;
        }
        let name = match self {
            Self::Present(node) | Self::Edited(node, _) => &node.name,
            Self::Like(..) | Self::Unseen(_) => NEW_NAME,
        };
        let labels = term.labels.iter().map(|it| self.label(&it.key).all(|value| holds(it, value)));
        all(labels.chain(term.fields.iter().map(|it| holds(it, Some(name)).into())))
    }

    fn label(self, key: &str) -> Values<'a> {
        let of = |node: &'a Node| node.label(key).map_or(Values::Absent, Values::One);
        match self {
            Self::Present(node) => of(node),
            Self::Like(..) | Self::Unseen(_) if key == HOSTNAME => Values::One(NEW_NAME),
            Self::Edited(node, pool) | Self::Like(node, pool) => match pool.labels.get(key) {
                Some(values) => values.clone(),
                None if pool.hides_labels && node.label(key).is_none() => Values::Unknown,
                None => of(node),
            },
            Self::Unseen(pool) => match (pool.labels.get(key), pool.varying.get(key)) {
                (Some(Values::Absent) | None, Some(values)) | (Some(values), _) => values.clone(),
                (None, None) if !pool.hides_labels && pool.keys.is_some_and(|keys| keys.contains(key)) => {
                    Values::Absent
                }
                (None, None) => Values::Unknown,
            },
        }
    }

    fn is_tolerated_by(self, pod: &Pod) -> Answer {
        let (node, pool) = match self {
            Self::Present(node) => (Some(node), None),
            Self::Edited(node, pool) | Self::Like(node, pool) => (Some(node), Some(pool)),
            Self::Unseen(pool) => (None, Some(pool)),
        };
        let is_new = matches!(self, Self::Like(..) | Self::Unseen(_));
        if !is_new && node.is_some_and(|node| node.unschedulable) && !tolerates(pod, [CORDON, "", "NoSchedule"]) {
            return Answer::No;
        }
        if pool.is_some_and(|pool| pool.hides_taints) {
            return Answer::Unknown;
        }
        let is_kept = |taint: &Taint| {
            let passes = is_new && PASSING_TAINTS.iter().any(|start| taint[0].starts_with(start));
            taint[2] != "PreferNoSchedule" && !passes && pool.is_none_or(|pool| !pool.dropped_taints.contains(taint))
        };
        let present = node.iter().flat_map(|node| &node.taints).map(|it| [&*it.key, &*it.value, &*it.effect]);
        let configured = pool.iter().flat_map(|pool| if node.is_some() { &pool.added_taints } else { &pool.taints });
        present.filter(is_kept).chain(configured.copied()).all(|taint| tolerates(pod, taint)).into()
    }
}

impl Values<'_> {
    /// Yes if every value that it may have passes `test`, and no if none does.
    fn all(&self, test: impl Fn(Option<&str>) -> bool) -> Answer {
        match self {
            Self::Absent => test(None).into(),
            Self::One(value) => test(Some(value)).into(),
            Self::AnyOf(values) if values.iter().all(|value| test(Some(value))) => Answer::Yes,
            Self::AnyOf(values) if !values.iter().any(|value| test(Some(value))) => Answer::No,
            Self::AnyOf(_) | Self::Unknown => Answer::Unknown,
        }
    }
}

fn holds(requirement: &Requirement, value: Option<&str>) -> bool {
    let is_listed = || requirement.values.iter().any(|listed| Some(listed.as_str()) == value);
    let bound = requirement.values.first().map(String::as_str);
    match requirement.operator.as_str() {
        "In" => is_listed(),
        "NotIn" => !is_listed(),
        "Exists" => value.is_some(),
        "DoesNotExist" => value.is_none(),
        "Gt" => is_less(bound, value),
        "Lt" => is_less(value, bound),
        _ => true,
    }
}

fn is_less(left: Option<&str>, right: Option<&str>) -> bool {
    let number = |text: Option<&str>| text?.parse::<i64>().ok();
    number(left).zip(number(right)).is_some_and(|(left, right)| left < right)
}

fn tolerates(pod: &Pod, [key, value, effect]: Taint) -> bool {
    pod.tolerations.iter().any(|it| {
        let matches_value = match it.operator.as_str() {
            "" | "Equal" => it.value == value,
            "Gt" => is_less(Some(&it.value), Some(value)),
            "Lt" => is_less(Some(value), Some(&it.value)),
            _ => true,
        };
        matches_value && (it.key.is_empty() || it.key == key) && (it.effect.is_empty() || it.effect == effect)
    })
}

pub fn any(answers: impl Iterator<Item = Answer>) -> Answer {
    let mut found = Answer::No;
    for answer in answers {
        found = found.or(answer);
        if found.is_yes() {
            break;
        }
    }
    found
}

fn all(answers: impl Iterator<Item = Answer>) -> Answer {
    !any(answers.map(|answer| !answer))
}
