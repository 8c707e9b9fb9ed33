//! Small diagrams as integers, so that vector operations can tell which of them are one bite from another.

use crate::bits::{Simd, low_bits};

/// The codes that are compared at a time.
pub const BATCH_BYTES: usize = 64;

pub trait Code: Copy {
    const BYTES: usize;
    const IN_BATCH: usize = BATCH_BYTES / Self::BYTES;
    /// A mask over a batch has one flag for each code, this many bits apart.
    const FLAG_STEP: usize = if Self::BYTES == 2 { 2 } else { 1 };
    const FLAGS: u64 = if Self::BYTES == 2 { 0x5555_5555_5555_5555 } else { 0xffff };

    fn of(lengths: &[usize]) -> Self;

    fn bits(self) -> u32;

    /// Flags each diagram in `batch` that is one bite from `target`. Only the flags of the
    /// diagrams after the target mean anything.
    fn parents<S: Simd>(simd: S, batch: &[u8; BATCH_BYTES], target: u32) -> u64;

    #[inline(always)]
    fn write(self, codes: &mut [u8], index: usize) {
        codes[Self::BYTES * index..][..Self::BYTES].copy_from_slice(&self.bits().to_le_bytes()[..Self::BYTES]);
    }

    #[inline(always)]
    fn read(batch: &[u8; BATCH_BYTES], index: usize) -> u32 {
        match Self::BYTES {
            2 => u32::from(u16::from_le_bytes(batch.as_chunks().0[index % 32])),
            _ => u32::from_le_bytes(batch.as_chunks().0[index % 16]),
        }
    }
}

/// A boundary path, two to a lane. Its top bit is free, and keeps a borrow from crossing into its neighbour.
#[derive(Clone, Copy)]
pub struct ShortPath(u16);

#[derive(Clone, Copy)]
pub struct LongPath(u32);

/// A byte for each row's length, for long boxes whose paths are too long.
#[derive(Clone, Copy)]
pub struct Lengths(u32);

impl ShortPath {
    pub const STEPS: usize = 15;
}

impl LongPath {
    pub const STEPS: usize = 32;
}

fn path(lengths: &[usize]) -> u32 {
    (0..).zip(lengths.iter().rev()).map(|(below, &length)| 1u32.unbounded_shl(length as u32 + below)).sum()
}

/// Zero for each of the later `paths` that is one bite from `target`.
///
/// A bite sorts one section of the path into ones below zeros. So a parent differs only inside one such section of the
/// target: no run of ones begins above the lowest differing bit and below the highest.
#[inline(always)]
fn mismatch<S: Simd>(simd: S, paths: S::Vector, target: S::Vector, guards: S::Vector) -> S::Vector {
    let run_starts = simd.and_not(target, simd.add(target, target));
    let difference = simd.xor(paths, target);
    let later_starts = simd.and(run_starts, simd.xor(difference, simd.sub(guards, difference)));
    // This leaves out the starts after the first, but a later path's highest differing bit is none of those.
    simd.and(difference, simd.sub(guards, later_starts))
}

impl Code for ShortPath {
    const BYTES: usize = 2;

    fn of(lengths: &[usize]) -> Self {
        ShortPath(path(lengths) as u16)
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        self.0.into()
    }

    #[inline(always)]
    fn parents<S: Simd>(simd: S, batch: &[u8; BATCH_BYTES], target: u32) -> u64 {
        let target = simd.splat_half(target as u16);
        let guards = simd.splat_half(0x8000);
        let mut zeros = 0;
        for at in (0..BATCH_BYTES).step_by(S::BYTES) {
            zeros |= simd.zero_bytes(mismatch(simd, simd.load_bytes(&batch[at..]), target, guards)) << at;
        }
        zeros & zeros >> 1
    }
}

impl Code for LongPath {
    const BYTES: usize = 4;

    fn of(lengths: &[usize]) -> Self {
        LongPath(path(lengths))
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        self.0
    }

    #[inline(always)]
    fn parents<S: Simd>(simd: S, batch: &[u8; BATCH_BYTES], target: u32) -> u64 {
        let target = simd.splat(target);
        let zero = simd.splat(0);
        let mut flags = 0;
        for at in (0..BATCH_BYTES).step_by(S::BYTES) {
            flags |= simd.equal(mismatch(simd, simd.load_bytes(&batch[at..]), target, zero), zero) << (at / 4);
        }
        flags.into()
    }
}

impl Code for Lengths {
    const BYTES: usize = 4;

    fn of(lengths: &[usize]) -> Self {
        Lengths((0..).zip(lengths).map(|(row, &length)| (length as u32) << (8 * row)).sum())
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        self.0
    }

    #[inline(always)]
    fn parents<S: Simd>(simd: S, batch: &[u8; BATCH_BYTES], target: u32) -> u64 {
        let mut flags = 0;
        for at in (0..BATCH_BYTES).step_by(S::BYTES) {
            for shift in [0, 8, 16, 24] {
                let ceiling = ((target >> shift & 0xff) * 0x0101_0101) | low_bits(shift) as u32;
                let bitten = simd.min_bytes(simd.load_bytes(&batch[at..]), simd.splat(ceiling));
                flags |= simd.equal(bitten, simd.splat(target)) << (at / 4);
            }
        }
        flags.into()
    }
}
