//! The blocks of a sweep's finished tiles. Each tile's are published once, and every thread reads them without a lock.

use std::sync::{Arc, OnceLock};

use super::FreshBlock;

/// Which tile fills each range of ranks. A range ends where the next begins.
#[derive(Default)]
pub struct Holders(Vec<(u64, u32)>);

impl Holders {
    /// From the first rank and the tile of each range.
    pub fn new(mut ranges: Vec<(u64, u32)>) -> Holders {
        ranges.sort_unstable();
        Holders(ranges)
    }

    /// `None` for a rank before the first range.
    pub fn of(&self, rank: u64) -> Option<u32> {
        let (_, tile) = self.0[self.range_of(rank)?];
        Some(tile)
    }

    #[inline(always)]
    fn range_of(&self, rank: u64) -> Option<usize> {
        self.0.partition_point(|&(start, _)| start <= rank).checked_sub(1)
    }
}

#[derive(Clone)]
pub struct Shelves {
    holders: Arc<Holders>,
    /// By tile, each ascending.
    blocks: Vec<OnceLock<Box<[FreshBlock]>>>,
}

impl Shelves {
    /// Only the blocks in the ranges of `holders` can be found by rank.
    pub fn new(tiles: usize, holders: Arc<Holders>) -> Shelves {
        Shelves { holders, blocks: vec![OnceLock::new(); tiles] }
    }

    pub fn publish(&self, tile: usize, mut blocks: Vec<FreshBlock>) {
        blocks.sort_unstable_by_key(|block| block.entry.start);
        assert!(self.blocks[tile].set(blocks.into()).is_ok(), "a tile is recorded once");
    }

    pub fn blocks(&self) -> impl Iterator<Item = &FreshBlock> {
        self.blocks.iter().filter_map(OnceLock::get).flatten()
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut FreshBlock> {
        self.blocks.iter_mut().filter_map(OnceLock::get_mut).flatten()
    }

    /// The first published block that ends after `rank`, if it starts before `limit`.
    #[inline(always)]
    pub fn block_from(&self, rank: u64, limit: u64) -> Option<&FreshBlock> {
        let ranges = &self.holders.0;
        for at in self.holders.range_of(rank).unwrap_or(0)..ranges.len() {
            let (start, tile) = ranges[at];
            if start >= limit {
                break;
            }
            let end = ranges.get(at + 1).map_or(limit, |&(next, _)| next.min(limit));
            let found = self.blocks[tile as usize].get().and_then(|blocks| first_within(blocks, rank.max(start), end));
            if found.is_some() {
                return found;
            }
        }
        None
    }
}

/// The first of the ascending `blocks` that ends after `rank`, if it starts before `limit`.
#[inline(always)]
pub fn first_within(blocks: &[FreshBlock], rank: u64, limit: u64) -> Option<&FreshBlock> {
    let first = blocks.partition_point(|block| block.entry.end() <= rank);
    blocks.get(first).filter(|block| block.entry.start < limit)
}
