//! Turns the configured bundles into what an engine loads.

use std::sync::Arc;

use super::rego::Rego;
use super::{Bundle, data, embedded};
use crate::config::Config;
use crate::model::policy::{BundleChoices, Code, Shipment, ShippedPolicy};
use crate::model::{Error, Message};

pub fn ship(config: &Config, notices: &mut Vec<Message>) -> Result<Shipment, Error> {
    let bundles = open_all(config, notices)?;
    let user_data = data::read_all(&config.data)?;
    let mut policies = vec![ShippedPolicy {
        origin: "node-pools".into(),
        bundle: None,
        code: Code::Precompiled(&embedded::NODE_POOLS),
        files: Arc::new([]),
        script: None,
    }];
    for (position, bundle) in bundles.iter().enumerate() {
        for (origin, wasm) in bundle.components() {
            let (code, files) = (Code::Wasm(wasm.into()), bundle.data_files()?.into());
            policies.push(ShippedPolicy { origin, bundle: Some(position), code, files, script: None });
        }
    }
    for (position, bundle) in bundles.iter().enumerate() {
        let files = bundle.rego_files();
        if !files.is_empty() {
            policies.push(ShippedPolicy {
                origin: bundle.origin.clone(),
                bundle: Some(position),
                code: Code::Precompiled(&embedded::REGO),
                files: files.into(),
                script: Some(Box::new(Rego::new(bundle, config, user_data.clone())?)),
            });
        }
    }
    Ok(Shipment {
        policies,
        bundles: bundles.into_iter().map(choices).collect(),
        has_user_data: !config.data.is_empty(),
    })
}

/// Every configured policy, once. Loose Rego becomes one program, so that its files can share helpers.
fn open_all(config: &Config, notices: &mut Vec<Message>) -> Result<Vec<Bundle>, Error> {
    let (mut bundles, mut loose) = (Vec::<Bundle>::new(), Vec::new());
    for source in &config.policies {
        let bundle = Bundle::open_noting(source, config, notices)?;
        if bundle.is_loose {
            loose.push(bundle);
        } else if !bundles.iter().any(|known| known.files == bundle.files) {
            bundles.push(bundle);
        }
    }
    bundles.extend(Bundle::unite(loose)?);
    Ok(bundles)
}

fn choices(bundle: Bundle) -> BundleChoices {
    let mut choices = BundleChoices { label: bundle.label(), origin: bundle.origin, ..BundleChoices::default() };
    if let Some(manifest) = bundle.manifest {
        (choices.locked, choices.levels, choices.settings) = (manifest.locked, manifest.rules, manifest.settings);
    }
    choices
}
