//! The tiles of the strip kernels: one for each band of top lengths, chunk of sheets and sector.

use std::ops::Range;

use super::sector::Sector;
use crate::{
    error::Result,
    kernel::{Source, Tile, Tuning, grid::Family},
};

pub struct Bands {
    tops: Range<usize>,
    tops_in_band: usize,
    /// The bands that run at once, each a tile behind the one before; and likewise the sheets of one band.
    pub in_flight: usize,
    /// The second lengths of each chunk. A sheet with several sectors is a chunk by itself.
    pub chunks: Vec<Range<usize>>,
    pub sectors: Vec<Sector>,
}

/// Where a tile lies in each direction.
#[derive(Clone, Copy)]
pub struct Place {
    pub band: usize,
    pub chunk: usize,
    pub sector: usize,
}

impl Place {
    pub fn of(tile: &Tile) -> Place {
        Place { band: tile.start as u32 as usize, chunk: tile.shape as usize, sector: (tile.start >> 32) as usize }
    }

    fn tile(self, layer: usize, len: u64) -> Tile {
        let start = (self.sector as u64) << 32 | self.band as u64;
        Tile { layer: layer as u32, len, start, shape: self.chunk as u32 }
    }
}

/// Cuts the lengths up to `longest` into ranges, each of which ends once its weight reaches 1.
fn cut(longest: usize, weight: impl Fn(usize) -> f64) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut start = 0;
    let mut sum = 0.0;
    for length in 0..=longest {
        sum += weight(length);
        if sum >= 1.0 || length == longest {
            ranges.push(start..length + 1);
            start = length + 1;
            sum = 0.0;
        }
    }
    ranges
}

impl Bands {
    /// In the coarsest cut, a chunk ends once the `weight` of its sheets reaches 1.
    pub fn new(family: &Family, tops_in_band: usize, tuning: &Tuning, weight: impl Fn(usize) -> f64) -> Bands {
        Bands {
            tops: family.lengths.start + 1..family.lengths.end + 1,
            tops_in_band,
            in_flight: tuning.width,
            chunks: cut(family.lengths.end, |second| weight(second) * tuning.fineness() as f64),
            sectors: vec![Sector::whole(family)],
        }
    }

    /// Cuts sheets by their third lengths. In the coarsest cut, a sector ends once the `weight` of those reaches 1.
    pub fn with_sectors(mut self, family: &Family, tuning: &Tuning, weight: impl Fn(usize) -> f64) -> Bands {
        let thirds = cut(family.lengths.end, |third| weight(third) * tuning.fineness() as f64);
        let whole_sheets = thirds[0].end;
        self.sectors = thirds.into_iter().map(|thirds| Sector::new(family, thirds)).collect();
        self.chunks.retain_mut(|seconds| {
            seconds.end = seconds.end.min(whole_sheets);
            seconds.start < whole_sheets
        });
        self.chunks.extend((whole_sheets..=family.lengths.end).map(|second| second..second + 1));
        self
    }

    pub fn sectors_under(&self, second: usize) -> &[Sector] {
        &self.sectors[..self.sectors.partition_point(|sector| sector.first_third <= second)]
    }

    /// The number of the sector whose first third length this is.
    pub fn sector_beginning_at(&self, third: usize) -> Option<usize> {
        self.sectors.binary_search_by_key(&third, |sector| sector.first_third).ok()
    }

    pub fn sectors_in(&self, chunk: usize) -> usize {
        self.sectors_under(self.chunks[chunk].start).len()
    }

    fn count(&self) -> usize {
        self.tops.len().div_ceil(self.tops_in_band)
    }

    /// A band costs about the same however few lengths it has, so the short one is the first, which is cheapest.
    pub fn tops(&self, band: usize) -> Range<usize> {
        let end = self.tops.end - (self.count() - 1 - band) * self.tops_in_band;
        end.saturating_sub(self.tops_in_band).max(self.tops.start)..end
    }

