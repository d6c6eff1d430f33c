//! Where a provider says what a pool's machines are like.

use std::collections::BTreeMap;

use super::{Edits, Layout, taints};
use crate::whole::{Fact, Moment, Profile, Share, Taint};
use crate::{Answer, Attr, Number, Pool, Roll};

type Paths = &'static [&'static str];

/// The attributes that describe a pool's machines. What has no path here is unknown.
///
/// A path may lead to one value or to a list of them, and `[*]` in it stands for every item of a list.
#[derive(Clone, Copy)]
pub struct Machines {
    /// The names of its zones.
    pub zones: Paths,
    /// A pool that names no zone is in none, and not in those that the cloud chooses.
    pub zones_are_optional: bool,
    /// Its subnets, where each is in one zone.
    pub subnets: Paths,
    /// Its machine types, where there can be more than the layout's `machine_type` leads to.
    pub types: Paths,
    /// It may run spot machines if any of these holds. With none, it never does.
    pub spot: &'static [Spot],
    /// Its taints: `key=value:Effect`, blocks of `key`, `value` and `effect`, or a map from key to `value:Effect`.
    pub taints: Paths,
    /// The size of the disk that a node boots from: the first of these that is set.
    pub disk_size: Paths,
    /// The type of that disk: the first of these that is set.
    pub disk_type: Paths,
    /// Its tags in the cloud: a map, blocks of `key` and `value`, or words.
    pub tags: Paths,
    /// Corrects what the paths cannot say.
    pub refine: fn(Attr, &mut Profile),
}

