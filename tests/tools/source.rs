//! Source alone beside real Terraform's first plan of it: the same instances, and the same known values.

use serde_json::Value;
use walkdir::WalkDir;

use crate::installed::tools;
use crate::support::{Dir, project};

const PROVIDERS: &str = r#"
provider "aws" {
  region                      = "eu-west-1"
  access_key                  = "made-up"
  secret_key                  = "made-up"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
  endpoints {
    eks = "http://127.0.0.1:9"
    sts = "http://127.0.0.1:9"
  }
}

provider "google" {
  project                   = "made-up"
  access_token              = "made-up"
  universe_domain           = "example.test"
  container_custom_endpoint = "http://127.0.0.1:9/v1/"
}
"#;

/// Counts the values that were compared. A provider's schema converts scalars, orders sets, and fills in nulls.
fn compare(ours: &Value, theirs: &Value) -> Result<usize, String> {
    let text = |value: &Value| value.as_str().map_or(value.to_string(), String::from);
    match (ours, theirs) {
        (Value::Null, _) => Ok(0),
        (Value::String(masked), _) if masked == "(sensitive)" => Ok(0),
        (Value::String(empty), Value::Null) if empty.is_empty() => Ok(0),
        (Value::Array(empty), Value::Null) if empty.is_empty() => Ok(0),
        (Value::Object(empty), Value::Null) if empty.is_empty() => Ok(0),
        (Value::Object(_), Value::Array(blocks)) if blocks.len() == 1 => compare(ours, &blocks[0]),
        (Value::Array(blocks), Value::Object(_)) if blocks.len() == 1 => compare(&blocks[0], theirs),
        (Value::Object(ours), Value::Object(_)) => {
            ours.iter().map(|(key, value)| compare(value, &theirs[key]).map_err(|why| format!("{key}: {why}"))).sum()
        }
        (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
            let best = |(at, item)| {
                theirs.iter().find_map(|other| compare(item, other).ok()).map_or_else(|| compare(item, &theirs[at]), Ok)
            };
            ours.iter().enumerate().map(best).sum()
        }
        _ if text(ours) == text(theirs) => Ok(1),
        _ => Err(format!("{ours} here, and {theirs} in the plan")),
    }
}

fn managed(plan: &Value) -> Vec<&Value> {
    let mut changes: Vec<_> =
        plan["resource_changes"].as_array().unwrap().iter().filter(|it| it["mode"] == "managed").collect();
    changes.sort_by_key(|change| change["address"].as_str());
    changes
}

fn compare_with_plan(name: &str, ours: &Value, plan: &Value) -> usize {
    let addresses = |plan| managed(plan).into_iter().map(|change| &change["address"]).collect::<Vec<_>>();
    assert_eq!(addresses(ours), addresses(plan), "{name}");
    let one = |(ours, theirs): (&Value, &Value)| {
        let compared = compare(&ours["change"]["after"], &theirs["change"]["after"]);
        compared.unwrap_or_else(|why| panic!("{name}: {}: {why}", ours["address"]))
    };
    managed(ours).into_iter().zip(managed(plan)).map(one).sum()
}

#[test]
fn source_cases_agree_with_a_fresh_plan() {
    for case in [
        "eks-literals",
        "eks-tfvars-precedence",
        "eks-yamldecode-flatten",
        "gke-null-count-empty-version-clean",
        "json-and-override-clean",
        "nested-local-modules",
        "pools-not-made-clean",
        "sensitive-variable-in-label",
    ] {
        let dir = Dir::with_case(&format!("source/{case}")).using("terraform");
        let ours = dir.write("providers.tf", PROVIDERS).document_of_source();
        let plugins = tools("terraform").with_file_name("plugins");
        let steps = format!(
            "terraform init -plugin-dir=\"{}\" && terraform plan -refresh=false -out=tfplan \
             && terraform show -json tfplan > plan.json",
            plugins.display()
        );
        dir.sh(&format!(
            "CHECKPOINT_DISABLE=1 AWS_EC2_METADATA_DISABLED=true unshare --map-root-user --net sh -c '{steps}'"
        ))
        .succeeds();
        assert!(compare_with_plan(case, &ours, &dir.read_json("plan.json")) >= 7, "{case}");
    }
}

/// `CASES` names another folder of cases to go through.
#[test]
fn recorded_first_plans_agree_with_their_source() {
    let folder = std::env::var("CASES").map_or(project("policies/node-pools/cases/plans"), Into::into);
    let (mut cases, mut values) = (0, 0);
    for file in WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap)
        .filter(|it| it.file_name() == "plan.json")
    {
        let (case, dir) = (file.path().parent().unwrap(), Dir::new());
        let Ok(plan) = serde_json::from_slice::<Value>(&std::fs::read(file.path()).unwrap()) else { continue };
        let creates = |change: &&Value| change["change"]["actions"] == serde_json::json!(["create"]);
        let calls = plan["configuration"]["root_module"]["module_calls"].as_object().into_iter().flatten();
        let is_remote = calls.into_iter().any(|(_, call)| !call["source"].as_str().unwrap().starts_with('.'));
        let has_source = case.join("main.tf").exists() && (!is_remote || case.join(".terraform").exists());
        if !has_source || !plan["resource_changes"].is_array() || !managed(&plan).iter().all(creates) {
            continue;
        }
        dir.copy(case, ".").sh("rm -f plan.json poolguard.toml").succeeds();
        let variables = plan["variables"].as_object().into_iter().flatten();
        let variables: Value = variables.map(|(name, variable)| (name.clone(), variable["value"].clone())).collect();
        dir.write("z.auto.tfvars.json", variables.to_string());
        values += compare_with_plan(&case.display().to_string(), &dir.document_of_source(), &plan);
        cases += 1;
    }
    println!("{values} values in {cases} cases agree");
    assert!(cases > 0 && values > cases);
}
