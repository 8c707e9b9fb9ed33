//! Grundy values for a ranked poset.

use super::{
    Tiling,
    descent::{Arena, Descent, Place, for_each_bite},
    tiling::Piece,
};
use crate::{
    bits::Simd,
    error::Result,
    kernel::{
        GoOn, Kernel, Output, Source, Tile, Tuning, Worker,
        value_sets::{SLACK, Set, Window, mex, zeros},
    },
    position::digest,
    ranking::{NodeId, Range, Space},
    summary::{Counts, Summary},
    table::Table,
};

struct Leaf {
    /// For each trace, then each position: where in the trace it lies.
    restrictions: Vec<u16>,
    /// The options of all positions, one position after another.
    options: Vec<u16>,
    option_counts: Vec<u16>,
}

pub struct PosetValues<'a, S> {
    simd: S,
    tiling: Tiling<'a>,
    descent: Descent<'a, Leaf>,
}

impl<'a, S: Simd> PosetValues<'a, S> {
    pub fn new(simd: S, space: &'a Space, sides: &'a [u32], tuning: &Tuning) -> Self {
        // Each position of a leaf visits its options one by one, so small leaves do best.
        let descent = Descent::new(space, tuning.poset_leaf.min(Tiling::affordable_leaf(space)).min(64));
        PosetValues { simd, tiling: Tiling { space, sides, most: tuning.poset_value_tile }, descent }
    }
}

impl<S: Simd> Kernel for PosetValues<'_, S> {
    fn tiles(&self) -> Vec<Tile> {
        let mut tiles = Vec::new();
        for Piece { own, taken, .. } in self.tiling.pieces() {
            tiles.push(Tile {
                layer: taken,
                len: self.tiling.space.ideals.count(own.node),
                start: own.start,
                shape: own.node,
            });
        }
        tiles
    }

    fn sources(&self, tile: &Tile, _: usize, name: &mut dyn FnMut(Source)) {
        for rank in self.tiling.nearest_sources(Range { start: tile.start, node: tile.shape }) {
            name(Source::Rank { fewer_rows: 0, rank });
        }
    }

    fn rank_end(&self) -> u64 {
        self.tiling.space.ideals.len()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        Box::new(Scratch { kernel: self, sets: Sets(Vec::new()), offsets: Vec::new(), values: Vec::new() })
    }

    fn describe(&self, table: &Table, summary: &mut Summary) -> Result<()> {
        self.tiling.describe(table, summary)
    }
}

struct Scratch<'k, S> {
    kernel: &'k PosetValues<'k, S>,
    sets: Sets,
    offsets: Vec<usize>,
    values: Vec<u32>,
}

impl<S: Simd> Worker for Scratch<'_, S> {
    fn solve(&mut self, tile: &Tile, table: &Table, output: &mut Output, go_on: GoOn) -> Result<()> {
        let PosetValues { simd, tiling, descent } = self.kernel;
        let Space { ideals, poset, .. } = tiling.space;
        let head = tiling.head(Range { start: tile.start, node: tile.shape });
        Window::fill(&mut self.values, tile.len as usize, |window, values| -> Result<bool> {
            go_on()?;
            let mut free = 0;
            self.sets.allocate(values.len(), &mut free);
            self.offsets.clear();
            for &trace in descent.traces(tile.shape, &head.sources) {
                let len = ideals.count(trace) as usize;
                let sources = head.sources.iter().filter(|source| source.node == trace);
                let runs = sources.map(|source| table.run(source.start, len)).collect::<Result<Vec<_>>>()?;
                let offset = self.sets.allocate(len, &mut free);
                let sets = &mut self.sets.0[offset..];
                sets[..len].fill(0);
                window.pull(*simd, &runs, len, sets);
                if trace == tile.shape {
                    window.silence_settled(sets, values);
                }
                self.offsets.push(offset);
            }
            descent.solve(
                *simd,
                &mut self.sets,
                Place { node: tile.shape, rank: 0, key: 0, free },
                &mut self.offsets,
                0,
            );
            Ok(window.harvest(&self.sets.0, values))
        })?;
        let mut counts = Counts::new(1, 0, 0);
        simd.run(
            #[inline(always)]
            || {
                output.blocks.push_values(tile.start, &self.values);
                zeros(*simd, &self.values, |offset| {
                    let elements = ideals.unrank(Range { start: 0, node: tile.shape }, offset as u64);
                    let key = elements.fold(head.key, |key, element| key.wrapping_add(poset.key(element)));
                    counts.add(&Counts::new(1, 1, digest::of_loss(key)), 1);
                });
            },
        );
        output.summary.counts.push(counts);
        Ok(())
    }
}

struct Sets(Vec<Set>);

impl Sets {
    #[inline(always)]
    fn allocate(&mut self, len: usize, free: &mut usize) -> usize {
        *free += len;
        if self.0.len() < *free + SLACK {
            self.0.resize(*free + SLACK, 0);
        }
        *free - len
    }
}

impl Arena for Sets {
    type Leaf = Leaf;

    fn make_leaf(space: &Space, node: NodeId, traces: &[NodeId]) -> Leaf {
        let mut options = vec![Vec::new(); space.ideals.count(node) as usize];
        for_each_bite(&space.ideals, node, 0, &mut |position, _, option| options[position].push(option as u16));
        Leaf {
            restrictions: traces.iter().flat_map(|&trace| space.ideals.restriction(trace, node)).collect(),
            option_counts: options.iter().map(|options| options.len() as u16).collect(),
            options: options.concat(),
        }
    }

    #[inline(always)]
    fn merge(&mut self, [first, second]: [usize; 2], len: usize, free: &mut usize) -> usize {
        let offset = self.allocate(len, free);
        let (earlier, merged) = self.0.split_at_mut(offset);
        let pairs = earlier[first..first + len].iter().zip(&earlier[second..second + len]);
        merged.iter_mut().zip(pairs).for_each(|(set, (a, b))| *set = a | b);
        offset
    }

    fn decides_all(&self, _: usize) -> bool {
        false
    }

    #[inline(always)]
    fn solve_leaf(&mut self, leaf: &Leaf, offsets: &mut [usize], Place { rank, .. }: Place) {
        let len = leaf.option_counts.len();
        let mut sets = [0; 64];
        for (restriction, &mut offset) in leaf.restrictions.chunks_exact(len).zip(offsets) {
            let trace: &[Set; 64] = self.0[offset..].first_chunk().expect("the arena has slack");
            sets.iter_mut().zip(restriction).for_each(|(set, &place)| *set |= trace[usize::from(place) % 64]);
        }
        let mut rest = &leaf.options[..];
        for (position, &count) in leaf.option_counts.iter().enumerate() {
            let (options, later) = rest.split_at(count.into());
            sets[position] =
                mex(options.iter().fold(sets[position], |union, &option| union | sets[usize::from(option) % 64]));
            rest = later;
        }
        self.0[rank..rank + len].copy_from_slice(&sets[..len]);
    }
}
