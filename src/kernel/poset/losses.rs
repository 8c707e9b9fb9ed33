//! Win/loss for a ranked poset.

use super::{
    Tiling,
    descent::{Arena, Descent, Place, for_each_bite},
    mirror::{Mirror, Pair},
};
use crate::{
    bits::{Bitmap, Gather, SCAN_SLACK, Simd, low_bits},
    error::Result,
    kernel::{GoOn, Kernel, Output, Tile, Tuning, Worker},
    position::digest,
    ranking::{Ideals, NodeId, Space},
    table::{Counts, Summary, Table},
};

/// One bit for each position of a leaf.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Mask([u64; Gather::BITS / 64]);

/// Candidates in each word of a leaf whose table entries are fetched early.
const PREFETCHES: usize = 4;

struct Leaf {
    /// For each position: itself, and the positions that have it as an option.
    parents: Vec<Mask>,
    keys: Vec<u64>,
    /// For each trace: where in it the leaf's positions lie.
    gathers: Vec<Gather>,
    all: Mask,
}

pub struct PosetLosses<'a, S> {
    simd: S,
    tiling: Tiling<'a>,
    descent: Descent<'a, Leaf>,
    mirror: Option<Mirror<'a>>,
}

impl<'a, S: Simd> PosetLosses<'a, S> {
    pub fn new(simd: S, space: &'a Space, sides: &'a [u32], tuning: &Tuning) -> Self {
        let descent = Descent::new(space, tuning.poset_leaf.min(Tiling::affordable_leaf(space)));
        let mirror = Mirror::of(space, sides, tuning.poset_leaf);
        PosetLosses { simd, tiling: Tiling { space, sides, most: tuning.poset_tile }, descent, mirror }
    }
}

impl<S: Simd> Kernel for PosetLosses<'_, S> {
    fn tiles(&self) -> Vec<Tile> {
        self.mirror.as_ref().map_or_else(|| self.tiling.tiles(), |mirror| mirror.tiles(self.tiling.most))
    }

    fn rank_end(&self) -> u64 {
        self.tiling.space.ideals.len()
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let marks = Marks { simd: self.simd, bits: Bitmap::default(), losses: Vec::new(), digest: 0 };
        Box::new(Scratch { kernel: self, marks, offsets: Vec::new() })
    }

    fn describe(&self, table: &Table, summary: &mut Summary) -> Result<()> {
        self.tiling.describe(table, summary)
    }
}

struct Scratch<'k, S> {
    kernel: &'k PosetLosses<'k, S>,
    marks: Marks<S>,
    offsets: Vec<usize>,
}

impl<S: Simd> Worker for Scratch<'_, S> {
    fn solve(&mut self, tile: &Tile, table: &Table, output: &mut Output, _: GoOn) -> Result<()> {
        let PosetLosses { simd, tiling, descent, mirror } = self.kernel;
        let (marks, head, mut free) = (&mut self.marks, tiling.head(tile), 0);
        let len = tiling.space.ideals.count(tile.shape) as usize;
        marks.allocate_clear(len, &mut free);
        self.offsets.clear();
        for &trace in descent.traces(tile.shape, &head.sources) {
            let len = tiling.space.ideals.count(trace) as usize;
            let offset = marks.allocate_clear(len, &mut free);
            for source in head.sources.iter().filter(|source| source.node == trace) {
                table.read_losses(
                    *simd,
                    source.start,
                    len as u32,
                    #[inline(always)]
                    |losses| marks.bits.set_all(losses, 0, offset),
                )?;
            }
            if trace == Ideals::END && marks.decides_all(offset) {
                return Ok(());
            }
            self.offsets.push(offset);
        }
        marks.losses.clear();
        marks.digest = 0;
        descent.solve(*simd, marks, Place { node: tile.shape, rank: 0, key: head.key, free }, &mut self.offsets, 0);
        let mut counts = Counts::new(1, marks.losses.len(), marks.digest);
        marks.push(tile.start, output);
        if let Some(mirror) = mirror
            && let Some(pair) = mirror.pair_of(tile)
        {
            marks.reflect(mirror, pair, len);
            marks.push(pair.image.start, output);
            counts.add(&counts.clone(), 1);
        }
        output.summary.counts.push(counts);
        Ok(())
    }
}

struct Marks<S> {
    simd: S,
    bits: Bitmap,
    losses: Vec<u32>,
    digest: u64,
}

