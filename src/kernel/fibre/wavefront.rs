//! The tiles of the fibre kernels, and what each waits for.
//!
//! A *section* is the fibres of one second length and, where those are many, of one third length. A *segment* is a part
//! of a section, cut on its first free row or else on its last leg. A tile is a band of top lengths over some sections,
//! or over one segment. It needs only the tiles before it in each of these four directions.

use std::{ops::Range, sync::Arc};

use hashbrown::HashSet;

use crate::{
    kernel::{Source, Tile},
    ranking::Outline,
};

/// How the work is divided.
pub struct Cut {
    pub bands: Vec<Range<usize>>,
    /// The first of the rows that vary inside a section: 2 or 3.
    pub free_row: usize,
    /// Where a section may be cut, ascending from 0: the first fibre of each *slab*.
    pub slab_starts: Vec<usize>,
    /// Least fibres in a tile.
    pub fibres: u64,
    /// So many chunks of second lengths run one after another, while the second row's carry is in the cache.
    pub chunks_together: usize,
}

/// Where a tile lies in each direction.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub thirds: usize,
    pub seconds: usize,
    pub segment: usize,
    pub band: usize,
}

impl Place {
    /// Tiles run in this order. Going by third lengths first keeps the fewest carries in memory.
    fn turn(&self, chunks_together: usize) -> [usize; 5] {
        [self.thirds, self.seconds / chunks_together, self.segment, self.band, self.seconds]
    }
}

/// The same in every section, as far as that reaches.
pub struct Segment {
    /// The last segment's have no end.
    pub slabs: Range<usize>,
    pub fibres: Range<usize>,
}

#[derive(Clone, Copy)]
pub struct Section {
    pub second: usize,
    /// 0 if the third row is free.
    pub third: usize,
    /// The length of the row above the free ones.
    pub longest: usize,
}

pub struct Wavefront {
    pub outline: Arc<Outline>,
    pub free_row: usize,
    pub bands: Vec<Range<usize>>,
    pub segments: Vec<Segment>,
    /// The top lengths up to this one are stored already.
    pub stored_length: usize,
    second_chunks: Vec<Range<usize>>,
    third_chunks: Vec<Range<usize>>,
    chunks_together: usize,
    places: Vec<Place>,
}

/// The lengths from 1 to the end of `added`, in bands that lie inside it or outside. A band costs about the same however
/// few lengths it has, so a short one comes first, where it has the fewest sections to cross.
pub fn bands(added: Range<usize>, tops_in_band: usize) -> Vec<Range<usize>> {
    let mut bands = Vec::new();
    for lengths in [added.clone(), 0..added.start] {
        let first = lengths.start + 1;
        let ends = (first + 1..lengths.end + 2).rev().step_by(tops_in_band);
        bands.extend(ends.map(|end| end.saturating_sub(tops_in_band).max(first)..end));
    }
    bands.reverse();
    bands
}

/// Cuts the numbers below `count` into ranges. The first `joinable` go together until they weigh at least `least`.
fn chunks(count: usize, joinable: usize, least: u64, weight: impl Fn(usize) -> u64) -> Vec<Range<usize>> {
    let mut chunks = Vec::new();
    let mut start = 0;
    let mut sum = 0;
    for number in 0..count {
        sum += weight(number);
        if sum >= least || number + 1 >= joinable {
            chunks.push(start..number + 1);
            start = number + 1;
            sum = 0;
        }
    }
    chunks
}

fn segments(mut slab_starts: Vec<usize>, section_len: usize, least: u64) -> Vec<Segment> {
    let count = slab_starts.len();
    slab_starts.push(section_len);
    let chunks = chunks(count, count, least, |slab| (slab_starts[slab + 1] - slab_starts[slab]) as u64);
    let segment = |slabs: Range<usize>| Segment {
        fibres: slab_starts[slabs.start]..slab_starts[slabs.end],
        slabs: slabs.start..if slabs.end == count { usize::MAX } else { slabs.end },
    };
    chunks.into_iter().map(segment).collect()
}

