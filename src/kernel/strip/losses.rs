//! Win/loss on long boards. At most one top length of a fibre loses, so the work is one mex for each fibre. A band is
//! 64 top lengths, as the bits of a word.

use std::sync::Mutex;

use super::{
    bands::{Bands, Place},
    emitter::Emitter,
    many_rows::ManyRows,
    plane::{Plane, Sheet},
    three_rows::ThreeRows,
};
use crate::{
    bits::{Bitmap, Simd},
    error::Result,
    kernel::{GoOn, Kernel, LossOutput, Output, Source, Tile, Tuning, Worker, claim, grid::Family, unused},
    summary::Summary,
    table::Table,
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
    /// By chunk and sector.
    sheets: Vec<Vec<Mutex<Vec<P::Sheet>>>>,
    /// By sector, and then one for each band in flight.
    planes: Vec<Vec<Mutex<P>>>,
    /// One for each sheet in flight of each band in flight.
    carries: Vec<Vec<Mutex<P::Carries>>>,
    /// By sector, the rests for which no bite in the top row that also shortens the second reaches a loss.
    live: Vec<Mutex<Bitmap>>,
}

fn bands_of(family: &Family, tuning: &Tuning) -> Bands {
    // Offsets inside a tile are 32-bit.
    const MOST_FIBRES: u64 = 1 << 30;
    // Up to three rows a sheet is one line, and long chunks would leave other threads nothing to do.
    let least_lines = if family.rows <= 3 { tuning.strip_tile / 64 } else { tuning.strip_tile } as f64;
    let bands = Bands::new(family, 64, tuning, |second| {
        let lines = family.ranks.within(second, family.rows.saturating_sub(3));
        let fibres = family.ranks.within(second, family.rows - 2);
        lines as f64 / least_lines + fibres as f64 / MOST_FIBRES as f64
    });
    match family.rows {
        ..=3 => bands,
        rows => bands.with_sectors(family, tuning, |third| family.ranks.within(third, rows - 4) as f64 / least_lines),
    }
}

impl<'a, S: Simd, P: Plane> Strip<'a, S, P> {
    fn new(simd: S, family: Family<'a>, output: LossOutput, tuning: &Tuning) -> Self {
        let bands = bands_of(&family, tuning);
        Strip {
            simd,
            family,
            output,
            sheets: (0..bands.chunks.len()).map(|chunk| unused(bands.sectors_in(chunk))).collect(),
            planes: bands.sectors.iter().map(|_| unused(bands.in_flight)).collect(),
            carries: (0..bands.in_flight).map(|_| unused(bands.in_flight)).collect(),
            live: unused(bands.sectors.len()),
            bands,
        }
    }

    /// Starts one sector of the sheet of the next second length; a rest is live there if it was when clipped.
    fn open_sheet(&self, second: usize, number: usize) -> P::Sheet {
        let ranks = &self.family.ranks;
        let sector = &self.bands.sectors[number];
        let len = sector.len_under(ranks, second);
        let mut live = claim(&self.live[number]);
        live.reserve(len);
        if second == 0 {
            live.set(0);
        } else if let Some(growth) = sector.growth(ranks, second) {
            live.append_suffixes(self.simd, growth.end, growth.suffixes);
        }
        P::Sheet::new(&live, len)
    }

    /// Once a sheet has had its diagonal losses: starts the live rests of any sector that begins in the next sheet.
    fn pass_on_live(&self, second: usize) {
        if let Some(next) = self.bands.sector_beginning_at(second + 1) {
            let section = self.bands.sectors[next - 1].last_section(&self.family.ranks);
            claim(&self.live[next]).assign_range(&claim(&self.live[next - 1]), section);
        }
    }

