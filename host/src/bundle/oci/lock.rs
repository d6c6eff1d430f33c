//! `poolguard.lock`.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, thread};

use serde::{Deserialize, Serialize};

use crate::config::{Config, parse_toml};
use crate::inputs::text::{Text, disk};
use crate::model::{Error, files};

const VERSION: u32 = 1;
/// A run needs milliseconds. A longer lock is another program's, such as a `flock` around this very run.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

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

    /// Reads, changes and writes the file while no other run does.
    pub fn edit(config: &Config, change: impl FnOnce(&mut Self)) -> Result<(), Error> {
        let Some(path) = &config.lock_file else { return Ok(()) };
        let _turn = wait_for_turn(path).map_err(Error::io(path))?;
        let mut lock = Self::read(config)?;
        change(&mut lock);
        if lock.bundles.is_empty() {
            return Ok(());
        }
        let pins = toml::to_string(&lock).map_err(|error| Error::config(files::display(path), error))?;
        let text = format!("# Commit this file. `poolguard bundle update` moves its pins.\n{pins}");
        disk::write_atomically(path, text.as_bytes()).map_err(Error::io(path))
    }
}

/// Locks the file's directory until the result is dropped. The file itself is replaced on each write,
/// and one more file would litter the user's repository. Where directories cannot be locked, as on
/// Windows, the write goes ahead without.
fn wait_for_turn(file: &Path) -> io::Result<Option<File>> {
    let file = file.canonicalize().unwrap_or_else(|_| file.into());
    let Ok(directory) = File::open(files::directory_of(&file)) else { return Ok(None) };
    let start = Instant::now();
    while start.elapsed() < LONGEST_WAIT {
        match directory.try_lock() {
            Ok(()) => return Ok(Some(directory)),
            Err(TryLockError::Error(_)) => return Ok(None),
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(5)),
        }
    }
    Err(io::Error::other("another program keeps its directory locked"))
}
