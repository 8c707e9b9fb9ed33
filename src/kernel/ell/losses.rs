//! The kernel for Ls: the state that its tiles pass on, and how it is rebuilt from a table.

use std::sync::Mutex;

use smallvec::SmallVec;

use super::{
    finds::Finds,
    legs::Legs,
    lines::LegCarries,
    plane::{Carry, Items, Plane},
    sheets::Pass,
    tiling::{Place, Tiling},
};
use crate::{
    bits::{Bitmap, Simd},
    error::Result,
    kernel::{GoOn, Kernel, LossOutput, Output, Source, Tile, Tuning, Worker, claim, floor, outline_summary, unused},
    position::digest,
    ranking::Outline,
    summary::Summary,
    table::Table,
};

pub struct EllLosses<'a, S> {
    simd: S,
    tiling: Tiling<'a>,
    legs: Legs,
    loss_output: LossOutput,
    /// For each arm, the digest key of each length.
    keys: Vec<Vec<u64>>,
    /// The shape's own bites, by ascending rank.
    options: Vec<([u32; 2], u64)>,
    bands: Vec<Band>,
    /// The rests for which no bite in the top row that also shortens the second reaches a loss.
    live: Plane<Bitmap>,
    /// For each chunk of second lengths and of sections, the fibres of each section that have no loss yet.
    pending: Vec<Vec<Mutex<Vec<Bitmap>>>>,
}

struct Band {
    second_row: Plane<Carry>,
    /// For each chunk of second lengths, the carry of the sheet in hand.
    third_row: Vec<Mutex<Carry>>,
}

impl<'a, S: Simd> EllLosses<'a, S> {
    pub fn new(simd: S, outline: &'a Outline, loss_output: LossOutput, tuning: &Tuning) -> Self {
        let tiling = Tiling::new(outline, tuning);
        let mut options = outline.options(&outline.diagram());
        options.sort_unstable_by_key(|&(_, rank)| rank);
        let mut bands = Vec::new();
        for band in 0..tiling.bands() {
            let second_row = Plane::new(&tiling, tiling.seconds_end(band), Carry::blank());
            bands.push(Band { second_row, third_row: unused(tiling.second_chunks.len()) });
        }
        let mut first_rest = Bitmap::zeros(1);
        first_rest.set(0);
        EllLosses {
            simd,
            legs: Legs::new(outline, tiling.arms),
            loss_output,
            keys: (0..tiling.arms).map(|row| digest::row_keys(row, outline.bound(row))).collect(),
            options,
            bands,
            live: Plane::new(&tiling, outline.bound(1) + 1, first_rest),
            pending: (0..tiling.second_chunks.len()).map(|seconds| unused(tiling.width(seconds))).collect(),
            tiling,
        }
    }

