//! Reading words and listing their bits.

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

/// Gathers the words that have a zero, then drains them in one loop, so that no branch depends on a word's content.
#[inline(always)]
pub(super) fn list_sparse_zeros(bytes: &[u8], len: usize, out: &mut [u32]) -> usize {
    const GROUP: usize = 63;
    let (mut open, mut bases) = ([0u64; GROUP + 1], [0u32; GROUP + 1]);
    let (mut count, mut base) = (0, 0);
    for group in bytes.as_chunks().0[..len.div_ceil(64)].chunks(GROUP) {
        let mut filled = 0;
        for word in group {
            let zeros = !u64::from_le_bytes(*word) & low_bits(len - base);
            (open[filled & GROUP], bases[filled & GROUP]) = (zeros, base as u32);
            filled += usize::from(zeros != 0);
            base += 64;
        }
        let (mut at, mut zeros) = (0, open[0]);
        while at < filled {
            out[count] = bases[at & GROUP] + zeros.trailing_zeros();
            count += 1;
            let (rest, next) = (zeros & (zeros - 1), open[(at + 1) & GROUP]);
            at += usize::from(rest == 0);
            zeros = std::hint::select_unpredictable(rest == 0, next, rest);
        }
    }
    count
}

static ONES_OF_BYTE: [[u32; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0usize);
    while byte < 256 {
        let (mut rest, mut count) = (byte, 0);
        while rest != 0 {
            table[byte][count] = rest.trailing_zeros();
            rest &= rest - 1;
            count += 1;
        }
        byte += 1;
    }
    table
};

#[inline(always)]
pub(super) fn list_dense_ones(word: u64, base: u32, out: &mut [u32; SCAN_SLACK]) {
    for (i, byte) in word.to_le_bytes().into_iter().enumerate() {
        let count = (word & low_bits(8 * i)).count_ones() as usize;
        for (slot, index) in out[count..count + 8].iter_mut().zip(&ONES_OF_BYTE[usize::from(byte)]) {
            *slot = base.wrapping_add(8 * i as u32).wrapping_add(*index);
        }
    }
}
