//! The geometry of one volume of a family: its tiles, their sources and its full boards.

use std::ops::Range;

use crate::{
    error::Result,
    kernel::{Source, Tile, outline_summary},
    position::digest,
    ranking::{Outline, Ranks},
    summary::{BoardRecord, Summary},
    table::Table,
};

pub struct Family<'a> {
    pub rows: usize,
    /// The lengths of the first row past the first column.
    pub lengths: Range<usize>,
    pub ranks: Ranks,
    /// The families of 1, 2 and more rows, finished to the same length.
    pub narrower: &'a [&'a Table],
    /// For each row, the digest key of its first `n` cells.
    pub keys: Vec<Vec<u64>>,
    /// The shape, if these are all the positions inside one. Then rows may be empty, so the lengths count the first
    /// column, and no bite leads out of the table.
    pub outline: Option<&'a Outline>,
}

/// The slabs `first..=last` of the row after `prefix`.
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
    /// The slab that is as long as it is wide becomes one tile, however large.
    pub isolate_square: bool,
}

impl<'a> Family<'a> {
    pub fn new(row_count: usize, lengths: Range<usize>, narrower: &'a [&'a Table]) -> Self {
        let keys = (0..row_count).map(|row| digest::row_keys(row, lengths.end)).collect();
        Family { rows: row_count, ranks: Ranks::new(lengths.end, row_count), lengths, narrower, keys, outline: None }
    }

    pub fn inside(outline: &'a Outline) -> Self {
        let lengths = 1..outline.bound(0) + 1;
        let mut keys = Vec::new();
        for (row, &bound) in outline.bounds().iter().enumerate() {
            // The keys are looked up as if a first column had been taken away.
            keys.push([vec![0], digest::row_keys(row, bound)].concat());
        }
        let ranks = Ranks::bounded(lengths.end, outline.bounds());
        Family { rows: outline.rows(), lengths, ranks, narrower: &[], keys, outline: Some(outline) }
    }

    /// Where the summary counts the positions whose first row is this long.
    pub fn counted_length(&self, first_row: usize) -> usize {
        if self.outline.is_some() { 1 } else { first_row + 1 }
    }

    pub fn rank_end(&self) -> u64 {
        self.ranks.below(self.lengths.end, self.rows)
    }

    /// The digest key of the rows from `first_row` on, given their lengths past the first column.
    #[inline]
    pub fn key(&self, first_row: usize, lengths: impl IntoIterator<Item = usize>) -> u64 {
        self.keys[first_row..].iter().zip(lengths).fold(0, |sum, (keys, length)| sum.wrapping_add(keys[length + 1]))
    }

    pub fn tiles(&self, cut: Cut) -> Vec<Tile> {
        let mut tiles = Vec::new();
        self.split(cut, Tile { layer: 0, len: 0, start: 0, shape: 0 }, self.lengths.clone(), &mut tiles);
        tiles
    }

    /// Cuts the slabs behind the prefix that `origin` describes. The cuts depend on the prefix's length alone, so a
    /// tile's least position, whose cells give its layer, lies above that of every tile it reads.
    fn split(&self, cut: Cut, origin: Tile, slabs: Range<usize>, tiles: &mut Vec<Tile>) {
        let free_rows = self.rows - origin.shape as usize;
        let mut first = slabs.start;
        while first < slabs.end {
            let offset = self.ranks.below(first, free_rows);
            let tile = Tile { layer: origin.layer + first as u32, start: origin.start + offset, ..origin };
            let Some(last) = self.end_of_run(cut, origin.shape as usize, first..slabs.end) else {
                let longest = first.min(self.ranks.bound(free_rows - 1));
                self.split(cut, Tile { shape: origin.shape + 1, ..tile }, 0..longest + 1, tiles);
                first += 1;
                continue;
            };
            tiles.push(Tile { len: self.ranks.within(last, free_rows) - offset, ..tile });
            first = last + 1;
        }
    }

    /// The last of these slabs of a row that makes one tile with the first; `None` if the first alone is too large.
    fn end_of_run(&self, cut: Cut, row: usize, slabs: Range<usize>) -> Option<usize> {
        let free_rows = self.rows - row;
        let first = slabs.start;
        let square = (cut.isolate_square && self.outline.is_none() && row == 0).then_some(self.rows - 1);
        if square == Some(first) {
            return Some(first);
        }
        if self.ranks.within(first, free_rows - 1) > cut.piece {
            return None;
        }
        let most = if first == 0 && row > 0 { cut.piece } else { cut.run };
        let offset = self.ranks.below(first, free_rows);
        let joining = slabs.skip(1).take_while(|&next| {
            let is_piece = self.ranks.within(next, free_rows - 1) <= cut.piece;
            is_piece && self.ranks.within(next, free_rows) - offset <= most && square != Some(next)
        });
        Some(first + joining.count())
    }

    pub fn slabs(&self, tile: &Tile) -> Slabs {
        let depth = tile.shape as usize;
        let mut prefix: Vec<usize> = self.ranks.unrank(tile.start, self.rows).take(depth + 1).collect();
        let first = prefix.pop().unwrap_or(0);
        let last = self.ranks.unrank(tile.start + tile.len - 1, self.rows).nth(depth).unwrap_or(first);
        Slabs { prefix, first, last }
    }

    /// A tile waits for every position inside its greatest one. So it is enough to name the greatest of those outside
    /// it: one for each corner of its prefix, one in the slab before its first, and one in each narrower family.
    pub fn sources(&self, tile: &Tile, cut: Cut, overlapping: usize, name: &mut dyn FnMut(Source)) {
        let slabs = self.slabs(tile);
        if cut.isolate_square && self.is_square(&slabs) {
            return;
        }
        let mut name_position = |lengths: &[usize]| {
            let rows = lengths.len();
            let fewer_rows = self.rows - rows;
            name(Source::Rank { fewer_rows, rank: self.ranks.rank(lengths, rows) });
            // The square's tile waits for nothing, so it cannot stand for what lies inside it.
            if cut.isolate_square && self.outline.is_none() && rows > 1 && lengths[0] + 1 == rows {
                name(Source::Rank { fewer_rows, rank: self.ranks.rank(&bitten(lengths, 0, rows - 2), rows) });
            }
        };
        let greatest: Vec<usize> = self.ranks.unrank(tile.start + tile.len - 1, self.rows).collect();
        let least = [&slabs.prefix[..], &[slabs.first, 0]].concat();
        for (row, pair) in least.windows(2).enumerate() {
            if pair[0] > pair[1] {
                name_position(&bitten(&greatest, row, pair[0] - 1));
            }
        }
        for rows in self.rows - overlapping..self.rows {
            name_position(&greatest[..rows]);
        }
    }

    /// Whether these are the positions with as many columns as rows, which [`square`] settles without work.
    pub fn is_square(&self, slabs: &Slabs) -> bool {
        self.outline.is_none() && slabs.prefix.is_empty() && slabs.first + 1 == self.rows
    }

    /// The first rank of the range that each bite to `length` in the first `bitten` rows of `prefix` leads to.
    /// The range runs over the other rows, clipped to that length.
    pub fn bites<'p>(&'p self, prefix: &'p [usize], bitten: usize, length: usize) -> impl Iterator<Item = u64> + 'p {
        let mut rank = self.ranks.rank(prefix, self.rows);
        let longer = prefix.iter().enumerate().rev().filter(move |&(_, &own)| own > length);
        let ranks = longer.map(move |(row, &own)| {
            rank -= self.ranks.below(own, self.rows - row) - self.ranks.below(length, self.rows - row);
            (row, rank)
        });
        ranks.filter(move |&(row, _)| row < bitten).map(|(_, rank)| rank)
    }

    /// The narrower family and the first rank that a first-column bite leads to, if it spares `kept` rows.
    pub fn cut_to(&self, prefix: &[usize], kept: usize) -> (&'a Table, u64) {
        (self.narrower[kept - 1], self.ranks.rank(&prefix[..kept.min(prefix.len())], kept))
    }

    /// Records the winning bites of each full board that is at least as long as this family has rows.
    pub fn describe(&self, table: &Table, summary: &mut Summary) -> Result<()> {
        if let Some(outline) = self.outline {
            return outline_summary::probe(outline, table, summary);
        }
        let row_count = self.rows;
        let ranks = &self.ranks;
        for length in self.lengths.start.max(row_count - 1)..self.lengths.end {
            // A bite in the first row or column leaves a rectangle, which loses only if it is the poison alone.
            let mut cells = if row_count == 1 && length > 0 { vec![vec![0, 1]] } else { Vec::new() };
            let full = ranks.within(length, row_count) - 1;
            for (row, column) in (1..row_count).flat_map(|row| (1..=length).map(move |column| (row, column))) {
                let rank = full - ranks.within(length, row_count - row) + ranks.within(column - 1, row_count - row);
                if table.is_loss(rank)? {
                    cells.push(vec![row as u32, column as u32]);
                }
            }
            let grundy = table.grundy(full)?;
            summary.openings.push(BoardRecord { sides: vec![row_count as u32, length as u32 + 1], grundy, cells });
        }
        Ok(())
    }
}

/// What is left of a diagram after a bite that leaves `row` this long.
fn bitten(lengths: &[usize], row: usize, length: usize) -> Vec<usize> {
    let mut lengths = lengths.to_vec();
    for later in &mut lengths[row..] {
        *later = length.min(*later);
    }
    lengths
}
