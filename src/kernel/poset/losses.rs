//! Win/loss for a ranked poset.

use super::{
    Tiling,
    descent::{Arena, Descent, Place, for_each_bite},
};
use crate::{
    bits::{Bitmap, Gather, Simd, low_bits},
    error::Result,
    kernel::{Kernel, Output, Shell, Summary, Tile, Tuning, Worker},
    position::{Ideals, NodeId, Space, digest},
    table::Table,
};

const LEAF_WORDS: usize = 8;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Mask([u64; LEAF_WORDS]);

struct Leaf {
    /// For each position: itself, and the positions that have it as an option.
    parents: Vec<Mask>,
    keys: Vec<u64>,
    /// For each trace, then each word of the leaf: where in the trace its positions lie.
    gathers: Vec<Gather>,
}

pub struct PosetLosses<'a, S> {
    simd: S,
    tiling: Tiling<'a>,
    descent: Descent<'a, Leaf>,
}

impl<'a, S: Simd> PosetLosses<'a, S> {
    pub fn new(simd: S, space: &'a Space, sides: &'a [u32], tuning: &Tuning) -> Self {
        let descent = Descent::new(space, tuning.poset_leaf.min(Tiling::affordable_leaf(space)));
        PosetLosses { simd, tiling: Tiling { space, sides, most: tuning.poset_tile }, descent }
    }
}

impl<S: Simd> Kernel for PosetLosses<'_, S> {
    fn tiles(&self) -> Vec<Tile> {
        self.tiling.tiles()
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
    fn solve(&mut self, tile: &Tile, table: &Table, output: &mut Output) -> Result<()> {
        let PosetLosses { simd, tiling, descent } = self.kernel;
        let (marks, head, mut free) = (&mut self.marks, tiling.head(tile), 0);
        marks.allocate_clear(tile.len as usize, &mut free);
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
                    |losses| marks.bits.set_all(losses, offset),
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
        simd.run(
            #[inline(always)]
            || output.blocks.push_losses(tile.start, &marks.losses),
        );
        output.summary.shells.push(Shell::new(1, marks.losses.len(), marks.digest));
        Ok(())
    }
}

struct Marks<S> {
    simd: S,
    bits: Bitmap,
    losses: Vec<u32>,
    digest: u64,
}

impl<S> Marks<S> {
    #[inline(always)]
    fn allocate(&mut self, len: usize, free: &mut usize) -> usize {
        let offset = *free;
        *free += len.next_multiple_of(64 * LEAF_WORDS);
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
        let mut gathers = Vec::with_capacity(traces.len() * len.div_ceil(64));
        for &trace in traces {
            gathers.extend(space.ideals.restriction(trace, node).chunks(64).map(Gather::new));
        }
        Leaf { parents, keys, gathers }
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
        let (simd, len) = (self.simd, leaf.parents.len());
        let (words, mut marks) = (len.div_ceil(64).clamp(1, LEAF_WORDS), [0u64; LEAF_WORDS]);
        for (gathers, &offset) in leaf.gathers.chunks_exact(words).zip(offsets) {
            let mut source = [0; 64];
            for byte in (0..64).step_by(S::BYTES) {
                simd.store_bytes(self.bits.vector(simd, offset + 8 * byte), &mut source[byte..]);
            }
            for (word, gather) in marks.iter_mut().zip(gathers) {
                *word |= simd.gather_bits(&source, gather);
            }
        }
        let first = self.losses.len();
        for word in 0..words {
            let mut open = !marks[word] & low_bits(len - 64 * word);
            while open != 0 {
                let position = 64 * word + open.trailing_zeros() as usize;
                let Mask(parents) = &leaf.parents[position];
                open &= !parents[word];
                marks = std::array::from_fn(|i| marks[i] | parents[i]);
                self.losses.push((rank + position) as u32);
            }
        }
        for &loss in &self.losses[first..] {
            self.bits.set(loss as usize);
            self.digest = self.digest.wrapping_add(digest::of_loss(key.wrapping_add(leaf.keys[loss as usize - rank])));
        }
    }
}
