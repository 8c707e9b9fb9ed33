//! What the kernel for Ls costs, where it applies. The constants are fitted to timed solves, as [`fitted`] says.

use super::{lines::MOST_CARRIES, tiling::Tiling};
use crate::{
    kernel::{
        Tuning,
        cost::{Cost, DIRECTORY_PER_LOSS_BYTE, OutlineSize},
        fitted,
    },
    ranking::Outline,
};

/// A tile counts its fibres in 32 bits.
const MOST_FIBRES_IN_SECTION: usize = 1 << 31;
/// With more carries, fewer fibres are passed over, and the carries outgrow the cache. So this goes with their cube.
const NANOSECONDS_TO_CROSS_FIBRE: f64 = 0.025;
const NANOSECONDS_TO_CROSS_LINE: f64 = 10.0;
const NANOSECONDS_TO_CROSS_LEGS: f64 = 60.0;
/// For each line and leg, while the lines are laid out.
const NANOSECONDS_TO_PLAN_LINE: f64 = 150.0;
const BYTES_TO_PLAN_LINE: f64 = 70.0;
/// A block's entries in its record, in the index and on the heap.
const BYTES_PER_BLOCK: f64 = 52.0;
const HEAP_PER_BLOCK: f64 = 150.0;
/// What a band keeps for each section and chunk, even while those are empty.
const BYTES_PER_PLACE: f64 = 32.0;

pub fn cost(outline: &Outline, tuning: &Tuning) -> Option<Cost> {
    let tiling = Tiling::new(outline, tuning);
    let (arms, legs) = outline.thinnest_cover();
    let longest = outline.bound(1);
    let section = tiling.section_len(longest, tiling.sections(longest) - 1);
    let carries = arms - 1 + legs.saturating_sub(1);
    if carries > MOST_CARRIES || section > MOST_FIBRES_IN_SECTION {
        return None;
    }
    let size = OutlineSize::of(outline);
    let leg_fibres = outline.within(arms, legs) as f64;
    let lines = lines(outline, arms, legs);
    let crossed: f64 = (0..tiling.bands()).map(|band| outline.below(1, tiling.seconds_end(band)) as f64).sum();
    let crossing = NANOSECONDS_TO_CROSS_FIBRE * (carries.max(2) as f64).powi(3);
    let sweep = leg_fibres * crossing + lines * NANOSECONDS_TO_CROSS_LINE + NANOSECONDS_TO_CROSS_LEGS;
    let planning = lines * legs as f64 * NANOSECONDS_TO_PLAN_LINE;
    let tiles = crossed / (tuning.ell_tile as f64).max(section as f64) + tiling.bands() as f64;
    let blocks = size.losses.min(tiles * tuning.ell_band as f64 / 2.0);
    let places = (tiling.bands() * (tiling.sections(longest) + tiling.second_chunks.len())) as f64;
    let state = most_carry_bytes(&tiling) + places * BYTES_PER_PLACE + lines * legs as f64 * BYTES_TO_PLAN_LINE;
    Some(Cost {
        positions: size.positions,
        nanoseconds: size.losses * fitted::ELL_LOSSES + crossed / leg_fibres * sweep + planning,
        disk_bytes: size.disk_bytes + blocks * BYTES_PER_BLOCK,
        shared_bytes: state + size.disk_bytes * DIRECTORY_PER_LOSS_BYTE + blocks * HEAP_PER_BLOCK,
        bytes_per_thread: 8.0 * (section as f64 + size.losses.min(tuning.ell_tile as f64 * 4.0)),
        most_threads: tiling.bands() * tiling.section_chunks.len(),
    })
}

/// Each line has one fibre whose last row is longer than one cell, or is an arm.
fn lines(outline: &Outline, arms: usize, legs: usize) -> f64 {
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

/// The bands cross the sheets side by side, and each has a word for every rest until it ends.
fn most_carry_bytes(tiling: &Tiling) -> f64 {
    let mut most_words = 0f64;
    for band in 0..tiling.bands() {
        let rests = tiling.outline.within(2, tiling.seconds_end(band) - 1) as f64;
        most_words = most_words.max(rests * (tiling.bands() - band) as f64);
    }
    8.0 * most_words
}
