//! The vector abstraction that every kernel is written over, and the run-time choice of instruction set.

#[cfg(target_arch = "x86_64")]
use super::x86::{Avx2, Avx512};
use super::{SCAN_SLACK, scan};
use crate::error::{Result, refuse};

/// Lanes in the widest vector; buffers that are read or written by whole vectors carry this much slack.
pub const MAX_LANES: usize = 16;

/// Operations on vectors of 32-bit lanes. A value of the type proves that the CPU has the instructions.
///
/// Loads and stores touch one whole vector at the start of their slice, and panic if it is shorter.
pub trait Simd: Copy + Send + Sync + 'static {
    type Vector: Copy;
    /// One set of 128 bits, in whatever register suits it.
    type Set: Copy;
    const LANES: usize;
    const BYTES: usize = 4 * Self::LANES;

    /// Calls `body` in a function compiled for this instruction set. Only what is inlined into that function gains,
    /// so `body` and its hot callees are `#[inline(always)]`.
    fn run<R>(self, body: impl FnOnce() -> R) -> R;

    fn splat(self, lane: u32) -> Self::Vector;
    fn splat_half(self, half: u16) -> Self::Vector;
    fn load(self, lanes: &[u32]) -> Self::Vector;
    fn store(self, vector: Self::Vector, lanes: &mut [u32]);
    fn load_bytes(self, bytes: &[u8]) -> Self::Vector;
    fn store_bytes(self, vector: Self::Vector, bytes: &mut [u8]);
    fn widen_u8(self, bytes: &[u8]) -> Self::Vector;
    fn widen_u16(self, bytes: &[u8]) -> Self::Vector;

    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `a & !b`.
    fn and_not(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Shifts each lane by a count below 32.
    fn shl(self, a: Self::Vector, count: u32) -> Self::Vector;
    fn shr(self, a: Self::Vector, count: u32) -> Self::Vector;
    /// In each lane, the bit at that place; none for a place above 31.
    fn single_bits(self, places: Self::Vector) -> Self::Vector;
    /// One bit for each lane in which `a` equals `b`.
    fn equal(self, a: Self::Vector, b: Self::Vector) -> u32;
    /// One bit for each byte that is zero.
    fn zero_bytes(self, a: Self::Vector) -> u64;

    fn load_words(self, words: &[u64]) -> Self::Vector;
    fn splat_word(self, word: u64) -> Self::Vector;
    /// One bit for each 64-bit word of `a` that is all ones.
    fn full_words(self, a: Self::Vector) -> u32;

    /// The same for the four words of a union.
    fn full_words_of_union<const N: usize>(self, first: &Chunk, others: [&Chunk; N]) -> u32;

    /// Hints that the byte `ahead` of the start of `data` will be read soon. It need not exist.
    #[inline(always)]
    fn prefetch<T>(self, _data: &[T], _ahead: usize) {}

    fn load_set(self, set: &u128) -> Self::Set;
    fn store_set(self, set: Self::Set, slot: &mut u128);
    fn unite_sets(self, a: Self::Set, b: Self::Set) -> Self::Set;
    /// Only the lowest bit that `set` lacks.
    fn lowest_absent(self, set: Self::Set) -> Self::Set;
    fn load_sets(self, sets: &[u128]) -> Self::Vector;
    fn store_sets(self, vector: Self::Vector, sets: &mut [u128]);

    /// ORs lane `i` of the four planes, lowest first, into `sets[i]`.
    fn merge_planes(self, planes: [Self::Vector; 4], sets: &mut [u128]);

    /// Adds byte `i` of every source to `sets[i]`, for each `i` below `len` and up to 63 more; bytes from 128 on add
    /// nothing.
    fn add_bytes_to_sets(self, sources: &[&[u8]], len: usize, sets: &mut [u128]);

    /// Lists the zeros among the first `len` bits, which are few, and returns their number. `visit` gets each one's
    /// index and place. `bytes` must have a bitmap's slack, and `out` needs room for [`SCAN_SLACK`] entries more.
    #[inline(always)]
    fn list_zeros(self, bytes: &[u8], len: usize, out: &mut [u32], visit: impl FnMut(usize, usize)) -> usize {
        scan::list_sparse_zeros(self, bytes, len, out, visit)
    }

    /// The bits from each of the `starts` on. Only the lowest 25 that lie inside `bytes` are meaningful.
    #[inline(always)]
    fn bit_fields(self, bytes: &[u8; 16], starts: [u32; 8]) -> [u32; 8] {
        starts.map(|start| {
            let at = (start / 8).min(8);
            (super::word_at(bytes, at as usize) >> (start - 8 * at)) as u32
        })
    }

    /// Lists `base + i` for the set bits `i` of `word`, which are many. It may write all of `out`.
    #[inline(always)]
    fn list_ones(self, word: u64, base: u32, out: &mut [u32; SCAN_SLACK]) {
        scan::list_dense_ones(word, base, out, |byte| (word & super::low_bits(8 * byte)).count_ones() as usize)
    }
}

/// A part of a long set of values.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Chunk(pub [u64; 4]);

impl Chunk {
    pub const BITS: usize = 256;
}

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug)]
pub enum Backend {
    Portable(super::Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

impl Backend {
    /// Every back end that some CPU has, slowest first.
    pub const NAMES: [&str; Backend::COUNT] = ["portable", "avx2", "avx512"];
    pub const COUNT: usize = 3;

    /// Every usable back end, slowest first.
    pub fn available() -> Vec<Backend> {
        let portable = [Backend::Portable(super::Portable)].into_iter();
        #[cfg(target_arch = "x86_64")]
        let portable = portable.chain(Avx2::detect().map(Backend::Avx2)).chain(Avx512::detect().map(Backend::Avx512));
        portable.collect()
    }

    /// The back end named by `CHOMP_SIMD`, else the fastest.
    pub fn chosen() -> Result<Backend> {
        let available = Backend::available();
        let wanted = std::env::var("CHOMP_SIMD").unwrap_or_default();
        match available.iter().rfind(|backend| wanted.is_empty() || backend.name() == wanted) {
            Some(&backend) => Ok(backend),
            None => {
                let names: Vec<_> = available.iter().map(|backend| backend.name()).collect();
                refuse!("CHOMP_SIMD is {wanted:?}, but this CPU offers {}; choose one or unset it", names.join(", "))
            }
        }
    }

    /// About how fast the kernels run, with AVX2 as 1. The figures are from timed solves, as in `docs/performance.md`.
    pub fn relative_speed(self) -> f64 {
        match self {
            Backend::Portable(_) => 0.75,
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(_) => 1.0,
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(_) => 1.4,
        }
    }

    pub fn name(self) -> &'static str {
        Backend::NAMES[self.number()]
    }

    pub fn number(self) -> usize {
        match self {
            Backend::Portable(_) => 0,
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(_) => 1,
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(_) => 2,
        }
    }
}

/// Evaluates `$body` with `$simd` bound to the back end's own type.
macro_rules! with_simd {
    ($backend:expr, |$simd:ident| $body:expr) => {
        match $backend {
            $crate::bits::Backend::Portable($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::bits::Backend::Avx2($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::bits::Backend::Avx512($simd) => $body,
        }
    };
}
pub(crate) use with_simd;
