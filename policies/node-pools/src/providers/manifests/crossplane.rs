//! What Crossplane's upjet providers share: `forProvider`, `initProvider` and management policies.
//! They embed the Terraform providers, so they use those layouts in camel case.

use poolguard_sdk::layout::{Edits, Layout};
use poolguard_sdk::whole::Moment;
use poolguard_sdk::{
    Action, Answer, Attr, CountAttribute, Edit, Hazard, HazardKind, Number, Pool, Remedy, Resource, Value, json, path,
};

use super::declared;
use super::paired::Controller;
use crate::providers::control_plane::VersionPaths;

const POLICIES: &str = "spec.managementPolicies";

/// Whether the provider's version has a fault, and what to say about that.
pub enum Affected {
    Yes(&'static str),
    Perhaps(&'static str),
    No,
}

/// A pool in a managed resource.
pub struct Managed<'a> {
    pub object: &'a Resource,
    pub layout: &'a Layout,
    /// Where the pool is under `forProvider`.
    pub block: &'a str,
    /// Whether late initialisation copies the live count.
    pub copies_count: Affected,
}

/// The pools of a managed resource. `declare` reads one version of it.
pub fn pools(object: &Resource, edits: &Edits, declare: impl Fn(&Resource) -> Option<Pool>) -> Vec<Pool> {
    let controller = Controller {
        edits,
        spec: "spec.forProvider",
        observed: "status.atProvider",
        camel_case: true,
        survives,
        has_one_pool: true,
        ..Controller::DEFAULT
    };
    controller.pools(object, |version| declare(version).into_iter().collect())
}

/// Records the version of the pool's cluster, an object of this kind in the pool's own API group.
pub fn join_cluster(pool: &mut Pool, object: &Resource, kind: &str, version: &VersionPaths) {
    // A version that is only under `initProvider` says nothing about a pool that may have run for long.
    let is_initial = object.after().get(&pool.paths.version).text().is_none() && pool.action == Action::Apply;
    if let Some((group, _)) = object.kind.split_once('/')
        && !is_initial
    {
        version.join_named(pool, object, &format!("{group}/{kind}"));
    }
}

fn survives(object: Attr) -> Option<&'static str> {
    let listed = object.get(POLICIES);
    let policies: Vec<_> = listed.items().filter_map(Attr::text).collect();
    if listed.json().is_array() && policies != ["*"] {
        let deletes = policies.contains(&"*") || policies.contains(&"Delete");
        return if deletes { None } else { Some("its management policies leave out `Delete`") };
    }
    let has_deletion_policy = object.get("apiVersion").text().is_some_and(|api| !api.contains(".m."));
    if has_deletion_policy && object.get("spec.deletionPolicy").text() == Some("Orphan") {
        return Some("its deletion policy is `Orphan`");
    }
    None
}

pub fn is_namespaced(object: &Resource) -> bool {
    object.kind.contains(".m.upbound.io/")
}

pub fn for_provider(object: &Resource) -> Attr<'_> {
    object.after().camel_case().get("spec.forProvider")
}

/// What `attribute` is on create: under `forProvider`, or else under `initProvider`.
pub fn either_side<'a>(object: &'a Resource, attribute: &str) -> Attr<'a> {
    let wanted = for_provider(object).get(attribute);
    if wanted.is_set().is_no() { object.after().camel_case().get("spec.initProvider").get(attribute) } else { wanted }
}

