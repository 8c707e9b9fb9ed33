//! Which ranks of a table lose.

use std::ops::Range;

use super::{Content, Table, copies::Purpose, format::values};
use crate::{
    bits::{Bitmap, Portable, Simd},
    error::Result,
};

impl Table {
    #[inline]
    pub fn is_loss(&self, rank: u64) -> Result<bool> {
        match self.content() {
            Content::Values => Ok(self.value(rank)? == 0),
            Content::Losses => match self.block_from(rank, rank + 1, Purpose::Probe)? {
                Some(block) => Ok(block.losses()?.contains((rank - block.entry.start) as u32)),
                None => Ok(false),
            },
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

    /// Visits each losing rank, whatever the table holds.
    pub fn scan_losses(&self, mut ranks: Range<u64>, mut visit: impl FnMut(u64) -> Result<()>) -> Result<()> {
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
        let block = match self.content() {
            Content::Values => Some(self.block_with_value(start)?),
            Content::Losses => self.block_from(start, ranks.end, Purpose::Scan)?,
        };
        let Some(block) = block else { return Ok(()) };
        ranks.start = ranks.end.min(block.entry.end());
        let (from, to) = block.overlap(start, ranks.end);
        let first = block.entry.start;
        match self.content() {
            Content::Values => {
                let width = block.value_width()?;
                let values = &block.onward[from as usize * width..to as usize * width];
                values::for_each_zero(values, width, |index| losses.push(first + u64::from(from) + index as u64));
                Ok(())
            }
            Content::Losses => {
                let decoded = block.losses()?.decode(Portable, (from, to), 0, |offsets| {
                    losses.extend(offsets.iter().map(|&offset| first + u64::from(offset)));
                });
                decoded.map_err(|cause| block.malformed(cause))
            }
        }
    }
}
