//! Rego as an ordinary poolguard component: regorus, with OPA's meaning and conftest's conventions.
//!
//! `syntax` reads the files, `passes` rewrite each rule to a plain form, and `machine` runs that.

mod builtins;
mod conftest;
mod input;
mod machine;
mod passes;
mod policy;
mod pools;
mod program;
mod rules;
mod source;
mod syntax;

use std::cell::RefCell;

use exports::poolguard::policy::{checking, evaluation, setup};
use policy::Policy;
use poolguard::policy::{log, types};

wit_bindgen::generate!({ path: "../../wit", world: "interpreter" });

// Rust's default for WebAssembly is slower.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

thread_local! {
    // No call changes it, so the host uses one instance for many inputs.
    static POLICY: RefCell<Option<Policy>> = const { RefCell::new(None) };
}

fn with_policy<T>(call: impl FnOnce(&Policy) -> anyhow::Result<T>) -> Result<T, String> {
    POLICY.with_borrow(|policy| {
        let policy = policy.as_ref().ok_or("`init` was not called")?;
        let result = call(policy);
        for line in policy.program.take_prints() {
            log::debug(&line);
        }
        result.map_err(|error| error.to_string())
    })
}

pub struct Component;

impl setup::Guest for Component {
    fn name() -> String {
        "rego".into()
    }

    fn init(settings: String, files: Vec<types::File>) -> Result<types::Description, String> {
        std::panic::set_hook(Box::new(|panic| log::last_words(&panic.to_string())));
        let inspects = pools::wanted_types(&files);
        let policy = Policy::load(&settings, files).map_err(|error| error.to_string())?;
        let rules = conftest::describe(&policy);
        POLICY.set(Some(policy));
        Ok(types::Description { rules, discovers: Vec::new(), inspects, wants_documents: true })
    }
}

impl checking::Guest for Component {
    fn check(input: types::Input) -> Result<Vec<types::Finding>, String> {
        with_policy(|policy| {
            let checks = conftest::checks(policy);
            pools::check_documents(&input.inventory, input.documents, |document| {
                let id = document.id;
                conftest::check(&checks, &policy.on_document(&input.name, &input.inventory, document)?, id)
            })
        })
    }
}

impl evaluation::Guest for Component {
    fn query(path: Vec<String>, input: types::Input) -> Result<evaluation::Value, String> {
        with_policy(|policy| {
            let evaluation = match input.documents.into_iter().next() {
                Some(document) => policy.on_document(&input.name, &input.inventory, document)?,
                None => policy.program.evaluation(regorus::Value::Undefined, policy.data_alone()?),
            };
            policy.query(&evaluation, &path)
        })
    }

    fn run_tests() -> Result<Vec<evaluation::TestResult>, String> {
        with_policy(conftest::run_tests)
    }
}

#[cfg(target_arch = "wasm32")]
export!(Component);
