//! A Terraform or OpenTofu plan, joined to its source.

pub mod address;
mod declared;
mod proof;
mod sections;
pub mod skim;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use serde_json::Value;

pub use declared::Declaration;
use skim::{ResourceChange, Skim};

use crate::attribute::{self, Step};
use crate::mask::PlanMask;
use crate::raw_json;
use crate::sandbox::wit::{self, Action};
use crate::source::Source;
use crate::text::Text;

/// From this size on, the sections and the source are read side by side.
const OVERLAP_FROM: usize = 1 << 20;

self_cell::self_cell!(
    struct Skimmed {
        owner: Arc<Text>,
        #[covariant]
        dependent: Skim,
    }
);

pub struct Plan {
    skimmed: Skimmed,
    pub mask: PlanMask,
    pub source: Source,
    /// The position in `resource_drift` of each address.
    drift: FxHashMap<String, usize>,
    /// One for each entry of `resource_changes`, whose position is the resource's id.
    declarations: Vec<OnceLock<Box<Declaration>>>,
    /// The values of the root module's variables, parsed when first asked for.
    variables: FxHashMap<String, OnceLock<Option<Value>>>,
}

impl Plan {
    /// Reads `text` as a plan whose root module is in `root`.
    pub fn read(text: Arc<Text>, root: Option<&Path>, data_dir: Option<&Path>) -> serde_json::Result<Self> {
        let source = Source::new(root, data_dir);
        let skimmed = Skimmed::try_new(text, |text| {
            let in_parts = (text.len() >= OVERLAP_FROM).then(|| sections::skim(text, || _ = source.root_module()));
            in_parts.flatten().map_or_else(|| serde_json::from_str(text), Ok)
        })?;
        let plan = skimmed.borrow_dependent();
        let is_tofu =
            plan.resource_changes.iter().any(|entry| entry.provider_name.starts_with("registry.opentofu.org/"));
        let drifted = plan.resource_drift.iter().enumerate().filter(|(_, entry)| entry.deposed.is_none());
        Ok(Self {
            mask: PlanMask::new(plan),
            source: source.for_tofu(is_tofu),
            drift: drifted.map(|(index, entry)| (entry.address.to_string(), index)).collect(),
            declarations: plan.resource_changes.iter().map(|_| OnceLock::new()).collect(),
            variables: plan.variables.keys().map(|name| (name.clone(), OnceLock::new())).collect(),
            skimmed,
        })
    }

