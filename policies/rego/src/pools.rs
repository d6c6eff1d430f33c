//! The pools that `data.poolguard` holds. The host gives each as JSON, in the shape of `wit/pool.rs`.

use anyhow::Result;
use serde_json::{Value, json};

use crate::types::{Action, Document, File, Finding, Inventory, Pool, Subject};

/// What to ask the host for. Describing pools takes time, so it is asked only by files that may read them.
pub fn wanted_types(files: &[File]) -> Vec<String> {
    let mention = |word: &str| files.iter().any(|file| file.text.contains(word));
    let mut types = Vec::new();
    if mention("poolguard") {
        types.push("poolguard/Pool".into());
        if mention("clusters") || mention("runs") {
            types.push("poolguard/Run".into());
        }
    }
    types
}

fn property(pool: &Pool, name: &str) -> Result<Option<Value>> {
    let Some((_, json)) = pool.properties.iter().find(|(key, _)| key == name) else { return Ok(None) };
    Ok(Some(serde_json::from_str(json)?))
}

/// The value of `data.poolguard` for one document, but for its `settings`.
pub fn data(inventory: &Inventory, document: &Document) -> Result<Value> {
    let position = |id| inventory.pools.partition_point(|pool| pool.resource_id < id);
    let first = document.first_resource;
    let (mut pools, mut clusters, mut runs) = (Vec::new(), Vec::new(), Vec::new());
    for pool in &inventory.pools[position(first)..position(first + document.resource_count)] {
        let Some(whole) = property(pool, "whole")? else { continue };
        if let Some(members) = property(pool, "cluster-pools")? {
            clusters.push(json!({"name": whole["cluster"], "address": pool.address, "pools": members}));
        }
        if let Some(members) = property(pool, "run-pools")? {
            runs.push(json!({"address": pool.address, "pools": members}));
        }
        pools.push(whole);
    }
    Ok(json!({"pools": pools, "clusters": clusters, "runs": runs}))
}

/// Checks each document, and then the pools that were removed with theirs.
pub fn check_documents(
    inventory: &Inventory,
    documents: Vec<Document>,
    mut check: impl FnMut(Document) -> Result<Vec<Finding>>,
) -> Result<Vec<Finding>> {
    let end = documents.iter().map(|document| document.first_resource + document.resource_count).max().unwrap_or(0);
    let is_removed = |pool: &&Pool| {
        pool.resource_id >= end
            && matches!(pool.action, Action::Delete | Action::Forget)
            && pool.properties.iter().any(|(name, _)| name == "whole")
    };
    let mut removed: Vec<_> = inventory.pools.iter().filter(is_removed).map(|pool| pool.resource_id).collect();
    removed.dedup();
    let mut findings = Vec::new();
    for document in documents {
        findings.extend(check(document)?);
    }
    if removed.is_empty() {
        return Ok(findings);
    }
    // Their `input` is empty. What rules say of that alone is not about a pool.
    let empty = |first_resource, resource_count| Document { id: 0, json: "{}".into(), first_resource, resource_count };
    let of_nothing = check(empty(0, 0))?;
    for id in removed {
        for mut finding in check(empty(id, 1))? {
            if of_nothing.iter().any(|other| other.rule == finding.rule && other.message == finding.message) {
                continue;
            }
            if matches!(finding.subject, Subject::DocumentId(_)) {
                finding.subject = Subject::ResourceId(id);
            }
            findings.push(finding);
        }
    }
    Ok(findings)
}
