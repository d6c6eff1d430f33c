//! Loaded policies, and the run of one check: read, discover, check, decide.

mod admission;
mod catalog;
mod findings;
mod load;
mod policy;
mod query;
mod run;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use catalog::{Catalog, Provider, Rule};
pub use findings::Judged;
use policy::Policies;
pub use query::{PolicyTest, Query};

use crate::decide::inline::Comment;
use crate::decide::{Baseline, Decisions, Waivers};
use crate::fix::Proposals;
use crate::input::{self, Loaded, Needs, Unread};
use crate::sandbox::Sandbox;
use crate::{Config, Error, Fixes, Input, Message, Pool, Report, parallel};

/// Freeing an input of this size takes long enough to leave to another thread.
const FREE_ASIDE_FROM: usize = 4 << 20;

/// Policies that are compiled and configured. It keeps no state between checks, so threads can
/// share it.
pub struct Engine {
    config: Config,
    catalog: Catalog,
    /// Every policy, as the user configured it. Then, for each bundle with locks, its locked rules
    /// as the bundle configured them, so that no setting can keep one from firing.
    sets: Vec<Policies>,
    waivers: Waivers,
    baseline: Option<Baseline>,
    notices: Vec<Message>,
    _sandbox: Sandbox,
}

/// What came of one input, before waivers.
#[derive(Default)]
struct Outcome {
    name: String,
    was_read: bool,
    skipped: Option<String>,
    errors: Vec<String>,
    notices: Vec<String>,
    debug: Vec<String>,
    unrecognised: Vec<String>,
    pools: Vec<Pool>,
    findings: Vec<Judged>,
    comments: Vec<Arc<Comment>>,
    proposals: Proposals,
}

impl Engine {
    /// Loads, verifies and configures every policy. It may pull bundles and write the lock file.
    pub fn new(config: Config) -> Result<Self, Error> {
        let sandbox = Sandbox::new(config.cache.clone()).map_err(|cause| Error::policy("sandbox", cause))?;
        let mut notices = Vec::new();
        let (catalog, sets) = load::load(&sandbox, &config, &mut notices)?;
        let waivers = Waivers::new(&config, &catalog)?;
        let baseline = config.baseline.as_deref().map(Baseline::read).transpose()?;
        Ok(Self { config, catalog, sets, waivers, baseline, notices, _sandbox: sandbox })
    }

    /// Every rule of every policy, those that are off too.
    pub fn rules(&self) -> &[Rule] {
        &self.catalog.rules
    }

    /// What the loaded policies can find pools in.
    pub fn providers(&self) -> Vec<Provider> {
        self.sets[0].all.iter().flat_map(Provider::of).collect()
    }

    /// What loading had to say. Each report repeats it.
    pub fn notices(&self) -> &[Message] {
        &self.notices
    }

    /// Checks the inputs side by side. What could not be checked is in [`Report::errors`].
    pub fn check(&self, inputs: Vec<Input>) -> Report {
        self.check_with_progress(inputs, |_, _| {})
    }

    /// Like [`check`](Self::check), and tells `progress` how many files are done, of how many.
    pub fn check_with_progress(&self, inputs: Vec<Input>, progress: impl Fn(usize, usize) + Sync) -> Report {
        self.run(inputs, None, &progress)
    }

    /// Checks the inputs, and works out the edits that are safe to make. No file is written yet.
    pub fn fix(&self, inputs: Vec<Input>) -> Fixes {
        let mut proposals = Proposals::default();
        let report = self.run(inputs, Some(&mut proposals), &|_, _| {});
        proposals.resolve(report)
    }

    fn run(
        &self,
        inputs: Vec<Input>,
        mut proposals: Option<&mut Proposals>,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Report {
        let mut report = Report::new(Arc::clone(&self.catalog.rules), self.notices.clone());
        let searched: Vec<_> = inputs.iter().filter(|input| !input.is_found).map(Input::name).collect();
        let is_search = inputs.is_empty() || !searched.is_empty();
        let mut inputs = input::expand(inputs, &self.config, &mut report);
        // An excluded stack still has a say in whether a module that it shares is fixed.
        inputs.retain(|input| !input.is_excluded || self.catalog.has_locks() || proposals.is_some());
        let (done, total, is_fixing) = (AtomicUsize::new(0), inputs.len(), proposals.is_some());
        progress(0, total);
        let outcomes = parallel::map(inputs, |input| {
            let outcome = self.check_one(input, is_fixing);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
            outcome
        });
        let mut decisions = Decisions::new(&self.config, &self.catalog, &self.waivers, self.baseline.as_ref());
        for mut outcome in outcomes {
            let about = |message| Message::new(&outcome.name, message);
            report.errors.extend(outcome.errors.into_iter().map(about));
            report.notices.extend(outcome.notices.into_iter().map(about));
            report.skipped.extend(outcome.skipped.map(about));
            report.unrecognised.extend(outcome.unrecognised.into_iter().map(about));
            report.debug.extend(outcome.debug.into_iter().map(about));
            if outcome.was_read {
                decisions.begin(&outcome.name, &outcome.comments);
                for judged in outcome.findings {
                    if decisions.decide(judged.finding, &judged.waivers, &mut report) {
                        outcome.proposals.add(judged.proposal, report.findings.len() - 1);
                    }
                }
                proposals.iter_mut().for_each(|all| all.append(&mut outcome.proposals));
                report.pools.append(&mut outcome.pools);
                report.inputs.push(outcome.name);
            }
        }
        decisions.finish(&mut report);
        if is_search && report.inputs.is_empty() && report.errors.is_empty() {
            let message = "found no plan (`terraform show -json`) and no Kubernetes manifest to check";
            report.errors.push(Message::new(searched.join(", "), message));
        }
        report.conclude(self.config.fail_on);
        report
    }

    fn load(&self, input: &mut Input) -> Result<(Loaded, Option<String>), Unread> {
        input.load(&Needs {
            resource_type: &|kind| self.sets.iter().any(|set| set.wants(kind)),
            documents: self.sets.iter().any(Policies::wants_documents),
            terraform_data_dir: self.config.terraform_data_dir.as_deref(),
        })
    }

    fn check_one(&self, mut input: Input, is_fixing: bool) -> Outcome {
        let mut outcome = Outcome { name: input.name(), ..Outcome::default() };
        match self.load(&mut input) {
            Ok((loaded, unchecked)) => {
                outcome.was_read = true;
                outcome.errors.extend(unchecked);
                self.judge(&loaded, &input, is_fixing, &mut outcome);
                if loaded.size() >= FREE_ASIDE_FROM {
                    rayon::spawn(|| drop(loaded));
                }
            }
            Err(_) if input.is_excluded && !self.catalog.has_locks() => {}
            Err(Unread::Unrelated) => {}
            Err(Unread::Skipped(why)) => outcome.skipped = Some(why),
            Err(Unread::Broken(why)) => outcome.errors.push(why),
        }
        outcome
    }
}
