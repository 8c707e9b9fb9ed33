//! What the kernels for boxes and posets cost. The constants are fitted to timed solves, as [`fitted`] says.

use super::mirror::Mirror;
use crate::{
    kernel::{
        cost::{Cost, DIRECTORY_PER_VALUE_BYTE, THREAD_BYTES, VALUE_OVERHEAD, bytes_per_loss},
        fitted,
    },
    ranking::Space,
    table::Content,
};

pub const USUAL_TILE: u64 = 1 << 22;

/// The most positions in a piece of the win/loss kernel, up to `most`. Only many pieces fill the lanes, but each must
/// follow every element of its head through all the others.
pub fn largest_piece(positions: u64, elements: u64, most: u64, fineness: u64) -> u64 {
    const PIECES_TO_FILL_LANES: u64 = 2048;
    let for_its_head = elements.saturating_mul(4).saturating_pow(2);
    // In a long box the sources of small pieces take most of the time, so few threads do better with larger ones.
    let for_its_sources = elements.saturating_pow(3) / (4 * fineness * fineness);
    (positions / PIECES_TO_FILL_LANES).max(for_its_head).max(for_its_sources).clamp(1, most)
}

/// The size of a poset.
#[derive(Clone, Copy)]
pub struct Extent<'a> {
    pub positions: f64,
    pub elements: f64,
    /// Of its decision diagram.
    pub nodes: f64,
    /// The sides of a full box; empty for anything else.
    pub sides: &'a [u32],
}

impl<'a> Extent<'a> {
    pub fn of(space: &Space, sides: &'a [u32]) -> Self {
        let elements = space.poset.len().max(1) as f64;
        let nodes = space.ideals.node_count() as f64;
        Extent { positions: space.ideals.len() as f64, elements, nodes, sides }
    }

    /// The share of losses is about a constant over the number of elements. The constant is lower in thin posets.
    fn loss_density(&self) -> f64 {
        const THIN: f64 = 1.4;
        const THICK: f64 = 4.4;
        let constant = match *self.sides {
            [2, 2, long] => 24.0 / f64::from(long.max(6)),
            [2, _, _] => 1.85,
            [3, 3, _] => 3.05,
            [3, _, _] => 3.75,
            [_, _, _] => 4.7,
            _ => (THICK * (5.0 * self.positions.ln() / self.elements).powf(2.5)).clamp(THIN, THICK),
        };
        (constant / self.elements).min(0.3)
    }

    pub fn cost(&self, content: Content) -> Cost {
        self.cost_with_density(content, self.loss_density())
    }

    pub fn cost_with_density(&self, content: Content, density: f64) -> Cost {
        const NANOSECONDS_TO_MARK: f64 = 1.0;
        /// A long, thin poset has few losses, but each piece has many sources to mark.
        const ELEMENTS_MARKED_QUICKLY: f64 = 200.0;
        const MARKING_POWER: f64 = 1.3;
        const MOST_MARKING: f64 = 7.0;
        const SHARE_SOLVED_WITH_MIRROR: f64 = 0.55;
        const CACHED_POSITIONS: f64 = 1e9;
        const UNCACHED_POWER: f64 = 0.15;
        const ELEMENTS_PER_WINDOW: f64 = 170.0;
        const ELEMENTS_FOR_TWO_BYTES: f64 = 500.0;
        const NANOSECONDS_TO_RANK_NODE: f64 = 700.0;
        /// Leaves are tabulated for each node, but at most once for each position.
        const NANOSECONDS_TO_TABULATE_NODE: f64 = 17e3;
        const NANOSECONDS_TO_TABULATE_POSITION: f64 = 56.0;
        const LEAF_BYTES_PER_NODE: f64 = 3e3;
        const LEAF_BYTES_PER_POSITION: f64 = 100.0;
        const MOST_TABULATED_BYTES: f64 = 1e9;
        const MARK_BYTES_PER_POSITION_OF_PIECE: f64 = 24.0;
        /// Each piece has a block of its own. Most are below the largest, and far below where a mirror decides the cuts.
        const ENTRY_BYTES_PER_LARGEST_PIECE: f64 = 170.0;
        const ENTRY_BYTES_WITH_MIRROR: f64 = 700.0;
        let Extent { positions, elements, nodes, sides } = *self;
        let piece = largest_piece(positions as u64, elements as u64, USUAL_TILE, 1) as f64;
        let has_mirror = Mirror::applies_to(sides);
        let share = if has_mirror { SHARE_SOLVED_WITH_MIRROR } else { 1.0 };
        let (nanoseconds, bytes) = match content {
            Content::Losses => {
                let entries = if has_mirror { ENTRY_BYTES_WITH_MIRROR } else { ENTRY_BYTES_PER_LARGEST_PIECE } / piece;
                let reading = (positions / CACHED_POSITIONS).max(1.0).powf(UNCACHED_POWER);
                let marking = (elements / ELEMENTS_MARKED_QUICKLY).powf(MARKING_POWER).clamp(1.0, MOST_MARKING);
                let nanoseconds = NANOSECONDS_TO_MARK * marking + fitted::POSET_LOSSES * density * reading;
                (nanoseconds, density * (bytes_per_loss(density) + 0.0125) + entries)
            }
            Content::Values => {
                let bytes = if elements < ELEMENTS_FOR_TWO_BYTES { VALUE_OVERHEAD } else { 2.0 };
                (fitted::POSET_VALUES * (elements / ELEMENTS_PER_WINDOW).max(1.0), bytes)
            }
        };
        let tabulating = (nodes * NANOSECONDS_TO_TABULATE_NODE).min(positions * NANOSECONDS_TO_TABULATE_POSITION);
        let setup = tabulating + nodes * NANOSECONDS_TO_RANK_NODE;
        let leaves = (nodes * LEAF_BYTES_PER_NODE).min(positions * LEAF_BYTES_PER_POSITION).min(MOST_TABULATED_BYTES);
        let marks = match content {
            Content::Losses => piece.min(positions) * MARK_BYTES_PER_POSITION_OF_PIECE,
            Content::Values => 0.0,
        };
        Cost {
            positions,
            nanoseconds: positions * share * nanoseconds + setup,
            disk_bytes: positions * bytes + 300.0 + 10.0 * elements,
            shared_bytes: leaves + 2.0 * positions * bytes * DIRECTORY_PER_VALUE_BYTE + elements * elements / 8.0,
            bytes_per_thread: THREAD_BYTES.min(positions * LEAF_BYTES_PER_POSITION) + marks,
            most_threads: usize::MAX,
        }
    }
}
