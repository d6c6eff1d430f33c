//! OPA's builtins. Each gives OPA's answer, or refuses.
//!
//! regorus's own differ on odd arguments, stop at 32 levels of nesting and are slow to find a wrong type,
//! so none of them is used.

mod arithmetic;
mod callable;
mod collections;
mod encoding;
mod glob;
mod go_regex;
mod json;
mod layout;
mod net;
mod numbers;
mod objects;
mod operators;
mod paths;
mod regex;
mod semver;
mod spelling;
mod sprintf;
mod strings;
mod time;
mod types;
mod units;
mod uuid;
mod values;
pub mod yaml;
mod yaml_marshal;

use regorus::Value;

pub use callable::{Callable, find, printed};

/// Why a builtin has no value.
enum Fault {
    /// A wrong type or malformed text. OPA makes the call undefined.
    Undefined,
    /// OPA may have an answer, so going on could hide a finding.
    Unsupported(String),
}

type Answer<T = Value> = Result<T, Fault>;
type Builtin = (&'static str, u8, fn(&[Value]) -> Answer);

const FAMILIES: &[&[Builtin]] = &[
    collections::BUILTINS,
    encoding::BUILTINS,
    glob::BUILTINS,
    json::BUILTINS,
    net::BUILTINS,
    numbers::BUILTINS,
    objects::BUILTINS,
    operators::BUILTINS,
    paths::BUILTINS,
    regex::BUILTINS,
    semver::BUILTINS,
    strings::BUILTINS,
    time::BUILTINS,
    types::BUILTINS,
    units::BUILTINS,
    uuid::BUILTINS,
    yaml::BUILTINS,
];

const REACHING_OUTSIDE: [&str; 8] = [
    "http.send",
    "net.lookup_ip_addr",
    "opa.runtime",
    "parse_combined_config_files",
    "parse_config_file",
    "rand.intn",
    "time.now_ns",
    "uuid.rfc4122",
];

pub fn why_missing(name: &str) -> String {
    match REACHING_OUTSIDE.contains(&name) {
        true => format!("`{name}` reaches outside the sandbox, so it is not available"),
        false => format!("`{name}` is not a function of this policy, nor a builtin that poolguard has"),
    }
}
