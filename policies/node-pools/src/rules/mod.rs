//! One file per rule, each with its documentation. Rules know the neutral pool and no provider.

mod apply_will_fail;
mod autoscaler_reverted;
mod autoscaling_off_shrinks;
mod cluster_destroy;
mod cluster_replace;
mod count_not_ignored;
mod disruption_uncapped;
mod drain_blocked;
mod edit_has_no_effect;
mod floating_image;
mod floating_launch_template;
mod ignore_too_broad;
mod inert_bounds;
mod initial_count_not_ignored;
mod initial_count_replace;
mod invalid_bounds;
mod late_init_count;
mod max_below_live;
mod min_above_live;
mod no_headroom;
mod nodes_lose_access;
mod pods_do_not_fit;
mod pool_address_moved;
mod pool_destroy;
mod pool_shrinks;
mod recreated_on_sync;
mod replace_capacity_gap;
mod replace_destroys_first;
mod replace_name_collision;
mod replace_skips_drain;
mod scale_from_zero_blind;
mod taint_evicts_pods;
mod unknown_pool_type;
mod update_rolls_nodes;
mod version_downgrade;
mod version_fights_auto_upgrade;
mod version_skew;
mod workload_outage;

mod facts;
mod impact;
mod moves;
mod on_pods;
pub mod pace;
mod resizing;
mod wording;

pub use impact::{impact, is_refused};

use crate::settings::Settings;

type Rule = poolguard_sdk::Rule<Settings>;
type Context<'a> = poolguard_sdk::Context<'a, Settings>;

pub const ALL: &[Rule] = &[
    autoscaler_reverted::RULE,
    count_not_ignored::RULE,
    ignore_too_broad::RULE,
    late_init_count::RULE,
    autoscaling_off_shrinks::RULE,
    min_above_live::RULE,
    max_below_live::RULE,
    invalid_bounds::RULE,
    inert_bounds::RULE,
    initial_count_replace::RULE,
    initial_count_not_ignored::RULE,
    replace_destroys_first::RULE,
    replace_capacity_gap::RULE,
    replace_name_collision::RULE,
    replace_skips_drain::RULE,
    cluster_replace::RULE,
    cluster_destroy::RULE,
    pool_destroy::RULE,
    pool_address_moved::RULE,
    recreated_on_sync::RULE,
    apply_will_fail::RULE,
    edit_has_no_effect::RULE,
    update_rolls_nodes::RULE,
    pool_shrinks::RULE,
    taint_evicts_pods::RULE,
    version_downgrade::RULE,
    version_skew::RULE,
    version_fights_auto_upgrade::RULE,
    floating_launch_template::RULE,
    nodes_lose_access::RULE,
    scale_from_zero_blind::RULE,
    disruption_uncapped::RULE,
    floating_image::RULE,
    no_headroom::RULE,
    pods_do_not_fit::RULE,
    drain_blocked::RULE,
    workload_outage::RULE,
    unknown_pool_type::RULE,
];
