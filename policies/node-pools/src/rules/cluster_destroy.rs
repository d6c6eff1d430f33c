use std::collections::{BTreeMap, BTreeSet};

use poolguard_sdk::{Action, Cluster, Finding, Pool, PoolsFinding, Severity};

use super::moves::moves;
use super::wording::nodes_before;
use super::{Context, Rule};

pub const RULE: Rule = Rule::across_pools("cluster-destroy", Severity::Warning, check)
    .one_off()
    .summary("A cluster is deleted for good, or its EKS Auto Mode is turned off.")
    .docs(
        r#"Every node goes, and the workloads with them. The finding covers the pools that are part of the cluster's own
resource. Pools with resources of their own still get `pool-destroy`.

It is an error if the cluster is protected. Terraform deletes the pools first, and is refused only then, so
the protection saves an empty cluster.

To stop managing a cluster and leave it running, use a `removed` block with `destroy = false`, for it and
for its pools."#,
    );

fn check<'a>(context: &Context<'a>) -> Vec<PoolsFinding<'a>> {
    let clusters = &context.inventory.clusters;
    let doomed: Vec<_> = clusters.iter().filter(|cluster| is_deleted(cluster) || loses_compute(cluster)).collect();
    if doomed.is_empty() {
        return Vec::new();
    }
    let mut inline = BTreeMap::<u32, Vec<&Pool>>::new();
    for pool in context.inventory.pools.iter().filter(|pool| pool.action == Action::Delete) {
        inline.entry(pool.resource_id).or_default().push(pool);
    }
    let mut created = BTreeMap::<_, Vec<&Cluster>>::new();
    for cluster in clusters.iter().filter(|cluster| cluster.action == Action::Create && cluster.identity.name.is_some())
    {
        created.entry((&cluster.provider, &cluster.identity.name)).or_default().push(cluster);
    }
    // `pool-address-moved` reports a cluster that changes its address together with a pool of its own.
    let moved: BTreeSet<_> = moves(context).iter().map(|found| found.old.resource_id).collect();
    let mut findings = Vec::new();
    for cluster in doomed.into_iter().filter(|cluster| !moved.contains(&cluster.resource_id)) {
        let pools = inline.remove(&cluster.resource_id).unwrap_or_default();
        let mut namesakes = created.get(&(&cluster.provider, &cluster.identity.name)).into_iter().flatten();
        let again = namesakes.find(|new| new.identity.matches(&cluster.identity));
        let finding = if is_deleted(cluster) { deleted(cluster, &pools, again.copied()) } else { turned_off(cluster) };
        findings.push(PoolsFinding { finding, pools });
    }
    findings
}

fn is_deleted(cluster: &Cluster) -> bool {
    cluster.action == Action::Delete
}

fn loses_compute(cluster: &Cluster) -> bool {
    cluster.reason.as_deref() == Some(Cluster::COMPUTE_TURNED_OFF)
}

fn turned_off(cluster: &Cluster) -> Finding {
    Finding::new(cluster.resource_id, "Auto Mode is turned off, which deletes every node that it runs")
        .at(cluster.replace_paths.first().map_or("", String::as_str))
        .help("Keep it on until other pools run the workloads, and replace its load balancers and storage classes too.")
}

fn deleted(cluster: &Cluster, pools: &[&Pool], again: Option<&Cluster>) -> Finding {
    let mut message = String::from("the cluster is deleted, with all its nodes");
    let describe = |pool: &&Pool| format!("`{}` ({})", pool.name().unwrap_or(&pool.address), nodes_before(pool));
    if !pools.is_empty() {
        message += &format!(", among them {}", pools.iter().map(describe).collect::<Vec<_>>().join(", "));
    }
    let help = match again {
        Some(new) => {
            let (from, to) = (&cluster.address, &new.address);
            format!("`{to}` creates it again. Keep the running one:\n\nmoved {{\n  from = {from}\n  to   = {to}\n}}")
        }
        None if cluster.protected => "Keep the cluster and its pools. If it is meant to go, move the workloads, and \
                                      lift the protection in an apply of its own first."
            .into(),
        None => "Move the workloads to another cluster first.".into(),
    };
    if !cluster.protected {
        return Finding::new(cluster.resource_id, message).help(help);
    }
    message += "; `deletion_protection` or its like refuses that, but only after its standalone pools are gone";
    Finding::new(cluster.resource_id, message).severity(Severity::Error).help(help)
}
