//! Win/loss for a family. A *mark* on a position says that some bite reaches a loss; the unmarked ones lose.

use super::{
    Family,
    extensions::{Extensions, Source},
    family::{Cut, Slabs},
    leaf::{Found, Leaf, Origin},
};
use crate::{
    bits::{Bitmap, Simd},
    error::Result,
    kernel::{self, GoOn, Kernel, Output, Tile, Tuning, Worker},
    position::square,
    ranking::Outline,
    summary::{Counts, Summary},
    table::Table,
};

pub struct GridLosses<'a, S> {
    simd: S,
    family: Family<'a>,
    cut: Cut,
    /// By number of rows.
    leaves: Vec<Leaf>,
    extensions: Extensions,
}

/// The cut of a family with this many positions.
pub fn loss_cut(positions: u64, tuning: &Tuning) -> Cut {
    // Large tiles read fewer sources, but a layer needs several of them to keep the threads busy.
    let fineness = tuning.fineness();
    let least = tuning.grid_tile / (32 * fineness.min(4));
    let run = (positions / (128 * fineness * fineness)).clamp(least.max(1), 8 * tuning.grid_tile / fineness);
    Cut { piece: run.min(tuning.grid_tile), run, isolate_square: true }
}

impl<'a, S: Simd> GridLosses<'a, S> {
    pub fn new(simd: S, family: Family<'a>, tuning: &Tuning) -> Self {
        let leaves = (0..family.rows).map(|free_rows| Leaf::new(&family, free_rows, tuning.grid_leaf)).collect();
        let extensions =
            Extensions::new(&family.ranks, family.lengths.end - 1, family.narrower.len() + 1, tuning.grid_leaf);
        let cut = loss_cut(family.rank_end(), tuning);
        GridLosses { simd, family, cut, leaves, extensions }
    }

    /// Room for the marks of this many rows of any piece.
    fn bitmap(&self, free_rows: usize) -> Bitmap {
        let positions = self.family.ranks.within(self.family.lengths.end - 1, free_rows);
        Bitmap::zeros(positions.min(self.cut.piece) as usize)
    }

    /// Extends marks over the diagrams below `length` to those of that length, each taking the mark of itself clipped.
    #[inline(always)]
    fn grow(&self, marks: &mut Bitmap, length: usize, free_rows: usize) {
        let ranks = &self.family.ranks;
        marks.append_suffixes(
            self.simd,
            ranks.below(length, free_rows) as usize,
            ranks.clipped_suffixes(length, free_rows),
        );
    }

    /// Solves the diagrams of `levels.len()` rows up to `length`, given the marks from all bites outside them.
    fn descend(&self, marks: &Bitmap, length: usize, origin: Origin, levels: &mut [Level], found: &mut Found) {
        self.simd.run(
            #[inline(always)]
            || {
                let ranks = &self.family.ranks;
                let free_rows = levels.len();
                let length = length.min(ranks.bound(free_rows));
                let leaf = &self.leaves[free_rows];
                let leaf_len = ranks.within(length.min(leaf.length), free_rows) as usize;
                let mut carried_losses = found.losses().len();
                leaf.solve(self.simd, marks, leaf_len, origin, found);
                let Some((Level { carry, slab_marks }, inner)) = levels.split_last_mut() else { return };
                if length <= leaf.length {
                    return;
                }
                // The carry is empty below the first loss, so it starts at that loss's slab.
                let first_loss = found.losses().get(carried_losses);
                let first_loss = first_loss.map_or(u64::MAX, |&loss| u64::from(loss - origin.base));
                let first = (0..leaf.length).take_while(|&slab| first_loss >= ranks.within(slab, free_rows)).count();
                carry.clear(ranks.within(first, free_rows - 1) as usize);

                // Invariant: the first `carried_losses` losses lie before `slab`. The carry marks each setting of the
                // lower rows from which a bite in the first row reaches one of them.
                for slab in first..=length {
                    let start = ranks.below(slab, free_rows) as u32;
                    let len = ranks.within(slab, free_rows - 1) as u32;
                    let base = origin.base + start;
                    if slab > first {
                        self.grow(carry, slab, free_rows - 1);
                    }
                    if slab > leaf.length {
                        slab_marks.assign_union(self.simd, marks, start as usize, carry, len as usize);
                        let key = origin.key.wrapping_add(self.family.keys[self.family.rows - free_rows][slab + 1]);
                        self.descend(slab_marks, slab, Origin { base, key }, inner, found);
                    }
                    if slab == length {
                        break;
                    }
                    let mut losses = &found.losses()[carried_losses..];
                    if slab < leaf.length {
                        // The leaf has found those of its later slabs too.
                        let in_slab = losses.iter().take_while(|&&loss| loss - base < len).count();
                        losses = &losses[..in_slab];
                    }
                    carry.set_all(losses, base, 0);
                    carried_losses += losses.len();
                }
            },
        )
    }
}

