//! What the win/loss strip kernel asks of its two kinds of state.

use std::ops::Range;

use super::emitter::Emitter;
use crate::bits::{Bitmap, Simd};

/// The fibres of one second length that have no loss yet, by the rank of their rest.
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

/// What one word has learned from the sheets so far: the top lengths that a bite in the second row refutes.
pub trait Plane: Default + Send {
    type Sheet: Sheet;

    /// Forgets everything, for a word whose longest top row is `longest`.
    fn reset(&mut self, longest: usize);

    /// Finds the losses of the sheets from second length `first` on. Every sheet is visited once, in order.
    fn cross<S: Simd>(&mut self, simd: S, first: usize, sheets: &mut [Self::Sheet], emitter: &mut Emitter);
}

/// The bit whose top row is as long as the second, if the word has it.
pub fn diagonal(tops: &Range<usize>, second: usize) -> u64 {
    second.checked_sub(tops.start).map_or(0, |bit| 1 << bit)
}
