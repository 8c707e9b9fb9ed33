//! Grundy values for a ranked poset.

use super::{
    Tiling,
    descent::{Arena, Descent, Place},
    mirror::Mirror,
    tiling::Piece,
    value_leaf::{MOST_POSITIONS, ValueLeaf},
};
use crate::{
    bits::{Simd, ones},
    error::Result,
    kernel::{
        GoOn, Kernel, Output, Source, Tile, Tuning, Worker,
        value_sets::{SLACK, Set, Window},
    },
    position::digest,
    ranking::{NodeId, Space},
    summary::{Counts, Summary},
    table::Table,
};

pub struct PosetValues<'a, S> {
    simd: S,
    tiling: Tiling<'a>,
    descent: Descent<'a, ValueLeaf>,
    mirror: Option<Mirror<'a>>,
    /// One for each tile, by first rank.
    pieces: Vec<Piece>,
}

impl<'a, S: Simd> PosetValues<'a, S> {
    pub fn new(simd: S, space: &'a Space, sides: &'a [u32], tuning: &Tuning) -> Self {
        let most_in_leaf = tuning.poset_leaf.min(Tiling::affordable_leaf(space)).min(MOST_POSITIONS as u64);
        let tiling = Tiling { space, sides, most: tuning.poset_value_tile };
        let mirror = Mirror::of(space, sides, tuning.poset_leaf);
        let mut pieces = tiling.pieces(mirror.as_ref());
        pieces.sort_unstable_by_key(|piece| piece.own.start);
        PosetValues { simd, tiling, descent: Descent::new(space, most_in_leaf), mirror, pieces }
    }

    fn piece_of(&self, tile: &Tile) -> Piece {
        self.pieces[self.pieces.partition_point(|piece| piece.own.start < tile.start)]
    }
}

impl<S: Simd> Kernel for PosetValues<'_, S> {
    fn tiles(&self) -> Vec<Tile> {
        let mut tiles = Vec::new();
        for piece in &self.pieces {
            let len = piece.first_ranks().count() as u64 * self.tiling.space.ideals.count(piece.own.node);
            tiles.push(Tile { layer: piece.taken, len, start: piece.own.start, shape: piece.own.node });
        }
        tiles
    }

    fn sources(&self, tile: &Tile, _: usize, name: &mut dyn FnMut(Source)) {
        for rank in self.tiling.nearest_sources(self.piece_of(tile).own) {
            name(Source::Rank { fewer_rows: 0, rank });
        }
    }

    fn first_ranks(&self, tile: &Tile) -> Vec<u64> {
        self.piece_of(tile).first_ranks().collect()
    }

    fn rank_end(&self) -> u64 {
        self.tiling.space.ideals.len()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let sets = Sets { simd: self.simd, sets: Vec::new(), lowest: Counts::default() };
        Box::new(Scratch { kernel: self, sets, offsets: Vec::new(), values: Vec::new(), images: Vec::new() })
    }

    fn describe(&self, table: &Table, summary: &mut Summary) -> Result<()> {
        self.tiling.describe(table, summary)
    }
}

struct Scratch<'k, S> {
    kernel: &'k PosetValues<'k, S>,
    sets: Sets<S>,
    offsets: Vec<usize>,
    values: Vec<u32>,
    images: Vec<u32>,
}

impl<S: Simd> Worker for Scratch<'_, S> {
    fn solve(&mut self, tile: &Tile, table: &Table, output: &mut Output, go_on: GoOn) -> Result<()> {
        let PosetValues { simd, tiling, descent, mirror, .. } = self.kernel;
        let ideals = &tiling.space.ideals;
        let piece = self.kernel.piece_of(tile);
        let node = piece.own.node;
        let head = tiling.head(piece.own);
        let mut losses = None;
        Window::fill(&mut self.values, ideals.count(node) as usize, |window, values| -> Result<bool> {
            go_on()?;
            let mut free = 0;
            self.sets.allocate(values.len(), &mut free);
            self.offsets.clear();
            for &trace in descent.traces(node, &head.sources) {
                let len = ideals.count(trace) as usize;
                let sources = head.sources.iter().filter(|source| source.node == trace);
                let runs = sources.map(|source| table.run(source.start, len)).collect::<Result<Vec<_>>>()?;
                let offset = self.sets.allocate(len, &mut free);
                let sets = &mut self.sets.sets[offset..];
                sets[..len].fill(0);
                window.pull(*simd, &runs, len, sets);
                if trace == node {
                    window.silence_settled(sets, values);
                }
                self.offsets.push(offset);
            }
            self.sets.lowest = Counts::new(1, 0, 0);
            descent.solve(*simd, &mut self.sets, Place { node, rank: 0, key: head.key, free }, &mut self.offsets, 0);
            losses.get_or_insert_with(|| self.sets.lowest.clone());
            Ok(simd.run(
                #[inline(always)]
                || window.harvest(&self.sets.sets, values),
            ))
        })?;
        let mut store = |start: u64, values: &[u32]| {
            simd.run(
                #[inline(always)]
                || output.blocks.push_values(start, values),
            );
            output.summary.add_counts(losses.clone().unwrap_or_default());
        };
        store(piece.own.start, &self.values);
        if let Some(mirror) = mirror.as_ref().filter(|_| piece.has_image()) {
            self.images.resize(self.values.len(), 0);
            mirror.permute(piece.mirrored().at_origin(), &self.values, &mut self.images);
            store(piece.image.start, &self.images);
        }
        Ok(())
    }
}

struct Sets<S> {
    simd: S,
    sets: Vec<Set>,
    /// The positions that have the window's lowest value. In the first window, those are the losses.
    lowest: Counts,
}

impl<S> Sets<S> {
    #[inline(always)]
    fn allocate(&mut self, len: usize, free: &mut usize) -> usize {
        *free += len;
        if self.sets.len() < *free + SLACK {
            self.sets.resize(*free + SLACK, 0);
        }
        *free - len
    }
}

impl<S: Simd> Arena for Sets<S> {
    type Leaf = ValueLeaf;

    fn make_leaf(space: &Space, node: NodeId, traces: &[NodeId]) -> ValueLeaf {
        ValueLeaf::new(space, node, traces)
    }

    #[inline(always)]
    fn merge(&mut self, starts: [usize; 2], len: usize, free: &mut usize) -> usize {
        let simd = self.simd;
        let step = S::BYTES / size_of::<Set>();
        // Whole vectors run past the end of a range, which may be the last one.
        *free = (*free + step).next_multiple_of(step);
        let len = len.next_multiple_of(step);
        let offset = self.allocate(len, free);
        let (earlier, merged) = self.sets.split_at_mut(offset);
        let [first, second] = starts.map(|start| earlier[start..start + len].chunks_exact(step));
        for (merged, (a, b)) in merged[..len].chunks_exact_mut(step).zip(first.zip(second)) {
            simd.store_sets(simd.or(simd.load_sets(a), simd.load_sets(b)), merged);
        }
        offset
    }

    fn decides_all(&self, _: usize) -> bool {
        false
    }

    #[inline(always)]
    fn solve_leaf(&mut self, leaf: &ValueLeaf, offsets: &mut [usize], Place { rank, key, .. }: Place) {
        let lowest = leaf.solve(self.simd, &mut self.sets, offsets, rank);
        self.lowest.losses += u64::from(lowest.count_ones());
        for position in ones(lowest) {
            let share = digest::of_loss(key.wrapping_add(leaf.keys[position]));
            self.lowest.digest = self.lowest.digest.wrapping_add(share);
        }
    }
}
