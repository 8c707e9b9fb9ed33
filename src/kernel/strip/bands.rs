//! The tiles of the strip kernels: one for each band of top lengths and each chunk of sheets.

use std::{ops::Range, sync::Mutex};

use crate::{
    error::Result,
    kernel::{Tile, Tuning, claim, grid::Family},
    ranking::Ranks,
};

/// A tile's `start` is its band, and its `shape` its chunk.
pub struct Bands {
    tops: Range<usize>,
    tops_in_band: usize,
    /// Bands that run at once, each a tile behind the one before; so at most this many threads are busy.
    pub in_flight: usize,
    /// The second lengths of each chunk.
    pub chunks: Vec<Range<usize>>,
}

impl Bands {
    /// In the coarsest cut, a chunk ends once the `weight` of its sheets reaches 1.
    pub fn new(family: &Family, tops_in_band: usize, tuning: &Tuning, weight: impl Fn(usize) -> f64) -> Bands {
        let mut chunks = Vec::new();
        let mut start = 0;
        let mut sum = 0.0;
        for second in 0..=family.lengths.end {
            sum += weight(second) * tuning.fineness() as f64;
            if sum >= 1.0 || second == family.lengths.end {
                chunks.push(start..second + 1);
                start = second + 1;
                sum = 0.0;
            }
        }
        Bands { tops: family.lengths.start + 1..family.lengths.end + 1, tops_in_band, in_flight: tuning.width, chunks }
    }

    /// A band costs about the same however few lengths it has, so the short one is the first, which is cheapest.
    pub fn tops(&self, band: u64) -> Range<usize> {
        let later_bands = self.tops.len().div_ceil(self.tops_in_band) - 1 - band as usize;
        let end = self.tops.end - later_bands * self.tops_in_band;
        end.saturating_sub(self.tops_in_band).max(self.tops.start)..end
    }

    pub fn tiles(&self, family: &Family) -> Vec<Tile> {
        let mut tiles = Vec::<Tile>::new();
        let mut first_layer = 0;
        // For each band, the layer after its last.
        let mut landings = Vec::new();
        for band in 0..self.tops.len().div_ceil(self.tops_in_band) as u64 {
            let tops = self.tops(band);
            if let Some(landed) = landings.len().checked_sub(self.in_flight) {
                first_layer = first_layer.max(landings[landed]);
            }
            for (shape, seconds) in (0..).zip(&self.chunks).take_while(|(_, seconds)| seconds.start < tops.end) {
                let start = sheet_start(family, seconds.start);
                let ends = tops.clone().map(|top| sheet_start(family, seconds.end.min(top + 1)));
                let len = ends.map(|end| end.saturating_sub(start)).sum();
                tiles.push(Tile { layer: first_layer + shape, len, start: band, shape });
            }
            landings.push(tiles.last().map_or(0, |tile| tile.layer + 1));
            first_layer += 1;
        }
        tiles
    }

    /// A tile needs its sheets from earlier bands, its own band's earlier tiles, and the place of a band that has landed.
    pub fn may_need(&self, tile: &Tile, earlier: &Tile) -> bool {
        earlier.start <= tile.start
            && (earlier.shape <= tile.shape || earlier.start + self.in_flight as u64 <= tile.start)
    }

    /// One item for each band in flight.
    pub fn seats<T: Default>(&self) -> Vec<Mutex<T>> {
        (0..self.in_flight).map(|_| Mutex::default()).collect()
    }

    /// Makes the first unfinished band start over, and rebuilds the sheets that it starts from. `step` opens the sheet
    /// of a top length and replays what is stored for that length.
    pub fn restore<T>(
        &self,
        tiles: &[Tile],
        done: &mut [bool],
        chunks: &[Mutex<Vec<T>>],
        mut step: impl FnMut(usize, &mut Vec<T>) -> Result<()>,
    ) -> Result<()> {
        let unfinished = tiles.iter().zip(&*done).filter(|(_, done)| !**done);
        let Some(band) = unfinished.map(|(tile, _)| tile.start).min() else { return Ok(()) };
        for (tile, done) in tiles.iter().zip(done) {
            *done = tile.start < band;
        }
        let mut sheets = Vec::new();
        for top in 0..self.tops(band).start {
            step(top, &mut sheets)?;
        }
        let mut sheets = sheets.into_iter();
        for (chunk, seconds) in chunks.iter().zip(&self.chunks) {
            claim(chunk).extend(sheets.by_ref().take(seconds.len()));
        }
        Ok(())
    }
}

/// How many of the family's positions with one top length come before this second length.
#[inline(always)]
pub fn sheet_start(family: &Family, second: usize) -> u64 {
    family.ranks.below(second.saturating_sub(1), family.rows - 1)
}

/// Extends items over the rests shorter than `length` to those of that length, each taking the item of itself clipped.
/// An item is `stride` elements.
#[inline(always)]
pub fn grow<T: Copy>(ranks: &Ranks, items: &mut [T], stride: usize, length: usize, rows: usize) {
    let end = ranks.below(length, rows) as usize * stride;
    let mut at = end;
    for len in ranks.clipped_suffixes(length, rows).iter().rev().map(|&len| len as usize * stride) {
        match len {
            1 => items[at] = items[end - 1],
            _ => items.copy_within(end - len..end, at),
        }
        at += len;
    }
}
