//! Kubernetes objects that Terraform applies. They are read by the providers of their own kinds.

use poolguard_sdk::whole::Moment;
use poolguard_sdk::{
    Action, Answer, Attr, Concern, ConcernKind, Holder, Origin, Pool, Resource, Unrecognised, Value, documents_in,
    json, path,
};

use crate::providers::manifests::declared;
use crate::providers::{ALL, Provider, Reader};

pub const PROVIDER: Provider = Provider {
    name: "Manifests in Terraform",
    types: &[KUBERNETES, KUBECTL],
    summary: "Read like the object that they hold. A new API version, kind, name or namespace replaces it.",
    read,
};

pub const KUBERNETES: &str = "kubernetes_manifest";
pub const KUBECTL: &str = "kubectl_manifest";

/// What replaces an object when it changes, as the object and as `kubectl_manifest` name it.
const IDENTITY: [(&str, &str); 4] =
    [("apiVersion", "api_version"), ("kind", "kind"), ("metadata.name", "name"), ("metadata.namespace", "namespace")];

fn read(holder: &Resource, reader: &mut Reader) {
    if holder.action == Action::Forget {
        return;
    }
    let Some(object) = object_of(holder, |kind| provider_of(kind).is_some()) else {
        if may_hide_a_pool(holder) {
            reader.found.unrecognised.push(Unrecognised { resource_id: holder.id, type_: holder.kind.clone() });
        }
        return;
    };
    let causes = replacement_causes(holder, &object);
    let mut pools = match replacement(holder, &causes) {
        Some(action) => replaced_pools(holder, &object, action, &causes, reader),
        None => pools_of(&object, reader),
    };
    for pool in &mut pools {
        pool.point_at_holder(&object);
        follow_holder(pool, holder);
    }
    reader.found.pools.append(&mut pools);
}

/// Words in an address that suggest a pool or its node class, without their separators.
const POOL_WORDS: [&str; 9] = [
    "karpenter",
    "nodepool",
    "nodeclass",
    "nodegroup",
    "agentpool",
    "machinepool",
    "machineset",
    "machinedeployment",
    "instancegroup",
];

/// One unknown value makes a whole text unknown, its `kind` included. Only the address is then left to go by.
fn may_hide_a_pool(holder: &Resource) -> bool {
    let latest = if holder.action == Action::Delete { holder.before() } else { holder.after() };
    let shows_kind = ["kind", "manifest.kind", "yaml_body_parsed"].iter().any(|path| latest.get(path).text().is_some());
    if shows_kind || !is_hidden(latest) {
        return false;
    }
    let address = holder.address.to_ascii_lowercase().replace(['-', '_'], "");
    POOL_WORDS.iter().any(|word| address.contains(word))
}

fn provider_of(kind: &str) -> Option<&'static Provider> {
    ALL.iter().find(|provider| provider.claims_type(kind))
}

fn pools_of(object: &Resource, reader: &mut Reader) -> Vec<Pool> {
    let known = reader.found.pools.len();
    if let Some(provider) = provider_of(&object.kind) {
        (provider.read)(object, reader);
    }
    reader.found.pools.split_off(known)
}

/// The object in `holder`, with its earlier version, if its type is `wanted` before or after the change.
pub fn object_of(holder: &Resource, wanted: impl Fn(&str) -> bool) -> Option<Resource> {
    let read = |version| if holder.kind == KUBERNETES { in_hcl(version, &wanted) } else { in_yaml(version, &wanted) };
    let (mut earlier, mut new) = (read(holder.before()), read(holder.after()));
    // A version that cannot be read is still there, so the object is neither made nor deleted.
    if new.is_null() && holder.after().is_set().is_yes() && is_hidden(holder.after()) {
        new = outline(&earlier, Attr::changed_unknown());
    }
    if earlier.is_null() && holder.before().is_set().is_yes() && is_hidden(holder.before()) {
        earlier = outline(&new, Attr::changed_unknown());
    }
    let action = match (earlier.is_null(), new.is_null()) {
        (true, _) if holder.action == Action::Apply => Action::Apply,
        (true, _) => Action::Create,
        (false, true) => Action::Delete,
        (false, false) => Action::Update,
    };
    let live = live_object(holder, &earlier);
    Some(holder.embedded_change(action, earlier, live, new)?.held_by(holder_of(holder)))
}

