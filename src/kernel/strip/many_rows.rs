//! The plane for any number of rows. Each row keeps, for each rest below it, the word of top lengths that a bite in
//! that row refutes.

use std::hint::select_unpredictable;

use super::{
    bands::grow,
    emitter::{Emitter, Lasts, Line},
    plane::{Plane, Sheet, diagonal},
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
pub struct ManyRows<const PLANES: usize> {
    /// Entry 0 belongs to the second row; entry `k` to the row that has `k` rows below it.
    refuted: [Vec<u64>; PLANES],
    /// Which of the second row's words are full.
    full: Bitmap,
    longest: usize,
    has_started: bool,
}

impl<const PLANES: usize> Default for ManyRows<PLANES> {
    fn default() -> Self {
        ManyRows { refuted: [const { Vec::new() }; PLANES], full: Bitmap::default(), longest: 0, has_started: false }
    }
}

/// The state of one pass over one sheet.
struct Pass<'p, 'k, S> {
    simd: S,
    sheet: &'p mut Pending,
    emitter: &'p mut Emitter<'k>,
    floor: u64,
    diagonal: u64,
    lasts: Lasts,
}

impl<const PLANES: usize> Plane for ManyRows<PLANES> {
    type Sheet = Pending;

    fn reset(&mut self, longest: usize) {
        (self.longest, self.has_started) = (longest, false);
    }

    fn cross<S: Simd>(&mut self, simd: S, first: usize, sheets: &mut [Pending], emitter: &mut Emitter) {
        let ranks = &emitter.family.ranks;
        for (second, sheet) in (first..).zip(sheets) {
            let len = ranks.within(second, Self::ROWS) as usize;
            if self.has_started {
                grow(ranks, &mut self.refuted[0], 1, second, Self::ROWS);
                self.full.append_suffixes(
                    simd,
                    ranks.below(second, Self::ROWS) as usize,
                    ranks.clipped_suffixes(second, Self::ROWS),
                );
            } else if sheet.count > 0 {
                // Sheets that earlier words have emptied add nothing, so the plane is blank up to here.
                self.start_blank(ranks, len);
            }
            if sheet.count > 0 {
                let floor = floor(&emitter.tops, second);
                let diagonal = diagonal(&emitter.tops, second);
                let line = emitter.sheet(second);
                let before = self.refuted[0][len - 1];
                let pass = &mut Pass { simd, sheet, emitter, floor, diagonal, lasts: [0; 65] };
                self.visit(pass, Self::ROWS, second, [0; PLANES], line);
                emitter.even_below_top(before ^ self.refuted[0][len - 1], second);
                sheet.shrink();
            }
        }
    }
}

impl<const PLANES: usize> ManyRows<PLANES> {
    /// The rows in a rest. Three rows have a plane of their own, so one plane means two rows.
    const ROWS: usize = if PLANES == 1 { 0 } else { PLANES };

    /// Makes room for the whole band, and clears the first `len` rests.
    fn start_blank(&mut self, ranks: &Ranks, len: usize) {
        for (below, words) in self.refuted.iter_mut().enumerate() {
            let rows = if below == 0 { Self::ROWS } else { below };
            let room = ranks.within(self.longest, rows) as usize + 64;
            if words.len() < room {
                // Fresh zeros cost nothing until they are touched, and the old words are not needed.
                *words = Vec::new();
                *words = vec![0; room];
            }
        }
        self.refuted[0][..len].fill(0);
        self.full.reserve(self.refuted[0].len());
        self.full.clear(len);
        self.has_started = true;
    }

    /// Visits the rests whose last `rows` rows are at most `cap` long; `at` locates their words in each `refuted`.
    fn visit<S: Simd>(&mut self, pass: &mut Pass<S>, rows: usize, cap: usize, at: [usize; PLANES], line: Line) {
        pass.simd.run(
            #[inline(always)]
            || {
                let family = pass.emitter.family;
                if rows == 0 {
                    // With two rows the second is also the last, and a sheet is one fibre.
                    let tops = self.solve_line(pass, 1, at);
                    return pass.emitter.losses(
                        Line { offset: (line.offset + 1).wrapping_sub(cap as u32), key: 0 },
                        tops,
                        &[cap as u32; 65],
                    );
                }
                self.refuted[rows - 1][0] = 0;
                for length in 0..=cap {
                    if length > 0 {
                        grow(&family.ranks, &mut self.refuted[rows - 1], 1, length, rows - 1);
                    }
                    let skipped = family.ranks.below(length, rows) as usize;
                    let at = std::array::from_fn(|k| if k == 0 || k >= rows { at[k] + skipped } else { 0 });
                    let offset = line.offset + family.ranks.below(length.saturating_sub(1), rows) as u32;
                    let line = Line { offset, key: line.key.wrapping_add(family.keys[family.rows - rows][length]) };
                    match rows {
                        2 => {
                            let tops = self.solve_line(pass, length + 1, at);
                            pass.emitter.losses(line, tops, &pass.lasts);
                        }
                        _ => self.visit(pass, rows - 1, length, at, line),
                    }
                }
            },
        )
    }

    /// Solves the `len` fibres that differ only in their last row, and returns the top lengths at which they lose.
    #[inline(always)]
    fn solve_line<S: Simd>(&mut self, pass: &mut Pass<S>, len: usize, at: [usize; PLANES]) -> u64 {
        let simd = pass.simd;
        let floor = pass.floor;
        let mut refuted_by_last = floor;
        let mut next = 0;
        while next < len && refuted_by_last != u64::MAX {
            let start = next;
            let rest = at[0] + next;
            let mut open = pass.sheet.fibres.window(rest) & !self.full.window(rest) & low_bits(STRIDE.min(len - start));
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
                pass.lasts[top.trailing_zeros() as usize] = (start + lane) as u32;
                settled |= select_unpredictable(top == 0, 0, bit);
                filled |= select_unpredictable(words[0] | top | floor == u64::MAX, bit, 0);
                open ^= bit;
            }
            pass.sheet.fibres.flip(rest, settled);
            pass.sheet.count -= settled.count_ones() as usize;
            self.full.flip(rest, filled);
        }
        if refuted_by_last & pass.diagonal != 0 {
            pass.emitter.diagonal(at[0] + pass.lasts[pass.diagonal.trailing_zeros() as usize] as usize);
        }
        refuted_by_last ^ floor
    }
}

/// The 64 words from `starts` on of each plane.
#[inline(always)]
fn windows<const PLANES: usize>(planes: &mut [Vec<u64>; PLANES], starts: [usize; PLANES]) -> [&mut [u64; 64]; PLANES] {
    let mut pairs = planes.iter_mut().zip(starts);
    std::array::from_fn(
        #[inline(always)]
        |_| pairs.next().and_then(|(words, start)| words[start..].first_chunk_mut()).expect("planes have slack"),
    )
}
