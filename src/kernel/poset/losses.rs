//! Win/loss for a ranked poset.
//!
//! Pieces that have the same node take the same descent. So a tile is up to sixteen of them, solved together, each in
//! one *lane* of every word.

use super::{
    Tiling,
    bundles::Bundles,
    descent::{Arena, Descent, Place},
    lanes::{self, LANES, Lanes, LossList, MOST_WORDS, Precedence},
    leaf::Leaf,
    mirror::Mirror,
    tiling::{Head, Piece},
};
use crate::{
    bits::{Bitmap, Simd, low_bits},
    error::Result,
    kernel::{GoOn, Kernel, Output, Source, Tile, Tuning, Worker},
    position::digest,
    ranking::{Ideals, NodeId, Space},
    summary::{Counts, Summary},
    table::Table,
};

pub struct PosetLosses<'a, S> {
    simd: S,
    tiling: Tiling<'a>,
    descent: Descent<'a, Leaf>,
    mirror: Option<Mirror<'a>>,
    bundles: Bundles,
}

impl<'a, S: Simd> PosetLosses<'a, S> {
    pub fn new(simd: S, space: &'a Space, sides: &'a [u32], tuning: &Tuning) -> Self {
        let descent = Descent::new(space, tuning.poset_leaf.min(Tiling::affordable_leaf(space)));
        let tiling = Tiling::for_losses(space, sides, tuning);
        let mirror = Mirror::of(space, sides, tuning.poset_leaf);
        let pieces = tiling.pieces(mirror.as_ref());
        let bundles = Bundles::new(&tiling, pieces, tuning.poset_tracing);
        PosetLosses { simd, tiling, descent, mirror, bundles }
    }
}

impl<S: Simd> Kernel for PosetLosses<'_, S> {
    fn tiles(&self) -> Vec<Tile> {
        self.bundles.tiles(&self.tiling)
    }

    fn sources(&self, tile: &Tile, _: usize, name: &mut dyn FnMut(Source)) {
        for rank in self.bundles.pieces_of(tile).iter().flat_map(|piece| self.tiling.nearest_sources(piece.own)) {
            name(Source::Rank { fewer_rows: 0, rank });
        }
    }

    fn first_ranks(&self, tile: &Tile) -> Vec<u64> {
        self.bundles.pieces_of(tile).iter().flat_map(Piece::first_ranks).collect()
    }

    fn rank_end(&self) -> u64 {
        self.tiling.space.ideals.len()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let marks = Marks {
            simd: self.simd,
            words: Vec::new(),
            alive: 0,
            precedence: Precedence::new(&[0; LANES]),
            keys: [0; LANES],
            digest: 0,
            losses: LossList::new(),
            leaf_losses: [0; MOST_WORDS],
        };
        Box::new(Scratch {
            kernel: self,
            marks,
            bitmaps: Bitmap::default(),
            offsets: Vec::new(),
            by_lane: Default::default(),
        })
    }

    fn describe(&self, table: &Table, summary: &mut Summary) -> Result<()> {
        self.tiling.describe(table, summary)
    }
}

struct Scratch<'k, S> {
    kernel: &'k PosetLosses<'k, S>,
    marks: Marks<S>,
    /// The marks of one trace, lane after lane.
    bitmaps: Bitmap,
    offsets: Vec<usize>,
    by_lane: [Vec<u32>; LANES],
}

impl<S: Simd> Worker for Scratch<'_, S> {
    fn solve(&mut self, tile: &Tile, table: &Table, output: &mut Output, go_on: GoOn) -> Result<()> {
        let PosetLosses { simd, tiling, descent, bundles, .. } = self.kernel;
        let mut open = Vec::new();
        let mut heads = Vec::new();
        for piece in bundles.pieces_of(tile) {
            go_on()?;
            let head = tiling.head(piece.own);
            if !is_refuted(&head, table)? {
                self.marks.keys[heads.len()] = head.key;
                open.push(piece);
                heads.push(head);
            }
        }
        let Some(node) = open.first().map(|piece| piece.own.node) else { return Ok(()) };
        let len = tiling.space.ideals.count(node) as usize;
        let mut free = 0;
        self.marks.allocate(len, &mut free);
        self.marks.words[..len].fill(0);
        self.offsets.clear();
        for &trace in descent.traces(node, &heads[0].sources) {
            let offset = self.gather(table, &heads, trace, &mut free)?;
            self.offsets.push(offset);
        }
        self.marks.alive = low_bits(open.len()) as Lanes;
        self.marks.digest = 0;
        self.marks.precedence = precedence(&open, &heads);
        descent.solve(*simd, &mut self.marks, Place { node, rank: 0, key: 0, free }, &mut self.offsets, 0);

        self.store(open.iter().map(|piece| piece.own.start), output);
        if let Some(mirror) = &self.kernel.mirror
            && open[0].has_image()
        {
            self.reflect(mirror, *open[0], len);
            self.store(open.iter().map(|piece| piece.image.start), output);
        }
        Ok(())
    }
}

fn precedence(pieces: &[&Piece], heads: &[Head]) -> Precedence {
    let mut parents = [0; LANES];
    for (lane, head) in heads.iter().enumerate() {
        for (parents, lower) in parents.iter_mut().zip(&pieces[..lane]) {
            *parents |= Lanes::from(head.sources.iter().any(|source| source.start == lower.own.start)) << lane;
        }
    }
    Precedence::new(&parents)
}

