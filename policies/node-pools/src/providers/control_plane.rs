//! What a pool's cluster means for it: the control plane's version, and the settings that recycle every node.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use poolguard_sdk::layout::{ClusterLayout, Edits, Layout};
use poolguard_sdk::{
    Action, Attr, ClusterRef, ControlPlane, EditedAttribute, HazardKind, Origin, Pool, Resource, for_this_input,
};

use crate::version::Version;

/// Where a cluster gives its Kubernetes version.
pub struct VersionPaths {
    pub written: &'static str,
    /// What the cloud reports, where `written` does not follow it.
    pub running: &'static str,
    /// The cloud may upgrade past the written version, and that is no drift.
    pub is_minimum: bool,
}

/// A type of Terraform cluster.
pub struct ClusterResource {
    pub kind: &'static str,
    pub layout: ClusterLayout,
    pub version: VersionPaths,
    /// The settings whose edit recycles the nodes of every pool.
    pub rolls: &'static [&'static str],
}

/// A control plane, and whether the change may give it its version.
struct Planned {
    control_plane: ControlPlane,
    is_new: bool,
}

/// All that pools need of a Terraform cluster.
struct Summary {
    identity: ClusterRef,
    version: Option<Planned>,
    edits: Vec<EditedAttribute>,
}

type ByTypeAndName = BTreeMap<(&'static str, String), Rc<[Summary]>>;

/// A cluster may list all its pools, so reading it again for each of them would take quadratic time.
#[derive(Default)]
struct Summaries(RefCell<ByTypeAndName>);

impl VersionPaths {
    /// Records the version of `cluster`, which is another resource than the pool's.
    pub fn join(&self, pool: &mut Pool, cluster: &Resource) {
        record(pool, self.read(cluster, cluster.path_from_outside(self.written)).as_ref());
    }

    /// Records the version of the cluster whose own resource lists the pool.
    pub fn join_own(&self, pool: &mut Pool, cluster: &Resource) {
        record(pool, self.read(cluster, self.written.into()).as_ref());
    }

    /// Records the version of the object of type `kind` that the pool names as its cluster.
    pub fn join_named(&self, pool: &mut Pool, object: &Resource, kind: &str) {
        if pool.after.as_ref().is_some_and(|after| after.version.is_some())
            && let Some(cluster) = pool.cluster_name().and_then(|name| object.related(kind, name).one())
        {
            self.join(pool, &cluster);
        }
    }

    fn read(&self, cluster: &Resource, path: String) -> Option<Planned> {
        let written = cluster.after().get(self.written);
        if written.is_unknown() || written.text().is_some_and(|text| Version::parse(text).is_none()) {
            return None;
        }
        let is_created = cluster.action.creates();
        let sides = [cluster.live(), cluster.before(), cluster.after()];
        let running = sides.iter().find_map(|side| side.optional(self.running).text()).filter(|_| !is_created);
        let version = written.text().into_iter().chain(running).max_by_key(|version| Version::minor(version))?;
        // A plan has the refreshed version, and source has only the one that the cluster started with.
        let is_left_behind = cluster.origin != Origin::Plan
            && (cluster.is_ignored(self.written).is_yes()
                || cluster.after().get("automatic_upgrade_channel").text().is_some());
        let may_be_newer = !is_created && running.is_none() && (self.is_minimum || is_left_behind);
        Some(Planned {
            control_plane: ControlPlane { version: version.into(), path, may_be_newer },
            is_new: is_created || written.text() != cluster.before().get(self.written).text(),
        })
    }
}

fn record(pool: &mut Pool, planned: Option<&Planned>) {
    let (Some(planned), Some(after)) = (planned, &pool.after) else { return };
    let is_edited = pool.action == Action::Update && pool.hazard(HazardKind::RollsNodes).is_some();
    let is_kept = !pool.action.creates() && pool.before.as_ref().is_some_and(|before| before.version == after.version);
    if planned.is_new || is_edited || !is_kept {
        pool.update_details(|details| details.control_plane = Some(planned.control_plane.clone()));
    }
}

impl ClusterResource {
    /// Records what its cluster means for a pool of `resource` that has these attributes.
    pub fn join(&self, pool: &mut Pool, resource: &Resource, layout: &Layout, attributes: Attr) {
        let Some(after) = &pool.after else { return };
        let is_inline = resource.kind == self.kind;
        let candidates = match &after.cluster.name {
            _ if is_inline => Rc::from([self.summarise(resource, true)]),
            Some(name) => self.named(resource, name),
            None => return,
        };
        let mut matching = candidates.iter().filter(|cluster| is_inline || cluster.identity.matches(&after.cluster));
        let (Some(cluster), None) = (matching.next(), matching.next()) else { return };
        // In source, an ignored version is only the one that the pool started with.
        let is_source = resource.origin != Origin::Plan && !pool.action.creates();
        if cluster.version.is_some() && !(is_source && resource.is_ignored(&pool.paths.version).is_yes()) {
            record(pool, cluster.version.as_ref());
        }
        let rolls_already = pool.hazard(HazardKind::RollsNodes).is_some_and(|roll| roll.certain);
        if matches!(pool.action, Action::NoOp | Action::Update) && !rolls_already {
            pool.record_edits(cluster.edits.clone(), || layout.edits.pace.roll(attributes));
        }
    }

    fn named(&self, pool: &Resource, name: &str) -> Rc<[Summary]> {
        let kept = for_this_input::<Summaries>();
        let mut clusters = kept.0.borrow_mut();
        let found = clusters.entry((self.kind, name.into())).or_insert_with(|| {
            let nearest = pool.nearest(self.kind, Some(("name", name)), |_| true);
            nearest.iter().map(|cluster| self.summarise(cluster, false)).collect()
        });
        Rc::clone(found)
    }

    fn summarise(&self, cluster: &Resource, is_own: bool) -> Summary {
        let table = Edits { rolls: self.rolls, ..Edits::NONE };
        let predicted = table.predict(cluster, None);
        let cluster = predicted.as_ref().unwrap_or(cluster);
        let edits = match cluster.action {
            Action::Update if is_own => table.find("", cluster.versions("")),
            Action::Update => table.find_in_related(cluster, ""),
            _ => Vec::new(),
        };
        let written = self.version.written;
        let path = if is_own { written.into() } else { cluster.path_from_outside(written) };
        Summary { identity: self.layout.cluster(cluster).identity, version: self.version.read(cluster, path), edits }
    }
}