impl Wavefront {
    pub fn new(outline: Arc<Outline>, stored_length: usize, cut: Cut) -> Wavefront {
        let Cut { bands, free_row, slab_starts, fibres, chunks_together } = cut;
        let largest_section = outline.within(free_row, outline.bound(free_row)) as usize;
        let mut wavefront = Wavefront {
            outline,
            free_row,
            bands,
            segments: segments(slab_starts, largest_section, fibres),
            stored_length,
            second_chunks: Vec::new(),
            third_chunks: Vec::new(),
            chunks_together,
            places: Vec::new(),
        };
        wavefront.cut_rows(fibres);
        wavefront.list_places();
        wavefront
    }

    /// A tile's fibres must be one range, so only what is not cut further may share a tile.
    fn cut_rows(&mut self, fibres: u64) {
        let longest = self.outline.bound(1);
        let is_whole = |section: Section| self.len(section) <= self.segments[0].fibres.end;
        let thirds = self.thirds_under(longest);
        let whole = (0..thirds).take_while(|&third| is_whole(self.section(longest, third))).count();
        let third_chunks = chunks(thirds, whole, fibres, |third| self.len(self.section(longest, third)) as u64);
        let is_one_tile =
            |&second: &usize| self.thirds_under(second) <= third_chunks[0].end && is_whole(self.section(second, 0));
        let whole = (0..=longest).take_while(is_one_tile).count();
        self.second_chunks = chunks(longest + 1, whole, fibres, |second| self.outline.within(2, second));
        self.third_chunks = third_chunks;
    }

    fn list_places(&mut self) {
        for band in 0..self.bands.len() {
            for seconds in 0..self.second_chunks_under(band) {
                for thirds in 0..self.third_chunks_under(seconds) {
                    for segment in 0..self.segments_under(seconds, thirds) {
                        self.places.push(Place { thirds, seconds, segment, band });
                    }
                }
            }
        }
        self.places.sort_unstable_by_key(|place| place.turn(self.chunks_together));
    }

    fn second_chunks_under(&self, band: usize) -> usize {
        self.second_chunks.partition_point(|chunk| chunk.start < self.seconds_end(band))
    }

    fn third_chunks_under(&self, seconds: usize) -> usize {
        let thirds = self.thirds_under(self.second_chunks[seconds].start);
        self.third_chunks.partition_point(|chunk| chunk.start < thirds)
    }

    fn segments_under(&self, seconds: usize, thirds: usize) -> usize {
        self.segments_of(self.section(self.second_chunks[seconds].start, self.third_chunks[thirds].start))
    }

    pub fn segments_of(&self, section: Section) -> usize {
        let len = self.len(section);
        self.segments.partition_point(|segment| segment.fibres.start < len)
    }

    /// One past the longest second row under this band.
    #[inline]
    pub fn seconds_end(&self, band: usize) -> usize {
        self.bands[band].end.min(self.outline.bound(1) + 1)
    }

    /// How many sections have this second length.
    #[inline]
    pub fn thirds_under(&self, second: usize) -> usize {
        if self.free_row == 2 { 1 } else { second.min(self.outline.bound(2)) + 1 }
    }

    #[inline]
    fn section(&self, second: usize, third: usize) -> Section {
        Section { second, third, longest: if self.free_row == 2 { second } else { third } }
    }

    #[inline]
    pub fn len(&self, section: Section) -> usize {
        self.outline.within(self.free_row, section.longest) as usize
    }

    /// The places in a section of the fibres of one segment.
    #[inline]
    pub fn fibres(&self, section: Section, segment: usize) -> Range<usize> {
        let fibres = &self.segments[segment].fibres;
        fibres.start..fibres.end.min(self.len(section))
    }

    /// The rank of a section's first fibre.
    #[inline]
    pub fn first_fibre(&self, section: Section) -> u64 {
        self.outline.below(1, section.second) + self.outline.below(2, section.third)
    }

    /// The ranks of the fibres of a segment of some neighbouring sections.
    pub fn fibre_ranks(&self, [first, last]: [Section; 2], segment: usize) -> Range<u64> {
        let start = self.first_fibre(first) + self.fibres(first, segment).start as u64;
        start..self.first_fibre(last) + self.fibres(last, segment).end as u64
    }

    pub fn place(&self, tile: &Tile) -> Place {
        self.places[tile.start as usize]
    }

    /// Whether an earlier volume has the band's top lengths, so that its tiles only read them.
    pub fn is_stored(&self, band: usize) -> bool {
        self.bands[band].start <= self.stored_length
    }

