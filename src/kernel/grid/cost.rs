//! What the tile kernels for 2D boards cost. The constants are fitted to timed solves, as [`fitted`] says.

use super::{family::Cut, losses::loss_cut, values::value_cut};
use crate::{
    kernel::{
        Tuning,
        cost::{
            BYTES_PER_LENGTH, Cost, DIRECTORY_PER_LOSS_BYTE, DIRECTORY_PER_VALUE_BYTE, OutlineSize, Span, THREAD_BYTES,
            diagrams_below,
        },
        fitted,
    },
    ranking::Outline,
};

const SUMMARY_BYTES_PER_LENGTH: f64 = 25.0;
/// Longer families fix more cells in each tile, and so read more sources. The cost grows by this power of the length.
const READING_POWER: f64 = 0.4;
const USUAL_LENGTH: f64 = 30.0;

fn heap_for_lengths(span: Span) -> f64 {
    f64::from(span.to) * (BYTES_PER_LENGTH + 16.0 * f64::from(span.rows))
}

pub fn cost_of_losses(span: Span, tuning: &Tuning) -> Cost {
    const CACHED_BYTES: f64 = 2e7;
    const UNCACHED_POWER: f64 = 0.07;
    const NANOSECONDS_PER_OPENING_PROBE: f64 = 28.0;
    let rows = f64::from(span.rows);
    let to = f64::from(span.to);
    let disk_bytes = span.loss_bytes(if span.rows == 1 { 10.0 } else { SUMMARY_BYTES_PER_LENGTH });
    let reading =
        (to / USUAL_LENGTH).max(1.0).powf(READING_POWER) * (disk_bytes / CACHED_BYTES).max(1.0).powf(UNCACHED_POWER);
    // Each row has two, and about half of the rows need them at full size.
    let bitmaps = rows * loss_cut(diagrams_below(span.to, span.rows) as u64, tuning).piece as f64 / 8.0;
    let probes = span.lengths() * (rows - 1.0) * to;
    Cost {
        positions: span.positions(),
        // One row has no sources to read.
        nanoseconds: disk_bytes * fitted::GRID_LOSSES * if span.rows == 1 { 1.0 } else { reading }
            + probes * NANOSECONDS_PER_OPENING_PROBE,
        disk_bytes,
        shared_bytes: disk_bytes * DIRECTORY_PER_LOSS_BYTE + heap_for_lengths(span),
        bytes_per_thread: THREAD_BYTES.min(4.0 * span.positions()) + bitmaps,
        most_threads: usize::MAX,
    }
}

pub fn cost_of_values(span: Span, tuning: &Tuning) -> Cost {
    const USUAL_LENGTH_PER_ROW: f64 = 2.4;
    /// Most tiles need fewer windows than the largest value does.
    const VALUES_PER_WINDOW: f64 = 160.0;
    const BYTES_PER_POSITION_OF_PIECE: f64 = 100.0;
    let Cut { piece, run, .. } = value_cut(span.rows as usize, span.to as usize, tuning);
    let positions = span.positions();
    let slab = diagrams_below(span.to, span.rows - 1);
    let windows = if span.rows == 1 { 1.0 } else { (span.largest_value() / VALUES_PER_WINDOW).max(1.0) };
    let length_per_row = f64::from(span.to) / f64::from(span.rows);
    let reading =
        if slab > piece as f64 { (length_per_row / USUAL_LENGTH_PER_ROW).max(1.0).powf(READING_POWER) } else { 1.0 };
    Cost {
        positions,
        nanoseconds: positions * fitted::GRID_VALUES * reading * windows,
        disk_bytes: span.value_bytes(SUMMARY_BYTES_PER_LENGTH),
        shared_bytes: positions * DIRECTORY_PER_VALUE_BYTE + heap_for_lengths(span),
        bytes_per_thread: positions.min(piece as f64) * BYTES_PER_POSITION_OF_PIECE,
        // While each length is one tile or less, every tile needs the one before.
        most_threads: if slab <= run as f64 { 1 } else { usize::MAX },
    }
}

/// `None` for a shape of so many rows that the recursion, one level a row, could outgrow a thread's stack.
pub fn cost_inside(outline: &Outline, tuning: &Tuning) -> Option<Cost> {
    const MOST_ROWS: usize = 512;
    const NANOSECONDS_TO_MARK: f64 = 0.2;
    /// With many rows the leaves are small, and the descent to them soon takes most of the time.
    const USUAL_ROWS: f64 = 21.0;
    const DESCENDING_POWER: f64 = 2.4;
    const NANOSECONDS_PER_PROBE: f64 = 60.0;
    if outline.rows() > MOST_ROWS {
        return None;
    }
    let size = OutlineSize::of(outline);
    let rows = outline.rows() as f64;
    let columns = outline.bound(0) as f64;
    let finding = size.losses * fitted::GRID_SHAPE_LOSSES * (columns / USUAL_LENGTH).powf(READING_POWER);
    let marking = size.positions * NANOSECONDS_TO_MARK * (1.0 + (rows / USUAL_ROWS).powf(DESCENDING_POWER));
    let bitmaps = rows * loss_cut(outline.rank_end(), tuning).piece as f64 / 4.0;
    Some(Cost {
        positions: size.positions,
        nanoseconds: finding + marking + rows * columns * NANOSECONDS_PER_PROBE,
        disk_bytes: size.disk_bytes,
        shared_bytes: size.disk_bytes * DIRECTORY_PER_LOSS_BYTE + 8.0 * rows * columns,
        bytes_per_thread: THREAD_BYTES.min(4.0 * size.positions) + bitmaps,
        most_threads: usize::MAX,
    })
}
