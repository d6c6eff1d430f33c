use poolguard_sdk::{Finding, Severity, Unrecognised};

use super::{Context, Rule};

pub const RULE: Rule = Rule::for_inputs("unknown-pool-type", Severity::Note, &[], check)
    .summary("A resource looks like a node pool, and no provider reads it.")
    .docs(
        r#"No rule was run on this resource. A policy can add a provider for its type, and then every rule
covers it. An Auto Scaling group whose tags are sensitive, or unknown in source with no plan, gets this
note too, until the setting `autoscaled` or `not_autoscaled` names it."#,
    );

fn check(context: &Context) -> Vec<Finding> {
    let report = |resource: &Unrecognised| {
        let message = format!(
            "`{}` looks like a node pool, but no provider could read it, so it was not checked",
            resource.type_
        );
        Finding::new(resource.resource_id, message)
    };
    // The host reports those that stand for unread source.
    let others = context.inventory.unrecognised.iter().filter(|resource| !resource.type_.starts_with("poolguard/"));
    others.map(report).collect()
}
