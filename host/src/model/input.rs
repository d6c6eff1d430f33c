//! What the engine needs of an input, whatever its format.

use std::any::Any;
use std::sync::Arc;

use super::bindings::poolguard::policy::related::Filter;
use super::cluster::Cluster;
use super::pattern::Patterns;
use super::waiver::Comment;
use super::{Cause, Finding, Location, Severity, wit};

/// Starts the types of resources that stand for something else. Only a policy that names one is given it.
pub const RESERVED_TYPES: &str = "poolguard/";

/// What the loaded policies want of an input.
#[derive(Clone)]
pub struct Wanted {
    /// Resource types, in which `*` stands for any text.
    pub types: Vec<String>,
    matcher: Patterns,
    /// Types that a pattern matches by accident. Each cancels one pattern, so that of another policy still holds.
    exceptions: Vec<String>,
    /// Types that policies only look up, from other resources.
    related: Patterns,
    /// Whole documents, whatever they hold.
    pub documents: bool,
    /// No rule that runs reads resources or pools.
    pub only_documents: bool,
}

impl Wanted {
    pub fn new(types: Vec<String>, related: &[String], documents: bool) -> Self {
        Self {
            matcher: Patterns::new(&types),
            types,
            exceptions: Vec::new(),
            related: Patterns::new(related),
            documents,
            only_documents: false,
        }
    }

    pub fn except(self, exceptions: Vec<String>) -> Self {
        Self { exceptions, ..self }
    }

    pub fn without_documents(&self) -> Self {
        Self { documents: false, ..self.clone() }
    }

    /// Whether a policy may be given resources of this type, to check or to look up.
    pub fn keeps(&self, resource_type: &str) -> bool {
        self.matcher.matches(resource_type) || self.related.matches(resource_type)
    }

    /// Whether a policy checks this type, so that a file which hides one is not checked.
    pub fn includes(&self, resource_type: &str) -> bool {
        match self.exceptions.iter().filter(|excepted| *excepted == resource_type).count() {
            0 => self.matcher.matches(resource_type),
            excepted => self.matcher.matching(resource_type).len() > excepted,
        }
    }
}

/// Every file gets exactly one of these.
pub enum Verdict {
    Input(Arc<dyn Parsed>),
    /// It should be checked, and cannot be. This fails the run.
    NotChecked(Gap),
    /// It holds nothing to check. The report lists it if there is a reason to give.
    Unrelated(Option<Cause>),
}

pub enum Gap {
    Broken(Cause),
    /// It can be checked once it is rendered or installed. A team that does so elsewhere can accept that,
    /// with these comments too.
    Unrendered(Cause, Vec<Arc<Comment>>),
}

/// A file, or a group of files, with its verdict.
pub struct Entry {
    pub name: String,
    /// A pipe has no name that would tell it from the next run's.
    pub naming: Naming,
    pub scope: Scope,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Naming {
    #[default]
    Lasting,
    ForThisRun,
}

/// Which rules apply to an input.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scope {
    #[default]
    AllRules,
    /// It is excluded, which a locked rule does not heed.
    LockedRules,
}

/// How much of an input's secrets a policy is given. Only what it says of `Masked` is ever shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    /// No secret, and no copy of one.
    Masked,
    /// What is marked as secret is masked. Equal text elsewhere, which may be chance, is not.
    WithCopies,
    Unmasked,
}

/// The questions of the `source` interface in `wit/`.
#[derive(Clone, Copy)]
pub enum Question {
    Set,
    Ignored,
    PlannedAsSet,
}

/// All that a running policy can ask of the host. `wit/` describes each.
pub trait Imports: Send + Sync {
    fn answer(&self, question: Question, resource: u32, path: &str) -> wit::Answer;

    fn related(&self, origin: u32, kind: &str, filter: Option<Filter>, ring: u32) -> Result<Vec<wit::Resource>, Cause>;

    fn documents_in(&self, text: &str) -> Option<String>;

    fn cluster(&self) -> Option<&dyn Cluster>;
}

/// An input that has been read. It chooses the ids of its resources and documents.
pub trait Parsed: Any + Send + Sync {
    /// In bytes. A policy's limits grow with it.
    fn size(&self) -> usize;

    fn reach(&self) -> Reach;

    /// The id and type of each resource, in the order of the ids.
    fn types(&self) -> Box<dyn Iterator<Item = (u32, &str)> + '_>;

    fn type_of(&self, resource: u32) -> Option<&str>;

    fn address(&self, resource: u32) -> Option<&str>;

