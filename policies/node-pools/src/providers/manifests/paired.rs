//! Turns the pools that an object declares, in each of its versions, into changes.

use std::collections::BTreeMap;

use poolguard_sdk::layout::{Edits, LeftOut, Versions};
use poolguard_sdk::whole::Moment;
use poolguard_sdk::{Action, Answer, Attr, Effect, Number, Origin, Outcome, Pool, PoolState, Removal, Resource, Value};

use super::{argo_cd, declared, flux, recreation, survival};

/// How a controller treats a change of its objects.
#[derive(Clone, Copy)]
pub struct Controller<'a> {
    /// What each edit does. A controller refuses those that would replace the pool.
    pub edits: &'a Edits,
    /// Where the table's paths start, in an object that is one pool. Otherwise they start at each pool.
    pub spec: &'static str,
    /// Where a live object shows what the cloud has, in the shape of `spec`.
    pub observed: &'static str,
    /// The table is in Terraform's snake case, and the objects are in camel case.
    pub camel_case: bool,
    /// What keeps the pool of this object when the object is removed, as a clause.
    pub survives: fn(Attr) -> Option<&'static str>,
    /// The size of a fixed pool once its count is no longer written. With `None` it keeps its size.
    pub dropped_count: Option<u32>,
    /// That holds for an autoscaled pool too.
    pub drops_autoscaled_count: bool,
    /// Its pools take values from related objects, so they can change while their own object does not.
    pub reads_related: bool,
    /// An object holds one pool, which stays the same pool under a new name.
    pub has_one_pool: bool,
}

