//! Runs compiled rules on the virtual machine of regorus.
//!
//! Each body is a program of its own, and asks for what lies outside it: a rule's value, a call, a `with`. regorus
//! has no `with` there, does not remember calls, and takes an error in a rule for "undefined", which would be a pass.

mod assembler;
mod documents;
mod emit;
mod functions;
mod groups;
mod request;
mod routine;
mod scope;
mod values;

pub use groups::Grouped;
pub use request::take_prints;
pub use routine::Routine;
pub use scope::Scope;
pub use values::merge;
