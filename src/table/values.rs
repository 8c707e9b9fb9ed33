//! A block of Grundy values, stored plainly in the fewest bytes that hold its largest.

use std::borrow::Cow;

use super::losses::Malformed;
use crate::bits::{MAX_LANES, low_bits, word_at};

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

/// Consecutive values, followed by at least four vectors of arbitrary ones.
pub struct Run<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// Bytes for each value: 1, 2 or 4.
    pub width: usize,
}

impl Run<'_> {
    pub(super) const SLACK: usize = 4 * 4 * MAX_LANES;

    #[inline(always)]
    pub fn get(&self, index: usize) -> u32 {
        value_at(&self.bytes, self.width, index)
    }
}
