//! The back end for any CPU, on 128-bit vectors: NEON on ARM, and SSE on x86.

use std::array::from_fn;

use wide::{
    bytemuck::{cast, cast_slice, cast_slice_mut, pod_read_unaligned},
    u8x16, u8x32, u32x4, u32x8, u64x2, u64x4,
};

use super::{Chunk, SCAN_SLACK, Simd, scan};

#[derive(Clone, Copy, Debug)]
pub struct Portable;

/// Picks the bytes of a table. An index is below 16, or from 128 on for a zero.
pub trait Shuffle: Copy {
    fn shuffle(self, table: u8x16, indices: u8x16) -> u8x16;
}

impl Shuffle for Portable {
    #[inline(always)]
    fn shuffle(self, table: u8x16, indices: u8x16) -> u8x16 {
        table.shuffle_zeroing(indices)
    }
}

/// Returns `$body` with `$shuffler` bound to the best there is. Rust's x86 baseline has no byte shuffle, though nearly
/// every x86 CPU does.
macro_rules! with_shuffle {
    (|$shuffler:ident| $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        if let Some($shuffler) = super::x86::Ssse3::detect() {
            return $shuffler.run(
                #[inline(always)]
                || $body,
            );
        }
        let $shuffler = Portable;
        $body
    }};
}

macro_rules! operations {
    ($(fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) $(-> $result)? $body
    )*};
}

impl Simd for Portable {
    type Vector = u32x8;
    type Set = u64x2;
    const LANES: usize = 8;

    #[inline]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    operations! {
        fn splat(lane: u32) -> u32x8 { u32x8::splat(lane) }
        fn splat_half(half: u16) -> u32x8 { cast([half; 16]) }
        fn load(lanes: &[u32]) -> u32x8 { Portable.load_bytes(cast_slice(lanes)) }
        fn store(a: u32x8, lanes: &mut [u32]) { lanes[..8].copy_from_slice(a.as_array()) }
        fn load_bytes(bytes: &[u8]) -> u32x8 { pod_read_unaligned(&bytes[..32]) }
        fn store_bytes(a: u32x8, bytes: &mut [u8]) { bytes[..32].copy_from_slice(&cast::<_, [u8; 32]>(a)) }
        fn widen_u8(bytes: &[u8]) -> u32x8 { u32x8::from(pod_read_unaligned::<[u8; 8]>(&bytes[..8]).map(u32::from)) }
        fn widen_u16(bytes: &[u8]) -> u32x8 { u32x8::from(pod_read_unaligned::<[u16; 8]>(&bytes[..16]).map(u32::from)) }
        fn and(a: u32x8, b: u32x8) -> u32x8 { a & b }
        fn and_not(a: u32x8, b: u32x8) -> u32x8 { a & !b }
        fn or(a: u32x8, b: u32x8) -> u32x8 { a | b }
        fn xor(a: u32x8, b: u32x8) -> u32x8 { a ^ b }
        fn add(a: u32x8, b: u32x8) -> u32x8 { a + b }
        fn sub(a: u32x8, b: u32x8) -> u32x8 { a - b }
        fn min_bytes(a: u32x8, b: u32x8) -> u32x8 { cast(cast::<_, u8x32>(a).min(cast(b))) }
        fn shl(a: u32x8, count: u32) -> u32x8 { a << count }
        fn shr(a: u32x8, count: u32) -> u32x8 { a >> count }
        fn single_bits(places: u32x8) -> u32x8 { u32x8::splat(1).unbounded_shl(places) }
        fn equal(a: u32x8, b: u32x8) -> u32 { a.simd_eq(b).to_bitmask() }
        fn zero_bytes(a: u32x8) -> u64 { cast::<_, u8x32>(a).simd_eq(u8x32::ZERO).to_bitmask().into() }
        fn load_words(words: &[u64]) -> u32x8 { Portable.load_bytes(cast_slice(words)) }
        fn splat_word(word: u64) -> u32x8 { cast(u64x4::splat(word)) }
        fn full_words(a: u32x8) -> u32 { cast::<_, u64x4>(a).simd_eq(u64x4::splat(u64::MAX)).to_bitmask() }
        fn load_set(set: &u128) -> u64x2 { cast(*set) }
        fn store_set(set: u64x2, slot: &mut u128) { *slot = cast(set) }
        fn unite_sets(a: u64x2, b: u64x2) -> u64x2 { a | b }
        fn lowest_absent(set: u64x2) -> u64x2 {
            // Adds 1 to the low word, and to the high word too if the low one is full.
            let ones = u64x2::splat(u64::MAX);
            !set & (set - zip_words::<0>(ones, set.simd_eq(ones)))
        }
        fn load_sets(sets: &[u128]) -> u32x8 { Portable.load_bytes(cast_slice(sets)) }
        fn store_sets(a: u32x8, sets: &mut [u128]) { Portable.store_bytes(a, cast_slice_mut(sets)) }
        fn merge_planes(planes: [u32x8; 4], sets: &mut [u128]) {
            let halves: [[u32x4; 2]; 4] = cast(planes);
            let transposed: [[u32x4; 4]; 2] = from_fn(|half| u32x4::transpose(halves.map(|plane| plane[half])));
            for (set, more) in sets[..8].iter_mut().zip(transposed.as_flattened()) {
                *set = cast(cast::<_, u32x4>(*set) | *more);
            }
        }
        fn add_bytes_to_sets(sources: &[&[u8]], len: usize, sets: &mut [u128]) {
            with_shuffle!(|shuffler| add_bytes_to_sets(shuffler, sources, len, sets))
        }
        fn list_ones(word: u64, base: u32, out: &mut [u32; SCAN_SLACK]) {
            // Rust's x86 baseline cannot count bits in one step, so all eight bytes are counted at once.
            let pairs = word - (word >> 1 & 0x5555_5555_5555_5555);
            let nibbles = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
            let before = ((nibbles + (nibbles >> 4)) & 0x0f0f_0f0f_0f0f_0f0f).wrapping_mul(0x0101_0101_0101_0100);
            scan::list_dense_ones(word, base, out, |byte| (before >> (8 * byte)) as usize % 64)
        }
    }

    #[inline(always)]
    fn full_words_of_union<const N: usize>(self, first: &Chunk, others: [&Chunk; N]) -> u32 {
        self.full_words(others.iter().fold(cast(first.0), |union: u32x8, other| union | cast::<_, u32x8>(other.0)))
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn prefetch<T>(self, data: &[T], ahead: usize) {
        super::x86::prefetch(data, ahead);
    }
}

