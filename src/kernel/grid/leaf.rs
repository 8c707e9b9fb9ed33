//! The smallest boxes of the win/loss kernel.
//!
//! By the time a leaf is reached, bites outside it have marked all but a few positions. Those few are listed, and
//! each new loss strikes out its parents among them with a few vector operations on their codes.

use std::hint::select_unpredictable;

use super::{
    Family,
    codes::{BATCH_BYTES, Code, Lengths, LongPath, ShortPath},
};
use crate::{
    bits::{Bitmap, SCAN_SLACK, Simd, low_bits, ones},
    position::digest,
};

/// The code of each position.
enum Codes {
    /// At most one row: every position is an option of all later ones.
    Line,
    Short(Vec<ShortPath>),
    Long(Vec<LongPath>),
    Lengths(Vec<Lengths>),
}

/// The diagrams of the last few rows, up to `length`.
pub struct Leaf {
    pub length: usize,
    codes: Codes,
    keys: Vec<u64>,
}

/// Where some diagrams lie in a piece.
#[derive(Clone, Copy)]
pub struct Origin {
    /// The rank of the first.
    pub base: u32,
    /// The digest key of the rows before theirs.
    pub key: u64,
}

/// The losses of the piece being solved, and room for the candidates of one leaf.
pub struct Found {
    /// The first `count` are losses.
    room: Vec<u32>,
    count: usize,
    pub digest: u64,
    candidates: Candidates,
}

/// The unmarked positions of the current leaf.
struct Candidates {
    ranks: Vec<u32>,
    codes: Vec<u8>,
    /// The codes of those that have turned out to be losses.
    losses: Vec<u32>,
}

impl Found {
    pub fn new(leaves: &[Leaf]) -> Found {
        let room = vec![0; leaves.iter().map(|leaf| leaf.keys.len()).max().unwrap_or(0) + SCAN_SLACK];
        let candidates = Candidates { ranks: room.clone(), codes: vec![0; 4 * room.len()], losses: room };
        Found { room: Vec::new(), count: 0, digest: 0, candidates }
    }

    pub fn clear(&mut self) {
        self.count = 0;
        self.digest = 0;
    }

    #[inline(always)]
    pub fn losses(&self) -> &[u32] {
        &self.room[..self.count]
    }
}

impl Leaf {
    pub fn new(family: &Family, free_rows: usize, most: u64) -> Leaf {
        let cap = family.ranks.bound(free_rows).min(family.lengths.end - 1);
        let fitting = family.ranks.longest(free_rows, cap, most);
        let [short, long] = [ShortPath::STEPS, LongPath::STEPS].map(|steps| steps.saturating_sub(free_rows));
        let count = |length| family.ranks.within(length, free_rows);
        let (codes, length) = match free_rows {
            0 | 1 => (Codes::Line, cap),
            // Short paths are twice as quick, which pays for a slightly smaller leaf.
            _ if short > 0 && fitting <= short + 1 => {
                let length = fitting.min(short);
                (Codes::Short(family.ranks.tabulate(count(length), free_rows, Code::of)), length)
            }
            2..=4 if fitting > long => {
                let length = fitting.min(u8::MAX.into());
                (Codes::Lengths(family.ranks.tabulate(count(length), free_rows, Code::of)), length)
            }
            _ => (Codes::Long(family.ranks.tabulate(count(fitting.min(long)), free_rows, Code::of)), fitting.min(long)),
        };
        let first_row = family.rows - free_rows;
        let keys =
            family.ranks.tabulate(count(length), free_rows, |lengths| family.key(first_row, lengths.iter().copied()));
        Leaf { length, codes, keys }
    }

    /// Finds the losses among the first `len` positions.
    #[inline(always)]
    pub fn solve<S: Simd>(&self, simd: S, marks: &Bitmap, len: usize, origin: Origin, found: &mut Found) {
        let Origin { base, key } = origin;
        if found.room.len() < found.count + len {
            found.room.resize(2 * (found.count + len), 0);
        }
        let losses = &mut found.room[found.count..][..len];
        let room = &mut found.candidates;
        let count = match &self.codes {
            Codes::Line => match marks.first_zero(len) {
                Some(rank) => {
                    losses[0] = rank as u32;
                    1
                }
                None => 0,
            },
            Codes::Short(codes) => sift(simd, marks, &codes[..len], room, losses),
            Codes::Long(codes) => sift(simd, marks, &codes[..len], room, losses),
            Codes::Lengths(codes) => sift(simd, marks, &codes[..len], room, losses),
        };
        let mut digest = found.digest;
        let keys = &self.keys[..];
        for loss in &mut losses[..count] {
            digest = digest.wrapping_add(digest::of_loss(key.wrapping_add(keys[*loss as usize])));
            *loss += base;
        }
        found.count += count;
        found.digest = digest;
    }
}

/// Lists the rank of each loss among the positions with these codes, ascending, and returns their number.
#[inline(always)]
fn sift<S: Simd, C: Code>(simd: S, marks: &Bitmap, all: &[C], room: &mut Candidates, losses: &mut [u32]) -> usize {
    let ranks = &mut room.ranks[..];
    let codes = &mut room.codes[..];
    let loss_codes = &mut room.losses[..];
    let candidates = simd.list_zeros(
        marks.bytes(),
        all.len(),
        ranks,
        #[inline(always)]
        |index, rank| all[rank].write(codes, index),
    );
    let mut count = 0;
    for first in (0..candidates).step_by(C::IN_BATCH) {
        let batch: &[u8; BATCH_BYTES] = codes[first * C::BYTES..].first_chunk().expect("the list has slack");
        let mut open = C::FLAGS & low_bits((candidates - first) * C::FLAG_STEP);
        for &loss in &loss_codes[..count] {
            open &= !C::parents(simd, batch, loss);
        }
        // Finding the parents of every candidate is quicker than waiting to learn which of them lose.
        for flag in ones(open) {
            let later_parents = C::parents(simd, batch, C::read(batch, flag / C::FLAG_STEP)) & u64::MAX << 1 << flag;
            open = select_unpredictable(open >> flag & 1 == 1, open & !later_parents, open);
        }
        for place in ones(open).map(|flag| flag / C::FLAG_STEP) {
            losses[count] = ranks[first + place];
            loss_codes[count] = C::read(batch, place);
            count += 1;
        }
    }
    count
}
