//! What the win/loss kernel asks of the loops that solve one section.

use super::{
    carry::Carry,
    harvest::Harvest,
    lines::Lines,
    tops::Tops,
    wavefront::{Place, Section, Wavefront},
};
use crate::{
    bits::{Bitmap, Simd},
    error::Result,
    kernel::GoOn,
};

/// The fibres of one segment that have no loss yet.
pub trait Pending: Send {
    /// Starts from the first `len` bits of `live`.
    fn new(live: &Bitmap, len: usize) -> Self;

    fn is_empty(&self) -> bool;

    fn settle(&mut self, fibre: usize);
}

/// What no tile changes.
pub struct Frame {
    pub wavefront: Wavefront,
    pub lines: Lines,
    pub first_swept_row: usize,
    /// For each row above that, the digest key of each length.
    pub keys: Vec<Vec<u64>>,
}

/// Where the fibres begin that have the same lengths in some first rows.
#[derive(Clone, Copy)]
pub struct Origin {
    /// The place in their section.
    pub rest: usize,
    /// The digest key of those rows, without the top one.
    pub key: u64,
}

impl Frame {
    #[inline(always)]
    pub fn origin(&self, section: Section) -> Origin {
        let third_key = if self.wavefront.free_row == 3 { self.keys[2][section.third] } else { 0 };
        Origin { rest: 0, key: self.keys[1][section.second].wrapping_add(third_key) }
    }
}

/// One band's visit to one segment of a section.
pub struct Visit<'v, V: Solver> {
    pub place: Place,
    pub section: Section,
    /// The bits of the band that are no top lengths over this second row.
    pub floor: V::Tops,
    pub second_row: &'v mut Carry<V::Tops>,
    /// Unused if the third row is free.
    pub third_row: &'v mut Carry<V::Tops>,
    /// This section's, and those of the tile's later ones.
    pub pending: &'v mut [V::Pending],
}

/// One thread's inner loop.
pub trait Solver: Send + Sized {
    type Tops: Tops;
    type Pending: Pending;
    /// What passes from each segment of a section to the next.
    type Inner: Send;

    fn new(frame: &Frame) -> Self;

    fn begin_tile(&mut self) {}

    /// `inner` is `None` where nothing has been found in the section so far.
    fn solve<S: Simd>(
        &mut self,
        simd: S,
        frame: &Frame,
        visit: Visit<Self>,
        inner: &mut Option<Self::Inner>,
        harvest: &mut Harvest,
        go_on: GoOn,
    ) -> Result<()>;
}
