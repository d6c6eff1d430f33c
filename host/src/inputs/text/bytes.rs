//! A file's bytes, in memory that nothing else can change.
//!
//! A file is never mapped: another process could then cut it short or rewrite it in the middle of a run.

use std::fs::File;
use std::io;
use std::ops::Deref;

use memmap2::MmapMut;

use super::{MAX_BYTES, disk};

/// From this size on, a file is read on all cores.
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
        disk::while_unchanged(file, |size| match size {
            #[cfg(unix)]
            size @ LARGE..=MAX_BYTES => read_side_by_side(file, size as usize),
            size => disk::read_limited(file, size, MAX_BYTES).map(|bytes| {
                let is_ascii = bytes.is_ascii();
                (Self::Heap(bytes), is_ascii)
            }),
        })
    }
}

#[cfg(unix)]
fn read_side_by_side(file: &File, size: usize) -> io::Result<(Bytes, bool)> {
    use rayon::prelude::*;

    const SHARE: usize = 1 << 20;
    const FITS_IN_CACHE: usize = 256 << 10;
    let mut pages = MmapMut::map_anon(size)?;
    // This spares the page faults. So would huge pages, but a virtual machine can take ten times as long to provide those.
    #[cfg(target_os = "linux")]
    (0..size).into_par_iter().step_by(SHARE).for_each(|start| {
        pages.advise_range(memmap2::Advice::PopulateWrite, start, SHARE.min(size - start)).ok();
    });
    let read_share = |(number, share): (usize, &mut [u8])| {
        let (mut offset, mut is_ascii) = (number * SHARE, true);
        for part in share.chunks_mut(FITS_IN_CACHE) {
            disk::read_at(file, part, offset)?;
            is_ascii &= part.is_ascii();
            offset += part.len();
        }
        Ok(is_ascii)
    };
    let are_ascii: io::Result<Vec<bool>> = pages.par_chunks_mut(SHARE).enumerate().map(read_share).collect();
    Ok((Bytes::Pages(pages), !are_ascii?.contains(&false)))
}
