//! Refuses, by name, a component that does not keep to `wit/`.

use std::cmp::Ordering;

use wasmtime::Engine;
use wasmtime::component::Component;

const PACKAGE: &str = "poolguard:policy/";
/// The major and minor version of `wit/`.
const VERSION: (u64, u64) = (1, 0);
const IMPORTS: [&str; 3] = ["types", "source", "log"];

pub fn check_header(wasm: &[u8]) -> Result<(), String> {
    match wasm {
        [0, b'a', b's', b'm', 1, 0, 0, 0, ..] => {
            Err("this is a core WebAssembly module, not a component; `poolguard build` makes one".into())
        }
        [0, b'a', b's', b'm', ..] => Ok(()),
        _ => Err("not a WebAssembly component".into()),
    }
}

/// Returns the names of the poolguard interfaces that the component exports.
pub fn check_interfaces(engine: &Engine, component: &Component) -> Result<Vec<String>, String> {
    let component = component.component_type();
    let mut exported = Vec::new();
    for (name, _) in component.exports(engine) {
        exported.extend(interface(name)?.map(String::from));
    }
    for (name, _) in component.imports(engine) {
        if !interface(name)?.is_some_and(|interface| IMPORTS.contains(&interface)) {
            return Err(format!(
                "it imports `{name}`, but policies get no files, network, clock, environment or randomness"
            ));
        }
    }
    if !exported.iter().any(|interface| interface == "setup") {
        return Err(format!("not a poolguard policy: it does not export `{PACKAGE}setup`"));
    }
    Ok(exported)
}

/// The interface that `name` means, if it is one of poolguard's. Another version is an error.
fn interface(name: &str) -> Result<Option<&str>, String> {
    let Some((interface, version)) = name.strip_prefix(PACKAGE).and_then(|rest| rest.split_once('@')) else {
        return Ok(None);
    };
    let mut parts = version.split('.').map(|part| part.parse().unwrap_or(0));
    let (major, minor) = (parts.next().unwrap_or(0), parts.next().unwrap_or(0));
    let remedy = match (major, minor).cmp(&VERSION) {
        Ordering::Greater => "upgrade poolguard",
        Ordering::Less if major != VERSION.0 => "rebuild the policy against this poolguard's interface",
        _ => return Ok(Some(interface)),
    };
    Err(format!(
        "it was built for version {version} of the policy interface, and this poolguard has {}.{}: {remedy}",
        VERSION.0, VERSION.1
    ))
}
