//! Bites in the first column. A loss in a narrower family is an option of all its extensions by more rows, and
//! those are a contiguous range.

use std::sync::OnceLock;

use crate::{bits::Bitmap, ranking::Ranks};

/// Up to this many diagrams of each row count have their ranges in a table, which then takes 16 KB.
const TABULATED: u64 = 4096;

pub struct Extensions {
    /// For each row count, the greatest tabulated length.
    lengths: Vec<usize>,
    /// By row count and added rows: where each diagram's range starts. It ends where the next starts.
    starts: Vec<Vec<OnceLock<Vec<u32>>>>,
}

/// The diagrams of `free_rows` rows up to `length`, which begin at rank `from`; their extensions begin at `to`.
#[derive(Clone, Copy)]
pub struct Source {
    pub length: usize,
    pub free_rows: usize,
    pub from: u32,
    pub to: u32,
}

impl Extensions {
    pub fn new(ranks: &Ranks, cap: usize, row_count: usize, most: u64) -> Extensions {
        let mut lengths = Vec::new();
        for free_rows in 0..row_count {
            lengths.push(if free_rows <= 1 { cap } else { ranks.longest(free_rows, cap, TABULATED.min(most)) });
        }
        Extensions { lengths, starts: vec![vec![OnceLock::new(); row_count]; row_count] }
    }

    /// Marks the extensions by `added` rows of the leading `losses` that lie in `source`, and returns the others.
    pub fn mark<'l>(
        &self,
        ranks: &Ranks,
        source: Source,
        added: usize,
        losses: &'l [u32],
        marks: &mut Bitmap,
    ) -> &'l [u32] {
        let Source { length, free_rows, from, to } = source;
        let tabulated = self.lengths[free_rows];
        let starts = self.starts[free_rows][added].get_or_init(|| {
            let count = ranks.within(tabulated, free_rows) + 1;
            ranks.tabulate(count, free_rows, |lengths| ranks.rank(lengths, free_rows + added) as u32)
        });
        let end_of = |length| from + ranks.within(length, free_rows) as u32;
        let mut losses = losses;
        let end = end_of(length.min(tabulated));
        while losses.first().is_some_and(|&loss| loss < end) {
            // The table is rarely in the cache, so its entries are fetched together, before any is needed.
            let mut ranges = [[0; 2]; 32];
            let mut count = 0;
            for (range, loss) in ranges.iter_mut().zip(losses.iter().take_while(|&&loss| loss < end)) {
                let index = (loss - from) as usize;
                *range = [to + starts[index], to + starts[index + 1]];
                count += 1;
            }
            marks.fill_all(&ranges[..count]);
            losses = &losses[count..];
        }
        for slab in tabulated + 1..=length {
            if losses.first().is_some_and(|&loss| loss < end_of(slab)) {
                let from = end_of(slab - 1);
                let to = to + ranks.below(slab, free_rows + added) as u32;
                losses =
                    self.mark(ranks, Source { length: slab, free_rows: free_rows - 1, from, to }, added, losses, marks);
            }
        }
        losses
    }
}
