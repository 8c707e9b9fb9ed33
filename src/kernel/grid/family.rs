//! The geometry of one volume of a family: its tiles, their sources and its full boards.

use std::ops::Range;

use crate::{
    error::Result,
    kernel::{Opening, Summary, Tile},
    position::{Ranks, digest},
    table::{Content, Table},
};

pub struct Family<'a> {
    pub width: usize,
    /// The heights of the first column above the bottom row.
    pub heights: Range<usize>,
    pub ranks: Ranks,
    /// The families of width 1, 2 and so on, finished to the same height.
    pub narrower: &'a [&'a Table],
    /// For each column, the digest key of its lowest `n` cells.
    pub keys: Vec<Vec<u64>>,
}

/// The slabs `first..=last` of the column after `prefix`.
pub struct Slabs {
    pub prefix: Vec<usize>,
    pub first: usize,
    pub last: usize,
}

/// How a family is cut into tiles.
#[derive(Clone, Copy)]
pub struct Cut {
    /// Most positions that are solved in one piece.
    pub piece: u64,
    /// Most positions in a run of slabs, which are solved one after another.
    pub run: u64,
    /// The slab that is as tall as it is wide becomes one tile, however large.
    pub isolate_square: bool,
}

impl<'a> Family<'a> {
    pub fn new(width: usize, heights: Range<usize>, narrower: &'a [&'a Table]) -> Self {
        let keys = (0..width).map(|column| digest::row_keys(column, heights.end)).collect();
        Family { width, ranks: Ranks::new(heights.end, width), heights, narrower, keys }
    }

    pub fn rank_end(&self) -> u64 {
        self.ranks.below(self.heights.end, self.width)
    }

    /// The digest key of the columns from `first_column` on, given their heights above the bottom row.
    #[inline]
    pub fn key(&self, first_column: usize, heights: impl IntoIterator<Item = usize>) -> u64 {
        self.keys[first_column..].iter().zip(heights).fold(0, |sum, (keys, height)| sum.wrapping_add(keys[height + 1]))
    }

    pub fn tiles(&self, cut: Cut) -> Vec<Tile> {
        let mut tiles = Vec::new();
        self.split(cut, Tile { layer: 0, len: 0, start: 0, shape: 0 }, self.heights.clone(), &mut tiles);
        tiles
    }

    /// Cuts the slabs behind the prefix that `origin` describes. The cuts depend on the prefix's length alone, so a
    /// tile's least position, whose cells give its layer, lies above that of every tile it reads.
    fn split(&self, cut: Cut, origin: Tile, slabs: Range<usize>, tiles: &mut Vec<Tile>) {
        let columns = self.width - origin.shape as usize;
        let is_square = |height: usize| cut.isolate_square && origin.shape == 0 && height + 1 == self.width;
        let is_piece = |height: usize| self.ranks.within(height, columns - 1) <= cut.piece;
        let mut first = slabs.start;
        while first < slabs.end {
            let offset = self.ranks.below(first, columns);
            let len_to = |last: usize| self.ranks.within(last, columns) - offset;
            let tile = Tile { layer: origin.layer + first as u32, start: origin.start + offset, ..origin };
            let mut last = first;
            if is_piece(first) || is_square(first) {
                let most = if first == 0 && origin.shape > 0 { cut.piece } else { cut.run };
                let joins = |next: &usize| is_piece(*next) && len_to(*next) <= most && !is_square(*next);
                last += if is_square(first) { 0 } else { (first + 1..slabs.end).take_while(joins).count() };
                tiles.push(Tile { len: len_to(last), ..tile });
            } else {
                self.split(cut, Tile { shape: origin.shape + 1, ..tile }, 0..first + 1, tiles);
            }
            first = last + 1;
        }
    }

    pub fn slabs(&self, tile: &Tile) -> Slabs {
        let depth = tile.shape as usize;
        let mut prefix: Vec<usize> = self.ranks.unrank(tile.start, self.width).take(depth + 1).collect();
        let first = prefix.pop().unwrap_or(0);
        let last = self.ranks.unrank(tile.start + tile.len - 1, self.width).nth(depth).unwrap_or(first);
        Slabs { prefix, first, last }
    }

    /// The first rank of the range that each bite to `height` in the first `bitten` columns of `prefix` leads to.
    /// The range runs over the other columns, clipped to that height.
    pub fn bites<'p>(&'p self, prefix: &'p [usize], bitten: usize, height: usize) -> impl Iterator<Item = u64> + 'p {
        let mut rank = self.ranks.rank(prefix, self.width);
        let taller = prefix.iter().enumerate().rev().filter(move |&(_, &own)| own > height);
        let ranks = taller.map(move |(column, &own)| {
            rank -= self.ranks.below(own, self.width - column) - self.ranks.below(height, self.width - column);
            (column, rank)
        });
        ranks.filter(move |&(column, _)| column < bitten).map(|(_, rank)| rank)
    }

    /// The narrower family and the first rank that a bottom-row bite leads to, if it spares `kept` columns.
    pub fn cut_to(&self, prefix: &[usize], kept: usize) -> (&'a Table, u64) {
        (self.narrower[kept - 1], self.ranks.rank(&prefix[..kept.min(prefix.len())], kept))
    }

    /// The positions in all the ranges that a tile reads.
    pub fn positions_read(&self, tile: &Tile) -> u64 {
        let Slabs { prefix, first, last } = self.slabs(tile);
        let columns = self.width - prefix.len();
        let lower = |height: usize, columns| self.ranks.below(height, columns);
        let clipped_to = |left: usize| match left.min(last) {
            height if height >= first => {
                lower(height + 1, columns) - lower(first, columns)
                    + u64::from(first > 0) * (last - height) as u64 * lower(height + 1, columns - 1)
            }
            height => (last + 1 - first) as u64 * lower(height + 1, columns - 1),
        };
        let in_prefix: u64 = prefix.iter().flat_map(|&height| 0..height).map(clipped_to).sum();
        let in_bottom_row: u64 = (1..columns).map(|kept| lower(last + 1, kept) - lower(first, kept)).sum();
        in_prefix + lower(first, columns) + in_bottom_row
    }

    /// Records the winning bites of each full board that is at least as long as this family is wide.
    pub fn describe(&self, table: &Table, summary: &mut Summary) -> Result<()> {
        let (width, ranks) = (self.width, &self.ranks);
        for height in self.heights.start.max(width - 1)..self.heights.end {
            // A bite in the first row or column leaves a rectangle, which loses only if it is the poison alone.
            let mut cells = if width == 1 && height > 0 { vec![vec![0, 1]] } else { Vec::new() };
            let full = ranks.within(height, width) - 1;
            for (row, column) in (1..width).flat_map(|row| (1..=height).map(move |column| (row, column))) {
                let rank = full - ranks.within(height, width - row) + ranks.within(column - 1, width - row);
                cells.extend(table.is_loss(rank)?.then(|| vec![row as u32, column as u32]));
            }
            let grundy = (table.content() == Content::Values).then(|| table.value(full)).transpose()?;
            summary.openings.push(Opening { sides: vec![width as u32, height as u32 + 1], grundy, cells });
        }
        Ok(())
    }
}
