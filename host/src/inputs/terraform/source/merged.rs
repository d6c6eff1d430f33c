//! A block as Terraform sees it once its override files are merged in.

use std::sync::Arc;

use hcl_edit::expr::Expression;

use super::body::{Entry, steps_of};
use super::module::Block;
use crate::model::attribute::Step;

#[derive(Clone)]
pub struct Merged {
    /// The declaration, then its overrides. Never empty.
    pub layers: Vec<Arc<Block>>,
}

impl Merged {
    pub(super) fn new(layers: Vec<Arc<Block>>) -> Self {
        Self { layers }
    }

    pub fn primary(&self) -> &Arc<Block> {
        &self.layers[0]
    }

    /// The last layer that writes `name` replaces the earlier ones' attribute or blocks.
    pub fn layer_of(&self, name: &str) -> &Arc<Block> {
        self.layers.iter().rfind(|layer| !layer.body().named(name).is_empty()).unwrap_or(self.primary())
    }

    pub fn named(&self, name: &str) -> &[Entry] {
        self.layer_of(name).body().named(name)
    }

    pub fn attribute(&self, name: &str) -> Option<&Expression> {
        self.layer_of(name).body().attribute(name)
    }

    pub fn literal(&self, name: &str) -> Option<&str> {
        self.attribute(name)?.as_str()
    }

    /// The layer whose `ignore_changes` is in force: `all` stays, and an empty list changes nothing.
    pub fn ignoring_layer(&self) -> &Arc<Block> {
        let is_all = |layer: &&Arc<Block>| layer.ignore_changes().is_some_and(|list| !list.is_array());
        let has_items = |layer: &&Arc<Block>| {
            layer.ignore_changes().and_then(Expression::as_array).is_some_and(|list| !list.is_empty())
        };
        self.layers.iter().find(is_all).or(self.layers.iter().rfind(has_items)).unwrap_or(self.primary())
    }

    pub fn ignores(&self, path: &[Step]) -> bool {
        let covers = |item: &Expression| {
            let is_prefix = |steps: Vec<Step>| {
                steps.len() <= path.len() && steps.iter().zip(path).all(|(a, b)| a.as_key() == b.as_key())
            };
            item.as_str() == Some("*") || steps_of(item).is_some_and(is_prefix)
        };
        match self.ignoring_layer().ignore_changes() {
            Some(Expression::Array(items)) => items.iter().any(covers),
            all => all.is_some(),
        }
    }
}

impl Block {
    pub fn lifecycle(&self) -> Option<&Entry> {
        self.body().named("lifecycle").first()
    }

    pub fn ignore_changes(&self) -> Option<&Expression> {
        self.lifecycle()?.body.as_ref()?.attribute("ignore_changes")
    }
}
