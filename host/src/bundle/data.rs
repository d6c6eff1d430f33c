//! JSON and YAML files as Rego's `data`.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::directory;
use crate::inputs::text::Text;
use crate::inputs::text::tree::{self, Syntax};
use crate::model::Error;
use crate::model::files::{self, has_extension};

/// Keys of `data` that the interpreter fills in.
const RESERVED: [&str; 2] = ["poolguard", "conftest"];

pub fn parse(text: &Text) -> Result<Value, Error> {
    let fault = |cause: &dyn ToString| Error::config(files::display(&text.path), cause.to_string());
    let syntax = if has_extension(&text.path, &["json"]) { Syntax::Json } else { Syntax::Yaml };
    let mut values = Vec::new();
    tree::parse(text, syntax, 0..text.len(), |document| values.push(document.root.to_value()))
        .map_err(|error| fault(&error))?;
    values.retain(|value| !value.is_null());
    if values.len() != 1 {
        return Err(fault(&"a data file holds exactly one document"));
    }
    Ok(values.remove(0))
}

/// Objects are merged key by key. Otherwise `over` wins.
pub fn merge(data: &mut Map<String, Value>, over: Map<String, Value>) {
    for (key, value) in over {
        match (data.get_mut(&key), value) {
            (Some(Value::Object(under)), Value::Object(over)) => merge(under, over),
            (_, value) => {
                data.insert(key, value);
            }
        }
    }
}

/// Puts a file's value at the path of its directory, as OPA does.
pub fn mount(data: &mut Map<String, Value>, relative: &Path, text: &Text) -> Result<(), Error> {
    let fault = |message: &str| Err(Error::config(files::display(&text.path), message));
    let directories = relative.iter().rev().skip(1);
    match directories.fold(parse(text)?, |inner, name| json!({name.to_string_lossy(): inner})) {
        Value::Object(own) if RESERVED.iter().any(|key| own.contains_key(*key)) => {
            fault("`data.poolguard` and `data.conftest` are reserved")
        }
        Value::Object(own) => {
            merge(data, own);
            Ok(())
        }
        _ => fault("data at the top level must be an object"),
    }
}

/// The data of `--data`: files, and directories of them.
pub fn read_all(paths: &[PathBuf]) -> Result<Map<String, Value>, Error> {
    let mut data = Map::new();
    for path in paths {
        for entry in directory::walk(path) {
            let entry = entry?;
            if entry.depth() == 0 || has_extension(entry.path(), &["json", "yaml", "yml"]) {
                let text = Text::read(entry.path()).map_err(Error::io(entry.path()))?;
                mount(&mut data, entry.path().strip_prefix(path).unwrap_or(path), &text)?;
            }
        }
    }
    Ok(data)
}
