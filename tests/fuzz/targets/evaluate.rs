//! Terraform source with no plan. The input is an expression that a pool's attributes depend on, or whole blocks.

#![no_main]

use poolguard_fuzz::{check, write};

const VARIABLES: &str = include_str!("../../expressions/main.tf");

libfuzzer_sys::fuzz_target!(|text: &str| {
    let pool = |value| format!("resource \"aws_eks_node_group\" \"a\" {{\n  labels = {{ a = [\n{value}\n] }}\n}}\n");
    let source = if text.starts_with(['\n', '#']) { text.into() } else { pool(text) };
    check(poolguard::Input::path(write("main.tf", format!("{VARIABLES}\n{source}"))));
});
