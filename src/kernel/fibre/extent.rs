//! The sizes of what a fibre kernel solves. A board's have a formula, so that even a hopeless one has a forecast.

use std::ops::Range;

use crate::{
    kernel::cost::{Span, diagrams_below},
    ranking::Outline,
};

pub trait Extent {
    fn rows(&self) -> usize;

    /// The length of a row; 0 past the last.
    fn bound(&self, row: usize) -> usize;

    /// How many settings the rows from `row` on have within `length`.
    fn settings(&self, row: usize, length: usize) -> f64;

    /// How many settings these rows have by themselves.
    fn settings_of(&self, rows: Range<usize>) -> f64;

    /// The arms and the legs.
    fn cover(&self) -> (usize, usize);

    /// A loss's top length is the least that no option refutes, and each cell under the top row refutes at most one.
    fn longest_losing_top(&self) -> usize {
        let cells_below: usize = (1..self.rows()).map(|row| self.bound(row)).sum();
        self.bound(0).min(self.bound(1) + cells_below + 1)
    }

    /// The arms under the top row, and the legs.
    fn directions(&self) -> usize {
        let (arms, legs) = self.cover();
        arms - 1 + legs
    }

    /// The first of the rows that vary inside a sweep: those of the legs, or without legs the last two.
    fn first_swept_row(&self) -> usize {
        match self.cover() {
            (arms, 0) => (arms - 2).max(2),
            (arms, _) => arms,
        }
    }
}

impl Extent for Outline {
    fn rows(&self) -> usize {
        self.rows()
    }

    fn bound(&self, row: usize) -> usize {
        self.bound(row)
    }

    fn settings(&self, row: usize, length: usize) -> f64 {
        self.within(row, length) as f64
    }

    fn settings_of(&self, rows: Range<usize>) -> f64 {
        Outline::of_rows(rows.map(|row| self.bound(row)).collect()).rank_end() as f64
    }

    fn cover(&self) -> (usize, usize) {
        self.thinnest_cover()
    }
}

/// The whole board of a family.
impl Extent for Span {
    fn rows(&self) -> usize {
        self.rows as usize
    }

    fn bound(&self, row: usize) -> usize {
        if row < self.rows() { self.to as usize } else { 0 }
    }

    fn settings(&self, row: usize, length: usize) -> f64 {
        diagrams_below(self.to.min(length as u32).saturating_add(1), self.rows.saturating_sub(row as u32))
    }

    fn settings_of(&self, rows: Range<usize>) -> f64 {
        self.settings(self.rows() - rows.len(), self.bound(0))
    }

    fn cover(&self) -> (usize, usize) {
        (self.rows(), 0)
    }
}