    /// Puts the stored losses of one sheet and one band into the planes.
    fn replay(&self, table: &Table, second: usize, band: usize) -> Result<()> {
        let tiling = &self.tiling;
        let tops = tiling.tops(band);
        let sections = tiling.sections(second);
        let starts: Vec<u64> = (0..=sections).map(|section| tiling.first_fibre(second, section)).collect();
        let mut carries: Vec<_> = (0..sections).map(|section| self.bands[band].second_row.section(section)).collect();
        for top in tops.start.max(second)..tops.end {
            let base = tiling.outline.below(0, top);
            table.scan_losses(base + starts[0]..base + starts[sections], |rank| {
                let section = starts.partition_point(|&start| start <= rank - base) - 1;
                let rest = (rank - base - starts[section]) as usize;
                carries[section].0[rest] |= 1 << (top - tops.start);
                if top == second {
                    self.live.section(section).unset(rest);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Readies the band for the next sheet, or frees what it no longer needs.
    fn finish_section(&self, band: usize, second: usize, section: usize) {
        let plane = &self.bands[band].second_row;
        if second + 1 == self.tiling.seconds_end(band) {
            *plane.section(section) = Carry::default();
        } else if section + 1 == self.tiling.sections(second) {
            plane.advance(&self.tiling, second);
        }
    }

    fn advance_live(&self, second: usize) {
        if second < self.tiling.outline.bound(1) {
            self.live.advance(&self.tiling, second);
        }
    }
}

impl<S: Simd> Kernel for EllLosses<'_, S> {
    fn tiles(&self) -> Vec<Tile> {
        self.tiling.tiles()
    }

    fn rank_end(&self) -> u64 {
        self.tiling.outline.rank_end()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let lower_arms = vec![Carry::default(); self.tiling.arms.saturating_sub(3)];
        Box::new(Scratch { kernel: self, lower_arms, leg_carries: LegCarries::new(&self.legs), finds: Finds::new() })
    }

    fn sources(&self, tile: &Tile, _: usize, name: &mut dyn FnMut(Source)) {
        self.tiling.sources(tile, name);
    }

    fn is_stateful(&self) -> bool {
        true
    }

    /// Starts over from the first chunk of second lengths that has an unfinished tile.
    fn restore(&self, table: &Table, tiles: &[Tile], done: &mut [bool], go_on: GoOn) -> Result<()> {
        let unfinished = tiles.iter().zip(&*done).filter(|(_, done)| !**done);
        let Some(first_chunk) = unfinished.map(|(tile, _)| Place::of(tile).seconds).min() else { return Ok(()) };
        for (tile, done) in tiles.iter().zip(done) {
            *done = Place::of(tile).seconds < first_chunk;
        }
        for second in 0..self.tiling.second_chunks[first_chunk].start {
            for band in (0..self.bands.len()).filter(|&band| second < self.tiling.seconds_end(band)) {
                go_on()?;
                self.replay(table, second, band)?;
                for section in 0..self.tiling.sections(second) {
                    self.finish_section(band, second, section);
                }
            }
            self.advance_live(second);
        }
        Ok(())
    }

    fn describe(&self, _: &Table, summary: &mut Summary) -> Result<()> {
        // The tiles have noted the winning moves.
        outline_summary::name(self.tiling.outline, summary);
        Ok(())
    }
}

struct Scratch<'k, S> {
    kernel: &'k EllLosses<'k, S>,
    /// The carries of the arms from the fourth row on, which start anew in every section.
    lower_arms: Vec<Carry>,
    leg_carries: LegCarries,
    finds: Finds,
}

impl<S: Simd> Worker for Scratch<'_, S> {
    fn solve(&mut self, tile: &Tile, _: &Table, output: &mut Output, go_on: GoOn) -> Result<()> {
        let kernel = self.kernel;
        let tiling = &kernel.tiling;
        let place = Place::of(tile);
        let seconds = tiling.seconds(place);
        let first_fibre = tiling.first_fibre(seconds.start, tiling.section_chunks[place.sections].start);
        self.finds.begin_tile(tiling.tops(place.band), &kernel.keys[0], first_fibre);
        let mut pending = claim(&kernel.pending[place.seconds][place.sections]);
        let mut third_row = claim(&kernel.bands[place.band].third_row[place.seconds]);
        let sections =
            seconds.clone().flat_map(|second| tiling.sections_in(place, second).map(move |section| (second, section)));
        for (number, (second, section)) in sections.enumerate() {
            let len = tiling.section_len(second, section);
            // A section opens in the first band that reaches its second length.
            let is_new = number == pending.len();
            if is_new {
                pending.push(kernel.live.section(section).prefix(len));
            }
            if section == 0 {
                third_row.reset();
            } else {
                third_row.grow(tiling.outline, 3, section);
            }
            self.finds.begin_section(len);
            self.solve_section(place.band, [second, section], &mut third_row, &mut pending[number], go_on)?;
            if is_new {
                self.retire_diagonal_losses(second, section);
            }
            kernel.finish_section(place.band, second, section);
        }
        if place.sections + 1 == tiling.width(place.seconds) {
            *third_row = Carry::default();
        }
        if place.band + 1 == tiling.bands() {
            *pending = Vec::new();
        }
        self.finds.describe(tiling.outline, seconds, &kernel.options, &mut output.summary);
        self.finds.emit(kernel.simd, tiling.outline, kernel.loss_output, output);
        Ok(())
    }
}

impl<S: Simd> Scratch<'_, S> {
    fn solve_section(
        &mut self,
        band: usize,
        [second, section]: [usize; 2],
        third_row: &mut Carry,
        pending: &mut Bitmap,
        go_on: GoOn,
    ) -> Result<()> {
        let EllLosses { simd, tiling, legs, keys, bands, .. } = self.kernel;
        if pending.is_blank() {
            return Ok(());
        }
        let mut second_row = bands[band].second_row.section(section);
        let mut arms: SmallVec<_> = [&mut *second_row, third_row].into_iter().chain(&mut self.lower_arms).collect();
        arms.truncate(tiling.arms - 1);
        let floor = floor(&tiling.tops(band), second);
        let leg_carries = &mut self.leg_carries;
        let pass =
            Pass { simd: *simd, tiling, legs, keys, arms, leg_carries, pending, floor, finds: &mut self.finds, go_on };
        pass.run(second, section)?;
        self.finds.sort_waiting();
        Ok(())
    }

    /// A loss whose top row is as long as its second refutes its rest in every later sheet.
    fn retire_diagonal_losses(&self, second: usize, section: usize) {
        let kernel = self.kernel;
        if second > 0 {
            let mut live = kernel.live.section(section);
            for rest in self.finds.rests_losing_at(second) {
                live.unset(rest);
            }
        }
        if section + 1 == kernel.tiling.sections(second) {
            kernel.advance_live(second);
        }
    }
}
