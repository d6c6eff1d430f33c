//! What only interpreted policies have: values at paths, and tests of their own.

use super::job::Job;
use super::pair::{Earlier, Named};
use super::pass::Pass;
use super::{Engine, groups, secrets};
use crate::model::Error;
use crate::model::bindings::exports::poolguard::policy::evaluation::{TestResult, Value as Answer};
use crate::model::input::{Scope, View};

impl Engine {
    pub fn answers_queries(&self) -> bool {
        self.policies.iter().any(|policy| policy.program.evaluates())
    }

    /// What each policy that answers queries has at `path`, in one view of the input.
    pub fn query(&self, path: &[String], input: Named, view: View) -> Result<Vec<Answer>, Error> {
        let focus = &self.focus_alone(input, &Earlier::default());
        let failed = |error| {
            Error::policy(path.join("."), if view == View::Masked { error } else { secrets::without_words(error) })
        };
        let groups = groups::gather(&self.policies, &[(focus, Scope::AllRules)]).remove(0);
        let mut job = Job::new(focus, &self.policies, groups);
        let clash = job.clashes.pop();
        let mut pass = Pass::run(&job, view, Vec::new());
        if let Some(error) = clash.or(pass.errors.pop()) {
            return Err(failed(error));
        }
        let mut answers = Vec::new();
        for (at, _) in self.policies.iter().enumerate().filter(|(_, policy)| policy.program.evaluates()) {
            answers
                .push(pass.call_with_input(at, |instance, input| instance.query(path, input)).result.map_err(failed)?);
        }
        Ok(answers)
    }

    pub fn run_policy_tests(&self) -> Result<Vec<TestResult>, Error> {
        let mut tests = Vec::new();
        for policy in self.policies.iter().filter(|policy| policy.program.evaluates()) {
            let results = policy.start(None, false).and_then(|mut instance| instance.run_tests());
            tests.extend(results.map_err(|failure| Error::policy(&policy.name, failure))?);
        }
        Ok(tests)
    }
}
