//! Grundy values on long boards. Each row keeps the set of values that a bite in it reaches, for each setting of the
//! rows below. A position's value is the first gap in the union of its rows' sets, and is then added to each.

use std::ops::Range;

use super::{
    carry::{append_suffixes, make_room},
    cut::cut_for_values,
    families::{self, Families},
    relay::Relay,
    value_line::{MOST_TOPS, Top, ValueLine, chunks_for, insert},
    wavefront::{Place, Section, Wavefront},
};
use crate::{
    bits::{Chunk, Simd},
    error::{Error, Result},
    kernel::{GoOn, Kernel, Output, Source, Tile, Tuning, Worker, grid::Family},
    position::digest,
    ranking::{Outline, Ranks},
    summary::{BoardRecord, Counts, Summary},
    table::Table,
};

pub const MOST_ROWS: usize = 6;

/// One set of values for each rest.
#[derive(Default)]
struct Sets {
    chunks: Vec<Chunk>,
    stride: usize,
}

impl Sets {
    #[inline(always)]
    fn insert(&mut self, rest: usize, value: u32) {
        insert(&mut self.chunks[rest * self.stride..], value as usize);
    }
}

pub struct FibreValues<'a, S> {
    simd: S,
    family: Family<'a>,
    families: Families<'a>,
    wavefront: Wavefront,
    /// From band to band, for each section of a chunk: the values that a bite in the top row reaches.
    sections: Relay<usize, Vec<Sets>>,
    /// From second length to second length, for each top length of a band.
    tops: Relay<usize, Vec<Top>>,
    /// The values reached by a bite in the top row that shortens the second row too. A section starts from these.
    diagonal: Relay<(), Sets>,
}

/// One band's visit to one section.
struct Visit<'v> {
    section: Section,
    sets: &'v mut Sets,
    /// Present if the shortest top row is as long as the second.
    diagonal: Option<&'v mut Sets>,
    /// The tops that are at least as long as the second row, and their lengths.
    tops: &'v mut [Top],
    lengths: Range<usize>,
    /// The chunks in each of their sets.
    stride: usize,
}

/// Gives the settings under a row that has grown to `length` the sets of themselves clipped.
fn lengthen(ranks: &Ranks, sets: &mut [Chunk], length: usize, rows_below: usize, stride: usize) {
    if length > 0 {
        let end = ranks.below(length, rows_below) as usize;
        append_suffixes(sets, end, ranks.clipped_suffixes(length, rows_below), stride);
    }
}

/// Makes room for `len` of the `most` chunks that `sets` will ever have. Aligned memory cannot grow in place, and smaller
/// steps would leave the heap full of holes.
fn reserve_by_halves(sets: &mut Vec<Chunk>, len: usize, most: usize) {
    let capacity = most >> (most / len).ilog2();
    sets.reserve_exact(capacity.saturating_sub(sets.len()));
}

impl<'a, S: Simd> FibreValues<'a, S> {
    /// For a family of two to [`MOST_ROWS`] rows.
    pub fn new(simd: S, family: Family<'a>, tuning: &Tuning) -> Self {
        let Family { rows, ref lengths, narrower, .. } = family;
        let board = Outline::of_rows(vec![lengths.end; rows]);
        let cut = cut_for_values(&board, lengths.start, tuning);
        let diagonal = Relay::new();
        diagonal.pass((), Sets { chunks: Vec::new(), stride: chunks_for(rows * lengths.end) });
        FibreValues {
            simd,
            families: Families::new(lengths.clone(), narrower),
            wavefront: Wavefront::new(board.into(), lengths.start, cut),
            family,
            sections: Relay::new(),
            tops: Relay::new(),
            diagonal,
        }
    }

    fn open_section(&self, diagonal: &mut Sets, second: usize) -> Sets {
        let Family { ranks, rows, lengths, .. } = &self.family;
        let rests = ranks.within(second, rows - 2) as usize;
        let stride = chunks_for(lengths.end + (rows - 1) * second);
        make_room(&mut diagonal.chunks, rests * diagonal.stride);
        lengthen(ranks, &mut diagonal.chunks, second, rows - 2, diagonal.stride);
        let mut chunks = Vec::with_capacity(rests * stride);
        for set in diagonal.chunks.chunks(diagonal.stride).take(rests) {
            chunks.extend_from_slice(&set[..stride]);
        }
        Sets { chunks, stride }
    }

    /// The tops of a band, with room for second rows up to `longest`. No tile of a stored band needs any.
    fn take_tops(&self, band: usize, longest: usize, stride: usize) -> Vec<Top> {
        let Family { ranks, rows, .. } = &self.family;
        let count = if self.wavefront.is_stored(band) { 0 } else { self.wavefront.bands[band].len() };
        let mut tops = self.tops.take(band).unwrap_or_default();
        tops.resize_with(count, Top::default);
        for Top { reached, line } in &mut tops {
            make_room(line, longest + 1);
            reached.resize_with(rows - 1, Vec::new);
            for (rows_below, sets) in reached.iter_mut().enumerate() {
                let len = |second| ranks.within(second, rows_below) as usize * stride;
                reserve_by_halves(sets, len(longest), len(self.wavefront.seconds_end(band) - 1));
                make_room(sets, len(longest));
            }
        }
        tops
    }

