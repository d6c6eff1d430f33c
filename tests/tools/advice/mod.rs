//! Follows each remedy as its help gives it, and has real Terraform plan again.
//!
//! Every situation is a pool in a cluster of its own, so that two plans cover a whole cloud.

mod eks;
mod gke;

use serde_json::{Value, json};

use crate::support::Dir;
use crate::terraform::{plan, write_state};

struct Cloud {
    /// The case that gives the provider's settings and a running pool.
    case: &'static str,
    pool_type: &'static str,
    /// The attribute that names the pool's cluster.
    cluster: &'static str,
    /// The body of a block for the running pool, about which there is nothing to say.
    source: &'static str,
    /// Does to a running pool what a command of the cloud's tool would.
    run: fn(&[&str], &mut Value),
}

/// Text to replace, and its replacement.
type Edits = &'static [(&'static str, &'static str)];

struct Situation {
    /// What goes wrong in the source.
    edits: Edits,
    /// How the running pool differs from the case's, as JSON pointers and values.
    running: Edits,
    state: State,
    /// Each rule that must fire, and how its help is followed.
    steps: &'static [(&'static str, Step)],
}

const RUNNING: Situation = Situation { edits: &[], running: &[], state: State::Running, steps: &[] };

#[derive(PartialEq)]
enum State {
    Running,
    AtAnotherAddress,
    NotCreated,
}

enum Step {
    /// Paste the help's code.
    Paste,
    /// Run the help's command, this many times.
    Run(usize),
    /// The help has these words, which mean these edits.
    Edit(&'static str, Edits),
    /// The help has these words, which mean an earlier apply that leaves the running pool with these values.
    Apply(&'static str, Edits),
}

struct Pool {
    name: String,
    body: String,
    /// Blocks beside the pool's own.
    beside: String,
    running: Value,
}

fn follow(cloud: &Cloud, situations: &[Situation]) {
    let dir = Dir::with_case(cloud.case).using("terraform");
    let case = dir.read_json("plan.json");
    let resources = case["prior_state"]["values"]["root_module"]["resources"].as_array().unwrap();
    let stored = resources.iter().find(|resource| resource["type"] == cloud.pool_type).unwrap();
    let mut pools: Vec<_> = situations.iter().enumerate().map(|(at, it)| set_up(cloud, stored, at, it)).collect();

    let before = check(&dir, cloud, stored, situations, &pools);
    for (situation, pool) in situations.iter().zip(&mut pools) {
        for (rule, step) in situation.steps {
            let finding = findings_on(&before, cloud, pool).into_iter().find(|finding| finding["rule"] == *rule);
            let finding = finding.unwrap_or_else(|| panic!("no {rule} on {}:\n{}", pool.name, pool.body));
            take(step, finding["help"].as_str().unwrap(), cloud, pool);
        }
    }

    let after = check(&dir, cloud, stored, situations, &pools);
    for (situation, pool) in situations.iter().zip(&pools) {
        for finding in findings_on(&after, cloud, pool) {
            let is_followed = situation.steps.iter().any(|(rule, _)| finding["rule"] == *rule);
            let is_same = |old: &&Value| old["rule"] == finding["rule"] && old["severity"] == finding["severity"];
            let is_new = finding["severity"] != "note" && !findings_on(&before, cloud, pool).iter().any(is_same);
            assert!(!is_followed && !is_new, "{finding:#}\n{}", pool.body);
        }
    }
}

fn set_up(cloud: &Cloud, stored: &Value, index: usize, situation: &Situation) -> Pool {
    let name = format!("pool{index}");
    let mut running = stored["values"].clone();
    running[cloud.cluster] = json!(name);
    set(&mut running, situation.running);
    let mut body = format!("{} = \"{name}\"\n{}", cloud.cluster, cloud.source);
    edit(&mut body, situation.edits);
    Pool { name, body, beside: String::new(), running }
}

/// The report on a plan of all the pools.
fn check(dir: &Dir, cloud: &Cloud, stored: &Value, situations: &[Situation], pools: &[Pool]) -> Value {
    let (mut source, mut resources) = (String::new(), Vec::new());
    for (situation, pool) in situations.iter().zip(pools) {
        source += &format!("resource \"{}\" \"{}\" {{\n{}}}\n{}\n", cloud.pool_type, pool.name, pool.body, pool.beside);
        let mut resource = stored.clone();
        let old = if situation.state == State::AtAnotherAddress { "_old" } else { "" };
        (resource["name"], resource["values"]) = (json!(format!("{}{old}", pool.name)), pool.running.clone());
        if situation.state != State::NotCreated {
            resources.push(resource);
        }
    }
    dir.write("main.tf", source);
    write_state(dir, &resources);
    plan(dir, "terraform fmt");
    dir.report("plan.json")
}

fn findings_on<'a>(report: &'a Value, cloud: &Cloud, pool: &Pool) -> Vec<&'a Value> {
    let address = format!("{}.{}", cloud.pool_type, pool.name);
    let is_on_pool =
        |finding: &&Value| finding["address"].as_str().unwrap_or_default().trim_end_matches("_old") == address;
    report["findings"].as_array().unwrap().iter().filter(is_on_pool).collect()
}

fn take(step: &Step, help: &str, cloud: &Cloud, pool: &mut Pool) {
    let code = || help.split("\n\n").nth(1).unwrap_or_else(|| panic!("no code in: {help}"));
    match step {
        Step::Paste if code().starts_with("moved") => pool.beside += code(),
        Step::Paste => paste(code(), &mut pool.body),
        Step::Run(times) => {
            let command: Vec<_> = code().lines().last().unwrap().split(' ').collect();
            for _ in 0..*times {
                (cloud.run)(&command, &mut pool.running);
            }
        }
        Step::Edit(words, edits) => {
            assert!(help.contains(words), "`{words}` is not in: {help}");
            edit(&mut pool.body, edits);
        }
        Step::Apply(words, values) => {
            assert!(help.contains(words), "`{words}` is not in: {help}");
            set(&mut pool.running, values);
        }
    }
}

/// Each pasted attribute takes the place of the one of its name, or is added.
fn paste(code: &str, body: &mut String) {
    for line in code.lines().map(str::trim) {
        let Some((name, _)) = line.split_once(" = ") else { continue };
        *body = match body.lines().find(|old| old.starts_with(&format!("{name} = "))) {
            Some(old) => body.replace(old, line),
            None if code.starts_with("lifecycle") => body.replace("lifecycle {\n", &format!("lifecycle {{\n{line}\n")),
            None => format!("{line}\n{body}"),
        };
    }
}

fn edit(body: &mut String, edits: Edits) {
    for (old, new) in edits {
        assert!(body.contains(old), "`{old}` is not in:\n{body}");
        *body = body.replacen(old, new, 1);
    }
}

fn set(running: &mut Value, values: Edits) {
    for (pointer, value) in values {
        *running.pointer_mut(pointer).unwrap() = serde_json::from_str(value).unwrap();
    }
}

/// The value that a command gives an option.
fn option<'a>(command: &[&'a str], name: &str) -> &'a str {
    let position = command.iter().position(|word| *word == name);
    command[position.unwrap_or_else(|| panic!("no {name} in {command:?}")) + 1]
}
