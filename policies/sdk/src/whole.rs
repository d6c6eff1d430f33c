//! The whole pool, with the same fields as in Rego, JavaScript and `poolguard pools --format json`.

#[allow(dead_code, reason = "only a component is given files")]
#[path = "../../../wit/pool.rs"]
pub(crate) mod record;

use std::cell::Cell;

pub use record::{Change, Disk, Drains, Fact, Paths, PerZone, Profile, Rolling, Share, State, Taint, WholePool};
use record::{PROFILE_AFTER, PROFILE_BEFORE, TOTAL_BOUNDS_AFTER, TOTAL_BOUNDS_BEFORE};
use serde::de::DeserializeOwned;

use crate::{Amount, Answer, Drain, Pool};

thread_local! {
    pub(crate) static ARE_PROFILES_WANTED: Cell<bool> = const { Cell::new(true) };
}

/// One of a pool's two states.
#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    /// Before the change.
    Before,
    /// After it.
    After,
}

impl Moment {
    fn profile_property(self) -> &'static str {
        if self == Self::Before { PROFILE_BEFORE } else { PROFILE_AFTER }
    }

    pub(crate) fn total_bounds_property(self) -> &'static str {
        if self == Self::Before { TOTAL_BOUNDS_BEFORE } else { TOTAL_BOUNDS_AFTER }
    }
}

impl Pool {
    /// All that is known of it, for a rule. Each call parses it anew.
    pub fn whole(&self) -> WholePool {
        self.parsed_property(record::WHOLE).unwrap_or_default()
    }

    pub(crate) fn parsed_property<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let json = self.property(name)?;
        Some(serde_json::from_str(json).expect("poolguard and its SDK share the shape of a pool"))
    }

    /// For a provider: adds to what its [`Layout`](crate::layout::Layout) says of the nodes.
    /// Where nothing in the run will read that, `update` is not called.
    pub fn update_profile(&mut self, moment: Moment, update: impl FnOnce(&mut Profile)) {
        if ARE_PROFILES_WANTED.get() {
            let mut profile = self.profile(moment);
            update(&mut profile);
            self.set_profile(moment, &profile);
        }
    }

    fn profile(&self, moment: Moment) -> Profile {
        self.parsed_property(moment.profile_property()).unwrap_or_default()
    }

    fn set_profile(&mut self, moment: Moment, profile: &Profile) {
        let json = serde_json::to_string(profile).expect("it has only text keys");
        self.set_property(moment.profile_property(), Some(json));
    }

    /// Whether a provider has described its nodes at this moment.
    pub fn has_profile(&self, moment: Moment) -> bool {
        self.property(moment.profile_property()).is_some()
    }

    /// Takes what `other` is like after its change for what this pool is like at `moment`.
    pub fn copy_profile(&mut self, moment: Moment, other: &Self) {
        let copy = |name| other.property(name).map(String::from);
        self.set_property(moment.profile_property(), copy(PROFILE_AFTER));
        self.set_property(moment.total_bounds_property(), copy(TOTAL_BOUNDS_AFTER));
    }

    /// Says that its nodes were before the change as they are after it.
    pub fn keep_profile(&mut self) {
        for (before, after) in [(PROFILE_BEFORE, PROFILE_AFTER), (TOTAL_BOUNDS_BEFORE, TOTAL_BOUNDS_AFTER)] {
            self.set_property(before, self.property(after).map(String::from));
        }
    }
}

impl Profile {
    /// Adds a taint that the nodes get without being asked to.
    pub fn add_taint(&mut self, key: &str, value: &str, effect: &str) {
        self.insert_taint(Fact::Known(Taint { key: key.into(), value: value.into(), effect: effect.into() }));
    }

    /// Says that the nodes may have more taints than are listed.
    pub fn doubt_taints(&mut self) {
        self.insert_taint(Fact::Unknown);
    }

    fn insert_taint(&mut self, taint: Fact<Taint>) {
        if let Err(position) = self.taints.binary_search(&taint) {
            self.taints.insert(position, taint);
        }
    }
}

impl From<Answer> for Fact<bool> {
    fn from(answer: Answer) -> Self {
        if answer == Answer::Unknown { Self::Unknown } else { Self::Known(answer.is_yes()) }
    }
}

impl From<Amount> for Share {
    fn from(amount: Amount) -> Self {
        match amount {
            Amount::Nodes(nodes) => Self::Nodes(nodes),
            Amount::PercentUp(percent) | Amount::PercentDown(percent) => Self::Percent(percent),
        }
    }
}

impl From<Drain> for Fact<String> {
    fn from(drain: Drain) -> Self {
        match drain {
            Drain::Proper => Self::Known("proper".into()),
            Drain::Forced => Self::Known("forced".into()),
            Drain::Skipped => Self::Known("skipped".into()),
            Drain::Unknown => Self::Unknown,
        }
    }
}
