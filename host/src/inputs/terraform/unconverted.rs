//! Plans as Terraform saves them. Each is fine only if its JSON lies beside it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::mistakes::Mistake;
use crate::inputs::reader::{Asked, File, broken};
use crate::inputs::text::lock;
use crate::model::files;
use crate::model::input::{Entry, Verdict};

#[derive(Default)]
pub struct Unconverted(Mutex<BTreeMap<PathBuf, Directory>>);

#[derive(Default)]
struct Directory {
    /// The stem of each plan that is JSON.
    plans: Vec<String>,
    saved: BTreeMap<PathBuf, (File, Mistake)>,
}

/// `prod` of `prod.tfplan` and of `prod.tfplan.json`.
fn stem(path: &Path) -> String {
    path.file_prefix().unwrap_or_default().to_string_lossy().into()
}

impl Unconverted {
    fn with_directory(&self, file: &File, change: impl FnOnce(&mut Directory)) {
        change(lock(&self.0).entry(files::tidy(files::directory_of(&file.path))).or_default());
    }

    pub fn add_plan(&self, file: &File) {
        self.with_directory(file, |directory| directory.plans.push(stem(&file.path)));
    }

    pub fn add_saved(&self, file: &File, mistake: Mistake) {
        if file.asked == Asked::BySearch {
            self.with_directory(file, |directory| {
                _ = directory.saved.insert(file.path.clone(), (file.clone(), mistake))
            });
        }
    }

    pub fn verdicts(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for Directory { mut plans, saved } in std::mem::take(&mut *lock(&self.0)).into_values() {
            let mut stems: Vec<_> = saved.keys().map(|path| stem(path)).collect();
            stems.sort();
            plans.sort();
            // `tfplan` and `plan.json` belong together, but `dev.json` is no stand-in for `prod.tfplan`
            // if `dev.tfplan` is there too.
            let spare_plans = plans.iter().filter(|plan| stems.binary_search(plan).is_err()).count();
            let unmatched = stems.iter().filter(|stem| plans.binary_search(stem).is_err()).count();
            for (file, mistake) in saved.into_values() {
                let is_converted = spare_plans >= unmatched || plans.binary_search(&stem(&file.path)).is_ok();
                entries.push(file.entry(if is_converted { Verdict::Unrelated(None) } else { broken(mistake) }));
            }
        }
        entries
    }
}
