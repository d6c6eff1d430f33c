//! One file per provider. To add one, write its file and list it here.

pub mod aws_auth;
mod aws_commands;
mod aws_disk;
mod control_plane;
mod node_template_tags;
mod public_modules;
mod unread_source;
mod unrecognised;

mod manifests {
    pub mod ack;
    mod applier;
    pub mod argo_cd;
    pub mod azure_service_operator;
    pub mod cluster_api;
    pub mod composition;
    pub mod config_connector;
    mod crossplane;
    pub mod crossplane_aws;
    pub mod crossplane_azure;
    pub mod crossplane_gcp;
    pub mod crossplane_version;
    pub mod declared;
    pub mod eksctl;
    pub mod flux;
    pub mod gardener;
    pub mod hypershift;
    pub mod inline_templates;
    pub mod karpenter;
    pub mod kops;
    pub mod openshift;
    mod paired;
    pub mod rancher;
    mod recreation;
    mod survival;
}

mod terraform {
    pub mod aks;
    pub mod aks_replacement;
    pub mod alibaba;
    pub mod asg;
    pub mod azapi;
    pub mod civo;
    pub mod digitalocean;
    pub mod eks;
    mod eks_auto_mode;
    pub mod exoscale;
    pub mod gke;
    pub mod held;
    pub mod huawei;
    pub mod ibm;
    pub mod ionos;
    pub mod launch_template;
    pub mod linode;
    pub mod oci;
    pub mod openstack;
    pub mod ovh;
    pub mod rosa;
    pub mod scaleway;
    pub mod stackit;
    pub mod tencent;
    pub mod vultr;
    pub mod yandex;
}

use poolguard_sdk::layout::{ClusterLayout, Layout};
use poolguard_sdk::whole::{Fact, Profile};
use poolguard_sdk::{Action, Cluster, Hazard, Pool, Resource};

use crate::settings::Settings;
pub use manifests::inline_templates;
pub use manifests::karpenter::is_chosen_machine;

type Provider = poolguard_sdk::Provider<Settings>;
type Reader<'a> = poolguard_sdk::Reader<'a, Settings>;

pub const ALL: &[Provider] = &[
    terraform::gke::PROVIDER,
    terraform::eks::PROVIDER,
    terraform::asg::PROVIDER,
    terraform::aks::PROVIDER,
    terraform::azapi::PROVIDER,
    terraform::vultr::PROVIDER,
    terraform::ionos::PROVIDER,
    terraform::digitalocean::PROVIDER,
    terraform::linode::PROVIDER,
    terraform::scaleway::PROVIDER,
    terraform::ovh::PROVIDER,
    terraform::oci::PROVIDER,
    terraform::exoscale::PROVIDER,
    terraform::alibaba::PROVIDER,
    terraform::openstack::PROVIDER,
    terraform::rosa::PROVIDER,
    terraform::tencent::PROVIDER,
    terraform::huawei::PROVIDER,
    terraform::yandex::PROVIDER,
    terraform::ibm::PROVIDER,
    terraform::civo::PROVIDER,
    terraform::stackit::PROVIDER,
    manifests::crossplane_gcp::PROVIDER,
    manifests::crossplane_aws::PROVIDER,
    manifests::crossplane_azure::PROVIDER,
    manifests::composition::PROVIDER,
    manifests::config_connector::PROVIDER,
    manifests::cluster_api::PROVIDER,
    manifests::eksctl::PROVIDER,
    manifests::ack::PROVIDER,
    manifests::azure_service_operator::PROVIDER,
    manifests::karpenter::PROVIDER,
    manifests::kops::PROVIDER,
    manifests::openshift::PROVIDER,
    manifests::hypershift::PROVIDER,
    manifests::gardener::PROVIDER,
    manifests::rancher::PROVIDER,
    terraform::held::PROVIDER,
    unread_source::PROVIDER,
    // Last, since its patterns also match the types above.
    unrecognised::PROVIDER,
];

