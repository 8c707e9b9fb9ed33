//! What the fibre kernels cost, where they apply. The constants are fitted to timed solves, as [`fitted`] says.

use super::{
    cut::{self, NARROW_BAND},
    extent::Extent,
    sweep::MOST_CARRIES,
    value_line::chunks_for,
    values::MOST_ROWS,
};
use crate::{
    bits::Chunk,
    kernel::{
        Tuning,
        cost::{
            BYTES_PER_LENGTH, Cost, DIRECTORY_PER_LOSS_BYTE, DIRECTORY_PER_VALUE_BYTE, OutlineSize, Span,
            diagrams_below,
        },
        fitted,
    },
    ranking::Outline,
};

/// A section counts its fibres in 32 bits.
const MOST_FIBRES_IN_SECTION: f64 = 2e9;
/// A block's entries in its record and in the index, and on the heap.
const BYTES_PER_BLOCK: f64 = 52.0;
const HEAP_PER_BLOCK: f64 = 150.0;
/// A tile's place, its entries in the schedule and the graph, and its shelf.
const HEAP_PER_TILE: f64 = 200.0;
const SUMMARY_BYTES_PER_LENGTH: f64 = 110.0;
/// Sums and maxima over lengths look at this many.
const SAMPLES: usize = 24;

/// Some evenly spaced lengths up to the longest, and how many lengths each stands for.
fn samples(longest: usize) -> impl Iterator<Item = (usize, f64)> {
    let count = SAMPLES.min(longest + 1);
    let weight = (longest + 1) as f64 / count as f64;
    (0..count).map(move |number| (((number as f64 + 0.5) * weight) as usize, weight))
}

/// How the bands of a win/loss job cross its fibres.
struct Crossing<'a, E> {
    extent: &'a E,
    free_row: usize,
    tops_in_band: f64,
    longest_top: usize,
    fibres_in_tile: f64,
}

impl<'a, E: Extent> Crossing<'a, E> {
    /// `None` where the kernel cannot run.
    fn of(extent: &'a E, tuning: &Tuning) -> Option<Self> {
        if extent.directions() > MOST_CARRIES + 1 {
            return None;
        }
        let crossing = Crossing {
            extent,
            free_row: cut::free_row(extent, tuning),
            tops_in_band: cut::tops_in_band(extent, tuning) as f64,
            longest_top: extent.longest_losing_top(),
            fibres_in_tile: cut::fibres_in_tile(extent, tuning) as f64,
        };
        (crossing.all(crossing.free_row) < MOST_FIBRES_IN_SECTION).then_some(crossing)
    }

    /// The settings of the rows from `row` on.
    fn all(&self, row: usize) -> f64 {
        self.extent.settings(row, self.extent.bound(row))
    }

    fn bands_over(&self, second: usize) -> f64 {
        ((self.longest_top + 1 - second.max(1)) as f64 / self.tops_in_band).ceil()
    }

    fn word_bytes(&self) -> f64 {
        if self.tops_in_band <= NARROW_BAND as f64 { 4.0 } else { 8.0 }
    }

    /// The bands that cross a fibre, on average.
    fn mean_bands(&self) -> f64 {
        let mut fibres = 0.0;
        let mut visits = 0.0;
        for (second, _) in samples(self.extent.bound(1)) {
            fibres += self.extent.settings(2, second);
            visits += self.extent.settings(2, second) * self.bands_over(second);
        }
        visits / fibres
    }

    /// Each band has a word for every fibre of the latest section of each second length that is under way.
    fn carry_bytes(&self) -> f64 {
        let extent = self.extent;
        let words = samples(extent.bound(self.free_row - 1)).map(|(length, _)| {
            let later_seconds = samples(extent.bound(1) - length);
            let bands_under_way: f64 = match self.free_row {
                2 => 0.0,
                _ => later_seconds.map(|(past, weight)| weight * self.bands_over(length + past)).sum(),
            };
            (self.bands_over(length) + bands_under_way) * extent.settings(self.free_row, length)
        });
        words.fold(self.all(self.free_row), f64::max) * self.word_bytes()
    }

    fn tiles(&self) -> f64 {
        let sections = (self.extent.bound(1) + 1) as f64;
        let for_one_band =
            (self.all(1) / self.fibres_in_tile).min(if self.extent.rows() <= 3 { sections } else { f64::MAX });
        for_one_band * self.mean_bands() + self.bands_over(0)
    }

    /// The longest chain of tiles goes once through each direction that is cut.
    fn most_threads(&self) -> usize {
        let all_tiles = self.all(1) / self.fibres_in_tile;
        let cut_rows = (self.free_row - 1) as f64;
        let steps = all_tiles.min(cut_rows * self.extent.bound(1) as f64 / 2.0) + self.mean_bands();
        (self.tiles() / steps).ceil() as usize
    }

