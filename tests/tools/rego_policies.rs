//! Makes up Rego policies from a seed, out of the constructs whose meaning is easy to get wrong.

use fastrand::Rng;

pub const INPUT: &str = r#"{
    "list": [1, 2, 3, 2], "text": "a", "off": false, "nothing": null,
    "object": {"a": 1, "b": {"a": 2}, "c": false, "d": [1]},
    "pairs": [[1, 2], [2, 2], ["a"], {"0": 1, "1": 2}],
    "pools": [{"a": 1, "b": "a"}, {"a": 2, "b": "a", "d": [2, 3]}, {"a": 1}, {"a": 3, "b": "c", "d": []}]
}"#;

const SCALARS: [&str; 7] = ["1", "2", "3", "\"a\"", "\"b\"", "false", "null"];
const SINGLE: [&str; 8] = ["text", "off", "nothing", "missing", "object.a", "object.b", "list[1]", "pools[0]"];
const COLLECTIONS: [&str; 6] = ["list", "object", "pairs", "pools", "pools", "missing"];

/// The rules that every policy has, each of which may use those before it.
const HELPERS: usize = 6;

pub fn policy(seed: u64) -> String {
    let mut writer = Writer { rng: Rng::with_seed(seed), variables: Vec::new(), count: 0, helpers: 0 };
    let mut text = String::from("package main\n\nsame(x, x) := x\n\nany_type(x) := object.get({\"a\": x}, \"a\", 0)\n");
    for helper in 0..HELPERS {
        writer.helpers = helper;
        text += &writer.helper(helper);
    }
    writer.helpers = HELPERS;
    for rule in 0..4 {
        let (body, output) = writer.query(2, Writer::all_variables);
        text += &format!("\ndeny contains json.marshal([{rule}, {output}]) if {{\n\t{body}\n}}\n");
    }
    text
}

struct Writer {
    rng: Rng,
    /// Those that have a value here.
    variables: Vec<String>,
    count: usize,
    /// How many of the helper rules may be used.
    helpers: usize,
}

impl Writer {
    fn helper(&mut self, number: usize) -> String {
        let mut definition = |parameter: Option<&str>| {
            self.variables.extend(parameter.map(String::from));
            let definition = self.query(1, |writer| writer.term(0));
            self.variables.clear();
            definition
        };
        let parameter = [1, 4].contains(&number).then_some("x");
        let ((body, output), (other_body, other_output)) = (definition(parameter), definition(parameter));
        match number {
            0 => format!(
                "\nmembers contains {output} if {{ {body} }}\n\nmembers contains {other_output} if {{ {other_body} }}\n"
            ),
            1 => format!("\ncollect(x) := [{output} | {body}]\n"),
            2 => format!(
                "\ngroups[{output}] contains 1 if {{ {body} }}\n\ngroups.a contains {other_output} if {{ {other_body} }}\n"
            ),
            3 => format!("\ndefault flag := false\n\nflag if {{ {body} }}\n"),
            4 => format!("\nchoose(x) := x if {{ {body} }} else := input.text if {{ {other_body} }}\n"),
            _ => format!("\nfirst := input.off if {{ {body} }} else := input.list\n"),
        }
    }

    fn query(&mut self, depth: usize, output: impl FnOnce(&mut Self) -> String) -> (String, String) {
        let outer = self.variables.len();
        let mut statements: Vec<_> = (0..self.rng.usize(1..=3 + depth / 2)).map(|_| self.statement(depth)).collect();
        // The order does not matter to `=`, and OPA finds one that works.
        if self.rng.u8(..4) == 0 && statements.iter().all(|it| !it.contains(":=") && !it.contains("some")) {
            statements.reverse();
        }
        let output = output(self);
        self.variables.truncate(outer);
        (statements.join("; "), output)
    }

    fn all_variables(&mut self) -> String {
        format!("[{}]", self.variables.join(", "))
    }

    fn pick<T: ToString>(&mut self, choices: &[T]) -> String {
        choices[self.rng.usize(..choices.len())].to_string()
    }

    fn new_variable(&mut self) -> String {
        self.count += 1;
        self.variables.push(format!("v{}", self.count));
        format!("v{}", self.count)
    }

