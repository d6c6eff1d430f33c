//! The tags that tell the cluster autoscaler the labels and taints of an AWS group that has no nodes.

use std::collections::BTreeSet;

use poolguard_sdk::layout::Taint;
use poolguard_sdk::{Attr, Concern, ConcernKind, Number, Pool, Resource, path};

use super::terraform::launch_template;

/// How Terraform tags the Auto Scaling group that EKS makes for a managed group.
pub const TAG_TYPE: &str = "aws_autoscaling_group_tag";

const PREFIX: &str = "k8s.io/cluster-autoscaler/node-template";

/// A label or a taint, which a tag has to repeat.
struct Mark<'a> {
    kind: &'static str,
    key: &'a str,
}

impl Mark<'_> {
    fn tag(&self) -> String {
        format!("{PREFIX}/{}/{}", self.kind, self.key)
    }
}

/// For an Auto Scaling group, whose labels and taints are kubelet flags in its launch template's user data.
pub fn check_scaling_group(pool: &mut Pool, group: &Resource) {
    let tags = group.after().get("tag");
    if !may_be_empty(pool) || tags.is_unknown() || tags.items().any(|tag| tag.get("key").is_unknown()) {
        return;
    }
    let Some(script) = launch_template::user_data(group) else { return };
    let mut marks = flag_keys(&script, "--node-labels", "label");
    marks.extend(flag_keys(&script, "--register-with-taints", "taint"));
    let keys: BTreeSet<_> = tags.items().filter_map(|tag| tag.get("key").text()).collect();
    marks.retain(|mark| !keys.contains(&*mark.tag()) && !has_tag_resource(group, mark));
    record(pool, &marks, "Add a `tag` block to the group for each", true);
}

/// For a managed node group, whose attributes list its taints at `taints`.
pub fn check_managed_group(pool: &mut Pool, resource: &Resource, group: Attr, taints: &str) {
    if !may_be_empty(pool) {
        return;
    }
    let mut marks = written_marks(group, taints);
    marks.retain(|mark| !has_tag(group, mark) && !has_tag_resource(resource, mark));
    let place = if pool.is_terraform() { format!(", with `{TAG_TYPE}`") } else { String::new() };
    record(pool, &marks, &format!("{DESCRIBE}. Or tag its Auto Scaling group for each{place}"), false);
}

const DESCRIBE: &str = "From 1.24 the autoscaler asks EKS, if its role may call `eks:DescribeNodegroup`";

pub fn check_eksctl_group(pool: &mut Pool, group: Attr, is_managed: bool) {
    if !may_be_empty(pool) || !group.get("propagateASGTags").flag().is_no() {
        return;
    }
    let mut marks = written_marks(group, "taints");
    marks.retain(|mark| !has_tag(group, mark));
    let help = "For a new group, set `propagateASGTags: true`. For one that runs, tag its Auto Scaling group for each";
    record(pool, &marks, help, !is_managed);
}

fn may_be_empty(pool: &Pool) -> bool {
    pool.min() == Number::Known(0)
}

fn written_marks<'a>(group: Attr<'a>, taints: &str) -> Vec<Mark<'a>> {
    let labels = group.get("labels").entries().map(|(key, _)| Mark { kind: "label", key });
    let listed = group.get(taints).items().filter_map(Taint::read).map(|taint| taint.key);
    let in_map = group.get(taints).entries().map(|(key, _)| key);
    labels.chain(listed.chain(in_map).map(|key| Mark { kind: "taint", key })).collect()
}

/// The keys in `--flag=key=value,key=value`. Those that the script works out, and its comments, are passed over.
fn flag_keys<'a>(script: &'a str, flag: &str, kind: &'static str) -> Vec<Mark<'a>> {
    let is_key = |key: &str| {
        key.starts_with(|c: char| c.is_ascii_alphanumeric())
            && key.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c))
    };
    let mut marks = Vec::new();
    for line in script.lines().filter(|line| !line.trim_start().starts_with('#')) {
        for rest in line.split(flag).skip(1) {
            let list = rest.strip_prefix(['=', ' ']).unwrap_or_default().trim_start_matches(['"', '\'', '\\']);
            let list = list.split([' ', '"', '\'', '\\']).next().unwrap_or_default();
            let keys = list.split(',').filter_map(|entry| entry.split_once(['=', ':'])).map(|(key, _)| key);
            marks.extend(keys.filter(|key| is_key(key)).map(|key| Mark { kind, key }));
        }
    }
    marks
}

/// Tags that are not known may be the ones.
fn has_tag(group: Attr, mark: &Mark) -> bool {
    !group.get("tags").get(&path::key(&mark.tag())).is_set().is_no()
}

/// Which group such a resource tags is mostly unknown, so any with the key will do.
fn has_tag_resource(group: &Resource, mark: &Mark) -> bool {
    group.rings(TAG_TYPE, Some(("tag[0].key", &mark.tag()))).next().is_some()
}

fn record(pool: &mut Pool, marks: &[Mark], how: &str, certain: bool) {
    if marks.is_empty() {
        return;
    }
    let names: Vec<_> = marks.iter().map(|mark| format!("the {} `{}`", mark.kind, mark.key)).collect();
    let detail = format!("no `node-template` tag repeats {}", names.join(" or "));
    let tags: Vec<_> = marks.iter().map(Mark::tag).collect();
    let help =
        format!("{how}. A label's tag holds its value, and a taint's holds `value:Effect`:\n\n{}", tags.join("\n"));
    let concern = Concern::new(ConcernKind::BlindAtZero, &pool.paths.min, detail, help);
    pool.add_concern(Concern { certain, ..concern });
}

#[cfg(test)]
mod tests {
    use super::flag_keys;

    #[test]
    fn keys_are_read_from_kubelet_flags() {
        let table: &[(&str, &[&str])] = &[
            ("bootstrap.sh lab --kubelet-extra-args '--node-labels=a=1,b.test/c=2 --max-pods=9'", &["a", "b.test/c"]),
            (r#"    - "--node-labels=lane=batch""#, &["lane"]),
            (r#"--node-labels "a=1,b:NoSchedule""#, &["a", "b"]),
            ("--node-labels=$LABELS,${key}=1,zone=$ZONE", &["zone"]),
            ("# --node-labels=a=1\n--node-labels= --max-pods=9\n--node-labels --v=2", &[]),
        ];
        for (script, expected) in table {
            let keys: Vec<_> = flag_keys(script, "--node-labels", "label").iter().map(|mark| mark.key).collect();
            assert_eq!(keys, *expected, "{script}");
        }
    }
}
