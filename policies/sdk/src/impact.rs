//! Saying what a change does to the nodes of a pool.

pub use crate::bindings::exports::poolguard::policy::ranking::{Draining, Impact, ImpactKind};
use crate::{Drain, Number};

impl Impact {
    /// A certain impact that leaves all `nodes` in service. The SDK fills in the pool and its findings.
    pub fn new(kind: ImpactKind, summary: impl Into<String>, nodes: Number) -> Self {
        Self {
            pool: 0,
            name: String::new(),
            kind,
            summary: summary.into(),
            cause: None,
            certain: true,
            before: nodes,
            lowest: nodes,
            after: nodes,
            from_file: false,
            recycled: Number::Known(0),
            removed: Number::Known(0),
            at_once: Number::Unset,
            waves: Number::Unset,
            drain: None,
            findings: Vec::new(),
        }
    }

    /// Says why it happens, as a clause.
    pub fn because(self, cause: impl Into<String>) -> Self {
        Self { cause: Some(cause.into()), ..self }
    }
}

impl From<Drain> for Draining {
    fn from(drain: Drain) -> Self {
        match drain {
            Drain::Proper => Self::Proper,
            Drain::Forced => Self::Forced,
            Drain::Skipped => Self::Skipped,
            Drain::Unknown => Self::Unknown,
        }
    }
}
