//! A file's bytes, in memory that nothing else can change.
//!
//! A file is never mapped: another process could then cut it short or rewrite it in the middle of a run.

use std::fs::File;
use std::io;
use std::ops::Deref;

use memmap2::MmapMut;
use rayon::prelude::*;

use super::{MAX_BYTES, Span, disk};

/// From this size on, a file is read on all cores.
const LARGE: u64 = 4 << 20;
const FITS_IN_CACHE: usize = 256 << 10;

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

/// A part of some bytes.
pub enum Piece {
    OfFile(Span),
    Given(&'static str),
}

impl Piece {
    fn len(&self) -> usize {
        match self {
            Self::OfFile(span) => span.len(),
            Self::Given(text) => text.len(),
        }
    }
}

impl Bytes {
    /// Also tells whether the bytes are all ASCII, which is cheap to see while they are in the cache.
    pub fn read(file: &File) -> io::Result<(Self, bool)> {
        disk::while_unchanged(file, |size| {
            if cfg!(unix) && (LARGE..=MAX_BYTES).contains(&size) {
                return Self::assemble(file, &[Piece::OfFile(0..size as usize)]);
            }
            let bytes = disk::read_limited(file, size, MAX_BYTES)?;
            let is_ascii = bytes.is_ascii();
            Ok((Self::Heap(bytes), is_ascii))
        })
    }

    /// The same for pieces, on all cores.
    pub fn assemble(file: &File, pieces: &[Piece]) -> io::Result<(Self, bool)> {
        let mut pages = fresh_pages(pieces.iter().map(Piece::len).sum())?;
        let (mut rest, mut reads, mut is_ascii) = (&mut pages[..], Vec::new(), true);
        for piece in pieces {
            let room;
            (room, rest) = rest.split_at_mut(piece.len());
            match piece {
                Piece::OfFile(span) => {
                    reads.extend(room.chunks_mut(FITS_IN_CACHE).zip(span.clone().step_by(FITS_IN_CACHE)))
                }
                Piece::Given(text) => {
                    room.copy_from_slice(text.as_bytes());
                    is_ascii &= text.is_ascii();
                }
            }
        }
        let read = |(room, offset): (&mut [u8], usize)| disk::read_at(file, room, offset).map(|()| room.is_ascii());
        is_ascii &= reads.into_par_iter().map(read).try_reduce(|| true, |a, b| Ok(a && b))?;
        Ok((Self::Pages(pages), is_ascii))
    }
}

fn fresh_pages(size: usize) -> io::Result<MmapMut> {
    let pages = MmapMut::map_anon(size)?;
    // This spares the page faults. So would huge pages, but a virtual machine can take ten times as long to provide those.
    #[cfg(target_os = "linux")]
    (0..size).into_par_iter().step_by(FITS_IN_CACHE).for_each(|start| {
        pages.advise_range(memmap2::Advice::PopulateWrite, start, FITS_IN_CACHE.min(size - start)).ok();
    });
    Ok(pages)
}
