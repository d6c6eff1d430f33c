use poolguard_sdk::{Finding, Severity, Unrecognised};

use super::{Context, Rule};
use crate::providers::{self, inline_templates};

pub const RULE: Rule = Rule::for_inputs("unknown-pool-type", Severity::Note, &[inline_templates::COMPOSITION], check)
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
        let finding = Finding::new(resource.resource_id, message);
        let mut read = providers::ALL.iter().flat_map(|provider| provider.types);
        match read.find(|kind| **kind != resource.type_ && kind.eq_ignore_ascii_case(&resource.type_)) {
            Some(meant) => finding.help(format!("Did you mean `{meant}`?")),
            None => finding,
        }
    };
    // The host reports those that stand for unread source.
    let others = context.inventory.unrecognised.iter().filter(|resource| !resource.type_.starts_with("poolguard/"));
    let compositions = context.resources.iter().filter(|resource| resource.kind == inline_templates::COMPOSITION);
    others.map(report).chain(compositions.filter_map(inline_templates::not_checked)).collect()
}