    pub fn tiles(&self, family: &Family) -> Vec<Tile> {
        let chunk_layers = self.chunk_layers();
        let mut tiles = Vec::<Tile>::new();
        let mut first_layer = 0;
        // For each band, the layer after its last.
        let mut landings = Vec::new();
        for band in 0..self.count() {
            if let Some(landed) = band.checked_sub(self.in_flight) {
                first_layer = first_layer.max(landings[landed]);
            }
            for (chunk, chunk_layer) in chunk_layers[..self.chunks_under(band)].iter().enumerate() {
                for sector in 0..self.sectors_in(chunk) {
                    let place = Place { band, chunk, sector };
                    tiles.push(place.tile(first_layer + chunk_layer + sector, self.positions(family, place)));
                }
            }
            landings.push(tiles.last().map_or(0, |tile| tile.layer as usize + 1));
            first_layer += 1;
        }
        tiles
    }

    /// The layer of each chunk's first tile, counted from the band's first.
    fn chunk_layers(&self) -> Vec<usize> {
        let mut layers = vec![0];
        for chunk in 1..self.chunks.len() {
            let seat_is_free = chunk.checked_sub(self.in_flight).map_or(0, |gone| layers[gone] + self.sectors_in(gone));
            layers.push(seat_is_free.max(layers[chunk - 1] + 1));
        }
        layers
    }

    fn positions(&self, family: &Family, place: Place) -> u64 {
        let seconds = &self.chunks[place.chunk];
        let sector = &self.sectors[place.sector];
        let start = section_start(family, seconds.start, sector.first_third);
        let mut positions = 0;
        for top in self.tops(place.band).filter(|&top| top >= seconds.start) {
            let last = top.min(seconds.end - 1);
            let end = match sector.ends_sheet(last) {
                true => section_start(family, last + 1, 0),
                false => section_start(family, last, sector.thirds_end),
            };
            positions += end - start;
        }
        positions
    }

    /// A tile needs those before it in each direction, and the seats of a band and of a sheet that have landed.
    pub fn sources(&self, tile: &Tile, name: &mut dyn FnMut(Source)) {
        let Place { band, chunk, sector } = Place::of(tile);
        let bounds = [
            (band.checked_sub(1), Some(chunk), Some(sector)),
            (Some(band), chunk.checked_sub(1), Some(sector)),
            (Some(band), Some(chunk), sector.checked_sub(1)),
            (Some(band), chunk.checked_sub(self.in_flight), Some(usize::MAX)),
            (band.checked_sub(self.in_flight), Some(usize::MAX), Some(usize::MAX)),
        ];
        for bound in bounds {
            // The last tile that goes no further in any direction.
            let (Some(band), Some(chunk), Some(sector)) = bound else { continue };
            let chunk = chunk.min(self.chunks_under(band) - 1);
            let sector = sector.min(self.sectors_in(chunk) - 1);
            name(Place { band, chunk, sector }.tile(0, 0).into());
        }
    }

    fn chunks_under(&self, band: usize) -> usize {
        self.chunks.partition_point(|seconds| seconds.start < self.tops(band).end)
    }

    /// Makes the first unfinished band start over, and returns the sheets that it starts from, by chunk. `step` opens
    /// the sheet of a top length and replays what is stored for that length.
    pub fn restore<T>(
        &self,
        tiles: &[Tile],
        done: &mut [bool],
        mut step: impl FnMut(usize, &mut Vec<T>) -> Result<()>,
    ) -> Result<Vec<Vec<T>>> {
        let unfinished = tiles.iter().zip(&*done).filter(|(_, done)| !**done);
        let Some(band) = unfinished.map(|(tile, _)| Place::of(tile).band).min() else { return Ok(Vec::new()) };
        for (tile, done) in tiles.iter().zip(done) {
            *done = Place::of(tile).band < band;
        }
        let mut sheets = Vec::new();
        for top in 0..self.tops(band).start {
            step(top, &mut sheets)?;
        }
        let mut sheets = sheets.into_iter();
        Ok(self.chunks.iter().map(|seconds| sheets.by_ref().take(seconds.len()).collect()).collect())
    }
}

/// How many of the family's positions with one top length come before this second and this third length.
#[inline(always)]
pub fn section_start(family: &Family, second: usize, third: usize) -> u64 {
    let ranks = &family.ranks;
    ranks.below(second.saturating_sub(1), family.rows - 1) + ranks.below(third.saturating_sub(1), family.rows - 2)
}
