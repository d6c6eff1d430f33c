//! `poolguard.lock`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::config::{Config, parse_toml};
use crate::inputs::text::{Text, disk};
use crate::model::{Error, files};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Lock {
    version: u32,
    /// The manifest's digest, by reference.
    #[serde(default)]
    bundles: BTreeMap<String, String>,
}

impl Lock {
    pub fn read(config: &Config) -> Result<Self, Error> {
        let Some(path) = config.lock_file.as_ref().filter(|path| path.exists()) else {
            return Ok(Self { version: VERSION, bundles: BTreeMap::new() });
        };
        let lock: Self = parse_toml(&Text::read(path).map_err(Error::io(path))?)?;
        let fault = |message| Err(Error::config(files::display(path), message));
        let is_digest = |text: &str| {
            text.strip_prefix("sha256:").and_then(|hash| hex::decode(hash).ok()).is_some_and(|hash| hash.len() == 32)
        };
        match lock.bundles.iter().find(|(_, digest)| !is_digest(digest)) {
            _ if lock.version != VERSION => {
                fault(format!("this lock file has version {}; upgrade poolguard", lock.version))
            }
            Some((reference, _)) => fault(format!("the pin of `{reference}` is not a SHA-256 digest")),
            None => Ok(lock),
        }
    }

    pub fn references(&self) -> impl Iterator<Item = &String> {
        self.bundles.keys()
    }

    pub fn pin(&self, reference: &str) -> Option<String> {
        self.bundles.get(reference).cloned()
    }

    pub fn set(&mut self, reference: &str, digest: &str) {
        self.bundles.insert(reference.into(), digest.into());
    }

    pub fn write(&self, config: &Config) -> Result<(), Error> {
        let Some(path) = config.lock_file.as_ref().filter(|_| !self.bundles.is_empty()) else { return Ok(()) };
        let pins = toml::to_string(self).map_err(|error| Error::config(files::display(path), error))?;
        let text = format!("# Commit this file. `poolguard bundle update` moves its pins.\n{pins}");
        disk::write_atomically(path, text.as_bytes()).map_err(Error::io(path))
    }
}
