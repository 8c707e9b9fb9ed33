//! A table: its sealed volumes, then the blocks of the volume that is being computed. Reads go by rank.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    ops::Range,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use super::{
    Content, Receipt, Run, Segment, Volume,
    block::Block,
    format::{record::Entry, values::value_at},
};
use crate::{
    bits::{Portable, Simd},
    error::{Error, Result},
};

struct Fresh {
    entry: Entry,
    segment: Arc<Segment>,
    offset_in_segment: u64,
    trusted: AtomicBool,
}

impl Clone for Fresh {
    fn clone(&self) -> Fresh {
        Fresh { segment: self.segment.clone(), trusted: AtomicBool::new(self.trusted.load(Relaxed)), ..*self }
    }
}

#[derive(Clone)]
pub struct Table {
    content: Content,
    volumes: Vec<Arc<Volume>>,
    /// Keyed by the rank after the block's last.
    fresh: BTreeMap<u64, Fresh>,
}

impl Table {
    /// `volumes` must follow one another from length 0.
    pub fn new(content: Content, volumes: Vec<Arc<Volume>>) -> Table {
        Table { content, volumes, fresh: BTreeMap::new() }
    }

    pub fn content(&self) -> Content {
        self.content
    }

    pub fn volumes(&self) -> &[Arc<Volume>] {
        &self.volumes
    }

    /// The table without the volumes from `length` on.
    pub fn up_to(&self, length: u32) -> Table {
        let mut table = self.clone();
        table.volumes.retain(|volume| volume.name().to <= length);
        table
    }

    /// Makes a record's blocks readable. Its offsets count from `origin` bytes before the segment.
    pub fn add(&mut self, receipt: &Receipt, segment: &Arc<Segment>, origin: u64) {
        for &entry in &receipt.entries {
            let trusted = AtomicBool::new(matches!(**segment, Segment::Memory(_)));
            let fresh = Fresh { entry, segment: segment.clone(), offset_in_segment: entry.offset - origin, trusted };
            self.fresh.insert(entry.end(), fresh);
        }
    }

