use poolguard_sdk::{ConcernKind, Finding, Number, Pool, Severity};

use super::{Context, Rule, wording};

pub const RULE: Rule = Rule::for_pools("scale-from-zero-blind", Severity::Warning, check)
    .summary("An autoscaled AWS group can reach 0 nodes, and no tag repeats its labels or taints.")
    .docs(
        r#"With no node to look at, the cluster autoscaler learns a group's labels and taints from the tags of its
Auto Scaling group. Without them, pods that select the group stay pending, or a node is started for pods
that it will not take.

```hcl
tag {
  key                 = "k8s.io/cluster-autoscaler/node-template/label/lane"
  value               = "batch"
  propagate_at_launch = false
}
```

The labels and taints of an `aws_autoscaling_group` are read from the kubelet flags in its launch template's
user data. For a managed group this is a note, since the autoscaler can ask EKS."#,
    );

fn check(pool: &Pool, _: &Context) -> Option<Finding> {
    if !pool.autoscaled().is_yes() || pool.min() != Number::Known(0) || pool.has_equal_bounds() {
        return None;
    }
    wording::concern(pool, ConcernKind::BlindAtZero, ", so at 0 nodes the autoscaler may not know which pods fit")
}
