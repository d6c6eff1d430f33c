//! The SDK, the WIT and the templates, which ship inside the binary.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// Where a policy keeps its copy of the SDK and the WIT.
pub const DIRECTORY: &str = ".poolguard";

const ARCHIVE: &[u8] = include_bytes!("../../../policies/dist/kit.tar");

/// Writes the kit's files below `from` into `to`, with `adapt` applied to their text.
pub fn unpack(from: &str, to: &Path, adapt: impl Fn(String) -> String) -> Result<()> {
    for entry in tar::Archive::new(ARCHIVE).entries()? {
        let mut entry = entry?;
        let Ok(relative) = entry.path()?.strip_prefix(from).map(PathBuf::from) else { continue };
        let mut text = String::new();
        entry.read_to_string(&mut text)?;
        let file = to.join(relative);
        write(&file, &adapt(text)).with_context(|| file.display().to_string())?;
    }
    Ok(())
}

/// Gives a policy its own copy of these parts of the kit, unless it has one.
pub fn provide(policy: &Path, parts: &[&str]) -> Result<()> {
    let targets = parts.iter().map(|part| (part, policy.join(DIRECTORY).join(part)));
    targets.filter(|(_, target)| !target.exists()).try_for_each(|(part, target)| unpack(part, &target, |text| text))
}

fn write(file: &Path, text: &str) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(file, text)
}