impl<S: Simd> Marks<S> {
    fn push(&self, start: u64, output: &mut Output) {
        self.simd.run(
            #[inline(always)]
            || output.blocks.push_losses(start, &self.losses),
        );
    }

    /// Replaces the losses by their mirror images, which a pass through the bitmap sorts.
    fn reflect(&mut self, mirror: &Mirror, pair: Pair, len: usize) {
        let count = self.losses.len();
        self.bits.fill(0, len);
        mirror.clear_images(pair.at_origin(), &self.losses, &mut self.bits);
        self.losses.resize(count + SCAN_SLACK, 0);
        self.simd.run(
            #[inline(always)]
            || self.simd.list_zeros(self.bits.bytes(), len, &mut self.losses, |_, _| ()),
        );
        self.losses.truncate(count);
    }

    #[inline(always)]
    fn allocate(&mut self, len: usize, free: &mut usize) -> usize {
        let offset = *free;
        *free += len.next_multiple_of(512);
        self.bits.reserve(*free);
        offset
    }

    fn allocate_clear(&mut self, len: usize, free: &mut usize) -> usize {
        let offset = self.allocate(len, free);
        self.bits.clear_from_byte(offset / 8, len);
        offset
    }
}

impl<S: Simd> Arena for Marks<S> {
    type Leaf = Leaf;

    fn make_leaf(space: &Space, node: NodeId, traces: &[NodeId]) -> Leaf {
        let len = space.ideals.count(node) as usize;
        let (mut parents, mut keys) = (vec![Mask::default(); len], vec![0u64; len]);
        (0..len).for_each(|position| parents[position].0[position / 64] = 1 << (position % 64));
        for_each_bite(&space.ideals, node, 0, &mut |position, element, option| {
            parents[option].0[position / 64] |= 1 << (position % 64);
            keys[position] = keys[position].wrapping_add(space.poset.key(element));
        });
        let gathers = traces.iter().map(|&trace| Gather::new(&space.ideals.restriction(trace, node))).collect();
        Leaf { parents, keys, gathers, all: Mask(std::array::from_fn(|word| low_bits(len.saturating_sub(64 * word)))) }
    }

    #[inline(always)]
    fn merge(&mut self, starts: [usize; 2], len: usize, free: &mut usize) -> usize {
        let offset = self.allocate(len, free);
        self.bits.unite_within(self.simd, starts, offset / 8, len);
        offset
    }

    #[inline(always)]
    fn decides_all(&self, offset: usize) -> bool {
        self.bits.get(offset)
    }

    #[inline(always)]
    fn solve_leaf(&mut self, leaf: &Leaf, offsets: &[usize], rank: usize, key: u64) {
        let (simd, bits) = (self.simd, &self.bits);
        let marks = simd.gather_bits(offsets.iter().zip(&leaf.gathers).map(
            #[inline(always)]
            |(&offset, gather)| (bits.vector(simd, offset), gather),
        ));
        let open: [u64; 4] = std::array::from_fn(|word| leaf.all.0[word] & !marks[word]);
        // Each loss waits for the mask of the one before, which is rarely in the cache.
        for (word, mut candidates) in open.into_iter().enumerate() {
            for _ in 0..PREFETCHES {
                let position = 64 * word + candidates.trailing_zeros() as usize;
                simd.prefetch(&leaf.parents, size_of::<Mask>() * position);
                simd.prefetch(&leaf.keys, size_of::<u64>() * position);
                candidates &= candidates.wrapping_sub(1);
            }
        }
        let mut open = [0, 2].map(|word| u128::from(open[word]) | u128::from(open[word + 1]) << 64);
        let mut digest = self.digest;
        while open[0] | open[1] != 0 {
            let [low, high] = open.map(u128::trailing_zeros);
            let position = std::hint::select_unpredictable(open[0] == 0, 128 + high, low) as usize;
            let Mask(parents) = &leaf.parents[position];
            open = [0, 1]
                .map(|half| open[half] & !(u128::from(parents[2 * half]) | u128::from(parents[2 * half + 1]) << 64));
            self.losses.push((rank + position) as u32);
            self.bits.set(rank + position);
            digest = digest.wrapping_add(digest::of_loss(key.wrapping_add(leaf.keys[position])));
        }
        self.digest = digest;
    }
}
