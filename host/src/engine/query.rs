//! What only interpreted policies have: values at paths, and tests of their own.

use serde_json::Value;

use super::Engine;
use super::run::Run;
use crate::input::{Loaded, Unread};
use crate::sandbox::QueryValue;
use crate::{Error, Input, raw_json};

/// The answer to [`Engine::query`].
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

/// The result of a Rego `test_*` rule.
#[derive(Debug)]
#[non_exhaustive]
pub struct PolicyTest {
    /// Its package and name.
    pub name: String,
    /// Why it failed.
    pub failure: Option<String>,
}

impl Engine {
    /// Evaluates the Rego rule or package at `path`, such as `["main", "deny"]`, on one masked
    /// document. Waivers and severities do not apply.
    pub fn query(&self, path: &[String], mut input: Input) -> Result<Query, Error> {
        let set = &self.sets[0];
        if !set.all.iter().any(|policy| policy.program.evaluates()) {
            return Ok(Query::NoSuchPath);
        }
        let loaded = match self.load(&mut input) {
            Ok((Loaded::Documents(documents), _))
                if documents.wholes.len() != 1 || !documents.wholes[0].home.path.is_empty() =>
            {
                return Ok(Query::BadInput("a query takes one document, not a list of them".into()));
            }
            Ok((loaded, _)) => loaded,
            Err(Unread::Broken(why) | Unread::Skipped(why)) => return Ok(Query::BadInput(why)),
            Err(Unread::Unrelated) => return Ok(Query::BadInput("it is no document".into())),
        };
        let mut run = Run::start(set, &loaded, &input.name(), &self.config.limits);
        let failed = |cause| Error::policy(path.join("."), cause);
        run.errors.pop().map_or(Ok(()), |error| Err(failed(error)))?;
        let mut answer = Query::NoSuchPath;
        for at in (0..set.all.len()).filter(|at| set.all[*at].program.evaluates()) {
            answer = match run.call_with_input(at, |instance, input| instance.query(path, input)).0.map_err(failed)? {
                QueryValue::NoSuchPath => continue,
                _ if answer != Query::NoSuchPath => return Err(failed("two bundles define this path".into())),
                QueryValue::Undefined => Query::Undefined,
                QueryValue::Json(json) => Query::Value(raw_json::parse(&json).map_err(failed)?),
            };
        }
        Ok(answer)
    }

    /// Runs the `test_*` rules of the loaded Rego.
    pub fn run_policy_tests(&self) -> Result<Vec<PolicyTest>, Error> {
        let mut tests = Vec::new();
        for policy in self.sets[0].all.iter().filter(|policy| policy.program.evaluates()) {
            let results = policy.start(&self.config.limits, None).and_then(|mut instance| instance.run_tests());
            let results = results.map_err(|cause| Error::policy(&policy.name, cause))?;
            tests.extend(results.into_iter().map(|test| PolicyTest { name: test.name, failure: test.failure }));
        }
        Ok(tests)
    }
}
