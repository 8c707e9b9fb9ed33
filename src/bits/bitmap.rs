//! A bitmap with unaligned, vector-wide operations.

use std::{hint::select_unpredictable, ops::Range};

use super::{Simd, low_bits, scan::SCAN_BYTES, word_at};

/// Bytes past the last bit that whole-vector operations may touch.
const SLACK: usize = SCAN_BYTES + 64;

/// Bit `i` is bit `i % 8` of byte `i / 8`. The bitmap does not track a length: bulk writes leave arbitrary bits after
/// the range they were asked for, and readers mask them.
#[derive(Clone, Default)]
pub struct Bitmap(Vec<u8>);

impl Bitmap {
    /// Bits that one [`Bitmap::window`] is sure to hold.
    pub const WINDOW: usize = 56;

    pub fn zeros(bits: usize) -> Self {
        Bitmap(vec![0; bits / 8 + SLACK])
    }

    /// Makes room for `bits`, keeping the content.
    #[inline(always)]
    pub fn reserve(&mut self, bits: usize) {
        if self.0.len() < bits / 8 + SLACK {
            self.0.resize(bits / 8 + SLACK, 0);
        }
    }

    /// A copy of the first `bits` bits, with zeros after them.
    pub fn prefix(&self, bits: usize) -> Self {
        let mut bytes = Vec::with_capacity(bits / 8 + SLACK);
        bytes.extend_from_slice(&self.0[..=bits / 8]);
        bytes[bits / 8] &= low_bits(bits % 8) as u8;
        bytes.resize(bits / 8 + SLACK, 0);
        Bitmap(bytes)
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }

    pub fn is_blank(&self) -> bool {
        self.0.as_chunks::<8>().0.iter().all(|word| *word == [0; 8])
    }

    /// Clears at least the first `bits` bits.
    #[inline(always)]
    pub fn clear(&mut self, bits: usize) {
        self.clear_from_byte(0, bits);
    }

    /// Clears at least `bits` bits, starting at a whole byte.
    #[inline(always)]
    pub fn clear_from_byte(&mut self, byte: usize, bits: usize) {
        self.0[byte..=byte + bits / 8].fill(0);
    }

    #[cfg(test)]
    pub fn get(&self, bit: usize) -> bool {
        self.0[bit / 8] >> (bit % 8) & 1 == 1
    }

    #[inline(always)]
    pub fn set(&mut self, bit: usize) {
        self.0[bit / 8] |= 1 << (bit % 8);
    }

    #[inline(always)]
    pub fn unset(&mut self, bit: usize) {
        self.0[bit / 8] &= !(1 << (bit % 8));
    }

    /// Sets bit `base + number - origin` for each of the numbers; `base` is a multiple of 8.
    #[inline(always)]
    pub fn set_all(&mut self, numbers: &[u32], origin: u32, base: usize) {
        // Neighbours often share a word, so two halves take turns, and each update has time to finish.
        let words = self.0[base / 8..].as_chunks_mut::<4>().0;
        let (low, high) = numbers.split_at(numbers.len() / 2);
        let mut set = |number: u32| {
            let word = &mut words[(number - origin) as usize / 32];
            *word = (u32::from_le_bytes(*word) | 1 << ((number - origin) % 32)).to_le_bytes();
        };
        for (&first, &second) in low.iter().zip(high) {
            set(first);
            set(second);
        }
        high.last().into_iter().for_each(|&last| set(last));
    }

    /// The bits from `bit` on; only the lowest [`Bitmap::WINDOW`] are meaningful.
    #[inline(always)]
    pub fn window(&self, bit: usize) -> u64 {
        let word = self.0[bit / 8..bit / 8 + 8].try_into().expect("the range is eight bytes");
        u64::from_le_bytes(word) >> (bit % 8)
    }

    /// Sets the bits of each range.
    #[inline(always)]
    pub fn fill_all(&mut self, ranges: &[[u32; 2]]) {
        let words = self.0.as_chunks_mut::<8>().0;
        let mut set = |word: usize, bits: u64| words[word] = (u64::from_le_bytes(words[word]) | bits).to_le_bytes();
        for [start, end] in ranges.iter().map(|range| range.map(|bit| bit as usize)) {
            let first = start / 64;
            let last = end / 64;
            let from_start = u64::MAX << (start % 64);
            let before_end = !(u64::MAX << (end % 64));
            set(first, select_unpredictable(first == last, from_start & before_end, from_start));
            // A second update of the same word would have to wait for the first.
            set(last.max(first + 1), select_unpredictable(first == last, 0, before_end));
            (first + 1..last).for_each(|word| set(word, u64::MAX));
        }
    }

    /// The first clear bit below `len`.
    #[inline(always)]
    pub fn first_zero(&self, len: usize) -> Option<usize> {
        let words = self.0.as_chunks().0[..len.div_ceil(64)].iter().map(|word| u64::from_le_bytes(*word));
        let (index, word) = words.enumerate().find(|&(_, word)| word != u64::MAX)?;
        Some(64 * index + word.trailing_ones() as usize).filter(|&bit| bit < len)
    }

    /// Copies at least the first `len` bits of `other`.
    pub fn assign(&mut self, other: &Bitmap, len: usize) {
        self.0[..=len / 8].copy_from_slice(&other.0[..=len / 8]);
    }

