//! Checks Terraform plans and source and Kubernetes manifests with sandboxed WebAssembly policies.
//!
//! ```
//! use poolguard::{Config, Engine, Input};
//!
//! let engine = Engine::new(Config::default())?;
//! let report = engine.check(vec![Input::path("docs/example/plan.json")]);
//! assert_eq!(report.findings[0].rule, "autoscaler-reverted");
//! assert_eq!(report.status, poolguard::Status::Failed);
//! # Ok::<(), poolguard::Error>(())
//! ```
//!
//! Build an [`Engine`] once and share it among threads. The library never prints or exits, and
//! reads only the files that its [`Config`] and [`Input`]s lead to.

#![deny(missing_docs)]

mod api;
pub mod bundle;
mod config;
mod engine;
mod formats;
mod inputs;
mod model;
mod sandbox;

pub use api::{Advice, Engine, Fixes, PolicyTest, Provider, Query};
pub use config::{Config, PolicySource, StackPattern};
pub use formats::{Format, Style, escape};
pub use inputs::reader::Renderer;
pub use inputs::search::{Difference, Input};
pub use inputs::text::change::FileChange;
pub use inputs::text::patch::NoPatch;
pub use inputs::text::shell_word;
pub use model::{
    Blame, Cause, Count, Drain, Error, FailOn, Finding, Impact, ImpactKind, Impacts, Level, Limits, Location, Message,
    Owner, Pool, Report, Rule, Severity, Status, Summary, Total, Totals, Waived, Waiver, WholePool,
};

/// The parts of a [`WholePool`].
pub mod whole {
    pub use crate::model::whole::record::{
        Change, Disk, Drains, Fact, Paths, PerZone, Profile, Rolling, Share, State, Taint,
    };
}

/// The input formats. Where two guess about one file, the earlier one is heard.
const FORMATS: [inputs::reader::NewReader; 2] = [inputs::terraform::reader, inputs::kubernetes::reader];
