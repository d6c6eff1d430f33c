//! A table of what each edit does to a running pool.

use super::difference::{Comparison, Difference};
use super::taints;
use crate::{Amount, Attr, Drain, EditedAttribute, Effect, Removal, Resource, Roll, path};

/// What each edit does. A path covers all that is below it, except what a longer path lists.
/// An attribute that no path covers is updated in place.
///
/// The order of a list, the spelling of a number, and empty in place of absent are no edit.
#[derive(Clone, Copy)]
pub struct Edits {
    /// These recycle every node.
    pub rolls: &'static [&'static str],
    /// These do too, and do not look as if they would: tags, labels, annotations, taints, lifetimes.
    pub rolls_unexpectedly: &'static [&'static str],
    /// The provider or the controller refuses these.
    pub refused: &'static [&'static str],
    /// These delete the pool and make it again.
    pub replaces: &'static [&'static str],
    /// These are accepted, and never reach the cloud.
    pub never_sent: &'static [&'static str],
    /// Exceptions below the other paths.
    pub in_place: &'static [&'static str],
    /// The list of taints, where an edit of it reaches the running nodes.
    pub taints: &'static str,
    /// What it means to leave out an attribute that `defaults` does not list.
    pub left_out: LeftOut,
    /// The JSON that an attribute has when it is left out. With `null`, leaving it out is a value of its own.
    /// With `{}`, so is leaving out one of its keys.
    pub defaults: &'static [(&'static str, &'static str)],
    /// The JSON that the cloud chooses for a new pool. Leaving such an attribute out later is no edit.
    pub chosen: &'static [(&'static str, &'static str)],
    /// How a roll goes.
    pub pace: Pace,
    /// How pods leave the nodes that a lower count takes away.
    pub resize_drain: Drain,
    /// How pods leave the nodes of a deleted pool.
    pub delete_drain: Drain,
    /// A deleted pool's nodes all go together, past the limits that it sets on disruption.
    pub deletes_all_at_once: bool,
}

/// What it means to leave an attribute out.
#[derive(Clone, Copy, PartialEq)]
pub enum LeftOut {
    /// The cloud chooses a value and keeps it. So removing the attribute is no edit, and adding it may be none.
    Computed,
    /// It has no value, so adding it and removing it are edits.
    Empty,
}

/// Where a pool sets the pace of a roll. Each path holds a number of nodes, or text such as `25%`.
#[derive(Clone, Copy)]
pub struct Pace {
    /// How many nodes may be out of service at once: the first of these that is set.
    pub unavailable: &'static [&'static str],
    /// The same, as a plain number that is a percentage.
    pub unavailable_percent: &'static str,
    /// The percentage that must stay in service, for a provider that sets the pace so.
    pub healthy_percent: &'static str,
    /// What holds when none is set, if that is established.
    pub default_unavailable: Option<Amount>,
    /// How many nodes are added first: the first of these that is set.
    pub surge: &'static [&'static str],
    /// What holds when none is set, if that is established.
    pub default_surge: Option<Amount>,
    /// How pods leave the old nodes.
    pub drain: Drain,
    /// A switch that has the drain override PodDisruptionBudgets.
    pub forced_by: &'static str,
}

impl Pace {
    /// Nothing is established.
    pub const UNKNOWN: Self = Self {
        unavailable: &[],
        unavailable_percent: "",
        healthy_percent: "",
        default_unavailable: None,
        surge: &[],
        default_surge: None,
        drain: Drain::Unknown,
        forced_by: "",
    };

    /// How a roll of the pool with these attributes goes.
    pub fn roll(&self, attributes: Attr) -> Roll {
        let first_set =
            |paths: &[&str]| paths.iter().map(|path| attributes.get(path)).find(|value| value.is_set().is_yes());
        let percent = attributes.optional(self.unavailable_percent);
        let healthy = attributes.optional(self.healthy_percent);
        let unavailable = if percent.is_unknown() || healthy.is_unknown() {
            None
        } else if let Some(healthy) = healthy.number().known() {
            Some(if healthy >= 100 { Amount::Nodes(0) } else { Amount::PercentDown(100 - healthy) })
        } else if let Some(percent) = percent.number().non_zero().known() {
            Some(Amount::PercentDown(percent))
        } else {
            first_set(self.unavailable).map_or(self.default_unavailable, |value| amount(value, Amount::PercentDown))
        };
        Roll {
            unavailable,
            surge: first_set(self.surge).map_or(self.default_surge, |value| amount(value, Amount::PercentUp)),
            drain: if attributes.optional(self.forced_by).flag().is_yes() { Drain::Forced } else { self.drain },
            ..Roll::default()
        }
    }
}

