//! Bundles in OCI registries: pinned by the lock file, and kept in the cache by digest.

mod credentials;
mod failure;
mod lock;
mod registry;

use std::path::PathBuf;

use oci_client::Reference;
use oci_client::manifest::OciImageManifest;

use failure::Failure;
use lock::Lock;
use registry::Registry;

use super::{Artifact, MAX_BYTES, configured_key, digest, signature};
use crate::config::{Config, is_reference};
use crate::inputs::text::disk;
use crate::model::{Error, Message};

const BUNDLE: &str = "application/vnd.poolguard.bundle.v1";
const BUNDLE_LAYER: &str = "application/vnd.poolguard.bundle.layer.v1.tar+gzip";
const SIGNATURE_LAYER: &str = "application/vnd.poolguard.signature.v1+minisign";
const WASM_LAYER: &str = "application/wasm";
/// How OPA bundles are pushed.
const OPA_LAYER: &str = "application/vnd.oci.image.layer.v1.tar+gzip";

/// Why a reference gives no artifact.
#[derive(Debug, thiserror::Error)]
enum NotPulled {
    #[error("it is not an OCI image manifest")]
    NoManifest,
    #[error("it is neither a bundle nor a Wasm artifact")]
    OtherArtifact,
    #[error("it has several layers of one kind")]
    SeveralLayers,
    #[error("{}", disk::too_large(MAX_BYTES))]
    TooLarge,
    #[error("the pull failed: {0}")]
    Pull(Failure),
    #[error("the cached copy does not match its digest, and the pull failed: {0}")]
    DamagedCache(Failure),
    #[error(transparent)]
    Registry(#[from] Failure),
    #[error(transparent)]
    Unverified(#[from] signature::Unverified),
}

fn parse(written: &str) -> Result<Reference, Error> {
    let rest = written.strip_prefix("oci://").unwrap_or(written);
    if rest.rsplit_once('@').is_some_and(|(_, after)| after.contains('/')) {
        return Err(Error::bundle("oci://…", "a reference cannot hold credentials; use `docker login`"));
    }
    let names_host = rest.split_once('/').is_some_and(|(host, _)| host.contains(['.', ':']) || host == "localhost");
    let reference = rest.parse().ok().filter(|_| names_host);
    reference.ok_or_else(|| {
        Error::bundle(written, "not a reference of the form `oci://HOST/NAME:TAG` or `oci://HOST/NAME@sha256:…`")
    })
}

/// Publishes a bundle archive with its signature, and returns the digest of the manifest.
pub fn push(artifact: &Artifact, reference: &str, config: &Config) -> Result<String, Error> {
    let parsed = parse(reference)?;
    Registry::new(&parsed, config)
        .and_then(|registry| registry.push(artifact))
        .map_err(|cause| Error::bundle(reference, cause))
}

/// The artifact at `reference`, or at its pin. It is verified if `config` has a key. No pin is added.
pub fn pull(reference: &str, config: &Config) -> Result<Artifact, Error> {
    let pin = Lock::read(config)?.pin(reference);
    Ok(download(reference, pin, config, configured_key(reference, config))?.1)
}

/// Pins `references` to what they name now; with none, all that are configured or pinned. Returns
/// each with its old and new digest.
pub fn update(references: &[String], config: &Config) -> Result<Vec<(String, Option<String>, String)>, Error> {
    let lock = Lock::read(config)?;
    let mut wanted = references.to_vec();
    if wanted.is_empty() {
        let configured = config.policies.iter().map(|policy| &policy.source).filter(|source| is_reference(source));
        wanted = configured
            .chain(lock.references())
            .cloned()
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect();
    }
    let mut changes = Vec::new();
    for reference in wanted {
        let (digest, _) = download(&reference, None, config, configured_key(&reference, config))?;
        let old = lock.pin(&reference);
        changes.push((reference, old, digest));
    }
    Lock::edit(config, |lock| {
        for (reference, _, digest) in &changes {
            lock.set(reference, digest);
        }
    })?;
    Ok(changes)
}

pub fn fetch(
    reference: &str,
    config: &Config,
    key: Option<&String>,
    notices: &mut Vec<Message>,
) -> Result<Artifact, Error> {
    let pin = Lock::read(config)?.pin(reference);
    let is_pinned = pin.is_some() || parse(reference)?.digest().is_some();
    let (digest, artifact) = download(reference, pin, config, key)?;
    if !is_pinned {
        let pinned = Lock::edit(config, |lock| {
            // Another run may have pinned it meanwhile, and only `bundle update` moves a pin.
            if lock.pin(reference).is_none() {
                lock.set(reference, &digest);
            }
        });
        if let Err(error) = pinned {
            notices.push(Message::new(reference, format!("it is not pinned: {error}")));
        }
    }
    Ok(artifact)
}

/// Returns the manifest's digest too. What fails verification is never pinned.
fn download(
    written: &str,
    pin: Option<String>,
    config: &Config,
    key: Option<&String>,
) -> Result<(String, Artifact), Error> {
    let mut reference = parse(written)?;
    if let Some(pin) = pin.filter(|_| reference.digest().is_none()) {
        reference = reference.clone_with_digest(pin);
    }
    Source { reference, config, registry: None }.artifact(key).map_err(|cause| Error::bundle(written, cause))
}

/// The cache, and behind it the registry, which is not contacted until it is needed.
struct Source<'a> {
    reference: Reference,
    config: &'a Config,
    registry: Option<Registry>,
}

impl Source<'_> {
    fn artifact(&mut self, key: Option<&String>) -> Result<(String, Artifact), NotPulled> {
        let pinned = self.reference.digest().map(String::from);
        let manifest = self.get(pinned.as_deref(), Registry::manifest)?;
        let parsed = serde_json::from_slice(&manifest).map_err(|_| NotPulled::NoManifest)?;
        let bytes = self.layer(&parsed, &[BUNDLE_LAYER, WASM_LAYER, OPA_LAYER])?.ok_or(NotPulled::OtherArtifact)?;
        let artifact = Artifact { bytes, signature: self.layer(&parsed, &[SIGNATURE_LAYER])? };
        if let Some(key) = key {
            signature::verify(&artifact, key)?;
        }
        Ok((digest(&manifest), artifact))
    }

