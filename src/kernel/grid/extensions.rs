//! Bites in the bottom row. A loss in a narrower family is an option of all its extensions by more columns, and
//! those are a contiguous range.

use std::sync::OnceLock;

use crate::{bits::Bitmap, position::Ranks};

/// Up to this many diagrams of each column count have their ranges in a table.
const TABULATED: u64 = 4096;

pub struct Extensions {
    /// For each column count, the greatest tabulated height.
    heights: Vec<usize>,
    /// By column count and added columns: where each diagram's range starts. It ends where the next starts.
    starts: Vec<Vec<OnceLock<Vec<u32>>>>,
}

/// The diagrams of `columns` columns up to `height`, which begin at rank `from`; their extensions begin at `to`.
#[derive(Clone, Copy)]
pub struct Source {
    pub height: usize,
    pub columns: usize,
    pub from: u32,
    pub to: u32,
}

impl Extensions {
    pub fn new(ranks: &Ranks, cap: usize, width: usize, most: u64) -> Extensions {
        let tallest = |columns| if columns <= 1 { cap } else { ranks.tallest(columns, cap, TABULATED.min(most)) };
        Extensions { heights: (0..width).map(tallest).collect(), starts: vec![vec![OnceLock::new(); width]; width] }
    }

    /// Marks the extensions by `added` columns of the leading `losses` that lie in `source`, and returns the others.
    pub fn mark<'l>(
        &self,
        ranks: &Ranks,
        source: Source,
        added: usize,
        losses: &'l [u32],
        marks: &mut Bitmap,
    ) -> &'l [u32] {
        let Source { height, columns, from, to } = source;
        let tabulated = self.heights[columns];
        let starts = self.starts[columns][added].get_or_init(|| {
            let start = |heights: &[usize]| ranks.rank(heights, columns + added) as u32;
            Ranks::tabulate(ranks.within(tabulated, columns) + 1, columns, start)
        });
        let end_of = |height| from + ranks.within(height, columns) as u32;
        let (mut losses, end) = (losses, end_of(height.min(tabulated)));
        while let Some((&loss, rest)) = losses.split_first().filter(|&(&loss, _)| loss < end) {
            let index = (loss - from) as usize;
            marks.fill((to + starts[index]) as usize, (starts[index + 1] - starts[index]) as usize);
            losses = rest;
        }
        for slab in tabulated + 1..=height {
            if losses.first().is_some_and(|&loss| loss < end_of(slab)) {
                let (from, to) = (end_of(slab - 1), to + ranks.below(slab, columns + added) as u32);
                losses =
                    self.mark(ranks, Source { height: slab, columns: columns - 1, from, to }, added, losses, marks);
            }
        }
        losses
    }
}