fn is_hidden(version: Attr) -> bool {
    ["manifest.kind", "manifest.apiVersion", "yaml_body"].iter().any(|path| version.get(path).is_unknown())
}

/// Whether this `apiVersion` and `kind` make a type that is `wanted`.
fn is_wanted(api: Attr, kind: Attr, wanted: impl Fn(&str) -> bool) -> Option<bool> {
    let (api, kind) = (api.text()?, kind.text()?);
    Some(api.split_once('/').is_some_and(|(group, _)| wanted(&format!("{group}/{kind}"))))
}

fn in_hcl(version: Attr, wanted: impl Fn(&str) -> bool) -> Value {
    let manifest = version.get("manifest");
    match is_wanted(manifest.get("apiVersion"), manifest.get("kind"), wanted) {
        Some(true) => manifest.to_json(),
        _ => Value::Null,
    }
}

fn in_yaml(version: Attr, wanted: impl Fn(&str) -> bool) -> Value {
    // A plan names the type beside the text, which saves parsing that.
    let is_named = is_wanted(version.get("api_version"), version.get("kind"), &wanted);
    if is_named == Some(false) {
        return Value::Null;
    }
    // A plan marks `yaml_body` as sensitive, and has a copy that it does not mark.
    let text = version.get("yaml_body").text().or(version.get("yaml_body_parsed").text());
    if let Some(document) = text.and_then(documents_in).and_then(|documents| documents.into_iter().next()) {
        let root = Attr::new(&document, &Value::Null);
        let is_wanted = is_wanted(root.get("apiVersion"), root.get("kind"), wanted) == Some(true);
        return if is_wanted { document } else { Value::Null };
    }
    if is_named.is_none() {
        return Value::Null;
    }
    let [api, kind, name, namespace] = IDENTITY.map(|(_, attribute)| version.get(attribute).text());
    let named = json!({"apiVersion": api, "kind": kind, "metadata": {"name": name, "namespace": namespace}});
    outline(&named, version.get("yaml_body").to_json())
}

/// An object of which only the identity is known.
fn outline(named: &Value, spec: Value) -> Value {
    if named.is_null() {
        return Value::Null;
    }
    json!({"apiVersion": named["apiVersion"], "kind": named["kind"], "metadata": named["metadata"], "spec": spec})
}

/// A plan's refreshed `object` has no status, so the count in its spec is all that it adds to the earlier version.
fn live_object(holder: &Resource, earlier: &Value) -> Value {
    let replicas = holder.before().get("object.spec.replicas").number().known();
    if replicas.is_none() || holder.action == Action::NoOp || !earlier["spec"].is_object() {
        return Value::Null;
    }
    let mut live = earlier.clone();
    live["spec"]["replicas"] = json!(replicas);
    live["status"] = json!({"replicas": replicas});
    live
}

fn holder_of(holder: &Resource) -> Holder {
    let path: fn(&str) -> String =
        if holder.kind == KUBERNETES { |path| path::join("manifest", path) } else { |_| "yaml_body".into() };
    Holder { path, neighbours }
}

/// The objects of a type in the Terraform resources that are nearest to `object`.
fn neighbours(object: &Resource, kind: &str, filter: Option<(&str, &str)>) -> Vec<Resource> {
    let (path, value) = filter.unwrap_or(("kind", kind.rsplit('/').next().unwrap_or_default()));
    let nearest = |holder, attribute| object.rings_of_files(holder, Some((&path::join(attribute, path), value))).next();
    let in_hcl = nearest(KUBERNETES, "manifest");
    let in_yaml = nearest(KUBECTL, "yaml_body_parsed").or_else(|| nearest(KUBECTL, "yaml_body"));
    let holders = in_hcl.into_iter().chain(in_yaml).flatten();
    holders.filter_map(|holder| object_of(&holder, |own| own == kind)).collect()
}

/// The attributes that have the provider replace the object. A plan says so itself.
fn replacement_causes(holder: &Resource, object: &Resource) -> Vec<String> {
    if holder.origin == Origin::Plan {
        return holder.replace_paths.clone();
    }
    let mut causes = Vec::new();
    for (path, attribute) in IDENTITY {
        let (old, new) = (object.before().get(path).text(), object.after().get(path).text());
        if old.zip(new).is_some_and(|(old, new)| old != new) {
            causes.push(if holder.kind == KUBERNETES { object.path_in_holder(path) } else { attribute.into() });
        }
    }
    let (old, new) = (holder.before().get("yaml_body").text(), holder.after().get("yaml_body").text());
    if holder.after().get("force_new").flag().is_yes() && old.zip(new).is_some_and(|(old, new)| old != new) {
        causes.push("yaml_body".into());
    }
    causes.retain(|cause| !holder.is_ignored(if holder.kind == KUBERNETES { cause } else { "yaml_body" }).is_yes());
    causes
}