/// A sign of spot machines.
#[derive(Clone, Copy)]
pub enum Spot {
    /// This attribute is `true`.
    Flag(&'static str),
    /// This attribute has this text, in any case.
    Equals(&'static str, &'static str),
    /// This attribute or block is written.
    Written(&'static str),
    /// This percentage of on-demand machines is below 100.
    OnDemandPercent(&'static str),
    /// The pool's attributes do not tell.
    Unknown,
}

impl Machines {
    /// Nothing is established.
    pub const UNKNOWN: Self = Self {
        zones: &[],
        zones_are_optional: false,
        subnets: &[],
        types: &[],
        spot: &[Spot::Unknown],
        taints: &[],
        disk_size: &[],
        disk_type: &[],
        tags: &[],
        refine: |_, _| {},
    };

    /// For a cloud that has neither zones nor spot machines.
    pub const PLAIN: Self = Self { zones_are_optional: true, spot: &[], ..Self::UNKNOWN };

    /// Writes to `profile` what these attributes say. What has no path here is left as it is.
    pub fn read(&self, attributes: Attr, profile: &mut Profile) {
        self.read_values(&Values { attributes, is_left_out: &|_| false }, profile);
    }

    fn read_values(&self, values: &Values, profile: &mut Profile) {
        let zones = values.texts(self.zones);
        if !zones.is_empty() && !zones.contains(&Fact::Unknown) || zones.is_empty() && self.zones_are_optional {
            (profile.max_zones, profile.zone_names) = (Fact::Known(zones.len() as u32), zones);
        } else if !zones.is_empty() {
            (profile.max_zones, profile.zone_names) = (values.length(self.zones).into(), zones);
        } else if let Some(subnets) = values.length(self.subnets) {
            profile.max_zones = Fact::Known(subnets);
        }
        let types = values.texts(self.types);
        if !types.is_empty() {
            profile.machine_types = types;
        }
        if !matches!(self.spot, [Spot::Unknown]) {
            profile.spot = self.spot.iter().fold(Answer::No, |any, sign| any.or(values.shows(*sign))).into();
        }
        if !self.taints.is_empty() {
            profile.taints = values.taints(self.taints);
        }
        if let Some(size) = values.all(self.disk_size).first() {
            profile.disk.size_gb = gigabytes(*size).into();
        }
        if let Some(kind) = values.all(self.disk_type).first() {
            profile.disk.r#type = text(*kind);
        }
        if !self.tags.is_empty() {
            profile.tags = values.tags(self.tags).into();
        }
        (self.refine)(values.attributes, profile);
    }
}

impl Layout {
    /// Records what the machines of `pool` are like at `moment`, when it has these attributes. Set that state first.
    pub fn describe(&self, pool: &mut Pool, moment: Moment, attributes: Attr) {
        self.describe_planned(pool, moment, attributes, &|_| false);
    }

    /// A plan shows what the configuration leaves out as unknown, if the API fills it in. `is_left_out` tells.
    pub(super) fn describe_planned(
        &self,
        pool: &mut Pool,
        moment: Moment,
        attributes: Attr,
        is_left_out: &dyn Fn(&str) -> bool,
    ) {
        let state = if moment == Moment::Before { &pool.before } else { &pool.after };
        if state.as_ref().is_some_and(|state| state.zones == Number::Unknown) && self.uses_total_bounds(attributes) {
            pool.set_property(moment.total_bounds_property(), Some(String::new()));
        }
        pool.update_profile(moment, |profile| {
            let values = Values { attributes, is_left_out };
            // `machine_type` may lead to the first of a list.
            let listed = self.machine_type.strip_suffix("[0]").unwrap_or(self.machine_type);
            let types = if listed.is_empty() { Vec::new() } else { values.texts(&[listed]) };
            if !types.is_empty() {
                profile.machine_types = types;
            }
            self.machines.read_values(&values, profile);
        });
    }
}

impl Edits {
    /// Fills in how the pool with these attributes rolls and drains, where `profile` does not say yet.
    pub fn describe(&self, attributes: Attr, profile: &mut Profile) {
        let pace = &self.pace;
        let mut roll = pace.roll(attributes);
        // A default does not hold within a block that is hidden.
        let is_hidden = |paths: Paths| paths.iter().any(|path| attributes.get(path).is_set() == Answer::Unknown);
        roll.unavailable = roll.unavailable.filter(|_| !is_hidden(pace.unavailable));
        roll.surge = roll.surge.filter(|_| !is_hidden(pace.surge));
        if attributes.optional(pace.forced_by).is_unknown() {
            roll.drain = Default::default();
        }
        roll.describe(profile);
        fill(&mut profile.drain.on_shrink, self.resize_drain.into());
        fill(&mut profile.drain.on_delete, self.delete_drain.into());
    }
}

impl Roll {
    /// Fills in its pace and its drain, where `profile` does not say yet.
    pub fn describe(&self, profile: &mut Profile) {
        fill(&mut profile.roll.max_unavailable, self.unavailable.map(Share::from).into());
        fill(&mut profile.roll.max_surge, self.surge.map(Share::from).into());
        fill(&mut profile.drain.on_roll, self.drain.into());
    }
}

fn fill<T>(fact: &mut Fact<T>, value: Fact<T>) {
    if matches!(fact, Fact::Unknown) {
        *fact = value;
    }
}

/// A pool's attributes, read by the paths of [`Machines`].
struct Values<'a> {
    attributes: Attr<'a>,
    is_left_out: &'a dyn Fn(&str) -> bool,
}

impl<'a> Values<'a> {
    /// What is set at these paths, known or not.
    fn all(&self, paths: &[&str]) -> Vec<Attr<'a>> {
        let mut found = Vec::new();
        paths.iter().for_each(|path| self.collect(path, &mut found));
        found
    }

    fn collect(&self, path: &str, found: &mut Vec<Attr<'a>>) {
        let (start, rest) = path.split_once("[*]").map_or((path, None), |(start, rest)| (start, Some(rest)));
        let value = self.attributes.get(start);
        if value.is_set().is_no() || value.json() == "" {
            return;
        }
        if value.is_unknown() && !value.is_masked() && (self.is_left_out)(start) {
            return;
        }
        match rest {
            Some(rest) if !is_hidden(value) => {
                // A single block may be written as an object.
                for index in 0..value.items().len().max(1) {
                    self.collect(&format!("{start}[{index}]{rest}"), found);
                }
            }
            _ => found.push(value),
        }
    }

    /// Like [`all`](Self::all), with the items of each list in its place.
    fn items(&self, paths: &[&str]) -> Vec<Attr<'a>> {
        let mut items = Vec::new();
        for value in self.all(paths) {
            if value.items().len() == 0 {
                items.push(value);
            }
            items.extend(value.items());
        }
        items
    }

    fn texts(&self, paths: &[&str]) -> Vec<Fact<String>> {
        sorted(self.items(paths).into_iter().map(text).collect())
    }

