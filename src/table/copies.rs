//! The checked copies that a reader keeps of one volume's blocks.

use std::{borrow::Cow, sync::OnceLock};

use super::{
    block::Block,
    cache::Cache,
    file::read_range,
    format::{
        record::Entry,
        values::{self, value_at},
    },
    part::Part,
};
use crate::error::Result;

/// A block of values that the cache has no room for is read in pages of this size, each with a checksum in memory.
/// That takes a 500th of the block's size.
const PAGE_BYTES: usize = 2048;
/// Room for copies is made this many at a time, so that opening a large volume allocates little.
const COPIES_IN_GROUP: usize = 64;

/// Whether a block is likely to be wanted again.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Probe,
    Scan,
}

pub struct Copies(Vec<OnceLock<Box<[BlockCopy; COPIES_IN_GROUP]>>>);

#[derive(Default)]
pub struct BlockCopy {
    bytes: OnceLock<Box<[u8]>>,
    page_checksums: OnceLock<Box<[u32]>>,
}

impl Copies {
    pub fn new(blocks: usize) -> Copies {
        Copies((0..blocks.div_ceil(COPIES_IN_GROUP)).map(|_| OnceLock::new()).collect())
    }

    #[inline(always)]
    pub fn of(&self, block: usize) -> &BlockCopy {
        let group = &self.0[block / COPIES_IN_GROUP];
        let group = group.get_or_init(|| Box::new(std::array::from_fn(|_| BlockCopy::default())));
        &group[block % COPIES_IN_GROUP]
    }
}

impl BlockCopy {
    #[inline(always)]
    pub fn block<'a>(&'a self, entry: Entry, part: &'a Part, cache: &Cache, purpose: Purpose) -> Result<Block<'a>> {
        if let Some(bytes) = self.bytes.get() {
            return Ok(Block { entry, onward: Cow::Borrowed(bytes), path: &part.path });
        }
        let block = part.read_block(entry, cache)?;
        if purpose == Purpose::Scan || !cache.admit(block.onward.len()) {
            return Ok(block);
        }
        let bytes = self.bytes.get_or_init(|| block.onward.into());
        Ok(Block { entry, onward: Cow::Borrowed(bytes), path: &part.path })
    }

    /// The value at `rank` of a block of values.
    #[inline]
    pub fn value(&self, rank: u64, entry: Entry, part: &Part, cache: &Cache) -> Result<u32> {
        if self.bytes.get().is_none()
            && let Some(checksums) = self.page_checksums.get()
            && let Ok(width) = values::width(entry.size, entry.len)
        {
            let byte = (rank - entry.start) as usize * width;
            let page = read_page(byte / PAGE_BYTES, checksums, entry, part, cache)?;
            return Ok(value_at(&page, width, byte % PAGE_BYTES / width));
        }
        let block = self.block(entry, part, cache, Purpose::Probe)?;
        if let Cow::Owned(bytes) = &block.onward {
            self.page_checksums.get_or_init(|| bytes.chunks(PAGE_BYTES).map(crc32fast::hash).collect());
        }
        block.value(rank)
    }
}

fn read_page(number: usize, checksums: &[u32], entry: Entry, part: &Part, cache: &Cache) -> Result<Vec<u8>> {
    let start = number * PAGE_BYTES;
    let len = PAGE_BYTES.min(entry.size as usize - start);
    let page = part.with_file(cache, |file| read_range(file, &part.path, entry.offset + start as u64, len))?;
    if crc32fast::hash(&page) != checksums[number] {
        return Err(entry.bad_checksum(&part.path));
    }
    Ok(page)
}
