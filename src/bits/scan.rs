//! Reading words and listing their bits.

use std::hint::select_unpredictable;

use super::Simd;

/// Bytes that a listing of zeros reads at a time.
pub(super) const SCAN_BYTES: usize = 256;
/// Entries that a bit listing may write past its last result.
pub const SCAN_SLACK: usize = 72;

/// A word whose lowest `count` bits are set; all of them if `count` is 64 or more.
#[inline(always)]
pub fn low_bits(count: usize) -> u64 {
    if count < 64 { (1 << count) - 1 } else { u64::MAX }
}

/// The indices of the set bits, ascending.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        index
    })
}

/// The little-endian word at byte `at`, reading zeros past the end.
#[inline(always)]
pub fn word_at(bytes: &[u8], at: usize) -> u64 {
    let rest = bytes.get(at..).unwrap_or_default();
    match rest.first_chunk() {
        Some(word) => u64::from_le_bytes(*word),
        None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// Finds the words that have a zero, then drains them in one loop, so that no branch depends on a word's content.
#[inline(always)]
pub(super) fn list_sparse_zeros<S: Simd>(
    simd: S,
    bytes: &[u8],
    len: usize,
    out: &mut [u32],
    mut visit: impl FnMut(usize, usize),
) -> usize {
    let mut count = 0;
    for start in (0..len).step_by(8 * SCAN_BYTES) {
        let group: &[u8; SCAN_BYTES + 8] = bytes[start / 8..].first_chunk().expect("bitmaps have slack");
        let mut open = u64::MAX;
        for at in (0..SCAN_BYTES).step_by(S::BYTES) {
            open ^= u64::from(simd.full_words(simd.load_bytes(&group[at..]))) << (at / 8);
        }
        // The word after the group counts as open, and ends the loop.
        let first_of = |open: u64| {
            let index = (open | 1 << (SCAN_BYTES / 8)).trailing_zeros() as usize;
            (start + 64 * index, !word_at(group, 8 * index), open & open.wrapping_sub(1))
        };
        let (mut base, mut zeros, mut later) = first_of(open);
        let end = len.min(start + 8 * SCAN_BYTES);
        loop {
            let place = base + zeros.trailing_zeros() as usize;
            if place >= end {
                break;
            }
            out[count] = place as u32;
            visit(count, place);
            count += 1;
            let rest = zeros & (zeros - 1);
            let (next_base, next_zeros, next_later) = first_of(later);
            base = select_unpredictable(rest == 0, next_base, base);
            zeros = select_unpredictable(rest == 0, next_zeros, rest);
            later = select_unpredictable(rest == 0, next_later, later);
        }
    }
    count
}

static ONES_OF_BYTE: [[u32; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0usize;
    while byte < 256 {
        let mut rest = byte;
        let mut count = 0;
        while rest != 0 {
            table[byte][count] = rest.trailing_zeros();
            rest &= rest - 1;
            count += 1;
        }
        byte += 1;
    }
    table
};

/// `ones_before` counts the set bits in the bytes below one.
#[inline(always)]
pub(super) fn list_dense_ones(word: u64, base: u32, out: &mut [u32; SCAN_SLACK], ones_before: impl Fn(usize) -> usize) {
    for (i, byte) in word.to_le_bytes().into_iter().enumerate() {
        let count = ones_before(i);
        for (slot, index) in out[count..count + 8].iter_mut().zip(&ONES_OF_BYTE[usize::from(byte)]) {
            *slot = base.wrapping_add(8 * i as u32).wrapping_add(*index);
        }
    }
}
