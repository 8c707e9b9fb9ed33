//! The AVX-512 back end.

use std::arch::x86_64::*;

use super::{SINGLE_BITS, prefetch};
use crate::bits::{SCAN_SLACK, Simd, low_bits};

token!(Avx512, enter_avx512:
    "avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vbmi", "avx512vbmi2", "bmi1", "bmi2", "lzcnt", "popcnt");

static BYTE_INDICES: [u8; 64] = {
    let mut indices = [0; 64];
    let mut i = 0;
    while i < 64 {
        indices[i] = i as u8;
        i += 1;
    }
    indices
};

impl Avx512 {
    intrinsics! {
        // Plane `p` gathers byte `p` of 64 sets, in an order that the unpacking below undoes.
        fn byte_planes(sources: &[&[u8]], at: usize) -> [__m512i; 16] {
            let order: [u8; 64] = std::array::from_fn(|i| (i % 16 * 4 + i / 16) as u8);
            let order = _mm512_loadu_si512(order.as_ptr().cast());
            let mut planes = [_mm512_setzero_si512(); 16];
            for source in sources {
                prefetch(source, at + 256);
                let values = _mm512_permutexvar_epi8(order, _mm512_loadu_si512(source[at..at + 64].as_ptr().cast()));
                let words = _mm512_srli_epi16(values, 5);
                let mut bytes = [values; 4];
                for (byte, bits) in bytes.iter_mut().enumerate() {
                    let table = _mm512_maskz_mov_epi64(0x11 << byte, _mm512_set1_epi64(SINGLE_BITS));
                    *bits = _mm512_permutexvar_epi8(values, table);
                }
                for (word, planes) in planes.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                    let is_in_word = _mm512_permutexvar_epi8(words, _mm512_set1_epi64(0xff << (8 * word)));
                    for (plane, bits) in planes.iter_mut().zip(bytes) {
                        *plane = _mm512_or_si512(*plane, _mm512_and_si512(bits, is_in_word));
                    }
                }
            }
            planes
        }

        // One round of a transposition: zips the bytes of each vector with those of the one eight further on.
        fn zip_halves(vectors: [__m512i; 16]) -> [__m512i; 16] {
            let mut zipped = vectors;
            for i in 0..8 {
                zipped[2 * i] = _mm512_unpacklo_epi8(vectors[i], vectors[i + 8]);
                zipped[2 * i + 1] = _mm512_unpackhi_epi8(vectors[i], vectors[i + 8]);
            }
            zipped
        }

        // The indices of the set bits of `word`, followed by arbitrary lanes.
        fn bit_indices(word: u64) -> [__m512i; 4] {
            let indices = _mm512_loadu_si512(BYTE_INDICES.as_ptr().cast());
            // Merging into `indices` avoids a false dependency that the zeroing form has on AMD CPUs.
            let packed = _mm512_mask_compress_epi8(indices, word, indices);
            [
                _mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed)),
                _mm512_cvtepu8_epi32(_mm512_extracti32x4_epi32(packed, 1)),
                _mm512_cvtepu8_epi32(_mm512_extracti32x4_epi32(packed, 2)),
                _mm512_cvtepu8_epi32(_mm512_extracti32x4_epi32(packed, 3)),
            ]
        }
    }
}

impl Simd for Avx512 {
    narrow_operations!();

