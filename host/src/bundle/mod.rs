//! Bundles: an organisation's components, Rego, data, settings and locks, shipped as one.

mod archive;
mod contents;
mod data;
mod directory;
mod embedded;
#[cfg(feature = "oci")]
mod oci;
mod rego;
mod shipment;
mod signature;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

pub use contents::{Bundle, Manifest};
pub use directory::left_out;
#[cfg(feature = "oci")]
pub use oci::{pull, push, update};
pub(crate) use shipment::ship;
pub use signature::{generate_keys, sign};

use crate::config::{Config, PolicySource, is_reference};
use crate::inputs::text::disk;
use crate::model::files::{self, has_extension};
use crate::model::{Error, Message};

/// The name of a bundle's manifest.
pub const MANIFEST: &str = crate::config::BUNDLE_MANIFEST;
/// The largest bundle, packed or unpacked.
const MAX_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 20_000;

/// A bundle's files, by their path in it.
type Files = BTreeMap<String, Vec<u8>>;

/// One file that holds a policy or a bundle, with its signature.
#[derive(Debug)]
#[non_exhaustive]
pub struct Artifact {
    /// A bundle archive, a component or a Rego file.
    pub bytes: Vec<u8>,
    /// A minisign signature of the bytes.
    pub signature: Option<Vec<u8>>,
}

impl Artifact {
    /// Packs a directory. The same files always give the same bytes.
    pub fn pack(directory: &Path) -> Result<Self, Error> {
        let fault = |message| Error::bundle(files::display(directory), message);
        let files = directory::read(directory)?;
        if !files.contains_key(MANIFEST) {
            return Err(fault(format!("it has no `{MANIFEST}`, with `format = 1`, a `name` and a `version`")));
        }
        Ok(Self { bytes: archive::pack(&files).map_err(|error| fault(error.to_string()))?, signature: None })
    }

    /// Reads a file, and the `.minisig` beside it if there is one.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let read = |path: &Path| disk::read(path, MAX_BYTES).map_err(Error::io(path));
        let signature = signature_path(path);
        Ok(Self { bytes: read(path)?, signature: signature.exists().then(|| read(&signature)).transpose()? })
    }

    /// Writes the file and its `.minisig`. The signature of what was there before is removed.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let is_unchanged = disk::read(path, MAX_BYTES).is_ok_and(|old| old == self.bytes);
        disk::write_atomically(path, &self.bytes).map_err(Error::io(path))?;
        let beside = signature_path(path);
        match &self.signature {
            Some(signature) => disk::write_atomically(&beside, signature),
            None if beside.exists() && !is_unchanged => std::fs::remove_file(&beside),
            None => Ok(()),
        }
        .map_err(Error::io(&beside))
    }

    /// `sha256:` and the hash of the bytes.
    pub fn digest(&self) -> String {
        digest(&self.bytes)
    }

    /// Whether it is a lone WebAssembly file.
    pub fn is_wasm(&self) -> bool {
        self.bytes.starts_with(b"\0asm")
    }
}

fn signature_path(path: &Path) -> PathBuf {
    path.with_added_extension("minisig")
}

fn digest(bytes: &[u8]) -> String {
    format!("sha256:{}", hex::encode(Sha256::digest(bytes)))
}

/// The key that `config` has for a path or reference, however the command line spells it.
fn configured_key<'a>(source: &str, config: &'a Config) -> Option<&'a String> {
    let file = Path::new(source).canonicalize().ok();
    let is_same = |other: &str| other == source || file.is_some() && Path::new(other).canonicalize().ok() == file;
    let own = config.policies.iter().find_map(|policy| policy.public_key.as_ref().filter(|_| is_same(&policy.source)));
    own.or(config.public_key.as_ref())
}

impl Bundle {
    /// Reads or pulls a policy, and verifies it first if it or `config` has a key.
    pub fn open(source: &PolicySource, config: &Config) -> Result<Self, Error> {
        Self::open_noting(source, config, &mut Vec::new())
    }

    fn open_noting(source: &PolicySource, config: &Config, notices: &mut Vec<Message>) -> Result<Self, Error> {
        let (path, key) =
            (Path::new(&source.source), source.public_key.as_ref().or(configured_key(&source.source, config)));
        if is_reference(&source.source) {
            let artifact = fetch(&source.source, config, key, notices)?;
            return Self::unpack(source.source.clone(), Path::new("policy.wasm"), artifact, key);
        }
        let origin = files::name(path);
        match (path.is_dir(), key) {
            (true, Some(_)) => {
                Err(Error::bundle(origin, "a public key is configured, and a directory has no signature"))
            }
            (true, None) => Self::new(origin, Some(path), directory::read(path)?),
            (false, _) => Self::unpack(origin, path, Artifact::read(path)?, key),
        }
    }

    fn unpack(origin: String, path: &Path, artifact: Artifact, key: Option<&String>) -> Result<Self, Error> {
        if let Some(key) = key {
            signature::verify(&artifact, key).map_err(|cause| Error::bundle(&origin, cause))?;
        }
        let signed_by = artifact.signature.as_deref().map(signature::key_id);
        let digest = Some(artifact.digest());
        let bundle = if archive::is_archive(&artifact.bytes) {
            let files = archive::unpack(&artifact.bytes).map_err(|cause| Error::bundle(&origin, cause))?;
            Self::new(origin, None, files)?
        } else if has_extension(path, &["rego", "wasm"]) || artifact.is_wasm() {
            Self::of_one_file(origin, has_extension(path, &["rego"]), artifact.bytes)
        } else {
            return Err(Error::bundle(origin, "not a WebAssembly component, a `.rego` file or a bundle archive"));
        };
        Ok(Self { digest, signed_by, is_verified: key.is_some(), ..bundle })
    }
}

#[cfg(feature = "oci")]
use oci::fetch;

#[cfg(not(feature = "oci"))]
fn fetch(reference: &str, _: &Config, _: Option<&String>, _: &mut Vec<Message>) -> Result<Artifact, Error> {
    Err(Error::bundle(reference, "this poolguard was built without the `oci` feature"))
}
