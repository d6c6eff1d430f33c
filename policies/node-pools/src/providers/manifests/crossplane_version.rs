//! The version of a Crossplane provider, which a pool's own manifest does not give.

use poolguard_sdk::Resource;

use crate::version::Version;

pub const PROVIDER_OBJECT: &str = "pkg.crossplane.io/Provider";

/// The version that `setting` gives, or else that of the nearest `Provider` object for `object`'s cloud and service.
pub fn of(object: &Resource, setting: Option<&Version>) -> Option<Version> {
    if let Some(version) = setting {
        return Some(version.clone());
    }
    let mut group = object.kind.split('.');
    let (service, cloud) = (group.next()?, group.next()?);
    let tag = |provider: &Resource| {
        let package = provider.after().get("spec.package").text()?;
        let (name, tag) = package.split('@').next()?.rsplit_once(':')?;
        // `crossplane-contrib/provider-gcp` is an older provider, with other types.
        let serves = name.ends_with(&format!("provider-{cloud}-{service}"))
            || name.ends_with(&format!("upbound/provider-{cloud}"));
        if serves { Some(tag.to_string()) } else { None }
    };
    let providers = object.nearest(PROVIDER_OBJECT, None, |provider| tag(provider).is_some());
    let first = tag(providers.first()?)?;
    if providers.iter().any(|provider| tag(provider).as_ref() != Some(&first)) {
        return None;
    }
    Version::parse(&first)
}