impl Controller<'_> {
    pub const DEFAULT: Self = Self {
        edits: &Edits::NONE,
        spec: "",
        observed: "",
        camel_case: false,
        survives: |_| None,
        dropped_count: None,
        drops_autoscaled_count: false,
        reads_related: false,
        has_one_pool: false,
    };

    /// The pools of `object`, with what the change does to each.
    ///
    /// `declare` reads the pools of one version from `after()`, and is called for each version. For a live
    /// object it gives the live count through [`declared::compare_count`]. Several pools are paired by name.
    pub fn pools(&self, object: &Resource, declare: impl Fn(&Resource) -> Vec<Pool>) -> Vec<Pool> {
        self.compare_versions(object, &declare)
    }

    /// Adds how the pools of one version roll and drain.
    fn describe(&self, version: &Resource, mut pools: Vec<Pool>) -> Vec<Pool> {
        for pool in pools.iter_mut().filter(|pool| pool.has_profile(Moment::After)) {
            let root = if self.camel_case { version.after().camel_case() } else { version.after() };
            let spec = root.get(self.prefix(pool));
            pool.update_profile(Moment::After, |profile| self.edits.describe(spec, profile));
            if pool.has_profile(Moment::Before) {
                let observed = root.optional(self.observed).get(pool.path.strip_prefix(self.spec).unwrap_or_default());
                pool.update_profile(Moment::Before, |profile| self.edits.describe(observed, profile));
            }
        }
        pools
    }

    /// Not generic, so that the component holds one copy of it and not one for each provider.
    fn compare_versions(&self, object: &Resource, declare: &dyn Fn(&Resource) -> Vec<Pool>) -> Vec<Pool> {
        let declare = |version: &Resource| self.describe(version, declare(version));
        let mut pools = if object.action == Action::Delete { Vec::new() } else { declare(object) };
        for pool in &mut pools {
            self.follow_applier(object, pool);
        }
        if object.action == Action::Apply || is_written_by_controller(object) {
            return pools;
        }
        if object.is_unchanged() && !self.reads_related || flux::keeps_edits_out(object) {
            for pool in pools.iter_mut().filter(|pool| pool.before.is_none() && pool.action != Action::NoOp) {
                keep_unchanged(pool);
            }
            return pools;
        }
        let identity = |pool: &Pool| if self.has_one_pool { Default::default() } else { identity(pool) };
        let by_name = |version: Option<Resource>| -> BTreeMap<_, _> {
            version.iter().flat_map(declare).map(|pool| (identity(&pool), pool)).collect()
        };
        let (mut earlier, mut live) = (by_name(object.earlier_version()), by_name(object.live_object()));
        for pool in &mut pools {
            let (earlier, live) = (earlier.remove(&identity(pool)), live.remove(&identity(pool)));
            self.update(object, pool, earlier.as_ref(), live.as_ref());
        }
        // Without a base, the live object is the earlier version.
        let removed = if object.earlier().is_set().is_yes() { earlier } else { std::mem::take(&mut live) };
        for (name, pool) in removed {
            pools.push(self.removed(object, &pool, live.get(&name)));
        }
        pools
    }

    /// Adds what Helm, Argo CD or Flux does when it applies the object.
    fn follow_applier(&self, object: &Resource, pool: &mut Pool) {
        if argo_cd::ignores_count(object, pool) || is_applied_once(object, pool) {
            declared::exempt_count(pool);
        }
        if let Some(concern) = recreation::is_recreated(object)
            && !object.is_held()
            && (self.survives)(object.after()).is_none()
        {
            pool.add_concern(concern);
        }
    }

    fn update(&self, object: &Resource, pool: &mut Pool, earlier: Option<&Pool>, live: Option<&Pool>) {
        let Some(old) = live.or(earlier) else {
            if pool.action == Action::Apply {
                pool.action = Action::Create;
            }
            return;
        };
        // The provider marks a pool that its controller does not update.
        if pool.action == Action::NoOp {
            return;
        }
        let is_same = pool.before.is_none()
            && old.before.is_none()
            && old.after == pool.after
            && object.after().get(self.prefix(pool)).json() == object.before().get(self.prefix(old)).json();
        set_before(pool, old);
        self.note_shrinking(pool, earlier.unwrap_or(old));
        if is_same {
            pool.action = Action::NoOp;
        }
        self.record_edits(object, pool, earlier, live);
    }

    fn note_shrinking(&self, pool: &mut Pool, earlier: &Pool) {
        let mut count_dropped = false;
        if let (Some(size), Some(after)) = (self.dropped_count, &mut pool.after)
            && earlier.count.configured.is_yes()
            && earlier.count.exempt.is_no()
            && pool.count.configured.is_no()
            && pool.count.after == Number::Unset
            && (after.autoscaled.is_no() || self.drops_autoscaled_count)
        {
            (after.count, count_dropped) = (Number::Known(size), true);
            // An autoscaled pool is moved off its live count, as if that size were written.
            if after.autoscaled.is_yes() && Number::Known(size).is_below(pool.count.before) {
                (pool.count.after, pool.count.changes) = (after.count, Answer::Yes);
                pool.count.remedy.fix.clear();
            }
        }
        if count_dropped || pool.planned().is_below(pool.size_before()) {
            pool.update_details(|details| details.removal = Some(Removal { count_dropped, ..self.edits.shrinking() }));
        }
    }

    fn record_edits(&self, object: &Resource, pool: &mut Pool, earlier: Option<&Pool>, live: Option<&Pool>) {
        let live_spec = live.map_or(Attr::ABSENT, |live| object.live().get(self.prefix(live)));
        let below_spec = pool.path.strip_prefix(self.spec).unwrap_or_default();
        let observed = object.live().optional(self.observed).get(below_spec);
        let live_spec = declared::overlay(observed.json(), live_spec.json());
        let mut versions = Versions {
            earlier: earlier.map_or(Attr::ABSENT, |earlier| object.earlier().get(self.prefix(earlier))),
            live: Attr::new(&live_spec, &Value::Null),
            new: object.after().get(self.prefix(pool)),
        };
        if self.camel_case {
            let Versions { earlier, live, new } = versions;
            versions = Versions { earlier: earlier.camel_case(), live: live.camel_case(), new: new.camel_case() };
        }
        let mut table = *self.edits;
        if object.origin == Origin::Admission {
            // A controller fills in fields that were left out, and must not be taken for an editor.
            (table.defaults, table.chosen, table.left_out) = (&[], &[], LeftOut::Computed);
            versions.live = Attr::ABSENT;
        }
        let mut edits = table.find(self.prefix(pool), versions);
        for edit in edits.iter_mut().filter(|edit| edit.effect == Effect::Replaces) {
            edit.effect = Effect::Refused;
        }
        pool.record_edits(edits, || table.pace.roll(versions.new));
    }

    fn prefix<'p>(&self, pool: &'p Pool) -> &'p str {
        if pool.path.is_empty() { self.spec } else { &pool.path }
    }

    fn removed(&self, object: &Resource, earlier: &Pool, live: Option<&Pool>) -> Pool {
        let mut pool = Pool { before: None, after: None, hazards: Vec::new(), ..earlier.clone() };
        set_before(&mut pool, live.unwrap_or(earlier));
        (pool.count.configured, pool.count.changes) = (Answer::No, Answer::No);
        pool.origin = object.origin;
        // Another pool may have taken its place in the list.
        if let Some((list, _)) = earlier.path.rsplit_once('[') {
            pool.path = list.into();
        }
        let mut survives = None;
        for version in [object.earlier(), object.live()].into_iter().filter(|version| version.is_set().is_yes()) {
            survives = survives.or((self.survives)(version));
            if object.action == Action::Delete {
                survives = survives.or(survival::is_not_pruned(version));
            }
        }
        if survives.is_none() && object.action == Action::Delete && flux::never_prunes(object) {
            survives = Some("its Flux Kustomization does not prune");
        }
        pool.action = if survives.is_some() { Action::Forget } else { Action::Delete };
        pool.update_details(|details| match survives {
            Some(reason) => details.survives_because = Some(reason.into()),
            None => details.removal = Some(self.edits.deletion()),
        });
        pool
    }
}

