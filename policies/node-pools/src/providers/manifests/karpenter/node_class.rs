//! Node classes: which one a NodePool names, and which of their edits drift its nodes.

use poolguard_sdk::layout::{Edits, LeftOut};
use poolguard_sdk::{Action, Attr, EditedAttribute, Resource, Value};

use super::drift::Drift;
use super::spelling::{Respelled, is_beta};
use super::{AKS_CLASS, AUTO_MODE_CLASS, EC2_CLASS, NODE_POOL};
use crate::providers::manifests::flux;

pub const NAME: &str = "spec.template.spec.nodeClassRef.name";

const WHOLE_SPEC: Edits = Edits { rolls: &["spec"], left_out: LeftOut::Empty, ..Edits::NONE };

const AKS: Edits = Edits {
    in_place: &["spec.tags"],
    defaults: &[("spec.imageFamily", r#""Ubuntu""#), ("spec.osDiskSizeGB", "128")],
    ..WHOLE_SPEC
};

const IMAGES: &[&str] = &["spec.amiSelectorTerms"];
const SECURITY_GROUPS: &[&str] = &["spec.securityGroupSelectorTerms"];
const SUBNETS: &[&str] = &["spec.subnetSelectorTerms"];
const RESERVATIONS: &[&str] = &["spec.capacityReservationSelectorTerms"];

const EC2: Edits = Edits {
    rolls_unexpectedly: &["spec.tags"],
    // Selectors are not hashed. What they resolve to is compared with each node.
    in_place: &["spec.ipPrefixCount", IMAGES[0], SECURITY_GROUPS[0], SUBNETS[0], RESERVATIONS[0]],
    defaults: &[
        ("spec.metadataOptions.httpEndpoint", r#""enabled""#),
        ("spec.metadataOptions.httpProtocolIPv6", r#""disabled""#),
        ("spec.metadataOptions.httpPutResponseHopLimit", "1"),
        ("spec.metadataOptions.httpTokens", r#""required""#),
    ],
    ..WHOLE_SPEC
};

/// The type of the class that a NodePool names.
pub fn kind(pool: &Resource) -> Option<&'static str> {
    match pool.after().get("spec.template.spec.nodeClassRef.kind").text() {
        // `v1beta1` let it be left out.
        Some("EC2NodeClass") | None => Some(EC2_CLASS),
        Some("AKSNodeClass") => Some(AKS_CLASS),
        Some("NodeClass") => Some(AUTO_MODE_CLASS),
        Some(_) => None,
    }
}

pub fn of_pool(pool: &Resource) -> Option<Resource> {
    pool.related_in(kind(pool)?, None, pool.after().get(NAME).text()?).one()
}

/// The class that a NodePool names, if the change removes it.
pub fn removed_class(pool: &Resource) -> Option<Resource> {
    if pool.action == Action::Apply {
        return None;
    }
    let filter = ("metadata.name", pool.after().get(NAME).text()?);
    let mut nearest = pool.rings(kind(pool)?, Some(filter)).next()?;
    if nearest.iter().all(|class| class.action == Action::Delete) { nearest.pop() } else { None }
}

/// Whether the edits of this class are reported at a pool that names it.
pub fn has_pool(class: &Resource) -> bool {
    let Some(name) = class.name() else { return false };
    // An object that only the cluster has is in no input, and gets no findings.
    let pools = class.nearest(NODE_POOL, Some((NAME, name)), |pool| pool.action != Action::Apply);
    let is_this = |found: Resource| {
        found.before().json() == class.before().json() && found.after().json() == class.after().json()
    };
    pools.iter().filter_map(of_pool).any(is_this)
}

/// What the change of a class does to the nodes of each pool that names it.
pub fn drift(class: &Resource) -> Drift {
    let mut drift = Drift::default();
    if class.before().is_set().is_no() || class.after().is_set().is_no() || class.is_unchanged() {
        return drift;
    }
    if flux::keeps_edits_out(class) {
        return drift;
    }
    let mut versions = Respelled::new(class);
    match class.kind.as_str() {
        EC2_CLASS => {
            respell_ec2(&mut versions);
            add_selectors(&versions, &mut drift);
            drift.of_all.extend(versions.edits(&EC2));
        }
        AKS_CLASS => drift.of_all = versions.edits(&AKS),
        // EKS does not publish which edits drift the nodes of Auto Mode.
        _ => {
            for edit in versions.edits(&WHOLE_SPEC) {
                drift.of_all.push(EditedAttribute { certain: false, ..edit });
            }
        }
    }
    drift
}

fn respell_ec2(versions: &mut Respelled) {
    const HOP_LIMIT: &str = "/spec/metadataOptions/httpPutResponseHopLimit";
    // Its default was 2 in `v1beta1`, and a converted class keeps that.
    let may_be_default = |version: &mut Value| version.pointer(HOP_LIMIT).is_none_or(|limit| limit == 2);
    let has_beta = versions.each().any(|version| is_beta(version));
    if has_beta && versions.each().all(may_be_default) {
        versions.ignore(HOP_LIMIT);
    }
    // The family that counts is the one that is written, or else that of the alias.
    for version in versions.each() {
        let alias = version["spec"]["amiSelectorTerms"][0]["alias"].as_str().and_then(|alias| alias.split_once('@'));
        let family = version["spec"]["amiFamily"].as_str().or(alias.map(|(family, _)| family)).map(str::to_lowercase);
        if let (Some(family), Some(Value::Object(spec))) = (family, version.get_mut("spec")) {
            spec.insert("amiFamily".into(), family.into());
        }
    }
    if versions.is_migration() {
        // `kubelet` comes over from the pool, and an alias stands for what no terms at all did.
        versions.ignore("/spec/kubelet");
        if versions.any_lacks("/spec/amiSelectorTerms") {
            versions.ignore("/spec/amiSelectorTerms");
        }
    }
}

fn add_selectors(versions: &Respelled, drift: &mut Drift) {
    for selector in [IMAGES, SECURITY_GROUPS, SUBNETS, RESERVATIONS] {
        let Some(mut edit) = versions.edits(&Edits { rolls: selector, ..WHOLE_SPEC }).pop() else { continue };
        let [old, new] = versions.old_and_new(selector[0]);
        let is_kept = |term: Attr| new.items().any(|other| other.json() == term.json());
        // Other terms may select the same things as before.
        edit.certain &= are_exact(old, new);
        if selector == IMAGES {
            edit.certain &= !old.items().any(is_kept);
            drift.of_all.push(edit);
        } else if selector == SECURITY_GROUPS {
            drift.of_all.push(edit);
        } else if old.is_unknown() || !old.items().all(is_kept) {
            drift.of_mismatched.push(edit);
        }
    }
}

/// Whether both selectors name things in one way that leaves nothing to look up.
fn are_exact(old: Attr, new: Attr) -> bool {
    let all_have = |field: &str| {
        let is_exact = |term: Attr| term.get(field).text().is_some_and(|text| !text.ends_with("@latest"));
        [old, new].iter().all(|terms| terms.items().len() > 0 && terms.items().all(is_exact))
    };
    all_have("id") || all_have("alias")
}
