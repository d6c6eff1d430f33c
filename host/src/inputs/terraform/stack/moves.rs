//! What `moved` and `removed` blocks say has become of an earlier version's addresses.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Stack;
use crate::inputs::terraform::address;
use crate::inputs::terraform::evaluate::Scope;
use crate::inputs::terraform::source::{Access, Block, Expr};
use crate::model::input::Fate;

/// Moves may form a chain, and a mistaken one may form a circle.
const MAX_MOVES: usize = 32;

#[derive(Default)]
pub struct Moves {
    moved: FxHashMap<String, String>,
    /// Addresses, with no keys, that are dropped from the state and left running.
    forgotten: FxHashSet<String>,
    present: FxHashSet<String>,
    /// The addresses that stand for instances which are not known, by their form with no keys.
    unexpanded: FxHashMap<String, String>,
}

impl Moves {
    pub fn of(stack: &Stack) -> Self {
        let (mut moves, mut seen) = (Self::default(), FxHashSet::default());
        moves.read_blocks(stack, &stack.root);
        for resource in stack.resources.iter().filter(|resource| !resource.is_stand_in()) {
            moves.present.insert(resource.address.clone());
            for (scope, instance) in &resource.declaration.levels {
                if !scope.address.is_empty() && seen.insert(&scope.address) {
                    moves.read_blocks(stack, scope);
                }
                let is_repeated = ["count", "for_each"].iter().any(|name| instance.block.attribute(name).is_some());
                if is_repeated && instance.key.is_none() {
                    moves.unexpanded.insert(address::without_keys(&resource.address), resource.address.clone());
                }
            }
        }
        moves
    }

    fn read_blocks(&mut self, stack: &Stack, scope: &Scope) {
        let blocks = |kind| stack.evaluator.source.blocks(&scope.module, kind).unwrap_or_default();
        let address_in = |block: &Block, end| {
            let within = spelled(block.body().attribute(end)?)?;
            Some(if scope.address.is_empty() { within } else { format!("{}.{within}", scope.address) })
        };
        for block in blocks("moved") {
            self.moved.extend(address_in(&block, "from").zip(address_in(&block, "to")));
        }
        for block in blocks("removed") {
            let destroy = block.lifecycle().and_then(|lifecycle| lifecycle.body.as_ref()?.attribute("destroy"));
            if matches!(destroy, Some(Expr::Bool(false))) {
                self.forgotten.extend(address_in(&block, "from").map(|from| address::without_keys(&from)));
            }
        }
    }

    pub fn fate(&self, earlier: &str) -> Fate {
        let mut address = earlier.to_owned();
        for _ in 0..MAX_MOVES {
            if self.present.contains(&address) {
                return Fate::At(address);
            }
            let Some(next) = self.move_once(&address) else { break };
            address = next;
        }
        let block = address::without_keys(&address);
        if prefixes(&block).any(|prefix| self.forgotten.contains(prefix)) {
            return Fate::Forgotten;
        }
        // Terraform itself moves a resource that gains or loses `count` to and from its first instance.
        let counted = address.strip_suffix("[0]").map_or_else(|| format!("{address}[0]"), String::from);
        if self.present.contains(&counted) {
            return Fate::At(counted);
        }
        Fate::At(self.unexpanded.get(&block).cloned().unwrap_or(address))
    }

    fn move_once(&self, address: &str) -> Option<String> {
        prefixes(address).find_map(|prefix| {
            let (to, rest) = (self.moved.get(prefix)?, &address[prefix.len()..]);
            // A move to one instance is not for all the instances of its block.
            (!to.ends_with(']') || !rest.starts_with('[')).then(|| format!("{to}{rest}"))
        })
    }
}

/// A reference as an address.
fn spelled(reference: &Expr) -> Option<String> {
    let (start, accesses) = match reference {
        Expr::String(_) => return spelled(&reference.unquoted()?),
        Expr::Name(name) => return Some(name.to_string()),
        Expr::Traversal(start, accesses) => (start, accesses),
        _ => return None,
    };
    let mut address = spelled(start)?;
    for access in accesses {
        address += &match access {
            Access::Attribute(name) => format!(".{name}"),
            Access::Index(Expr::String(key)) => format!("[{}]", serde_json::Value::from(&**key)),
            Access::Index(Expr::Number(index)) => format!("[{index}]"),
            _ => return None,
        };
    }
    Some(address)
}

/// The address itself, and then each block and module call that holds it.
fn prefixes(address: &str) -> impl Iterator<Item = &str> {
    [address].into_iter().chain(address.rmatch_indices(['.', '[']).map(|(at, _)| &address[..at]))
}
