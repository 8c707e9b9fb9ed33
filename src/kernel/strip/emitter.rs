//! Sorts the losses of a tile by top length, and turns them into blocks, counts and openings.

use std::ops::Range;

use super::{bands::section_start, sector::Sector};
use crate::{
    bits::{Simd, ones},
    kernel::{LossOutput, Output, grid::Family},
    position::digest,
    summary::{BoardRecord, Counts},
};

/// Where the fibres that differ only in their last row lie in the family.
#[derive(Clone, Copy)]
pub struct Line {
    /// The offset, in the tile, of the one whose last row has one cell.
    pub offset: u32,
    /// The digest key of the rows between the top and the last.
    pub key: u64,
}

/// For each top length of the word, the last row's length in the line's loss. The final entry takes the misses, so
/// that the loops that look for losses need not branch on whether they found one.
pub type Lasts = [u32; 65];

/// What a tile has found for each top length of its word.
struct ByTop {
    keys: [u64; 64],
    digests: [u64; 64],
    counts: [usize; 64],
    offsets: [Vec<u32>; 64],
}

pub struct Emitter<'k> {
    pub family: &'k Family<'k>,
    pub tops: Range<usize>,
    pub sector: Sector,
    loss_output: LossOutput,
    /// The rank, behind the top row, at which the tile starts.
    origin: u64,
    by_top: Box<ByTop>,
    diagonal_rests: Vec<usize>,
    openings: Vec<BoardRecord>,
}

impl<'k> Emitter<'k> {
    pub fn new(family: &'k Family<'k>, loss_output: LossOutput) -> Self {
        let by_top =
            Box::new(ByTop { keys: [0; 64], digests: [0; 64], counts: [0; 64], offsets: [const { Vec::new() }; 64] });
        Emitter {
            family,
            tops: 0..0,
            sector: Sector::whole(family),
            loss_output,
            origin: 0,
            by_top,
            diagonal_rests: Vec::new(),
            openings: Vec::new(),
        }
    }

    pub fn begin(&mut self, tops: Range<usize>, first_second: usize, sector: Sector) {
        self.by_top.keys[..tops.len()].copy_from_slice(&self.family.keys[0][tops.clone()]);
        self.tops = tops;
        self.sector = sector;
        self.origin = section_start(self.family, first_second, sector.first_third);
    }

    /// The start of a sheet. That lies before a tile of a later sector, so offsets wrap round.
    #[inline(always)]
    pub fn sheet(&self, second: usize) -> Line {
        let offset = section_start(self.family, second, 0).wrapping_sub(self.origin) as u32;
        Line { offset, key: self.family.keys[1][second] }
    }

    /// Records the losses of one line, one for each bit of `tops`. An empty last row puts a loss in a narrower family.
    #[inline(always)]
    pub fn losses(&mut self, line: Line, tops: u64, lasts: &Lasts) {
        let by_top = &mut *self.by_top;
        let last_keys = &self.family.keys[self.family.rows - 1][1..];
        for place in ones(tops) {
            if let Some(&last_key) = last_keys.get(lasts[place].wrapping_sub(1) as usize) {
                let key = line.key.wrapping_add(by_top.keys[place]).wrapping_add(last_key);
                by_top.digests[place] = by_top.digests[place].wrapping_add(digest::of_loss(key));
                by_top.counts[place] += 1;
            }
        }
        if self.loss_output == LossOutput::Stored {
            ones(tops)
                .filter(|&place| lasts[place] > 0)
                .for_each(|place| by_top.offsets[place].push(line.offset.wrapping_add(lasts[place] - 1)));
        }
    }

    /// Records a loss whose top row is as long as its second. Its rest counts from the sector's first.
    #[cold]
    pub fn diagonal(&mut self, rest: usize) {
        self.diagonal_rests.push(rest);
    }

    /// Records that the position with `second` cells in every row but the top loses; `top` is one bit, or none.
    #[inline(always)]
    pub fn even_below_top(&mut self, top: u64, second: usize) {
        if top != 0 {
            self.opening(self.tops.start + top.trailing_zeros() as usize, 1, second);
        }
    }

    fn opening(&mut self, length: usize, row: usize, column: usize) {
        if length >= self.family.rows && column > 0 {
            let sides = vec![self.family.rows as u32, length as u32];
            let cell = vec![row as u32, column as u32];
            self.openings.push(BoardRecord { sides, grundy: None, cells: vec![cell] });
        }
    }

    /// The rests of the diagonal losses since the last call, which all had this second length.
    pub fn take_diagonal_rests(&mut self, second: usize) -> impl Iterator<Item = usize> + '_ {
        let family = self.family;
        for index in 0..self.diagonal_rests.len() {
            let rest = self.sector.first_rest + self.diagonal_rests[index];
            let lengths = family.ranks.unrank(rest as u64, family.rows - 2);
            let mut shorter = (2..).zip(lengths).skip_while(|&(_, length)| length == second);
            if let Some((row, column)) = shorter.next()
                && shorter.all(|(_, length)| length == column)
            {
                self.opening(second, row, column);
            }
        }
        self.diagonal_rests.drain(..)
    }

    pub fn finish<S: Simd>(&mut self, simd: S, output: &mut Output) {
        let ByTop { digests, counts, offsets, .. } = &mut *self.by_top;
        for (place, length) in self.tops.clone().enumerate().filter(|&(place, _)| counts[place] > 0) {
            let start = self.family.ranks.below(length - 1, self.family.rows) + self.origin;
            output.blocks.push_losses(simd, start, &offsets[place]);
            output.summary.counts.push(Counts::new(length, counts[place], digests[place]));
            offsets[place].clear();
        }
        (*counts, *digests) = ([0; 64], [0; 64]);
        output.summary.openings.append(&mut self.openings);
    }
}
