//! The back end for any CPU: plain arrays, which the compiler vectorises where it can.

use std::array::from_fn;

use super::{Gather, Simd};

#[derive(Clone, Copy, Debug)]
pub struct Portable;

const LANES: usize = 8;
type Lanes = [u32; LANES];

macro_rules! lanewise {
    ($($name:ident: |$a:ident, $b:ident| $lane:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, a: Lanes, b: Lanes) -> Lanes {
            from_fn(|i| {
                let ($a, $b) = (a[i], b[i]);
                $lane
            })
        }
    )*};
}

impl Simd for Portable {
    type Vector = Lanes;
    type Set = u128;
    const LANES: usize = LANES;

    #[inline]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    lanewise! {
        and: |a, b| a & b;
        and_not: |a, b| a & !b;
        or: |a, b| a | b;
        xor: |a, b| a ^ b;
        add: |a, b| a.wrapping_add(b);
        sub: |a, b| a.wrapping_sub(b);
        min_bytes: |a, b| u32::from_le_bytes(from_fn(|byte| a.to_le_bytes()[byte].min(b.to_le_bytes()[byte])));
        shl: |a, count| a.unbounded_shl(count);
        shr: |a, count| a.unbounded_shr(count);
    }

    #[inline(always)]
    fn splat(self, lane: u32) -> Lanes {
        [lane; LANES]
    }

    #[inline(always)]
    fn load(self, lanes: &[u32]) -> Lanes {
        let lanes = &lanes[..LANES];
        from_fn(|i| lanes[i])
    }

    #[inline(always)]
    fn store(self, vector: Lanes, lanes: &mut [u32]) {
        lanes[..LANES].copy_from_slice(&vector);
    }

    #[inline(always)]
    fn load_bytes(self, bytes: &[u8]) -> Lanes {
        let lanes = &bytes.as_chunks().0[..LANES];
        from_fn(|i| u32::from_le_bytes(lanes[i]))
    }

    #[inline(always)]
    fn store_bytes(self, vector: Lanes, bytes: &mut [u8]) {
        bytes.as_chunks_mut().0[..LANES].copy_from_slice(&vector.map(u32::to_le_bytes));
    }

    #[inline(always)]
    fn widen_u8(self, bytes: &[u8]) -> Lanes {
        let lanes = &bytes[..LANES];
        from_fn(|i| lanes[i].into())
    }

    #[inline(always)]
    fn widen_u16(self, bytes: &[u8]) -> Lanes {
        let lanes = &bytes.as_chunks().0[..LANES];
        from_fn(|i| u16::from_le_bytes(lanes[i]).into())
    }

    #[inline(always)]
    fn equal(self, a: Lanes, b: Lanes) -> u32 {
        (0..LANES).fold(0, |mask, i| mask | u32::from(a[i] == b[i]) << i)
    }

    #[inline(always)]
    fn load_words(self, words: &[u64]) -> Lanes {
        let words = &words[..LANES / 2];
        from_fn(|i| (words[i / 2] >> (i % 2 * 32)) as u32)
    }

    #[inline(always)]
    fn splat_word(self, word: u64) -> Lanes {
        self.load_words(&[word; LANES / 2])
    }

    #[inline(always)]
    fn full_words(self, a: Lanes) -> u32 {
        (0..LANES / 2).fold(0, |mask, i| mask | u32::from(a[2 * i] & a[2 * i + 1] == u32::MAX) << i)
    }

    #[inline(always)]
    fn gather_bits<'g>(self, sources: impl Iterator<Item = (Lanes, &'g Gather)>) -> [u64; 4] {
        sources.fold([0; 4], |words, (source, gather)| {
            let bit = |&index: &u8| u64::from(source[usize::from(index / 32)] >> (index % 32) & 1);
            from_fn(|word| words[word] | gather.0[word].iter().rfold(0, |bits, index| bits << 1 | bit(index)))
        })
    }

    #[inline(always)]
    fn load_set(self, set: &u128) -> u128 {
        *set
    }

    #[inline(always)]
    fn store_set(self, set: u128, slot: &mut u128) {
        *slot = set;
    }

    #[inline(always)]
    fn unite_sets(self, a: u128, b: u128) -> u128 {
        a | b
    }

    #[inline(always)]
    fn lowest_absent(self, set: u128) -> u128 {
        !set & set.wrapping_add(1)
    }

    #[inline(always)]
    fn load_sets(self, sets: &[u128]) -> Lanes {
        let sets = &sets[..LANES / 4];
        from_fn(|i| (sets[i / 4] >> (i % 4 * 32)) as u32)
    }

    #[inline(always)]
    fn store_sets(self, vector: Lanes, sets: &mut [u128]) {
        for (set, lanes) in sets[..LANES / 4].iter_mut().zip(vector.as_chunks::<4>().0) {
            *set = lanes.iter().rfold(0, |set, &lane| set << 32 | u128::from(lane));
        }
    }

    #[inline(always)]
    fn merge_planes(self, planes: [Lanes; 4], sets: &mut [u128]) {
        for (i, set) in sets[..LANES].iter_mut().enumerate() {
            *set |= (0..4).fold(0, |set, plane| set | u128::from(planes[plane][i]) << (32 * plane));
        }
    }
}
