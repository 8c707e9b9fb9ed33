//! What the win/loss strip kernel asks of its two kinds of state.

use std::ops::Range;

use super::{emitter::Emitter, sector::Sector};
use crate::{
    bits::{Bitmap, Simd},
    ranking::Ranks,
};

/// The fibres of one second length and one sector that have no loss yet, by the place of their rest.
pub trait Sheet: Send {
    /// Starts from the first `len` bits of `live`.
    fn new(live: &Bitmap, len: usize) -> Self;

    /// Notes a loss that an earlier run found.
    fn settle(&mut self, rest: usize);

    /// Notes that this loss has a top row as long as its second.
    fn retire(&mut self, _rest: usize) {}

    /// Frees the memory of a sheet that has nothing left.
    fn shrink(&mut self);
}

/// What one band has learned from one sector of the sheets so far: the top lengths that a bite in the second row refutes.
pub trait Plane: Default + Send {
    type Sheet: Sheet;
    /// What passes from each sector of a sheet to the next.
    type Carries: Default + Send;

    /// Forgets everything, for a band whose longest top row is `longest`.
    fn reset(&mut self, longest: usize);

    /// Starts from the last section of the sector before. A plane for short sheets is never cut into sectors.
    fn continue_from(&mut self, _earlier: &Self, _section: Range<usize>, _ranks: &Ranks, _sector: Sector) {}

    /// Finds the losses of the sheets from second length `first` on. Every sheet is visited once, in order.
    fn cross<S: Simd>(
        &mut self,
        simd: S,
        first: usize,
        sheets: &mut [Self::Sheet],
        carries: &mut Self::Carries,
        emitter: &mut Emitter,
    );
}

/// The bit whose top row is as long as the second, if the word has it.
pub fn diagonal(tops: &Range<usize>, second: usize) -> u64 {
    second.checked_sub(tops.start).map_or(0, |bit| 1 << bit)
}
