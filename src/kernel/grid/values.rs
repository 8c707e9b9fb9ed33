//! Grundy values for a family: the win/loss recursion, with a set of values in place of each mark.

use smallvec::SmallVec;

use super::{
    Family,
    family::{Cut, Slabs},
    value_leaf,
    value_leaf::{MOST, SPAN, Stream},
};
use crate::{
    bits::Simd,
    error::Result,
    kernel::{
        self, GoOn, Kernel, Output, Tile, Tuning, Worker,
        value_sets::{SLACK, Set, Window, zeros},
    },
    position::digest,
    ranking::Ranks,
    summary::{Counts, Summary},
    table::{Run, Table},
};

type Runs<'t> = SmallVec<[Run<'t>; 64]>;

pub struct GridValues<'a, S> {
    simd: S,
    family: Family<'a>,
    cut: Cut,
}

pub(super) fn value_cut(rows: usize, longest: usize, tuning: &Tuning) -> Cut {
    // In a long, thin family each fixed row has hundreds of bites to pull, so whole slabs beat the cache.
    let is_thin = longest >= 24 * rows;
    let piece = tuning.grid_value_tile * if is_thin { 128 } else { 1 };
    Cut { piece, run: 4 * piece / tuning.fineness().min(4), isolate_square: false }
}

impl<'a, S: Simd> GridValues<'a, S> {
    pub fn new(simd: S, family: Family<'a>, tuning: &Tuning) -> Self {
        GridValues { simd, cut: value_cut(family.rows, family.lengths.end, tuning), family }
    }

    /// Looks up the `len` values from each of these ranks on, and asks for their first bytes.
    fn add_runs<'t>(
        &self,
        table: &'t Table,
        starts: impl Iterator<Item = u64>,
        len: usize,
        runs: &mut Runs<'t>,
    ) -> Result<()> {
        for start in starts {
            let run = table.run(start, len)?;
            for ahead in (0..256).step_by(64) {
                self.simd.prefetch(&run.bytes, ahead);
            }
            runs.push(run);
        }
        Ok(())
    }

    /// Starts the sets of the diagrams of `free_rows` rows up to `length` from the bites that leave less than that, and so
    /// clip them. `bites` lists the ranges for each length that is left.
    fn pull_clipped<I: Iterator<Item = u64>>(
        &self,
        Source { table, window }: Source,
        sets: &mut [Set],
        length: usize,
        free_rows: usize,
        bites: impl Fn(usize) -> I,
    ) -> Result<()> {
        // All runs are looked up first, so that they arrive while others are being pulled.
        let ranks = &self.family.ranks;
        let mut runs = Runs::new();
        let mut ends = SmallVec::<[usize; 32]>::from_slice(&[0]);
        for left in 0..length {
            self.add_runs(table, bites(left), ranks.within(left, free_rows) as usize, &mut runs)?;
            ends.push(runs.len());
        }
        // Invariant: each diagram up to `left` has the values of all bites that leave less.
        sets[0] = 0;
        for left in 0..length {
            window.pull(self.simd, &runs[ends[left]..ends[left + 1]], ranks.within(left, free_rows) as usize, sets);
            grow(ranks, sets, left + 1, free_rows);
        }
        Ok(())
    }

    /// Adds to the first `len` sets the values from each of these ranks on.
    fn pull_unclipped(
        &self,
        source: Source,
        sets: &mut [Set],
        len: usize,
        starts: impl Iterator<Item = u64>,
    ) -> Result<()> {
        let mut runs = Runs::new();
        self.add_runs(source.table, starts, len, &mut runs)?;
        source.window.pull(self.simd, &runs, len, sets);
        Ok(())
    }

    /// Turns the options from outside the diagrams of `carries.len()` rows up to `length` into their values.
    /// `common` is an option of them all, and `streams[n]` lists what cutting off `n` rows leads to.
    fn descend(
        &self,
        sets: &mut [Set],
        length: usize,
        common: S::Set,
        carries: &mut [Vec<Set>],
        streams: &mut [Stream],
    ) {
        self.simd.run(
            #[inline(always)]
            || {
                let simd = self.simd;
                let ranks = &self.family.ranks;
                let free_rows = carries.len();
                if free_rows <= 1 {
                    let len = ranks.within(length, free_rows) as usize;
                    return solve_line(simd, &mut sets[..len], common);
                }
                let (carry, inner) = carries.split_last_mut().expect("there are free rows");
                solve_leaf(simd, free_rows, first_leaf(sets), first_leaf(carry), common, streams);

                // Invariant: the slabs before `slab` hold their values. For each setting of the lower rows, the carry
                // holds the values that a bite in the first row reaches from the slab before.
                let first_past_leaf = SPAN.saturating_sub(free_rows) + 1;
                for slab in first_past_leaf..=length {
                    let previous_len = ranks.below(slab, free_rows - 1) as usize;
                    let len = ranks.below(slab + 1, free_rows - 1) as usize;
                    let (before, onward) = sets.split_at_mut(ranks.below(slab, free_rows) as usize);
                    let previous = &before[before.len() - previous_len..];
                    carry_on(simd, &mut carry[..len], previous, ranks.clipped_suffixes(slab, free_rows - 1), onward);
                    let lower_rows_cut = simd.load_set(streams[free_rows - 1].take());
                    self.descend(onward, slab, simd.unite_sets(common, lower_rows_cut), inner, streams);
                }
            },
        )
    }
}

