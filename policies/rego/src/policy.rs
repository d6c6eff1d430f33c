//! A program with what the host gives it: its settings, its `data`, and each document.

use std::path::Path;

use anyhow::Result;
use regorus::Value;
use serde::Deserialize;
use serde_json::json;
use wildmatch::WildMatchPattern;

use crate::exports::poolguard::policy::evaluation;
use crate::program::{Evaluation, NamedRule, Program};
use crate::source::Source;
use crate::{input, machine, pools, types};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    /// Patterns of the packages whose rules run, in which `*` stands for any text.
    namespaces: Vec<String>,
    #[serde(deserialize_with = "input::deserialize")]
    data: Value,
    #[serde(deserialize_with = "input::deserialize")]
    settings: Value,
}

pub struct Policy {
    pub program: Program,
    options: Options,
}

impl Policy {
    pub fn load(options: &str, files: Vec<types::File>) -> Result<Self> {
        let sources = files.into_iter().map(|file| Source { path: file.path, text: file.text });
        Ok(Self { program: Program::load(sources.collect())?, options: serde_json::from_str(options)? })
    }

    pub fn runs(&self, package: &str) -> bool {
        self.options.namespaces.iter().any(|pattern| WildMatchPattern::<'*', '\0'>::new(pattern).matches(package))
    }

    /// Makes `document` the `input`, with its pools and its file in `data`.
    pub fn on_document(&self, file: &str, all: &types::Inventory, document: types::Document) -> Result<Evaluation<'_>> {
        let data = self.data(file, &pools::data(all, &document)?)?;
        Ok(self.program.evaluation(self.program.input(&document.json)?, data))
    }

    /// `data` where there is no document.
    pub fn data_alone(&self) -> Result<Value> {
        self.data("", &json!({"pools": [], "clusters": [], "runs": []}))
    }

    fn data(&self, file: &str, poolguard: &serde_json::Value) -> Result<Value> {
        let path = Path::new(file);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let dir = path.parent().filter(|dir| *dir != "").unwrap_or(Path::new("."));
        let mut poolguard = input::deserialize(poolguard)?;
        poolguard.as_object_mut()?.insert("settings".into(), self.options.settings.clone());
        let mut given = input::deserialize(json!({"conftest": {"file": {"name": name, "dir": dir}}}))?;
        given.as_object_mut()?.insert("poolguard".into(), poolguard);
        Ok(machine::merge(&given, &self.options.data))
    }

    pub fn query(&self, evaluation: &Evaluation, path: &[String]) -> Result<evaluation::Value> {
        let path: Vec<_> = path.iter().map(|key| Value::from(key.as_str())).collect();
        let leads_to = |rule: &NamedRule| rule.path.iter().zip(&path).all(|(ours, asked)| ours == asked);
        if path.is_empty() || !self.program.rules.values().any(leads_to) {
            return Ok(evaluation::Value::NoSuchPath);
        }
        Ok(match evaluation.document(&path)? {
            Value::Undefined => evaluation::Value::Undefined,
            value => evaluation::Value::Json(serde_json::to_string(&value)?),
        })
    }
}
