//! Connects the component's exports to the policy named by `export!`.

use std::cell::OnceCell;

use crate::bindings::exports::poolguard::policy::{discovery, ranking, relations, setup};
use crate::bindings::poolguard::policy::{log, types};
use crate::policy::{Configured, Exported};
use crate::whole::ARE_PROFILES_WANTED;
use crate::whole::record::NO_PROFILES;

unsafe extern "Rust" {
    // Defined by `export!`, with this signature.
    safe fn poolguard_exported_policy() -> &'static dyn Exported;
}

thread_local! {
    static POLICY: OnceCell<Box<dyn Configured>> = const { OnceCell::new() };
}

fn with_policy<T>(call: impl FnOnce(&dyn Configured) -> Result<T, String>) -> Result<T, String> {
    POLICY.with(|policy| call(policy.get().ok_or("`init` was not called")?.as_ref()))
}

struct Component;

impl setup::Guest for Component {
    fn name() -> String {
        poolguard_exported_policy().name().into()
    }

    fn init(settings: String, files: Vec<types::File>) -> Result<types::Description, String> {
        std::panic::set_hook(Box::new(|panic| log::last_words(&panic.to_string())));
        ARE_PROFILES_WANTED.set(!files.iter().any(|file| file.path == NO_PROFILES));
        let configured = poolguard_exported_policy().configure(&settings)?;
        Ok(POLICY.with(|policy| policy.get_or_init(|| configured).describe()))
    }
}

impl relations::Guest for Component {
    fn types() -> Vec<String> {
        poolguard_exported_policy().related_types().iter().map(|&kind| kind.into()).collect()
    }
}

impl discovery::Guest for Component {
    fn discover(resources: Vec<types::Resource>) -> Result<types::Inventory, String> {
        with_policy(|policy| policy.discover(resources))
    }
}

impl ranking::Guest for Component {
    fn check(input: types::Input) -> Result<ranking::Assessment, String> {
        with_policy(|policy| policy.check(input))
    }
}

crate::bindings::export!(Component with_types_in crate::bindings);
