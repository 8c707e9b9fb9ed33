//! Win/loss for a family. A *mark* on a position says that some bite reaches a loss; the unmarked ones lose.

use super::{
    Family,
    extensions::{Extensions, Source},
    family::{Cut, Slabs},
    leaf::{Found, Leaf},
};
use crate::{
    bits::{Bitmap, Simd},
    error::Result,
    kernel::{GoOn, Kernel, Output, Tile, Tuning, Worker},
    position::square,
    table::{Counts, Summary, Table},
};

pub struct GridLosses<'a, S> {
    simd: S,
    family: Family<'a>,
    cut: Cut,
    /// By number of rows.
    leaves: Vec<Leaf>,
    extensions: Extensions,
}

impl<'a, S: Simd> GridLosses<'a, S> {
    pub fn new(simd: S, family: Family<'a>, tuning: &Tuning) -> Self {
        let leaves = (0..family.rows).map(|free_rows| Leaf::new(&family, free_rows, tuning.grid_leaf)).collect();
        let extensions = Extensions::new(&family.ranks, family.lengths.end - 1, family.rows, tuning.grid_leaf);
        // Large tiles read fewer sources, but a layer needs several of them to keep the threads busy.
        let run = (family.rank_end() / 1024).max(tuning.grid_tile / 8).min(16 * tuning.grid_tile);
        let cut = Cut { piece: run.min(tuning.grid_tile), run, isolate_square: true };
        GridLosses { simd, family, cut, leaves, extensions }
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

    /// Marks, over the diagrams of `free_rows` rows up to `length`, the losses in the ranges that `bites` lists for
    /// each length that a bite can leave.
    fn gather<I: Iterator<Item = u64>>(
        &self,
        table: &Table,
        marks: &mut Bitmap,
        (length, free_rows): (usize, usize),
        bite_lengths: usize,
        bites: impl Fn(usize) -> I,
    ) -> Result<()> {
        marks.clear(1);
        for left in 0..bite_lengths.max(length + 1) {
            if (1..=length).contains(&left) {
                self.simd.run(
                    #[inline(always)]
                    || self.grow(marks, left, free_rows),
                );
            }
            let len = self.family.ranks.within(left.min(length), free_rows) as u32;
            for start in bites(left) {
                table.read_losses(
                    self.simd,
                    start,
                    len,
                    #[inline(always)]
                    |losses| marks.set_all(losses, 0, 0),
                )?;
            }
        }
        Ok(())
    }

    /// Solves the diagrams of `levels.len()` rows up to `length`, given the marks from all bites outside them.
    fn descend(&self, marks: &Bitmap, length: usize, origin: (u32, u64), levels: &mut [Level], found: &mut Found) {
        self.simd.run(
            #[inline(always)]
            || {
                let (ranks, free_rows, (base, key)) = (&self.family.ranks, levels.len(), origin);
                let (leaf, mut next) = (&self.leaves[free_rows], found.losses.len());
                leaf.solve(self.simd, marks, ranks.within(length.min(leaf.length), free_rows) as usize, origin, found);
                let Some((Level { carry, slab_marks }, inner)) = levels.split_last_mut() else { return };
                if length <= leaf.length {
                    return;
                }
                // The carry marks what a bite in the first row refutes; it is empty below the first loss.
                let ends_before = |slab: &usize| {
                    found.losses.get(next).is_none_or(|&loss| u64::from(loss - base) >= ranks.within(*slab, free_rows))
                };
                let first = (0..leaf.length).take_while(ends_before).count();
                carry.clear(ranks.within(first, free_rows - 1) as usize);
                for slab in first..=length {
                    let (start, len) = (ranks.below(slab, free_rows) as u32, ranks.within(slab, free_rows - 1) as u32);
                    if slab > first {
                        self.grow(carry, slab, free_rows - 1);
                    }
                    if slab > leaf.length {
                        slab_marks.assign_union(self.simd, marks, start as usize, carry, len as usize);
                        let key = key.wrapping_add(self.family.keys[self.family.rows - free_rows][slab + 1]);
                        self.descend(slab_marks, slab, (base + start, key), inner, found);
                    }
                    if slab < length {
                        // Only the leaf's losses reach into later slabs.
                        let (fresh, origin) = (&found.losses[next..], base + start);
                        let count = if slab < leaf.length {
                            fresh.iter().take_while(|&&loss| loss - origin < len).count()
                        } else {
                            fresh.len()
                        };
                        carry.set_all(&fresh[..count], origin, 0);
                        next += count;
                    }
                }
            },
        )
    }
}

impl<S: Simd> Kernel for GridLosses<'_, S> {
    fn tiles(&self) -> Vec<Tile> {
        self.family.tiles(self.cut)
    }

    fn rank_end(&self) -> u64 {
        self.family.rank_end()
    }

    fn may_need(&self, tile: &Tile, earlier: &Tile) -> bool {
        self.family.reaches(tile, earlier)
    }

    fn other_tables(&self) -> &[&Table] {
        self.family.narrower
    }

