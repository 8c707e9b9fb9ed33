//! The plane for any number of rows. Each row keeps, for each rest below it, the word of top lengths that a bite in
//! that row refutes.

use std::{hint::select_unpredictable, ops::Range};

use itertools::Itertools;

use super::{
    emitter::{Emitter, Lasts, Line},
    plane::{Plane, Sheet, diagonal},
    sector::{Growth, Sector},
};
use crate::{
    bits::{Bitmap, Simd, low_bits},
    kernel::floor,
    ranking::Ranks,
};

const STRIDE: usize = Bitmap::WINDOW;

pub struct Pending {
    fibres: Bitmap,
    count: usize,
}

impl Sheet for Pending {
    fn new(live: &Bitmap, len: usize) -> Self {
        let fibres = live.prefix(len);
        Pending { count: fibres.count_ones(), fibres }
    }

    fn settle(&mut self, rest: usize) {
        if self.count > 0 && self.fibres.get(rest) {
            self.fibres.unset(rest);
            self.count -= 1;
        }
    }

    fn shrink(&mut self) {
        if self.count == 0 {
            self.fibres = Bitmap::default();
        }
    }
}

/// `PLANES` is the number of rows that keep words in memory: all but the top and the last, and at least the second.
#[derive(Default)]
pub struct ManyRows<const PLANES: usize> {
    /// For each rest of the sector, the top lengths that a bite in the second row refutes.
    refuted: Vec<u64>,
    /// Which of those words are full.
    full: Bitmap,
    longest: usize,
    has_started: bool,
}

/// The state of one pass over one sector of one sheet.
struct Pass<'p, 'k, S, const PLANES: usize> {
    simd: S,
    /// Entry 0 belongs to the second row; entry `k` to the row that has `k` rows below it.
    refuted: [&'p mut [u64]; PLANES],
    full: &'p mut Bitmap,
    sheet: &'p mut Pending,
    emitter: &'p mut Emitter<'k>,
    floor: u64,
    diagonal: u64,
    lasts: Lasts,
}

/// Fresh zeros cost nothing until they are touched, and the old words are not needed.
fn make_room(words: &mut Vec<u64>, len: usize) {
    if words.len() < len + 64 {
        *words = Vec::new();
        *words = vec![0; len + 64];
    }
}

impl<const PLANES: usize> Plane for ManyRows<PLANES> {
    type Sheet = Pending;
    /// Entry `k` belongs to the row that has `k + 1` rows below it. So the third row's is the last.
    type Carries = Vec<Vec<u64>>;

    fn reset(&mut self, longest: usize) {
        self.longest = longest;
        self.has_started = false;
    }

    fn continue_from(&mut self, earlier: &Self, section: Range<usize>, ranks: &Ranks, sector: Sector) {
        if earlier.has_started {
            self.start_blank(ranks, sector, 0);
            self.refuted[..section.len()].copy_from_slice(&earlier.refuted[section.clone()]);
            self.full.assign_range(&earlier.full, section);
        }
    }

    fn cross<S: Simd>(
        &mut self,
        simd: S,
        first: usize,
        sheets: &mut [Pending],
        carries: &mut Self::Carries,
        emitter: &mut Emitter,
    ) {
        let ranks = &emitter.family.ranks;
        let sector = emitter.sector;
        carries.resize_with(PLANES - 1, Vec::new);
        for (below, words) in (1..).zip(&mut *carries) {
            make_room(words, ranks.within(self.longest, below) as usize);
        }
        for (second, sheet) in (first..).zip(sheets) {
            if !self.has_started && sheet.count > 0 {
                // Sheets that earlier bands have emptied add nothing, so the plane is blank up to here.
                self.start_blank(ranks, sector, sector.len_under(ranks, second));
            } else if self.has_started
                && let Some(growth) = sector.growth(ranks, second)
            {
                growth.apply(&mut self.refuted, 1);
                self.full.append_suffixes(simd, growth.end, growth.suffixes);
            }
            if sheet.count > 0 {
                self.solve_sheet(simd, second, sheet, carries, emitter);
            } else if !sector.ends_sheet(second)
                && let Some(third_row) = carries.last_mut()
            {
                for third in sector.thirds_under(second) {
                    lengthen(ranks, third_row, third, PLANES - 1);
                }
            }
        }
    }
}

/// Readies the words of a row that has `below` rows under it for its next length.
#[inline(always)]
fn lengthen(ranks: &Ranks, words: &mut [u64], length: usize, below: usize) {
    match length {
        0 => words[0] = 0,
        _ => Growth::to(ranks, length, below).apply(words, 1),
    }
}

impl<const PLANES: usize> ManyRows<PLANES> {
    /// Makes room for the whole band, and clears the first `len` rests.
    fn start_blank(&mut self, ranks: &Ranks, sector: Sector, len: usize) {
        make_room(&mut self.refuted, sector.len_under(ranks, self.longest));
        self.refuted[..len].fill(0);
        self.full.reserve(self.refuted.len());
        self.full.clear(len);
        self.has_started = true;
    }

