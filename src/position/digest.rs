//! The digest of a set of losses: the wrapping sum, over the losses, of the mixed sum of their cells' keys.

use crate::bits::hash_words;

/// A loss's share of the digest, from the sum of its cells' keys. This is the output function of Wang Yi's wyrand,
/// which takes one multiplication.
#[inline(always)]
pub fn of_loss(key: u64) -> u64 {
    let product = u128::from(key) * u128::from(key ^ 0x8bb8_4b93_962e_acc9);
    product as u64 ^ (product >> 64) as u64
}

/// Depends only on the sorted non-zero coordinates, so mirror images agree, and so do `1xMxN` and `MxN`.
pub fn cell_key(cell: &[u32]) -> u64 {
    let mut coordinates: super::Cell = cell.iter().copied().filter(|&x| x > 0).collect();
    coordinates.sort_unstable();
    hash_words(coordinates.into_iter().map(u64::from))
}

pub fn name_key(name: &str) -> u64 {
    hash_words(name.bytes().map(u64::from))
}

/// Entry `n` is the sum of the keys of the first `n` cells of the row, for `n` up to `longest`.
pub fn row_keys(row: usize, longest: usize) -> Vec<u64> {
    let mut sums = vec![0u64; longest + 1];
    for column in 0..longest {
        sums[column + 1] = sums[column].wrapping_add(cell_key(&[row as u32, column as u32]));
    }
    sums
}