    /// Copies at least these bits of `other` to the start.
    pub fn assign_range(&mut self, other: &Bitmap, bits: Range<usize>) {
        self.reserve(bits.len());
        for (byte, bit) in self.0.iter_mut().zip(bits.step_by(8)) {
            *byte = other.window(bit) as u8;
        }
    }

    /// Makes the first `len` bits the union of `shifted` from bit `start` on and `aligned` from its beginning.
    #[inline(always)]
    pub fn assign_union<S: Simd>(&mut self, simd: S, shifted: &Bitmap, start: usize, aligned: &Bitmap, len: usize) {
        let bytes = len.div_ceil(8 * S::BYTES) * S::BYTES;
        let pairs = self.0[..bytes].chunks_exact_mut(S::BYTES).zip(aligned.0[..bytes].chunks_exact(S::BYTES));
        let source = &shifted.0[start / 8..];
        for (i, (out, other)) in pairs.enumerate() {
            let vector = shifted_vector(simd, source, S::BYTES * i, start % 8);
            simd.store_bytes(simd.or(vector, simd.load_bytes(other)), out);
        }
    }

    /// Appends to the first `end` bits a copy of their last `len`, for each of the ascending `lengths`, longest first.
    #[inline(always)]
    pub fn append_suffixes<S: Simd>(&mut self, simd: S, end: usize, lengths: &[u64]) {
        let reach = end.min(Self::WINDOW);
        let last = self.window(end - reach) << (64 - reach);
        let mut at = end;
        let mut lengths = lengths.iter().rev().map(|&len| len as usize).peekable();
        let bytes = &mut self.0[..];
        let mut partial = u64::from(bytes[at / 8]) & low_bits(at % 8);
        while let Some(len) = lengths.next_if(|&len| len > Self::WINDOW) {
            let from = end - len;
            let head = 8 - at % 8;
            bytes[at / 8] = (partial | word_at(bytes, from / 8) >> (from % 8) << (at % 8)) as u8;
            for i in 0..(len - head).div_ceil(8 * S::BYTES) {
                let vector = shifted_vector(simd, bytes, (from + head) / 8 + S::BYTES * i, (from + head) % 8);
                simd.store_bytes(vector, &mut bytes[at / 8 + 1 + S::BYTES * i..]);
            }
            at += len;
            partial = last.unbounded_shr(64 - at as u32 % 8);
        }
        // Short suffixes all come from `last`, and the unfinished byte stays in a register between them.
        for len in lengths {
            let word = partial | (last >> (64 - len)) << (at % 8);
            bytes[at / 8..at / 8 + 8].copy_from_slice(&word.to_le_bytes());
            partial = word >> ((at % 8 + len) & !7);
            at += len;
        }
    }
}

/// One vector of the bits from bit `shift` of byte `at` on.
#[inline(always)]
fn shifted_vector<S: Simd>(simd: S, bytes: &[u8], at: usize, shift: usize) -> S::Vector {
    let bytes = &bytes[at..at + S::BYTES + 1];
    // The two loads overlap in three bytes of each lane, where they agree.
    let low = simd.shr(simd.load_bytes(bytes), shift as u32);
    simd.or(low, simd.shl(simd.load_bytes(&bytes[1..]), 8 - shift as u32))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bits::{Backend, SCAN_SLACK, with_simd};

    fn random_bits(rng: &mut fastrand::Rng, len: usize) -> (Vec<bool>, Bitmap) {
        let density = rng.f32();
        let bits: Vec<bool> = (0..len).map(|_| rng.f32() < density).collect();
        let mut bitmap = Bitmap::zeros(8 * len);
        (0..len).filter(|&i| bits[i]).for_each(|i| bitmap.set(i));
        bitmap.fill_all(&[[len as u32, len as u32 + 200]]);
        (bits, bitmap)
    }

    #[test]
    fn bulk_operations_equal_bit_by_bit_ones_on_every_back_end() {
        let mut rng = fastrand::Rng::with_seed(1);
        for backend in Backend::available().repeat(300) {
            let end = 1 + rng.usize(..3000) / rng.usize(1..40);
            let (mut bits, mut bitmap) = random_bits(&mut rng, end);
            let mut listed = vec![0; end + SCAN_SLACK];
            let count =
                with_simd!(backend, |simd| simd.list_zeros(bitmap.bytes(), end, &mut listed, |index, place| assert!(
                    index <= place && !bits[place]
                )));
            assert!(listed[..count].iter().map(|&i| i as usize).eq((0..end).filter(|&i| !bits[i])));
            assert_eq!(bitmap.first_zero(end), bits.iter().position(|bit| !bit));

            let mut lengths: Vec<u64> = (0..5).map(|_| (1 + rng.usize(..end) / rng.usize(1..9)) as u64).collect();
            lengths.sort();
            bitmap.reserve(6 * end);
            with_simd!(backend, |simd| bitmap.append_suffixes(simd, end, &lengths));
            lengths.iter().rev().for_each(|&len| bits.extend_from_within(end - len as usize..end));
            assert!((0..bits.len()).all(|i| bitmap.get(i) == bits[i]), "{backend:?} {end} {lengths:?}");

            let start = rng.usize(..end);
            let mut union = Bitmap::zeros(end);
            with_simd!(backend, |simd| union.assign_union(simd, &bitmap, start, &bitmap, end - start));
            assert!((0..end - start).all(|i| union.get(i) == bits[start + i] | bits[i]));
        }
    }
}