    /// Replays the stored losses of one top length, of this family and the narrower ones.
    fn replay(&self, table: &Table, top: usize, sheets: &mut [Vec<P::Sheet>]) -> Result<()> {
        let ranks = &self.family.ranks;
        let sectors = &self.bands.sectors;
        let row_count = self.family.rows;
        for (rows, table) in (1..).zip(self.family.narrower.iter().copied().chain([table])) {
            table.scan_losses(ranks.below(top - 1, rows)..ranks.below(top, rows), |rank| {
                let mut lengths = ranks.unrank(rank, rows).skip(1).map(|past_first| past_first + 1);
                let second = lengths.next().unwrap_or(0);
                let rest: usize = (1..row_count - 1)
                    .rev()
                    .zip(lengths)
                    .map(|(rows, length)| ranks.below(length, rows) as usize)
                    .sum();
                let sector = sectors.partition_point(|sector| sector.first_rest <= rest) - 1;
                let place = rest - sectors[sector].first_rest;
                sheets[second][sector].settle(place);
                if second == top {
                    sheets[second][sector].retire(place);
                    claim(&self.live[sector]).unset(place);
                }
                Ok(())
            })?;
        }
        sheets.iter_mut().flatten().for_each(Sheet::shrink);
        Ok(())
    }
}

impl<S: Simd, P: Plane> Kernel for Strip<'_, S, P> {
    fn tiles(&self) -> Vec<Tile> {
        self.bands.tiles(&self.family)
    }

    fn sources(&self, tile: &Tile, _: usize, name: &mut dyn FnMut(Source)) {
        self.bands.sources(tile, name);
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
        let restored = self.bands.restore(tiles, done, |top, sheets| {
            go_on()?;
            let sectors = 0..self.bands.sectors_under(top).len();
            sheets.push(sectors.map(|sector| self.open_sheet(top, sector)).collect());
            if top > 0 {
                self.replay(table, top, sheets)?;
            }
            self.pass_on_live(top);
            Ok(())
        })?;
        for (chunk, sheets) in self.sheets.iter().zip(restored) {
            for (place, sector) in sheets.into_iter().flat_map(|sectors| chunk.iter().zip(sectors)) {
                claim(place).push(sector);
            }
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
    fn solve(&mut self, tile: &Tile, _: &Table, output: &mut Output, _: GoOn) -> Result<()> {
        let kernel = self.kernel;
        let bands = &kernel.bands;
        let emitter = &mut self.emitter;
        let Place { band, chunk, sector: number } = Place::of(tile);
        let tops = bands.tops(band);
        let seconds = bands.chunks[chunk].start..bands.chunks[chunk].end.min(tops.end);
        let sector = bands.sectors[number];
        let seat = band % bands.in_flight;
        let mut plane = claim(&kernel.planes[number][seat]);
        let mut carries = claim(&kernel.carries[seat][chunk % bands.in_flight]);
        let mut sheets = claim(&kernel.sheets[chunk][number]);
        if chunk == 0 {
            plane.reset(tops.end - 1);
        }
        emitter.begin(tops.clone(), seconds.start, sector);
        plane.cross(kernel.simd, seconds.start, &mut sheets, &mut carries, emitter);
        // A sheet opens in the band that holds its second length, once the sheet before has had its diagonal losses.
        for second in seconds.start + sheets.len()..seconds.end {
            let mut sheet = [kernel.open_sheet(second, number)];
            plane.cross(kernel.simd, second, &mut sheet, &mut carries, emitter);
            for rest in emitter.take_diagonal_rests(second) {
                claim(&kernel.live[number]).unset(rest);
            }
            if sector.ends_sheet(second) {
                kernel.pass_on_live(second);
            }
            sheets.extend(sheet);
        }
        if seconds.end == sector.thirds_end && seconds.end < tops.end {
            let ranks = &kernel.family.ranks;
            let mut next = claim(&kernel.planes[number + 1][seat]);
            next.reset(tops.end - 1);
            next.continue_from(&plane, sector.last_section(ranks), ranks, bands.sectors[number + 1]);
        }
        emitter.finish(kernel.simd, output);
        Ok(())
    }
}