impl<S: Simd> Kernel for GridLosses<'_, S> {
    fn tiles(&self) -> Vec<Tile> {
        self.family.tiles(self.cut)
    }

    fn row_bounds(&self) -> &[usize] {
        self.family.outline.map_or(&[], Outline::bounds)
    }

    fn rank_end(&self) -> u64 {
        self.family.rank_end()
    }

    fn sources(&self, tile: &Tile, overlapping: usize, name: &mut dyn FnMut(kernel::Source)) {
        self.family.sources(tile, self.cut, overlapping, name);
    }

    fn cost(&self, tile: &Tile) -> u64 {
        if self.family.is_square(&self.family.slabs(tile)) { 0 } else { tile.len }
    }

    fn other_tables(&self) -> &[&Table] {
        self.family.narrower
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let most_free_rows = self.family.rows - 1;
        let levels = (0..most_free_rows)
            .map(|free_rows| Level { carry: self.bitmap(free_rows), slab_marks: self.bitmap(free_rows) });
        Box::new(Scratch {
            kernel: self,
            marks: self.bitmap(most_free_rows),
            carry: self.bitmap(most_free_rows),
            carried_lengths: 0,
            levels: levels.collect(),
            found: Found::new(&self.leaves),
            narrower_losses: Vec::new(),
        })
    }

    fn describe(&self, table: &Table, summary: &mut Summary) -> Result<()> {
        self.family.describe(table, summary)
    }
}

/// What becomes of a run's carry after a piece.
#[derive(Clone, Copy, PartialEq)]
enum Carry {
    /// A later slab needs it.
    Kept,
    UsedUp,
}

/// The bitmaps of one row, over the rows after it.
struct Level {
    carry: Bitmap,
    slab_marks: Bitmap,
}

struct Scratch<'k, S> {
    kernel: &'k GridLosses<'k, S>,
    marks: Bitmap,
    /// The marks that the slabs of a run share: those of the bites that leave fewer than `carried_lengths` cells.
    carry: Bitmap,
    carried_lengths: usize,
    levels: Vec<Level>,
    found: Found,
    narrower_losses: Vec<u32>,
}

impl<S: Simd> Worker for Scratch<'_, S> {
    fn solve(&mut self, tile: &Tile, table: &Table, output: &mut Output, _: GoOn) -> Result<()> {
        let kernel = self.kernel;
        let family = &self.kernel.family;
        let slabs = family.slabs(tile);
        if family.is_square(&slabs) {
            // The one loss is the least of these positions.
            output.blocks.push_losses(kernel.simd, tile.start, &[0]);
            output.summary.counts.push(Counts::new(family.rows, 1, square::digest_of_loss(family.rows as u32)));
            return Ok(());
        }
        let Slabs { mut prefix, first, last } = slabs;
        self.carry.clear(1);
        self.carried_lengths = 0;
        if first == 0 && !prefix.is_empty() {
            return self.solve_piece(table, &prefix, last, Carry::UsedUp, output);
        }
        for slab in first..=last {
            prefix.push(slab);
            let carry = if slab < last { Carry::Kept } else { Carry::UsedUp };
            self.solve_piece(table, &prefix, slab, carry, output)?;
            prefix.pop();
        }
        Ok(())
    }
}

