//! Loaded policies, and one run of them: read, pair, discover, check, decide.

mod catalog;
mod decide;
mod findings;
mod groups;
mod impact;
mod job;
mod load;
mod outcome;
mod pair;
mod pass;
mod policy;
mod query;
mod related;
mod run;
mod secrets;

use std::sync::Arc;

use catalog::Catalog;
use decide::Waivers;
pub use outcome::Outcome;
pub use pair::{Earlier, Named, Outside};
use pair::{Paired, Role};
use policy::Policy;
pub use related::Parsers;
use related::{Focus, Index};
pub use run::{Goal, Run};
pub use secrets::WITHHELD;

use crate::model::choices::Choices;
use crate::model::input::Wanted;
use crate::model::policy::Shipment;
use crate::model::{Error, Message, wit};
use crate::sandbox::Sandbox;

/// Policies that are compiled and configured. It keeps no state between runs.
pub struct Engine {
    choices: Choices,
    pub catalog: Catalog,
    /// Every policy, as the user configured it. In any set, the built-in one is first.
    policies: Vec<Policy>,
    /// For each bundle with locks, its locked rules as the bundle configured them, so that no
    /// setting can keep one from firing.
    locked_sets: Vec<Vec<Policy>>,
    waivers: Waivers,
    pub wanted: Arc<Wanted>,
    parsers: Parsers,
    /// What loading had to say.
    pub notices: Vec<Message>,
    _sandbox: Sandbox,
}

impl Engine {
    pub fn new(
        shipment: &Shipment,
        choices: Choices,
        parsers: Parsers,
        mut notices: Vec<Message>,
    ) -> Result<Self, Error> {
        let sandbox = Sandbox::new(choices.cache.clone());
        let sandbox = sandbox.map_err(|cause| Error::policy("sandbox", format!("{cause:#}")))?;
        let loader = load::Loader::new(&sandbox, shipment, &choices)?;
        let (policies, catalog) = loader.configure_for_user(&mut notices)?;
        let locked_sets = loader.configure_locked_sets(&catalog)?;
        let waivers = Waivers::new(&choices, &catalog)?;
        let wanted = Arc::new(policy::wanted_by(locked_sets.iter().flatten().chain(&policies)));
        Ok(Self { choices, catalog, policies, locked_sets, waivers, wanted, parsers, notices, _sandbox: sandbox })
    }

    /// The user's set first.
    fn sets(&self) -> impl Iterator<Item = &Vec<Policy>> {
        [&self.policies].into_iter().chain(&self.locked_sets)
    }

    /// An input that sees no other, but for the live objects.
    fn focus_alone(&self, input: Named, earlier: &Earlier) -> Focus {
        let live = earlier.live.iter().map(|live| Paired::new(live, Role::Live));
        let inputs = [Paired::new(&input, Role::Current)].into_iter().chain(live).collect();
        Focus { index: self.index(inputs, earlier), at: 0 }
    }

    fn index(&self, inputs: Vec<Paired>, earlier: &Earlier) -> Arc<Index> {
        Index::new(inputs, earlier.cluster.clone(), &self.wanted, self.parsers)
    }

    pub fn claims(&self) -> impl Iterator<Item = &wit::Claim> {
        self.policies.iter().flat_map(|policy| &policy.description.discovers)
    }
}
