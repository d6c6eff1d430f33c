//! Building findings and remedies.

use crate::bindings::poolguard::policy::types::Subject;
use crate::{Edit, Field, Finding, Hazard, HazardKind, Pool, Remedy, Resource, Severity, Value};

pub(crate) const NOT_CHECKED: &str = "not-checked";

impl Finding {
    /// A finding on the resource with this id. The SDK fills in the rule.
    pub fn new(resource_id: u32, message: impl Into<String>) -> Self {
        Self {
            rule: String::new(),
            severity: None,
            subject: Subject::ResourceId(resource_id),
            key: None,
            path: None,
            message: message.into(),
            help: None,
            fix: Vec::new(),
            needs_source: false,
        }
    }

    /// Points at an attribute, which the host turns into a file and a line.
    pub fn at(self, path: &str) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    /// Says what to do about it.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Gives both the help and the edits for `poolguard fix`.
    pub fn remedy(self, remedy: &Remedy) -> Self {
        Self { fix: remedy.fix.clone(), ..self.help(&remedy.help) }
    }

    /// Overrides the rule's severity for this finding.
    pub fn severity(self, severity: Severity) -> Self {
        Self { severity: Some(severity), ..self }
    }

    /// Says that something could not be checked. That fails the run, whichever rule found it, until it is waived.
    pub fn not_checked(self) -> Self {
        Self { rule: NOT_CHECKED.into(), ..self.severity(Severity::Error) }
    }

    /// Marks a check that only the source file could decide.
    pub fn needs_source(self) -> Self {
        Self { needs_source: true, ..self.severity(Severity::Note) }
    }
}

impl Pool {
    /// A finding on this pool. The message names a pool that is part of a larger resource.
    pub fn finding(&self, message: impl Into<String>) -> Finding {
        let finding = Finding::new(self.resource_id, message).at(&self.path);
        if self.path.is_empty() {
            return finding;
        }
        let name = self.name().unwrap_or(&self.path);
        let message = format!("pool `{name}`: {}", finding.message);
        Finding { message, key: Some(name.into()), ..finding }
    }
}

impl Resource {
    /// A finding on this resource.
    pub fn finding(&self, message: impl Into<String>) -> Finding {
        Finding::new(self.id, message)
    }
}

impl Remedy {
    /// A remedy that users apply by hand.
    pub fn advice(help: impl Into<String>) -> Self {
        Self { help: help.into(), fix: Vec::new() }
    }
}

impl Edit {
    /// Sets a field of a manifest.
    pub fn set(path: impl Into<String>, value: &Value) -> Self {
        Self::SetField(Field { path: path.into(), json: value.to_string() })
    }
}

impl Hazard {
    /// A certain hazard whose remedy is advice.
    pub fn new(kind: HazardKind, path: impl Into<String>, detail: impl Into<String>, help: impl Into<String>) -> Self {
        let remedy = Remedy::advice(help);
        Self { kind, path: path.into(), detail: detail.into(), certain: true, remedy }
    }
}
