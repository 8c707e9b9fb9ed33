//! What passes from each sheet to the next: an item for each rest, kept section by section.

use std::sync::{Mutex, MutexGuard};

use super::{legs::SLACK, tiling::Tiling};
use crate::{
    bits::{Bitmap, Portable},
    kernel::claim,
    ranking::Outline,
};

/// One item for each setting of some last rows.
pub trait Items: Clone + Default {
    /// Extends them to the settings in which `row` is `length` long, each taking the item of itself clipped.
    fn grow(&mut self, outline: &Outline, row: usize, length: usize);
}

/// For each setting, the top lengths that a bite refutes.
#[derive(Clone, Default)]
pub struct Carry(pub Vec<u64>);

impl Carry {
    /// Makes it the carry of a row without cells.
    pub fn reset(&mut self) {
        self.0.clear();
        self.0.resize(1 + SLACK, 0);
    }

    pub fn blank() -> Carry {
        let mut carry = Carry::default();
        carry.reset();
        carry
    }
}

impl Items for Carry {
    fn grow(&mut self, outline: &Outline, row: usize, length: usize) {
        let end = outline.below(row, length) as usize;
        let words = &mut self.0;
        words.truncate(end);
        words.reserve_exact(outline.within(row, length) as usize + SLACK - end);
        for &len in outline.clipped_suffixes(row, length).iter().rev() {
            words.extend_from_within(end - len as usize..end);
        }
        words.resize(words.len() + SLACK, 0);
    }
}

impl Items for Bitmap {
    fn grow(&mut self, outline: &Outline, row: usize, length: usize) {
        self.reserve(outline.within(row, length) as usize);
        self.append_suffixes(Portable, outline.below(row, length) as usize, &outline.clipped_suffixes(row, length));
    }
}

pub struct Plane<T>(Vec<Mutex<T>>);

impl<T: Items> Plane<T> {
    /// For the second lengths below `seconds_end`. `first` has the item of the one rest of the first sheet.
    pub fn new(tiling: &Tiling, seconds_end: usize, first: T) -> Self {
        let mut sections = vec![Mutex::new(first)];
        sections.resize_with(tiling.sections(seconds_end - 1), Mutex::default);
        Plane(sections)
    }

    pub fn section(&self, section: usize) -> MutexGuard<'_, T> {
        claim(&self.0[section])
    }

    /// Adds the rests that the next sheet has and this one lacks. This sheet's last section must be finished.
    pub fn advance(&self, tiling: &Tiling, second: usize) {
        let last = tiling.sections(second) - 1;
        let next = tiling.sections(second + 1) - 1;
        if next > last {
            let items = self.section(last).clone();
            *self.section(next) = items;
        }
        self.section(next).grow(tiling.outline, tiling.first_free_row(), second + 1);
    }
}
