use std::collections::BTreeMap;

use poolguard_sdk::{Action, Edit, Pool, PoolsFinding, Remedy, Severity};

use super::wording::nodes_before;
use super::{Context, Rule};

pub const RULE: Rule = Rule::across_pools("pool-address-moved", Severity::Error, check)
    .one_off()
    .summary("One address deletes the pool that another creates.")
    .docs(
        r#"A renamed resource, module or `for_each` key is planned as an unrelated delete and create. The pool
loses its nodes, or the create collides with it. Tell Terraform that it is the same pool:

```hcl
moved {
  from = google_container_node_pool.old
  to   = google_container_node_pool.new
}
```

The finding is on the new address, and `poolguard fix` writes the block."#,
    );

/// Each deleted pool, with the created one of the same cluster and name.
fn moves<'a>(context: &Context<'a>) -> impl Iterator<Item = (&'a Pool, &'a Pool)> {
    let pools = context.inventory.pools.iter();
    // An inline pool moves with its cluster. No `moved` block takes one out of it, or into it.
    let identity = |pool: &'a Pool| Some((&pool.provider, pool.path.is_empty(), pool.cluster_name(), pool.name()?));
    let mut created = BTreeMap::<_, Vec<&Pool>>::new();
    for pool in pools.clone().filter(|pool| pool.action == Action::Create) {
        created.entry(identity(pool)).or_default().push(pool);
    }
    pools.filter(|pool| pool.action == Action::Delete).filter_map(move |old| {
        let cluster = &old.before.as_ref()?.cluster;
        let namesakes = created.get(&Some(identity(old)?))?.iter();
        let in_same_cluster =
            namesakes.filter(|new| new.after.as_ref().is_some_and(|new| new.cluster.matches(cluster)));
        Some((old, *in_same_cluster.min_by_key(|new| &new.address)?))
    })
}

fn check<'a>(context: &Context<'a>) -> Vec<PoolsFinding<'a>> {
    let mut findings = Vec::new();
    for (old, new) in moves(context) {
        let (from, to) = (&old.address, &new.address);
        let remedy = Remedy {
            help: format!("Keep the running pool:\n\nmoved {{\n  from = {from}\n  to   = {to}\n}}"),
            fix: vec![Edit::MovedFrom(from.clone())],
        };
        let message = format!("this creates the same pool that `{from}` deletes, with {}", nodes_before(old));
        findings.push(PoolsFinding { finding: new.finding(message).remedy(&remedy), pools: vec![old, new] });
    }
    findings
}
