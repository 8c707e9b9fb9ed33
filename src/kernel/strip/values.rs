//! Grundy values on long boards. Each row keeps the set of values that a bite in it reaches, for each setting of the
//! rows below. A position's value is the first gap in the union of its rows' sets, and is then added to each.

use std::{ops::Range, sync::Mutex};

use super::{
    bands::{Bands, Place, section_start},
    sector::Growth,
    value_line::{MOST_TOPS, Top, ValueLine, chunks_for, insert},
};
use crate::{
    bits::{Chunk, Simd},
    error::{Error, Result},
    kernel::{GoOn, Kernel, Output, Source, Tile, Tuning, Worker, claim, grid::Family, unused},
    position::digest,
    summary::{BoardRecord, Counts, Summary},
    table::Table,
};

const MOST_ROWS: usize = 6;

/// A longer band fetches each fibre's set less often, but its own sets must stay in the cache.
pub fn tops_in_band(rows: usize) -> usize {
    if rows <= 3 { MOST_TOPS } else { 4 }
}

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

pub struct StripValues<'a, S> {
    simd: S,
    family: Family<'a>,
    bands: Bands,
    /// For each fibre, the values that a bite in the top row reaches.
    sheets: Vec<Mutex<Vec<Sets>>>,
    tops: Vec<Mutex<Vec<Top>>>,
    /// The values reached by a bite in the top row that shortens the second row too. A sheet starts from these.
    diagonal: Mutex<Sets>,
}

impl<'a, S: Simd> StripValues<'a, S> {
    /// For a family of two to six rows.
    pub fn new(simd: S, family: Family<'a>, tuning: &Tuning) -> Self {
        const LEAST_CHUNKS: u64 = 16;
        let fibres = |second, rows| family.ranks.within(second, rows);
        let in_chunk = tuning
            .strip_value_tile
            .min(fibres(family.lengths.end, family.rows - 1) / LEAST_CHUNKS)
            .max(tuning.strip_value_tile / 32);
        let bands = Bands::new(&family, tops_in_band(family.rows), tuning, |second| {
            fibres(second, family.rows - 2) as f64 / in_chunk as f64
        });
        let tops = unused(bands.in_flight);
        let sheets = unused(bands.chunks.len());
        let diagonal = Mutex::new(Sets { chunks: Vec::new(), stride: chunks_for(family.rows * family.lengths.end) });
        StripValues { simd, family, bands, sheets, tops, diagonal }
    }

    fn open_sheet(&self, diagonal: &mut Sets, second: usize) -> Sets {
        let Family { ranks, rows, lengths, .. } = &self.family;
        let rests = ranks.within(second, rows - 2) as usize;
        let stride = chunks_for(lengths.end + (rows - 1) * second);
        diagonal.chunks.resize(rests * diagonal.stride, Chunk::default());
        if second > 0 {
            Growth::to(ranks, second, rows - 2).apply(&mut diagonal.chunks, diagonal.stride);
        }
        let mut chunks = Vec::with_capacity(rests * stride);
        for set in diagonal.chunks.chunks(diagonal.stride) {
            chunks.extend_from_slice(&set[..stride]);
        }
        Sets { chunks, stride }
    }

    /// Replays the stored values of one top length in the family of `rows` rows.
    fn replay(&self, table: &Table, rows: usize, top: usize, diagonal: &mut Sets, sheets: &mut [Sets]) -> Result<()> {
        let ranks = &self.family.ranks;
        let rest_rows = self.family.rows - 2;
        let mut past_first = vec![0; rows];
        past_first[0] = top - 1;
        table.scan_values(ranks.below(top - 1, rows)..ranks.below(top, rows), |_, value| {
            let second = past_first.get(1).map_or(0, |length| length + 1);
            let rest = past_first
                .iter()
                .skip(2)
                .enumerate()
                .map(|(row, length)| ranks.below(length + 1, rest_rows - row) as usize)
                .sum();
            if value as usize >= top + (rows - 1) * second {
                return Err(Error::damaged(
                    &table.file_of(ranks.rank(&past_first, rows)),
                    "it holds an impossible value",
                ));
            }
            sheets[second].insert(rest, value);
            if second == top {
                diagonal.insert(rest, value);
            }
            ranks.advance(&mut past_first);
            Ok(())
        })
    }
}