    /// Invariant of the pass, which takes the rests in order: each row's word for a rest has the top lengths at which
    /// a bite in that row reaches a loss. A pending fibre loses at the lowest top length that no word has.
    fn solve_sheet<S: Simd>(
        &mut self,
        simd: S,
        second: usize,
        sheet: &mut Pending,
        carries: &mut [Vec<u64>],
        emitter: &mut Emitter,
    ) {
        let sector = emitter.sector;
        let longest_rest = sector.len_under(&emitter.family.ranks, second) - 1;
        let before = self.refuted[longest_rest];
        let line = emitter.sheet(second);
        let rows = [&mut self.refuted].into_iter().chain(carries).map(Vec::as_mut_slice);
        let mut pass = Pass::<S, PLANES> {
            simd,
            refuted: rows.collect_array().expect("there is a carry for each lower row"),
            full: &mut self.full,
            floor: floor(&emitter.tops, second),
            diagonal: diagonal(&emitter.tops, second),
            sheet,
            emitter,
            lasts: [0; 65],
        };
        match PLANES {
            1 => pass.solve_only_fibre(second, line),
            _ => pass.visit(PLANES, sector.thirds_under(second), [0; PLANES], line),
        }
        if sector.ends_sheet(second) {
            emitter.even_below_top(before ^ self.refuted[longest_rest], second);
        }
        sheet.shrink();
    }
}

impl<S: Simd, const PLANES: usize> Pass<'_, '_, S, PLANES> {
    /// Three rows have a plane of their own, so one plane means two rows. There the second is also the last.
    fn solve_only_fibre(&mut self, second: usize, line: Line) {
        let tops = self.simd.run(
            #[inline(always)]
            || self.solve_line(1, [0; PLANES]),
        );
        let line = Line { offset: (line.offset + 1).wrapping_sub(second as u32), key: 0 };
        self.emitter.losses(line, tops, &[second as u32; 65]);
    }

    /// Visits the settings of the last `rows` rows whose first has one of these lengths. `at` locates the first of them
    /// in each `refuted`.
    fn visit(&mut self, rows: usize, lengths: Range<usize>, at: [usize; PLANES], line: Line) {
        self.simd.run(
            #[inline(always)]
            || {
                let family = self.emitter.family;
                let first = family.ranks.below(lengths.start, rows);
                for length in lengths {
                    lengthen(&family.ranks, self.refuted[rows - 1], length, rows - 1);
                    let skipped = (family.ranks.below(length, rows) - first) as usize;
                    let at = std::array::from_fn(|k| if k == 0 || k >= rows { at[k] + skipped } else { 0 });
                    let offset = line.offset.wrapping_add(family.ranks.below(length.saturating_sub(1), rows) as u32);
                    let line = Line { offset, key: line.key.wrapping_add(family.keys[family.rows - rows][length]) };
                    match rows {
                        2 => {
                            let tops = self.solve_line(length + 1, at);
                            self.emitter.losses(line, tops, &self.lasts);
                        }
                        _ => self.visit(rows - 1, 0..length + 1, at, line),
                    }
                }
            },
        )
    }

    /// Solves the `len` fibres that differ only in their last row, and returns the top lengths at which they lose.
    #[inline(always)]
    fn solve_line(&mut self, len: usize, at: [usize; PLANES]) -> u64 {
        let simd = self.simd;
        let floor = self.floor;
        let mut refuted_by_last = floor;
        let mut next = 0;
        while next < len && refuted_by_last != u64::MAX {
            let start = next;
            let rest = at[0] + next;
            let mut open = self.sheet.fibres.window(rest) & !self.full.window(rest) & low_bits(STRIDE.min(len - start));
            next += STRIDE;
            if open == 0 {
                continue;
            }
            let mut planes = windows(&mut self.refuted, at.map(|at| at + start));
            for eight in 0..(64 - open.leading_zeros() as usize).div_ceil(8) {
                // The next lines are open at about the same lengths.
                simd.prefetch(planes[0], 8 * (8 * eight + 2 * len));
                for lane in (0..8).step_by(S::LANES / 2).map(|lane| 8 * eight + lane) {
                    let mut union = simd.splat_word(refuted_by_last);
                    for words in &planes {
                        union = simd.or(union, simd.load_words(&words[lane..]));
                    }
                    open &= !(u64::from(simd.full_words(union)) << lane);
                }
            }
            if open == 0 {
                continue;
            }
            let mut settled = 0;
            let mut filled = 0;
            while open != 0 && refuted_by_last != u64::MAX {
                let lane = open.trailing_zeros() as usize;
                let bit = open & open.wrapping_neg();
                let words: [u64; PLANES] = std::array::from_fn(|k| planes[k][lane]);
                let union = words.iter().fold(refuted_by_last, |union, word| union | word);
                let top = !union & union.wrapping_add(1);
                refuted_by_last |= top;
                planes.iter_mut().zip(words).for_each(|(plane, word)| plane[lane] = word | top);
                self.lasts[top.trailing_zeros() as usize] = (start + lane) as u32;
                settled |= select_unpredictable(top == 0, 0, bit);
                filled |= select_unpredictable(words[0] | top | floor == u64::MAX, bit, 0);
                open ^= bit;
            }
            self.sheet.fibres.flip(rest, settled);
            self.sheet.count -= settled.count_ones() as usize;
            self.full.flip(rest, filled);
        }
        if refuted_by_last & self.diagonal != 0 {
            self.emitter.diagonal(at[0] + self.lasts[self.diagonal.trailing_zeros() as usize] as usize);
        }
        refuted_by_last ^ floor
    }
}

/// The 64 words from `starts` on of each plane.
#[inline(always)]
fn windows<'w, const PLANES: usize>(
    planes: &'w mut [&mut [u64]; PLANES],
    starts: [usize; PLANES],
) -> [&'w mut [u64; 64]; PLANES] {
    let mut pairs = planes.iter_mut().zip(starts);
    std::array::from_fn(
        #[inline(always)]
        |_| pairs.next().and_then(|(words, start)| words[start..].first_chunk_mut()).expect("planes have slack"),
    )
}