    /// For a live object, the address of a file that leaves out what the cluster fills in.
    fn short_address(&self, _resource: u32) -> Option<String> {
        None
    }

    /// What this version says has become of a resource of the earlier one.
    fn fate(&self, earlier_address: &str) -> Fate {
        Fate::At(earlier_address.into())
    }

    /// A resource of a wanted type.
    fn resource(&self, id: u32, view: View) -> Result<wit::Resource, Cause>;

    /// The same, with a resource of an earlier version as its `before`.
    fn compare(&self, id: u32, earlier: &dyn Parsed, earlier_id: u32, view: View) -> Result<wit::Resource, Cause> {
        Ok(wit::Resource { before: earlier.resource(earlier_id, view)?.after, ..self.resource(id, view)? })
    }

    /// Answers a question about the source that a resource was made from.
    fn answer(&self, _: Question, _resource: u32, _path: &str) -> wit::Answer {
        wit::Answer::Unknown
    }

    fn documents(&self, view: View) -> Result<Vec<wit::Document>, Cause>;

    /// What a finding on this document is about, if there is such a document.
    fn subject_of(&self, document: u32) -> Option<Subject>;

    /// Whether `view` may show a policy more than [`View::Masked`] does.
    fn hides_from(&self, view: View, resources: &[u32]) -> bool;

    /// The place of each spot, in the same order.
    fn locate(&self, spots: &[Spot]) -> Vec<Place>;

    /// What to say of a resource of a reserved type that a discoverer takes to stand for pools.
    fn unchecked(&self, _resource: u32) -> Option<Unchecked> {
        None
    }

    /// The resources that seem to be of a wanted type, or to hold one, and cannot be read as that.
    fn doubts(&self) -> Vec<(u32, Unchecked)> {
        Vec::new()
    }

    /// How the user knows the value at `path`, unless what sets it sets `other` too.
    fn edited_as(&self, _resource: u32, _path: &str, _other: &str) -> EditedAs {
        EditedAs::default()
    }

    /// What there is to say once these resources have been checked.
    fn remarks(&self, resources: &[u32]) -> Remarks;

    /// Notes the edits that findings offer, for the format to make those whose findings stand.
    fn offer_edits(&self, offers: &[Offer], resources: &[u32]);
}

pub enum Fate {
    /// It has this address, if it is still there.
    At(String),
    /// It is no longer managed, and is left running.
    Forgotten,
}

/// How much one input says, which decides how it is checked.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// It holds its own before and after, and needs no other input. Its resources can be discovered in any batches.
    WholeChange,
    /// All that one tool manages together. Removing the whole of it applies nothing. It can be batched too.
    WholeStack,
    /// Some objects among others in other files. Removing it removes them.
    SomeObjects,
}

/// What a finding is about. With neither part, it is about the whole input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Subject {
    pub resource: Option<u32>,
    pub document: Option<u32>,
}

/// What a finding points at.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub subject: Subject,
    pub path: &'a str,
    /// The finding is about one part of its subject, such as one pool of several.
    pub is_part: bool,
}

/// Pools that could not be read. With a note, there may well be none.
pub struct Unchecked {
    pub severity: Severity,
    pub message: String,
    pub help: &'static str,
}

/// A value that reaches its resource from elsewhere: its name there, and the entry that holds it.
#[derive(Default)]
pub struct EditedAs {
    pub name: Option<String>,
    pub entry: Option<String>,
}

#[derive(Default)]
pub struct Place {
    pub location: Option<Location>,
    /// `fix` may write to it: it was not downloaded, rendered or piped.
    pub is_editable: bool,
    /// The waivers that are written on it, for any rule.
    pub comments: Vec<Arc<Comment>>,
}

#[derive(Default)]
pub struct Remarks {
    /// Every waiver in its files, so that wrong and unused ones are reported.
    pub comments: Vec<Arc<Comment>>,
    /// The input shows no change, so a waiver of a rule about one is not unused.
    pub shows_no_change: bool,
    pub notices: Vec<String>,
    pub errors: Vec<Cause>,
    /// Set for an input that was made from source, which may not be at hand.
    pub sum_up_undecided: Option<SumUp>,
}

/// Makes one note of all the checks that only an input's source could decide.
pub type SumUp = fn(&[Finding]) -> Option<Finding>;

/// The edits that one finding offers on one resource.
pub struct Offer<'a> {
    pub ticket: Ticket,
    pub resource: u32,
    pub edits: &'a [wit::Edit],
}

/// Tells an offer from the others of its run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket(pub usize);