    pub(super) fn fresh_entries(&self) -> impl ExactSizeIterator<Item = Entry> + '_ {
        self.fresh.values().map(|fresh| fresh.entry)
    }

    /// The first block that ends after `rank`, if it starts before `limit`.
    #[inline(always)]
    fn block_from(&self, rank: u64, limit: u64) -> Result<Option<Block<'_>>> {
        for volume in &self.volumes {
            let end = volume.rank_end()?;
            if rank < end {
                let block = volume.block_from(rank, limit)?;
                if block.is_some() || limit <= end {
                    return Ok(block);
                }
            }
        }
        match self.fresh.range(rank + 1..).next().filter(|(_, fresh)| fresh.entry.start < limit) {
            Some((_, Fresh { entry, segment, offset_in_segment, trusted })) => {
                Block::new(*entry, segment.bytes()?, *offset_in_segment, segment.path(), trusted).map(Some)
            }
            None => Ok(None),
        }
    }

    /// The block of a table of values that holds `rank`.
    #[inline(always)]
    fn block_with_value(&self, rank: u64) -> Result<Block<'_>> {
        let gap = || Error::damaged(&self.file_of(rank), format_args!("it has no value for rank {rank}"));
        self.block_from(rank, rank + 1)?.ok_or_else(gap)
    }

    /// The file to blame for what is stored at `rank`.
    pub fn file_of(&self, rank: u64) -> PathBuf {
        let volume = self.volumes.iter().find(|volume| volume.rank_end().is_ok_and(|end| rank < end));
        match (self.block_from(rank, rank + 1), volume.or(self.volumes.last())) {
            (Ok(Some(block)), _) => block.path.to_owned(),
            (_, Some(volume)) => volume.index_path(),
            _ => Path::new("the table being computed").to_owned(),
        }
    }

    #[inline]
    pub fn is_loss(&self, rank: u64) -> Result<bool> {
        if self.content == Content::Values {
            return Ok(self.value(rank)? == 0);
        }
        let Some(block) = self.block_from(rank, rank + 1)? else { return Ok(false) };
        Ok(block.losses()?.contains((rank - block.entry.start) as u32))
    }

    #[inline]
    pub fn value(&self, rank: u64) -> Result<u32> {
        let block = self.block_with_value(rank)?;
        Ok(value_at(block.onward, block.value_width()?, (rank - block.entry.start) as usize))
    }

    /// Hands over the losses among the `len` ranks from `start`, less `start`, ascending and in batches.
    #[inline(never)]
    pub fn read_losses<S: Simd>(&self, simd: S, start: u64, len: u32, mut take: impl FnMut(&[u32])) -> Result<()> {
        simd.run(
            #[inline(always)]
            || {
                let (mut next, end) = (start, start + u64::from(len));
                while next < end
                    && let Some(block) = self.block_from(next, end)?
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

    /// The values of the `len` ranks from `start`.
    #[inline]
    pub fn run(&self, start: u64, len: usize) -> Result<Run<'_>> {
        let block = self.block_with_value(start)?;
        let width = block.value_width()?;
        let bytes = &block.onward[(start - block.entry.start) as usize * width..];
        if start + len as u64 <= block.entry.end() && bytes.len() >= len * width + Run::SLACK {
            return Ok(Run { bytes: Cow::Borrowed(bytes), width });
        }
        self.copied_run(start..start + len as u64)
    }

    /// A run that spans blocks, or ends too near the end of a file.
    fn copied_run(&self, ranks: Range<u64>) -> Result<Run<'_>> {
        let (mut pieces, mut next) = (smallvec::SmallVec::<[(&[u8], usize); 8]>::new(), ranks.start);
        while next < ranks.end {
            let block = self.block_with_value(next)?;
            let (width, (from, to)) = (block.value_width()?, block.overlap(next, ranks.end));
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
            let (width, (from, to)) = (block.value_width()?, block.overlap(next, ranks.end));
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

    /// Visits each losing rank, whatever the table holds.
    pub fn scan_losses(&self, ranks: Range<u64>, mut visit: impl FnMut(u64) -> Result<()>) -> Result<()> {
        if self.content == Content::Values {
            return self.scan_values(ranks, |rank, value| if value == 0 { visit(rank) } else { Ok(()) });
        }
        let (mut ranks, mut losses) = (ranks, Vec::new());
        while !ranks.is_empty() {
            self.next_losses(&mut ranks, &mut losses)?;
            losses.drain(..).try_for_each(&mut visit)?;
        }
        Ok(())
    }

    /// Appends the losses of about one block at the start of `ranks`, and advances `ranks` past them.
    pub fn next_losses(&self, ranks: &mut Range<u64>, losses: &mut Vec<u64>) -> Result<()> {
        const VALUES_AT_ONCE: u64 = 1 << 12;
        let start = std::mem::replace(&mut ranks.start, ranks.end);
        if self.content == Content::Values {
            ranks.start = ranks.end.min(start + VALUES_AT_ONCE);
            return self.scan_values(start..ranks.start, |rank, value| {
                losses.extend((value == 0).then_some(rank));
                Ok(())
            });
        }
        let Some(block) = self.block_from(start, ranks.end)? else { return Ok(()) };
        ranks.start = ranks.end.min(block.entry.end());
        let take = |offsets: &[u32]| losses.extend(offsets.iter().map(|&offset| block.entry.start + u64::from(offset)));
        block
            .losses()?
            .decode(Portable, block.overlap(start, ranks.end), 0, take)
            .map_err(|cause| block.malformed(cause))
    }

    /// Bytes held in memory.
    pub fn heap_bytes(&self) -> u64 {
        self.fresh.values().map(|fresh| u64::from(fresh.entry.size) + 4 * Entry::BYTES as u64).sum()
    }
}