/// Whether Flux sends the count only when it makes the object. A count that is refused is refused then.
fn is_applied_once(object: &Resource, pool: &Pool) -> bool {
    let is_new = object.before().is_set().is_no();
    let is_once = is_new && !object.is_held() && flux::applies_once(object.after()) || flux::keeps_edits_out(object);
    is_once && pool.behaviour.count_pinned != Outcome::Refused
}

/// Whether this is an admission request for an object that a controller keeps in line with another.
/// The change was judged when that other one was edited, and refusing it now would leave it half done.
fn is_written_by_controller(object: &Resource) -> bool {
    if object.origin != Origin::Admission || object.action != Action::Update {
        return false;
    }
    let metadata = object.before().get("metadata");
    metadata.get("ownerReferences").items().any(|owner| owner.get("controller").flag().is_yes())
        || metadata.get(r#"labels["topology.cluster.x-k8s.io/owned"]"#).is_set().is_yes()
}

/// What tells a pool from the others of its object: its list and its name.
fn identity(pool: &Pool) -> (String, Option<String>) {
    let Some((list, _)) = pool.path.rsplit_once('[') else { return (String::new(), None) };
    (list.into(), Some(pool.name().unwrap_or(&pool.path).into()))
}

fn keep_unchanged(pool: &mut Pool) {
    let Some(state) = pool.after.clone() else { return };
    set_before_from_file(pool, state, pool.count.after);
    pool.keep_profile();
    pool.action = Action::NoOp;
}

/// Makes `pool` an update of `old`, which is its live object or else its earlier version.
fn set_before(pool: &mut Pool, old: &Pool) {
    let Some(written) = old.after.clone() else { return };
    if pool.before.is_none() || !pool.has_profile(Moment::Before) {
        pool.copy_profile(Moment::Before, old);
    }
    // An object under admission has a status of its own, and its provider has judged the count by that.
    let is_judged = pool.before.is_some();
    let Some(mut live) = pool.before.take().or(old.before.clone()) else {
        return set_before_from_file(pool, written, old.count.after);
    };
    if [live.min, live.max] == [Number::Unknown; 2] {
        live = PoolState { count: live.count, ..written };
    }
    if is_judged {
        pool.before = Some(live);
    } else {
        declared::compare(pool, live, old.count.before);
    }
}

/// A fixed pool is taken to have the size that its file gave it. An autoscaled one may have any.
fn set_before_from_file(pool: &mut Pool, mut written: PoolState, count: Number) {
    // The count, where there is one, has taken over from any starting size.
    written.count = count.times(written.zones).or(written.count);
    let size = written.fixed_size();
    let is_same_count = count == pool.count.after;
    declared::compare(pool, PoolState { count: size, ..written }, count);
    if is_same_count {
        pool.count.changes = Answer::No;
    }
    pool.mark_from_file();
}
