//! Reading a pool from a Terraform plan, or from source, whose resources have the same shape.

use std::collections::BTreeMap;

use std::collections::BTreeSet;

use super::bounds::is_off;
use super::{Autoscaling, ClusterLayout, Edits, Layout, Start, Versions};
use crate::whole::Moment;
use crate::{
    Action, Answer, Attr, CountAttribute, Drain, Edit, EditedAttribute, Effect, Hazard, HazardKind, Number, Origin,
    Outcome, Pool, PoolState, Remedy, Resource, path,
};

/// A pool's place in a plan resource, before and after the apply.
struct PoolChange<'a> {
    resource: &'a Resource,
    prefix: &'a str,
    action: Action,
    before: Attr<'a>,
    after: Attr<'a>,
}

impl<'a> PoolChange<'a> {
    fn new(resource: &'a Resource, prefix: &'a str) -> Self {
        Self::between(resource, prefix, resource.before().get(prefix), resource.after().get(prefix))
    }

    fn between(resource: &'a Resource, prefix: &'a str, before: Attr<'a>, after: Attr<'a>) -> Self {
        let action = match resource.action {
            Action::Update if before.is_set().is_no() => Action::Create,
            Action::Update if after.is_set().is_no() => Action::Delete,
            action => action,
        };
        Self { resource, prefix, action, before, after }
    }

    fn path(&self, path: &str) -> String {
        path::join(self.prefix, path)
    }

    fn changes(&self, path: &str) -> Answer {
        match self.action {
            Action::Update => self.after.get(path).differs_from(self.before.get(path)),
            _ => Answer::No,
        }
    }

    /// Whether the configuration sets `path`. Where the source cannot tell, a value that the plan
    /// changes, or knows on create, must have come from the configuration.
    fn configured(&self, path: &str) -> Answer {
        let planned = self.after.get(path);
        let has_value = !planned.json().is_null() && planned.json() != "" && planned.is_set().is_yes();
        let from_plan = if has_value && (self.action.creates() || self.changes(path).is_yes()) {
            Answer::Yes
        } else if planned.is_set().is_no() {
            Answer::No
        } else {
            Answer::Unknown
        };
        self.resource.is_set(&self.path(path)).unless_unknown(from_plan)
    }

    fn count_attribute(&self, count: &str, required: bool) -> CountAttribute {
        let path = self.path(count);
        let configured = if required { Answer::Yes } else { self.configured(count) };
        CountAttribute {
            configured,
            exempt: if configured.is_no() { Answer::No } else { self.resource.is_ignored(&path) },
            doubt: None,
            changes: self.changes(count),
            forces_replacement: self.resource.replace_paths.contains(&path),
            stored: self.resource.stored().get(&path).number(),
            before: self.before.get(count).number(),
            after: self.after.get(count).number(),
            remedy: ignore_remedy(self.resource, &path, required),
            path,
        }
    }
}

fn ignore_remedy(resource: &Resource, path: &str, required: bool) -> Remedy {
    if let Some(module) = &resource.remote_module {
        // An input that is left out falls back to the module's default, which may be lower still.
        let null = if required { "" } else { "to null, or " };
        return Remedy::advice(format!(
            "A caller cannot add `ignore_changes` to a module's resource. On `{}` ({}), set \
             the input for `{}` {null}to its live value before each apply.",
            module.address,
            module.source,
            path::leaf(path),
        ));
    }
    let block = ["lifecycle {\n  ignore_changes = [", path, "]\n}"].concat();
    let help = ["Keep the value as a starting size, and have Terraform leave it alone:\n\n", &block];
    Remedy { help: help.concat(), fix: vec![Edit::IgnoreChanges(path.into())] }
}

/// The count that a new pool is given: unset, rather than unknown, where nothing configures it.
fn given(attribute: &CountAttribute) -> Number {
    if attribute.configured.is_no() { Number::Unset } else { attribute.after }
}

impl Resource {
    /// What the plan and the source say about the count at `path`.
    pub fn count_attribute(&self, path: &str) -> CountAttribute {
        PoolChange::new(self, "").count_attribute(path, false)
    }
}

impl Layout {
    /// The pool that a plan resource is.
    pub fn pool(&self, resource: &Resource) -> Pool {
        let predicted = self.edits.predict(resource, None);
        self.read(&PoolChange::new(predicted.as_ref().unwrap_or(resource), ""))
    }

