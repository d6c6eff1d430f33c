//! A Terraform or OpenTofu plan, joined to its source.

mod abridge;
mod declared;
pub mod held;
mod marks;
mod mask;
mod parsed;
mod proof;
mod sections;
mod skim;
mod undecided;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use serde_json::Value;

use abridge::Abridger;
use mask::PlanMask;
use skim::{Change, ResourceChange, Skim};

use super::declaration::Declaration;
use super::evaluate::{Evaluator, Given, Inputs, Scope};
use super::fix::Offers;
use super::source::Source;
use crate::inputs::text::attribute::Step;
use crate::inputs::text::raw_json::{self, JsonError};
use crate::inputs::text::{Span, Text, disk, mentions};
use crate::model::input::Wanted;
use crate::model::wit::Action;

/// From this size on, the sections and the source are read side by side.
const OVERLAP_FROM: usize = 1 << 20;

self_cell::self_cell!(
    struct Skimmed {
        owner: Arc<Text>,
        #[covariant]
        dependent: Skim,
    }
);

/// Why a plan cannot be trusted to be whole.
#[derive(Debug, thiserror::Error)]
pub enum PlanFault {
    #[error("not a valid plan: {0}")]
    Shape(JsonError),
    #[error("the plan's `format_version` is missing, or is not a version")]
    NoVersion,
    #[error("the plan has format version {0}, and this poolguard reads 0 and 1")]
    Version(u32),
    #[error("planning failed (`errored: true`), so the changes are partial")]
    Errored,
    #[error("it has the keys of both a plan and a manifest, so it is checked as neither")]
    AlsoManifest,
    #[error("{0}: {1}")]
    Values(String, JsonError),
    #[error("{0}: its `actions` are not ones that poolguard knows")]
    Actions(String),
}

pub struct Plan {
    skimmed: Skimmed,
    /// Of the file, which the text may abridge.
    size: usize,
    pub mask: PlanMask,
    pub evaluator: Evaluator,
    root: OnceLock<Option<Arc<Scope>>>,
    offers: Offers,
    /// The position in `resource_drift` of each address.
    drift: FxHashMap<String, usize>,
    /// One for each entry of `resource_changes`, whose position is the resource's id.
    declarations: Vec<OnceLock<Box<Declaration>>>,
}

impl Plan {
    /// Reads of a large plan only what is `wanted`. At any doubt or fault it gives nothing, and the file is read whole.
    pub fn read_abridged(path: &Path, wanted: &Wanted, source: &dyn Fn() -> Source, offers: &Offers) -> Option<Self> {
        let (file, beside) = (abridge::open(path)?, source());
        let read = |size| {
            let (abridger, _) = rayon::join(|| Abridger::new(&file, size as usize, wanted), || beside.root_module());
            let mut abridger = abridger?;
            loop {
                let (text, stubs) = abridger.text(path)?;
                let plan = Self::read(&Arc::new(text), source, offers).and_then(Result::ok);
                let Some(plan) = plan.filter(|plan| abridge::stubs_in(plan.skim()) == stubs) else { return Ok(None) };
                // What one section marks is a secret in all of them.
                if !abridger.restore(|address| plan.mask.depends_on(address)) {
                    return Ok(Some(Self { size: size as usize, ..plan }));
                }
            }
        };
        disk::while_unchanged(&file, read).ok()?
    }

    /// Reads `text` as a plan, unless it is none.
    pub fn read(text: &Arc<Text>, source: &dyn Fn() -> Source, offers: &Offers) -> Option<Result<Self, PlanFault>> {
        Self::read_part(text, 0..text.len(), source, offers)
    }