    /// Takes one band through the sections of a tile. `settle` adds the values of each to its sets.
    fn cross(&self, place: Place, mut settle: impl FnMut(Visit) -> Result<()>) -> Result<()> {
        let Family { ranks, rows, .. } = &self.family;
        let band = &self.wavefront.bands[place.band];
        let [_, last] = self.wavefront.outer_sections(place);
        let stride = chunks_for(rows * (band.end - 1));
        let mut tops = self.take_tops(place.band, last.second, stride);
        let mut sections = self.sections.take(place.seconds).unwrap_or_default();
        let mut diagonal = None;
        for (number, section) in self.wavefront.sections(place).enumerate() {
            let second = section.second;
            // A section opens in the band that has its second length.
            if number == sections.len() {
                let diagonal = diagonal.get_or_insert_with(|| self.diagonal.take(()).unwrap_or_default());
                sections.push(self.open_section(diagonal, second));
            }
            let lengths = band.start.max(second)..band.end;
            let tops = tops.get_mut(lengths.start - band.start..).unwrap_or_default();
            for top in &mut *tops {
                lengthen(ranks, &mut top.reached[rows - 2], second, rows - 2, stride);
            }
            let diagonal = diagonal.as_mut().filter(|_| second > 0);
            settle(Visit { section, sets: &mut sections[number], diagonal, tops, lengths, stride })?;
        }
        if let Some(diagonal) = diagonal {
            self.diagonal.pass((), diagonal);
        }
        if last.second + 1 < self.wavefront.seconds_end(place.band) {
            self.tops.pass(place.band, tops);
        }
        if place.band + 1 < self.wavefront.bands.len() {
            self.sections.pass(place.seconds, sections);
        }
        Ok(())
    }