fn replacement(holder: &Resource, causes: &[String]) -> Option<Action> {
    if holder.action.replaces() {
        return Some(holder.action);
    }
    if holder.origin == Origin::Plan || causes.is_empty() {
        return None;
    }
    let creates_first = holder.after().get("lifecycle[0].create_before_destroy").flag().is_yes();
    Some(if creates_first { Action::CreateThenDelete } else { Action::DeleteThenCreate })
}

/// The pools of an object that is deleted and made again.
fn replaced_pools(
    holder: &Resource,
    object: &Resource,
    action: Action,
    causes: &[String],
    reader: &mut Reader,
) -> Vec<Pool> {
    let [earlier, live, new] = [object.earlier(), object.live(), object.after()].map(|version| version.json().clone());
    let mut read = |action, earlier, live, new| match holder.embedded_change(action, earlier, live, new) {
        Some(version) => pools_of(&version.held_by(holder_of(holder)), reader),
        None => Vec::new(),
    };
    let mut pools = read(Action::Create, Value::Null, Value::Null, new);
    for old in read(Action::Delete, earlier, live, Value::Null) {
        // A successor that comes first under another name does not spare the old pool its deletion.
        let succeeds = |new: &&mut Pool| {
            new.action == Action::Create
                && (new.name() == old.name() || old.path.is_empty() && action == Action::DeleteThenCreate)
        };
        match pools.iter_mut().find(succeeds) {
            Some(new) if old.action == Action::Delete && !is_never_deleted(holder) => {
                let (concerns, written) = (new.details().concerns, new.clone());
                (new.action, new.before, new.properties) = (action, old.before, old.properties);
                new.copy_profile(Moment::After, &written);
                (new.replace_paths, new.reason) = (causes.into(), holder.reason.clone());
                new.behaviour.unique_names = true;
                // What the dump was joined with is the old pool's, and says nothing of the new one's nodes.
                new.update_in_dump(|in_dump| {
                    (in_dump.hides_labels, in_dump.new_taints, in_dump.unlimited) = (true, None, false);
                    in_dump.varying_labels.clear();
                });
                new.update_details(|details| {
                    details.concerns = concerns;
                    details.replacement_help = Some(KEEP_OBJECT.into());
                });
            }
            _ => pools.push(old),
        }
    }
    pools
}

const KEEP_OBJECT: &str = "To keep the running object, drop it from the state with `terraform state rm`, and import it \
                           as it is now written. To rename it, add the new one beside it, and empty the old one first.";

fn is_never_deleted(holder: &Resource) -> bool {
    holder.before().get("apply_only").flag().is_yes()
}

/// Applies the holder's own settings to a pool in it.
fn follow_holder(pool: &mut Pool, holder: &Resource) {
    (pool.origin, pool.remote_module) = (holder.origin, holder.remote_module.clone());
    if pool.action == Action::Delete && is_never_deleted(holder) {
        pool.action = Action::Forget;
    }
    if pool.after.is_none() {
        return;
    }
    if holder.after().get("force_new").flag().is_yes() && !holder.after().get("apply_only").flag().is_yes() {
        let detail = "`force_new` has every edit delete the pool and make it again";
        pool.add_concern(Concern::new(ConcernKind::RecreatedOnEdit, "force_new", detail, "Remove `force_new`."));
    }
    if pool.count.configured.is_no() || pool.count.exempt.is_yes() {
        return;
    }
    let lists_count = |list| holder.after().get(list).items().any(|field| field.text() == Some("spec.replicas"));
    if holder.is_ignored(&pool.count.path).is_yes() {
        declared::exempt_count(pool);
    } else if pool.count.changes.is_no() && (lists_count("computed_fields") || lists_count("ignore_fields")) {
        pool.count.exempt = Answer::Unknown;
        pool.count.doubt = Some("although Terraform overlooks its drift, any other edit may send it again".into());
    }
}
