//! The host's side of an instance: what it may allocate, and the imports that it may call.

use std::sync::Arc;

use wasmtime::ResourceLimiter;

use super::Failure;
use crate::model::Cause;
use crate::model::bindings::poolguard::policy::{log, related, source};
use crate::model::cluster::{Cluster, PodGroup, facts};
use crate::model::input::{Imports, Question};
use crate::model::wit::{self, Answer};

const MAX_TABLE_ELEMENTS: usize = 100_000;
const MAX_DEBUG_BYTES: usize = 64 << 10;
const MAX_LAST_WORDS: usize = 2 << 10;

#[derive(Default)]
pub struct Guest {
    pub imports: Option<Arc<dyn Imports>>,
    pub memory_limit: usize,
    pub debug: Vec<String>,
    pub last_words: Option<String>,
    /// Why a related resource was left out of an answer, which voids the call.
    pub unreadable: Option<Cause>,
    pub debug_bytes: usize,
    /// Of all the instance's memories together.
    memory: usize,
}

impl ResourceLimiter for Guest {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.memory = self.memory.saturating_add(desired - current);
        if self.memory > self.memory_limit {
            return Err(Failure::Memory { limit_mib: self.memory_limit >> 20 }.into());
        }
        Ok(true)
    }

    fn table_growing(&mut self, _: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        if desired > MAX_TABLE_ELEMENTS {
            return Err(Failure::Table { limit: MAX_TABLE_ELEMENTS }.into());
        }
        Ok(true)
    }

    fn instances(&self) -> usize {
        32
    }

    fn tables(&self) -> usize {
        16
    }

    fn memories(&self) -> usize {
        4
    }
}

impl Guest {
    fn ask(&self, question: Question, id: u32, path: &str) -> Answer {
        match &self.imports {
            Some(imports) => imports.answer(question, id, path),
            None => Answer::Unknown,
        }
    }

    /// With no dump, every answer is empty.
    fn ask_cluster<T: Default>(&self, question: impl FnOnce(&dyn Cluster) -> T) -> T {
        self.imports.as_ref().and_then(|imports| imports.cluster()).map(question).unwrap_or_default()
    }
}

impl wit::Host for Guest {}

impl source::Host for Guest {
    fn is_set(&mut self, id: u32, path: String) -> Answer {
        self.ask(Question::Set, id, &path)
    }

    fn is_ignored(&mut self, id: u32, path: String) -> Answer {
        self.ask(Question::Ignored, id, &path)
    }

    fn is_planned_as_set(&mut self, id: u32, path: String) -> Answer {
        self.ask(Question::PlannedAsSet, id, &path)
    }
}

impl related::Host for Guest {
    fn find(&mut self, origin: u32, kind: String, filter: Option<related::Filter>, ring: u32) -> Vec<wit::Resource> {
        let Some(imports) = &self.imports else { return Vec::new() };
        imports.related(origin, &kind, filter, ring).unwrap_or_else(|cause| {
            self.unreadable = Some(cause);
            Vec::new()
        })
    }

    fn documents_in(&mut self, text: String) -> Option<String> {
        self.imports.as_ref()?.documents_in(&text)
    }
}

impl facts::Host for Guest {
    fn summary(&mut self) -> facts::Contents {
        let nothing =
            facts::Contents { nodes: None, pods: None, budgets: None, namespaces: Vec::new(), pods_on_other_nodes: 0 };
        self.ask_cluster(|cluster| Some(cluster.summary())).unwrap_or(nothing)
    }

    fn nodes(&mut self) -> Vec<facts::Node> {
        self.ask_cluster(|cluster| cluster.nodes())
    }

    fn nodes_with(&mut self, key: String, value: String) -> Vec<facts::Node> {
        self.ask_cluster(|cluster| cluster.nodes_with(&key, &value))
    }

    fn node_values(&mut self, key: String) -> Vec<facts::Tally> {
        self.ask_cluster(|cluster| cluster.node_values(&key))
    }

    fn pods_on(&mut self, node: u32) -> Vec<facts::Pod> {
        self.ask_cluster(|cluster| cluster.pods(PodGroup::Node(node)))
    }

    fn pods_of(&mut self, workload: u32) -> Vec<facts::Pod> {
        self.ask_cluster(|cluster| cluster.pods(PodGroup::Workload(workload)))
    }

    fn pods_under(&mut self, budget: u32) -> Vec<facts::Pod> {
        self.ask_cluster(|cluster| cluster.pods(PodGroup::Budget(budget)))
    }

    fn find_budget(&mut self, id: u32) -> Option<facts::Budget> {
        self.ask_cluster(|cluster| cluster.budget(id))
    }
}

impl log::Host for Guest {
    fn debug(&mut self, line: String) {
        if self.debug_bytes >= MAX_DEBUG_BYTES {
            return;
        }
        self.debug.push(line[..line.floor_char_boundary(MAX_DEBUG_BYTES - self.debug_bytes)].into());
        self.debug_bytes += line.len() + 1;
        if self.debug_bytes >= MAX_DEBUG_BYTES {
            self.debug.push("(further debug lines are dropped)".into());
        }
    }

    fn last_words(&mut self, message: String) {
        self.last_words = Some(message[..message.floor_char_boundary(MAX_LAST_WORDS)].into());
    }
}
