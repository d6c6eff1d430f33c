//! What the commands for EKS node groups and Auto Scaling groups need, whichever tool manages them.

use poolguard_sdk::{Attr, Pool};

/// A lower desired size lets AWS choose the nodes, undrained. This takes one that has been drained.
const REMOVE_NODE: &str = "aws autoscaling terminate-instance-in-auto-scaling-group --region REGION \
                           --instance-id INSTANCE_ID --should-decrement-desired-capacity";

/// Says how to take a node out of a group that is about to lose some.
pub fn note_removal(pool: &mut Pool) {
    let is_aws = matches!(pool.provider.as_str(), "eks" | "asg");
    let Some(before) = pool.before.as_ref().filter(|_| is_aws) else { return };
    if pool.max().is_below(before.max) || pool.max().is_below(before.count) || pool.planned().is_below(before.count) {
        pool.update_details(|details| details.remove_node_command = Some(REMOVE_NODE.into()));
    }
}

/// Before version 6 of the provider, only the ARN of a running group gives its region.
pub fn read_region(pool: &mut Pool, running: Attr) {
    if let Some(before) = &mut pool.before
        && before.cluster.region.is_none()
    {
        before.cluster.region = running.get("arn").text().and_then(|arn| arn.split(':').nth(3)).map(String::from);
    }
}