fn amount(value: Attr, percentage: fn(u32) -> Amount) -> Option<Amount> {
    match value.text().and_then(|text| text.strip_suffix('%')) {
        Some(percent) => percent.parse().ok().map(percentage),
        None => value.number().known().map(Amount::Nodes),
    }
}

/// The versions of a pool's attributes that a change is judged by. Any may be [`Attr::ABSENT`].
#[derive(Clone, Copy)]
pub struct Versions<'a> {
    /// As they were written before.
    pub earlier: Attr<'a>,
    /// As the cluster has them, with defaults that nobody wrote.
    pub live: Attr<'a>,
    /// As they are written now.
    pub new: Attr<'a>,
}

impl Resource {
    /// The three versions of what is at `path` in this resource.
    pub fn versions(&self, path: &str) -> Versions<'_> {
        Versions { earlier: self.earlier().get(path), live: self.live().get(path), new: self.after().get(path) }
    }
}

impl Edits {
    /// Every edit is made in place, and nothing about drains is established.
    pub const NONE: Self = Self {
        rolls: &[],
        rolls_unexpectedly: &[],
        refused: &[],
        replaces: &[],
        never_sent: &[],
        in_place: &[],
        taints: "",
        left_out: LeftOut::Computed,
        defaults: &[],
        chosen: &[],
        pace: Pace::UNKNOWN,
        resize_drain: Drain::Unknown,
        delete_drain: Drain::Unknown,
        deletes_all_at_once: false,
    };

    /// Each listed path, with its effect.
    pub(super) fn rows(&self) -> impl Iterator<Item = (&'static str, Effect)> {
        let lists = [
            (self.replaces, Effect::Replaces),
            (self.refused, Effect::Refused),
            (self.rolls, Effect::Rolls),
            (self.rolls_unexpectedly, Effect::RollsUnexpectedly),
            (self.never_sent, Effect::NeverSent),
            (self.in_place, Effect::InPlace),
        ];
        lists.into_iter().flat_map(|(paths, effect)| paths.iter().map(move |path| (*path, effect)))
    }

    /// The edits that are not made in place, at most one for each listed path. `prefix` leads to the attributes.
    pub fn find(&self, prefix: &str, versions: Versions) -> Vec<EditedAttribute> {
        self.collect(prefix, versions, |path| self.difference(path, versions))
    }

    /// Like [`find`](Self::find), for the two sides of a plan, which shows its replacements as such.
    pub(super) fn find_in_plan(&self, prefix: &str, before: Attr, after: Attr) -> Vec<EditedAttribute> {
        let table = Self { replaces: &[], defaults: &[], chosen: &[], ..*self };
        table.collect(prefix, Versions { earlier: before, live: Attr::ABSENT, new: after }, |path| {
            Comparison::Planned.difference(&table, path, before.get(path), after.get(path))
        })
    }

    fn collect(
        &self,
        prefix: &str,
        versions: Versions,
        difference: impl Fn(&str) -> Option<Difference>,
    ) -> Vec<EditedAttribute> {
        let mut edits = Vec::new();
        for (path, effect) in self.rows() {
            if effect != Effect::InPlace
                && let Some(difference) = difference(path)
            {
                let written = versions.new.written_path(&difference.path);
                let summary = format!("`{written}` {}", difference.wording);
                edits.push(EditedAttribute {
                    path: path::join(prefix, &written),
                    summary,
                    effect,
                    certain: difference.certain,
                });
            }
        }
        edits.extend(taints::added(prefix, self.taints, versions));
        edits
    }

    /// Like [`find`](Self::find), for what is at `path` in a resource that the pool refers to.
    pub fn find_in_related(&self, related: &Resource, path: &str) -> Vec<EditedAttribute> {
        if related.is_unchanged() {
            return Vec::new();
        }
        let mut edits = self.find(&related.path_from_outside(path), related.versions(path));
        for edit in &mut edits {
            edit.summary = format!("in {}, {}", related.address, edit.summary);
        }
        edits
    }

    fn difference(&self, path: &str, Versions { earlier, live, new }: Versions) -> Option<Difference> {
        let compare = |old: Attr, comparison: Comparison| {
            if old.is_set().is_no() || new.is_set().is_no() {
                return None;
            }
            comparison.difference(self, path, old.get(path), new.get(path))
        };
        if live.is_set().is_no() {
            return compare(earlier, Comparison::Everything);
        }
        compare(live, Comparison::WhatIsWritten).or_else(|| compare(earlier, Comparison::WhatIsRemoved))
    }

    /// How the nodes of a shrinking pool go.
    pub fn shrinking(&self) -> Removal {
        Removal { drain: self.resize_drain, ..Removal::default() }
    }

    /// How the nodes of a deleted pool go.
    pub fn deletion(&self) -> Removal {
        Removal { drain: self.delete_drain, all_at_once: self.deletes_all_at_once, ..Removal::default() }
    }
}
