//! What the x86 back ends share.
//!
//! Every `unsafe` block in them rests on two facts: a token is made only after the CPU has reported the features, and
//! every pointer comes from a slice that was just cut to the size of the access.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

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

#[inline(always)]
pub fn prefetch<T>(data: &[T], ahead: usize) {
    // SAFETY: every x86-64 CPU has the instruction, and it never faults, whatever the address.
    unsafe { _mm_prefetch(data.as_ptr().cast::<i8>().wrapping_add(ahead), _MM_HINT_T0) }
}

/// Defines methods whose bodies are intrinsics.
macro_rules! intrinsics {
    ($(fn $name:ident ($($argument:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name (self, $($argument: $type),*) $(-> $result)? {
            // SAFETY: `self` proves the CPU features, and each pointer is from a slice cut to the access's size.
            unsafe { $body }
        }
    )*};
}

/// What both back ends do alike, on narrow registers.
macro_rules! narrow_operations {
    () => {
        type Set = __m128i;

        #[inline(always)]
        fn full_words_of_union<const N: usize>(
            self,
            first: &crate::bits::Chunk,
            others: [&crate::bits::Chunk; N],
        ) -> u32 {
            // SAFETY: `self` proves the CPU features, and a chunk has the size and alignment of the vector.
            unsafe {
                let mut union = _mm256_load_si256(first.0.as_ptr().cast());
                for other in others {
                    union = _mm256_or_si256(union, _mm256_load_si256(other.0.as_ptr().cast()));
                }
                _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(union, _mm256_set1_epi64x(-1)))) as u32
            }
        }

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

mod avx2;
mod avx512;
mod ssse3;

pub use self::{avx2::Avx2, avx512::Avx512, ssse3::Ssse3};
