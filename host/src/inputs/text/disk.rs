//! Reading files within a limit, and replacing them whole.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{self, Path};

pub fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!("larger than the limit of {} MiB", limit >> 20))
}

pub fn read_limited(reader: impl Read, expected: u64, limit: u64) -> io::Result<Vec<u8>> {
    if expected > limit {
        return Err(too_large(limit));
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected as usize + 1)?;
    reader.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    read_limited(&file, file.metadata()?.len(), limit)
}

/// Fills `buffer` from `offset` on. Threads may do so side by side.
#[cfg(unix)]
pub fn read_at(file: &File, buffer: &mut [u8], offset: usize) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset as u64)
}

#[cfg(not(unix))]
pub fn read_at(_: &File, _: &mut [u8], _: usize) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// What `read` gives, unless the file changes meanwhile.
pub fn while_unchanged<T>(file: &File, read: impl FnOnce(u64) -> io::Result<T>) -> io::Result<T> {
    let before = file.metadata()?;
    let read = read(before.len());
    let after = file.metadata()?;
    if before.is_file() && (before.len(), before.modified().ok()) != (after.len(), after.modified().ok()) {
        return Err(io::Error::other("it changed while it was being read"));
    }
    read
}

/// Whether the file has several hard links. Replacing it would leave the others with the old content.
#[cfg(unix)]
pub fn has_other_names(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).is_ok_and(|file| file.nlink() > 1)
}

#[cfg(not(unix))]
pub fn has_other_names(_: &Path) -> bool {
    false
}

/// Readers see the old content or the new, never a part. Symbolic links, owner and mode are kept.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| path::absolute(path))?;
    let directory = path.parent().unwrap_or(&path);
    fs::create_dir_all(directory)?;
    let mut temporary =
        tempfile::Builder::new().prefix(".poolguard").make_in(directory, |path| File::create_new(path))?;
    temporary.write_all(bytes)?;
    if let Ok(existing) = fs::metadata(&path) {
        // Only root can give a file away, as when it runs in a container on a user's checkout.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            fchown(temporary.as_file(), Some(existing.uid()), Some(existing.gid())).ok();
        }
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    temporary.persist(path)?;
    Ok(())
}
