//! The AVX2 and AVX-512 back ends.
//!
//! Every `unsafe` block here rests on two facts: a token is made only after the CPU has reported the features, and
//! every pointer comes from a slice that was just cut to the size of the access.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::{Gather, SCAN_SLACK, Simd, low_bits};

/// Defines a token type that exists only on CPUs with all the features.
macro_rules! token {
    ($token:ident, $enter:ident: $($feature:tt),*) => {
        #[derive(Clone, Copy, Debug)]
        pub struct $token(());

        impl $token {
            pub fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&*).then_some($token(()))
            }
        }

        $(#[target_feature(enable = $feature)])*
        fn $enter<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
    };
}

token!(Avx2, enter_avx2: "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
token!(Avx512, enter_avx512:
    "avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vbmi", "avx512vbmi2", "bmi1", "bmi2", "lzcnt", "popcnt");

#[inline(always)]
fn prefetch<T>(data: &[T], ahead: usize) {
    // SAFETY: every x86-64 CPU has the instruction, and it never faults, whatever the address.
    unsafe { _mm_prefetch(data.as_ptr().cast::<i8>().wrapping_add(ahead), _MM_HINT_T0) }
}

/// Defines methods whose bodies are intrinsics.
macro_rules! intrinsics {
    ($(fn $name:ident $(<$life:lifetime>)? ($($argument:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name $(<$life>)? (self, $($argument: $type),*) $(-> $result)? {
            // SAFETY: `self` proves the CPU features, and each pointer is from a slice cut to the access's size.
            unsafe { $body }
        }
    )*};
}

/// What both back ends do alike, on narrow registers.
macro_rules! narrow_operations {
    () => {
        type Set = __m128i;

        intrinsics! {
            fn load_set(set: &u128) -> __m128i { _mm_load_si128(std::ptr::from_ref(set).cast()) }
            fn store_set(set: __m128i, slot: &mut u128) { _mm_store_si128(std::ptr::from_mut(slot).cast(), set) }
            fn unite_sets(a: __m128i, b: __m128i) -> __m128i { _mm_or_si128(a, b) }
            fn lowest_absent(set: __m128i) -> __m128i {
                // Adds 1 to the low word, and to the high word too if the low one is full.
                let ones = _mm_set1_epi8(-1);
                _mm_andnot_si128(set, _mm_sub_epi64(set, _mm_unpacklo_epi64(ones, _mm_cmpeq_epi64(set, ones))))
            }
            fn bit_fields(bytes: &[u8; 16], starts: [u32; 8]) -> [u32; 8] {
                let bytes = _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes.as_ptr().cast()));
                let places = starts.map(|start| start / 8 * 0x0101_0101 + 0x0302_0100);
                let words = _mm256_shuffle_epi8(bytes, _mm256_loadu_si256(places.as_ptr().cast()));
                let shifts = _mm256_and_si256(_mm256_loadu_si256(starts.as_ptr().cast()), _mm256_set1_epi32(7));
                let mut fields = [0u32; 8];
                _mm256_storeu_si256(fields.as_mut_ptr().cast(), _mm256_srlv_epi32(words, shifts));
                fields
            }
        }
    };
}

/// Byte `i` has bit `i`.
const SINGLE_BITS: i64 = 0x8040_2010_0804_0201_u64 as i64;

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
        fn shl(a: __m256i, counts: __m256i) -> __m256i { _mm256_sllv_epi32(a, counts) }
        fn shr(a: __m256i, counts: __m256i) -> __m256i { _mm256_srlv_epi32(a, counts) }
        fn equal(a: __m256i, b: __m256i) -> u32 {
            _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(a, b))) as u32
        }
        fn load_words(words: &[u64]) -> __m256i { _mm256_loadu_si256(words[..4].as_ptr().cast()) }
        fn splat_word(word: u64) -> __m256i { _mm256_set1_epi64x(word as i64) }
        fn full_words(a: __m256i) -> u32 {
            _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(a, _mm256_set1_epi64x(-1)))) as u32
        }
        fn load_sets(sets: &[u128]) -> __m256i { _mm256_loadu_si256(sets[..2].as_ptr().cast()) }
        fn store_sets(a: __m256i, sets: &mut [u128]) { _mm256_storeu_si256(sets[..2].as_mut_ptr().cast(), a) }
        fn gather_bits<'g>(sources: impl Iterator<Item = (__m256i, &'g Gather)>) -> [u64; 4] {
            let (nibble, zero, mut words) = (_mm256_set1_epi8(15), _mm256_setzero_si256(), [u64::MAX; 4]);
            let mut unions = [zero; 8];
            for (source, gather) in sources {
                let (low, high) = (_mm256_permute4x64_epi64(source, 0x44), _mm256_permute4x64_epi64(source, 0xee));
                for (union, indices) in unions.iter_mut().zip(gather.0.as_flattened().as_chunks::<32>().0) {
                    let indices = _mm256_loadu_si256(indices.as_ptr().cast());
                    let places = _mm256_and_si256(_mm256_srli_epi16(indices, 3), nibble);
                    let (low, high) = (_mm256_shuffle_epi8(low, places), _mm256_shuffle_epi8(high, places));
                    let masks = _mm256_shuffle_epi8(_mm256_set1_epi64x(SINGLE_BITS), _mm256_and_si256(indices, nibble));
                    *union = _mm256_or_si256(*union, _mm256_and_si256(_mm256_blendv_epi8(low, high, indices), masks));
                }
            }
            for (half, union) in unions.into_iter().enumerate() {
                let clear = _mm256_movemask_epi8(_mm256_cmpeq_epi8(union, zero)) as u32;
                words[half / 2] ^= u64::from(clear) << (half % 2 * 32);
            }
            words
        }
        fn merge_planes(planes: [__m256i; 4], sets: &mut [u128]) {
            let [a, b, c, d] = planes;
            let (ab0, ab1) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
            let (cd0, cd1) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
            let (sets04, sets15) = (_mm256_unpacklo_epi64(ab0, cd0), _mm256_unpackhi_epi64(ab0, cd0));
            let (sets26, sets37) = (_mm256_unpacklo_epi64(ab1, cd1), _mm256_unpackhi_epi64(ab1, cd1));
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
}

