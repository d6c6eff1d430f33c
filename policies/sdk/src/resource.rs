//! A plan resource or Kubernetes object, with its attributes parsed.

use std::rc::Rc;

use serde_json::Value;

use crate::attr::unmark_unchanged;
use crate::bindings::poolguard::policy::{source, types};
use crate::{Action, Answer, Attr, Holder, ModuleCall, Origin};

/// A managed resource of a plan, or one Kubernetes object.
#[derive(Debug)]
pub struct Resource {
    /// Identifies the resource within its input.
    pub id: u32,
    /// A Terraform address, `Kind/name` or `Kind/namespace/name`.
    pub address: String,
    /// A Terraform type, or `group/Kind`.
    pub kind: String,
    /// A plan's provider address, or a manifest's `apiVersion`.
    pub api: String,
    /// What kind of input holds it.
    pub origin: Origin,
    /// What the apply does to it.
    pub action: Action,
    /// The attributes that force its replacement.
    pub replace_paths: Vec<String>,
    /// Terraform's `action_reason`.
    pub reason: Option<String>,
    /// The leftover old object of an unfinished create-first replacement.
    pub deposed: bool,
    /// Its address before a `moved` block.
    pub previous_address: Option<String>,
    /// Whether the plan imports it.
    pub importing: bool,
    /// Set when it is declared in a module that the user cannot edit.
    pub remote_module: Option<ModuleCall>,
    pub(crate) holder: Option<Holder>,
    version: Version,
    // Equal values are shared, which saves parsing them twice.
    before: Shared,
    after: Shared,
    unknown: Value,
    /// The two sides of `drift`.
    stored: Shared,
    live: Shared,
}

/// JSON that several versions of a resource may hold. `None` is null.
type Shared = Option<Rc<Value>>;

/// Which version of a paired resource `after` holds.
#[derive(Clone, Copy, Debug)]
enum Version {
    New,
    Earlier,
    Live,
    /// The new version of Terraform source, as a plan would show it.
    Predicted,
}

fn attr(shared: &Shared) -> Attr<'_> {
    Attr::new(shared.as_deref().unwrap_or(&Value::Null), &Value::Null)
}

/// In WebAssembly, `==` compares one byte at a time.
fn is_same(a: &str, b: &str) -> bool {
    let [(a_words, a_rest), (b_words, b_rest)] = [a, b].map(|text| text.as_bytes().as_chunks::<8>());
    a.len() == b.len() && a_words.iter().eq(b_words) && a_rest == b_rest
}

impl Resource {
    pub(crate) fn parse(raw: types::Resource) -> Result<Self, String> {
        let parse = |json: &str| serde_json::from_str(json).map_err(|error| format!("{}: {error}", raw.address));
        let share = |json: &str| if json == "null" { Ok(None) } else { parse(json).map(|value| Some(Rc::new(value))) };
        let after = share(&raw.after)?;
        let before = if is_same(&raw.before, &raw.after) { after.clone() } else { share(&raw.before)? };
        let like_before = |json: &str| if is_same(json, &raw.before) { Ok(before.clone()) } else { share(json) };
        let (stored, live) = match &raw.drift {
            // In a plan, the refreshed object is `before`.
            Some(drift) if raw.origin == Origin::Plan => (share(&drift.before)?, None),
            Some(drift) => (like_before(&drift.before)?, like_before(&drift.after)?),
            None => (None, None),
        };
        let mut unknown = parse(&raw.after_unknown)?;
        if raw.origin == Origin::File && raw.action == Action::Update {
            unmark_unchanged(attr(&after).json(), &mut unknown);
        }
        Ok(Self {
            holder: None,
            version: Version::New,
            before,
            after,
            unknown,
            stored,
            live,
            id: raw.id,
            address: raw.address,
            kind: raw.type_,
            api: raw.api,
            origin: raw.origin,
            action: raw.action,
            replace_paths: raw.replace_paths,
            reason: raw.reason,
            deposed: raw.deposed,
            previous_address: raw.previous_address,
            importing: raw.importing,
            remote_module: raw.remote_module,
        })
    }

    /// A manifest that this one holds as a template. It keeps this one's id and address.
    pub fn embedded(&self, manifest: Value) -> Option<Self> {
        let api = manifest["apiVersion"].as_str()?;
        let (group, _) = api.split_once('/')?;
        let (kind, api) = (format!("{group}/{}", manifest["kind"].as_str()?), api.into());
        Some(Self { kind, api, action: self.action, ..self.unpaired(Rc::new(manifest), self.version, Origin::File) })
    }

    /// A manifest that this one holds, with its earlier version and its live object. Each may be null.
    pub fn embedded_change(&self, action: Action, earlier: Value, live: Value, new: Value) -> Option<Self> {
        let share = |value: Value| if value.is_null() { None } else { Some(Rc::new(value)) };
        let named = [&new, &earlier, &live].into_iter().find(|version| !version.is_null())?;
        let identity = serde_json::json!({"apiVersion": named["apiVersion"], "kind": named["kind"]});
        let (stored, live) = (share(earlier), share(live));
        let before = stored.clone().or(live.clone());
        Some(Self { action, before, after: share(new), stored, live, ..self.embedded(identity)? })
    }

