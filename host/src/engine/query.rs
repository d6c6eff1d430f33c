//! What only interpreted policies have: values at paths, and tests of their own.

use serde_json::Value;

use super::pair::{Earlier, Named};
use super::pass::{Job, Pass};
use super::related::Focus;
use super::{Engine, groups, secrets};
use crate::model::Error;
use crate::model::bindings::exports::poolguard::policy::evaluation::Value as Answer;
use crate::model::input::{Scope, View};

/// The answer to [`Engine::query`](crate::Engine::query).
#[derive(Debug, PartialEq)]
pub enum Query {
    /// The value at the path.
    Value(Value),
    /// A rule is there, and has no value for this input.
    Undefined,
    /// No loaded policy has a rule there.
    NoSuchPath,
    /// The input could not be read, for this reason.
    BadInput(String),
}

/// The result of a test that a policy brings along.
#[derive(Debug)]
#[non_exhaustive]
pub struct PolicyTest {
    /// Its package and name.
    pub name: String,
    /// Why it failed.
    pub failure: Option<String>,
}

impl Engine {
    pub fn answers_queries(&self) -> bool {
        self.policies.all.iter().any(|policy| policy.program.evaluates())
    }

    /// The value at `path`. Where secrets change it, it is given as far as that shows none of them.
    pub fn query(&self, path: &[String], input: Named) -> Result<Query, Error> {
        let focus = &self.focus_alone(input, &Earlier::default());
        let masked = self.query_view(path, focus, View::Masked)?;
        if masked == Query::NoSuchPath || !focus.hides_from(View::Unmasked, &[]) {
            return Ok(masked);
        }
        Ok(match (self.query_view(path, focus, View::Unmasked)?, masked) {
            (Query::Value(decided), Query::Value(shown)) => Query::Value(secrets::reconcile_values(decided, shown)),
            (Query::Value(decided), _) => Query::Value(secrets::reconcile_values(decided, Value::Null)),
            (other, _) => other,
        })
    }

    fn query_view(&self, path: &[String], focus: &Focus, view: View) -> Result<Query, Error> {
        let failed = |error| {
            Error::policy(path.join("."), if view == View::Masked { error } else { secrets::without_words(error) })
        };
        let (policies, mut errors) = (&self.policies.all, Vec::new());
        let routes = self.policies.route(focus, &mut errors);
        let (limits, is_whole) = (&self.choices.limits, self.policies.reads_whole_pools());
        let groups = &groups::gather(&self.policies, limits, &[(focus, Scope::AllRules)])[0];
        let job = Job { focus, policies, routes: &routes, limits, is_whole, groups };
        let mut pass = Pass::discover(job, view).check(Vec::new());
        if let Some(error) = errors.pop().or(pass.errors.pop()) {
            return Err(failed(error));
        }
        let mut answers = Vec::new();
        for at in (0..policies.len()).filter(|at| policies[*at].program.evaluates()) {
            match pass.call_with_input(at, |instance, input| instance.query(path, input)).result.map_err(failed)? {
                Answer::NoSuchPath => {}
                Answer::Undefined => answers.push(Query::Undefined),
                Answer::Json(json) => {
                    let value = serde_json::from_str(&json).map_err(|error| Error::policy(path.join("."), error))?;
                    answers.push(Query::Value(value));
                }
            }
        }
        if answers.len() > 1 {
            return Err(Error::policy(path.join("."), "two bundles define this path"));
        }
        Ok(answers.pop().unwrap_or(Query::NoSuchPath))
    }

    pub fn run_policy_tests(&self) -> Result<Vec<PolicyTest>, Error> {
        let mut tests = Vec::new();
        for policy in self.policies.all.iter().filter(|policy| policy.program.evaluates()) {
            let results = policy.start(&self.choices.limits, None, false).and_then(|mut instance| instance.run_tests());
            let results = results.map_err(|failure| Error::policy(&policy.name, failure))?;
            tests.extend(results.into_iter().map(|test| PolicyTest { name: test.name, failure: test.failure }));
        }
        Ok(tests)
    }
}
