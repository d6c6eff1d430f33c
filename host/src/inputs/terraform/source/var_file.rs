//! `.tfvars` files, in HCL and in JSON.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::body::Body;
use super::lower::Lowering;
use super::{Item, SourceFile, scan};
use crate::inputs::text::raw_json::JsonError;
use crate::inputs::text::{Text, tree, waivers};
use crate::model::files;

pub struct VarFile {
    pub file: Arc<SourceFile>,
    pub values: Vec<(Arc<str>, Item)>,
}

pub fn is_var_file_name(name: &str) -> bool {
    name.ends_with(".tfvars") || name.ends_with(".tfvars.json")
}

/// Whether Terraform reads a file of this name without being told to.
pub fn is_loaded_by_itself(name: &str) -> bool {
    let name = name.strip_suffix(".json").unwrap_or(name);
    name == "terraform.tfvars" || name.ends_with(".auto.tfvars") && !name.starts_with(".#") && !name.starts_with("._")
}

/// `terraform.tfvars`, `terraform.tfvars.json`, and then `*.auto.tfvars` in the order of their names.
pub fn loaded_by_themselves(root: &Path) -> Vec<PathBuf> {
    let listed =
        fs::read_dir(root).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok());
    let mut names: Vec<_> = listed.filter(|name| is_loaded_by_itself(name)).collect();
    names.sort_by_key(|name| (name.contains(".auto.tfvars"), name.clone()));
    // Reading a pipe would never end.
    names.iter().map(|name| root.join(name)).filter(|path| path.is_file() || !path.exists()).collect()
}

impl VarFile {
    /// The error names the file and the line, and quotes nothing.
    pub fn read(path: &Path) -> Result<Self, String> {
        let text = Text::read(path).map_err(|error| format!("{}: {error}", files::display(path)))?;
        let mut file = SourceFile::new(text, files::has_extension(path, &["json"]));
        if !file.is_json {
            file.waivers = waivers::in_comments(&file.text, &scan::outline(&file.text).unwrap_or_default().comments);
        }
        let file = Arc::new(file);
        let (text, lowering) = (&file.text, Lowering::new(&file, 0..file.text.len()));
        let body = if file.is_json {
            let json = serde_json::from_str::<&serde_json::value::RawValue>(text)
                .map_err(|error| format!("{}: {}", files::display(path), JsonError::from(error)))?;
            let root = tree::parse_json(text, json.get()).map_err(|cause| file.problem(0, &cause.to_string()))?;
            if !json.get().starts_with('{') {
                return Err(file.problem(0, "not an object of variables"));
            }
            Body::from_json(lowering, &root, false)
        } else {
            let parsed = hcl_edit::parser::parse_body(text);
            Body::from_hcl(lowering, &parsed.map_err(|error| file.invalid_hcl(error.location().offset()))?)
        };
        let mut values = Vec::new();
        for entry in body.entries {
            values.push((
                entry.name,
                entry.value.ok_or_else(|| file.problem(entry.span.start, "a block is no variable"))?,
            ));
        }
        Ok(Self { file, values })
    }
}
