//! A block of Grundy values, stored plainly in the fewest bytes that hold its largest.

use std::borrow::Cow;

use super::losses::Malformed;
use crate::{
    bits::{MAX_LANES, low_bits, word_at},
    error::Result,
};

/// The most values in a block, which bounds what one probe must checksum.
pub const MAX_VALUES: usize = 1 << 20;

#[inline(always)]
pub fn encode(values: &[u32], out: &mut Vec<u8>) {
    match values.iter().fold(0, |all, value| all | value) {
        0..=0xff => out.extend(values.iter().map(|&value| value as u8)),
        0x100..=0xffff => out.extend(values.iter().flat_map(|&value| (value as u16).to_le_bytes())),
        _ => out.extend(values.iter().flat_map(|value| value.to_le_bytes())),
    }
}

/// Bytes for each value in a block of `len` values and `size` bytes.
#[inline(always)]
pub fn width(size: u32, len: u32) -> Result<usize, Malformed> {
    [1, 2, 4].into_iter().find(|&width| u64::from(len) * width as u64 == u64::from(size) && len > 0).ok_or(Malformed)
}

#[inline(always)]
pub fn value_at(bytes: &[u8], width: usize, index: usize) -> u32 {
    (word_at(bytes, index * width) & low_bits(8 * width)) as u32
}

pub fn for_each_zero(bytes: &[u8], width: usize, visit: impl FnMut(usize)) {
    fn scan<const WIDTH: usize>(bytes: &[u8], mut visit: impl FnMut(usize)) {
        const GROUP: usize = 32;
        for (group, values) in bytes.as_chunks::<WIDTH>().0.chunks(GROUP).enumerate() {
            if values.iter().fold(false, |any, value| any | (*value == [0; WIDTH])) {
                (0..values.len()).filter(|&at| values[at] == [0; WIDTH]).for_each(|at| visit(GROUP * group + at));
            }
        }
    }
    match width {
        1 => scan::<1>(bytes, visit),
        2 => scan::<2>(bytes, visit),
        _ => scan::<4>(bytes, visit),
    }
}

/// Consecutive values, followed by at least four vectors of arbitrary ones.
pub struct Run<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// Bytes for each value: 1, 2 or 4.
    pub width: usize,
}

impl Run<'_> {
    pub const SLACK: usize = 4 * 4 * MAX_LANES;

    /// From pieces of (bytes, width), widened to the widest.
    pub fn joined(pieces: &[(&[u8], usize)]) -> Run<'static> {
        let width = pieces.iter().map(|&(_, width)| width).max().unwrap_or(1);
        let len: usize = pieces.iter().map(|(bytes, own)| bytes.len() / own * width).sum();
        let mut joined = Vec::with_capacity(len + Run::SLACK);
        for &(bytes, own) in pieces {
            match (own, width) {
                (1, 2) => joined.extend(bytes.iter().flat_map(|&value| [value, 0])),
                (1, 4) => joined.extend(bytes.iter().flat_map(|&value| [value, 0, 0, 0])),
                (2, 4) => joined.extend(bytes.as_chunks().0.iter().flat_map(|&[low, high]| [low, high, 0, 0])),
                _ => joined.extend_from_slice(bytes),
            }
        }
        joined.resize(len + Run::SLACK, 0);
        Run { bytes: Cow::Owned(joined), width }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> u32 {
        value_at(&self.bytes, self.width, index)
    }
}
