//! The AVX2 back end.

use std::arch::x86_64::*;

use super::{SINGLE_BITS, prefetch};
use crate::bits::Simd;

token!(Avx2, enter_avx2: "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");

impl Avx2 {
    intrinsics! {
        // Plane `p` gathers byte `8 * half + p` of 32 sets. All sixteen planes would not fit the registers.
        fn byte_planes(sources: &[&[u8]], at: usize, half: i8) -> [__m256i; 8] {
            let even = _mm256_set_epi64x(0, SINGLE_BITS, 0, SINGLE_BITS);
            let odd = _mm256_set_epi64x(SINGLE_BITS, 0, SINGLE_BITS, 0);
            let mut planes = [_mm256_setzero_si256(); 8];
            for source in sources {
                prefetch(source, at + 256);
                let values = _mm256_loadu_si256(source[at..at + 32].as_ptr().cast());
                // The shuffles yield nothing for a value from 128 on.
                let bytes = [_mm256_shuffle_epi8(even, values), _mm256_shuffle_epi8(odd, values)];
                let sixteens = _mm256_and_si256(values, _mm256_set1_epi8(0x70));
                for (pair, planes) in (0..4).zip(planes.as_chunks_mut::<2>().0) {
                    let is_in_pair = _mm256_cmpeq_epi8(sixteens, _mm256_set1_epi8(64 * half + 16 * pair));
                    for (plane, bits) in planes.iter_mut().zip(bytes) {
                        *plane = _mm256_or_si256(*plane, _mm256_and_si256(bits, is_in_pair));
                    }
                }
            }
            planes
        }

        // One round of a transposition: zips the bytes of each vector with those of the one four further on.
        fn zip_halves(vectors: [__m256i; 8]) -> [__m256i; 8] {
            let mut zipped = vectors;
            for i in 0..4 {
                zipped[2 * i] = _mm256_unpacklo_epi8(vectors[i], vectors[i + 4]);
                zipped[2 * i + 1] = _mm256_unpackhi_epi8(vectors[i], vectors[i + 4]);
            }
            zipped
        }

        // Joins the low and high words of four sets, and returns those from each 128-bit lane side by side.
        fn join_words(low: __m256i, high: __m256i) -> [__m256i; 2] {
            let even = _mm256_unpacklo_epi64(low, high);
            let odd = _mm256_unpackhi_epi64(low, high);
            [_mm256_permute2x128_si256(even, odd, 0x20), _mm256_permute2x128_si256(even, odd, 0x31)]
        }
    }

    /// Vector `i` has one word of the sets `2 * i` and `2 * i + 1`, and of the two that are 16 further on.
    #[inline(always)]
    fn set_words(self, sources: &[&[u8]], at: usize, half: i8) -> [__m256i; 8] {
        self.zip_halves(self.zip_halves(self.zip_halves(self.byte_planes(sources, at, half))))
    }
}

impl Simd for Avx2 {
    narrow_operations!();