/// Solves diagrams that differ in one row only, so that each has all the earlier ones as options.
#[inline(always)]
fn solve_line<S: Simd>(simd: S, sets: &mut [Set], common: S::Set) {
    let mut options = common;
    for set in sets {
        let value = simd.lowest_absent(simd.unite_sets(options, simd.load_set(set)));
        simd.store_set(value, set);
        options = simd.unite_sets(options, value);
    }
}

/// Solves the shortest diagrams of `free_rows` rows, and starts their carry. With many rows, that is only the first.
#[inline(always)]
fn solve_leaf<S: Simd>(
    simd: S,
    free_rows: usize,
    leaf: &mut [Set; MOST],
    carry: &mut [Set; MOST],
    common: S::Set,
    streams: &mut [Stream],
) {
    seq_macro::seq!(ROWS in 2..8 {
        match free_rows {
            // Without optimisation, a leaf inlined here would add its huge frame to every level.
            #(ROWS => simd.run(#[inline(always)] || value_leaf::solve::<S, ROWS>(simd, leaf, carry, common, streams)),)*
            _ => {
                let cuts = streams[1..free_rows].iter_mut().fold(leaf[0], |union, cut| union | cut.take());
                let options = simd.unite_sets(common, simd.load_set(&cuts));
                simd.store_set(simd.lowest_absent(options), &mut leaf[0]);
                carry[0] = 0;
            }
        }
    });
}

/// Adds the `previous` slab's values to the carry, grows it by these suffixes, and adds it to the `next` slab.
#[inline(always)]
fn carry_on<S: Simd>(simd: S, carry: &mut [Set], previous: &[Set], suffixes: &[u64], next: &mut [Set]) {
    let old = previous.len();
    let (lower, longer) = carry.split_at_mut(old);
    let (next_lower, next_longer) = next.split_at_mut(old);
    pass_on::<S, true>(simd, previous, lower, next_lower);
    let mut at = 0;
    for len in suffixes.iter().rev().map(|&len| len as usize) {
        pass_on::<S, false>(simd, &lower[old - len..], &mut longer[at..at + len], &mut next_longer[at..at + len]);
        at += len;
    }
}

/// Puts `sets` into the carry, in addition to what it has or in its place, and adds the carry to `next`. All three are
/// equally long.
#[inline(always)]
fn pass_on<S: Simd, const IN_ADDITION: bool>(simd: S, sets: &[Set], carry: &mut [Set], next: &mut [Set]) {
    let step = S::BYTES / size_of::<Set>();
    let len = sets.len();
    let vectors = carry.chunks_exact_mut(step).zip(sets.chunks_exact(step)).zip(next.chunks_exact_mut(step));
    for ((carried, sets), next) in vectors {
        let sets = simd.load_sets(sets);
        let union = if IN_ADDITION { simd.or(sets, simd.load_sets(carried)) } else { sets };
        simd.store_sets(union, carried);
        simd.store_sets(simd.or(union, simd.load_sets(next)), next);
    }
    for at in len - len % step..len {
        let set = simd.load_set(&sets[at]);
        let union = if IN_ADDITION { simd.unite_sets(set, simd.load_set(&carry[at])) } else { set };
        simd.store_set(union, &mut carry[at]);
        simd.store_set(simd.unite_sets(union, simd.load_set(&next[at])), &mut next[at]);
    }
}

