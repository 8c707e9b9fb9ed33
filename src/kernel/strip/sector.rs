//! A large sheet is cut by its third lengths, so that several threads can work on one band.

use std::ops::Range;

use crate::{kernel::grid::Family, ranking::Ranks};

/// The rests whose first row has one of some lengths.
#[derive(Clone, Copy)]
pub struct Sector {
    pub first_third: usize,
    pub thirds_end: usize,
    /// The rank of its first rest, from which its own items count.
    pub first_rest: usize,
    rest_rows: usize,
}

/// How items over the rests grow: after the first `end` come their suffixes of these lengths, last first.
pub struct Growth<'r> {
    pub end: usize,
    pub suffixes: &'r [u64],
}

impl<'r> Growth<'r> {
    /// From the diagrams of `rows` rows that are shorter than `length` to those of that length.
    #[inline(always)]
    pub fn to(ranks: &'r Ranks, length: usize, rows: usize) -> Self {
        Growth { end: ranks.below(length, rows) as usize, suffixes: ranks.clipped_suffixes(length, rows) }
    }

    /// Each new diagram takes the item of itself clipped. An item is `stride` elements.
    #[inline(always)]
    pub fn apply<T: Copy>(&self, items: &mut [T], stride: usize) {
        let end = self.end * stride;
        let mut at = end;
        for len in self.suffixes.iter().rev().map(|&len| len as usize * stride) {
            match len {
                1 => items[at] = items[end - 1],
                _ => items.copy_within(end - len..end, at),
            }
            at += len;
        }
    }
}

impl Sector {
    pub fn new(family: &Family, thirds: Range<usize>) -> Sector {
        let rest_rows = family.rows - 2;
        let first_rest = family.ranks.below(thirds.start, rest_rows) as usize;
        Sector { first_third: thirds.start, thirds_end: thirds.end, first_rest, rest_rows }
    }

    pub fn whole(family: &Family) -> Sector {
        Sector::new(family, 0..family.lengths.end + 1)
    }

    #[inline(always)]
    pub fn thirds_under(&self, second: usize) -> Range<usize> {
        self.first_third..self.thirds_end.min(second + 1)
    }

    /// How many of its rests fit under this second row.
    #[inline(always)]
    pub fn len_under(&self, ranks: &Ranks, second: usize) -> usize {
        ranks.below(self.thirds_under(second).end, self.rest_rows) as usize - self.first_rest
    }

    /// Whether the sheet of this second length has no later sector.
    pub fn ends_sheet(&self, second: usize) -> bool {
        second < self.thirds_end
    }

    /// The places of the rests with its longest third row. The next sector starts from their items.
    pub fn last_section(&self, ranks: &Ranks) -> Range<usize> {
        let start = ranks.below(self.thirds_end - 1, self.rest_rows) as usize - self.first_rest;
        start..self.len_under(ranks, self.thirds_end)
    }

    /// What the sheet of this second length adds to the one before; `None` if nothing.
    #[inline(always)]
    pub fn growth<'r>(&self, ranks: &'r Ranks, second: usize) -> Option<Growth<'r>> {
        if second == 0 || !self.ends_sheet(second) {
            return None;
        }
        if second == self.first_third {
            return Some(Growth::to(ranks, second, self.rest_rows - 1));
        }
        let growth = Growth::to(ranks, second, self.rest_rows);
        Some(Growth { end: growth.end - self.first_rest, ..growth })
    }
}
