//! The plane for any number of rows. Each row keeps, for each rest below it, the word of top lengths that a bite in
//! that row refutes.

use super::{Emitter, Plane, Sheet, emitter::Line, floor_and_diagonal, grow};
use crate::bits::{Bitmap, Simd, low_bits, ones};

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
                    let room = ranks.within(self.longest, if below == 0 { ROWS } else { below }) as usize + STRIDE;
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
                self.visit(&mut Pass { simd, sheet, emitter, floor, diagonal }, ROWS, second, [0; MOST_ROWS], line);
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
                    return self.solve_line(pass, 1, at, line, cap > 0);
                }
                self.refuted[rows - 1][0] = 0;
                for length in 0..=cap {
                    if length > 0 {
                        grow(&family.ranks, &mut self.refuted[rows - 1], length, rows - 1);
                    }
                    let skipped = family.ranks.below(length, rows) as usize;
                    let at = std::array::from_fn(|k| if k == 0 || k >= rows { at[k] + skipped } else { 0 });
                    let offset = line.offset + family.ranks.below(length.saturating_sub(1), rows) as u32;
                    let line = Line { offset, key: line.key.wrapping_add(family.keys[family.width - rows][length]) };
                    match rows {
                        2 => self.solve_line(pass, length + 1, at, line, true),
                        _ => self.visit(pass, rows - 1, length, at, line),
                    }
                }
            },
        )
    }

    /// Solves the `len` fibres that differ only in their last row. With two rows there is no such row, and `len` is 1.
    #[inline(always)]
    fn solve_line<S: Simd>(
        &mut self,
        pass: &mut Pass<S>,
        len: usize,
        at: [usize; MOST_ROWS],
        line: Line,
        is_in_family: bool,
    ) {
        let (simd, family, planes) = (pass.simd, pass.emitter.family, ROWS.max(1));
        let last_keys = if ROWS == 0 { &[0][..] } else { &family.keys[family.width - 1] };
        let mut refuted_by_last = pass.floor;
        for start in (0..len).step_by(STRIDE) {
            let rest = at[0] + start;
            let mut open = pass.sheet.fibres.window(rest) & !self.full.window(rest) & low_bits(STRIDE.min(len - start));
            if open == 0 {
                continue;
            }
            let (mut blocked, lanes) = (0, S::LANES / 2);
            for lane in (0..STRIDE).step_by(lanes) {
                let mut union = simd.splat_word(refuted_by_last);
                for (words, at) in self.refuted[..planes].iter().zip(at) {
                    union = simd.or(union, simd.load_words(&words[at + start..][..STRIDE][lane..]));
                }
                blocked |= u64::from(simd.full_words(union)) << lane;
            }
            open &= !blocked;
            let (mut settled, mut filled) = (0, 0);
            for lane in ones(open) {
                let last = start + lane;
                let union = (0..planes).fold(refuted_by_last, |union, k| union | self.refuted[k][at[k] + last]);
                let top = !union & union.wrapping_add(1);
                if top == 0 {
                    continue;
                }
                refuted_by_last |= top;
                (0..planes).for_each(|k| self.refuted[k][at[k] + last] |= top);
                settled |= 1 << lane;
                filled |= u64::from(self.refuted[0][rest + lane] | pass.floor == u64::MAX) << lane;
                if is_in_family && (last > 0 || ROWS == 0) {
                    let offset = line.offset + last.saturating_sub(1) as u32;
                    pass.emitter.loss(top, offset, line.key.wrapping_add(last_keys[last]));
                }
                if top == pass.diagonal {
                    pass.emitter.diagonal(rest + lane);
                }
            }
            if settled != 0 {
                pass.sheet.fibres.flip(rest, settled);
                pass.sheet.count -= settled.count_ones() as usize;
                self.full.flip(rest, filled);
            }
            if refuted_by_last == u64::MAX {
                return;
            }
        }
    }
}
