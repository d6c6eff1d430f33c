//! Rego's values at paths, as OPA's Data API gives them, and its tests.

use serde_json::{Map, Value};

use super::Engine;
use crate::engine::{Named, WITHHELD};
use crate::inputs::reader::Origin;
use crate::inputs::search;
use crate::model::bindings::exports::poolguard::policy::evaluation::Value as Answer;
use crate::model::input::{Gap, Verdict, View};
use crate::{Error, Input};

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
    /// Evaluates the Rego rule or package at `path`, such as `["main", "deny"]`, on one document.
    /// Its text is masked as a finding's is. Waivers and severities do not apply.
    pub fn query(&self, path: &[String], input: Input) -> Result<Query, Error> {
        if !self.inner.answers_queries() {
            return Ok(Query::NoSuchPath);
        }
        let entry = search::verdict(input.with_origin(Origin::Query), &self.readers(&self.config, &self.inner.wanted));
        let document = match entry.verdict {
            Verdict::Input(input) => Named { name: entry.name, input },
            Verdict::NotChecked(Gap::Broken(why) | Gap::Unrendered(why, _)) => {
                return Ok(Query::BadInput(why.to_string()));
            }
            Verdict::Unrelated(_) => return Ok(Query::BadInput("it is no document".into())),
        };
        let masked = self.query_view(path, &document, View::Masked)?;
        if masked == Query::NoSuchPath || !document.input.hides_from(View::Unmasked, &[]) {
            return Ok(masked);
        }
        Ok(match (self.query_view(path, &document, View::Unmasked)?, masked) {
            (Query::Value(decided), Query::Value(shown)) => Query::Value(reconcile(decided, shown)),
            (Query::Value(decided), _) => Query::Value(reconcile(decided, Value::Null)),
            (other, _) => other,
        })
    }

    fn query_view(&self, path: &[String], document: &Named, view: View) -> Result<Query, Error> {
        let mut answers = self.inner.query(path, document.clone(), view)?;
        answers.retain(|answer| !matches!(answer, Answer::NoSuchPath));
        match &answers[..] {
            [] => Ok(Query::NoSuchPath),
            [Answer::Json(json)] => {
                serde_json::from_str(json).map(Query::Value).map_err(|error| Error::policy(path.join("."), error))
            }
            [_] => Ok(Query::Undefined),
            _ => Err(Error::policy(path.join("."), "two bundles define this path")),
        }
    }

    /// Runs the `test_*` rules of the loaded Rego.
    pub fn run_policy_tests(&self) -> Result<Vec<PolicyTest>, Error> {
        let results = self.inner.run_policy_tests()?;
        Ok(results.into_iter().map(|test| PolicyTest { name: test.name, failure: test.failure }).collect())
    }
}

/// Whether the value is true or empty is `decided` with the secrets in view, and its text is `shown` without them.
fn reconcile(decided: Value, shown: Value) -> Value {
    match (decided, shown) {
        (decided, shown) if decided == shown => shown,
        (decided @ (Value::Null | Value::Bool(_)), _) => decided,
        (Value::Array(decided), shown) => {
            let mut items = shown.as_array().filter(|_| !decided.is_empty()).cloned().unwrap_or_default();
            if decided.len() > items.len() {
                items.push(WITHHELD.into());
            }
            items.into()
        }
        (Value::Object(decided), shown) => {
            let mut entries = Map::new();
            for (key, value) in decided {
                // A key that only the secrets bring about may be one of them.
                match shown.get(&key) {
                    Some(shown) => entries.insert(key, reconcile(value, shown.clone())),
                    None => entries.insert(WITHHELD.into(), true.into()),
                };
            }
            entries.into()
        }
        _ => WITHHELD.into(),
    }
}

#[cfg(test)]
mod tests;
