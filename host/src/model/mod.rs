//! What the parts of the host share: resources, rules, findings, the report, and what an input must offer.

pub mod choices;
pub mod cluster;
mod error;
pub mod files;
mod impact;
pub mod input;
pub mod parallel;
pub mod pattern;
pub mod policy;
mod pool;
mod report;
pub mod suggest;
pub mod waiver;
pub mod whole;

pub use choices::{FailOn, Level, Limits};
pub use error::{Cause, Error};
pub use impact::{Drain, Impact, ImpactKind, Impacts, Total, Totals};
pub use policy::Rule;
pub use pool::{Count, Owner, Pool};
pub use report::{Blame, Finding, Location, Message, NOT_CHECKED, Report, Severity, Status, Summary, Waived, plural};
pub use waiver::Waiver;
pub use whole::record::WholePool;

/// The Rust side of `wit/`.
pub mod bindings {
    wasmtime::component::bindgen!({ path: "wit", world: "everything" });
}

pub use bindings::poolguard::policy::types as wit;

#[cfg(test)]
pub mod tests;
