//! A set of Rego files with their data, ready to evaluate.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use regorus::{Engine, Value};
use serde::Deserialize;
use serde_json::json;

use crate::exports::poolguard::policy::evaluation;
use crate::{builtins, log, pools, rewrite, syntax, types};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    /// The packages whose rules run; all of them if absent.
    namespaces: Option<Vec<String>>,
    data: serde_json::Map<String, serde_json::Value>,
    settings: serde_json::Value,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleName {
    pub package: String,
    pub name: String,
}

impl RuleName {
    pub fn id(&self) -> String {
        format!("{}.{}", self.package, self.name)
    }
}

pub struct Program {
    engine: Engine,
    options: Options,
    /// Every rule that is not a function.
    pub rules: BTreeSet<RuleName>,
    /// What `data` holds beyond the user's files. Changing it makes regorus prepare again.
    context: serde_json::Value,
}

impl Program {
    pub fn load(options: &str, files: Vec<types::File>) -> Result<Self> {
        let mut engine = Engine::new();
        // As in OPA, a builtin that is given a wrong type is undefined.
        engine.set_strict_builtin_errors(false);
        engine.set_gather_prints(true);
        engine.set_policy_length_config(syntax::NO_LENGTH_LIMITS);
        builtins::add_to(&mut engine)?;
        let parsed =
            files.iter().map(|file| syntax::File::parse(&file.path, &file.text)).collect::<Result<Vec<_>>>()?;
        let mut rules = BTreeSet::new();
        for (file, text) in parsed.iter().zip(rewrite::all(&parsed)?) {
            engine.set_rego_v0(!file.module.rego_v1);
            let package = engine.add_policy(file.path().into(), text)?.trim_start_matches("data.").to_owned();
            let heads = engine.get_modules().last().into_iter().flat_map(|module| &module.policy);
            let values = heads.map(|rule| syntax::Head::of(rule)).filter(|head| head.arity.is_none());
            rules.extend(values.map(|head| RuleName { package: package.clone(), name: head.name.into() }));
        }
        let options = serde_json::from_str(options)?;
        let mut program = Self { engine, options, rules, context: json!(null) };
        program.set_context("", json!({"pools": [], "clusters": [], "runs": []}))?;
        // Preparing finds unsafe variables and the like before any input is read.
        program.engine.eval_query("true".into(), false)?;
        Ok(program)
    }

    pub fn runs(&self, package: &str) -> bool {
        self.options.namespaces.as_ref().is_none_or(|names| names.iter().any(|name| name == package))
    }

    /// Makes `document` the `input`, with its pools and its file in `data`.
    pub fn bind(&mut self, file: &str, inventory: &types::Inventory, document: types::Document) -> Result<()> {
        self.set_context(file, pools::data(inventory, &document)?)?;
        // regorus's own JSON reader takes less memory, but refuses more than 32 levels of nesting.
        if self.engine.set_input_json(&document.json).is_err() {
            self.engine.set_input(to_value(serde_json::from_str(&document.json)?)?);
        }
        Ok(())
    }

    fn set_context(&mut self, file: &str, mut poolguard: serde_json::Value) -> Result<()> {
        poolguard["settings"] = self.options.settings.clone();
        let path = Path::new(file);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let dir = path.parent().filter(|dir| *dir != "").unwrap_or(Path::new("."));
        let context = json!({
            "conftest": {"file": {"name": name, "dir": dir}},
            "poolguard": poolguard,
        });
        if context != self.context {
            self.engine.clear_data();
            self.engine.add_data(Value::deserialize(&context)?)?;
            self.engine.add_data(Value::deserialize(&self.options.data)?)?;
            self.context = context;
        }
        Ok(())
    }

    pub fn eval(&mut self, rule: &RuleName) -> Result<Value> {
        self.engine.eval_rule(format!("data.{}", rule.id()))
    }

    pub fn query(&mut self, path: &[String]) -> Result<evaluation::Value> {
        let leads_to = |rule: &RuleName| rule.id().split('.').zip(path).all(|(ours, asked)| ours == asked);
        if path.is_empty() || !self.rules.iter().any(leads_to) {
            return Ok(evaluation::Value::NoSuchPath);
        }
        let steps: String = path.iter().map(|step| format!("[{}]", json!(step))).collect();
        let results = self.engine.eval_query(format!("value := data{steps}"), false)?;
        Ok(match results.result.first().map(|result| &result.bindings["value"]) {
            None | Some(Value::Undefined) => evaluation::Value::Undefined,
            Some(value) => evaluation::Value::Json(serde_json::to_string(value)?),
        })
    }

    pub fn flush_prints(&mut self) {
        for line in self.engine.take_prints().unwrap_or_default() {
            log::debug(&line);
        }
    }
}

fn to_value(json: serde_json::Value) -> Result<Value> {
    Ok(match json {
        serde_json::Value::Array(items) => items.into_iter().map(to_value).collect::<Result<Vec<_>>>()?.into(),
        serde_json::Value::Object(entries) => {
            let entries = entries.into_iter().map(|(key, value)| Ok((Value::from(key), to_value(value)?)));
            entries.collect::<Result<BTreeMap<_, _>>>()?.into()
        }
        scalar => Value::deserialize(scalar)?,
    })
}
