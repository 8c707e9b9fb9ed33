//! A block whose checksum holds.

use std::{
    path::Path,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use super::format::{
    losses::{Losses, Malformed},
    record::Entry,
    values,
};
use crate::{
    bits::Portable,
    error::{Error, Result},
};

/// What a table holds for each rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Content {
    /// Whether it is a loss. Ranks outside every block are wins.
    Losses,
    /// Its Grundy value. The blocks cover every rank.
    Values,
}

pub struct Block<'a> {
    pub entry: Entry,
    /// The block, then whatever follows it in its file.
    pub onward: &'a [u8],
    pub path: &'a Path,
}

impl<'a> Block<'a> {
    /// The block at `offset` of `bytes`. Its checksum is verified unless `trusted` says that it was before.
    #[inline(always)]
    pub fn new(entry: Entry, bytes: &'a [u8], offset: u64, path: &'a Path, trusted: &AtomicBool) -> Result<Self> {
        let onward = bytes.get(offset as usize..).unwrap_or_default();
        if !trusted.load(Relaxed) {
            if onward.get(..entry.size as usize).is_none_or(|block| crc32fast::hash(block) != entry.checksum) {
                return Err(Error::damaged(
                    path,
                    format_args!("the block at byte {} fails its checksum", entry.offset),
                ));
            }
            trusted.store(true, Relaxed);
        }
        Ok(Block { entry, onward, path })
    }

    #[cold]
    pub fn malformed(&self, _: Malformed) -> Error {
        Error::damaged(self.path, format_args!("the block at byte {} cannot be decoded", self.entry.offset))
    }

    #[inline(always)]
    pub fn losses(&self) -> Result<Losses<'a>> {
        Losses::new(&self.onward[..self.entry.size as usize], self.entry.len).map_err(|cause| self.malformed(cause))
    }

    #[inline(always)]
    pub fn value_width(&self) -> Result<usize> {
        values::width(self.entry.size, self.entry.len).map_err(|cause| self.malformed(cause))
    }

    /// The offsets of the ranks in `start..end` that the block covers.
    #[inline(always)]
    pub fn overlap(&self, start: u64, end: u64) -> (u32, u32) {
        (start.saturating_sub(self.entry.start) as u32, (end.min(self.entry.end()) - self.entry.start) as u32)
    }

    pub fn check(&self, content: Content) -> Result<()> {
        match content {
            Content::Values => self.value_width().map(drop),
            Content::Losses => {
                self.losses()?.decode(Portable, (0, self.entry.len), 0, |_| ()).map_err(|cause| self.malformed(cause))
            }
        }
    }
}
