//! What providers tell the built-in rules about a change, beyond the fields of the interface.

use serde::{Deserialize, Serialize};

use crate::{Action, Concern, Hazard, HazardKind, Number, Pool, PoolState, Remedy};

/// The entry of a pool's `properties` that holds its [`Details`] as JSON.
const PROPERTY: &str = "details";

/// More about a pool. It gains fields over time, and each may be missing from an older provider.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Details {
    /// The earlier state comes from a file, so the live count is unknown.
    #[serde(skip_serializing_if = "is_default")]
    pub from_file: bool,
    /// The size that the earlier file gave a fixed pool, over all zones.
    #[serde(skip_serializing_if = "is_default")]
    pub earlier_size: Option<u32>,
    /// The pool has no count, and is taken to have nodes because it existed before.
    #[serde(skip_serializing_if = "is_default")]
    pub assumed_nodes: bool,
    /// What is risky in its standing configuration.
    #[serde(skip_serializing_if = "is_default")]
    pub concerns: Vec<Concern>,
    /// How to avoid a replacement, where creating the successor first would not do.
    #[serde(skip_serializing_if = "is_default")]
    pub replacement_help: Option<String>,
    /// The edits that do more, or less, than an update in place.
    #[serde(skip_serializing_if = "is_default")]
    pub edits: Vec<EditedAttribute>,
    /// Set when the update recycles nodes.
    #[serde(skip_serializing_if = "is_default")]
    pub roll: Option<Roll>,
    /// Set when the pool shrinks, is deleted, or is replaced.
    #[serde(skip_serializing_if = "is_default")]
    pub removal: Option<Removal>,
    /// New bounds are sent before the new count, so they must hold the live one.
    #[serde(skip_serializing_if = "is_default")]
    pub bounds_go_first: bool,
    /// A command that takes one drained node out of the pool. Set when the pool may have to shrink.
    #[serde(skip_serializing_if = "is_default")]
    pub remove_node_command: Option<String>,
    /// Where the zones are listed. Set when the pool loses one.
    #[serde(skip_serializing_if = "is_default")]
    pub zones_path: String,
    /// How many of its zones it loses.
    #[serde(skip_serializing_if = "is_default")]
    pub lost_zones: u32,
    /// What keeps the pool running although its object is removed, as a clause.
    #[serde(skip_serializing_if = "is_default")]
    pub survives_because: Option<String>,
    /// What its name is generated from, before and after. Set when the pool is created, deleted or replaced.
    #[serde(skip_serializing_if = "is_default")]
    pub name_prefixes: [Option<String>; 2],
    /// Set when the run shows its control plane, and either version may be new.
    #[serde(skip_serializing_if = "is_default")]
    pub control_plane: Option<ControlPlane>,
    /// Only the object's source file can tell who sets its count.
    #[serde(skip_serializing_if = "is_default")]
    pub needs_source: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The control plane of a pool's cluster, after the change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ControlPlane {
    /// Its Kubernetes version.
    pub version: String,
    /// Where that is written. It may lead into a related resource.
    pub path: String,
    /// It may run a later version than this one.
    pub may_be_newer: bool,
}

/// What an edit of an attribute does to a running pool.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Effect {
    /// Nodes are recycled.
    Rolls,
    /// Nodes are recycled, although the edit does not look as if it would do that.
    RollsUnexpectedly,
    /// The provider or the controller refuses it.
    Refused,
    /// The pool is deleted and made again.
    Replaces,
    /// It is accepted, and never reaches the cloud.
    NeverSent,
    /// The nodes stay, and the pods that do not tolerate a new taint are evicted.
    EvictsPods,
    /// It is made, and no node goes. An effect that this SDK does not know reads as this one.
    #[serde(other)]
    InPlace,
}

/// One attribute that a change edits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EditedAttribute {
    /// Where to point. It may lead into a related resource.
    pub path: String,
    /// A clause such as "`version` goes from 1.32 to 1.33".
    pub summary: String,
    /// What it does.
    pub effect: Effect,
    /// False where the value is unknown, or may only spell out what was already so.
    pub certain: bool,
}

/// How an update recycles nodes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Roll {
    /// The edit that causes it, as a clause.
    pub cause: String,
    /// Which nodes it recycles.
    pub reach: Reach,
    /// How many nodes may be out of service at once, if that is known.
    pub unavailable: Option<Amount>,
    /// How many new nodes are added before old ones go, if that is known.
    pub surge: Option<Amount>,
    /// How pods leave the old nodes.
    pub drain: Drain,
    /// No edit that causes it looks as if it would.
    pub looks_harmless: bool,
    /// False where the edit may turn out to change nothing.
    pub certain: bool,
}

/// Which of a pool's nodes a roll recycles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reach {
    /// Every node.
    #[default]
    All,
    /// Those that no longer match, of which there may be none.
    Mismatched,
}

/// A number of nodes, or a share of the pool.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Amount {
    /// This many nodes.
    Nodes(u32),
    /// A percentage, rounded up.
    PercentUp(u32),
    /// A percentage, rounded down.
    PercentDown(u32),
}