    /// The carries that start anew in every section. `lines` are those of one sweep.
    fn inner_bytes(&self, lines: f64) -> f64 {
        let extent = self.extent;
        let (arms, legs) = extent.cover();
        let height = (extent.rows() + 1 - arms) as f64;
        let of_arms = if self.free_row < arms { self.all(self.free_row + 1) } else { 0.0 };
        // A leg has a word for every height, in about the lines that are one step from the latest.
        let of_legs = lines * height * (3.0 * legs as f64 / (height + legs as f64)).min(1.0);
        (of_arms + of_legs + lines) * self.word_bytes()
    }

    fn cost(&self, size: OutlineSize, lines: f64) -> Cost {
        /// Growing vectors, and freed ones that the allocator keeps.
        const CARRY_OVERHEAD: f64 = 1.3;
        const BYTES_PER_LINE: f64 = 64.0;
        const BYTES_PER_LINE_AND_CARRY: f64 = 32.0;
        let extent = self.extent;
        let tiles = self.tiles();
        let blocks = size.losses.min(tiles * self.tops_in_band.min(self.longest_top as f64) / 2.0);
        let directory = size.disk_bytes * DIRECTORY_PER_LOSS_BYTE + blocks * HEAP_PER_BLOCK + tiles * HEAP_PER_TILE;
        let line_bytes = lines * (BYTES_PER_LINE + BYTES_PER_LINE_AND_CARRY * self.carries());
        // What a tile hands to the next band and to the next segment.
        let pending_bytes = self.fibres_in_tile.min(self.all(1)) / 4.0;
        let is_cut = self.all(self.free_row) > self.fibres_in_tile;
        let has_segments = is_cut && (self.free_row < extent.cover().0 || cut::cuts_last_leg(extent, self.free_row));
        let inner_copies = if has_segments { self.mean_bands().ceil() } else { 0.0 };
        let together = cut::chunks_together(extent, self.free_row) as f64;
        let waiting = together * (pending_bytes + inner_copies * self.inner_bytes(lines));
        Cost {
            positions: size.positions,
            nanoseconds: self.nanoseconds(size.losses, lines),
            disk_bytes: size.disk_bytes + blocks * BYTES_PER_BLOCK,
            shared_bytes: self.carry_bytes() * CARRY_OVERHEAD + line_bytes + waiting + directory,
            bytes_per_thread: pending_bytes + self.inner_bytes(lines) + 8.0 * size.losses / tiles,
            most_threads: self.most_threads(),
        }
    }

    fn carries(&self) -> f64 {
        (self.extent.directions() - 1) as f64
    }

    /// Each constant is the time that one step takes, where a loss takes 1.
    fn nanoseconds(&self, losses: f64, lines: f64) -> f64 {
        const VISIT_LINE_OF_THREE_ROWS: f64 = 2.0;
        /// For each carry.
        const SOLVE_FIBRE: f64 = 0.042;
        const SIFT_BYTE: f64 = 0.0015;
        /// For each pair of carries, since more of them leave the registers and the cache.
        const VISIT_LINE: f64 = 0.033;
        const BEGIN_SWEEP: f64 = 4.2;
        const PLAN_LINE_OF_LEG: f64 = 5.6;
        const TOUCH_NEW_BYTE: f64 = 0.145;
        let extent = self.extent;
        let bands = self.mean_bands();
        if extent.rows() <= 3 {
            let visits = (extent.bound(1) + 1) as f64 * bands.min(extent.bound(2) as f64 / self.tops_in_band + 1.0);
            return (losses + visits * VISIT_LINE_OF_THREE_ROWS) * fitted::THREE_ROW_LOSSES;
        }
        let (_, legs) = extent.cover();
        let swept = extent.first_swept_row();
        let carries = self.carries();
        let all_lines = match legs {
            0 => extent.settings_of(1..extent.rows() - 1),
            _ => self.all(1) * lines / self.all(swept),
        };
        let in_one_band = self.all(1) * carries * self.word_bytes() * SIFT_BYTE
            + all_lines * carries * carries * VISIT_LINE
            + extent.settings_of(1..swept) * BEGIN_SWEEP;
        let setting_up = lines * legs.saturating_sub(1) as f64 * PLAN_LINE_OF_LEG + self.carry_bytes() * TOUCH_NEW_BYTE;
        (losses + self.all(1) * carries * SOLVE_FIBRE + bands * in_one_band + setting_up) * fitted::FIBRE_LOSSES
    }
}

