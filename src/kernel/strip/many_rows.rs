//! The plane for any number of rows. Each row keeps, for each rest below it, the word of top lengths that a bite in
//! that row refutes.

use std::hint::select_unpredictable;

use super::{
    Plane, Sheet,
    emitter::{Emitter, Lasts, Line},
    floor_and_diagonal, grow,
};
use crate::bits::{Bitmap, Simd, low_bits};

const MOST_ROWS: usize = 4;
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

    fn settle(&mut self, rest: usize, _: bool) {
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

/// `ROWS` is the number of rows in a rest.
#[derive(Default)]
pub struct ManyRows<const ROWS: usize> {
    /// Entry 0 belongs to the second row; entry `k` to the row that has `k` rows below it.
    refuted: [Vec<u64>; MOST_ROWS],
    /// Which of the second row's words are full.
    full: Bitmap,
    longest: usize,
    has_started: bool,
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

impl<const ROWS: usize> Plane for ManyRows<ROWS> {
    type Sheet = Pending;

    fn reset(&mut self, longest: usize) {
        (self.longest, self.has_started) = (longest, false);
    }

    fn cross<S: Simd>(&mut self, simd: S, first: usize, sheets: &mut [Pending], emitter: &mut Emitter) {
        let ranks = &emitter.family.ranks;
        for (second, sheet) in (first..).zip(sheets) {
            let len = ranks.within(second, ROWS) as usize;
            if self.has_started {
                grow(ranks, &mut self.refuted[0], second, ROWS);
                self.full.append_suffixes(
                    simd,
                    ranks.below(second, ROWS) as usize,
                    ranks.clipped_suffixes(second, ROWS),
                );
            } else if sheet.count > 0 {
                // Sheets that earlier words have emptied add nothing, so the plane is blank up to here.
                for (below, words) in self.refuted[..ROWS.max(1)].iter_mut().enumerate() {
                    let room = ranks.within(self.longest, if below == 0 { ROWS } else { below }) as usize + 64;
                    words.reserve_exact(room.saturating_sub(words.len()));
                    words.resize(room, 0);
                }
                self.refuted[0][..len].fill(0);
                self.full.reserve(self.refuted[0].len());
                self.full.clear(len);
                self.has_started = true;
            }
            if sheet.count > 0 {
                let ((floor, diagonal), line) = (floor_and_diagonal(&emitter.tops, second), emitter.sheet(second));
                let before = self.refuted[0][len - 1];
                let pass = &mut Pass { simd, sheet, emitter, floor, diagonal, lasts: [0; 65] };
                self.visit(pass, ROWS, second, [0; MOST_ROWS], line);
                emitter.even_below_top(before ^ self.refuted[0][len - 1], second);
                sheet.shrink();
            }
        }
    }
}

impl<const ROWS: usize> ManyRows<ROWS> {
    /// Visits the rests whose last `rows` rows are at most `cap` long; `at` locates their words in each `refuted`.
    fn visit<S: Simd>(&mut self, pass: &mut Pass<S>, rows: usize, cap: usize, at: [usize; MOST_ROWS], line: Line) {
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
                        grow(&family.ranks, &mut self.refuted[rows - 1], length, rows - 1);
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
    fn solve_line<S: Simd>(&mut self, pass: &mut Pass<S>, len: usize, at: [usize; MOST_ROWS]) -> u64 {
        let (simd, floor, used) = (pass.simd, pass.floor, ROWS.max(1));
        let (mut refuted_by_last, mut next) = (floor, 0);
        while next < len && refuted_by_last != u64::MAX {
            let (start, rest) = (next, at[0] + next);
            let mut open = pass.sheet.fibres.window(rest) & !self.full.window(rest) & low_bits(STRIDE.min(len - start));
            next += STRIDE;
            if open == 0 {
                continue;
            }
            let planes = windows(&mut self.refuted, at.map(|at| at + start), used);
            for eight in 0..(64 - open.leading_zeros() as usize).div_ceil(8) {
                // The next lines are open at about the same lengths.
                simd.prefetch(planes[0], 8 * (8 * eight + 2 * len));
                for lane in (0..8).step_by(S::LANES / 2).map(|lane| 8 * eight + lane) {
                    let mut union = simd.splat_word(refuted_by_last);
                    for words in &planes[..used] {
                        union = simd.or(union, simd.load_words(&words[lane..]));
                    }
                    open &= !(u64::from(simd.full_words(union)) << lane);
                }
            }
            if open == 0 {
                continue;
            }
            let (mut settled, mut filled) = (0, 0);
            while open != 0 && refuted_by_last != u64::MAX {
                let (lane, bit) = (open.trailing_zeros() as usize, open & open.wrapping_neg());
                let words: [u64; MOST_ROWS] = std::array::from_fn(|k| if k < used { planes[k][lane] } else { 0 });
                let union = words[0] | words[1] | words[2] | words[3] | refuted_by_last;
                let top = !union & union.wrapping_add(1);
                refuted_by_last |= top;
                (0..used).for_each(|k| planes[k][lane] = words[k] | top);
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

/// The 64 words from `starts` on of each of the first `used` planes.
#[inline(always)]
fn windows(planes: &mut [Vec<u64>; MOST_ROWS], starts: [usize; MOST_ROWS], used: usize) -> [&mut [u64]; MOST_ROWS] {
    let [a, b, c, d] = planes;
    let window =
        |words, k: usize| if k < used { &mut <[u64]>::split_at_mut(words, starts[k]).1[..64] } else { &mut [][..] };
    [window(&mut a[..], 0), window(&mut b[..], 1), window(&mut c[..], 2), window(&mut d[..], 3)]
}
