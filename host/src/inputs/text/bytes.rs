//! A file's bytes, in memory that nothing else can change.
//!
//! A file is never mapped: another process could then cut it short or rewrite it in the middle of a run.

use std::fs::File;
use std::io;
use std::ops::Deref;

use memmap2::MmapMut;

use super::{MAX_BYTES, disk};

/// From this size on, a file is read on all cores into huge pages, which spares most page faults.
const LARGE: u64 = 4 << 20;

pub enum Bytes {
    Heap(Vec<u8>),
    /// Anonymous memory, with no file behind it.
    Pages(MmapMut),
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Heap(bytes) => bytes,
            Self::Pages(bytes) => bytes,
        }
    }
}

impl Bytes {
    /// Also tells whether the bytes are all ASCII, which is cheap to see while they are in the cache.
    pub fn read(file: &File) -> io::Result<(Self, bool)> {
        let before = file.metadata()?;
        let read = match before.len() {
            #[cfg(unix)]
            size @ LARGE..=MAX_BYTES => read_side_by_side(file, size as usize),
            size => disk::read_limited(file, size, MAX_BYTES).map(|bytes| {
                let is_ascii = bytes.is_ascii();
                (Self::Heap(bytes), is_ascii)
            }),
        };
        let after = file.metadata()?;
        if before.is_file() && (before.len(), before.modified().ok()) != (after.len(), after.modified().ok()) {
            return Err(io::Error::other("it changed while it was being read"));
        }
        read
    }
}

#[cfg(unix)]
fn read_side_by_side(file: &File, size: usize) -> io::Result<(Bytes, bool)> {
    use std::os::unix::fs::FileExt;

    use rayon::prelude::*;

    const HUGE_PAGE: usize = 2 << 20;
    const FITS_IN_CACHE: usize = 256 << 10;
    let mut pages = MmapMut::map_anon(size)?;
    #[cfg(target_os = "linux")]
    pages.advise(memmap2::Advice::HugePage).ok();
    let read_page = |(number, page): (usize, &mut [u8])| {
        let (mut offset, mut is_ascii) = (number * HUGE_PAGE, true);
        for part in page.chunks_mut(FITS_IN_CACHE) {
            file.read_exact_at(part, offset as u64)?;
            is_ascii &= part.is_ascii();
            offset += part.len();
        }
        Ok(is_ascii)
    };
    let are_ascii: io::Result<Vec<bool>> = pages.par_chunks_mut(HUGE_PAGE).enumerate().map(read_page).collect();
    Ok((Bytes::Pages(pages), !are_ascii?.contains(&false)))
}