    /// In the order of ranks. There is at least one.
    #[inline]
    pub fn sections(&self, place: Place) -> impl Iterator<Item = Section> + '_ {
        self.sections_from(place, 0)
    }

    /// The same without those of the tile's first `skipped` second lengths.
    #[inline]
    pub fn sections_from(&self, place: Place, skipped: usize) -> impl Iterator<Item = Section> + '_ {
        let [first, last] = self.outer_sections(place);
        let next = move |&Section { second, third, .. }: &Section| match third < last.third.min(second) {
            true => Some(self.section(second, third + 1)),
            false => Some(self.section(second + 1, first.third)),
        };
        let sections = std::iter::successors(Some(self.section(first.second + skipped, first.third)), next);
        sections.take_while(move |section| section.second <= last.second)
    }

    /// The first and the last of [`Wavefront::sections`].
    pub fn outer_sections(&self, place: Place) -> [Section; 2] {
        let seconds = &self.second_chunks[place.seconds];
        let thirds = &self.third_chunks[place.thirds];
        let last_second = seconds.end.min(self.seconds_end(place.band)) - 1;
        let last_third = thirds.end.min(self.thirds_under(last_second)) - 1;
        [self.section(seconds.start, thirds.start), self.section(last_second, last_third)]
    }

    /// `ranks` gives those that a segment of some neighbouring sections fills behind each top length.
    pub fn tiles(&self, ranks: impl Fn([Section; 2], usize) -> Range<u64>) -> Vec<Tile> {
        let counted = |sections, segment| {
            let ranks = ranks(sections, segment);
            ranks.end - ranks.start
        };
        let mut tiles = Vec::with_capacity(self.places.len());
        for (number, &place) in (0..).zip(&self.places) {
            let len = if self.is_stored(place.band) { 0 } else { self.positions(place, counted) };
            tiles.push(Tile { layer: number, len, start: number.into(), shape: 0 });
        }
        tiles
    }

    fn positions(&self, place: Place, counted: impl Fn([Section; 2], usize) -> u64) -> u64 {
        let [first, last] = self.outer_sections(place);
        let tops = &self.bands[place.band];
        // The last band also stands for the longer top rows, which never lose.
        let tops_end = if place.band + 1 == self.bands.len() { self.outline.bound(0) + 1 } else { tops.end };
        let over_all = tops.start.max(last.second)..tops_end;
        let mut positions = counted([first, last], place.segment) * over_all.len() as u64;
        for top in tops.start.max(first.second)..last.second {
            positions += counted([first, self.section(top, self.thirds_under(top) - 1)], place.segment);
        }
        positions
    }

    pub fn sources(&self, tile: &Tile, name: &mut dyn FnMut(Source)) {
        let place = self.place(tile);
        let steps_back = [
            place.thirds.checked_sub(1).map(|thirds| Place { thirds, ..place }),
            place.seconds.checked_sub(1).map(|seconds| Place { seconds, ..place }),
            place.segment.checked_sub(1).map(|segment| Place { segment, ..place }),
            place.band.checked_sub(1).map(|band| Place { band, ..place }),
        ];
        for bound in steps_back.into_iter().flatten() {
            let source = self.last_within(bound).turn(self.chunks_together);
            name(Source::Tile(self.places.partition_point(|place| place.turn(self.chunks_together) < source)));
        }
    }

    /// The last tile that goes no further than `bound` in any direction.
    fn last_within(&self, bound: Place) -> Place {
        let seconds = bound.seconds.min(self.second_chunks_under(bound.band) - 1);
        let thirds = bound.thirds.min(self.third_chunks_under(seconds) - 1);
        let segment = bound.segment.min(self.segments_under(seconds, thirds) - 1);
        Place { thirds, seconds, segment, band: bound.band }
    }

    /// The segments of a section pass on more than a table can tell, so a band solves all of them or none.
    pub fn keep_whole_sections(&self, recorded: &mut [bool]) {
        let section_of = |place: &Place| Place { segment: 0, ..*place };
        let unrecorded = self.places.iter().zip(&*recorded).filter(|(_, is_recorded)| !**is_recorded);
        let unfinished: HashSet<Place> = unrecorded.map(|(place, _)| section_of(place)).collect();
        for (place, is_recorded) in self.places.iter().zip(recorded) {
            *is_recorded = !unfinished.contains(&section_of(place));
        }
    }
}
