//! What is special about a policy in Rego: its `data`, and which of its packages run.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::{Bundle, data};
use crate::config::Config;
use crate::model::pattern::Patterns;
use crate::model::policy::{ConfiguredBy, Script};
use crate::model::{Error, Message, wit};

const NO_RULE: &str = "it has no `deny`, `violation` or `warn`";

pub struct Rego {
    name: String,
    origin: String,
    own_data: Map<String, Value>,
    user_data: Map<String, Value>,
    /// Patterns of the packages to run. With none, `main` runs.
    namespaces: Vec<String>,
    may_be_idle: bool,
}

impl Rego {
    pub fn new(bundle: &Bundle, config: &Config, user_data: Map<String, Value>) -> Result<Self, Error> {
        let namespaces = match &bundle.manifest {
            // The user's choice of packages could leave a locked rule out.
            Some(manifest) if !manifest.namespaces.is_empty() || !manifest.locked.is_empty() => &manifest.namespaces,
            _ => &config.namespaces,
        };
        Ok(Self {
            name: bundle.manifest.as_ref().map_or("rego", |manifest| &manifest.name).into(),
            origin: bundle.origin.clone(),
            own_data: bundle.data()?,
            user_data,
            namespaces: namespaces.clone(),
            may_be_idle: config.allow_idle_rego,
        })
    }

    fn running(&self) -> Vec<&str> {
        if self.namespaces.is_empty() { vec!["main"] } else { self.namespaces.iter().map(String::as_str).collect() }
    }
}

fn package(rule: &wit::Rule) -> &str {
    rule.id.rsplit_once('.').unwrap_or_default().0
}

impl Script for Rego {
    fn name(&self) -> &str {
        &self.name
    }

    fn settings(&self, own: Map<String, Value>, by: ConfiguredBy) -> Value {
        let mut data = self.own_data.clone();
        if by == ConfiguredBy::User {
            data::merge(&mut data, self.user_data.clone());
        }
        json!({"namespaces": self.running(), "data": data, "settings": own})
    }

    fn choose_rules(&self, rules: &mut Vec<wit::Rule>) -> Result<Option<Message>, Error> {
        let wanted = Patterns::new(self.running());
        let packages: BTreeSet<_> = rules.iter().map(|rule| package(rule).to_owned()).collect();
        let (running, idle): (Vec<_>, Vec<_>) = packages.into_iter().partition(|package| wanted.matches(package));
        rules.retain(|rule| wanted.matches(package(rule)));

        let left_out = format!("the rules of `{}` do not run; choose packages with `--namespace`", idle.join("`, `"));
        if running.is_empty() && !self.may_be_idle {
            let why = if idle.is_empty() { NO_RULE } else { &left_out };
            return Err(Error::policy(&self.origin, format!("no rule would run: {why}")));
        }
        if running.is_empty() && idle.is_empty() {
            return Ok(Some(Message::new(&self.origin, format!("{NO_RULE}, so it only answers queries"))));
        }
        let names_a_missing_one = self.namespaces.iter().any(|name| !name.contains('*') && !running.contains(name));
        if !idle.is_empty() && (self.namespaces.is_empty() || names_a_missing_one) {
            return Ok(Some(Message::new(&self.origin, left_out)));
        }
        Ok(None)
    }
}
