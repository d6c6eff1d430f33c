//! The `aws-auth` ConfigMap, through which the IAM roles of EKS nodes reach the cluster.

use std::collections::BTreeSet;

use poolguard_sdk::layout::Edits;
use poolguard_sdk::{Action, Attr, Resource, Value, documents_in};

use super::terraform::held::{KUBECTL, KUBERNETES};

pub const TYPES: &[&str] =
    &["kubernetes_config_map", "kubernetes_config_map_v1", "kubernetes_config_map_v1_data", KUBERNETES, KUBECTL];

pub const ACCESS_ENTRY: &str = "aws_eks_access_entry";
pub const FARGATE_PROFILE: &str = "aws_eks_fargate_profile";
pub const ROLE: &str = "aws_iam_role";

/// The types whose deletion leaves a role with no nodes, and where they name it.
const ROLE_USERS: [(&str, &str); 3] =
    [("aws_eks_node_group", "node_role_arn"), (FARGATE_PROFILE, "pod_execution_role_arn"), (ROLE, "arn")];

/// Roles that nodes still use, and that a change takes out of `system:nodes`.
pub struct LostAccess {
    pub roles: Vec<String>,
    pub path: &'static str,
    /// Why they may keep their access after all, as a clause.
    pub doubt: Option<&'static str>,
}

/// What a version of a resource says about the roles of nodes.
enum Mapping {
    Roles(Vec<String>),
    Unknown,
}

pub fn lost_access(resource: &Resource) -> Option<LostAccess> {
    if matches!(resource.action, Action::NoOp | Action::Forget | Action::CreateAndForget) {
        return None;
    }
    let Mapping::Roles(mut roles) = mapping(resource, resource.before()) else { return None };
    if roles.is_empty() {
        return None;
    }
    let predicted = Edits::NONE.predict(resource, None);
    let mut doubt = None;
    match mapping(resource, predicted.as_ref().unwrap_or(resource).after()) {
        Mapping::Roles(kept) => remove(&mut roles, kept.iter().map(String::as_str)),
        Mapping::Unknown => doubt = Some("its new content is not known yet"),
    }
    if roles.is_empty() || is_unused(resource) {
        return None;
    }
    let entries = resource.nearest(ACCESS_ENTRY, None, |_| true);
    remove(&mut roles, entries.iter().filter_map(|entry| entry.after().get("principal_arn").text()));
    if entries.iter().any(|entry| entry.after().get("principal_arn").is_unknown()) {
        doubt = doubt.or(Some("an access entry is for a role that is not known yet"));
    }
    remove(&mut roles, retired_roles(resource).iter().map(String::as_str));
    if roles.is_empty() {
        return None;
    }
    if is_written_elsewhere(resource, &roles) {
        doubt = doubt.or(Some("another resource writes them, in an order that is not known"));
    }
    let path = match resource.kind.as_str() {
        KUBERNETES => "manifest.data.mapRoles",
        KUBECTL => "yaml_body",
        _ => "data.mapRoles",
    };
    Some(LostAccess { roles, path, doubt })
}

fn mapping(resource: &Resource, version: Attr) -> Mapping {
    match resource.kind.as_str() {
        KUBERNETES => in_object(version.get("manifest"), true),
        KUBECTL => match version.get("yaml_body").text().or(version.get("yaml_body_parsed").text()) {
            Some(text) if text.contains("aws-auth") => {
                let documents = documents_in(text).unwrap_or_default();
                in_object(Attr::new(documents.first().unwrap_or(&Value::Null), &Value::Null), true)
            }
            None if version.get("yaml_body").is_unknown() => Mapping::Unknown,
            _ => Mapping::Roles(Vec::new()),
        },
        _ => in_object(version, false),
    }
}

fn in_object(object: Attr, has_kind: bool) -> Mapping {
    let is = |path, text| object.get(path).text() == Some(text);
    let is_aws_auth = is("metadata.name", "aws-auth") && is("metadata.namespace", "kube-system");
    if object.get("metadata.name").is_unknown() {
        return Mapping::Unknown;
    }
    if !is_aws_auth || has_kind && !is("kind", "ConfigMap") {
        return Mapping::Roles(Vec::new());
    }
    let text = object.get("data.mapRoles");
    if text.is_unknown() {
        return Mapping::Unknown;
    }
    let Some(documents) = documents_in(text.text().unwrap_or("[]")) else { return Mapping::Unknown };
    let mut roles = Vec::new();
    for entry in documents.iter().flat_map(|list| Attr::new(list, &Value::Null).items()) {
        if entry.get("groups").items().any(|group| group.text() == Some("system:nodes")) {
            roles.extend(entry.get("rolearn").text().map(String::from));
        }
    }
    Mapping::Roles(roles)
}

fn remove<'a>(roles: &mut Vec<String>, others: impl Iterator<Item = &'a str>) {
    let others: BTreeSet<_> = others.map(without_path).collect();
    roles.retain(|role| !others.contains(&without_path(role)));
}

/// The ConfigMap names a role without the path that its ARN has elsewhere.
fn without_path(arn: &str) -> (&str, &str) {
    (arn.split('/').next().unwrap_or(arn), arn.rsplit('/').next().unwrap_or(arn))
}

fn nearest_of_type(resource: &Resource, kind: &str) -> Vec<Resource> {
    resource.rings(kind, None).next().unwrap_or_default()
}

/// Whether every cluster beside it is deleted, or goes by access entries alone.
fn is_unused(resource: &Resource) -> bool {
    let clusters = nearest_of_type(resource, "aws_eks_cluster");
    let is_done_with_it = |cluster: &Resource| {
        cluster.action == Action::Delete
            || cluster.after().get("access_config[0].authentication_mode").text() == Some("API")
    };
    !clusters.is_empty() && clusters.iter().all(is_done_with_it)
}

/// The roles that lose a user, and are left with no group.
fn retired_roles(resource: &Resource) -> Vec<String> {
    let (mut retired, mut in_use) = (Vec::new(), Vec::new());
    for (kind, path) in ROLE_USERS {
        for user in nearest_of_type(resource, kind) {
            let (old, new) = (user.before().get(path).text(), user.after().get(path).text());
            if old != new && user.action != Action::Forget {
                retired.extend(old.map(String::from));
            }
            if kind != ROLE {
                in_use.extend(new.map(String::from));
            }
        }
    }
    remove(&mut retired, in_use.iter().map(String::as_str));
    retired
}

fn is_written_elsewhere(resource: &Resource, roles: &[String]) -> bool {
    let mut missing = roles.to_vec();
    for kind in TYPES.iter().filter(|kind| ![KUBERNETES, KUBECTL].contains(kind)) {
        for other in resource.nearest(kind, Some(("metadata[0].name", "aws-auth")), |other| other.action.creates()) {
            if let Mapping::Roles(written) = mapping(&other, other.after()) {
                remove(&mut missing, written.iter().map(String::as_str));
            }
        }
    }
    missing.is_empty()
}
