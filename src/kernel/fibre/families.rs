//! Where the fibres of a board lie in the families. The empty last rows of a fibre say which family has it.

use std::{ops::Range, sync::OnceLock};

use super::wavefront::{Section, Wavefront};
use crate::{ranking::Outline, table::Table};

pub struct Families<'a> {
    /// The top lengths that this volume adds, less one.
    pub added: Range<usize>,
    pub narrower: &'a [&'a Table],
    /// For each number of rows, the places in a section of that family's fibres. Only reading needs them.
    places: OnceLock<Vec<Vec<u32>>>,
}

/// The rank of the first position of this top length in the family of `rows` rows.
pub fn top_rank(board: &Outline, rows: usize, top: usize) -> u64 {
    board.below(board.rows() - rows, top - 1)
}

/// How many of the fibres of the family of `rows` rows come before this slab of a section.
#[inline]
pub fn fibres_before(wavefront: &Wavefront, rows: usize, section: Section, slab: usize) -> u64 {
    let board = &wavefront.outline;
    let lengths = match wavefront.free_row {
        2 => [section.second, slab, 0],
        _ => [section.second, section.third, slab],
    };
    let mut count = 0;
    for (row, &length) in (1..).zip(&lengths) {
        if row == rows {
            let is_past_it = lengths[row - 1..].iter().any(|&length| length > 0);
            return count + u64::from(is_past_it);
        }
        if length == 0 {
            break;
        }
        count += board.below(board.rows() - rows + row, length - 1);
    }
    count
}

/// The same count at the start and at the end of a segment of some neighbouring sections.
pub fn fibres_in(wavefront: &Wavefront, rows: usize, [first, last]: [Section; 2], segment: usize) -> Range<u64> {
    let slabs = &wavefront.segments[segment].slabs;
    let start = fibres_before(wavefront, rows, first, slabs.start);
    start..fibres_before(wavefront, rows, last, slabs.end.min(last.longest + 1))
}

impl<'a> Families<'a> {
    pub fn new(added: Range<usize>, narrower: &'a [&'a Table]) -> Self {
        Families { added, narrower, places: OnceLock::new() }
    }

    /// Each family's number of rows, with its table.
    pub fn tables<'t>(&'t self, own: &'t Table) -> impl Iterator<Item = (usize, &'t Table)> {
        (1..).zip(self.narrower.iter().copied().chain([own]))
    }

    /// The place in its section of each fibre that the family of `rows` rows has there.
    pub fn places(&self, wavefront: &Wavefront, rows: usize) -> &[u32] {
        let Wavefront { outline, free_row, .. } = wavefront;
        let places = self.places.get_or_init(|| {
            let mut places = vec![Vec::new(); outline.rows() + 1];
            list_places(&mut places[*free_row..], outline.bound(0), &mut 0);
            places
        });
        // A section with an empty row above the free ones has one fibre.
        &places[rows.max(*free_row)]
    }
}

/// Goes through the settings of some last rows. `places` has a list for each number of those that have cells.
fn list_places(places: &mut [Vec<u32>], longest: usize, next: &mut u32) {
    places[0].push(*next);
    *next += 1;
    if places.len() > 1 {
        for length in 1..=longest {
            list_places(&mut places[1..], length, next);
        }
    }
}

/// The fibres of a section that narrower families have. Their last row is empty.
pub struct Narrower {
    /// For each 32 fibres: which those are, and how many come before them.
    groups: Vec<(u32, u32)>,
}

impl Narrower {
    pub fn new(wavefront: &Wavefront) -> Narrower {
        let Wavefront { outline, free_row, .. } = wavefront;
        let longest = outline.bound(0);
        let mut groups = vec![(0, 0); outline.within(*free_row, longest) as usize / 32 + 1];
        if let Some(rows_above_last) = outline.rows().checked_sub(free_row + 1) {
            for_each_line(rows_above_last, longest, &mut 0, &mut |first| groups[first / 32].0 |= 1 << (first % 32));
        }
        let mut count = 0;
        for (bits, before) in &mut groups {
            *before = count;
            count += u32::count_ones(*bits);
        }
        Narrower { groups }
    }

    #[inline(always)]
    pub fn has(&self, rest: u32) -> bool {
        self.groups[rest as usize / 32].0 >> (rest % 32) & 1 == 1
    }

    #[inline(always)]
    pub fn count_before(&self, rest: u32) -> u32 {
        let (bits, before) = self.groups[rest as usize / 32];
        before + (bits & ((1 << (rest % 32)) - 1)).count_ones()
    }
}

/// Visits the first fibre of each setting of so many rows, which have one more below them.
fn for_each_line(rows: usize, longest: usize, next: &mut usize, visit: &mut impl FnMut(usize)) {
    if rows == 0 {
        visit(*next);
        *next += longest + 1;
        return;
    }
    for length in 0..=longest {
        for_each_line(rows - 1, length, next, visit);
    }
}
