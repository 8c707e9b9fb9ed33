//! How large the tiles of the fibre kernels are.

use super::{
    extent::Extent,
    value_line::MOST_TOPS,
    wavefront::{Cut, bands},
};
use crate::{
    kernel::{LossOutput, Tuning},
    ranking::Outline,
};

/// The top lengths in a band of a narrow word.
pub const NARROW_BAND: usize = u32::BITS as usize;

/// The more directions a fibre has, the nearer its second length is to the longest as a rule. Where about one narrow
/// band covers the gap, a wide one would only double the carries.
pub fn tops_in_band(extent: &impl Extent, tuning: &Tuning) -> usize {
    let is_narrow = extent.rows() > 3 && extent.longest_losing_top() <= NARROW_BAND * extent.directions();
    if is_narrow { tuning.fibre_band.min(NARROW_BAND) } else { tuning.fibre_band }
}

/// The third row is cut only where that leaves sections that are worth handing on.
pub fn free_row(extent: &impl Extent, tuning: &Tuning) -> usize {
    let is_large = extent.settings(3, extent.bound(3)) >= tuning.fibre_section as f64;
    if extent.first_swept_row() >= 3 && is_large { 3 } else { 2 }
}

/// A tile has a block for each top length, so the more of those share its losses, the more fibres it needs.
pub fn fibres_in_tile(extent: &impl Extent, tuning: &Tuning) -> u64 {
    /// A small shape has smaller tiles, down to this share, so that it has some for each thread.
    const SMALLEST_SHARE: u64 = 8;
    const FEWEST_TILES: u64 = 32;
    /// Offsets inside a tile are 32-bit.
    const MOST_FIBRES: u64 = 1 << 29;
    let fineness = tuning.fineness();
    let usual = tuning.fibre_tile * extent.longest_losing_top() as u64 / fineness;
    let all = extent.settings(1, extent.bound(1)) as u64;
    // Only one diagonal of the wavefront runs at a time, so the tiles must outnumber the threads by far.
    let wanted = all / (FEWEST_TILES * fineness.pow(3));
    wanted.clamp(usual / SMALLEST_SHARE, usual).clamp(1, MOST_FIBRES)
}

/// With few sections, none could follow another, and the carries of the legs would only wait in memory.
pub fn cuts_last_leg(extent: &impl Extent, free_row: usize) -> bool {
    let (arms, legs) = extent.cover();
    free_row == arms && legs >= 2 && extent.bound(free_row - 1) >= 2 * legs
}

/// A tile of three rows has many second lengths by itself. And each of those keeps the carries of its legs between two
/// segments, which are large from the third leg on.
pub fn chunks_together(extent: &impl Extent, free_row: usize) -> usize {
    let (_, legs) = extent.cover();
    if extent.rows() <= 3 || legs > 2 && cuts_last_leg(extent, free_row) { 1 } else { 16 }
}

/// The first fibre of each length of the first free row, or else of each height of the last leg. A line is never cut.
fn slab_starts(outline: &Outline, free_row: usize) -> Vec<usize> {
    let (arms, legs) = outline.cover();
    let mut starts = vec![0];
    if cuts_last_leg(outline, free_row) {
        let mut start = 0;
        for row in arms..outline.height(legs) {
            start += outline.below(row, legs) as usize;
            starts.push(start);
        }
    } else if free_row < arms && free_row < outline.directions() {
        starts.extend((1..=outline.bound(free_row)).map(|length| outline.below(free_row, length) as usize));
    }
    starts
}

pub fn cut_for_losses(outline: &Outline, stored_length: usize, output: LossOutput, tuning: &Tuning) -> Cut {
    /// Tiles without blocks can be smaller still, unless they are of three rows, whose loop starts slowly.
    const FINER_WITHOUT_BLOCKS: u64 = 3;
    let free_row = free_row(outline, tuning);
    let may_be_finer = output == LossOutput::OnlyCounted && tuning.fineness() > 1 && outline.rows() > 3;
    let finer = if may_be_finer { FINER_WITHOUT_BLOCKS } else { 1 };
    Cut {
        bands: bands(stored_length..outline.longest_losing_top(), tops_in_band(outline, tuning)),
        free_row,
        slab_starts: slab_starts(outline, free_row),
        fibres: fibres_in_tile(outline, tuning) / finer,
        chunks_together: chunks_together(outline, free_row),
    }
}

/// A longer band fetches each fibre's set less often, but its own sets must stay in the cache.
pub fn value_tops_in_band(rows: usize) -> usize {
    if rows <= 3 { MOST_TOPS } else { 4 }
}

pub fn value_fibres_in_tile(board: &impl Extent, tuning: &Tuning) -> u64 {
    const FEWEST_TILES: u64 = 16;
    const SMALLEST_SHARE: u64 = 32;
    let usual = tuning.fibre_value_tile;
    let all = board.settings(1, board.bound(1)) as u64;
    let coarsest = (all / FEWEST_TILES).clamp(usual / SMALLEST_SHARE, usual);
    // Bands and chunks are the only directions here, so the chunks must shrink faster than the threads grow.
    (coarsest / (2 * tuning.fineness() - 1)).max(1)
}

pub fn cut_for_values(board: &Outline, stored_length: usize, tuning: &Tuning) -> Cut {
    Cut {
        bands: bands(stored_length..board.bound(0), value_tops_in_band(board.rows())),
        free_row: 2,
        slab_starts: vec![0],
        fibres: value_fibres_in_tile(board, tuning),
        // A band's sets are as large as a section's for each top length, so it goes through all chunks in one go.
        chunks_together: usize::MAX,
    }
}
