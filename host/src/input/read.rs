//! Tells a plan from manifests, and both from files that are neither.

use std::path::Path;
use std::sync::Arc;

use super::{Documents, Input, Loaded, mistakes};
use crate::plan::Plan;
use crate::text::{self, Text};
use crate::{files, raw_json};

/// What the loaded policies want of an input.
pub struct Needs<'a> {
    pub resource_type: &'a (dyn Fn(&str) -> bool + Sync),
    pub documents: bool,
    pub terraform_data_dir: Option<&'a Path>,
}

pub enum Unread {
    Unrelated,
    /// Worth telling the user about, but no error in a directory.
    Skipped(String),
    Broken(String),
}

fn mentions(text: &str, word: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some()
}

impl Input {
    /// Reads the input. A message beside it is about documents in it that could not be checked.
    pub(crate) fn load(&mut self, needs: &Needs) -> Result<(Loaded, Option<String>), Unread> {
        let root = self.source.clone().or_else(|| self.is_file.then(|| files::directory_of(&self.path).into()));
        if let Some(source) = self.source.as_ref().filter(|source| !source.is_dir()) {
            return Err(Unread::Broken(format!("its source, `{}`, is not a directory", source.display())));
        }
        let text = match self.bytes.take() {
            Some(bytes) if bytes.len() as u64 > text::MAX_BYTES => Err(files::too_large(text::MAX_BYTES)),
            Some(bytes) => Ok(Text::new(&self.path, bytes)),
            None => Text::read(&self.path),
        };
        let text = Arc::new(text.map_err(|error| Unread::Broken(error.to_string()))?);
        if self.is_found && !needs.documents && !self.is_candidate(&text) {
            return Err(Unread::Unrelated);
        }
        let loaded = mistakes::in_chart(self, &text).map_or_else(|| self.parse(&text, root.as_deref(), needs), Err);
        loaded.map_err(|unread| {
            let mistake = matches!(unread, Unread::Broken(_)).then(|| mistakes::in_text(self, &text)).flatten();
            match mistake.unwrap_or(unread) {
                Unread::Skipped(why) if !self.is_found => Unread::Broken(why),
                Unread::Broken(why) if self.is_found => {
                    Unread::Broken(format!("{why} (`exclude` in poolguard.toml leaves a file out)"))
                }
                unread => unread,
            }
        })
    }

    fn is_named_like_a_plan(&self) -> bool {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        self.has_extension(&["json"]) && stem.split(['.', '-', '_']).any(|word| matches!(word, "plan" | "tfplan"))
    }

    /// Whether a file that does not parse would have been a plan or a manifest.
    fn is_candidate(&self, text: &str) -> bool {
        let terraforms = ["\"format_version\"", "\"resource_changes\"", "\"terraform.ui\"", "\"tofu.ui\""];
        // Azure's templates and editors' snippets are JSON with comments, and have an `apiVersion` too.
        let is_other_json =
            || self.has_extension(&["json"]) && (!mentions(text, "\"kind\"") || mentions(text, "deploymentTemplate"));
        terraforms.iter().any(|word| mentions(text, word))
            || mentions(text, "apiVersion") && !is_other_json()
            || self.is_named_like_a_plan()
            || text.starts_with("PK")
    }

    fn parse(&self, text: &Arc<Text>, root: Option<&Path>, needs: &Needs) -> Result<(Loaded, Option<String>), Unread> {
        if is_binary(text) {
            return Err(Unread::Broken(
                "not text: expected JSON or YAML in UTF-8, or UTF-16 with a byte order mark".into(),
            ));
        }
        if let Some(plan) = self.parse_plan(text, root, needs).map_err(Unread::Broken)? {
            return Ok((Loaded::Plan(Arc::new(plan)), None));
        }
        let opens_like_json = text.trim_start().starts_with(['{', '[']);
        let is_json = match self.has_extension(&["yaml", "yml"]) {
            true => opens_like_json && raw_json::values(text).all(|value| value.is_ok()),
            false => opens_like_json || self.has_extension(&["json"]),
        };
        let documents = Documents::read(Arc::clone(text), is_json, self.is_admission, needs).map_err(Unread::Broken)?;
        let is_failed_plan = self.is_named_like_a_plan();
        let unrelated = |why: &str| match self.is_found {
            true if is_failed_plan => Err(Unread::Skipped(why.into())),
            true => Err(Unread::Unrelated),
            false => Err(Unread::Broken(why.into())),
        };
        match (documents.defect.as_ref().or(documents.mistake.as_ref()), documents.first_stray) {
            (Some(why), _) if is_failed_plan || documents.defect.is_some() && mentions(text, "apiVersion") => {
                Err(Unread::Broken(why.clone()))
            }
            (Some(why), _) => Err(Unread::Skipped(why.clone())),
            _ if is_failed_plan && text.trim().is_empty() => Err(Unread::Broken("it is empty".into())),
            _ if documents.is_empty() => unrelated("it is empty"),
            (_, Some(_)) if needs.documents && documents.holds_collection => {
                Ok((Loaded::Documents(documents.into()), None))
            }
            (_, Some(_)) if documents.objects.is_empty() => {
                unrelated("neither a Terraform plan (`terraform show -json`) nor a Kubernetes manifest")
            }
            (_, stray) => {
                let line = stray.filter(|_| !self.is_found).map(|offset| text.position(offset).line);
                let unchecked = line.map(|line| {
                    format!("the document at line {line} has no `apiVersion` and `kind`, so it was not checked")
                });
                Ok((Loaded::Documents(documents.into()), unchecked))
            }
        }
    }

    fn parse_plan(&self, text: &Arc<Text>, root: Option<&Path>, needs: &Needs) -> Result<Option<Plan>, String> {
        let json = text.trim();
        if self.is_admission || !json.starts_with('{') || !mentions(json, "\"format_version\"") {
            return Ok(None);
        }
        let has_plan_keys =
            || ["planned_values", "resource_changes"].iter().any(|key| raw_json::field(json, key).is_some());
        match Plan::read(Arc::clone(text), root, needs.terraform_data_dir) {
            Ok(plan) if plan.types().next().is_some() || has_plan_keys() => plan.validate().map(|()| Some(plan)),
            Err(error)
                if error.to_string().starts_with("trailing characters") && mentions(json, "\"planned_values\"") =>
            {
                Err(format!("more text follows the plan at line {}; keep each plan in a file of its own", error.line()))
            }
            Err(error) if error.is_data() && has_plan_keys() => {
                Err(format!("not a valid plan: {}", raw_json::describe(&error)))
            }
            _ => Ok(None),
        }
    }
}

fn is_binary(text: &str) -> bool {
    text.bytes().take(1 << 10).any(|byte| byte == 0)
}
