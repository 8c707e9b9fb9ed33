//! The win/loss kernel for long boards of two to six rows. It fills the same tables as the grid kernel.
//!
//! A position is a *top* length, a *second* length and the *rest*. For each second row and rest, a *fibre*, at most
//! one top length loses, so the work is one mex for each fibre. Top lengths go 64 at a time, as the bits of a word.
//! Each word passes through the *sheets*, which are the fibres of one second length, and finds those that lose in it.

mod emitter;
mod many_rows;
mod three_rows;

use std::{
    ops::Range,
    sync::{Mutex, MutexGuard, PoisonError},
};

use self::emitter::Emitter;
use super::{Kernel, Output, Tile, Tuning, Worker, grid::Family};
use crate::{
    bits::{Bitmap, Simd, low_bits},
    error::Result,
    ranking::Ranks,
    table::{Summary, Table},
};

pub const ROW_COUNTS: std::ops::RangeInclusive<usize> = 2..=6;
/// Words that run at once, each a tile behind the one before; so at most this many threads are busy.
pub const WORDS_IN_FLIGHT: usize = 4;

/// The kernel for this family, whose row_count must be in [`ROW_COUNTS`]. Without `keep_losses` it only counts them.
pub fn kernel<'a, S: Simd>(simd: S, family: Family<'a>, keep_losses: bool, tuning: &Tuning) -> Box<dyn Kernel + 'a> {
    use many_rows::ManyRows;
    match family.rows {
        2 => Box::new(Strip::<S, ManyRows<0>>::new(simd, family, keep_losses, tuning)),
        3 => Box::new(Strip::<S, three_rows::ThreeRows>::new(simd, family, keep_losses, tuning)),
        4 => Box::new(Strip::<S, ManyRows<2>>::new(simd, family, keep_losses, tuning)),
        5 => Box::new(Strip::<S, ManyRows<3>>::new(simd, family, keep_losses, tuning)),
        _ => Box::new(Strip::<S, ManyRows<4>>::new(simd, family, keep_losses, tuning)),
    }
}

/// The fibres of one second length that have no loss yet, by the rank of their rest.
trait Sheet: Send {
    /// Starts from the first `len` bits of `live`.
    fn new(live: &Bitmap, len: usize) -> Self;

    /// Notes a loss that an earlier run found; `is_diagonal` if its top row is as long as its second.
    fn settle(&mut self, rest: usize, is_diagonal: bool);

    /// Frees the memory of a sheet that has nothing left.
    fn shrink(&mut self);
}

/// What one word has learned from the sheets so far: the top lengths that a bite in the second row refutes.
trait Plane: Default + Send {
    type Sheet: Sheet;

    /// Forgets everything, for a word whose longest top row is `longest`.
    fn reset(&mut self, longest: usize);

    /// Finds the losses of the sheets from second length `first` on. Every sheet is visited once, in order.
    fn cross<S: Simd>(&mut self, simd: S, first: usize, sheets: &mut [Self::Sheet], emitter: &mut Emitter);
}

struct Strip<'a, S, P: Plane> {
    simd: S,
    family: Family<'a>,
    keep_losses: bool,
    /// The second lengths of each column of tiles.
    chunks: Vec<Range<usize>>,
    sheets: Vec<Mutex<Vec<P::Sheet>>>,
    planes: [Mutex<P>; WORDS_IN_FLIGHT],
    /// The rests for which no bite in the top row that also shortens the second reaches a loss.
    live: Mutex<Bitmap>,
}

/// The layers never let two tiles want the same state.
fn claim<T>(state: &Mutex<T>) -> MutexGuard<'_, T> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a, S: Simd, P: Plane> Strip<'a, S, P> {
    fn new(simd: S, family: Family<'a>, keep_losses: bool, tuning: &Tuning) -> Self {
        // Offsets inside a tile are 32-bit.
        const MOST_FIBRES: u64 = 1 << 30;
        // Up to three rows a sheet is one line, and long chunks would leave other threads nothing to do.
        let least_lines = if family.rows <= 3 { tuning.strip_tile / 16 } else { tuning.strip_tile };
        let (mut chunks, mut start, mut lines, mut fibres) = (Vec::new(), 0, 0, 0);
        for second in 0..=family.lengths.end {
            lines += family.ranks.within(second, family.rows.saturating_sub(3));
            fibres += family.ranks.within(second, family.rows - 2);
            if lines >= least_lines || fibres >= MOST_FIBRES || second == family.lengths.end {
                chunks.push(start..second + 1);
                (start, lines, fibres) = (second + 1, 0, 0);
            }
        }
        let sheets = chunks.iter().map(|_| Mutex::default()).collect();
        Strip { simd, family, keep_losses, chunks, sheets, planes: Default::default(), live: Mutex::default() }
    }

    /// The top lengths of a word.
    fn tops(&self, word: u64) -> Range<usize> {
        let first = self.family.lengths.start + 1 + 64 * word as usize;
        first..(first + 64).min(self.family.lengths.end + 1)
    }

    /// Starts the sheet of the next second length; a rest is live there if it was when clipped.
    fn open_sheet(&self, live: &mut Bitmap, second: usize) -> P::Sheet {
        let (ranks, rows) = (&self.family.ranks, self.family.rows - 2);
        let len = ranks.within(second, rows) as usize;
        live.reserve(len);
        match second {
            0 => live.set(0),
            _ => live.append_suffixes(
                self.simd,
                ranks.below(second, rows) as usize,
                ranks.clipped_suffixes(second, rows),
            ),
        }
        P::Sheet::new(live, len)
    }

    /// Replays the stored losses of one top length, of this family and the narrower ones.
    fn replay(&self, table: &Table, top: usize, live: &mut Bitmap, sheets: &mut [P::Sheet]) -> Result<()> {
        let (ranks, row_count) = (&self.family.ranks, self.family.rows);
        for (rows, table) in (1..).zip(self.family.narrower.iter().copied().chain([table])) {
            table.scan_losses(ranks.below(top - 1, rows)..ranks.below(top, rows), |rank| {
                let mut lengths = ranks.unrank(rank, rows).skip(1).map(|past_first| past_first + 1);
                let second = lengths.next().unwrap_or(0);
                let rest =
                    (1..row_count - 1).rev().zip(lengths).map(|(rows, length)| ranks.below(length, rows)).sum::<u64>();
                sheets[second].settle(rest as usize, second == top);
                if second == top {
                    live.unset(rest as usize);
                }
                Ok(())
            })?;
        }
        sheets.iter_mut().for_each(Sheet::shrink);
        Ok(())
    }
}

