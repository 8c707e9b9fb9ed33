//! A set of the top lengths of one band, as the bits of a word.

use std::ops::{BitAnd, BitOr, BitOrAssign, BitXorAssign, Not};

use crate::bits::Simd;

/// Narrow words halve the carries, and wide ones the bands.
pub trait Tops:
    Copy
    + Default
    + Eq
    + Send
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitOrAssign
    + BitXorAssign
    + 'static
{
    /// The words that [`Tops::full_unions`] takes at once: those of the widest vector.
    const GROUP: usize = 64 / size_of::<Self>();

    /// Bits past the word's end are dropped.
    fn from_bits(bits: u64) -> Self;

    /// Only the lowest bit that it has, if any.
    fn lowest(self) -> Self;

    /// The place of the lowest bit, or the number of bits if it has none.
    fn first(self) -> u32;

    /// One bit for each word of the group from `lane` on in which the union of `carries` and `more` is full.
    fn full_unions<S: Simd>(simd: S, more: Self, carries: &[&mut [Self; 64]], lane: usize) -> u32;
}

macro_rules! tops {
    ($word:ty, load: $load:ident, splat: $splat:ident, full: $full:expr) => {
        impl Tops for $word {
            #[inline(always)]
            fn from_bits(bits: u64) -> Self {
                bits as Self
            }

            #[inline(always)]
            fn lowest(self) -> Self {
                self & self.wrapping_neg()
            }

            #[inline(always)]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn full_unions<S: Simd>(simd: S, more: Self, carries: &[&mut [Self; 64]], lane: usize) -> u32 {
                let mut full = 0;
                for start in (0..Self::GROUP).step_by(S::BYTES / size_of::<Self>()) {
                    let mut union = simd.$splat(more);
                    for words in carries {
                        union = simd.or(union, simd.$load(&words[lane + start..]));
                    }
                    full |= $full(simd, union) << start;
                }
                full
            }
        }
    };
}

tops!(u32, load: load, splat: splat, full: full_lanes);
tops!(u64, load: load_words, splat: splat_word, full: S::full_words);

#[inline(always)]
fn full_lanes<S: Simd>(simd: S, vector: S::Vector) -> u32 {
    simd.equal(vector, simd.splat(u32::MAX))
}