    type Vector = __m256i;
    const LANES: usize = 8;

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        // SAFETY: `self` proves the CPU features.
        unsafe { enter_avx2(body) }
    }

    #[inline(always)]
    fn prefetch<T>(self, data: &[T], ahead: usize) {
        prefetch(data, ahead);
    }

    intrinsics! {
        fn splat(lane: u32) -> __m256i { _mm256_set1_epi32(lane as i32) }
        fn splat_half(half: u16) -> __m256i { _mm256_set1_epi16(half as i16) }
        fn load(lanes: &[u32]) -> __m256i { _mm256_loadu_si256(lanes[..8].as_ptr().cast()) }
        fn store(a: __m256i, lanes: &mut [u32]) { _mm256_storeu_si256(lanes[..8].as_mut_ptr().cast(), a) }
        fn load_bytes(bytes: &[u8]) -> __m256i { _mm256_loadu_si256(bytes[..32].as_ptr().cast()) }
        fn store_bytes(a: __m256i, bytes: &mut [u8]) { _mm256_storeu_si256(bytes[..32].as_mut_ptr().cast(), a) }
        fn widen_u8(bytes: &[u8]) -> __m256i { _mm256_cvtepu8_epi32(_mm_loadl_epi64(bytes[..8].as_ptr().cast())) }
        fn widen_u16(bytes: &[u8]) -> __m256i { _mm256_cvtepu16_epi32(_mm_loadu_si128(bytes[..16].as_ptr().cast())) }
        fn and(a: __m256i, b: __m256i) -> __m256i { _mm256_and_si256(a, b) }
        fn and_not(a: __m256i, b: __m256i) -> __m256i { _mm256_andnot_si256(b, a) }
        fn or(a: __m256i, b: __m256i) -> __m256i { _mm256_or_si256(a, b) }
        fn xor(a: __m256i, b: __m256i) -> __m256i { _mm256_xor_si256(a, b) }
        fn add(a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi32(a, b) }
        fn sub(a: __m256i, b: __m256i) -> __m256i { _mm256_sub_epi32(a, b) }
        fn min_bytes(a: __m256i, b: __m256i) -> __m256i { _mm256_min_epu8(a, b) }
        fn shl(a: __m256i, count: u32) -> __m256i { _mm256_sllv_epi32(a, _mm256_set1_epi32(count as i32)) }
        fn shr(a: __m256i, count: u32) -> __m256i { _mm256_srlv_epi32(a, _mm256_set1_epi32(count as i32)) }
        fn single_bits(places: __m256i) -> __m256i { _mm256_sllv_epi32(_mm256_set1_epi32(1), places) }
        fn equal(a: __m256i, b: __m256i) -> u32 {
            _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(a, b))) as u32
        }
        fn zero_bytes(a: __m256i) -> u64 {
            u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(a, _mm256_setzero_si256())) as u32)
        }
        fn load_words(words: &[u64]) -> __m256i { _mm256_loadu_si256(words[..4].as_ptr().cast()) }
        fn splat_word(word: u64) -> __m256i { _mm256_set1_epi64x(word as i64) }
        fn full_words(a: __m256i) -> u32 {
            _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(a, _mm256_set1_epi64x(-1)))) as u32
        }
        fn load_sets(sets: &[u128]) -> __m256i { _mm256_loadu_si256(sets[..2].as_ptr().cast()) }
        fn store_sets(a: __m256i, sets: &mut [u128]) { _mm256_storeu_si256(sets[..2].as_mut_ptr().cast(), a) }

        fn merge_planes(planes: [__m256i; 4], sets: &mut [u128]) {
            let [a, b, c, d] = planes;
            let ab0 = _mm256_unpacklo_epi32(a, b);
            let ab1 = _mm256_unpackhi_epi32(a, b);
            let cd0 = _mm256_unpacklo_epi32(c, d);
            let cd1 = _mm256_unpackhi_epi32(c, d);
            let sets04 = _mm256_unpacklo_epi64(ab0, cd0);
            let sets15 = _mm256_unpackhi_epi64(ab0, cd0);
            let sets26 = _mm256_unpacklo_epi64(ab1, cd1);
            let sets37 = _mm256_unpackhi_epi64(ab1, cd1);
            let pairs = [
                _mm256_permute2x128_si256(sets04, sets15, 0x20),
                _mm256_permute2x128_si256(sets26, sets37, 0x20),
                _mm256_permute2x128_si256(sets04, sets15, 0x31),
                _mm256_permute2x128_si256(sets26, sets37, 0x31),
            ];
            let out = sets[..8].as_mut_ptr().cast::<__m256i>();
            for (i, pair) in pairs.into_iter().enumerate() {
                _mm256_storeu_si256(out.add(i), _mm256_or_si256(_mm256_loadu_si256(out.add(i)), pair));
            }
        }
    }

    #[inline(always)]
    fn add_bytes_to_sets(self, sources: &[&[u8]], len: usize, sets: &mut [u128]) {
        for (group, sets) in sets.as_chunks_mut::<32>().0[..len.div_ceil(32)].iter_mut().enumerate() {
            let low = self.set_words(sources, 32 * group, 0);
            let high = self.set_words(sources, 32 * group, 1);
            for i in 0..8 {
                for (at, more) in [2 * i, 2 * i + 16].into_iter().zip(self.join_words(low[i], high[i])) {
                    self.store_sets(self.or(self.load_sets(&sets[at..]), more), &mut sets[at..]);
                }
            }
        }
    }
}
