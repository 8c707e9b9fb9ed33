//! The inner loop: every setting of the legs under one setting of the arms, for one band of top lengths.

use std::hint::select_unpredictable;

use super::{
    finds::{Find, Finds},
    legs::Legs,
};
use crate::bits::{Bitmap, Simd, low_bits};

/// The loop is compiled for each number of carries up to this. A shape that needs more outgrows any memory, unless it
/// is small enough for the tile kernel anyway.
pub const MOST_CARRIES: usize = 12;
/// From this many open fibres in a window on, it pays to drop those that the band has no room for with vectors.
const LEAST_TO_SIFT: u32 = 12;

/// One thread's carries for the legs.
pub struct LegCarries {
    words: Vec<Vec<u64>>,
    /// For each line, the first column's carry after its first fibre.
    after_first: Vec<u64>,
}

impl LegCarries {
    pub fn new(legs: &Legs) -> LegCarries {
        let words = legs.words.iter().map(|&len| vec![0; len]).collect();
        LegCarries { words, after_first: vec![0; legs.lines.len()] }
    }
}

pub struct LegSweep<'a> {
    pub legs: &'a Legs,
    /// How many settings of the legs fit under the last arm.
    pub fibres: usize,
    /// The fibres that have no loss yet. The sweep's first is at `first_rest`.
    pub pending: &'a mut Bitmap,
    pub first_rest: usize,
    /// The bits of the band that are no top lengths over this second row.
    pub floor: u64,
    /// The digest key of the arms under the top row.
    pub key: u64,
}

impl LegSweep<'_> {
    /// `arms` has each arm's carry, from the sweep's first fibre on.
    pub fn run<'c, S: Simd>(
        self,
        simd: S,
        arms: impl ExactSizeIterator<Item = &'c mut [u64]>,
        own: &'c mut LegCarries,
        finds: &mut Finds,
    ) {
        let arm_count = arms.len();
        let count = arm_count + own.words.len();
        let mut carries = arms.chain(own.words.iter_mut().map(Vec::as_mut_slice));
        seq_macro::seq!(COUNT in 1..=12 {
            match count {
                #(COUNT => {
                    let carries: [&mut [u64]; COUNT] = std::array::from_fn(|_| carries.next().unwrap_or_default());
                    self.run_with(simd, carries, arm_count, &mut own.after_first, finds)
                })*
                _ => unreachable!("a shape with more than {MOST_CARRIES} carries has no cost, and is never planned"),
            }
        })
    }

    #[inline(never)]
    fn run_with<S: Simd, const COUNT: usize>(
        self,
        simd: S,
        mut carries: [&mut [u64]; COUNT],
        arm_count: usize,
        after_first: &mut [u64],
        finds: &mut Finds,
    ) {
        let LegSweep { legs, fibres, pending, first_rest, floor, key } = self;
        simd.run(
            #[inline(always)]
            || {
                let mut copied = 0;
                after_first[0] = floor;
                // Invariant: before a line, each carry has, for each of its fibres, the top lengths at which a bite in
                // that arm or leg reaches a loss. `first_column` has the same for the first column.
                for (number, (line, offsets)) in legs.lines.iter().zip(legs.offsets.as_chunks::<COUNT>().0).enumerate()
                {
                    let rank = line.rank as usize;
                    if rank >= fibres {
                        break;
                    }
                    let len = (line.len as usize).min(fibres - rank);
                    for copy in &legs.copies[copied..line.copies_end as usize] {
                        let from = copy.from as usize;
                        carries[arm_count + copy.leg as usize].copy_within(from..from + len, copy.to as usize);
                    }
                    copied = line.copies_end as usize;
                    let mut first_column = after_first[line.shorter as usize];
                    after_first[number] = first_column;
                    let line_key = key.wrapping_add(line.key);
                    let mut start = 0;
                    while start < len && first_column != u64::MAX {
                        let rest = first_rest + rank + start;
                        let open = pending.window(rest) & low_bits(Bitmap::WINDOW.min(len - start));
                        if open != 0 {
                            let keys = &legs.first_column_keys[line.first_height as usize + start..];
                            let window =
                                Window { words: windows(&mut carries, offsets, start), rest, key: line_key, keys };
                            let (settled, first_top) = window.solve(simd, open, &mut first_column, finds);
                            pending.flip(rest, settled);
                            after_first[number] |= if start == 0 { first_top } else { 0 };
                        }
                        start += Bitmap::WINDOW;
                    }
                }
            },
        )
    }
}

/// Some neighbouring fibres of a line.
struct Window<'a, const COUNT: usize> {
    words: [&'a mut [u64; 64]; COUNT],
    rest: usize,
    /// The digest key of the line, and of the first column in each fibre.
    key: u64,
    keys: &'a [u64],
}

impl<const COUNT: usize> Window<'_, COUNT> {
    /// Returns which of the `open` fibres lose in this band, and the top length at which the first does.
    #[inline(always)]
    fn solve<S: Simd>(mut self, simd: S, mut open: u64, first_column: &mut u64, finds: &mut Finds) -> (u64, u64) {
        if open.count_ones() >= LEAST_TO_SIFT {
            open = self.sift(simd, open, *first_column);
        }
        let room = finds.room();
        let mut count = 0;
        let mut settled = 0;
        let mut first_top = 0;
        while open != 0 {
            let lane = open.trailing_zeros() as usize % 64;
            let bit = open & open.wrapping_neg();
            let words: [u64; COUNT] = std::array::from_fn(|carry| self.words[carry][lane]);
            let union = words.iter().fold(0, |union, word| union | word) | *first_column;
            let top = !union & union.wrapping_add(1);
            *first_column |= top;
            for (carry, word) in self.words.iter_mut().zip(words) {
                carry[lane] = word | top;
            }
            // Whether the fibre loses cannot be foreseen, so it is always written down, and counted only if it does.
            let key = self.key.wrapping_add(self.keys[lane]);
            room[count % 64] = Find { rest: (self.rest + lane) as u32, place: top.trailing_zeros(), key };
            count += usize::from(top != 0);
            settled |= select_unpredictable(top == 0, 0, bit);
            first_top |= select_unpredictable(lane == 0, top, 0);
            open ^= bit;
        }
        finds.keep(count);
        (settled, first_top)
    }

    /// Drops the fibres whose every top length in the band is refuted already.
    #[inline(always)]
    fn sift<S: Simd>(&self, simd: S, mut open: u64, first_column: u64) -> u64 {
        for eight in 0..(64 - open.leading_zeros() as usize).div_ceil(8) {
            for lane in (0..8).step_by(S::LANES / 2).map(|lane| 8 * eight + lane) {
                let mut union = simd.splat_word(first_column);
                for words in &self.words {
                    union = simd.or(union, simd.load_words(&words[lane..]));
                }
                open &= !(u64::from(simd.full_words(union)) << lane);
            }
        }
        open
    }
}

#[inline(always)]
fn windows<'a, const COUNT: usize>(
    carries: &'a mut [&mut [u64]; COUNT],
    offsets: &[u32; COUNT],
    start: usize,
) -> [&'a mut [u64; 64]; COUNT] {
    let mut pairs = carries.iter_mut().zip(offsets);
    std::array::from_fn(
        #[inline(always)]
        |_| {
            let (words, &offset) = pairs.next().expect("there is an offset for each carry");
            words[offset as usize + start..].first_chunk_mut().expect("carries have slack")
        },
    )
}
