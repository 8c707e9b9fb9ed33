//! The fixed hashes behind digests and file names. They are part of the file format.

/// The finaliser of SplitMix64 (Steele, Lea and Flood).
#[inline(always)]
fn mix(mut word: u64) -> u64 {
    word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

pub fn hash_words(words: impl IntoIterator<Item = u64>) -> u64 {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    words.into_iter().fold(GOLDEN, |hash, word| mix(hash.wrapping_add(GOLDEN) ^ word))
}
