//! Win/loss on long boards. At most one top length of a fibre loses, so the work is one mex for each fibre. A band is
//! 64 top lengths, as the bits of a word.

use std::sync::Mutex;

use super::{
    bands::Bands,
    emitter::Emitter,
    many_rows::ManyRows,
    plane::{Plane, Sheet},
    three_rows::ThreeRows,
};
use crate::{
    bits::{Bitmap, Simd},
    error::Result,
    kernel::{GoOn, Kernel, LossOutput, Output, Tile, Tuning, Worker, claim, grid::Family},
    table::{Summary, Table},
};

/// The kernel for a family of two to eight rows.
pub fn losses_kernel<'a, S: Simd>(
    simd: S,
    family: Family<'a>,
    output: LossOutput,
    tuning: &Tuning,
) -> Box<dyn Kernel + 'a> {
    match family.rows {
        2 => Box::new(Strip::<S, ManyRows<1>>::new(simd, family, output, tuning)),
        3 => Box::new(Strip::<S, ThreeRows>::new(simd, family, output, tuning)),
        4 => Box::new(Strip::<S, ManyRows<2>>::new(simd, family, output, tuning)),
        5 => Box::new(Strip::<S, ManyRows<3>>::new(simd, family, output, tuning)),
        6 => Box::new(Strip::<S, ManyRows<4>>::new(simd, family, output, tuning)),
        7 => Box::new(Strip::<S, ManyRows<5>>::new(simd, family, output, tuning)),
        _ => Box::new(Strip::<S, ManyRows<6>>::new(simd, family, output, tuning)),
    }
}

struct Strip<'a, S, P: Plane> {
    simd: S,
    family: Family<'a>,
    output: LossOutput,
    bands: Bands,
    sheets: Vec<Mutex<Vec<P::Sheet>>>,
    planes: Vec<Mutex<P>>,
    /// The rests for which no bite in the top row that also shortens the second reaches a loss.
    live: Mutex<Bitmap>,
}

impl<'a, S: Simd, P: Plane> Strip<'a, S, P> {
    fn new(simd: S, family: Family<'a>, output: LossOutput, tuning: &Tuning) -> Self {
        // Offsets inside a tile are 32-bit.
        const MOST_FIBRES: u64 = 1 << 30;
        // Up to three rows a sheet is one line, and long chunks would leave other threads nothing to do.
        let least_lines = if family.rows <= 3 { tuning.strip_tile / 64 } else { tuning.strip_tile };
        let bands = Bands::new(&family, 64, tuning, |second| {
            let lines = family.ranks.within(second, family.rows.saturating_sub(3));
            let fibres = family.ranks.within(second, family.rows - 2);
            lines as f64 / least_lines as f64 + fibres as f64 / MOST_FIBRES as f64
        });
        let sheets = bands.chunks.iter().map(|_| Mutex::default()).collect();
        Strip { simd, family, output, planes: bands.seats(), bands, sheets, live: Mutex::default() }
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
                sheets[second].settle(rest as usize);
                if second == top {
                    sheets[second].retire(rest as usize);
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
        self.bands.may_need(tile, earlier)
    }

    fn other_tables(&self) -> &[&Table] {
        self.family.narrower
    }

    fn rank_end(&self) -> u64 {
        self.family.rank_end()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(Scratch { kernel: self, emitter: Emitter::new(&self.family, self.output) })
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
        let mut plane = claim(&kernel.planes[tile.start as usize % kernel.bands.in_flight]);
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
            for rest in emitter.take_diagonal_rests(second) {
                live.unset(rest);
            }
            sheets.extend(sheet);
        }
        emitter.finish(kernel.simd, output);
        Ok(())
    }
}
