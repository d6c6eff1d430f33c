use std::collections::BTreeMap;

use poolguard_sdk::{Action, Edit, Pool, PoolsFinding, Remedy, Severity};

use super::moves::{Move, moves};
use super::wording::{nodes_before, on_module_call};
use super::{Context, Rule};

pub const RULE: Rule = Rule::across_pools("pool-address-moved", Severity::Error, check)
    .one_off()
    .summary("One address deletes the pool that another creates.")
    .docs(
        r#"A renamed resource, module or `for_each` key is planned as an unrelated delete and create. The pool
loses its nodes, or the create collides with it. It is the same pool if it has the same cluster, and the
same name or name prefix. Tell Terraform so:

```hcl
moved {
  from = google_container_node_pool.old
  to   = google_container_node_pool.new
}
```

The finding is on the new address, and `poolguard fix` writes the block.

When an entry leaves a `count` list, those after it shift, and each is replaced by its neighbour.
`create_before_destroy` does not save them, and a list cannot be moved onto its own indexes. Switch to
`for_each`, and move each index to its key. The help gives those blocks."#,
    );

/// The help for a longer list gives this many blocks.
const MAX_BLOCKS: usize = 25;

fn check<'a>(context: &Context<'a>) -> Vec<PoolsFinding<'a>> {
    let moves = moves(context);
    let mut staying = None;
    let mut findings = Vec::new();
    for found @ Move { old, new, .. } in &moves {
        let (from, to) = (&old.address, &new.address);
        let remedy = if !new.is_terraform() {
            Remedy::advice(format!("Keep the pool in `{from}`: the controller does not hand it to another object."))
        } else if old.action == Action::Delete && new.action == Action::Create {
            Remedy {
                help: format!("Keep the running pool:\n\n{}", block(from, to)),
                fix: vec![Edit::MovedFrom(from.clone())],
            }
        } else {
            Remedy::advice(shifted_help(found, staying.get_or_insert_with(|| staying_pools(context, &moves))))
        };
        let mut message = format!("this creates the same pool that `{from}` deletes, with {}", nodes_before(old));
        if let Some(name) = new.before.as_ref().and_then(|before| before.name.as_ref()) {
            message += &format!(", and deletes `{name}`, which is here now");
        }
        findings.push(PoolsFinding { finding: new.finding(message).remedy(&remedy), pools: vec![old, new] });
    }
    findings
}

fn block(from: &str, to: &str) -> String {
    format!("moved {{\n  from = {from}\n  to   = {to}\n}}")
}

/// The name of each running pool that is meant to stay, by its present address.
fn staying_pools<'a>(context: &Context<'a>, moves: &[Move<'a>]) -> BTreeMap<&'a str, String> {
    let mut staying = BTreeMap::new();
    for pool in &context.inventory.pools {
        if !matches!(pool.action, Action::Delete | Action::Forget) && pool.before.is_some() && keeps_its_name(pool) {
            staying.insert(pool.address.as_str(), pool.name().unwrap_or_default().into());
        }
    }
    staying.extend(moves.iter().map(|found| (found.old.address.as_str(), found.name.clone())));
    staying
}

fn keeps_its_name(pool: &Pool) -> bool {
    let [old_prefix, new_prefix] = pool.details().name_prefixes;
    let has_same_name = pool.before.iter().zip(&pool.after).any(|(before, after)| before.name == after.name);
    !pool.action.replaces() || has_same_name || old_prefix.is_some() && old_prefix == new_prefix
}

/// For a move from or onto an address that stays in use, which a `moved` block cannot make.
fn shifted_help(Move { old, new, .. }: &Move, staying: &BTreeMap<&str, String>) -> String {
    let Some(list) = shifted_list(&old.address, &new.address) else {
        return format!("Keep the pool at `{}`: a `moved` block cannot use an address that stays in use.", old.address);
    };
    if new.remote_module.as_ref().is_some_and(|call| !call.address.starts_with(list)) {
        return format!(
            "Keep every entry at its place in the list{}, and add new ones at the end. To retire an entry, drain it \
             and scale it to zero where it is.",
            on_module_call(new)
        );
    }
    let start = format!("{list}[");
    let entries = staying.range(start.as_str()..).take_while(|(address, _)| address.starts_with(&start));
    let mut blocks = BTreeMap::new();
    let mut rest = "";
    for (position, (address, name)) in entries.enumerate() {
        if position == MAX_BLOCKS {
            rest = "\n\nand likewise for each other entry that stays.";
            break;
        }
        if let Some(index) = index_after(&start, address) {
            let is_plain = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
            let key = if is_plain { name } else { "KEY" };
            blocks.entry(index).or_insert_with(|| block(&format!("{list}[{index}]"), &format!("{list}[\"{key}\"]")));
        }
    }
    format!(
        "A list cannot be moved onto its own indexes. Give `{list}` `for_each` in place of `count`, with these keys, \
         and keep the running pools:\n\n{}{rest}",
        blocks.into_values().collect::<Vec<_>>().join("\n\n")
    )
}

/// The counted resource or module in whose index two addresses part.
fn shifted_list<'a>(from: &'a str, to: &str) -> Option<&'a str> {
    let shared = from.bytes().zip(to.bytes()).take_while(|(a, b)| a == b).count();
    let bracket = from.as_bytes()[..shared].iter().rposition(|byte| *byte == b'[')?;
    let start = &from[..=bracket];
    (index_after(start, from)? != index_after(start, to)?).then_some(&from[..bracket])
}

fn index_after(start: &str, address: &str) -> Option<u32> {
    address.strip_prefix(start)?.split_once(']')?.0.parse().ok()
}