    /// Adds the stored values of one section in the family of `rows` rows.
    fn replay_family(&self, visit: &mut Visit, rows: usize, table: &Table) -> Result<()> {
        let second = visit.section.second;
        let fibres = families::fibres_in(&self.wavefront, rows, [visit.section; 2], 0);
        let places = self.families.places(&self.wavefront, rows);
        for (index, top) in visit.lengths.clone().enumerate() {
            let start = families::top_rank(&self.wavefront.outline, rows, top) + fibres.start;
            table.scan_values(start..start + (fibres.end - fibres.start), |rank, value| {
                if value as usize >= top + (rows - 1) * second {
                    return Err(Error::damaged(&table.file_of(rank), "it holds an impossible value"));
                }
                let rest = places[(rank - start) as usize] as usize;
                visit.sets.insert(rest, value);
                if let Some(diagonal) = visit.diagonal.as_mut().filter(|_| top == second) {
                    diagonal.insert(rest, value);
                }
                if let Some(second_row) = visit.tops.get_mut(index).and_then(|top| top.reached.last_mut()) {
                    insert(&mut second_row[rest * visit.stride..], value as usize);
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}

impl<S: Simd> Kernel for FibreValues<'_, S> {
    fn tiles(&self) -> Vec<Tile> {
        self.wavefront
            .tiles(|sections, segment| families::fibres_in(&self.wavefront, self.family.rows, sections, segment))
    }

    fn rank_end(&self) -> u64 {
        self.family.rank_end()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(Scratch { kernel: self, values: vec![Vec::new(); MOST_TOPS] })
    }

    fn sources(&self, tile: &Tile, _: usize, name: &mut dyn FnMut(Source)) {
        self.wavefront.sources(tile, name);
    }

    fn other_tables(&self) -> &[&Table] {
        self.family.narrower
    }

    fn is_stateful(&self) -> bool {
        true
    }

    fn replay(&self, tile: &Tile, table: &Table) -> Result<()> {
        self.cross(self.wavefront.place(tile), |mut visit| {
            self.families.tables(table).try_for_each(|(rows, table)| self.replay_family(&mut visit, rows, table))
        })
    }

    fn describe(&self, _: &Table, _: &mut Summary) -> Result<()> {
        Ok(())
    }
}

struct Scratch<'k, S> {
    kernel: &'k FibreValues<'k, S>,
    /// For each top length, the tile's values in rank order.
    values: Vec<Vec<u32>>,
}

impl<S: Simd> Worker for Scratch<'_, S> {
    fn solve(&mut self, tile: &Tile, table: &Table, output: &mut Output, go_on: GoOn) -> Result<()> {
        let FibreValues { simd, family, wavefront, .. } = self.kernel;
        let place = wavefront.place(tile);
        if wavefront.is_stored(place.band) {
            return self.kernel.replay(tile, table);
        }
        let band = &wavefront.bands[place.band];
        self.values.iter_mut().for_each(Vec::clear);
        self.kernel.cross(place, |visit| {
            go_on()?;
            let second = visit.section.second;
            let is_on_diagonal = visit.diagonal.is_some();
            let values = &mut self.values[visit.lengths.start - band.start..];
            let rows = [second; MOST_ROWS];
            let mut pass = Pass { simd: *simd, family, visit, values, rows, summary: &mut output.summary };
            pass.solve_below(family.rows - 2, second, [0; MOST_ROWS]);
            if let Some(&grundy) = values[0].last().filter(|_| is_on_diagonal && second >= family.rows) {
                let sides = vec![family.rows as u32, second as u32];
                output.summary.openings.push(BoardRecord { sides, grundy: Some(grundy), cells: Vec::new() });
            }
            Ok(())
        })?;
        let first_fibre = families::fibres_in(wavefront, family.rows, wavefront.outer_sections(place), 0).start;
        simd.run(
            #[inline(always)]
            || {
                for (top, values) in band.clone().zip(&self.values) {
                    output.blocks.push_values(family.ranks.below(top - 1, family.rows) + first_fibre, values);
                }
            },
        );
        Ok(())
    }
}

/// Solves one visit.
struct Pass<'p, 'v, S> {
    simd: S,
    family: &'p Family<'p>,
    visit: Visit<'v>,
    values: &'p mut [Vec<u32>],
    /// The lengths of the rows under the top, by the number of rows below each.
    rows: [usize; MOST_ROWS],
    summary: &'p mut Summary,
}

impl<S: Simd> Pass<'_, '_, S> {
    /// Solves every setting of the last `below` rows, under a row of this length. `starts` locates the first setting
    /// among the sets of each row.
    fn solve_below(&mut self, below: usize, length: usize, starts: [usize; MOST_ROWS]) {
        let ranks = &self.family.ranks;
        let stride = self.visit.stride;
        self.rows[below] = length;
        // With two rows the second is also the last, and a line is one fibre.
        let Some(next_below) = below.checked_sub(1) else { return self.solve_line(length..length + 1, starts) };
        for top in &mut *self.visit.tops {
            top.reached[next_below][..stride].fill(Chunk::default());
        }
        if next_below == 0 {
            return self.solve_line(0..length + 1, starts);
        }
        for next in 0..=length {
            for top in &mut *self.visit.tops {
                lengthen(ranks, &mut top.reached[next_below], next, next_below, stride);
            }
            let skipped = ranks.below(next, below) as usize;
            let starts = std::array::from_fn(|row| if row >= below { starts[row] + skipped } else { 0 });
            self.solve_below(next_below, next, starts);
        }
    }

    fn solve_line(&mut self, lasts: Range<usize>, starts: [usize; MOST_ROWS]) {
        let Visit { sets, diagonal, tops, lengths, stride, .. } = &mut self.visit;
        let lower_rows = self.family.rows - 1;
        let len = lasts.len();
        let rest = starts[lower_rows - 1];
        let line = ValueLine {
            fibres: &mut sets.chunks[rest * sets.stride..],
            fibre_stride: sets.stride,
            tops,
            stride: *stride,
            starts: &starts[..lower_rows],
            len,
            cells: lengths.end - 1 + self.rows[1..lower_rows].iter().sum::<usize>() + lasts.start,
        };
        line.solve(self.simd);
        if let Some(diagonal) = diagonal {
            for (rest, &value) in (rest..).zip(&tops[0].line[..len]) {
                diagonal.insert(rest, value);
            }
        }
        // An empty last row puts a position in a narrower family.
        let skipped = usize::from(lasts.start == 0);
        for index in 0..self.visit.tops.len() {
            let values = &self.visit.tops[index].line[skipped..len];
            self.values[index].extend_from_slice(values);
            if values.contains(&0) {
                self.rows[0] = lasts.start + skipped + values.iter().take_while(|&&value| value > 0).count();
                self.record_loss(self.visit.lengths.start + index);
            }
        }
    }

    fn record_loss(&mut self, top: usize) {
        let rows = self.family.rows;
        let lower = self.rows[..self.family.rows - 1].iter().rev().copied();
        let key = self.family.key(0, [top].into_iter().chain(lower.clone()).map(|length| length - 1));
        self.summary.add_counts(Counts::new(top, 1, digest::of_loss(key)));
        let full_rows = 1 + lower.clone().take_while(|&length| length == top).count();
        let last = self.rows[0];
        if top >= rows && lower.skip(full_rows - 1).all(|length| length == last) {
            let sides = vec![rows as u32, top as u32];
            let cell = vec![full_rows as u32, last as u32];
            self.summary.openings.push(BoardRecord { sides, grundy: None, cells: vec![cell] });
        }
    }
}
