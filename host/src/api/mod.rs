//! The engine as the library offers it: the search, the input formats and the policies, put together.

mod earlier;
mod query;
mod run;

use serde::Serialize;

pub use query::{PolicyTest, Query};

use crate::engine::{self, Goal, Parsers};
use crate::inputs::kubernetes::admission;
use crate::inputs::reader::Origin;
use crate::inputs::text::change::Resolution;
use crate::inputs::text::checkout::Checkout;
use crate::inputs::text::{attribute, tree};
use crate::model::input::Wanted;
use crate::{Config, Error, FailOn, FileChange, Finding, Input, Message, Report, Rule, bundle};

/// Policies that are compiled and configured. It keeps no state between checks, so threads can
/// share it.
pub struct Engine {
    config: Config,
    inner: engine::Engine,
    /// Policies see only the resources of earlier versions and dumps, not their documents.
    wanted_of_earlier: Wanted,
}

/// A cloud or a controller whose pools a policy can find.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Provider {
    /// Its name.
    pub name: String,
    /// Its resource types. `*` stands for any text.
    pub types: Vec<String>,
    /// How it behaves.
    pub summary: String,
}

/// What [`Engine::fix`] would change, and what it leaves to the user.
#[derive(Debug)]
#[non_exhaustive]
pub struct Fixes {
    /// The check that the fixes are for.
    pub report: Report,
    /// The files to rewrite.
    pub changes: Vec<FileChange>,
    /// The findings whose edit is among the changes, or was made earlier.
    pub fixed: Vec<Finding>,
    /// The findings whose edit is not safe to make.
    pub advice: Vec<Advice>,
}

/// A finding that is left to the user.
#[derive(Debug)]
#[non_exhaustive]
pub struct Advice {
    /// The finding.
    pub finding: Finding,
    /// Why its edit is not made.
    pub reason: String,
}

impl Engine {
    /// Loads, verifies and configures every policy. It may pull bundles and write the lock file.
    pub fn new(config: Config) -> Result<Self, Error> {
        let mut notices = Vec::new();
        let shipment = bundle::ship(&config, &mut notices)?;
        let parsers = Parsers { documents_in: tree::documents_in, strings_at: attribute::strings_at };
        let inner = engine::Engine::new(&shipment, config.choices()?, parsers, notices)?;
        Ok(Self { wanted_of_earlier: inner.wanted.without_documents(), inner, config })
    }

    /// Every rule of every policy, those that are off too.
    pub fn rules(&self) -> &[Rule] {
        &self.inner.catalog.rules
    }

    /// The rule with this id. The error suggests one that is close.
    pub fn rule(&self, id: &str) -> Result<&Rule, Error> {
        self.inner.catalog.get(id).map_err(|unknown| Error::config("explain", unknown))
    }

    /// What the loaded policies can find pools in.
    pub fn providers(&self) -> Vec<Provider> {
        let claims = self.inner.claims().cloned();
        claims.map(|claim| Provider { name: claim.provider, types: claim.types, summary: claim.summary }).collect()
    }

    /// Whether a policy is given whole documents, as Rego is. A check then takes more memory.
    pub fn reads_documents(&self) -> bool {
        self.inner.wanted.documents || self.inner.answers_queries()
    }

    /// What loading had to say. Each report repeats it.
    pub fn notices(&self) -> &[Message] {
        &self.inner.notices
    }

    /// Checks the inputs side by side. What could not be checked is in [`Report::errors`].
    pub fn check(&self, inputs: Vec<Input>) -> Report {
        self.check_with_progress(inputs, |_, _| {})
    }

    /// Like [`check`](Self::check), and tells `progress` how many files are read, of how many.
    pub fn check_with_progress(&self, inputs: Vec<Input>, progress: impl Fn(usize, usize) + Sync) -> Report {
        self.run(inputs, Goal::Report, &progress).0
    }

    /// Like [`check_with_progress`](Self::check_with_progress), and also fills [`Report::whole_pools`].
    pub fn pools(&self, inputs: Vec<Input>, progress: impl Fn(usize, usize) + Sync) -> Report {
        self.run(inputs, Goal::Pools, &progress).0
    }

    /// Checks the inputs, and works out the edits that are safe to make. No file is written yet.
    pub fn fix(&self, inputs: Vec<Input>) -> Fixes {
        let mut checkout = Checkout::default();
        for input in &inputs {
            checkout.add(&input.file.path);
            if let Some(source) = &input.file.source {
                checkout.add(source);
            }
        }
        let (report, mut resolution) = self.run(inputs, Goal::Fix, &|_, _| {});
        resolution.drop_unsafe_writes(&checkout, &report);
        let Resolution { mut changes, mut verdicts } = resolution;
        verdicts.sort_unstable_by_key(|(position, _)| *position);
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        let (mut fixed, mut advice) = (Vec::new(), Vec::new());
        for (position, verdict) in verdicts {
            let finding = report.findings[position].clone();
            match verdict {
                Ok(()) => fixed.push(finding),
                Err(reason) => advice.push(Advice { finding, reason: reason.to_string() }),
            }
        }
        Fixes { report, changes, fixed, advice }
    }

    /// Checks the JSON object of a Kubernetes admission request. On an update, `old` is its earlier
    /// version and its live object. A finding that `old` had too, with the same flagged value, is waived, so that controllers' own writes go through.
    pub fn admit(&self, object: &str, old: Option<&str>) -> Report {
        let given = |json: &str| Input::bytes("object", json).with_origin(Origin::Admission);
        let Some(old) = old else { return self.check(vec![given(object)]) };
        let check = |json: &str| self.check(vec![given(json), given(old).base_of("object"), given(old).live()]);
        let mut report = check(object);
        if !report.findings.is_empty() || !report.errors.is_empty() {
            admission::waive_inherited(&mut report, object, &check(old), old);
            // A controller's own write can bring a new warning, as late initialisation does.
            report.conclude(if self.config.fail_on == FailOn::Never { FailOn::Never } else { FailOn::Error });
        }
        report
    }
}
