//! End-to-end tests, through the binary and the library. `tests/setup` installs the tools they call.

mod authoring;
mod bundles;
mod cases;
mod docs;
mod fix;
mod formats;
mod inputs;
mod library;
mod masking;
mod properties;
mod registry;
mod rego;
mod sandbox;
mod server;
mod source;
mod support;
mod terraform;
mod waivers;
mod webhook;