impl Managed<'_> {
    fn side(&self, side: &str) -> Attr<'_> {
        self.object.after().camel_case().get(side).get(self.block)
    }

    /// What the cloud has, from the object's own status or from that of its live object.
    fn observed(&self) -> Attr<'_> {
        let own = self.side("status.atProvider");
        if own.is_set().is_yes() {
            own
        } else {
            self.object.live().camel_case().get("status.atProvider").get(self.block)
        }
    }

    /// `attribute` under `side`, with its blocks in the shape that `forProvider` uses.
    fn path(&self, side: &str, attribute: &str) -> String {
        path::join(side, &for_provider(self.object).written_path(&path::join(self.block, attribute)))
    }

    fn allows(&self, policy: &str) -> Answer {
        let policies = self.object.after().get(POLICIES);
        if self.object.after().get(r#"metadata.annotations["crossplane.io/paused"]"#).text() == Some("true") {
            Answer::No
        } else if policies.is_unknown() {
            Answer::Unknown
        } else {
            let grants = |entry: Attr| entry.text().is_some_and(|entry| entry == "*" || entry == policy);
            (policies.json().is_null() || policies.items().any(grants)).into()
        }
    }

    /// The pool. `exempt` says that something other than the policies keeps its count unenforced.
    pub fn pool(&self, exempt: bool) -> Pool {
        let (wanted, observed) = (self.side("spec.forProvider"), self.observed());
        // `initProvider` is used only on create, so an edit of it changes nothing.
        let first = self.object.before().camel_case().get("spec.initProvider").get(self.block);
        let initial = self.side("spec.initProvider").json();
        let merged = if first.is_set().is_yes() {
            declared::overlay(&declared::overlay(initial, first.json()), wanted.json())
        } else {
            declared::overlay(initial, wanted.json())
        };
        let is_running = self.object.action == Action::Update;
        let spec = Attr::new(&merged, &Value::Null).camel_case();
        let prefix = self.path("spec.forProvider", "");
        let mut pool = declared::pool(self.layout, self.object, &prefix, spec);
        if !self.block.is_empty() {
            pool.path = prefix.clone();
        }
        pool.count = self.count_attribute(self.layout.count);
        if exempt {
            pool.count.exempt = Answer::Yes;
        }
        if let Some(name) = self.object.after().get(r#"metadata.annotations["crossplane.io/external-name"]"#).text() {
            pool.update_in_dump(|in_dump| in_dump.cloud_name = name.rsplit(['/', ':']).next().map(String::from));
        }
        if let Some(after) = &mut pool.after {
            let reference = ["clusterRef.name", "clusterNameRef.name", "kubernetesClusterIdRef.name"];
            let referenced = reference.iter().find_map(|path| spec.get(path).text());
            after.cluster.name = after.cluster.name.take().or(referenced.map(String::from));
            after.count = spec.optional(self.layout.initial_count).number().times(after.zones).or(after.count);
            if is_running {
                after.version = wanted.optional(self.layout.version).text().map(String::from);
            }
        }
        if observed.get(self.layout.count).number().known().is_some() {
            self.compare(&mut pool, wanted, observed);
            if !is_running && let Some(hazard) = self.layout.rolling_update(&prefix, observed, wanted) {
                pool.hazards.push(hazard);
            }
        }
        if !exempt && let Some(hazard) = self.late_initialisation(&pool) {
            pool.hazards.push(hazard);
        }
        if self.allows("Update").is_no() && (is_running || pool.before.is_some() || self.allows("Create").is_no()) {
            pool.action = Action::NoOp;
            pool.hazards.retain(|hazard| hazard.kind == HazardKind::LateInitialised);
        }
        pool
    }

    fn compare(&self, pool: &mut Pool, wanted: Attr, observed: Attr) {
        let Some(after) = &mut pool.after else { return };
        let live = self.layout.state(observed, after.zones);
        let has_bounds = |side: Attr| self.layout.state(side, live.zones).max != Number::Unset;
        if has_bounds(wanted) {
            let enforced = self.layout.state(wanted, live.zones);
            (after.min, after.max) = (enforced.min.or(live.min), enforced.max);
        } else if after.max != Number::Unset {
            // Bounds that are only under `initProvider` are not enforced.
            (after.min, after.max, after.autoscaled) = (live.min, live.max, live.autoscaled);
        }
        // A version that is only under `initProvider` is not enforced either.
        after.version = wanted.optional(self.layout.version).text().map(String::from);
        after.zones = after.zones.known().map_or(live.zones, Number::Known);
        declared::compare(pool, live, observed.get(self.layout.count).number());
        self.layout.describe(pool, Moment::Before, observed);
    }

    /// A count under `forProvider`, whose remedy is to move it to `initProvider`.
    pub fn count_attribute(&self, attribute: &str) -> CountAttribute {
        let value = self.side("spec.forProvider").get(attribute);
        let exempt = !self.allows("Update");
        CountAttribute {
            configured: value.is_set(),
            exempt,
            doubt: if exempt == Answer::Unknown { Some("a patch sets its management policies".into()) } else { None },
            after: value.number(),
            remedy: self.move_to_init_provider(attribute, value),
            ..CountAttribute::unset(self.path("spec.forProvider", attribute))
        }
    }

    fn move_to_init_provider(&self, attribute: &str, value: Attr) -> Remedy {
        let Layout { count, initial_count, .. } = *self.layout;
        let start = if initial_count.is_empty() { count } else { initial_count };
        let (from, to) = (self.path("spec.forProvider", attribute), self.path("spec.initProvider", start));
        let has_start = |side, attribute| self.side(side).get(attribute).is_set().is_yes();
        let is_replaced = has_start("spec.initProvider", start)
            || has_start("spec.initProvider", count)
            || attribute != start && has_start("spec.forProvider", start);
        let mut remedy = declared::remove_count(&from, value, format!("Remove `{from}`."));
        let mut is_fixable = !remedy.fix.is_empty();
        if !is_replaced {
            let size = value.number().known().map_or("COUNT".into(), |size| size.to_string());
            remedy.help += &format!(" Give the starting size where it is used once:\n\n{}", yaml(&to, &size));
            remedy.fix.push(Edit::set(to, value.json()));
        }
        if attribute == count && !matches!(self.copies_count, Affected::No) && self.allows("LateInitialize").is_yes() {
            let policies = self.without_late_initialisation();
            remedy.help += &format!("\n\n{}", policies.help);
            // Without the second edit, the count would come back.
            is_fixable &= !policies.fix.is_empty();
            remedy.fix.extend(policies.fix);
        }
        if is_fixable { remedy } else { Remedy::advice(remedy.help) }
    }

    fn without_late_initialisation(&self) -> Remedy {
        let mut policies: Vec<_> = self.object.after().get(POLICIES).items().filter_map(Attr::text).collect();
        let mut fix = Vec::new();
        let mut caveat = "";
        if !policies.contains(&"*")
            && let Some(index) = policies.iter().position(|policy| *policy == "LateInitialize")
        {
            policies.remove(index);
            fix.push(Edit::RemoveField(format!("{POLICIES}[{index}]")));
        } else {
            policies = vec!["Observe", "Create", "Update"];
            let deletion = self.object.after().get("spec.deletionPolicy");
            // Once the policies are spelled out, `Delete` among them overrides `Orphan`.
            if deletion.text() != Some("Orphan") {
                policies.push("Delete");
            }
            let is_settled = deletion.is_set().is_no() || matches!(deletion.text(), Some("Delete" | "Orphan"));
            if is_settled {
                fix.push(Edit::set(POLICIES, &json!(policies)));
            } else {
                caveat = ", and `Delete` too where `deletionPolicy` comes to `Orphan`";
            }
        }
        let snippet = yaml(POLICIES, &format!("[{}]", policies.join(", ")));
        Remedy { help: format!("Leave `LateInitialize` out of the policies{caveat}:\n\n{snippet}"), fix }
    }

    fn late_initialisation(&self, pool: &Pool) -> Option<Hazard> {
        let (Affected::Yes(why) | Affected::Perhaps(why)) = self.copies_count else {
            return None;
        };
        let (copies, enforces) = (self.allows("LateInitialize"), self.allows("Update"));
        if copies.is_no() || !pool.count.configured.is_no() {
            return None;
        }
        let then = if enforces.is_no() { "but does not enforce it" } else { "and then enforces it" };
        let is_listed = self.object.after().get(POLICIES).is_set().is_yes();
        let remedy = self.without_late_initialisation();
        Some(Hazard {
            kind: HazardKind::LateInitialised,
            path: if is_listed { POLICIES.into() } else { "spec.forProvider".into() },
            detail: format!("Crossplane copies the live count into `{}` {then} ({why})", pool.count.path),
            certain: matches!(self.copies_count, Affected::Yes(_)) && copies.is_yes() && enforces.is_yes(),
            remedy: if copies.is_yes() { remedy } else { Remedy::advice(remedy.help) },
        })
    }
}

/// The YAML that sets `path` to `value`.
fn yaml(path: &str, value: &str) -> String {
    let mut text = String::new();
    let (mut indent, mut dash) = (0, "");
    for step in path::steps(path) {
        match step {
            path::Step::Field(key) | path::Step::Key(key) => {
                text += &format!("\n{:indent$}{dash}{key}:", "");
                (indent, dash) = (indent + 2 + dash.len(), "");
            }
            path::Step::Index(_) => dash = "- ",
        }
    }
    format!("{} {value}", text.trim_start())
}