    /// The pools in the `block` blocks of a cluster, matched by position.
    pub fn inline_pools(&self, resource: &Resource, block: &str, cluster: &ClusterLayout) -> Vec<Pool> {
        let predicted = Edits::NONE.predict(resource, None);
        let resource = predicted.as_ref().unwrap_or(resource);
        let [before, after] = [resource.before(), resource.after()];
        // A masked list stands for one pool of which nothing is known, so that it does not pass in silence.
        // So does a `dynamic` block over an unknown value, in source with no plan.
        let is_hidden = |list: Attr| list.is_masked() || list.is_unknown() && resource.action == Action::Apply;
        let length = |list: Attr| if is_hidden(list) { 1 } else { list.items().len() };
        let blocks = length(before.get(block)).max(length(after.get(block)));
        let mut pools = Vec::new();
        for index in 0..blocks {
            pools.push(self.read_inline(&PoolChange::new(resource, &format!("{block}[{index}]")), cluster));
        }
        pools
    }

    /// Like [`inline_pools`](Self::inline_pools), matched by name. Where a name is not known, by position.
    pub fn named_pools(&self, resource: &Resource, block: &str, cluster: &ClusterLayout) -> Vec<Pool> {
        let predicted = Edits::NONE.predict(resource, None);
        let resource = predicted.as_ref().unwrap_or(resource);
        let (before, after) = (resource.before().get(block), resource.after().get(block));
        let name = |entry: Attr| self.name.iter().find_map(|path| entry.get(path).text()).map(String::from);
        if before.is_unknown()
            || after.is_unknown()
            || before.items().chain(after.items()).any(|entry| name(entry).is_none())
        {
            return self.inline_pools(resource, block, cluster);
        }
        let mut old: BTreeMap<_, _> = before.items().map(|entry| (name(entry), entry)).collect();
        let mut pools = Vec::new();
        for (index, entry) in after.items().enumerate() {
            let (prefix, old) = (format!("{block}[{index}]"), old.remove(&name(entry)).unwrap_or(Attr::ABSENT));
            pools.push(self.read_inline(&PoolChange::between(resource, &prefix, old, entry), cluster));
        }
        // Another pool may now be at the index of one that is gone, so it is reported at the list.
        for entry in old.into_values() {
            pools.push(self.read_inline(&PoolChange::between(resource, block, entry, Attr::ABSENT), cluster));
        }
        pools
    }

    fn read_inline(&self, change: &PoolChange, cluster: &ClusterLayout) -> Pool {
        let mut pool = self.read(change);
        let sides = [(&mut pool.before, change.resource.before()), (&mut pool.after, change.resource.after())];
        for (state, attributes) in sides {
            if let Some(state) = state {
                state.cluster = cluster.reference(attributes);
            }
        }
        pool
    }

    fn read(&self, change: &PoolChange) -> Pool {
        let mut pool = self.outline(change.resource, change.prefix, change.after);
        pool.path = change.prefix.into();
        pool.action = change.action;
        if change.resource.origin != Origin::Plan {
            pool.properties.push(("language".into(), "terraform".into()));
        }
        if self.count.is_empty() {
            (pool.paths.start, pool.start_input) = (pool.paths.min.clone(), path::leaf(self.min).into());
        } else {
            pool.count = change.count_attribute(self.count, self.start == Start::CountRequired);
            if change.resource.remote_module.is_none() {
                pool.count.remedy.help += &self.other_remedy();
            }
        }
        if !self.initial_count.is_empty() {
            pool.initial_count = Some(change.count_attribute(self.initial_count, false));
        }
        if change.before.is_set().is_yes() {
            pool.before = Some(self.live_state(change, &pool));
            self.describe(&mut pool, Moment::Before, change.before);
            pool.update_profile(Moment::Before, |profile| self.edits.describe(change.before, profile));
        }
        let remains = !matches!(change.action, Action::Delete | Action::Forget);
        if remains && !change.after.is_set().is_no() {
            self.add_planned_state(change, &mut pool);
            self.find_hazards(change, &mut pool);
            let is_left_out = |path: &str| change.resource.is_set(&change.path(path)).is_no();
            self.describe_planned(&mut pool, Moment::After, change.after, &is_left_out);
            pool.update_profile(Moment::After, |profile| self.edits.describe(change.after, profile));
        }
        if change.resource.is_paired_source() {
            pool.mark_from_file();
        }
        let is_deleted = change.action == Action::Delete || change.action.replaces();
        if is_deleted && self.edits.delete_drain != Drain::Unknown {
            pool.update_details(|details| details.removal = Some(self.edits.deletion()));
        }
        if is_deleted || change.action.creates() {
            let prefixes = [change.before, change.after].map(|side| side.optional(self.name_prefix).text());
            if prefixes != [None, None] {
                pool.update_details(|details| details.name_prefixes = prefixes.map(|prefix| prefix.map(String::from)));
            }
        }
        pool
    }

