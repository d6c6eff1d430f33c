use poolguard_sdk::layout::{Autoscaling, Edits, Layout, Machines, Pace, Start};
use poolguard_sdk::whole::{Fact, Profile};
use poolguard_sdk::{
    Action, Amount, Answer, Attr, Behaviour, Drain, EditedAttribute, Effect, Outcome, Pool, Resource, Unrecognised,
};

use super::launch_template;
use crate::providers::{Provider, Reader, add, aws_commands, node_template_tags};

pub const PROVIDER: Provider = Provider {
    name: "AWS Auto Scaling group",
    types: &["aws_autoscaling_group"],
    summary: "A pool only if it is tagged for a cluster or its autoscaler. Resizes to fit new bounds.",
    read,
};

pub const LAYOUT: Layout = Layout {
    provider: "asg",
    count: "desired_capacity",
    min: "min_size",
    max: "max_size",
    autoscaling: Autoscaling::Custom(has_discovery_tag),
    start: Start::Minimum,
    name_prefix: "name_prefix",
    region: "region",
    machines: &Machines {
        zones: &["availability_zones"],
        subnets: &["vpc_zone_identifier"],
        types: &["mixed_instances_policy[0].launch_template[0].override[*].instance_type"],
        tags: &["tag"],
        refine: read_mixed_policy,
        ..Machines::UNKNOWN
    },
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

/// Without an instance refresh, these edits reach only future instances.
const REFRESHED: Edits = Edits {
    rolls: &["launch_template", "launch_configuration", "mixed_instances_policy"],
    pace: Pace {
        healthy_percent: "instance_refresh[0].preferences[0].min_healthy_percentage",
        default_unavailable: Some(Amount::PercentDown(10)),
        drain: Drain::Skipped,
        ..Pace::UNKNOWN
    },
    ..*LAYOUT.edits
};

/// An override may give requirements in place of a type. With no such policy,
/// the launch template says whether the machines are spot ones.
fn read_mixed_policy(group: Attr, profile: &mut Profile) {
    let policy = group.get("mixed_instances_policy[0]");
    let overrides = policy.get("launch_template[0].override");
    let has_no_type = |entry: Attr| entry.get("instance_type").text().is_none();
    if overrides.items().any(has_no_type) && !profile.machine_types.contains(&Fact::Unknown) {
        profile.machine_types.push(Fact::Unknown);
    }
    let distribution = policy.get("instances_distribution[0]");
    if !distribution.is_set().is_no() {
        let on_demand = distribution.get("on_demand_percentage_above_base_capacity").number().known();
        profile.spot = on_demand.map(|percent| percent < 100).into();
    } else if policy.is_set().is_yes() {
        profile.spot = Fact::Known(false);
    }
}

fn has_refresh(group: Attr) -> bool {
    group.get("instance_refresh").is_set().is_yes()
}

/// What each edit does to a group that is written like this.
pub fn edits(group: Attr) -> &'static Edits {
    if has_refresh(group) { &REFRESHED } else { LAYOUT.edits }
}

fn read(resource: &Resource, reader: &mut Reader) {
    let predicted = LAYOUT.edits.predict(resource, None);
    let resource = predicted.as_ref().unwrap_or(resource);
    let group = if resource.action == Action::Delete { resource.before() } else { resource.after() };
    let mut pool = Layout { edits: edits(group), ..LAYOUT }.pool(resource);
    if pool.action == Action::Update {
        pool.record_edits(edited_triggers(resource), || REFRESHED.pace.roll(group));
    }
    if has_refresh(group) {
        launch_template::explain_roll(&mut pool, resource, &REFRESHED.pace);
    }
    launch_template::describe(&mut pool, resource);
    node_template_tags::check_scaling_group(&mut pool, resource);
    add_if_pool(reader, group, pool);
}

/// The edits of the further attributes that a group lists as causes of a refresh.
fn edited_triggers(group: &Resource) -> Vec<EditedAttribute> {
    let mut edits = Vec::new();
    for name in group.after().get("instance_refresh[0].triggers").items().filter_map(Attr::text) {
        if !REFRESHED.rolls.contains(&name) && group.after().get(name).differs_from(group.before().get(name)).is_yes() {
            let summary = format!("`{name}` changes, which is among the triggers of the instance refresh");
            edits.push(EditedAttribute { path: name.into(), summary, effect: Effect::Rolls, certain: true });
        }
    }
    edits
}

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
    // Source with no plan may not show its tags either.
    let hides_tags = group.get("tag").is_masked() || group.get("tag").is_unknown() && pool.action == Action::Apply;
    let mut keys = group.get("tag").items().filter_map(|tag| tag.get("key").text());
    let cluster = keys.find_map(|key| key.strip_prefix("kubernetes.io/cluster/"));
    for state in pool.before.iter_mut().chain(&mut pool.after) {
        state.cluster.name = cluster.map(String::from);
    }
    if is_tagged || cluster.is_some() || marked.is_yes() {
        let overrides = group.get("mixed_instances_policy[0].launch_template[0].override");
        let is_weighted =
            overrides.items().any(|entry| entry.get("weighted_capacity").number().non_zero().known() > Some(1));
        let counts_instances = group.get("desired_capacity_type").text().is_none_or(|unit| unit == "units");
        pool.behaviour.counts_nodes = counts_instances && !is_weighted;
        add(reader, pool);
    } else if hides_tags && marked == Answer::Unknown {
        reader.found.unrecognised.push(Unrecognised { resource_id: pool.resource_id, type_: PROVIDER.types[0].into() });
    }
}