impl<S: Simd, P: Plane> Kernel for Strip<'_, S, P> {
    fn tiles(&self) -> Vec<Tile> {
        let (mut tiles, mut first_layer) = (Vec::<Tile>::new(), 0);
        for word in 0..self.family.lengths.len().div_ceil(64) as u64 {
            let (tops, lag) = (self.tops(word), word as u32 % WORDS_IN_FLIGHT as u32);
            if lag == 0 {
                first_layer = tiles.last().map_or(0, |tile| tile.layer + 1);
            }
            for (shape, seconds) in (0..).zip(&self.chunks).take_while(|(_, seconds)| seconds.start < tops.end) {
                let shorter = |second: usize| self.family.ranks.below(second.saturating_sub(1), self.family.rows - 1);
                let len = tops
                    .clone()
                    .map(|top| shorter(seconds.end.min(top + 1)).saturating_sub(shorter(seconds.start)))
                    .sum();
                tiles.push(Tile { layer: first_layer + lag + shape, len, start: word, shape });
            }
        }
        tiles
    }

    fn rank_end(&self) -> u64 {
        self.family.rank_end()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(Scratch { kernel: self, emitter: Emitter::new(&self.family, self.keep_losses) })
    }

    fn is_stateful(&self) -> bool {
        true
    }

    fn restore(&self, table: &Table, tiles: &[Tile], done: &mut [bool]) -> Result<()> {
        let Some(word) = tiles.iter().zip(&*done).filter(|(_, done)| !**done).map(|(tile, _)| tile.start).min() else {
            return Ok(());
        };
        tiles.iter().zip(done).for_each(|(tile, done)| *done = tile.start < word);
        let mut live = claim(&self.live);
        let mut sheets = vec![self.open_sheet(&mut live, 0)];
        for top in 1..self.tops(word).start {
            sheets.push(self.open_sheet(&mut live, top));
            self.replay(table, top, &mut live, &mut sheets)?;
        }
        let mut sheets = sheets.into_iter();
        for (chunk, seconds) in self.sheets.iter().zip(&self.chunks) {
            claim(chunk).extend(sheets.by_ref().take(seconds.len()));
        }
        Ok(())
    }

    fn describe(&self, _: &Table, _: &mut Summary) -> Result<()> {
        Ok(())
    }
}

struct Scratch<'k, S, P: Plane> {
    kernel: &'k Strip<'k, S, P>,
    emitter: Emitter<'k>,
}

impl<S: Simd, P: Plane> Worker for Scratch<'_, S, P> {
    fn solve(&mut self, tile: &Tile, _: &Table, output: &mut Output) -> Result<()> {
        let (kernel, emitter) = (self.kernel, &mut self.emitter);
        let (tops, seconds) = (kernel.tops(tile.start), &kernel.chunks[tile.shape as usize]);
        let mut plane = claim(&kernel.planes[tile.start as usize % WORDS_IN_FLIGHT]);
        let mut sheets = claim(&kernel.sheets[tile.shape as usize]);
        if tile.shape == 0 {
            plane.reset(tops.end - 1);
        }
        emitter.begin(tops.clone(), seconds.start);
        plane.cross(kernel.simd, seconds.start, &mut sheets, emitter);
        // A sheet opens in the word that holds its second length, once the sheet before has had its diagonal losses.
        for second in seconds.start + sheets.len()..seconds.end.min(tops.end) {
            let mut live = claim(&kernel.live);
            let mut sheet = [kernel.open_sheet(&mut live, second)];
            plane.cross(kernel.simd, second, &mut sheet, emitter);
            emitter.take_diagonal_rests(second).for_each(|rest| live.unset(rest));
            sheets.extend(sheet);
        }
        kernel.simd.run(
            #[inline(always)]
            || emitter.finish(output),
        );
        Ok(())
    }
}

/// The bits of a word that are no positions in a sheet, and the bit whose top row is as long as the second.
fn floor_and_diagonal(tops: &Range<usize>, second: usize) -> (u64, u64) {
    let floor = low_bits(second.saturating_sub(tops.start)) | !low_bits(tops.len());
    (floor, second.checked_sub(tops.start).map_or(0, |bit| 1 << bit))
}

/// Extends words over the rests shorter than `length` to those of that length, each taking the word of itself clipped.
#[inline(always)]
fn grow(ranks: &Ranks, words: &mut [u64], length: usize, rows: usize) {
    let end = ranks.below(length, rows) as usize;
    let mut at = end;
    for &len in ranks.clipped_suffixes(length, rows).iter().rev() {
        match len {
            1 => words[at] = words[end - 1],
            _ => words.copy_within(end - len as usize..end, at),
        }
        at += len as usize;
    }
}
