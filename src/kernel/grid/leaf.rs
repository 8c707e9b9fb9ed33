//! The smallest boxes of the win/loss kernel.
//!
//! By the time a leaf is reached, bites outside it have marked all but a few positions. Those few are listed, and
//! each new loss strikes out its parents among them with a few vector operations on 32-bit codes.

use super::Family;
use crate::{
    bits::{Bitmap, SCAN_SLACK, Simd, low_bits},
    position::digest,
    ranking::Ranks,
};

const BATCH: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum Coding {
    /// At most one row: every position is an option of all later ones.
    Line,
    /// The boundary path.
    Path,
    /// A byte for each row's length, for long boxes whose paths are too long.
    Lengths,
}

/// The diagrams of the last few rows, up to `length`.
pub struct Leaf {
    pub length: usize,
    coding: Coding,
    codes: Vec<u32>,
    keys: Vec<u64>,
}

/// The losses of the piece being solved, and room for the candidates of one leaf.
pub struct Found {
    pub losses: Vec<u32>,
    pub digest: u64,
    candidates: Candidates,
}

/// The unmarked positions of the current leaf.
struct Candidates {
    ranks: Vec<u32>,
    codes: Vec<u32>,
    /// The indices of those that have turned out to be losses.
    losses: Vec<u32>,
}

impl Found {
    pub fn new(leaves: &[Leaf]) -> Found {
        let room = vec![0; leaves.iter().map(|leaf| leaf.codes.len()).max().unwrap_or(0) + SCAN_SLACK];
        let candidates = Candidates { ranks: room.clone(), codes: room.clone(), losses: room };
        Found { losses: Vec::new(), digest: 0, candidates }
    }
}

impl Leaf {
    pub fn new(family: &Family, free_rows: usize, most: u64) -> Leaf {
        let cap = family.lengths.end - 1;
        let fitting = family.ranks.longest(free_rows, cap, most);
        let path_length = 32usize.saturating_sub(free_rows);
        let (coding, length) = match free_rows {
            0 | 1 => (Coding::Line, cap),
            2..=4 if fitting > path_length => (Coding::Lengths, fitting.min(255)),
            _ => (Coding::Path, fitting.min(path_length)),
        };
        let code = |lengths: &[usize]| -> u32 {
            let bit = |(row, length): (usize, &usize)| match coding {
                Coding::Lengths => (*length as u32) << (8 * row),
                _ => 1u32.unbounded_shl((length + free_rows - 1 - row) as u32),
            };
            lengths.iter().enumerate().map(bit).sum()
        };
        let count = family.ranks.within(length, free_rows);
        let codes = if coding == Coding::Line { Vec::new() } else { Ranks::tabulate(count, free_rows, code) };
        let key = |lengths: &[usize]| family.key(family.rows - free_rows, lengths.iter().copied());
        Leaf { length, coding, codes, keys: Ranks::tabulate(count, free_rows, key) }
    }

    /// Finds the losses among the first `len` positions. They start at `base`, behind rows with this digest key.
    #[inline(always)]
    pub fn solve<S: Simd>(&self, simd: S, marks: &Bitmap, len: usize, (base, key): (u32, u64), found: &mut Found) {
        let mut digest = found.digest;
        let mut record = |rank: u32| {
            digest = digest.wrapping_add(digest::of_loss(key.wrapping_add(self.keys[rank as usize])));
            found.losses.push(base + rank);
        };
        match self.coding {
            Coding::Line => marks.first_zero(len).into_iter().for_each(|rank| record(rank as u32)),
            Coding::Path => self.sift::<S, true>(simd, marks, len, &mut found.candidates, record),
            Coding::Lengths => self.sift::<S, false>(simd, marks, len, &mut found.candidates, record),
        }
        found.digest = digest;
    }

    /// Calls `record` with the rank of each loss, ascending.
    #[inline(always)]
    fn sift<S: Simd, const PATHS: bool>(
        &self,
        simd: S,
        marks: &Bitmap,
        len: usize,
        room: &mut Candidates,
        mut record: impl FnMut(u32),
    ) {
        let (ranks, codes) = (&mut room.ranks[..], &mut room.codes[..]);
        let all_codes = &self.codes[..len];
        let candidates = simd.list_zeros(marks.bytes(), len, ranks, |index, rank| codes[index] = all_codes[rank]);
        let (losses, mut count) = (&mut room.losses[..], 0);
        for start in (0..candidates).step_by(BATCH) {
            let batch: &[u32; BATCH] = codes[start..].first_chunk().expect("the list has slack");
            let mut open = low_bits(candidates - start) as u32;
            for &loss in &losses[..count] {
                open &= !parents::<S, PATHS>(simd, batch, codes[loss as usize]);
            }
            while open != 0 {
                let lane = open.trailing_zeros() as usize;
                open &= !parents::<S, PATHS>(simd, batch, batch[lane]);
                losses[count] = (start + lane) as u32;
                count += 1;
                record(ranks[start + lane]);
            }
        }
    }
}

/// One bit for each position in `batch` that is `loss` or one bite from it.
#[inline(always)]
fn parents<S: Simd, const PATHS: bool>(simd: S, batch: &[u32; BATCH], loss: u32) -> u32 {
    let (target, zero, mut mask) = (simd.splat(loss), simd.splat(0), 0);
    for lane in (0..BATCH).step_by(S::LANES) {
        let codes = simd.load(&batch[lane..]);
        if PATHS {
            // A bite sorts one stretch of the path into ones below zeros. So a parent differs only inside one such
            // stretch of the loss: no run of ones begins above the lowest differing bit and at or below the highest.
            let difference = simd.xor(codes, target);
            let run_starts = simd.and_not(target, simd.add(target, target));
            let later_starts = simd.and(run_starts, simd.xor(difference, simd.sub(zero, difference)));
            let beyond = simd.or(later_starts, simd.sub(zero, later_starts));
            mask |= simd.equal(simd.and(difference, beyond), zero) << lane;
        } else {
            for shift in [0, 8, 16, 24] {
                let ceiling = ((loss >> shift & 0xff) * 0x0101_0101) | low_bits(shift) as u32;
                mask |= simd.equal(simd.min_bytes(codes, simd.splat(ceiling)), target) << lane;
            }
        }
    }
    mask
}
