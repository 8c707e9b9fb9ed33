//! Win/loss on long boards. At most one top length of a fibre loses, so the work is one mex for each fibre. A band is
//! 64 top lengths, as the bits of a word.

use std::{ops::Range, sync::Mutex};

use super::{
    bands::{BANDS_IN_FLIGHT, Bands, claim},
    emitter::Emitter,
    many_rows::ManyRows,
    three_rows::ThreeRows,
};
use crate::{
    bits::{Bitmap, Simd, low_bits},
    error::Result,
    kernel::{GoOn, Kernel, Output, Tile, Tuning, Worker, grid::Family},
    table::{Summary, Table},
};

/// The kernel for a family of two to eight rows. Without `keep_losses` it only counts them.
pub fn losses_kernel<'a, S: Simd>(
    simd: S,
    family: Family<'a>,
    keep_losses: bool,
    tuning: &Tuning,
) -> Box<dyn Kernel + 'a> {
    match family.rows {
        2 => Box::new(Strip::<S, ManyRows<1>>::new(simd, family, keep_losses, tuning)),
        3 => Box::new(Strip::<S, ThreeRows>::new(simd, family, keep_losses, tuning)),
        4 => Box::new(Strip::<S, ManyRows<2>>::new(simd, family, keep_losses, tuning)),
        5 => Box::new(Strip::<S, ManyRows<3>>::new(simd, family, keep_losses, tuning)),
        6 => Box::new(Strip::<S, ManyRows<4>>::new(simd, family, keep_losses, tuning)),
        7 => Box::new(Strip::<S, ManyRows<5>>::new(simd, family, keep_losses, tuning)),
        _ => Box::new(Strip::<S, ManyRows<6>>::new(simd, family, keep_losses, tuning)),
    }
}

/// The fibres of one second length that have no loss yet, by the rank of their rest.
pub(super) trait Sheet: Send {
    /// Starts from the first `len` bits of `live`.
    fn new(live: &Bitmap, len: usize) -> Self;

    /// Notes a loss that an earlier run found; `is_diagonal` if its top row is as long as its second.
    fn settle(&mut self, rest: usize, is_diagonal: bool);

    /// Frees the memory of a sheet that has nothing left.
    fn shrink(&mut self);
}

/// What one word has learned from the sheets so far: the top lengths that a bite in the second row refutes.
pub(super) trait Plane: Default + Send {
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
    bands: Bands,
    sheets: Vec<Mutex<Vec<P::Sheet>>>,
    planes: [Mutex<P>; BANDS_IN_FLIGHT],
    /// The rests for which no bite in the top row that also shortens the second reaches a loss.
    live: Mutex<Bitmap>,
}

impl<'a, S: Simd, P: Plane> Strip<'a, S, P> {
    fn new(simd: S, family: Family<'a>, keep_losses: bool, tuning: &Tuning) -> Self {
        // Offsets inside a tile are 32-bit.
        const MOST_FIBRES: u64 = 1 << 30;
        // Up to three rows a sheet is one line, and long chunks would leave other threads nothing to do.
        let least_lines = if family.rows <= 3 { tuning.strip_tile / 64 } else { tuning.strip_tile };
        let share = |second, rows, most: u64| family.ranks.within(second, rows) as f64 / most as f64;
        let bands = Bands::new(&family, 64, |second| {
            share(second, family.rows.saturating_sub(3), least_lines) + share(second, family.rows - 2, MOST_FIBRES)
        });
        let sheets = bands.chunks.iter().map(|_| Mutex::default()).collect();
        Strip { simd, family, keep_losses, bands, sheets, planes: Default::default(), live: Mutex::default() }
    }

    /// Starts the sheet of the next second length; a rest is live there if it was when clipped.
    fn open_sheet(&self, live: &mut Bitmap, second: usize) -> P::Sheet {
        let ranks = &self.family.ranks;
        let rows = self.family.rows - 2;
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
        let ranks = &self.family.ranks;
        let row_count = self.family.rows;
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
        self.bands.tiles(&self.family)
    }

    fn may_need(&self, tile: &Tile, earlier: &Tile) -> bool {
        Bands::may_need(tile, earlier)
    }

    fn other_tables(&self) -> &[&Table] {
        self.family.narrower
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

    fn restore(&self, table: &Table, tiles: &[Tile], done: &mut [bool], go_on: GoOn) -> Result<()> {
        let mut live = claim(&self.live);
        self.bands.restore(tiles, done, &self.sheets, |top, sheets| {
            go_on()?;
            sheets.push(self.open_sheet(&mut live, top));
            if top == 0 { Ok(()) } else { self.replay(table, top, &mut live, sheets) }
        })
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
    fn solve(&mut self, tile: &Tile, _: &Table, output: &mut Output, _: GoOn) -> Result<()> {
        let kernel = self.kernel;
        let emitter = &mut self.emitter;
        let tops = kernel.bands.tops(tile.start);
        let seconds = &kernel.bands.chunks[tile.shape as usize];
        let mut plane = claim(&kernel.planes[tile.start as usize % BANDS_IN_FLIGHT]);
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
        emitter.finish(kernel.simd, output);
        Ok(())
    }
}

/// The bits of a word that are no positions in a sheet, and the bit whose top row is as long as the second.
pub(super) fn floor_and_diagonal(tops: &Range<usize>, second: usize) -> (u64, u64) {
    let floor = low_bits(second.saturating_sub(tops.start)) | !low_bits(tops.len());
    (floor, second.checked_sub(tops.start).map_or(0, |bit| 1 << bit))
}