    /// How many items there are, if there are any and no list of them is hidden.
    fn length(&self, paths: &[&str]) -> Option<u32> {
        let values = self.all(paths);
        if values.is_empty() || values.iter().any(|value| is_hidden(*value)) {
            return None;
        }
        Some(self.items(paths).len() as u32)
    }

    fn shows(&self, sign: Spot) -> Answer {
        let (Spot::Flag(path) | Spot::Equals(path, _) | Spot::Written(path) | Spot::OnDemandPercent(path)) = sign
        else {
            return Answer::Unknown;
        };
        let holds = |value: Attr| match sign {
            _ if is_hidden(value) => Answer::Unknown,
            Spot::Flag(_) => value.flag(),
            Spot::Equals(_, wanted) => value.text().is_some_and(|text| text.eq_ignore_ascii_case(wanted)).into(),
            Spot::OnDemandPercent(_) => value.number().known().map_or(Answer::Unknown, |share| (share < 100).into()),
            Spot::Written(_) | Spot::Unknown => Answer::Yes,
        };
        self.all(&[path]).into_iter().fold(Answer::No, |any, value| any.or(holds(value)))
    }

    fn taints(&self, paths: &[&str]) -> Vec<Fact<Taint>> {
        let mut found = Vec::new();
        for value in self.all(paths) {
            if is_hidden(value) || value.unknown_keys().next().is_some() {
                found.push(Fact::Unknown);
            }
            found.extend(value.items().map(|entry| taints::parts(entry).and_then(taint).into()));
            for (key, entry) in value.entries() {
                let parts = entry.text().map(|text| text.rsplit_once(':').unwrap_or(("", text)));
                found.push(parts.and_then(|(value, effect)| taint([key, value, effect])).into());
            }
        }
        sorted(found)
    }

    /// `None` if a key is not known.
    fn tags(&self, paths: &[&str]) -> Option<BTreeMap<String, Fact<String>>> {
        let mut tags = BTreeMap::new();
        for value in self.all(paths) {
            if value.json().is_object() {
                tags.extend(value.entries().map(|(key, value)| (key.into(), text(value))));
                tags.extend(value.unknown_keys().map(|key| (key.into(), Fact::Unknown)));
                continue;
            }
            for item in value.items().chain((!value.json().is_array()).then_some(value)) {
                let is_block = item.json().is_object();
                let key = if is_block { ["key", "name"].map(|name| item.get(name)) } else { [item; 2] };
                let key = key.into_iter().find_map(|key| key.text().filter(|_| !key.is_template()))?;
                tags.insert(key.into(), text(if is_block { item.get("value") } else { Attr::ABSENT }));
            }
        }
        Some(tags)
    }
}

fn is_hidden(value: Attr) -> bool {
    value.is_unknown() || value.is_template()
}

/// YAML and HCL let a zone such as `1`, or a tag's value, be written with no quotes.
fn text(value: Attr) -> Fact<String> {
    match value.json() {
        _ if is_hidden(value) => Fact::Unknown,
        serde_json::Value::Null => Fact::Known(String::new()),
        serde_json::Value::String(text) => Fact::Known(text.clone()),
        serde_json::Value::Array(_) | serde_json::Value::Object(_) => Fact::Unknown,
        scalar => Fact::Known(scalar.to_string()),
    }
}

fn sorted<T: Ord>(mut facts: Vec<Fact<T>>) -> Vec<Fact<T>> {
    facts.sort_unstable();
    facts.dedup();
    facts
}

fn taint([key, value, effect]: [&str; 3]) -> Option<Taint> {
    if [key, value].iter().any(|text| text.contains("${") || text.contains("{{")) {
        return None;
    }
    let plain = effect.replace(['_', '-'], "");
    let effect =
        ["NoSchedule", "PreferNoSchedule", "NoExecute"].into_iter().find(|it| it.eq_ignore_ascii_case(&plain))?;
    Some(Taint { key: key.into(), value: value.into(), effect: effect.into() })
}

/// A number, or a quantity such as `50Gi`. Providers store 0 for a size that is set elsewhere.
fn gigabytes(size: Attr) -> Option<u32> {
    for (unit, factor) in [("Gi", 1), ("G", 1), ("Ti", 1024), ("T", 1000)] {
        if let Some(number) = size.text().and_then(|text| text.strip_suffix(unit)) {
            return number.parse::<u32>().ok()?.checked_mul(factor);
        }
    }
    size.number().non_zero().known()
}