#[inline(always)]
fn first_leaf(sets: &mut [Set]) -> &mut [Set; MOST] {
    sets.first_chunk_mut().expect("buffers have slack")
}

/// Extends sets over the diagrams below `length` to those of that length, each taking the set of itself clipped.
fn grow(ranks: &Ranks, sets: &mut [Set], length: usize, free_rows: usize) {
    let end = ranks.below(length, free_rows) as usize;
    let mut at = end;
    for &len in ranks.clipped_suffixes(length, free_rows).iter().rev() {
        sets.copy_within(end - len as usize..end, at);
        at += len as usize;
    }
}

impl<S: Simd> Kernel for GridValues<'_, S> {
    fn tiles(&self) -> Vec<Tile> {
        self.family.tiles(self.cut)
    }

    fn rank_end(&self) -> u64 {
        self.family.rank_end()
    }

    fn sources(&self, tile: &Tile, overlapping: usize, name: &mut dyn FnMut(kernel::Source)) {
        self.family.sources(tile, self.cut, overlapping, name);
    }

    fn other_tables(&self) -> &[&Table] {
        self.family.narrower
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let ranks = &self.family.ranks;
        let longest = self.family.lengths.end - 1;
        let most_free_rows = self.family.rows - 1;
        let sets = |free_rows| vec![0; ranks.within(longest, free_rows).min(self.cut.piece) as usize + SLACK];
        let piece = Piece {
            sets: sets(most_free_rows),
            carries: (0..most_free_rows).map(sets).collect(),
            streams: vec![Stream::default(); most_free_rows],
        };
        Box::new(Scratch { kernel: self, piece, run_carry: sets(most_free_rows), values: Vec::new() })
    }

    fn describe(&self, table: &Table, summary: &mut Summary) -> Result<()> {
        self.family.describe(table, summary)
    }
}

struct Scratch<'k, S> {
    kernel: &'k GridValues<'k, S>,
    piece: Piece,
    run_carry: Vec<Set>,
    values: Vec<u32>,
}

/// The finished values that one pass reads.
#[derive(Clone, Copy)]
struct Source<'a> {
    table: &'a Table,
    window: Window,
}

struct Piece {
    sets: Vec<Set>,
    carries: Vec<Vec<Set>>,
    streams: Vec<Stream>,
}

