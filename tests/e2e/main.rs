//! End-to-end tests, through the binary and the library. They need only Rust, `sh` and coreutils;
//! a test that calls any other program belongs in `tests/tools`.

mod authoring;
mod bundles;
mod cases;
mod changes;
mod docs;
mod dumps;
mod evaluation;
mod fix;
mod formats;
mod impact;
mod inputs;
mod json_manifests;
mod large;
mod layout;
mod library;
mod locks;
mod masking;
mod mock_registry;
mod pools;
mod properties;
mod registry;
mod rego;
mod rego_inputs;
mod rego_language;
mod review;
mod sandbox;
mod secrets;
mod server;
mod snapshots;
mod source;
mod stacks;
mod stored;
#[path = "../support/mod.rs"]
mod support;
mod verdicts;
mod waivers;