    fn worker(&self) -> Box<dyn Worker + '_> {
        let (ranks, longest) = (&self.family.ranks, self.family.lengths.end - 1);
        let bitmap = |free_rows: usize| Bitmap::zeros(ranks.within(longest, free_rows).min(self.cut.piece) as usize);
        let level = |free_rows| Level { carry: bitmap(free_rows), slab_marks: bitmap(free_rows) };
        let most_free_rows = self.family.rows - 1;
        Box::new(Scratch {
            kernel: self,
            marks: bitmap(most_free_rows),
            run: level(most_free_rows),
            levels: (0..most_free_rows).map(level).collect(),
            found: Found::new(&self.leaves),
            narrower_losses: Vec::new(),
        })
    }

    fn describe(&self, table: &Table, summary: &mut Summary) -> Result<()> {
        self.family.describe(table, summary)
    }
}

/// The bitmaps of one row, over the rows after it.
struct Level {
    carry: Bitmap,
    slab_marks: Bitmap,
}

struct Scratch<'k, S> {
    kernel: &'k GridLosses<'k, S>,
    marks: Bitmap,
    run: Level,
    levels: Vec<Level>,
    found: Found,
    narrower_losses: Vec<u32>,
}

impl<S: Simd> Worker for Scratch<'_, S> {
    fn solve(&mut self, tile: &Tile, table: &Table, output: &mut Output, _: GoOn) -> Result<()> {
        let (kernel, family) = (self.kernel, &self.kernel.family);
        let slabs = family.slabs(tile);
        if family.is_square(&slabs) {
            // The one loss is the least of these positions.
            output.blocks.push_losses(tile.start, &[0]);
            output.summary.counts.push(Counts::new(family.rows, 1, square::digest_of_loss(family.rows as u32)));
            return Ok(());
        }
        let Slabs { mut prefix, first, last } = slabs;
        if first == 0 && !prefix.is_empty() {
            return self.solve_piece(table, &prefix, last, false, output);
        }
        let free_rows = family.rows - prefix.len();
        let origin = family.ranks.rank(&prefix, family.rows);
        let lower_slabs = |slab| (slab < first).then(|| origin + family.ranks.below(slab, free_rows)).into_iter();
        kernel.gather(table, &mut self.run.carry, (first, free_rows - 1), first, lower_slabs)?;
        for slab in first..=last {
            if slab > first {
                self.run.carry.set_all(&self.found.losses, 0, 0);
                kernel.simd.run(
                    #[inline(always)]
                    || kernel.grow(&mut self.run.carry, slab, free_rows - 1),
                );
            }
            prefix.push(slab);
            self.solve_piece(table, &prefix, slab, true, output)?;
            prefix.pop();
        }
        Ok(())
    }
}

impl<S: Simd> Scratch<'_, S> {
    /// Solves the diagrams up to `length` behind `prefix`. In a run, the carry stands for its last row's bites.
    fn solve_piece(
        &mut self,
        table: &Table,
        prefix: &[usize],
        length: usize,
        in_run: bool,
        output: &mut Output,
    ) -> Result<()> {
        let (kernel, family, simd) = (self.kernel, &self.kernel.family, self.kernel.simd);
        let (ranks, free_rows) = (&family.ranks, family.rows - prefix.len());
        let (len, bitten) = (ranks.within(length, free_rows) as usize, prefix.len() - usize::from(in_run));
        self.found.losses.clear();
        self.found.digest = 0;
        for kept in 1..=prefix.len().min(family.rows - 1) {
            let (narrower, rank) = family.cut_to(prefix, kept);
            if narrower.is_loss(rank)? {
                return Ok(());
            }
        }
        if bitten == 0 {
            self.marks.clear(len);
        } else {
            let bites = |left| family.bites(prefix, bitten, left);
            kernel.gather(table, &mut self.marks, (length, free_rows), prefix[0], bites)?;
        }
        for kept in prefix.len() + 1..family.rows {
            let (narrower, start) = family.cut_to(prefix, kept);
            let source = Source { length, free_rows: kept - prefix.len(), from: 0, to: 0 };
            let losses = &mut self.narrower_losses;
            losses.clear();
            narrower.read_losses(simd, start, ranks.within(length, source.free_rows) as u32, |batch| {
                losses.extend_from_slice(batch)
            })?;
            kernel.extensions.mark(ranks, source, family.rows - kept, losses, &mut self.marks);
        }
        let marks = simd.run(
            #[inline(always)]
            || {
                if !in_run {
                    return &self.marks;
                }
                self.run.slab_marks.assign_union(simd, &self.marks, 0, &self.run.carry, len);
                &self.run.slab_marks
            },
        );
        let key = family.key(0, prefix.iter().copied());
        kernel.descend(marks, length, (0, key), &mut self.levels[..free_rows], &mut self.found);
        simd.run(
            #[inline(always)]
            || output.blocks.push_losses(ranks.rank(prefix, family.rows), &self.found.losses),
        );
        if !self.found.losses.is_empty() {
            output.summary.counts.push(Counts::new(prefix[0] + 1, self.found.losses.len(), self.found.digest));
        }
        Ok(())
    }
}
