//! A table: its sealed volumes, then the blocks of the volume that is being computed. Reads go by rank.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{
    Allowance, Content, FreshBlock, Run, Volume,
    block::Block,
    format::{record::Entry, values, values::value_at},
    is_any_mapping_cut,
    volume::Purpose,
};
use crate::{
    bits::{Bitmap, Portable, Simd},
    error::{Error, Result},
};

#[derive(Clone)]
pub struct Table {
    content: Content,
    volumes: Vec<Arc<Volume>>,
    /// Keyed by the rank after the block's last.
    fresh: Arc<BTreeMap<u64, FreshBlock>>,
    /// The same for one thread's view of the tiles that have finished since `fresh` was shared out.
    recent: BTreeMap<u64, Arc<FreshBlock>>,
}

impl Table {
    /// `volumes` must cover the lengths from 0 on, in order. They may overlap.
    pub fn new(content: Content, volumes: Vec<Arc<Volume>>) -> Table {
        Table { content, volumes, fresh: Arc::default(), recent: BTreeMap::new() }
    }

    pub fn content(&self) -> Content {
        self.content
    }

    pub fn volumes(&self) -> &[Arc<Volume>] {
        &self.volumes
    }

    /// The table without the volumes that start at `length` or later.
    pub fn up_to(&self, length: u32) -> Table {
        let mut table = self.clone();
        table.volumes.retain(|volume| volume.name().from < length);
        table
    }

    pub fn add(&mut self, blocks: impl IntoIterator<Item = FreshBlock>) {
        let fresh = Arc::make_mut(&mut self.fresh);
        blocks.into_iter().for_each(|block| drop(fresh.insert(block.entry.end(), block)));
    }

    /// Like [`Table::add`], for a clone that must stay cheap.
    pub fn add_to_view(&mut self, blocks: &[Arc<FreshBlock>]) {
        self.recent.extend(blocks.iter().map(|block| (block.entry.end(), block.clone())));
    }

    /// Lets go of the mappings that count against an allowance. Those that are read again count against this one.
    pub fn renew_mappings(&mut self, mappings_left: &Arc<Allowance>) {
        let mut renewed = HashMap::new();
        for FreshBlock { segment, .. } in Arc::make_mut(&mut self.fresh).values_mut() {
            // Keeping the old segment keeps its address from being used again.
            let renew = || (segment.clone(), segment.renewed(mappings_left));
            if let (_, Some(new)) = renewed.entry(Arc::as_ptr(segment)).or_insert_with(renew) {
                *segment = new.clone();
            }
        }
    }

    /// Fails if a mapped file was changed or cut, so that what was read from it cannot be trusted.
    pub fn ensure_unchanged(&self) -> Result<()> {
        self.volumes.iter().try_for_each(|volume| volume.ensure_unchanged())?;
        if !is_any_mapping_cut() {
            return Ok(());
        }
        let mut blocks = self.fresh.values().chain(self.recent.values().map(|block| &**block));
        blocks.try_for_each(|block| block.segment.ensure_uncut())
    }

