//! Rego as an ordinary poolguard component: regorus, with conftest's conventions.

mod builtins;
mod conftest;
mod pools;
mod program;
mod rewrite;
mod syntax;

use std::cell::RefCell;

use exports::poolguard::policy::{checking, evaluation, setup};
use poolguard::policy::{log, types};
use program::Program;

wit_bindgen::generate!({ path: "../../wit", world: "interpreter" });

// Rust's default for WebAssembly is slower.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

thread_local! {
    static PROGRAM: RefCell<Option<Program>> = const { RefCell::new(None) };
}

fn with_program<T>(call: impl FnOnce(&mut Program) -> anyhow::Result<T>) -> Result<T, String> {
    PROGRAM.with_borrow_mut(|program| {
        let program = program.as_mut().ok_or("`init` was not called")?;
        let result = call(program);
        program.flush_prints();
        result.map_err(explain)
    })
}

fn explain(error: anyhow::Error) -> String {
    format!("{error:#}").trim().into()
}

pub struct Component;

impl setup::Guest for Component {
    fn name() -> String {
        "rego".into()
    }

    fn init(settings: String, files: Vec<types::File>) -> Result<types::Description, String> {
        std::panic::set_hook(Box::new(|panic| log::last_words(&panic.to_string())));
        let inspects = pools::wanted_types(&files);
        let program = Program::load(&settings, files).map_err(explain)?;
        let rules = conftest::describe(&program);
        PROGRAM.set(Some(program));
        Ok(types::Description { rules, discovers: Vec::new(), inspects, wants_documents: true })
    }
}

impl checking::Guest for Component {
    fn check(input: types::Input) -> Result<Vec<types::Finding>, String> {
        with_program(|program| {
            pools::check_documents(&input.inventory, input.documents, |document| {
                let id = document.id;
                program.bind(&input.name, &input.inventory, document)?;
                conftest::check(program, id)
            })
        })
    }
}

impl evaluation::Guest for Component {
    fn query(path: Vec<String>, input: types::Input) -> Result<evaluation::Value, String> {
        with_program(|program| {
            if let Some(document) = input.documents.into_iter().next() {
                program.bind(&input.name, &input.inventory, document)?;
            }
            program.query(&path)
        })
    }

    fn run_tests() -> Result<Vec<evaluation::TestResult>, String> {
        with_program(|program| Ok(conftest::run_tests(program)))
    }
}

#[cfg(target_arch = "wasm32")]
export!(Component);
