//! Sets of Grundy values, 128 at a time.
//!
//! A tile is solved once for each *window* of 128 values until no position is left without a value, so values have no
//! ceiling and the common case costs one pass.

use crate::{
    bits::{MAX_LANES, Simd},
    error::Result,
    table::Run,
};

pub type Set = u128;

/// Sets past the end of a range that a pull may overwrite.
pub const SLACK: usize = 4 * MAX_LANES + 64;
const UNKNOWN: u32 = u32::MAX;

/// The 128 values from this one on.
#[derive(Clone, Copy)]
pub struct Window(u32);

impl Window {
    /// Calls `pass` for one window after another, until it has filled in all `len` values.
    pub fn fill<E>(
        values: &mut Vec<u32>,
        len: usize,
        mut pass: impl FnMut(Window, &mut [u32]) -> Result<bool, E>,
    ) -> Result<(), E> {
        values.resize(len, UNKNOWN);
        let mut window = Window(0);
        while !pass(window, values)? {
            window.0 += Set::BITS;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn set_of(self, value: u32) -> Set {
        Set::unbounded_shl(1, value.wrapping_sub(self.0))
    }

    /// The place of each value in the window, or at least 128 if it is outside.
    #[inline(always)]
    pub fn places(self, run: &Run, len: usize, places: &mut Vec<u8>) {
        places.clear();
        if self.0 == 0 && run.width == 1 {
            places.extend_from_slice(&run.bytes[..len]);
        } else {
            places.extend((0..len).map(|index| run.get(index).wrapping_sub(self.0).min(255) as u8));
        }
    }

    /// Fills the sets of the positions that an earlier window settled, so that they yield nothing in this one.
    #[inline(always)]
    pub fn silence_settled(self, sets: &mut [Set], values: &[u32]) {
        if self.0 > 0 {
            sets.iter_mut().zip(values).filter(|(_, value)| **value != UNKNOWN).for_each(|(set, _)| *set = Set::MAX);
        }
    }

    /// Reads the values out of their one-element sets, and returns whether all are known now.
    #[inline(always)]
    pub fn harvest(self, sets: &[Set], values: &mut [u32]) -> bool {
        let pairs = values.iter_mut().zip(sets);
        if self.0 == 0 {
            pairs.for_each(|(value, set)| *value = set.trailing_zeros());
            if values.iter().fold(0, |all, value| all | value) < Set::BITS {
                return true;
            }
            values.iter_mut().for_each(|value| *value = if *value == Set::BITS { UNKNOWN } else { *value });
        } else {
            pairs.filter(|(_, set)| **set != 0).for_each(|(value, set)| *value = self.0 + set.trailing_zeros());
        }
        !values.contains(&UNKNOWN)
    }

    /// Adds value `i` of every run to `sets[i]`, for each `i` below `len`.
    #[inline(never)]
    pub fn pull<S: Simd>(self, simd: S, runs: &[Run], len: usize, sets: &mut [Set]) {
        simd.run(
            #[inline(always)]
            || {
                self.pull_width::<S, 1>(simd, runs, len, sets);
                self.pull_width::<S, 2>(simd, runs, len, sets);
                self.pull_width::<S, 4>(simd, runs, len, sets);
            },
        )
    }

    #[inline(always)]
    fn pull_width<S: Simd, const WIDTH: usize>(self, simd: S, runs: &[Run], len: usize, sets: &mut [Set]) {
        let sources: smallvec::SmallVec<[&[u8]; 64]> =
            runs.iter().filter(|run| run.width == WIDTH).map(|run| &run.bytes[..]).collect();
        if sources.is_empty() || WIDTH == 1 && self.0 > 255 {
            return;
        }
        if WIDTH == 1 && self.0 == 0 {
            return simd.add_bytes_to_sets(&sources, len, sets);
        }
        // As many vectors at once as leave their four planes of 32 values in registers.
        let vectors = S::LANES / 4;
        let floors = [0, 32, 64, 96].map(|plane| self.0 + plane);
        for at in (0..len).step_by(vectors * S::LANES) {
            let mut planes = [[simd.splat(0); 4]; MAX_LANES / 4];
            for source in &sources {
                let bytes = &source[at * WIDTH..(at + vectors * S::LANES) * WIDTH];
                simd.prefetch(bytes, 256);
                for (vector, planes) in planes[..vectors].iter_mut().enumerate() {
                    let bytes = &bytes[vector * S::LANES * WIDTH..];
                    let values = match WIDTH {
                        1 => simd.widen_u8(bytes),
                        2 => simd.widen_u16(bytes),
                        _ => simd.load_bytes(bytes),
                    };
                    for (plane, floor) in planes.iter_mut().zip(floors) {
                        *plane = simd.or(*plane, simd.single_bits(simd.sub(values, simd.splat(floor))));
                    }
                }
            }
            for (vector, &planes) in planes[..vectors].iter().enumerate() {
                simd.merge_planes(planes, &mut sets[at + vector * S::LANES..]);
            }
        }
    }
}

/// The places of the zeros, which are few.
#[inline(always)]
pub fn zeros<S: Simd>(simd: S, values: &[u32], mut visit: impl FnMut(usize)) {
    let whole = values.len() - values.len() % 64;
    for at in (0..whole).step_by(64) {
        let mut mask = 0;
        for lane in (0..64).step_by(S::LANES) {
            mask |= u64::from(simd.equal(simd.load(&values[at + lane..]), simd.splat(0))) << lane;
        }
        crate::bits::ones(mask).for_each(|lane| visit(at + lane));
    }
    (whole..values.len()).filter(|&at| values[at] == 0).for_each(visit);
}