    fn layer(&mut self, manifest: &OciImageManifest, kinds: &[&str]) -> Result<Option<Vec<u8>>, NotPulled> {
        let layers: Vec<_> =
            manifest.layers.iter().filter(|layer| kinds.contains(&layer.media_type.as_str())).collect();
        match layers[..] {
            [] => Ok(None),
            [layer] if layer.size as u64 > MAX_BYTES => Err(NotPulled::TooLarge),
            [layer] => self.get(Some(&layer.digest), |registry| registry.blob(layer)).map(Some),
            _ => Err(NotPulled::SeveralLayers),
        }
    }

    fn entry(&self, digest: &str) -> Option<PathBuf> {
        let hash = digest.strip_prefix("sha256:").filter(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
        Some(self.config.cache.as_ref()?.join("blobs").join(hash))
    }

    fn get(
        &mut self,
        wanted: Option<&str>,
        pull: impl FnOnce(&Registry) -> Result<Vec<u8>, Failure>,
    ) -> Result<Vec<u8>, NotPulled> {
        let is_wanted = |bytes: &Vec<u8>| wanted.is_none_or(|wanted| wanted == digest(bytes));
        let cached = wanted.and_then(|wanted| disk::read(&self.entry(wanted)?, MAX_BYTES).ok());
        let is_damaged = cached.as_ref().is_some_and(|cached| !is_wanted(cached));
        if let Some(cached) = cached.filter(|_| !is_damaged) {
            return Ok(cached);
        }
        let registry = match self.registry.take() {
            Some(registry) => registry,
            None => Registry::new(&self.reference, self.config)?,
        };
        let failed = if is_damaged { NotPulled::DamagedCache } else { NotPulled::Pull };
        let pulled = pull(self.registry.insert(registry)).map_err(failed)?;
        if !is_wanted(&pulled) {
            return Err(Failure::WrongDigest.into());
        }
        if let Some(entry) = self.entry(&digest(&pulled)) {
            // A cache that cannot be written only costs another pull.
            disk::write_atomically(&entry, &pulled).ok();
        }
        Ok(pulled)
    }
}
