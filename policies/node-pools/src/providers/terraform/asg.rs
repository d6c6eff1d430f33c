use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Start};
use poolguard_sdk::{Answer, Attr, Behaviour, Drain, Outcome, Pool, Unrecognised};

use crate::providers::{Provider, Reader, add, aws_commands};

pub const PROVIDER: Provider = Provider {
    name: "AWS Auto Scaling group",
    types: &["aws_autoscaling_group"],
    summary: "A pool only if it is tagged for the cluster autoscaler. Resizes to fit new bounds.",
    read: |resource, reader| add_if_pool(reader, resource.after(), LAYOUT.pool(resource)),
};

pub const LAYOUT: Layout = Layout {
    provider: "asg",
    count: "desired_capacity",
    min: "min_size",
    max: "max_size",
    autoscaling: Autoscaling::Custom(has_discovery_tag),
    start: Start::Minimum,
    region: "region",
    edits: &Edits { resize_drain: Drain::Skipped, delete_drain: Drain::Skipped, ..Edits::NONE },
    resize_command: "aws autoscaling set-desired-capacity --region REGION --auto-scaling-group-name POOL \
                     --desired-capacity COUNT",
    behaviour: Behaviour {
        count_outside_bounds: Outcome::Refused,
        min_above_live: Outcome::Resized,
        max_below_live: Outcome::Resized,
        unique_names: true,
        ..Behaviour::DEFAULT
    },
    ..Layout::DEFAULT
};

/// The autoscaler looks at the key alone, so a value of "false" is still discovered.
pub fn is_discovery_tag(key: &str) -> bool {
    key.strip_prefix("k8s.io/cluster-autoscaler/").is_some_and(|name| !name.contains('/'))
}

fn has_discovery_tag(group: Attr) -> Answer {
    let is_discovery = |tag: Attr| tag.get("key").text().is_some_and(is_discovery_tag);
    let tags = group.get("tag");
    if tags.is_unknown() { Answer::Unknown } else { tags.items().any(is_discovery).into() }
}

/// An untagged group may not hold Kubernetes nodes at all.
pub fn add_if_pool(reader: &mut Reader, group: Attr, mut pool: Pool) {
    aws_commands::read_region(&mut pool, group);
    let is_tagged = pool.before.iter().chain(&pool.after).any(|state| state.autoscaled.is_yes());
    let marked = reader.settings.marks_autoscaled(&pool.address);
    if is_tagged || marked.is_yes() {
        let overrides = group.get("mixed_instances_policy[0].launch_template[0].override");
        let is_weighted =
            overrides.items().any(|entry| entry.get("weighted_capacity").number().non_zero().known() > Some(1));
        let counts_instances = group.get("desired_capacity_type").text().is_none_or(|unit| unit == "units");
        pool.behaviour.counts_nodes = counts_instances && !is_weighted;
        add(reader, pool);
    } else if group.get("tag").is_masked() && marked == Answer::Unknown {
        reader.found.unrecognised.push(Unrecognised { resource_id: pool.resource_id, type_: PROVIDER.types[0].into() });
    }
}
