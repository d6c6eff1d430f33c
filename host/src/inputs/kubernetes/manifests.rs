//! A file of documents as the engine sees it. An object's or a document's id is its position.

use std::sync::Arc;

use super::documents::{Document, Documents, Flaw, Object};
use super::misspelt::Misspelt;
use super::render::Sources;
use super::{fix, locate};
use crate::inputs::reader::{File, Origin, declared};
use crate::inputs::text::Text;
use crate::inputs::text::secrets::Secrets;
use crate::inputs::text::tree::Syntax;
use crate::model::input::{Offer, Parsed, Place, Reach, Remarks, Spot, Subject, Unchecked, View};
use crate::model::waiver::Comment;
use crate::model::{Cause, wit};

pub struct Manifests {
    pub text: Arc<Text>,
    pub syntax: Syntax,
    pub origin: Origin,
    pub objects: Vec<Object>,
    pub documents: Vec<Document>,
    pub comments: Vec<Arc<Comment>>,
    pub secrets: Arc<Secrets>,
    /// Set if the text was rendered.
    pub sources: Option<Box<dyn Sources>>,
    misspelt: Vec<Misspelt>,
    flaw: Option<Flaw>,
    offers: fix::Offers,
}

impl Manifests {
    pub fn new(file: &File, text: &Arc<Text>, read: Documents, flaw: Option<Flaw>, offers: &fix::Offers) -> Self {
        Self {
            text: Arc::clone(text),
            syntax: read.syntax,
            origin: file.origin,
            objects: read.objects,
            documents: read.whole,
            comments: read.comments,
            secrets: Arc::new(read.secrets),
            sources: None,
            misspelt: read.misspelt,
            flaw,
            offers: offers.clone(),
        }
    }
}

impl Parsed for Manifests {
    fn size(&self) -> usize {
        self.text.len()
    }

    fn reach(&self) -> Reach {
        Reach::SomeObjects
    }

    fn types(&self) -> Box<dyn Iterator<Item = (u32, &str)> + '_> {
        Box::new((0..).zip(self.objects.iter().map(|object| object.kind.as_str())))
    }

    fn type_of(&self, resource: u32) -> Option<&str> {
        Some(&self.objects.get(resource as usize)?.kind)
    }

    fn address(&self, resource: u32) -> Option<&str> {
        Some(&self.objects.get(resource as usize)?.address)
    }

    fn short_address(&self, resource: u32) -> Option<String> {
        let (kind, rest) = self.address(resource)?.split_once('/')?;
        let (_namespace, name) = rest.split_once('/')?;
        Some(format!("{kind}/{name}"))
    }

    fn resource(&self, id: u32, view: View) -> Result<wit::Resource, Cause> {
        let object = &self.objects[id as usize];
        let content = object.content.as_ref().ok_or("no policy asked for this type")?;
        let origin = match self.origin {
            Origin::Admission => wit::Origin::Admission,
            _ if content.is_live => wit::Origin::Live,
            _ => wit::Origin::File,
        };
        let after = content.json.view(view, &self.secrets);
        Ok(wit::Resource { origin, ..declared(id, &object.address, &object.kind, content.api.clone(), after) })
    }

    fn documents(&self, view: View) -> Result<Vec<wit::Document>, Cause> {
        let given = |(id, document): (u32, &Document)| wit::Document {
            id,
            json: document.json.view(view, &self.secrets),
            first_resource: document.objects.start as u32,
            resource_count: document.objects.len() as u32,
        };
        Ok((0..).zip(&self.documents).map(given).collect())
    }

    fn subject_of(&self, id: u32) -> Option<Subject> {
        let document = self.documents.get(id as usize)?;
        // A `List` holds objects, and is none of them.
        let first = self.objects[document.objects.clone()].first();
        if first.is_some_and(|object| object.site == document.site) {
            return Some(Subject { resource: Some(document.objects.start as u32), document: None });
        }
        Some(Subject { resource: None, document: Some(id) })
    }

    fn hides_from(&self, view: View, resources: &[u32]) -> bool {
        if self.secrets.is_empty() && view == View::WithCopies {
            return false;
        }
        let contents = resources.iter().filter_map(|id| self.objects[*id as usize].content.as_ref());
        let documents = self.documents.iter().filter(|_| view == View::Unmasked);
        let mut given = contents.map(|content| &content.json).chain(documents.map(|document| &document.json));
        given.any(|json| json.differs_in(view, &self.secrets))
    }

    fn locate(&self, spots: &[Spot]) -> Vec<Place> {
        let mut places = locate::places(self, spots);
        if let Some(sources) = &self.sources {
            sources.relocate(self, spots, &mut places);
        }
        places
    }

    fn doubts(&self) -> Vec<(u32, Unchecked)> {
        self.misspelt.iter().map(Misspelt::note).collect()
    }

    fn remarks(&self, _: &[u32]) -> Remarks {
        let in_annotations = self.objects.iter().flat_map(|object| &object.waivers);
        Remarks {
            comments: match &self.sources {
                Some(sources) => sources.comments(),
                None => self.comments.iter().chain(in_annotations).cloned().collect(),
            },
            errors: self.flaw.iter().map(|flaw| flaw.clone().into()).collect(),
            ..Remarks::default()
        }
    }

    fn offer_edits(&self, offers: &[Offer], _: &[u32]) {
        self.offers.add(self, offers);
    }
}
