//! From what Helm rendered back to the templates, which it names in a comment above each document.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::super::locate::site_of;
use super::super::manifests::Manifests;
use super::{Package, Sources, start_of};
use crate::inputs::text::attribute::{self, Step};
use crate::inputs::text::place::location;
use crate::inputs::text::{Text, line_end, span_of, waivers};
use crate::model::input::{Place, Spot};
use crate::model::waiver::Comment;
use crate::model::{Location, files};

const MARK: &str = "---\n# Source: ";

pub struct Templates {
    chart: PathBuf,
    /// Where each document starts in the output, and its template, unless that is in an archive.
    documents: Vec<(usize, Option<Arc<Text>>)>,
    /// The waiver comments, by their offset in the output.
    comments: FxHashMap<usize, Arc<Comment>>,
}

impl Templates {
    pub fn of(package: &Package, rendered: &Manifests) -> Self {
        let mut texts: FxHashMap<_, _> = package.resources.iter().map(|path| (path.clone(), None)).collect();
        let (output, mut documents) = (&rendered.text, Vec::new());
        for (start, _) in output.match_indices(MARK) {
            let named = &output[start + MARK.len()..line_end(output, start + MARK.len())];
            // The first part is the chart's name, which need not be its directory's.
            let path = files::tidy(&package.directory().join(named.split_once('/').unwrap_or_default().1));
            let text = texts
                .get_mut(&path)
                .and_then(|text| text.get_or_insert_with(|| Text::read(&path).ok().map(Arc::new)).clone());
            documents.push((start, text));
        }
        let mut templates = Self { chart: package.file.clone(), documents, comments: FxHashMap::default() };
        for comment in &rendered.comments {
            let words = output[comment.offset..line_end(output, comment.offset)].trim_end();
            let written = templates.at(comment.offset).and_then(|template| {
                let start = template.find(words)?;
                waivers::in_comments(template, std::slice::from_ref(&(start..start + words.len()))).pop()
            });
            templates.comments.insert(comment.offset, written.unwrap_or(Arc::clone(comment)));
        }
        templates
    }

    fn at(&self, offset: usize) -> Option<&Text> {
        let before = self.documents.partition_point(|(start, _)| *start < offset);
        self.documents[..before].last()?.1.as_deref()
    }
}

impl Sources for Templates {
    fn relocate(&self, rendered: &Manifests, spots: &[Spot], places: &mut [Place]) {
        for (spot, place) in spots.iter().zip(places) {
            let template = site_of(rendered, spot).and_then(|site| self.at(site.document.end));
            let kind = spot.subject.resource.and_then(|id| rendered.objects[id as usize].kind.rsplit('/').next());
            place.location = Some(match template {
                Some(template) => deepest_key(template, kind.unwrap_or_default(), &attribute::parse(spot.path)),
                None => start_of(&self.chart),
            });
            for comment in &mut place.comments {
                *comment = Arc::clone(self.comments.get(&comment.offset).unwrap_or(comment));
            }
        }
    }

    fn comments(&self) -> Vec<Arc<Comment>> {
        let mut comments: Vec<_> = self.comments.values().cloned().collect();
        comments.sort_by(|a, b| (&a.file, a.offset).cmp(&(&b.file, b.offset)));
        comments.dedup_by(|a, b| (&a.file, a.offset) == (&b.file, b.offset));
        comments
    }

    fn applied(&self) -> Vec<PathBuf> {
        self.documents.iter().filter_map(|(_, template)| Some(template.as_ref()?.path.clone())).collect()
    }
}

/// A template does not parse, so this follows `path` by the keys that open its lines, as far as they leave no choice.
fn deepest_key(template: &Text, kind: &str, path: &[Step]) -> Location {
    let key_of = |line: &str| line.trim_start_matches([' ', '-']).split_once(':').map(|(key, _)| key.to_owned());
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '-']).len();
    let is_kind =
        |line: &&str| line.strip_prefix("kind:").is_some_and(|it| it.trim().trim_matches(['"', '\'']) == kind);
    let documents: Vec<_> = template.split("\n---").filter(|it| it.lines().any(|line| is_kind(&line))).collect();
    let [document] = documents[..] else { return location(template, 0, []) };
    let mut found = document.lines().find(is_kind).unwrap_or(document);
    let mut lines: Vec<_> = document.lines().filter(|line| !line.trim_start().starts_with(['{', '#'])).collect();
    lines.retain(|line| !line.trim().is_empty());
    for step in path {
        let Step::Key(key) = step else { continue };
        let depth = lines.iter().map(|line| indent(line)).min();
        let is_it = |at: &usize| Some(indent(lines[*at])) == depth && key_of(lines[*at]).as_deref() == Some(key);
        let [at] = (0..lines.len()).filter(is_it).collect::<Vec<_>>()[..] else { break };
        found = lines[at];
        lines = lines[at + 1..].iter().copied().take_while(|line| Some(indent(line)) > depth).collect();
    }
    // Only the key is quoted, since what follows it may be a secret.
    let key = span_of(template, found[indent(found)..].split(':').next().unwrap_or(found));
    location(template, key.start, [key])
}
