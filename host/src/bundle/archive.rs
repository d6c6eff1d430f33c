//! A bundle as one `.tar.gz`. It is untrusted, and is unpacked in memory only.

use std::io::{self, Read};

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use rustc_hash::FxHashSet;
use tar::{EntryType, Header};

use super::contents::is_part;
use super::{Files, MAX_BYTES, MAX_FILES};
use crate::inputs::text::disk;

pub fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

/// No time, owner or mode of the build machine enters the archive.
pub fn pack(files: &Files) -> io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for (path, bytes) in files {
        let mut header = Header::new_gnu();
        header.set_entry_type(EntryType::Regular);
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        header.set_mtime(0);
        header.set_uid(0);
        header.set_gid(0);
        archive.append_data(&mut header, path, bytes.as_slice())?;
    }
    archive.into_inner()?.finish()
}

pub fn unpack(bytes: &[u8]) -> io::Result<Files> {
    let mut archive = tar::Archive::new(MultiGzDecoder::new(bytes).take(MAX_BYTES));
    let files = read_entries(&mut archive);
    let mut rest = archive.into_inner();
    // Reading to the end checks the gzip checksum.
    let files = files.and_then(|files| io::copy(&mut rest, &mut io::sink()).map(|_| files));
    if rest.limit() == 0 { Err(disk::too_large(MAX_BYTES)) } else { files }
}

fn read_entries(archive: &mut tar::Archive<impl Read>) -> io::Result<Files> {
    let (mut files, mut seen) = (Files::new(), FxHashSet::default());
    for (count, entry) in archive.entries()?.enumerate() {
        let entry = entry?;
        let written = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let refuse = |why| Err(io::Error::other(format!("the archive's entry `{written}` {why}")));
        // OPA writes each path with a leading slash.
        let parts: Vec<_> = written.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let path = parts.join("/");
        if count >= MAX_FILES {
            return Err(io::Error::other(format!("it passes the limit of {MAX_FILES} files")));
        }
        if parts.contains(&"..") || written.contains(['\\', ':']) {
            return refuse("leads outside the bundle");
        }
        if entry.size() > MAX_BYTES {
            return Err(disk::too_large(MAX_BYTES));
        }
        match entry.header().entry_type() {
            EntryType::Directory | EntryType::XGlobalHeader => {}
            EntryType::Regular if !seen.insert(path.clone()) => return refuse("occurs twice"),
            // macOS's tar adds a `._NAME` for each file.
            EntryType::Regular if !is_part(&path) || parts.last().is_some_and(|name| name.starts_with("._")) => {}
            EntryType::Regular => {
                files.insert(path, disk::read_limited(entry, 0, MAX_BYTES)?);
            }
            _ => return refuse("is a link or a special file"),
        }
    }
    Ok(files)
}
