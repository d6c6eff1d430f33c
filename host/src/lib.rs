//! Checks Terraform plans and Kubernetes manifests with sandboxed WebAssembly policies.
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

mod attribute;
pub mod bundle;
mod config;
mod decide;
mod engine;
mod error;
mod files;
mod fix;
mod input;
mod locate;
mod mask;
mod parallel;
mod pattern;
mod plan;
mod raw_json;
mod report;
mod sandbox;
mod source;
mod suggest;
mod text;
mod tree;

pub use config::{Config, FailOn, Level, Limits, PolicySource, Waiver};
pub use engine::{Engine, PolicyTest, Provider, Query, Rule};
pub use error::Error;
pub use fix::{Advice, FileChange, Fixes};
pub use input::Input;
pub use report::{
    Count, Finding, Format, Location, Message, Owner, Pool, Report, Severity, Status, Style, Summary, Waived, escape,
};
