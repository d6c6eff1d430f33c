//! Refuses, by name, a component that does not keep to `wit/`.

use wasmtime::Engine;
use wasmtime::component::Component;

const PACKAGE: &str = "poolguard:policy/";
/// The version of `wit/`. Components that were built for an earlier minor version run as they are.
const MAJOR: u64 = 1;
const MINOR: u64 = 1;
const IMPORTS: [&str; 5] = ["types", "source", "log", "related", "cluster-facts"];

/// Why a component is not loaded.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("not a WebAssembly component")]
    NotWasm,
    #[error("this is a core WebAssembly module, not a component; `poolguard build` makes one")]
    CoreModule,
    #[error("not a valid WebAssembly component: {0:#}")]
    Invalid(wasmtime::Error),
    #[error("it imports `{0}`, but policies get no files, network, clock, environment or randomness")]
    Import(String),
    #[error("not a poolguard policy: it does not export `{PACKAGE}setup`")]
    NoSetup,
    #[error(
        "it was built for version {version} of the policy interface, and this poolguard has {MAJOR}.{MINOR}: {remedy}"
    )]
    Version { version: String, remedy: &'static str },
    #[error("{0:#}")]
    Runtime(#[from] wasmtime::Error),
}

pub fn check_header(wasm: &[u8]) -> Result<(), Refusal> {
    match wasm {
        [0, b'a', b's', b'm', 1, 0, 0, 0, ..] => Err(Refusal::CoreModule),
        [0, b'a', b's', b'm', ..] => Ok(()),
        _ => Err(Refusal::NotWasm),
    }
}

/// Returns the names of the poolguard interfaces that the component exports.
pub fn check_interfaces(engine: &Engine, component: &Component) -> Result<Vec<String>, Refusal> {
    let component = component.component_type();
    let mut exported = Vec::new();
    for (name, _) in component.exports(engine) {
        if let Some(interface) = interface(name)? {
            exported.push(interface.to_owned());
        }
    }
    for (name, _) in component.imports(engine) {
        if !interface(name)?.is_some_and(|interface| IMPORTS.contains(&interface)) {
            return Err(Refusal::Import(name.into()));
        }
    }
    if !exported.iter().any(|interface| interface == "setup") {
        return Err(Refusal::NoSetup);
    }
    Ok(exported)
}

/// The interface that `name` means, if it is one of poolguard's. A version that cannot run is an error.
fn interface(name: &str) -> Result<Option<&str>, Refusal> {
    let Some((interface, version)) = name.strip_prefix(PACKAGE).and_then(|rest| rest.split_once('@')) else {
        return Ok(None);
    };
    let mut parts = version.split('.').map(|part| part.parse().unwrap_or(0));
    let (major, minor) = (parts.next().unwrap_or(0), parts.next().unwrap_or(0));
    let refuse = |remedy| Err(Refusal::Version { version: version.into(), remedy });
    if (major, minor) > (MAJOR, MINOR) {
        return refuse("upgrade poolguard");
    }
    if major < MAJOR {
        return refuse("rebuild the policy against this poolguard's interface");
    }
    Ok(Some(interface))
}