    fn statement(&mut self, depth: usize) -> String {
        let (term, other, collection) = (self.term(depth), self.term(0), self.collection(depth));
        let statement = match self.rng.u8(..17) {
            0 => format!("{} := {term}", self.new_variable()),
            1 => format!("{term} = {}", self.new_variable()),
            2 | 3 => format!("some {} in {collection}", self.new_variable()),
            4 => format!("some {}, {} in {collection}", self.new_variable(), self.pattern()),
            5 | 6 => format!("{} = {collection}[_]", self.pattern()),
            7 => format!("{collection}[{}]{}", self.new_variable(), self.pick(&["", ".a", "[_]"])),
            8 => format!("[{}, {term}] = [{other}, {}]", self.new_variable(), self.new_variable()),
            9 => format!("{collection}[_].a == {other}"),
            10 => format!("{term} {} {other}", self.pick(&["!=", "<", ">="])),
            11 => format!("not {term} {} {other}", self.pick(&["==", "=", "!=", "<"])),
            12 => format!("not {term}"),
            13 => format!("not same({term}, {other}, {})", self.term(0)),
            14 if depth > 0 => {
                let variable = self.new_variable();
                let (body, _) = self.query(depth - 1, Self::all_variables);
                self.variables.pop();
                format!("every {variable} in {collection} {{ {body}; {variable} != input.text }}")
            }
            15 => format!("{}{other} in {collection}", self.pick(&["", "not "])),
            _ => term,
        };
        match self.rng.u8(..16) {
            0 => format!("{statement} with input.list as [2]"),
            1 => format!("{statement} with input.pools as input.pairs with same as 3"),
            2 if self.helpers > 0 => format!("{statement} with data.main.members as {{1, \"a\"}}"),
            _ => statement,
        }
    }

    fn pattern(&mut self) -> String {
        let variable = self.new_variable();
        match self.rng.u8(..7) {
            0 => format!("[{variable}, 2]"),
            1 => format!("[{variable}, {variable}]"),
            2 => format!("{{\"a\": {variable}}}"),
            3 => format!("{{\"a\": {variable}, \"b\": _}}"),
            _ => variable,
        }
    }

    fn variable_or(&mut self, otherwise: String) -> String {
        if self.variables.is_empty() { otherwise } else { self.pick(&self.variables.clone()) }
    }

    fn collection(&mut self, depth: usize) -> String {
        let plain = format!("input.{}", self.pick(&COLLECTIONS));
        match self.rng.u8(..10) {
            0 if self.helpers > 0 => "members".into(),
            1 if self.helpers > 2 => self.pick(&["groups", "groups.a"]),
            2 => format!("any_type({})", self.term(depth)),
            3 => format!("any_type({}).d", self.variable_or("input.object".into())),
            _ => plain,
        }
    }

    /// OPA refuses a comparison of two types that it can tell apart, so `any_type` hides most of them.
    fn term(&mut self, depth: usize) -> String {
        let single = format!("input.{}", self.pick(&SINGLE));
        let term = match self.rng.u8(..if depth > 0 { 18 } else { 7 }) {
            0 => self.pick(&SCALARS),
            1..=3 => return self.variable_or(single),
            4 => return format!("{}.a", self.variable_or(single)),
            5 => return format!("input.{}[{}]", self.pick(&COLLECTIONS), self.variable_or("0".into())),
            6 => return single,
            7 => format!("[{}, {{\"a\": {}}}]", self.term(0), self.term(0)),
            8 => format!("{} {} {}", self.term(0), self.pick(&["+", "-", "==", "in"]), self.term(0)),
            9 => format!("count({})", self.collection(0)),
            10 => format!("same({}, {})", self.term(0), self.term(0)),
            11 if self.helpers > 1 => format!("collect({})", self.term(0)),
            12 if self.helpers > 4 => format!("choose({})", self.term(0)),
            13 if self.helpers > 5 => self.pick(&["flag", "first"]),
            14 => format!("$\"a {{{}}}\"", self.term(0)),
            15 => {
                let key = self.variable_or("1".into());
                self.count += 1;
                format!("[p{0}.b | some p{0} in input.pools; p{0}.a == {key}]", self.count)
            }
            _ => {
                let (body, output) = self.query(depth - 1, |writer| writer.term(0));
                self.pick(&[
                    format!("[{output} | {body}]"),
                    format!("{{{output} | {body}}}"),
                    format!("{{{output}: 1 | {body}}}"),
                ])
            }
        };
        format!("any_type({term})")
    }
}
