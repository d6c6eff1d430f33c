//! The commands for policy authors.

mod build;
mod kit;
mod new;
mod test;

pub use build::{Build, ensure_built};
pub use new::New;
pub use test::Test;
