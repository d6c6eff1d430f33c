//! What a provider finds in a pool's standing configuration, beyond the interface's kinds of hazard.

use serde::{Deserialize, Serialize};

use crate::Pool;

/// Like a [`Hazard`](crate::Hazard), of a kind that was added later.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Concern {
    /// What it is about.
    pub kind: ConcernKind,
    /// Where to point.
    pub path: String,
    /// A clause that can stand in a message.
    pub detail: String,
    /// What to do about it.
    pub help: String,
    /// False when the input does not show that harm follows.
    pub certain: bool,
}

/// What a [`Concern`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ConcernKind {
    /// At some time, nothing limits how many nodes the controller replaces at once.
    UncappedDisruption,
    /// The pool cannot launch another node.
    NoHeadroom,
    /// An edit can delete the pool and make it again.
    RecreatedOnEdit,
    /// Each apply does, with no edit.
    RecreatedAlways,
    /// Its image is a release of another minor version than its own.
    ReleaseMismatch,
    /// Its version is enforced while the cloud upgrades it.
    PinnedVersion,
    /// With no node to look at, the autoscaler does not know its labels or taints.
    BlindAtZero,
    /// A bound is sensitive, so it cannot be compared with the other.
    SensitiveBound,
    /// A kind that this SDK does not know.
    #[serde(other)]
    Other,
}

impl Concern {
    /// A certain concern.
    pub fn new(kind: ConcernKind, path: impl Into<String>, detail: impl Into<String>, help: impl Into<String>) -> Self {
        Self { kind, path: path.into(), detail: detail.into(), help: help.into(), certain: true }
    }
}

impl Pool {
    /// Its first concern of this kind.
    pub fn concern(&self, kind: ConcernKind) -> Option<Concern> {
        self.details().concerns.into_iter().find(|concern| concern.kind == kind)
    }

    /// Adds to its concerns.
    pub fn add_concern(&mut self, concern: Concern) {
        self.update_details(|details| details.concerns.push(concern));
    }
}