static BYTE_INDICES: [u8; 64] = {
    let (mut indices, mut i) = ([0; 64], 0);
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
        fn shl(a: __m512i, counts: __m512i) -> __m512i { _mm512_sllv_epi32(a, counts) }
        fn shr(a: __m512i, counts: __m512i) -> __m512i { _mm512_srlv_epi32(a, counts) }
        fn equal(a: __m512i, b: __m512i) -> u32 { _mm512_cmpeq_epi32_mask(a, b).into() }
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
        fn gather_bits<'g>(sources: impl Iterator<Item = (__m512i, &'g Gather)>) -> [u64; 4] {
            let mut words = [0; 4];
            for (source, gather) in sources {
                // With the source there twice, the stray bit that the 16-bit shift brings in does no harm.
                let source = _mm512_shuffle_i64x2(source, source, 0x44);
                for (word, indices) in words.iter_mut().zip(&gather.0) {
                    let indices = _mm512_loadu_si512(indices.as_ptr().cast());
                    let bytes = _mm512_permutexvar_epi8(_mm512_srli_epi16(indices, 3), source);
                    let masks = _mm512_permutexvar_epi8(indices, _mm512_set1_epi64(SINGLE_BITS));
                    *word |= _mm512_test_epi8_mask(bytes, masks);
                }
            }
            words
        }
    }

    #[inline(always)]
    fn add_bytes_to_sets(self, sources: &[&[u8]], len: usize, sets: &mut [u128]) -> bool {
        for (group, sets) in sets.as_chunks_mut::<64>().0[..len.div_ceil(64)].iter_mut().enumerate() {
            let planes = self.zip_halves(self.zip_halves(self.byte_planes(sources, 64 * group)));
            for (four, more) in sets.as_chunks_mut::<4>().0.iter_mut().zip(self.zip_halves(self.zip_halves(planes))) {
                self.store_sets(self.or(self.load_sets(four), more), four);
            }
        }
        true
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
        let (mut count, mut base) = (0, self.splat(0));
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
