//! What the strip kernels cost, where they apply. The constants are fitted to timed solves, as [`fitted`] says.

use super::value_line::chunks_for;
use crate::{
    bits::Chunk,
    kernel::{
        Tuning,
        cost::{
            BYTES_PER_LENGTH, Cost, DIRECTORY_PER_LOSS_BYTE, DIRECTORY_PER_VALUE_BYTE, Span, THREAD_BYTES,
            diagrams_below,
        },
        fitted,
    },
};

/// A tile counts its fibres in 32 bits.
const MOST_FIBRES_IN_SHEET: f64 = 2e9;
const SUMMARY_BYTES_PER_LENGTH: f64 = 110.0;

struct Fibres {
    in_all_sheets: f64,
    in_largest_sheet: f64,
}

impl Fibres {
    /// `None` where the kernel cannot run.
    fn of(span: Span, most_rows: u32) -> Option<Fibres> {
        if !(2..=most_rows).contains(&span.rows) {
            return None;
        }
        let in_all_sheets = diagrams_below(span.to + 1, span.rows - 1);
        let in_largest_sheet = diagrams_below(span.to + 1, span.rows - 2);
        (in_largest_sheet < MOST_FIBRES_IN_SHEET).then_some(Fibres { in_all_sheets, in_largest_sheet })
    }
}

fn set_bytes(cells: f64) -> f64 {
    (size_of::<Chunk>() * chunks_for(cells as usize)) as f64
}

/// The diagrams of `rows` rows under the longest top row of each band in flight, summed.
fn in_flight(rows: u32, span: Span, tops_in_band: u32, tuning: &Tuning) -> f64 {
    let tops = (span.from + 1..=span.to).rev().step_by(tops_in_band as usize).take(tuning.width);
    tops.map(|top| diagrams_below(top + 1, rows)).sum()
}

pub fn cost_of_losses(span: Span, tuning: &Tuning) -> Option<Cost> {
    const DEARER_WITH_EACH_ROW: f64 = 1.72;
    const NANOSECONDS_TO_REPLAY_LOSS: f64 = 140.0;
    const NANOSECONDS_TO_CROSS_SHEET: f64 = 4.2;
    const NANOSECONDS_TO_CROSS_FIBRE: f64 = 0.028;
    /// Sheets are freed once every fibre has its loss.
    const SHARE_OF_SHEETS_HELD: f64 = 0.8;
    let Fibres { in_all_sheets: fibres, in_largest_sheet: sheet } = Fibres::of(span, 8)?;
    let disk_bytes = span.loss_bytes(SUMMARY_BYTES_PER_LENGTH);
    let bands = span.lengths() / 64.0;
    let replay = Span { from: 0, to: span.from.max(1), ..span }.losses() * NANOSECONDS_TO_REPLAY_LOSS;
    let crossing = match span.rows {
        ..=3 => f64::from(span.to) * NANOSECONDS_TO_CROSS_SHEET,
        _ => fibres * NANOSECONDS_TO_CROSS_FIBRE,
    };
    let finding = disk_bytes * fitted::STRIP_LOSSES * DEARER_WITH_EACH_ROW.powi(span.rows as i32 - 3);
    let lines = diagrams_below(span.to + 1, span.rows.saturating_sub(3));
    let planes = in_flight(span.rows - 2, span, 64, tuning) * (8.0 + 1.0 / 8.0);
    let carries = in_flight(span.rows.saturating_sub(3), span, 64, tuning) * 8.0 * tuning.width as f64;
    let state = (fibres * SHARE_OF_SHEETS_HELD + sheet) / 8.0 + planes + carries;
    let sectors = (lines * tuning.fineness() as f64 / tuning.strip_tile as f64).min(span.to.into());
    // The last bands and their last sheets are most of the work.
    let side_by_side = bands / f64::from(span.rows - 1).min(3.0) + sectors / f64::from(span.rows);
    Some(Cost {
        positions: span.positions(),
        nanoseconds: finding + bands * crossing + replay,
        disk_bytes,
        shared_bytes: state + f64::from(span.to) * 2.0 * BYTES_PER_LENGTH + disk_bytes * DIRECTORY_PER_LOSS_BYTE,
        bytes_per_thread: THREAD_BYTES.max(sheet / 2.0).min(8.0 * span.losses()),
        most_threads: (side_by_side.ceil() as usize).clamp(1, tuning.width),
    })
}

pub fn cost_of_values(span: Span, tuning: &Tuning) -> Option<Cost> {
    /// A position of this many cells takes twice as long as a tiny one, for each three rows.
    const CELLS_THAT_DOUBLE: f64 = 4000.0;
    const NANOSECONDS_TO_REPLAY_VALUE: f64 = 12.0;
    /// Past this much state, each band waits longer for it. Fitted to 3×2500 and 3×4000.
    const QUICK_STATE_BYTES: f64 = 2.5e9;
    const SLOW_STATE_POWER: f64 = 0.7;
    let Fibres { in_all_sheets: fibres, in_largest_sheet: sheet } = Fibres::of(span, 6)?;
    let rows = f64::from(span.rows);
    let tops = super::values::tops_in_band(span.rows as usize);
    let cells = rows * f64::from(span.to);

    let mean_second = f64::from(span.to) * (rows - 1.0) / rows;
    let fibre_bytes = set_bytes(f64::from(span.to) + (rows - 1.0) * mean_second) + size_of::<Chunk>() as f64 / 4.0;
    let state = fibres * fibre_bytes
        + (in_flight(span.rows - 2, span, tops as u32, tuning) * tops as f64 + 2.0 * sheet) * set_bytes(cells);
    let disk_bytes = span.value_bytes(SUMMARY_BYTES_PER_LENGTH);
    let solving = (span.positions() + fibres) * fitted::STRIP_VALUES * (1.0 + cells / CELLS_THAT_DOUBLE) * rows / 3.0;
    Some(Cost {
        positions: span.positions(),
        nanoseconds: solving * (state / QUICK_STATE_BYTES).max(1.0).powf(SLOW_STATE_POWER)
            + diagrams_below(span.from, span.rows) * NANOSECONDS_TO_REPLAY_VALUE,
        disk_bytes,
        shared_bytes: state + f64::from(span.to) * 2.0 * BYTES_PER_LENGTH + span.positions() * DIRECTORY_PER_VALUE_BYTE,
        bytes_per_thread: 12.0 * tops as f64 * (sheet + fibres.min(tuning.strip_value_tile as f64)),
        most_threads: tuning.width,
    })
}
