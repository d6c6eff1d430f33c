//! A stack as the engine sees it.

use std::any::Any;

use super::Stack;
use super::moves::Moves;
use super::partial::PartialManifest;
use super::walk::{MISSING_MODULE, NO_INSTANCE};
use crate::inputs::reader::declared;
use crate::inputs::terraform::declaration::without_credentials;
use crate::inputs::terraform::evaluate::Value;
use crate::inputs::terraform::locate;
use crate::inputs::terraform::source::is_local;
use crate::inputs::text::attribute;
use crate::model::input::{
    EditedAs, Fate, Offer, Parsed, Place, Question, Reach, Remarks, Spot, Subject, Unchecked, View,
};
use crate::model::{Cause, Severity, wit};

impl Parsed for Stack {
    fn answer(&self, question: Question, id: u32, path: &str) -> wit::Answer {
        let (Some(resource), path) = (self.resources.get(id as usize), attribute::parse(path)) else {
            return wit::Answer::Unknown;
        };
        let value = || resource.values.at(&path);
        let answer = match (question, &resource.declaration.resource) {
            (Question::Ignored, Some(block)) => Some(block.ignores(&path)),
            // An attribute that is an empty list is set, and a `dynamic` block over one is not.
            (Question::Set, _) if value().form().is_some() => {
                resource.declaration.value(&self.evaluator, &path).is_given()
            }
            (Question::Set, _) => value().is_given(),
            _ => value().is_given().filter(|is_given| *is_given),
        };
        answer.map_or(wit::Answer::Unknown, |yes| if yes { wit::Answer::Yes } else { wit::Answer::No })
    }

    fn size(&self) -> usize {
        self.size
    }

    fn reach(&self) -> Reach {
        Reach::WholeStack
    }

    fn types(&self) -> Box<dyn Iterator<Item = (u32, &str)> + '_> {
        Box::new((0..).zip(self.resources.iter().map(|resource| resource.kind.as_str())))
    }

    fn type_of(&self, resource: u32) -> Option<&str> {
        Some(&self.resources.get(resource as usize)?.kind)
    }

    fn address(&self, resource: u32) -> Option<&str> {
        Some(&self.resources.get(resource as usize)?.address)
    }

    fn resource(&self, id: u32, view: View) -> Result<wit::Resource, Cause> {
        let resource = &self.resources[id as usize];
        Ok(wit::Resource {
            after_unknown: resource.values.mirror(Value::is_unknown).to_string(),
            remote_module: resource.declaration.remote_module.clone(),
            ..declared(id, &resource.address, &resource.kind, resource.provider(), self.after(resource, view))
        })
    }

    fn fate(&self, earlier_address: &str) -> Fate {
        self.moves.get_or_init(|| Moves::of(self)).fate(earlier_address)
    }

    fn compare(&self, id: u32, earlier: &dyn Parsed, earlier_id: u32, view: View) -> Result<wit::Resource, Cause> {
        let earlier: &Self =
            (earlier as &dyn Any).downcast_ref().ok_or("its earlier version is no Terraform source")?;
        let (resource, old) = (&self.resources[id as usize], &earlier.resources[earlier_id as usize]);
        let [before, after] = self.sides(resource, earlier, old, view);
        let previous_address = (old.address != resource.address).then(|| old.address.clone());
        Ok(wit::Resource { before, after, previous_address, ..self.resource(id, view)? })
    }

    fn documents(&self, view: View) -> Result<Vec<wit::Document>, Cause> {
        let resource_count = self.resources.partition_point(|resource| !resource.is_stand_in()) as u32;
        Ok(vec![wit::Document { id: 0, json: self.as_plan(view)?, first_resource: 0, resource_count }])
    }

    fn subject_of(&self, document: u32) -> Option<Subject> {
        (document == 0).then(Subject::default)
    }

    fn hides_from(&self, view: View, _: &[u32]) -> bool {
        let may_differ =
            |resource: &&super::Resource| resource.values.summary().marks.is_sensitive || !self.secrets.is_empty();
        self.resources
            .iter()
            .filter(may_differ)
            .any(|resource| self.after(resource, view) != self.after(resource, View::Masked))
    }

    fn locate(&self, spots: &[Spot]) -> Vec<Place> {
        let place = |spot: &Spot| {
            let declaration = &self.resources.get(spot.subject.resource? as usize)?.declaration;
            locate::in_source(&self.evaluator, declaration, &attribute::parse(spot.path), |text| {
                self.secrets.allow_quoting(text)
            })
        };
        spots.iter().map(|spot| place(spot).unwrap_or_default()).collect()
    }

    fn unchecked(&self, resource: u32) -> Option<Unchecked> {
        let resource = self.resources.get(resource as usize)?;
        let source = without_credentials(resource.declaration.resource.as_ref()?.literal("source").unwrap_or_default());
        let (severity, message, help) = match resource.kind.as_str() {
            NO_INSTANCE => (
                Severity::Note,
                "it has no instance while variables are at their defaults, so it was not checked".into(),
                "If other values make instances, give them with `--var-file` or under `stacks` in poolguard.toml.",
            ),
            MISSING_MODULE if is_local(&source) => (
                Severity::Error,
                format!("it seems to make pools, and `{source}` holds no module"),
                "correct its `source`",
            ),
            MISSING_MODULE => (
                Severity::Error,
                format!("it seems to make pools, and its module (`{source}`) is not installed"),
                "run `terraform get` in the root module, which needs no cloud credentials",
            ),
            _ => return None,
        };
        Some(Unchecked { severity, message, help })
    }

    fn doubts(&self) -> Vec<(u32, Unchecked)> {
        self.partial.iter().map(PartialManifest::note).collect()
    }

    fn edited_as(&self, resource: u32, path: &str, other: &str) -> EditedAs {
        self.resources[resource as usize].declaration.edited_as(&self.evaluator, path, other)
    }

    fn remarks(&self, _: &[u32]) -> Remarks {
        let errors = self.errors.iter().cloned().map(Into::into).collect();
        Remarks { comments: self.comments.clone(), errors, shows_no_change: true, ..Remarks::default() }
    }

    fn offer_edits(&self, offers: &[Offer], resources: &[u32]) {
        let declaration =
            |id: u32| self.resources.get(id as usize).filter(|it| !it.is_stand_in()).map(|it| &it.declaration);
        self.offers.add_without_plan(&self.name, declaration, offers, resources);
    }
}