    type Vector = __m512i;
    const LANES: usize = 16;

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        // SAFETY: `self` proves the CPU features.
        unsafe { enter_avx512(body) }
    }

    #[inline(always)]
    fn prefetch<T>(self, data: &[T], ahead: usize) {
        prefetch(data, ahead);
    }

    intrinsics! {
        fn splat(lane: u32) -> __m512i { _mm512_set1_epi32(lane as i32) }
        fn splat_half(half: u16) -> __m512i { _mm512_set1_epi16(half as i16) }
        fn load(lanes: &[u32]) -> __m512i { _mm512_loadu_si512(lanes[..16].as_ptr().cast()) }
        fn store(a: __m512i, lanes: &mut [u32]) { _mm512_storeu_si512(lanes[..16].as_mut_ptr().cast(), a) }
        fn load_bytes(bytes: &[u8]) -> __m512i { _mm512_loadu_si512(bytes[..64].as_ptr().cast()) }
        fn store_bytes(a: __m512i, bytes: &mut [u8]) { _mm512_storeu_si512(bytes[..64].as_mut_ptr().cast(), a) }
        fn widen_u8(bytes: &[u8]) -> __m512i { _mm512_cvtepu8_epi32(_mm_loadu_si128(bytes[..16].as_ptr().cast())) }
        fn widen_u16(bytes: &[u8]) -> __m512i { _mm512_cvtepu16_epi32(_mm256_loadu_si256(bytes[..32].as_ptr().cast())) }
        fn and(a: __m512i, b: __m512i) -> __m512i { _mm512_and_si512(a, b) }
        fn and_not(a: __m512i, b: __m512i) -> __m512i { _mm512_andnot_si512(b, a) }
        fn or(a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
        fn xor(a: __m512i, b: __m512i) -> __m512i { _mm512_xor_si512(a, b) }
        fn add(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi32(a, b) }
        fn sub(a: __m512i, b: __m512i) -> __m512i { _mm512_sub_epi32(a, b) }
        fn min_bytes(a: __m512i, b: __m512i) -> __m512i { _mm512_min_epu8(a, b) }
        fn shl(a: __m512i, count: u32) -> __m512i { _mm512_sllv_epi32(a, _mm512_set1_epi32(count as i32)) }
        fn shr(a: __m512i, count: u32) -> __m512i { _mm512_srlv_epi32(a, _mm512_set1_epi32(count as i32)) }
        fn single_bits(places: __m512i) -> __m512i { _mm512_sllv_epi32(_mm512_set1_epi32(1), places) }
        fn equal(a: __m512i, b: __m512i) -> u32 { _mm512_cmpeq_epi32_mask(a, b).into() }
        fn zero_bytes(a: __m512i) -> u64 { _mm512_testn_epi8_mask(a, a) }
        fn load_words(words: &[u64]) -> __m512i { _mm512_loadu_si512(words[..8].as_ptr().cast()) }
        fn splat_word(word: u64) -> __m512i { _mm512_set1_epi64(word as i64) }
        fn full_words(a: __m512i) -> u32 { _mm512_cmpeq_epi64_mask(a, _mm512_set1_epi64(-1)).into() }
        fn merge_planes(planes: [__m512i; 4], sets: &mut [u128]) {
            let [a, b, c, d] = planes;
            let zip_low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            let zip_words_low = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
            let zips = [zip_low, _mm512_add_epi32(zip_low, _mm512_set1_epi32(8))];
            let word_zips = [zip_words_low, _mm512_add_epi64(zip_words_low, _mm512_set1_epi64(4))];
            let out = sets[..16].as_mut_ptr().cast::<__m512i>();
            for i in 0..4 {
                let low = _mm512_permutex2var_epi32(a, zips[i / 2], b);
                let high = _mm512_permutex2var_epi32(c, zips[i / 2], d);
                let four = _mm512_permutex2var_epi64(low, word_zips[i % 2], high);
                _mm512_storeu_si512(out.add(i), _mm512_or_si512(_mm512_loadu_si512(out.add(i)), four));
            }
        }
        fn load_sets(sets: &[u128]) -> __m512i { _mm512_loadu_si512(sets[..4].as_ptr().cast()) }
        fn store_sets(a: __m512i, sets: &mut [u128]) { _mm512_storeu_si512(sets[..4].as_mut_ptr().cast(), a) }

    }

    #[inline(always)]
    fn add_bytes_to_sets(self, sources: &[&[u8]], len: usize, sets: &mut [u128]) {
        for (group, sets) in sets.as_chunks_mut::<64>().0[..len.div_ceil(64)].iter_mut().enumerate() {
            let planes = self.zip_halves(self.zip_halves(self.byte_planes(sources, 64 * group)));
            for (four, more) in sets.as_chunks_mut::<4>().0.iter_mut().zip(self.zip_halves(self.zip_halves(planes))) {
                self.store_sets(self.or(self.load_sets(four), more), four);
            }
        }
    }

    #[inline(always)]
    fn list_ones(self, word: u64, base: u32, out: &mut [u32; SCAN_SLACK]) {
        for (i, indices) in self.bit_indices(word).into_iter().enumerate() {
            if i < 3 || word.count_ones() > 48 {
                self.store(self.add(indices, self.splat(base)), &mut out[16 * i..]);
            }
        }
    }

    #[inline(always)]
    fn list_zeros(self, bytes: &[u8], len: usize, out: &mut [u32], mut visit: impl FnMut(usize, usize)) -> usize {
        let mut count = 0;
        let mut base = self.splat(0);
        let words = &bytes.as_chunks().0[..len.div_ceil(64)];
        for (i, word) in words.iter().enumerate() {
            let zeros = !u64::from_le_bytes(*word) & low_bits(len - 64 * i);
            let slots: &mut [u32; SCAN_SLACK] = out[count..].first_chunk_mut().expect("the caller leaves slack");
            if zeros.count_ones() <= 16 {
                self.store(self.add(self.bit_indices(zeros)[0], base), slots);
            } else {
                self.list_ones(zeros, 64 * i as u32, slots);
            }
            count += zeros.count_ones() as usize;
            base = self.add(base, self.splat(64));
        }
        out[..count].iter().enumerate().for_each(|(index, &place)| visit(index, place as usize));
        count
    }
}