impl Amount {
    /// The whole pool.
    pub const ALL: Self = Self::PercentUp(100);

    /// What it comes to in a pool of `size` nodes.
    pub fn of(self, size: u32) -> u32 {
        match self {
            Self::Nodes(nodes) => nodes,
            Self::PercentUp(percent) => size.saturating_mul(percent).div_ceil(100),
            Self::PercentDown(percent) => size.saturating_mul(percent) / 100,
        }
    }
}

/// How pods leave a node that goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Drain {
    /// They are evicted, with regard for PodDisruptionBudgets.
    Proper,
    /// They are evicted, whatever the budgets say.
    Forced,
    /// The node goes with its pods on it.
    Skipped,
    /// Not established.
    #[default]
    #[serde(other)]
    Unknown,
}

/// How nodes go when a pool shrinks or is deleted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Removal {
    /// How pods leave them.
    pub drain: Drain,
    /// They all go together, past the limits that the pool sets on disruption.
    pub all_at_once: bool,
    /// The pool shrinks because its count is no longer written.
    pub count_dropped: bool,
}

impl Pool {
    /// More about this pool. It costs nothing where there is no more.
    pub fn details(&self) -> Details {
        let Some(json) = self.property(PROPERTY) else { return Details::default() };
        serde_json::from_str(json).unwrap_or_default()
    }

    /// Changes its [`details`](Self::details).
    pub fn update_details(&mut self, update: impl FnOnce(&mut Details)) {
        let mut details = self.details();
        update(&mut details);
        self.set_details(&details);
    }

    fn set_details(&mut self, details: &Details) {
        self.properties.retain(|(name, _)| name != PROPERTY);
        if !is_default(details) {
            let json = serde_json::to_string(details).expect("details have only text keys");
            self.properties.push((PROPERTY.into(), json));
        }
    }

    /// The nodes before the change: the live count, or else the size that a file gave a fixed pool.
    pub fn size_before(&self) -> Number {
        match self.live() {
            Number::Unknown => self.details().earlier_size.map_or(Number::Unknown, Number::Known),
            live => live,
        }
    }

    /// Says that `before` comes from a file. Its count is then kept as the earlier size, and is not called live.
    pub fn mark_from_file(&mut self) {
        let Some(before) = &mut self.before else { return };
        let size = std::mem::replace(&mut before.count, Number::Unknown);
        self.update_details(|details| (details.from_file, details.earlier_size) = (true, size.known()));
    }

    /// Records edits of a running pool, with the hazards that they bring. `pace` says how a roll would go.
    ///
    /// It can be called once for the pool's own object and once for each that it refers to.
    pub fn record_edits(&mut self, edits: Vec<EditedAttribute>, pace: impl FnOnce() -> Roll) {
        if !edits.is_empty() {
            self.add_edits(edits, pace());
        }
    }

    fn add_edits(&mut self, edits: Vec<EditedAttribute>, pace: Roll) {
        if matches!(self.action, Action::NoOp | Action::Apply) {
            self.action = Action::Update;
        }
        let mut details = self.details();
        for edit in edits.iter().filter(|edit| edit.effect == Effect::Refused) {
            let help = "Revert it. To get the new value, create it under a new name, and move over to that.";
            let detail = format!("{}, which is refused after creation", edit.summary);
            self.hazards
                .push(Hazard { certain: edit.certain, ..Hazard::new(HazardKind::Refused, &edit.path, detail, help) });
        }
        details.edits.extend(edits);
        let rolling =
            details.edits.iter().filter(|edit| matches!(edit.effect, Effect::Rolls | Effect::RollsUnexpectedly));
        if let Some(cause) = rolling.min_by_key(|edit| (!edit.certain, edit.effect != Effect::Rolls)) {
            self.hazards.retain(|hazard| hazard.kind != HazardKind::RollsNodes);
            let mut hazard = cause.rolling_hazard();
            if pace.unavailable.is_some() {
                hazard.remedy.help = "Check that the PodDisruptionBudgets let the pods move before you apply.".into();
            }
            self.hazards.push(hazard);
            details.roll = Some(Roll {
                cause: cause.summary.clone(),
                looks_harmless: cause.effect == Effect::RollsUnexpectedly,
                certain: cause.certain,
                ..pace
            });
        }
        self.set_details(&details);
    }
}

impl PoolState {
    /// The size that a pool written like this has: its count if it is fixed, and unknown if it can scale.
    pub fn fixed_size(&self) -> Number {
        if self.min.known().is_some() && self.min == self.max {
            return self.min;
        }
        let has_bounds = self.max != Number::Unset;
        let is_fixed = self.autoscaled.is_no() || !self.autoscaled.is_yes() && !has_bounds;
        if is_fixed { self.count.or(Number::Unknown) } else { Number::Unknown }
    }
}

impl EditedAttribute {
    pub(crate) fn rolling_hazard(&self) -> Hazard {
        Hazard {
            kind: HazardKind::RollsNodes,
            path: self.path.clone(),
            detail: self.summary.clone(),
            certain: self.certain,
            remedy: Remedy::advice("Check the surge settings and the PodDisruptionBudgets before you apply."),
        }
    }
}