    fn unpaired(&self, object: Rc<Value>, version: Version, origin: Origin) -> Self {
        Self {
            id: self.id,
            address: self.address.clone(),
            kind: self.kind.clone(),
            api: object["apiVersion"].as_str().unwrap_or(&self.api).into(),
            origin,
            action: Action::Apply,
            replace_paths: Vec::new(),
            reason: None,
            deposed: false,
            previous_address: None,
            importing: false,
            remote_module: None,
            holder: self.holder,
            version,
            before: None,
            after: Some(object),
            unknown: Value::Null,
            stored: None,
            live: None,
        }
    }

    /// This resource with another action, and perhaps other values and their mirror of unknowns.
    pub(crate) fn predicted(&self, action: Action, values: Option<(Value, Value)>) -> Self {
        let (after, unknown) = match values {
            Some((after, unknown)) => (Rc::new(after), unknown),
            None => (self.after.clone().unwrap_or_default(), self.unknown.clone()),
        };
        Self {
            action,
            unknown,
            before: self.before.clone(),
            previous_address: self.previous_address.clone(),
            remote_module: self.remote_module.clone(),
            ..self.unpaired(after, Version::Predicted, self.origin)
        }
    }

    pub(crate) fn is_predicted(&self) -> bool {
        matches!(self.version, Version::Predicted)
    }

    pub(crate) fn unknown(&self) -> &Value {
        &self.unknown
    }

    /// In a plan, the object as it runs now. Otherwise its earlier version, or else its live object.
    pub fn before(&self) -> Attr<'_> {
        attr(&self.before)
    }

    /// The planned object, or the whole manifest. Absent on delete.
    pub fn after(&self) -> Attr<'_> {
        Attr::new(attr(&self.after).json(), &self.unknown)
    }

    /// The object before it was changed outside Terraform. Absent if it was not.
    pub fn stored(&self) -> Attr<'_> {
        attr(&self.stored)
    }

    /// The earlier version, as `--base` gives it. Absent if the run has none.
    pub fn earlier(&self) -> Attr<'_> {
        attr(self.shared_earlier())
    }

    /// The live object, as `--live` gives it. Absent if the run has none.
    pub fn live(&self) -> Attr<'_> {
        attr(&self.live)
    }

    fn shared_earlier(&self) -> &Shared {
        if self.live.is_some() { &self.stored } else { &self.before }
    }

    /// The [earlier version](Self::earlier) as a resource of its own, so that the same code can read it.
    pub fn earlier_version(&self) -> Option<Self> {
        Some(self.unpaired(self.shared_earlier().clone()?, Version::Earlier, self.origin))
    }

    /// The [live object](Self::live) as a resource of its own, so that the same code can read it.
    pub fn live_object(&self) -> Option<Self> {
        Some(self.unpaired(self.live.clone()?, Version::Live, Origin::Live))
    }

    /// The version of this resource that goes with that of `other`, if it exists in that version.
    pub(crate) fn in_version_of(self, other: &Self) -> Option<Self> {
        let found = match other.version {
            Version::New | Version::Predicted if self.after.is_none() => return None,
            Version::New | Version::Predicted => return Some(self),
            Version::Earlier => self.earlier_version().or_else(|| self.live_object()),
            Version::Live => self.live_object().or_else(|| self.earlier_version()),
        };
        if self.action == Action::Create { None } else { found.or(Some(self)) }
    }

    /// Whether it has an earlier version that is the same, and no live object that could differ.
    pub fn is_unchanged(&self) -> bool {
        let is_same = |old: &Rc<Value>| self.after.as_ref().is_some_and(|new| Rc::ptr_eq(old, new) || old == new);
        self.before.as_ref().is_some_and(is_same) && self.live.iter().all(is_same) && !self.after().has_unknown_part()
    }

    /// A Kubernetes object's name, also if it is deleted.
    pub fn name(&self) -> Option<&str> {
        self.after.as_ref().or(self.before.as_ref())?["metadata"]["name"].as_str()
    }

    /// A Kubernetes object's namespace, if it gives one.
    pub fn namespace(&self) -> Option<&str> {
        self.after.as_ref().or(self.before.as_ref())?["metadata"]["namespace"].as_str()
    }

    /// Whether the Terraform configuration gives `path` a value other than null.
    pub fn is_set(&self, path: &str) -> Answer {
        ask(source::is_set, self.id, path)
    }

    /// Whether `ignore_changes` covers `path`. The empty path asks about `all`.
    pub fn is_ignored(&self, path: &str) -> Answer {
        ask(source::is_ignored, self.id, path)
    }

    /// Whether the planned value at `path` is the one that the configuration gives.
    pub fn is_planned_as_set(&self, path: &str) -> Answer {
        ask(source::is_planned_as_set, self.id, path)
    }
}

pub(crate) fn ask(question: fn(u32, &str) -> Answer, id: u32, path: &str) -> Answer {
    // A native unit test has no host to ask.
    if cfg!(target_arch = "wasm32") { question(id, path) } else { Answer::Unknown }
}