impl<S: Simd> Kernel for StripValues<'_, S> {
    fn tiles(&self) -> Vec<Tile> {
        self.bands.tiles(&self.family)
    }

    fn rank_end(&self) -> u64 {
        self.family.rank_end()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(Scratch { kernel: self, values: vec![Vec::new(); MOST_TOPS] })
    }

    fn sources(&self, tile: &Tile, _: usize, name: &mut dyn FnMut(Source)) {
        self.bands.sources(tile, name);
    }

    fn other_tables(&self) -> &[&Table] {
        self.family.narrower
    }

    fn is_stateful(&self) -> bool {
        true
    }

    fn restore(&self, table: &Table, tiles: &[Tile], done: &mut [bool], go_on: GoOn) -> Result<()> {
        let mut diagonal = claim(&self.diagonal);
        let restored = self.bands.restore(tiles, done, |top, sheets| {
            go_on()?;
            sheets.push(self.open_sheet(&mut diagonal, top));
            let tables = (1..).zip(self.family.narrower.iter().copied().chain([table])).filter(|_| top > 0);
            for (rows, table) in tables {
                self.replay(table, rows, top, &mut diagonal, sheets)?;
            }
            Ok(())
        })?;
        for (chunk, sheets) in self.sheets.iter().zip(restored) {
            *claim(chunk) = sheets;
        }
        Ok(())
    }

    fn describe(&self, _: &Table, _: &mut Summary) -> Result<()> {
        Ok(())
    }
}

struct Scratch<'k, S> {
    kernel: &'k StripValues<'k, S>,
    /// For each top length, the tile's values in rank order.
    values: Vec<Vec<u32>>,
}

impl<S: Simd> Worker for Scratch<'_, S> {
    fn solve(&mut self, tile: &Tile, _: &Table, output: &mut Output, go_on: GoOn) -> Result<()> {
        let StripValues { simd, family, bands, .. } = self.kernel;
        let Place { band, chunk, .. } = Place::of(tile);
        let lengths = bands.tops(band);
        let seconds = &bands.chunks[chunk];
        let mut tops = claim(&self.kernel.tops[band % bands.in_flight]);
        let mut sheets = claim(&self.kernel.sheets[chunk]);
        let longest = lengths.end - 1;
        let stride = chunks_for(family.rows * (lengths.end - 1));
        if chunk == 0 {
            tops.resize_with(lengths.len(), Top::default);
            for top in tops.iter_mut() {
                reset(top, family, longest, stride);
            }
        }
        self.values.iter_mut().for_each(Vec::clear);
        for second in seconds.start..seconds.end.min(lengths.end) {
            go_on()?;
            // A sheet opens in the band that holds its second length, whose shortest top then lies on the diagonal.
            let mut diagonal = (second >= lengths.start).then(|| claim(&self.kernel.diagonal));
            sheets.extend(diagonal.as_mut().map(|diagonal| self.kernel.open_sheet(diagonal, second)));
            let skipped = second.saturating_sub(lengths.start);
            let mut pass = Pass {
                simd: *simd,
                family,
                sheet: &mut sheets[second - seconds.start],
                diagonal: diagonal.as_deref_mut(),
                tops: &mut tops[skipped..],
                values: &mut self.values[skipped..],
                lengths: lengths.start + skipped..lengths.end,
                stride,
                rows: [second; MOST_ROWS],
                summary: &mut output.summary,
            };
            pass.visit(family.rows - 2, second, [0; MOST_ROWS]);
            if let Some(&grundy) = self.values[skipped].last().filter(|_| diagonal.is_some() && second >= family.rows) {
                let sides = vec![family.rows as u32, second as u32];
                output.summary.openings.push(BoardRecord { sides, grundy: Some(grundy), cells: Vec::new() });
            }
        }
        simd.run(
            #[inline(always)]
            || {
                for (top, values) in lengths.zip(&self.values) {
                    output.blocks.push_values(
                        family.ranks.below(top - 1, family.rows) + section_start(family, seconds.start, 0),
                        values,
                    );
                }
            },
        );
        Ok(())
    }
}