/// Whether one bite takes the whole piece to a loss.
fn is_refuted(head: &Head, table: &Table) -> Result<bool> {
    for source in &head.sources {
        if source.node == Ideals::END && table.is_loss(source.start)? {
            return Ok(true);
        }
    }
    Ok(false)
}

impl<S: Simd> Scratch<'_, S> {
    /// Marks the losses that each head's bites into this trace reach, and returns where.
    fn gather(&mut self, table: &Table, heads: &[Head], trace: NodeId, free: &mut usize) -> Result<usize> {
        let simd = self.kernel.simd;
        let len = self.kernel.tiling.space.ideals.count(trace) as usize;
        let stride = len.next_multiple_of(lanes::STEP);
        let bitmaps = &mut self.bitmaps;
        bitmaps.reserve(heads.len() * stride);
        for (lane, head) in heads.iter().enumerate() {
            bitmaps.clear_from_byte(lane * stride / 8, stride);
            for source in head.sources.iter().filter(|source| source.node == trace) {
                table.mark_losses(simd, source.start, len as u32, bitmaps, lane * stride)?;
            }
        }
        let offset = self.marks.allocate(stride, free);
        let bytes = &bitmaps.bytes()[..heads.len() * stride / 8];
        let words = &mut self.marks.words[offset..*free];
        simd.run(
            #[inline(always)]
            || lanes::interleave(simd, bytes, stride / 8, words),
        );
        Ok(offset)
    }

    /// Lists the mirror images of the losses.
    fn reflect(&mut self, mirror: &Mirror, piece: Piece, len: usize) {
        self.marks.allocate(2 * len, &mut 0);
        let Marks { simd, words, losses, .. } = &mut self.marks;
        let (own, images) = words[..2 * len].split_at_mut(len);
        mirror.permute(piece.mirrored().at_origin(), own, images);
        simd.run(
            #[inline(always)]
            || {
                for (first, words) in (0..).step_by(MOST_WORDS).zip(images.chunks(MOST_WORDS)) {
                    losses.extend(*simd, words, first, |_, _| ());
                }
            },
        );
    }

    /// Stores the listed losses, given each lane's first rank.
    fn store(&mut self, starts: impl Iterator<Item = u64>, output: &mut Output) {
        let count = self.marks.losses.deal(&mut self.by_lane);
        for (start, losses) in starts.zip(&self.by_lane) {
            output.blocks.push_losses(self.kernel.simd, start, losses);
        }
        output.summary.add_counts(Counts::new(1, count, self.marks.digest));
    }
}

struct Marks<S> {
    simd: S,
    words: Vec<Lanes>,
    /// The lanes that hold a piece.
    alive: Lanes,
    precedence: Precedence,
    /// The digest key of each lane's head.
    keys: [u64; LANES],
    digest: u64,
    losses: LossList,
    leaf_losses: [Lanes; MOST_WORDS],
}

impl<S> Marks<S> {
    #[inline(always)]
    fn allocate(&mut self, len: usize, free: &mut usize) -> usize {
        let offset = *free;
        *free += len.next_multiple_of(LANES);
        if self.words.len() < *free {
            self.words.resize(*free, 0);
        }
        offset
    }
}

impl<S: Simd> Arena for Marks<S> {
    type Leaf = Leaf;

    fn make_leaf(space: &Space, node: NodeId, traces: &[NodeId]) -> Leaf {
        Leaf::new(space, node, traces)
    }

    #[inline(always)]
    fn merge(&mut self, starts: [usize; 2], len: usize, free: &mut usize) -> usize {
        // Whole vectors run past the end of a range, which may be the last one.
        *free += LANES;
        let offset = self.allocate(len, free);
        let (earlier, merged) = self.words[..*free].split_at_mut(offset);
        let [first, second] = starts.map(|start| earlier[start..start + merged.len()].as_chunks::<LANES>().0);
        for (merged, (a, b)) in merged.as_chunks_mut::<LANES>().0.iter_mut().zip(first.iter().zip(second)) {
            *merged = std::array::from_fn(|at| a[at] | b[at]);
        }
        offset
    }

    #[inline(always)]
    fn decides_all(&self, offset: usize) -> bool {
        self.words[offset] == self.alive
    }

    #[inline(always)]
    fn solve_leaf(&mut self, leaf: &Leaf, offsets: &mut [usize], Place { rank, key, free, .. }: Place) {
        self.allocate(leaf.room(), &mut { free });
        let Marks { simd, words, alive, precedence, keys, losses, leaf_losses, .. } = self;
        leaf.solve(*simd, words, offsets, free, (*alive, precedence), leaf_losses);
        let found = &leaf_losses[..leaf.keys.len()];
        let mut digest = self.digest;
        words[rank..rank + found.len()].copy_from_slice(found);
        losses.extend(
            *simd,
            found,
            rank,
            #[inline(always)]
            |position, lane| {
                let key = key.wrapping_add(keys[lane]).wrapping_add(leaf.keys[position]);
                digest = digest.wrapping_add(digest::of_loss(key));
            },
        );
        self.digest = digest;
    }
}