    pub fn skim(&self) -> &Skim<'_> {
        self.skimmed.borrow_dependent()
    }

    pub fn path(&self) -> &Path {
        &self.skimmed.borrow_owner().path
    }

    /// Whether the plan's configuration has a block for `address`.
    pub fn declares(&self, address: &str) -> bool {
        Declaration::find(self, address).expressions(self).is_some()
    }

    pub fn size(&self) -> usize {
        self.skimmed.borrow_owner().len()
    }

    /// Refuses a plan that cannot be trusted to be whole.
    pub fn validate(&self) -> Result<(), String> {
        let version = self.skim().format_version.as_deref().unwrap_or_default();
        match version.split('.').next().and_then(|major| major.parse::<u32>().ok()) {
            None => Err("the plan's `format_version` is missing, or is not a version".into()),
            Some(major @ 2..) => Err(format!("the plan has format version {major}, and this poolguard reads 0 and 1")),
            _ if self.skim().errored => Err("planning failed (`errored: true`), so the changes are partial".into()),
            _ => Ok(()),
        }
    }

    /// Says so if the plan leaves resources out.
    pub fn partial_notice(&self) -> Option<String> {
        match self.skim().deferred_changes.as_slice() {
            [] if self.skim().complete != Some(false) => None,
            [] => Some("this plan is partial (made with `-target`?); what it leaves out was not checked".into()),
            deferred @ [first, ..] => Some(format!(
                "this plan is partial: {} deferred change(s), such as `{}`, were not checked",
                deferred.len(),
                first.resource_change.address
            )),
        }
    }

    /// The id and type of each managed resource.
    pub fn types(&self) -> impl Iterator<Item = (u32, &str)> {
        let entries = (0..).zip(&self.skim().resource_changes);
        entries.filter(|(_, entry)| entry.mode == "managed").map(|(id, entry)| (id, entry.kind.as_ref()))
    }

    pub fn entry(&self, id: u32) -> Option<&ResourceChange<'_>> {
        self.skim().resource_changes.get(id as usize)
    }

    pub fn declaration(&self, id: u32) -> Option<&Declaration> {
        let address = &self.entry(id)?.address;
        Some(self.declarations.get(id as usize)?.get_or_init(|| Box::new(Declaration::find(self, address))))
    }

    fn variable(&self, name: &str) -> Option<&Value> {
        let parse = || serde_json::from_str(self.skim().variables.get(name)?.value.0).ok();
        self.variables.get(name)?.get_or_init(parse).as_ref()
    }

    /// A resource as components see it.
    pub fn resource(&self, id: u32) -> Result<wit::Resource, String> {
        let entry = self.entry(id).ok_or("no such resource")?;
        let of_resource = |message| format!("{}: {message}", entry.address);
        let masked = |change| self.mask.change(&entry.address, change).map(|sides| sides.map(String::from));
        let [before, after] = masked(&entry.change).map_err(of_resource)?;
        let drift = self.drift.get(entry.address.as_ref()).filter(|_| entry.deposed.is_none());
        let drift =
            drift.map(|index| masked(&self.skim().resource_drift[*index].change)).transpose().map_err(of_resource)?;
        Ok(wit::Resource {
            id,
            address: entry.address.to_string(),
            type_: entry.kind.to_string(),
            api: entry.provider_name.to_string(),
            origin: wit::Origin::Plan,
            action: entry
                .action()
                .ok_or_else(|| of_resource("its `actions` are not ones that poolguard knows".into()))?,
            before,
            after,
            after_unknown: entry.change.after_unknown.0.into(),
            drift: drift.map(|[before, after]| wit::Drift { before, after }),
            replace_paths: entry.replace_paths().iter().map(|path| attribute::format(path)).collect(),
            reason: entry.action_reason.as_deref().map(String::from),
            deposed: entry.deposed.is_some(),
            previous_address: entry.previous_address.as_deref().map(String::from),
            importing: entry.change.importing.0 != "null",
            remote_module: self.declaration(id).and_then(|declaration| declaration.remote_module.clone()),
        })
    }

    /// The whole plan, masked.
    pub fn document(&self) -> Result<wit::Document, String> {
        let json = self.mask.document(self.skimmed.borrow_owner(), self.skim())?;
        Ok(wit::Document { id: 0, json, first_resource: 0, resource_count: self.declarations.len() as u32 })
    }
}

impl ResourceChange<'_> {
    pub fn action(&self) -> Option<Action> {
        let actions: Vec<&str> = serde_json::from_str(self.change.actions.0).ok()?;
        Some(match actions.as_slice() {
            ["no-op"] | ["read"] => Action::NoOp,
            ["create"] => Action::Create,
            ["update"] => Action::Update,
            ["delete"] => Action::Delete,
            ["delete", "create"] => Action::DeleteThenCreate,
            ["create", "delete"] => Action::CreateThenDelete,
            ["forget"] => Action::Forget,
            ["create", "forget"] | ["forget", "create"] => Action::CreateAndForget,
            _ => return None,
        })
    }

    fn replace_paths(&self) -> Vec<Vec<Step<'static>>> {
        let steps = |path| serde_json::from_str::<Vec<Value>>(path).unwrap_or_default();
        raw_json::items(self.change.replace_paths.0)
            .map(|path| steps(path).iter().map_while(Step::from_json).collect())
            .collect()
    }
}