/// Makes room for a band whose longest top is `longest`, and empties the set that the second row starts from.
fn reset(top: &mut Top, family: &Family, longest: usize, stride: usize) {
    top.line.resize(longest + 1, 0);
    top.reached.resize_with(family.rows - 1, Vec::new);
    for (below, sets) in top.reached.iter_mut().enumerate() {
        let len = family.ranks.within(longest, below) as usize * stride;
        sets.reserve_exact(len.saturating_sub(sets.len()));
        sets.resize(len, Chunk::default());
        sets[..stride].fill(Chunk::default());
    }
}

/// One band's pass over one sheet.
struct Pass<'p, S> {
    simd: S,
    family: &'p Family<'p>,
    sheet: &'p mut Sets,
    diagonal: Option<&'p mut Sets>,
    tops: &'p mut [Top],
    values: &'p mut [Vec<u32>],
    /// The lengths of `tops`.
    lengths: Range<usize>,
    stride: usize,
    /// The lengths of the rows under the top, by the number of rows below each.
    rows: [usize; MOST_ROWS],
    summary: &'p mut Summary,
}

impl<S: Simd> Pass<'_, S> {
    /// Gives the row that has `below` rows under it this length, and solves every setting of those. `starts` locates
    /// the first setting among the sets of each row.
    fn visit(&mut self, below: usize, length: usize, starts: [usize; MOST_ROWS]) {
        let ranks = &self.family.ranks;
        let stride = self.stride;
        self.rows[below] = length;
        for Top { reached, .. } in &mut *self.tops {
            if length > 0 {
                Growth::to(ranks, length, below).apply(&mut reached[below], stride);
            }
            if below > 0 {
                reached[below - 1][..stride].fill(Chunk::default());
            }
        }
        match below {
            // With two rows the second is also the last, and a line is one fibre.
            0 => self.solve_line(length..length + 1, starts),
            1 => self.solve_line(0..length + 1, starts),
            _ => (0..=length).for_each(|next| {
                let skipped = ranks.below(next, below) as usize;
                self.visit(
                    below - 1,
                    next,
                    std::array::from_fn(|row| if row >= below { starts[row] + skipped } else { 0 }),
                );
            }),
        }
    }

    fn solve_line(&mut self, lasts: Range<usize>, starts: [usize; MOST_ROWS]) {
        let lower_rows = self.family.rows - 1;
        let len = lasts.len();
        let rest = starts[lower_rows - 1];
        let fibre_stride = self.sheet.stride;
        let cells = self.lengths.end - 1 + self.rows[1..lower_rows].iter().sum::<usize>() + lasts.start;
        let fibres = &mut self.sheet.chunks[rest * fibre_stride..];
        let line = ValueLine {
            fibres,
            fibre_stride,
            tops: self.tops,
            stride: self.stride,
            starts: &starts[..lower_rows],
            len,
            cells,
        };
        line.solve(self.simd);
        if let Some(diagonal) = &mut self.diagonal {
            for (rest, &value) in (rest..).zip(&self.tops[0].line[..len]) {
                diagonal.insert(rest, value);
            }
        }
        // An empty last row puts a position in a narrower family.
        let skipped = usize::from(lasts.start == 0);
        for index in 0..self.tops.len() {
            let values = &self.tops[index].line[skipped..len];
            self.values[index].extend_from_slice(values);
            if values.contains(&0) {
                self.rows[0] = lasts.start + skipped + values.iter().take_while(|&&value| value > 0).count();
                self.record_loss(self.lengths.start + index);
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
