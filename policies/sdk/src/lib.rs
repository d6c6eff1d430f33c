//! Write poolguard policies in Rust.
//!
//! A rule is a plain function over the cloud-neutral [`Pool`], so it holds on every provider.
//!
//! ```
//! use poolguard_sdk::{Context, Finding, Number, Policy, Pool, Rule, Severity};
//!
//! const TOO_LARGE: Rule = Rule::for_pools("pool-too-large", Severity::Error, too_large)
//!     .summary("A pool may grow past 50 nodes.");
//!
//! fn too_large(pool: &Pool, _: &Context) -> Option<Finding> {
//!     let finding = match pool.max() {
//!         Number::Known(max @ 51..) => pool.finding(format!("may grow to {max} nodes")),
//!         Number::Unknown => pool.finding("the maximum is not known yet").severity(Severity::Warning),
//!         Number::Known(_) | Number::Unset => return None,
//!     };
//!     Some(finding.at(&pool.paths.max))
//! }
//!
//! poolguard_sdk::export!(Policy::new("sizes").rules(&[TOO_LARGE]));
//! ```

mod attr;
#[cfg(target_arch = "wasm32")]
mod component;
mod concern;
mod details;
pub mod dump;
mod finding;
mod holder;
mod impact;
pub mod in_dump;
pub mod layout;
mod memo;
mod number;
pub mod path;
mod policy;
mod pool;
mod ranking;
mod related;
mod resource;
mod rule;
mod succession;
pub mod testing;
pub mod whole;

mod bindings {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "ranking-policy",
        additional_derives: [PartialEq],
    });
}

pub use attr::Attr;
pub use bindings::poolguard::policy::types::{
    Action, Answer, Behaviour, Cluster, ClusterRef, CountAttribute, Edit, Field, Finding, Hazard, HazardKind,
    Inventory, ModuleCall, Number, Origin, Outcome, Pool, PoolPaths, PoolState, Remedy, Severity, Unrecognised,
};
pub use concern::{Concern, ConcernKind};
pub use details::{Amount, ControlPlane, Details, Drain, EditedAttribute, Effect, Reach, Removal, Roll};
pub use holder::Holder;
pub use impact::{Draining, Impact, ImpactKind};
#[doc(hidden)]
pub use memo::for_this_input;
#[doc(hidden)]
pub use policy::Exported;
pub use policy::{NoSettings, Policy, Provider, Reader};
pub use related::{Related, documents_in};
pub use resource::Resource;
pub use rule::{Context, PoolsFinding, Rule};
pub use serde_json::{Value, json};
pub use whole::{Fact, WholePool};

/// Makes a [`Policy`] the one that this crate's component exports.
#[macro_export]
macro_rules! export {
    ($policy:expr) => {
        #[unsafe(no_mangle)]
        fn poolguard_exported_policy() -> &'static dyn $crate::Exported {
            const { &$policy }
        }
    };
}

/// Prints a line that `poolguard check --debug` shows. It takes `format!`'s arguments.
#[macro_export]
macro_rules! debug {
    ($($argument:tt)*) => { $crate::debug_line(&format!($($argument)*)) };
}

#[doc(hidden)]
pub fn debug_line(line: &str) {
    if cfg!(target_arch = "wasm32") {
        bindings::poolguard::policy::log::debug(line);
    } else {
        eprintln!("{line}");
    }
}
