//! Reads many short, ascending ranges of one table, and each block only once.

use std::ops::Range;

use super::Table;
use crate::error::Result;

#[derive(Default)]
pub struct Cursor {
    /// The ranks whose losses, or whose values, are in hand.
    loaded: Range<u64>,
    losses: Vec<u64>,
    values: Vec<u32>,
}

impl Cursor {
    /// Splits off the start of `ranks` that is in hand.
    fn take(&self, ranks: &mut Range<u64>) -> Range<u64> {
        let end = ranks.end.min(self.loaded.end);
        std::mem::replace(&mut ranks.start, end)..end
    }

    /// The losses at the start of `ranks`, which it advances past them.
    pub fn losses(&mut self, table: &Table, ranks: &mut Range<u64>) -> Result<&[u64]> {
        if !self.loaded.contains(&ranks.start) {
            let mut onward = ranks.start..u64::MAX;
            self.losses.clear();
            table.next_losses(&mut onward, &mut self.losses)?;
            self.loaded = ranks.start..onward.start;
        }
        let Range { start, end } = self.take(ranks);
        let [from, to] = [start, end].map(|rank| self.losses.partition_point(|&loss| loss < rank));
        Ok(&self.losses[from..to])
    }

    /// The least rank from `rank` on that the last call of [`Cursor::losses`] has not shown to be a win.
    pub fn skip_wins(&self, rank: u64) -> u64 {
        let next_loss = self.losses.get(self.losses.partition_point(|&loss| loss < rank));
        next_loss.map_or(self.loaded.end.max(rank), |&loss| loss)
    }

    /// The values at the start of `ranks`, which it advances past them.
    pub fn values(&mut self, table: &Table, ranks: &mut Range<u64>) -> Result<&[u32]> {
        if !self.loaded.contains(&ranks.start) {
            self.loaded = ranks.start..table.rest_of_block(ranks.start, &mut self.values)?;
        }
        let Range { start, end } = self.take(ranks);
        Ok(&self.values[(start - self.loaded.start) as usize..(end - self.loaded.start) as usize])
    }
}
