//! A plan resource or Kubernetes object, with its attributes parsed.

use serde_json::Value;

use crate::bindings::poolguard::policy::{source, types};
use crate::{Action, Answer, Attr, ModuleCall, Origin};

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
    /// `None` when it is the same as `after`, which saves parsing it twice.
    before: Option<Value>,
    after: Value,
    unknown: Value,
    stored: Value,
}

impl Resource {
    pub(crate) fn parse(raw: types::Resource) -> Result<Self, String> {
        let parse = |json: &str| serde_json::from_str(json).map_err(|error| format!("{}: {error}", raw.address));
        Ok(Self {
            before: if raw.before == raw.after { None } else { Some(parse(&raw.before)?) },
            after: parse(&raw.after)?,
            unknown: parse(&raw.after_unknown)?,
            stored: parse(raw.drift.as_ref().map_or("null", |drift| &drift.before))?,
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
        Some(Self {
            id: self.id,
            address: self.address.clone(),
            kind: format!("{group}/{}", manifest["kind"].as_str()?),
            api: api.into(),
            origin: Origin::File,
            action: self.action,
            replace_paths: Vec::new(),
            reason: None,
            deposed: false,
            previous_address: None,
            importing: false,
            remote_module: None,
            before: Some(Value::Null),
            after: manifest,
            unknown: Value::Null,
            stored: Value::Null,
        })
    }

    /// The object as it runs now. Absent on create and for manifests.
    pub fn before(&self) -> Attr<'_> {
        Attr::new(self.before.as_ref().unwrap_or(&self.after), &Value::Null)
    }

    /// The planned object, or the whole manifest. Absent on delete.
    pub fn after(&self) -> Attr<'_> {
        Attr::new(&self.after, &self.unknown)
    }

    /// The object before it was changed outside Terraform. Absent if it was not.
    pub fn stored(&self) -> Attr<'_> {
        Attr::new(&self.stored, &Value::Null)
    }

    /// Whether the Terraform configuration gives `path` a value other than null.
    pub fn is_set(&self, path: &str) -> Answer {
        self.ask(source::is_set, path)
    }

    /// Whether `ignore_changes` covers `path`. The empty path asks about `all`.
    pub fn is_ignored(&self, path: &str) -> Answer {
        self.ask(source::is_ignored, path)
    }

    /// Whether the planned value at `path` is the one that the configuration gives.
    pub fn is_planned_as_set(&self, path: &str) -> Answer {
        self.ask(source::is_planned_as_set, path)
    }

    fn ask(&self, question: fn(u32, &str) -> Answer, path: &str) -> Answer {
        // A native unit test has no host to ask.
        if cfg!(target_arch = "wasm32") { question(self.id, path) } else { Answer::Unknown }
    }
}