/// The lines of one sweep. Each has one fibre whose last row is longer than one cell, or is an arm.
fn lines(outline: &Outline) -> f64 {
    let (arms, legs) = outline.cover();
    if legs == 0 {
        return (outline.bound(outline.first_swept_row()) + 1) as f64;
    }
    let mut settings = vec![1.0; outline.rows() - arms + 1];
    for column in (2..=legs).rev() {
        // For each height: the settings of the legs from this one on in which it is at most so tall.
        let mut sum = 0.0;
        for (height, count) in settings.iter_mut().enumerate() {
            if arms + height <= outline.height(column) {
                sum += *count;
            }
            *count = sum;
        }
    }
    settings[settings.len() - 1]
}

pub fn cost_inside(outline: &Outline, tuning: &Tuning) -> Option<Cost> {
    let crossing = Crossing::of(outline, tuning)?;
    let lines = lines(outline);
    // A leg's carry may have a word for each line and each height, and their places are 32-bit too.
    let is_countable = (lines + 2.0) * (outline.rows() as f64) < f64::from(u32::MAX);
    is_countable.then(|| crossing.cost(OutlineSize::of(outline), lines))
}

pub fn cost_of_losses(span: Span, tuning: &Tuning) -> Option<Cost> {
    const NANOSECONDS_TO_REPLAY_LOSS: f64 = 12.0;
    if span.rows < 2 {
        return None;
    }
    let crossing = Crossing::of(&span, tuning)?;
    let disk_bytes = span.loss_bytes(SUMMARY_BYTES_PER_LENGTH);
    let size = OutlineSize { positions: span.positions(), losses: span.losses(), disk_bytes };
    let mut cost = crossing.cost(size, f64::from(span.to));
    let stored = Span { from: 0, to: span.from.max(1), ..span };
    let whole = Span { from: 0, ..span };
    let added_share = 1.0 - (stored.positions() / whole.positions()).powi(2);
    cost.nanoseconds = crossing.nanoseconds(whole.losses(), span.to.into()) * added_share;
    cost.nanoseconds += stored.losses() * NANOSECONDS_TO_REPLAY_LOSS;
    cost.shared_bytes += f64::from(span.to) * 2.0 * BYTES_PER_LENGTH;
    Some(cost)
}

fn set_bytes(cells: f64) -> f64 {
    (size_of::<Chunk>() * chunks_for(cells as usize)) as f64
}

pub fn cost_of_values(span: Span, tuning: &Tuning) -> Option<Cost> {
    /// A position of this many cells takes twice as long as a tiny one, for each three rows.
    const CELLS_THAT_DOUBLE: f64 = 4000.0;
    const NANOSECONDS_TO_REPLAY_VALUE: f64 = 12.0;
    /// Past this much state, each band waits longer for it. Fitted to 3×2500 and 3×4000.
    const QUICK_STATE_BYTES: f64 = 2.5e9;
    const SLOW_STATE_POWER: f64 = 0.7;
    let longest = span.to as usize;
    let largest_section = span.settings(2, longest);
    if !(2..=MOST_ROWS).contains(&span.rows()) || largest_section >= MOST_FIBRES_IN_SECTION {
        return None;
    }
    let rows = f64::from(span.rows);
    let cells = rows * f64::from(span.to);
    let fibres = span.settings(1, longest);
    let tops_in_band = cut::value_tops_in_band(span.rows()) as f64;
    let in_tile = (cut::value_fibres_in_tile(&span, tuning) as f64 + largest_section).min(fibres);
    let mean_second = f64::from(span.to) * (rows - 1.0) / rows;
    let state = fibres * (set_bytes(f64::from(span.to) + (rows - 1.0) * mean_second) + size_of::<Chunk>() as f64 / 4.0);
    // A thread has a band in hand, whose vectors double as they grow.
    let band_bytes = 1.5 * tops_in_band * largest_section * set_bytes(cells);
    let solving = (span.positions() + fibres) * fitted::FIBRE_VALUES * (1.0 + cells / CELLS_THAT_DOUBLE) * rows / 3.0;
    let bands = span.lengths() / tops_in_band;
    let summaries = f64::from(span.to) * 2.0 * BYTES_PER_LENGTH;
    Some(Cost {
        positions: span.positions(),
        nanoseconds: solving * (state / QUICK_STATE_BYTES).max(1.0).powf(SLOW_STATE_POWER)
            + diagrams_below(span.from, span.rows) * NANOSECONDS_TO_REPLAY_VALUE,
        disk_bytes: span.value_bytes(SUMMARY_BYTES_PER_LENGTH),
        shared_bytes: state
            + largest_section * set_bytes(cells)
            + summaries
            + span.positions() * DIRECTORY_PER_VALUE_BYTE,
        bytes_per_thread: band_bytes + 12.0 * tops_in_band * in_tile,
        most_threads: (bands.min(fibres / in_tile) / 2.0).ceil() as usize,
    })
}
