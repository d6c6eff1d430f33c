//! What Terraform source does not show: modules that are not installed, and blocks with no instance.
//! One that stands for pools is handed back as unrecognised, and the host reports it as `not-checked`.

use poolguard_sdk::{Action, Attr, Resource, Unrecognised};

use super::{ALL, Provider, Reader};

pub const PROVIDER: Provider = Provider {
    name: "Terraform source",
    types: &["poolguard/MissingModule", "poolguard/NoInstance"],
    summary: "A module that is not installed, or a block with no instance, is `not-checked` if it seems to make pools.",
    read,
};

/// Words for a pool, without their separators.
const POOL_WORDS: [&str; 6] = ["nodepool", "nodegroup", "workerpool", "workergroup", "agentpool", "machinepool"];
/// The last words of inputs and modules that are about pools and make none.
const ABOUT_POOLS: [&str; 8] = ["iam", "role", "roles", "policy", "policies", "label", "labels", "alarms"];
/// Modules that make a pool even if no input describes one.
const ALWAYS_WITH_A_POOL: [&str; 4] = [
    "terraform-google-modules/kubernetes-engine/google",
    "terraform-google-modules/terraform-google-kubernetes-engine",
    "azure/aks/azurerm",
    "azure/terraform-azurerm-aks",
];

fn read(resource: &Resource, reader: &mut Reader) {
    let values = if resource.action == Action::Delete { resource.before() } else { resource.after() };
    let mut unknown_inputs = values.get("unknown_inputs").items().filter_map(Attr::text);
    let stands_for_pools = values.get("type").text().is_some_and(is_pool_type)
        || values.get("source").text().is_some_and(source_makes_pools)
        || values.get("inputs").entries().any(|(name, value)| ends_in_pool(name) && describes_pools(name, value))
        || unknown_inputs.any(|name| ends_in_pool(name) && name.ends_with('s'));
    if stands_for_pools {
        reader.found.unrecognised.push(Unrecognised { resource_id: resource.id, type_: resource.kind.clone() });
    }
}

fn is_pool_type(kind: &str) -> bool {
    let is_read = ALL.iter().any(|provider| provider.types.contains(&kind));
    is_read && (kind.ends_with("_pool") || names_a_pool(kind))
}

fn names_a_pool(name: &str) -> bool {
    let joined = name.replace(['-', '_'], "");
    let last_word = name.rsplit(['-', '_']).next().unwrap_or_default();
    POOL_WORDS.iter().any(|word| joined.contains(word)) && !ABOUT_POOLS.contains(&last_word)
}

fn source_makes_pools(source: &str) -> bool {
    let source = source.to_ascii_lowercase();
    let address = source.split_once("://").map_or(&*source, |(_, address)| address);
    let (package, folder) = address.split_once("//").unwrap_or((address, ""));
    let folder = folder.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let is_cluster = folder.is_empty() || folder.contains("-cluster") && !folder.contains("autopilot");
    let always_has_a_pool = is_cluster && ALWAYS_WITH_A_POOL.iter().any(|name| package.contains(name));
    always_has_a_pool || if folder.is_empty() { package.split('/').any(names_a_pool) } else { names_a_pool(folder) }
}

/// Such as `node_pools`, `eks_managed_node_groups` or `default_node_pool`.
fn ends_in_pool(input: &str) -> bool {
    let joined = input.replace('_', "");
    POOL_WORDS.iter().any(|word| joined.trim_end_matches('s').ends_with(word))
}

/// An empty collection makes no pool, and a name or a list of names only refers to some.
fn describes_pools(input: &str, value: Attr) -> bool {
    let mut entries = value.items().chain(value.entries().map(|(_, entry)| entry));
    if input.ends_with('s') {
        value.is_masked() || entries.any(|entry| entry.is_masked() || entry.json().is_object())
    } else {
        entries.next().is_some()
    }
}