    /// The way out for a pinned count that does not ignore it.
    fn other_remedy(&self) -> String {
        let Self { count, initial_count, .. } = self;
        match self.start {
            Start::CountRequired => String::new(),
            Start::Empty => {
                format!("\n\nOr, in one edit, drop `{count}`, set `{initial_count}`, and ignore that instead.")
            }
            Start::Minimum | Start::Unknown => format!("\n\nOr leave `{count}` out."),
        }
    }

    fn live_state(&self, change: &PoolChange, pool: &Pool) -> PoolState {
        let mut state = self.state(change.before, Number::Unknown);
        state.count = change.before.optional(self.live_count).number().or(state.count).or(Number::Unknown);
        state.autoscaled = match self.autoscaling {
            Autoscaling::Drift if pool.count.drifted() => Answer::Yes,
            // A masked bound must not silence the rules.
            Autoscaling::RoomBetweenBounds if !change.resource.is_paired_source() => {
                state.autoscaled.unless_unknown(Answer::Yes)
            }
            _ => state.autoscaled,
        };
        if self.count.is_empty() {
            state.count = state.fixed_size();
        } else if change.resource.is_paired_source() {
            // A pool that gives only its starting size has that size until something scales it.
            let initial = change.before.optional(self.initial_count).number().times(state.zones);
            state.count = change.before.get(self.count).number().times(state.zones).or(initial);
            state.count = state.fixed_size();
        }
        state
    }

    fn add_planned_state(&self, change: &PoolChange, pool: &mut Pool) {
        let before = pool.before.as_ref();
        let mut state = self.state(change.after, before.map_or(Number::Unknown, |old| old.zones));
        if let Autoscaling::Switch(switches) = self.autoscaling
            && switches.iter().all(|path| is_off(change.after, path, |path| change.configured(path)))
        {
            (state.autoscaled, state.min, state.max) = (Answer::No, Number::Unset, Number::Unset);
        } else if before.is_some_and(|before| before.autoscaled.is_yes()) {
            state.autoscaled = state.autoscaled.unless_unknown(Answer::Yes);
        }
        if state.autoscaled.is_yes() && self.behaviour.count_differs == Outcome::Accepted {
            (pool.count.exempt, pool.count.changes) = (Answer::Yes, Answer::No);
        }
        if change.action.creates() || change.action == Action::Apply {
            self.set_starting_count(pool, &mut state);
        } else {
            self.set_kept_count(change, pool, &mut state);
        }
        pool.after = Some(state);
    }

    /// `ignore_changes` does nothing on create: a new pool starts at the configured number.
    fn set_starting_count(&self, pool: &mut Pool, state: &mut PoolState) {
        let initial = pool.initial_count.as_ref().map_or(Number::Unset, given);
        let count = match given(&pool.count) {
            count @ Number::Known(1..) if initial.non_zero().known().is_none() => {
                pool.paths.start = pool.count.path.clone();
                pool.start_input = path::leaf(self.count).into();
                count
            }
            Number::Unknown if initial == Number::Known(0) => Number::Unknown,
            count => initial.or(count),
        };
        state.count = self.starting_size(count.times(state.zones), state.min, state.max);
    }

    /// A pool keeps its live count unless the apply sends another.
    fn set_kept_count(&self, change: &PoolChange, pool: &mut Pool, state: &mut PoolState) {
        if self.count.is_empty() {
            state.count = pool.live();
            return;
        }
        // A count that was a starting size is enforced once autoscaling is off, by the next apply if not by this one.
        let was_autoscaled = pool.before.as_ref().is_some_and(|before| before.autoscaled.is_yes());
        let is_enforced = !pool.count.configured.is_no() && !pool.count.exempt.is_yes();
        let takes_over = was_autoscaled && !state.autoscaled.is_yes() && is_enforced;
        let live_is_elsewhere = !self.live_count.is_empty() && !takes_over;
        // A provider that keeps the live count in another attribute stores 0 for a count that is left out.
        let zero_is_unset = !self.live_count.is_empty() && self.start == Start::Minimum;
        let count = if zero_is_unset { state.count.non_zero() } else { state.count };
        if count == Number::Unset && self.start != Start::CountRequired {
            pool.count.changes = Answer::No;
            pool.count.configured = change.resource.is_set(&pool.count.path).unless_unknown(Answer::No);
        }
        let is_ignored_in_source = change.resource.is_paired_source() && pool.count.exempt.is_yes();
        if count == Number::Unset || is_ignored_in_source || live_is_elsewhere && pool.count.changes.is_no() {
            state.count = pool.live();
        }
    }

