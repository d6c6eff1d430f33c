//! What a NodePool's nodes may be like, by its requirements, its budgets and its node class.

use poolguard_sdk::layout::Machines;
use poolguard_sdk::whole::{Fact, Profile, Share};
use poolguard_sdk::{Drain, Resource};

use super::budgets::{Budgets, DRIFTED};
use super::drift::REQUIREMENTS;
use super::{BUDGETS, node_class, requirements};
use crate::providers::aws_disk;

const CAPACITY_TYPE: &str = "karpenter.sh/capacity-type";
const FAMILIES: [&str; 2] = ["karpenter.k8s.aws/instance-family", "eks.amazonaws.com/instance-family"];

/// Startup taints are not among them, since they are soon removed.
pub const MACHINES: Machines = Machines { taints: &["spec.template.spec.taints"], ..Machines::UNKNOWN };

const CLASS: Machines = Machines {
    disk_size: &["spec.osDiskSizeGB", "spec.ephemeralStorage.size"],
    tags: &["spec.tags"],
    ..Machines::UNKNOWN
};

pub fn describe(pool: &Resource, profile: &mut Profile) {
    let list = pool.after().get(REQUIREMENTS);
    let by_key = requirements::listed_values(list).unwrap_or_default();
    let listed = |key: &str| by_key.iter().find(|(name, _)| name == key)?.1.as_ref();
    if let Some(zones) = listed("topology.kubernetes.io/zone") {
        profile.zone_names = zones.iter().cloned().map(Fact::Known).collect();
        profile.max_zones = Fact::Known(zones.len() as u32);
    }
    if let Some(types) = listed("node.kubernetes.io/instance-type") {
        profile.machine_types = types.iter().cloned().map(Fact::Known).collect();
    } else if let Some(families) = FAMILIES.into_iter().find_map(listed) {
        profile.machine_types = families.iter().map(|family| Fact::Known(format!("{family}.*"))).collect();
    }
    profile.spot = requirements::allows(list, CAPACITY_TYPE, "spot").into();

    // The size only serves to rank counts against percentages.
    let cap = Budgets::read(pool.after().get(BUDGETS)).map(|budgets| budgets.loosest_cap(DRIFTED, 100));
    profile.roll.max_unavailable = cap.map(Share::from).into();
    profile.drain.on_roll = Drain::Proper.into();

    if let Some(class) = node_class::of_pool(pool) {
        CLASS.read(class.after(), profile);
        aws_disk::read(class.after().camel_case().get("spec.block_device_mappings"), profile);
    }
}
