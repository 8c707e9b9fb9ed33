//! The tiles of the kernel for Ls: a band of top lengths, a chunk of second lengths and a chunk of sections.
//!
//! A *section* is the fibres of one sheet that have one third length, or the whole sheet if the third row is no arm. A
//! tile needs only those before it in each of the three directions, so the tiles make a wavefront.

use std::ops::Range;

use crate::{
    kernel::{Source, Tile, Tuning},
    ranking::Outline,
};

/// Small sheets go this many times as many fibres to a tile, since they leave few losses for each top length's block.
const SHEETS_FACTOR: u64 = 4;

pub struct Tiling<'a> {
    pub outline: &'a Outline,
    pub arms: usize,
    tops_in_band: usize,
    pub second_chunks: Vec<Range<usize>>,
    pub section_chunks: Vec<Range<usize>>,
}

/// Where a tile lies in each direction.
#[derive(Clone, Copy)]
pub struct Place {
    pub band: usize,
    pub seconds: usize,
    pub sections: usize,
}

impl Place {
    pub fn of(tile: &Tile) -> Place {
        Place { band: tile.shape as usize, seconds: (tile.start >> 32) as usize, sections: tile.start as u32 as usize }
    }

    fn tile(self, len: u64) -> Tile {
        let layer = (self.band + self.seconds + self.sections) as u32;
        Tile { layer, len, start: (self.seconds as u64) << 32 | self.sections as u64, shape: self.band as u32 }
    }
}

impl<'a> Tiling<'a> {
    pub fn new(outline: &'a Outline, tuning: &Tuning) -> Self {
        let (arms, _) = outline.thinnest_cover();
        let mut tiling = Tiling {
            outline,
            arms,
            tops_in_band: tuning.ell_band,
            second_chunks: Vec::new(),
            section_chunks: Vec::new(),
        };
        let longest = outline.bound(1);
        tiling.section_chunks =
            chunks(tiling.sections(longest), tuning.ell_tile, |section| tiling.section_len(longest, section) as u64);
        // A tile's fibres must be one range, so only sheets that have one chunk of sections share a tile.
        let whole_sheets =
            (0..=longest).take_while(|&second| tiling.sections(second) <= tiling.section_chunks[0].end).count();
        tiling.second_chunks =
            chunks(whole_sheets, SHEETS_FACTOR * tuning.ell_tile, |second| outline.within(2, second));
        tiling.second_chunks.extend((whole_sheets..=longest).map(|second| second..second + 1));
        tiling
    }

    /// The first of the rows that vary inside a section.
    pub fn first_free_row(&self) -> usize {
        self.arms.min(3)
    }

    /// How many sections the sheet of this second length has.
    pub fn sections(&self, second: usize) -> usize {
        if self.arms == 2 { 1 } else { second.min(self.outline.bound(2)) + 1 }
    }

    pub fn section_len(&self, second: usize, section: usize) -> usize {
        let longest = if self.arms == 2 { second } else { section };
        self.outline.within(self.first_free_row(), longest) as usize
    }

    /// The rank of a section's first fibre. A section past the last stands for the end of the sheet.
    pub fn first_fibre(&self, second: usize, section: usize) -> u64 {
        if section >= self.sections(second) {
            return self.outline.within(1, second);
        }
        self.outline.below(1, second) + self.outline.below(2, section)
    }

    pub fn bands(&self) -> usize {
        self.outline.bound(0).div_ceil(self.tops_in_band)
    }

    /// The short band is the first, which has the fewest sheets to cross.
    pub fn tops(&self, band: usize) -> Range<usize> {
        let end = self.outline.bound(0) + 1 - (self.bands() - 1 - band) * self.tops_in_band;
        end.saturating_sub(self.tops_in_band).max(1)..end
    }

    /// One past the longest second row under this band.
    pub fn seconds_end(&self, band: usize) -> usize {
        self.tops(band).end.min(self.outline.bound(1) + 1)
    }

    pub fn seconds(&self, place: Place) -> Range<usize> {
        let chunk = &self.second_chunks[place.seconds];
        chunk.start..chunk.end.min(self.seconds_end(place.band))
    }

    pub fn sections_in(&self, place: Place, second: usize) -> Range<usize> {
        let chunk = &self.section_chunks[place.sections];
        chunk.start..chunk.end.min(self.sections(second))
    }

    /// How many chunks of sections the sheets of a chunk have.
    pub fn width(&self, seconds: usize) -> usize {
        let sections = self.sections(self.second_chunks[seconds].start);
        self.section_chunks.partition_point(|chunk| chunk.start < sections)
    }

    fn chunks_under(&self, band: usize) -> usize {
        self.second_chunks.partition_point(|chunk| chunk.start < self.seconds_end(band))
    }

    pub fn sources(&self, tile: &Tile, name: &mut dyn FnMut(Source)) {
        let Place { band, seconds, sections } = Place::of(tile);
        let bounds = [
            (band.checked_sub(1), Some(seconds), Some(sections)),
            (Some(band), seconds.checked_sub(1), Some(sections)),
            (Some(band), Some(seconds), sections.checked_sub(1)),
        ];
        for bound in bounds {
            // The last tile that goes no further in any direction.
            let (Some(band), Some(seconds), Some(sections)) = bound else { continue };
            let seconds = seconds.min(self.chunks_under(band) - 1);
            let sections = sections.min(self.width(seconds) - 1);
            name(Place { band, seconds, sections }.tile(0).into());
        }
    }

    pub fn tiles(&self) -> Vec<Tile> {
        let mut tiles = Vec::new();
        for band in 0..self.bands() {
            for seconds in 0..self.chunks_under(band) {
                for sections in 0..self.width(seconds) {
                    let place = Place { band, seconds, sections };
                    tiles.push(place.tile(self.positions(place)));
                }
            }
        }
        tiles
    }

    fn positions(&self, place: Place) -> u64 {
        let tops = self.tops(place.band);
        let mut positions = 0;
        for second in self.seconds(place) {
            let sections = self.sections_in(place, second);
            let fibres = self.first_fibre(second, sections.end) - self.first_fibre(second, sections.start);
            positions += fibres * (tops.end - tops.start.max(second)) as u64;
        }
        positions
    }
}

/// Cuts the numbers below `count` into ranges that each weigh at least `least`, but for the last.
fn chunks(count: usize, least: u64, weight: impl Fn(usize) -> u64) -> Vec<Range<usize>> {
    let mut chunks = Vec::new();
    let mut start = 0;
    let mut sum = 0;
    for number in 0..count {
        sum += weight(number);
        if sum >= least || number + 1 == count {
            chunks.push(start..number + 1);
            start = number + 1;
            sum = 0;
        }
    }
    chunks
}
