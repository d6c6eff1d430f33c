use poolguard_sdk::{Action, Finding, Resource, Severity};

use super::{Context, Rule};
use crate::providers::aws_auth;

pub const RULE: Rule = Rule::for_resources("nodes-lose-access", Severity::Error, aws_auth::TYPES, check)
    .one_off()
    .summary("The `aws-auth` ConfigMap is deleted, or loses a role that nodes use.")
    .docs(
        r#"EKS nodes reach the cluster through a role that `kube-system/aws-auth` puts in `system:nodes`. Without
it they all turn `NotReady`. EKS adds the roles of managed groups itself, so a configuration that writes
`mapRoles` has to list those too.

A role is not reported if it has an access entry, if its group or the role itself is deleted too, or if
the cluster is deleted or uses access entries alone. Content that is not known yet gives a note.

This covers the ConfigMap where Terraform applies it. To stop managing it, and leave it in place:

```hcl
removed {
  from = kubernetes_config_map_v1_data.aws_auth
  lifecycle {
    destroy = false
  }
}
```"#,
    );

fn check(resource: &Resource, _: &Context) -> Option<Finding> {
    let lost = aws_auth::lost_access(resource)?;
    let roles = format!("`{}`", lost.roles.join("`, `"));
    if let Some(doubt) = lost.doubt {
        let message = format!("`aws-auth` may lose {roles}, which nodes need to reach the cluster; {doubt}");
        return Some(resource.finding(message).at(lost.path).severity(Severity::Note));
    }
    let (what, keep) = if resource.action == Action::Delete {
        (
            "is deleted",
            "Keep this resource, or drop it from the state with a `removed` block that has `destroy = false`.",
        )
    } else {
        ("loses a role of `system:nodes`", "Keep each of these roles in `mapRoles`, with its username and groups.")
    };
    let message = format!("`aws-auth` {what}, so the nodes that use {roles} can no longer reach the cluster");
    let help = format!("{keep} To move to access entries, first give each role one, in an apply of its own.");
    Some(resource.finding(message).at(lost.path).help(help))
}
