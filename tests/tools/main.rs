//! Tests beside real tools, which they install under `.tools`. `tests/run` runs them, and plain
//! `cargo test` does not.

mod action;
mod advice;
mod authoring;
mod bundles;
mod control_plane;
mod docs;
mod expressions;
mod fix;
mod formats;
mod git;
mod installed;
mod packaging;
mod patches;
mod pre_commit;
mod recipes;
mod registry;
mod rego;
mod rego_policies;
mod release;
mod render;
mod scheduler;
mod server;
mod source;
#[path = "../support/mod.rs"]
mod support;
mod terraform;
mod webhook;
