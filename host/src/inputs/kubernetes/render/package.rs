//! Kustomizations and charts, and the files that each is made from.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use super::super::{kustomize, unparsed};
use crate::inputs::text::Text;
use crate::inputs::text::tree::{self, Node, Syntax};
use crate::model::files;
use crate::model::input::Wanted;

const CHART: &str = "Chart.yaml";
/// The keys of a kustomization that list files of objects, or other kustomizations. Later ones go over earlier ones.
const LISTS: [&str; 3] = ["components", "resources", "bases"];

#[derive(Default)]
pub struct Package {
    /// Its kustomization or `Chart.yaml`.
    pub file: PathBuf,
    /// It is a Kustomize component or a library chart, which only others can render.
    pub is_part: bool,
    /// The files of the packages that it takes in, directly or not.
    pub uses: FxHashSet<PathBuf>,
    /// Files of whole objects, or templates.
    pub resources: Vec<PathBuf>,
    /// Those that are applied last come first.
    pub patches: Vec<PathBuf>,
    /// The files that say how to render it.
    pub settings: Vec<PathBuf>,
    /// It takes in something that is not here to read.
    is_opaque: bool,
}

/// The file that makes `directory` a package.
pub fn file_in(directory: &Path) -> Option<PathBuf> {
    let chart = Some(directory.join(CHART)).filter(|chart| chart.is_file());
    Some(files::tidy(&kustomize::file_in(directory).or(chart)?))
}

fn strings<'a>(list: Option<&'a Node<'a>>) -> impl Iterator<Item = &'a str> {
    list.into_iter().flat_map(Node::items).filter_map(Node::as_str)
}

impl Package {
    pub fn read(file: &Path) -> Self {
        let mut package = Self { file: file.into(), ..Self::default() };
        package.add(file);
        package
    }

    pub fn is_chart(&self) -> bool {
        self.file.ends_with(CHART)
    }

    pub fn directory(&self) -> &Path {
        files::directory_of(&self.file)
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.settings.iter().chain(&self.patches).chain(&self.resources)
    }

    pub fn may_hold(&self, wanted: &Wanted) -> bool {
        let names_wanted =
            |text: Text| unparsed::names_wanted_type(&text, wanted) || kustomize::patches_wanted_type(&text, wanted);
        self.is_opaque || wanted.documents || self.files().any(|file| Text::read(file).map_or(true, names_wanted))
    }

    fn take_in(&mut self, file: PathBuf) {
        // Links can lead in a circle, under ever longer names.
        let is_known = |known: &PathBuf| same_file::is_same_file(known, &file).unwrap_or(true);
        let is_linked = file.ancestors().any(Path::is_symlink);
        if !(is_linked && self.uses.iter().any(is_known)) && self.uses.insert(file.clone()) {
            self.add(&file);
        }
    }

    fn add(&mut self, file: &Path) {
        self.settings.push(file.into());
        let text = Text::read(file).ok();
        let Some(root) = text.as_ref().and_then(|text| tree::parse_one(text, Syntax::Yaml, 0..text.len()).ok()) else {
            // The renderer will say what is wrong with it.
            self.is_opaque = true;
            return;
        };
        let is = |key, value| root.get(key).and_then(Node::as_str) == Some(value);
        self.is_part |= file == self.file && (is("kind", "Component") || is("type", "library"));
        if file.ends_with(CHART) {
            self.add_chart(files::directory_of(file), &root);
        } else {
            self.add_kustomization(files::directory_of(file), &root);
        }
    }

    fn add_kustomization(&mut self, directory: &Path, root: &Node) {
        let patches: Vec<_> = kustomize::patch_files(root, directory).filter(|path| path.is_file()).collect();
        self.patches.extend(patches.into_iter().rev());
        for listed in LISTS.into_iter().flat_map(|key| strings(root.get(key))) {
            let path = files::tidy(&directory.join(listed));
            if path.is_file() {
                self.resources.push(path);
            } else if let Some(file) = kustomize::file_in(&path) {
                self.take_in(file);
            } else {
                self.is_opaque = true;
            }
        }
    }

    fn add_chart(&mut self, directory: &Path, root: &Node) {
        let within = |name: &str| files::tidy(&directory.join(name));
        self.settings.extend(Some(within("values.yaml")).filter(|values| values.is_file()));
        let templates = WalkDir::new(within("templates")).follow_links(true).sort_by_file_name().into_iter().flatten();
        self.resources.extend(templates.map(walkdir::DirEntry::into_path).filter(|path| path.is_file()));
        let mut subcharts: Vec<_> =
            std::fs::read_dir(within("charts")).into_iter().flatten().flatten().map(|it| it.path()).collect();
        self.is_opaque |= subcharts.iter().any(|path| files::has_extension(path, &["tgz"]));
        for dependency in root.get("dependencies").into_iter().flat_map(Node::items) {
            let repository = dependency.get("repository").and_then(Node::as_str).unwrap_or_default();
            match repository.strip_prefix("file://") {
                Some(path) => subcharts.push(within(path)),
                None => self.is_opaque |= !repository.is_empty(),
            }
        }
        for file in subcharts.iter().map(|subchart| subchart.join(CHART)).filter(|file| file.is_file()) {
            self.take_in(file);
        }
    }
}