#[inline(always)]
fn zip_words<const WORD: usize>(a: u64x2, b: u64x2) -> u64x2 {
    u64x2::from([a.as_array()[WORD], b.as_array()[WORD]])
}

/// Byte `i` has bit `i`.
const SINGLE_BITS: u64 = 0x8040_2010_0804_0201;

#[inline(always)]
fn add_bytes_to_sets(shuffler: impl Shuffle, sources: &[&[u8]], len: usize, sets: &mut [u128]) {
    for (group, sets) in sets.as_chunks_mut::<16>().0[..len.div_ceil(16)].iter_mut().enumerate() {
        let low = set_words(shuffler, sources, 16 * group, 0);
        let high = set_words(shuffler, sources, 16 * group, 1);
        for (pair, (low, high)) in sets.as_chunks_mut::<2>().0.iter_mut().zip(low.into_iter().zip(high)) {
            *pair = cast([
                cast::<_, u64x2>(pair[0]) | zip_words::<0>(low, high),
                cast::<_, u64x2>(pair[1]) | zip_words::<1>(low, high),
            ]);
        }
    }
}

/// Vector `i` has one word of the sets `2 * i` and `2 * i + 1`. All sixteen bytes at once would not fit the registers.
#[inline(always)]
#[allow(deprecated, reason = "the new names are missing from the oldest `wide` that serves")]
fn set_words(shuffler: impl Shuffle, sources: &[&[u8]], at: usize, half: u8) -> [u64x2; 8] {
    // Plane `p` gathers byte `8 * half + p` of sixteen sets.
    let mut planes = [u8x16::ZERO; 8];
    for source in sources {
        Portable.prefetch(source, at + 256);
        let values: u8x16 = pod_read_unaligned(&source[at..at + 16]);
        let ones = values & u8x16::splat(15);
        let sixteens = values & u8x16::splat(0xf0);
        let bytes = [shuffler.shuffle(cast([SINGLE_BITS, 0]), ones), shuffler.shuffle(cast([0, SINGLE_BITS]), ones)];
        for (pair, planes) in (0..4).zip(planes.as_chunks_mut::<2>().0) {
            let is_in_pair = sixteens.simd_eq(u8x16::splat(64 * half + 16 * pair));
            planes[0] |= bytes[0] & is_in_pair;
            planes[1] |= bytes[1] & is_in_pair;
        }
    }
    for _ in 0..3 {
        let unzipped = planes;
        for i in 0..4 {
            (planes[2 * i], planes[2 * i + 1]) =
                (u8x16::unpack_low(unzipped[i], unzipped[i + 4]), u8x16::unpack_high(unzipped[i], unzipped[i + 4]));
        }
    }
    cast(planes)
}