impl<S: Simd> Worker for Scratch<'_, S> {
    fn solve(&mut self, tile: &Tile, table: &Table, output: &mut Output, go_on: GoOn) -> Result<()> {
        let kernel = self.kernel;
        let family = &self.kernel.family;
        let ranks = &self.kernel.family.ranks;
        let Slabs { mut prefix, first, last } = family.slabs(tile);
        let free_rows = family.rows - prefix.len();
        let origin = ranks.rank(&prefix, family.rows);
        Window::fill(&mut self.values, tile.len as usize, |window, values| {
            go_on()?;
            if family.rows == 1 {
                // One row has each shorter one as an option, so a single pass numbers them all.
                for (value, rank) in values.iter_mut().zip(tile.start as u32..) {
                    *value = rank;
                }
                return Ok(true);
            }
            let source = Source { table, window };
            let longest_bite = prefix.first().map_or(0, |&top| top);
            let fixed_rows = prefix.len();
            if first == 0 && fixed_rows > 0 {
                let bites = |left| family.bites(&prefix, fixed_rows, left);
                kernel.pull_clipped(source, &mut self.piece.sets, last, free_rows, bites)?;
                kernel.pull_unclipped(
                    source,
                    &mut self.piece.sets,
                    values.len(),
                    (last..longest_bite).flat_map(bites),
                )?;
                return self.piece.solve(kernel, window, &prefix, last, values);
            }
            // Invariant: the carry has what the bites in all fixed rows reach that leave less than the slab's length.
            prefix.push(first);
            let bites = |left| family.bites(&prefix, fixed_rows + 1, left);
            kernel.pull_clipped(source, &mut self.run_carry, first, free_rows - 1, bites)?;
            prefix.pop();
            let mut settled = true;
            for slab in first..=last {
                let values = &mut values[(origin + ranks.below(slab, free_rows) - tile.start) as usize..];
                let values = &mut values[..ranks.within(slab, free_rows - 1) as usize];
                let len = values.len();
                prefix.push(slab);
                let bites = |left| family.bites(&prefix, fixed_rows, left);
                if slab < last {
                    kernel.pull_unclipped(source, &mut self.run_carry, len, bites(slab))?;
                    self.piece.sets[..len].copy_from_slice(&self.run_carry[..len]);
                    kernel.pull_unclipped(
                        source,
                        &mut self.piece.sets,
                        len,
                        (slab + 1..longest_bite).flat_map(bites),
                    )?;
                } else {
                    std::mem::swap(&mut self.piece.sets, &mut self.run_carry);
                    kernel.pull_unclipped(source, &mut self.piece.sets, len, (slab..longest_bite).flat_map(bites))?;
                }
                settled &= self.piece.solve(kernel, window, &prefix, slab, values)?;
                prefix.pop();
                if slab < last {
                    unite(kernel.simd, &mut self.run_carry[..len], &self.piece.sets);
                    grow(ranks, &mut self.run_carry, slab + 1, free_rows - 1);
                }
            }
            Ok(settled)
        })?;
        kernel.simd.run(
            #[inline(always)]
            || {
                output.blocks.push_values(tile.start, &self.values);
                let prefix_key = family.key(0, prefix.iter().copied());
                zeros(kernel.simd, &self.values, |offset| {
                    let mut lengths =
                        ranks.unrank_up_to(last, tile.start - origin + offset as u64, free_rows).peekable();
                    let length = prefix.first().or(lengths.peek()).map_or(0, |past_first| past_first + 1);
                    let key = prefix_key.wrapping_add(family.key(prefix.len(), lengths));
                    output.summary.add_counts(Counts::new(length, 1, digest::of_loss(key)));
                });
            },
        );
        Ok(())
    }
}

fn unite<S: Simd>(simd: S, sets: &mut [Set], others: &[Set]) {
    simd.run(
        #[inline(always)]
        || {
            for (set, other) in sets.iter_mut().zip(others) {
                simd.store_set(simd.unite_sets(simd.load_set(set), simd.load_set(other)), set);
            }
        },
    );
}

impl Piece {
    /// One window's pass over the diagrams up to `length` behind `prefix`; returns whether all values are known. The
    /// sets have what the bites in the prefix reach past its first column.
    fn solve<S: Simd>(
        &mut self,
        kernel: &GridValues<S>,
        window: Window,
        prefix: &[usize],
        length: usize,
        values: &mut [u32],
    ) -> Result<bool> {
        let family = &kernel.family;
        let free_rows = family.rows - prefix.len();
        let mut common = 0;
        for kept in 1..family.rows {
            let (narrower, start) = family.cut_to(prefix, kept);
            if kept <= prefix.len() {
                common |= window.set_of(narrower.value(start)?);
                continue;
            }
            let stream = &mut self.streams[family.rows - kept];
            let len = family.ranks.within(length, kept - prefix.len()) as usize;
            window.places(&narrower.run(start, len)?, len, &mut stream.places);
            stream.places.resize(len + MOST, u8::MAX);
            stream.next = 0;
        }
        window.silence_settled(&mut self.sets, values);
        kernel.descend(
            &mut self.sets,
            length,
            kernel.simd.load_set(&common),
            &mut self.carries[..free_rows],
            &mut self.streams,
        );
        Ok(kernel.simd.run(
            #[inline(always)]
            || window.harvest(&self.sets, values),
        ))
    }
}