/// The types that providers look up beside their own. They are not pools, so no provider claims them.
pub const RELATIONS: &[&str] = &[
    manifests::cluster_api::CLASS,
    manifests::crossplane_version::PROVIDER_OBJECT,
    manifests::flux::KUSTOMIZATION,
    manifests::openshift::AUTOSCALER,
    manifests::rancher::MACHINE_CONFIGS,
    manifests::argo_cd::APPLICATION,
    manifests::argo_cd::APPLICATION_SET,
    manifests::cluster_api::CONTROL_PLANES,
    manifests::config_connector::CLUSTER,
    manifests::ack::CLUSTER,
    "container.gcp.*upbound.io/Cluster",
    "eks.aws.*upbound.io/Cluster",
    terraform::launch_template::TYPE,
    node_template_tags::TAG_TYPE,
    aws_auth::ACCESS_ENTRY,
    aws_auth::FARGATE_PROFILE,
    aws_auth::ROLE,
];

/// The types that choose the image of a pool's nodes, or hold an object that does.
pub const IMAGE_TYPES: &[&str] =
    &[manifests::karpenter::EC2_CLASS, terraform::held::KUBERNETES, terraform::held::KUBECTL];

/// What makes a resource of [`IMAGE_TYPES`] follow the latest image.
pub fn floating_image(resource: &Resource) -> Option<Hazard> {
    if resource.kind == manifests::karpenter::EC2_CLASS {
        return manifests::karpenter::floating_image(resource);
    }
    let class = terraform::held::object_of(resource, |kind| kind == manifests::karpenter::EC2_CLASS)?;
    let hazard = manifests::karpenter::floating_image(&class)?;
    Some(Hazard { path: class.path_in_holder(&hazard.path), ..hazard })
}

/// Records a pool, with what the settings and the public modules say about it.
fn add(reader: &mut Reader, mut pool: Pool) {
    let marked = reader.settings.marks_autoscaled(&pool.address);
    for state in pool.before.iter_mut().chain(&mut pool.after) {
        state.autoscaled = marked.unless_unknown(state.autoscaled);
    }
    pool.join_dump();
    public_modules::apply(&mut pool);
    aws_commands::note_removal(&mut pool);
    reader.found.pools.push(pool);
}

/// For a provider that takes `word` in place of a zone, and then chooses for itself.
fn forget_chosen_zone(profile: &mut Profile, word: &str) {
    if profile.zone_names == [Fact::Known(word.into())] {
        (profile.zone_names, profile.max_zones) = (vec![Fact::Unknown], Fact::Unknown);
    }
}

/// Records a cluster, and the pools in its `block` blocks.
fn add_cluster_with_pools(reader: &mut Reader, resource: &Resource, layout: &Layout, block: &str) {
    add_cluster(reader, resource, layout);
    for pool in layout.inline_pools(resource, block, &ClusterLayout::by_id(layout.provider)) {
        add(reader, pool);
    }
}

/// Records a cluster that pools refer to by id.
fn add_cluster(reader: &mut Reader, resource: &Resource, layout: &Layout) {
    reader.found.clusters.push(ClusterLayout::by_id(layout.provider).cluster(resource));
}

/// Records a removed object as a deleted cluster, if the pools that it lists go with it. Call it after adding those.
fn add_cluster_if_deleted(reader: &mut Reader, object: &Resource) {
    let goes_with_it =
        |pool: &&Pool| pool.resource_id == object.id && pool.action == Action::Delete && !pool.path.is_empty();
    if object.action == Action::Delete
        && !object.is_held()
        && let Some(pool) = reader.found.pools.last().filter(goes_with_it)
    {
        let cluster = ClusterLayout::by_id("").cluster(object);
        reader.found.clusters.push(Cluster { provider: pool.provider.clone(), ..cluster });
    }
}
