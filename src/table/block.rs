//! A block whose checksum holds.

use std::{
    borrow::Cow,
    fs::File,
    path::Path,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use super::{
    file::read_range,
    format::{
        losses::{Losses, Malformed},
        record::Entry,
        values,
        values::value_at,
    },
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
    /// The block, and perhaps what follows it in its file.
    pub onward: Cow<'a, [u8]>,
    pub path: &'a Path,
}

impl<'a> Block<'a> {
    /// The block that `onward` begins with. Its checksum is verified unless `trusted` says that it was before.
    #[inline(always)]
    pub fn new(entry: Entry, onward: &'a [u8], path: &'a Path, trusted: &AtomicBool) -> Result<Self> {
        let block = Block { entry, onward: onward.into(), path };
        if !trusted.load(Relaxed) {
            block.verify_checksum()?;
            trusted.store(true, Relaxed);
        }
        Ok(block)
    }

    /// A checked copy of the block at `offset` of a file.
    pub fn read(entry: Entry, file: &File, path: &'a Path, offset: u64) -> Result<Self> {
        let block = Block { entry, onward: read_range(file, path, offset, entry.size as usize)?.into(), path };
        block.verify_checksum()?;
        Ok(block)
    }

    fn verify_checksum(&self) -> Result<()> {
        match self.onward.get(..self.entry.size as usize).map(crc32fast::hash) {
            Some(checksum) if checksum == self.entry.checksum => Ok(()),
            _ => Err(self.entry.bad_checksum(self.path)),
        }
    }

    #[inline(always)]
    pub fn value(&self, rank: u64) -> Result<u32> {
        Ok(value_at(&self.onward, self.value_width()?, (rank - self.entry.start) as usize))
    }

    #[cold]
    pub fn malformed(&self, _: Malformed) -> Error {
        Error::damaged(self.path, format_args!("the block at byte {} cannot be decoded", self.entry.offset))
    }

    #[inline(always)]
    pub fn losses(&self) -> Result<Losses<'_>> {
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
