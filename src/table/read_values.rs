//! The Grundy values of a table that has them.

use std::{borrow::Cow, ops::Range};

use smallvec::SmallVec;

use super::{Content, Run, Table, block::Block, copies::Purpose, format::values::value_at};
use crate::error::{Error, Result};

impl Table {
    /// For a table of values.
    #[inline]
    pub fn value(&self, rank: u64) -> Result<u32> {
        for volume in self.volumes() {
            if rank < volume.rank_end()? {
                return volume.value(rank)?.ok_or_else(|| self.gap_at(rank));
            }
        }
        self.block_with_value(rank)?.value(rank)
    }

    /// The Grundy value, if the table has those.
    pub fn grundy(&self, rank: u64) -> Result<Option<u32>> {
        match self.content() {
            Content::Values => self.value(rank).map(Some),
            Content::Losses => Ok(None),
        }
    }

    /// The values of the `len` ranks from `start`.
    #[inline]
    pub fn run(&self, start: u64, len: usize) -> Result<Run<'_>> {
        let block = self.block_with_value(start)?;
        let width = block.value_width()?;
        if let Cow::Borrowed(onward) = block.onward
            && let bytes = &onward[(start - block.entry.start) as usize * width..]
            && start + len as u64 <= block.entry.end()
            && bytes.len() >= len * width + Run::SLACK
        {
            return Ok(Run { bytes: Cow::Borrowed(bytes), width });
        }
        self.copied_run(start..start + len as u64)
    }

    /// A run that spans blocks, or ends too near the end of a file.
    fn copied_run(&self, ranks: Range<u64>) -> Result<Run<'_>> {
        let mut blocks = SmallVec::<[Block; 4]>::new();
        let mut next = ranks.start;
        while next < ranks.end {
            blocks.push(self.block_with_value(next)?);
            next = blocks[blocks.len() - 1].entry.end();
        }
        let mut pieces = SmallVec::<[(&[u8], usize); 4]>::new();
        let mut next = ranks.start;
        for block in &blocks {
            let width = block.value_width()?;
            let (from, to) = block.overlap(next, ranks.end);
            pieces.push((&block.onward[from as usize * width..to as usize * width], width));
            next = block.entry.end();
        }
        Ok(Run::joined(&pieces))
    }

    /// Visits each rank of a table of values with its value.
    #[inline(always)]
    pub fn scan_values(&self, ranks: Range<u64>, mut visit: impl FnMut(u64, u32) -> Result<()>) -> Result<()> {
        let mut next = ranks.start;
        while next < ranks.end {
            let block = self.block_with_value(next)?;
            let width = block.value_width()?;
            let (from, to) = block.overlap(next, ranks.end);
            let bytes = &block.onward[from as usize * width..to as usize * width];
            if width == 1 {
                bytes.iter().zip(next..).try_for_each(|(&value, rank)| visit(rank, value.into()))?;
            } else {
                bytes.chunks(width).zip(next..).try_for_each(|(value, rank)| visit(rank, value_at(value, width, 0)))?;
            }
            next = block.entry.end();
        }
        Ok(())
    }

    /// Replaces `values` by those from `rank` to the end of its block, and returns that end.
    pub(super) fn rest_of_block(&self, rank: u64, values: &mut Vec<u32>) -> Result<u64> {
        let block = self.block_with_value(rank)?;
        let width = block.value_width()?;
        let (from, to) = block.overlap(rank, u64::MAX);
        values.clear();
        values.extend((from..to).map(|index| value_at(&block.onward, width, index as usize)));
        Ok(block.entry.end())
    }

    /// The block of a table of values that holds `rank`.
    #[inline(always)]
    pub(super) fn block_with_value(&self, rank: u64) -> Result<Block<'_>> {
        self.block_from(rank, rank + 1, Purpose::Scan)?.ok_or_else(|| self.gap_at(rank))
    }

    #[cold]
    fn gap_at(&self, rank: u64) -> Error {
        Error::damaged(&self.file_of(rank), format_args!("it has no value for rank {rank}"))
    }
}