    pub(super) fn fresh_entries(&self) -> impl ExactSizeIterator<Item = Entry> + '_ {
        self.fresh.values().map(|fresh| fresh.entry)
    }

    /// The first block that ends after `rank`, if it starts before `limit`.
    #[inline(always)]
    fn block_from(&self, rank: u64, limit: u64, purpose: Purpose) -> Result<Option<Block<'_>>> {
        for volume in &self.volumes {
            let end = volume.rank_end()?;
            if rank < end {
                let block = volume.block_from(rank, limit, purpose)?;
                if block.is_some() || limit <= end {
                    return Ok(block);
                }
            }
        }
        self.fresh_from(rank, limit).map(FreshBlock::read).transpose()
    }

    #[inline(never)]
    fn fresh_from(&self, rank: u64, limit: u64) -> Option<&FreshBlock> {
        let shared = self.fresh.range(rank + 1..).next().map(|(_, block)| block);
        if shared.is_some_and(|block| block.entry.start <= rank) {
            return shared;
        }
        let blocks = shared.into_iter().chain(self.recent.range(rank + 1..).next().map(|(_, block)| &**block));
        blocks.filter(|block| block.entry.start < limit).min_by_key(|block| block.entry.start)
    }

    #[cold]
    fn gap_at(&self, rank: u64) -> Error {
        Error::damaged(&self.file_of(rank), format_args!("it has no value for rank {rank}"))
    }

    /// The block of a table of values that holds `rank`.
    #[inline(always)]
    fn block_with_value(&self, rank: u64) -> Result<Block<'_>> {
        self.block_from(rank, rank + 1, Purpose::Scan)?.ok_or_else(|| self.gap_at(rank))
    }

    /// The file to blame for what is stored at `rank`.
    pub fn file_of(&self, rank: u64) -> PathBuf {
        let volume = self.volumes.iter().find(|volume| volume.rank_end().is_ok_and(|end| rank < end));
        match (self.block_from(rank, rank + 1, Purpose::Scan), volume.or(self.volumes.last())) {
            (Ok(Some(block)), _) => block.path.to_owned(),
            (_, Some(volume)) => volume.index_path(),
            _ => Path::new("the table being computed").to_owned(),
        }
    }

    #[inline]
    pub fn is_loss(&self, rank: u64) -> Result<bool> {
        match self.content {
            Content::Values => Ok(self.value(rank)? == 0),
            Content::Losses => match self.block_from(rank, rank + 1, Purpose::Probe)? {
                Some(block) => Ok(block.losses()?.contains((rank - block.entry.start) as u32)),
                None => Ok(false),
            },
        }
    }

    /// For a table of values.
    #[inline]
    pub fn value(&self, rank: u64) -> Result<u32> {
        for volume in &self.volumes {
            if rank < volume.rank_end()? {
                return volume.value(rank)?.ok_or_else(|| self.gap_at(rank));
            }
        }
        self.block_with_value(rank)?.value(rank)
    }

    /// The Grundy value, if the table has those.
    pub fn grundy(&self, rank: u64) -> Result<Option<u32>> {
        match self.content {
            Content::Values => self.value(rank).map(Some),
            Content::Losses => Ok(None),
        }
    }

    /// Hands over the losses among the `len` ranks from `start`, less `start`, ascending and in batches.
    #[inline(never)]
    pub fn read_losses<S: Simd>(&self, simd: S, start: u64, len: u32, mut take: impl FnMut(&[u32])) -> Result<()> {
        simd.run(
            #[inline(always)]
            || {
                let mut next = start;
                let end = start + u64::from(len);
                while next < end
                    && let Some(block) = self.block_from(next, end, Purpose::Scan)?
                {
                    let bias = block.entry.start.wrapping_sub(start) as u32;
                    // A call through `&mut take` would not be inlined, and so not vectorised.
                    let decoded = block.losses()?.decode(
                        simd,
                        block.overlap(next, end),
                        bias,
                        #[inline(always)]
                        |batch| take(batch),
                    );
                    decoded.map_err(|cause| block.malformed(cause))?;
                    next = block.entry.end();
                }
                Ok(())
            },
        )
    }

    /// Sets the bit of each loss among the `len` ranks from `start`. The first rank's bit is `base`, a multiple of 8.
    pub fn mark_losses<S: Simd>(&self, simd: S, start: u64, len: u32, marks: &mut Bitmap, base: usize) -> Result<()> {
        self.read_losses(
            simd,
            start,
            len,
            #[inline(always)]
            |losses| marks.set_all(losses, 0, base),
        )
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

    /// Visits each losing rank, whatever the table holds.
    pub fn scan_losses(&self, ranks: Range<u64>, mut visit: impl FnMut(u64) -> Result<()>) -> Result<()> {
        let mut ranks = ranks;
        let mut losses = Vec::new();
        while !ranks.is_empty() {
            self.next_losses(&mut ranks, &mut losses)?;
            losses.drain(..).try_for_each(&mut visit)?;
        }
        Ok(())
    }

    /// Appends the losses of at most one block at the start of `ranks`, and advances `ranks` past them.
    pub fn next_losses(&self, ranks: &mut Range<u64>, losses: &mut Vec<u64>) -> Result<()> {
        let start = std::mem::replace(&mut ranks.start, ranks.end);
        let block = match self.content {
            Content::Values => Some(self.block_with_value(start)?),
            Content::Losses => self.block_from(start, ranks.end, Purpose::Scan)?,
        };
        let Some(block) = block else { return Ok(()) };
        ranks.start = ranks.end.min(block.entry.end());
        let (from, to) = block.overlap(start, ranks.end);
        let first = block.entry.start;
        match self.content {
            Content::Values => {
                let width = block.value_width()?;
                let values = &block.onward[from as usize * width..to as usize * width];
                values::for_each_zero(values, width, |index| losses.push(first + u64::from(from) + index as u64));
                Ok(())
            }
            Content::Losses => {
                let take = |offsets: &[u32]| losses.extend(offsets.iter().map(|&offset| first + u64::from(offset)));
                block.losses()?.decode(Portable, (from, to), 0, take).map_err(|cause| block.malformed(cause))
            }
        }
    }

    /// Bytes held in memory.
    pub fn heap_bytes(&self) -> u64 {
        self.fresh.values().map(|fresh| u64::from(fresh.entry.size) + 4 * Entry::BYTES as u64).sum()
    }
}