impl<S: Simd> Scratch<'_, S> {
    /// Solves the diagrams up to `length` behind `prefix`.
    fn solve_piece(
        &mut self,
        table: &Table,
        prefix: &[usize],
        length: usize,
        carry: Carry,
        output: &mut Output,
    ) -> Result<()> {
        let kernel = self.kernel;
        let family = &self.kernel.family;
        for kept in 1..=prefix.len().min(family.narrower.len()) {
            let (narrower, rank) = family.cut_to(prefix, kept);
            if narrower.is_loss(rank)? {
                return Ok(());
            }
        }
        // A bite in the second column leads to one position too.
        for start in family.bites(prefix, prefix.len(), 0) {
            if table.is_loss(start)? {
                return Ok(());
            }
        }
        self.mark_bites_in_prefix(table, prefix, length, carry)?;
        self.mark_bites_in_first_column(prefix, length)?;
        self.found.clear();
        let key = family.key(0, prefix.iter().copied());
        let levels = &mut self.levels[..family.rows - prefix.len()];
        kernel.descend(&self.marks, length, Origin { base: 0, key }, levels, &mut self.found);
        let losses = self.found.losses();
        if carry == Carry::Kept {
            self.carry.set_all(losses, 0, 0);
        }
        output.blocks.push_losses(kernel.simd, family.ranks.rank(prefix, family.rows), losses);
        if !losses.is_empty() {
            output.summary.counts.push(Counts::new(family.counted_length(prefix[0]), losses.len(), self.found.digest));
        }
        Ok(())
    }

    /// A bite that leaves no more than `length` cells leads to the same range from each later slab of the run, so
    /// its marks go into the carry.
    fn mark_bites_in_prefix(&mut self, table: &Table, prefix: &[usize], length: usize, carry: Carry) -> Result<()> {
        let kernel = self.kernel;
        let family = &self.kernel.family;
        let simd = self.kernel.simd;
        let free_rows = family.rows - prefix.len();
        let mark = |left: usize, marks: &mut Bitmap| {
            let len = family.ranks.within(left.min(length), free_rows) as u32;
            for start in family.bites(prefix, prefix.len(), left) {
                table.mark_losses(simd, start, len, marks, 0)?;
            }
            Ok(())
        };
        for left in std::mem::replace(&mut self.carried_lengths, length + 1)..=length {
            if left > 0 {
                simd.run(
                    #[inline(always)]
                    || kernel.grow(&mut self.carry, left, free_rows),
                );
            }
            mark(left, &mut self.carry)?;
        }
        match carry {
            Carry::Kept => self.marks.assign(&self.carry, family.ranks.within(length, free_rows) as usize),
            Carry::UsedUp => std::mem::swap(&mut self.marks, &mut self.carry),
        }
        for left in length + 1..prefix[0] {
            mark(left, &mut self.marks)?;
        }
        Ok(())
    }

    fn mark_bites_in_first_column(&mut self, prefix: &[usize], length: usize) -> Result<()> {
        let GridLosses { simd, family, extensions, .. } = self.kernel;
        for kept in prefix.len() + 1..=family.narrower.len() {
            let (narrower, start) = family.cut_to(prefix, kept);
            let source = Source { length, free_rows: kept - prefix.len(), from: 0, to: 0 };
            let losses = &mut self.narrower_losses;
            let len = family.ranks.within(length, source.free_rows) as u32;
            losses.clear();
            narrower.read_losses(*simd, start, len, |batch| losses.extend_from_slice(batch))?;
            extensions.mark(&family.ranks, source, family.rows - kept, losses, &mut self.marks);
        }
        Ok(())
    }
}
