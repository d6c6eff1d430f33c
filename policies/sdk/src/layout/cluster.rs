//! Clusters, and how pools refer to them.

use crate::{Attr, Cluster, ClusterRef, Resource};

/// The attribute paths of one kind of Terraform cluster.
#[derive(Clone, Copy)]
pub struct ClusterLayout {
    /// The same name as in its pools' layout.
    pub provider: &'static str,
    /// The attribute whose value its pools hold.
    pub identity: &'static str,
    /// Tells apart clusters of one name.
    pub region: &'static str,
    /// Tells apart clusters of one name.
    pub account: &'static str,
}

impl ClusterLayout {
    /// A cluster that pools refer to by `id`.
    pub const fn by_id(provider: &'static str) -> Self {
        Self { provider, identity: "id", region: "", account: "" }
    }

    pub(super) fn reference(&self, attributes: Attr) -> ClusterRef {
        reference(attributes, self.identity, self.region, self.account)
    }

    /// The cluster that `resource` is.
    pub fn cluster(&self, resource: &Resource) -> Cluster {
        let running = if resource.before().is_set().is_yes() { resource.before() } else { resource.after() };
        Cluster {
            resource_id: resource.id,
            address: resource.address.clone(),
            provider: self.provider.into(),
            identity: self.reference(running),
            action: resource.action,
            replace_paths: resource.replace_paths.clone(),
            reason: resource.reason.clone(),
            protected: resource.before().get("deletion_protection").flag().is_yes(),
            initial_count: None,
        }
    }
}

impl Cluster {
    /// The `reason` of an update after which the cluster makes no nodes of its own, and deletes those that it made.
    /// Its `replace_paths` then lead to the switch.
    pub const COMPUTE_TURNED_OFF: &str = "compute_turned_off";
}

pub(super) fn reference(attributes: Attr, name: &str, region: &str, account: &str) -> ClusterRef {
    let text = |path| attributes.optional(path).text().map(String::from);
    let mut reference = ClusterRef { name: text(name), region: text(region), account: text(account) };
    // Some providers hold a cluster's id as a number in its pools, and as text in the cluster.
    if let Some(id) = attributes.optional(name).json().as_u64() {
        reference.name = Some(id.to_string());
    }
    // An id such as `projects/a/clusters/b` ends in the name. Where the layout has no account,
    // the rest of the id tells clusters of one name apart.
    if let Some((scope, name)) = attributes.optional(name).text().and_then(|id| id.rsplit_once('/')) {
        reference.name = Some(name.into());
        if account.is_empty() {
            reference.account = Some(scope.to_ascii_lowercase());
        }
    }
    reference
}
