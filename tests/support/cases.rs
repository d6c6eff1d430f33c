//! The cases of the built-in policy, and how a user would check each.

use std::fs;

use super::{Dir, project};

pub struct Case {
    /// Such as `plans/eks-versions`.
    pub name: String,
    /// What follows `poolguard check` in its folder.
    pub arguments: String,
}

impl Case {
    pub fn copy(&self) -> Dir {
        Dir::with_case(&self.name)
    }
}

pub fn all() -> Vec<Case> {
    let (root, mut cases) = (project("policies/node-pools/cases"), Vec::new());
    for group in ["changes", "manifests", "plans", "source"] {
        for folder in fs::read_dir(root.join(group)).unwrap() {
            let folder = folder.unwrap().path();
            let first_of = |names: &[&'static str]| names.iter().copied().find(|name| folder.join(name).exists());
            let input = first_of(&["plan.json", "manifest.yaml", "manifest.json", "new"]);
            let mut arguments = input.unwrap_or(".").to_string();
            if let Some(base) = first_of(&["before.yaml", "old"]) {
                arguments += &format!(" --base {base}");
            }
            if let Some(dump) = first_of(&["live.yaml"]) {
                arguments += &format!(" --live {dump}");
            }
            cases.push(Case { name: folder.strip_prefix(&root).unwrap().to_str().unwrap().into(), arguments });
        }
    }
    assert!(cases.len() > 200);
    cases
}