    /// The same for a plan within other JSON. The whole text is its document.
    pub fn read_part(
        text: &Arc<Text>,
        part: Span,
        source: &dyn Fn() -> Source,
        offers: &Offers,
    ) -> Option<Result<Self, PlanFault>> {
        let json = text[part.clone()].trim();
        if !json.starts_with('{') || !mentions(json, "\"format_version\"") {
            return None;
        }
        let source = source();
        let skimmed = Skimmed::try_new(Arc::clone(text), |text| {
            let text = &text[part];
            if text.len() >= OVERLAP_FROM
                && let Some(skim) = sections::skim(text, || _ = source.root_module())
            {
                return Ok(skim);
            }
            raw_json::skim(text)
        });
        let has_changes = skimmed.as_ref().is_ok_and(|skimmed| !skimmed.borrow_dependent().resource_changes.is_empty());
        let has_key = |key| raw_json::field(json, key).is_some();
        if !has_changes && !["planned_values", "resource_changes", "errored"].into_iter().any(has_key) {
            return None;
        }
        Some(match skimmed {
            Ok(skimmed) => validate(skimmed.borrow_dependent()).map(|()| Self::new(skimmed, source, offers)),
            Err(error) => Err(PlanFault::Shape(error)),
        })
    }

    fn new(skimmed: Skimmed, source: Source, offers: &Offers) -> Self {
        let plan = skimmed.borrow_dependent();
        let drifted = plan.resource_drift.iter().enumerate().filter(|(_, entry)| entry.deposed.is_none());
        let given = plan.variables.iter().map(|(name, variable)| (name.clone(), Given::Json(variable.value.0.into())));
        let inputs = Inputs { given: given.collect(), are_complete: true };
        Self {
            size: skimmed.borrow_owner().len(),
            offers: offers.clone(),
            mask: PlanMask::new(plan),
            evaluator: Evaluator::new(source.for_tofu(is_from_tofu(plan)), inputs),
            root: OnceLock::new(),
            drift: drifted.map(|(index, entry)| (entry.address.to_string(), index)).collect(),
            declarations: plan.resource_changes.iter().map(|_| OnceLock::new()).collect(),
            skimmed,
        }
    }

    pub fn skim(&self) -> &Skim<'_> {
        self.skimmed.borrow_dependent()
    }

    pub fn text(&self) -> &Text {
        self.skimmed.borrow_owner()
    }

    /// Whether the plan's configuration has a block for `address`.
    pub fn declares(&self, address: &str) -> bool {
        self.expressions_of(address).is_some()
    }

    pub fn entry(&self, id: u32) -> Option<&ResourceChange<'_>> {
        self.skim().resource_changes.get(id as usize)
    }

    pub fn declaration(&self, id: u32) -> Option<&Declaration> {
        let address = &self.entry(id)?.address;
        Some(self.declarations.get(id as usize)?.get_or_init(|| Box::new(self.find(address))))
    }

    pub fn source(&self) -> &Source {
        &self.evaluator.source
    }

    /// What was changed outside Terraform in the object that `entry` is about.
    fn drift_of(&self, entry: &ResourceChange) -> Option<&Change<'_>> {
        if entry.deposed.is_some() {
            return None;
        }
        Some(&self.skim().resource_drift[*self.drift.get(entry.address.as_ref())?].change)
    }
}

fn validate(plan: &Skim) -> Result<(), PlanFault> {
    let major = plan.format_version.as_deref().and_then(|version| version.split('.').next()?.parse().ok());
    match major {
        None => Err(PlanFault::NoVersion),
        Some(major @ 2..) => Err(PlanFault::Version(major)),
        Some(_) if plan.errored => Err(PlanFault::Errored),
        Some(_) if plan.api_version.0 != "null" => Err(PlanFault::AlsoManifest),
        Some(_) => Ok(()),
    }
}

/// No field names the tool. But Terraform has written `complete` since 1.8, when OpenTofu began to
/// read `.tofu` files, and OpenTofu does not write it.
fn is_from_tofu(plan: &Skim) -> bool {
    let version = raw_json::string(plan.terraform_version.0).unwrap_or_default();
    let numbers: Vec<u32> = version.split('.').map_while(|number| number.parse().ok()).collect();
    plan.complete.is_none() && numbers[..] >= [1, 8][..]
        || plan.resource_changes.iter().any(|entry| entry.provider_name.starts_with("registry.opentofu.org/"))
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
