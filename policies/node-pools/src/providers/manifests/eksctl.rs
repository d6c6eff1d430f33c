use poolguard_sdk::layout::{Autoscaling, Layout};
use poolguard_sdk::{Action, Answer, Attr, Behaviour, Number, Outcome, Resource};

use super::declared;
use crate::providers::{Provider, Reader, add};

pub const PROVIDER: Provider = Provider {
    name: "eksctl",
    types: &["eksctl.io/ClusterConfig"],
    summary: "Uses the count only on create, and refuses one outside the bounds.",
    read,
};

const LAYOUT: Layout = Layout {
    provider: "eks",
    count: "desiredCapacity",
    min: "minSize",
    max: "maxSize",
    autoscaling: Autoscaling::Custom(is_autoscaled),
    machine_type: "instanceType",
    behaviour: Behaviour { count_differs: Outcome::Accepted, ..Behaviour::STRICT_BOUNDS },
    ..Layout::DEFAULT
};

const DEFAULT_SIZE: Number = Number::Known(2);

fn is_autoscaled(group: Attr) -> Answer {
    group.get("iam.withAddonPolicies.autoScaler").flag().or(Answer::Unknown)
}

fn read(config: &Resource, reader: &mut Reader) {
    for list in ["nodeGroups", "managedNodeGroups"] {
        for (index, group) in config.after().get(list).items().enumerate() {
            let path = format!("{list}[{index}]");
            let mut pool = declared::pool(&LAYOUT, config, &path, group);
            (pool.path, pool.action, pool.count.exempt) = (path, Action::Create, Answer::Yes);
            if let Some(after) = &mut pool.after {
                after.cluster.name = config.after().get("metadata.name").text().map(String::from);
                after.min = after.min.or(after.count).or(DEFAULT_SIZE);
                after.max = after.max.or(after.count).or(after.min);
                after.count = after.count.or(after.min);
            }
            add(reader, pool);
        }
    }
}