    fn find_hazards(&self, change: &PoolChange, pool: &mut Pool) {
        if let Some(hazard) = self.inert_bounds(change.prefix, change.after, |path| change.configured(path)) {
            pool.hazards.push(hazard);
        }
        if pool.max() != Number::Unset
            && let Some(concern) = self.sensitive_bound(change.prefix, change.before, change.after)
        {
            pool.add_concern(concern);
        }
        // The rule asks whether the pool is autoscaled, since a setting may still mark it so.
        if pool.max() != Number::Unset
            && let Some(hazard) = hidden_bounds(change.resource, pool)
        {
            pool.hazards.push(hazard);
        }
        if change.action == Action::Update {
            let table = self.table();
            let edits = if change.resource.is_paired_source() {
                table.find(change.prefix, Versions { earlier: change.before, live: Attr::ABSENT, new: change.after })
            } else {
                table.find_in_plan(change.prefix, change.before, change.after)
            };
            pool.record_edits(edits, || table.pace.roll(change.after));
            if pool.planned().is_below(pool.live()) {
                pool.update_details(|details| details.removal = Some(table.shrinking()));
            }
            self.note_lost_zones(change.prefix, change.before, change.after, pool);
        }
        if change.action.replaces() && change.resource.after().get("lifecycle[0].prevent_destroy").flag().is_yes() {
            let detail = "this change needs a replacement, which `prevent_destroy` forbids";
            let help = "Revert it, or add a pool with the new values under another name.";
            pool.hazards.push(Hazard::new(HazardKind::Refused, "lifecycle.prevent_destroy", detail, help));
        }
    }

    /// Records the zones that `pool` loses from the attributes `before` to those `after`, which are at `prefix`.
    pub fn note_lost_zones(&self, prefix: &str, before: Attr, after: Attr, pool: &mut Pool) {
        let Some((old, new)) = pool.before.as_ref().zip(pool.after.as_ref()) else { return };
        let mut lost = old.zones.known().zip(new.zones.known()).map_or(0, |(old, new)| old.saturating_sub(new));
        let (before, listed) = (before.optional(self.zones), after.optional(self.zones));
        // A zone may give way to another, which keeps their number.
        if before.json() != listed.json()
            && let (Some(old), Some(new)) = (zone_names(before), zone_names(listed))
            && !new.is_empty()
        {
            lost = lost.max(old.difference(&new).count() as u32);
        }
        if lost > 0 {
            let path = path::join(prefix, &after.written_path(self.zones));
            pool.update_details(|details| (details.zones_path, details.lost_zones) = (path, lost));
        }
    }

    fn table(&self) -> Edits {
        let rolls = if self.edits.rolls.is_empty() { self.rolled_by } else { self.edits.rolls };
        Edits { rolls, ..*self.edits }
    }

    /// The first change from `before` to `after` that recycles every node.
    pub fn rolling_update(&self, prefix: &str, before: Attr, after: Attr) -> Option<Hazard> {
        // A status may leave a field out, which says nothing about it.
        let table = Edits { defaults: &[], chosen: &[], ..self.table() };
        let edits = table.find(prefix, Versions { earlier: before, live: Attr::ABSENT, new: after });
        edits.iter().find(|edit| edit.effect == Effect::Rolls && edit.certain).map(EditedAttribute::rolling_hazard)
    }
}

/// The zones in a list of names, or of blocks with a `name`, if all are known.
pub(super) fn zone_names(list: Attr<'_>) -> Option<BTreeSet<&str>> {
    list.items().map(|zone| zone.text().or(zone.get("name").text()).filter(|_| !zone.is_template())).collect()
}

fn hidden_bounds(resource: &Resource, pool: &Pool) -> Option<Hazard> {
    let block = path::parent(&pool.paths.max);
    let hidden = resource.is_ignored(block);
    if hidden.is_no() {
        return None;
    }
    let covered = if block.is_empty() { "everything".into() } else { format!("all of `{block}`") };
    let count = match &pool.initial_count {
        Some(initial) if pool.count.configured.is_no() => initial,
        _ => &pool.count,
    };
    let help = format!(
        "Ignore only the count. Edits that were hidden until now will then be planned, so read \
         that plan:\n\nlifecycle {{\n  ignore_changes = [{}]\n}}",
        count.path
    );
    let detail = format!("`ignore_changes` covers {covered}");
    let hazard = Hazard::new(HazardKind::HiddenBounds, "lifecycle.ignore_changes", detail, help);
    Some(Hazard { certain: hidden.is_yes(), ..hazard })
}
