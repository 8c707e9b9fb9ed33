//! What a solve will cost.

use std::{cmp::Ordering, fmt, sync::LazyLock};

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::Request;
use crate::{
    bits::Backend,
    error::Result,
    kernel::{
        cost::{Cost, Span},
        poset::Extent,
    },
    platform,
    platform::Memory,
    position::Board,
    table::Content,
    units::{bytes, count, duration},
};

/// What a [`solve`](crate::Database::solve) would take. It serialises to the JSON of `chomp solve --dry-run`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// Positions inside the board; a lower bound if they are too many to count.
    pub positions: f64,
    /// Wall time for what is not stored yet.
    pub seconds: f64,
    /// Disk space that this adds, scratch files included.
    pub disk_bytes: f64,
    /// Peak heap. Mapped tables use the page cache besides.
    pub memory_bytes: f64,
    /// The part of that which is the threads' own.
    pub(crate) scratch_bytes: f64,
    /// The tables that are mapped at once.
    pub(crate) mapped_bytes: f64,
    pub(crate) exact_positions: Option<u128>,
    pub(crate) is_lower_bound: bool,
}

/// Figures stop here, so that they stay finite, as JSON needs.
const LARGEST: f64 = 1e300;
/// Creating and syncing the files of one volume.
const VOLUME_NANOSECONDS: f64 = 1e6;
/// The speed-up on several cores is this power of their number, which gives the 1.8 to 1.9 that is measured on two.
const SCALING_POWER: f64 = 0.9;

/// Asking the system reads several files, and one query may make a hundred estimates.
static CORES: LazyLock<usize> = LazyLock::new(platform::cores);

impl Estimate {
    pub(crate) fn of(cost: Cost, threads: usize, backend: Backend) -> Estimate {
        let threads = threads.min(cost.most_threads);
        let speed = backend.relative_speed() * (threads.min(*CORES) as f64).powf(SCALING_POWER);
        let scratch_bytes = (cost.bytes_per_thread * threads as f64).min(LARGEST);
        Estimate {
            positions: cost.positions.min(LARGEST),
            seconds: ((cost.nanoseconds / speed + VOLUME_NANOSECONDS) * 1e-9).min(LARGEST),
            disk_bytes: cost.disk_bytes.min(LARGEST),
            memory_bytes: (cost.shared_bytes + scratch_bytes).min(LARGEST),
            scratch_bytes,
            ..Estimate::default()
        }
    }

    /// For a board whose positions cannot be ranked, and number `at_least` this many.
    pub(super) fn of_unranked(board: &Board, at_least: f64, request: &Request) -> Estimate {
        let content = request.detail.content();
        let sides = board.sides();
        let cost = match (board, content) {
            (&Board::Flat { short, long }, Content::Losses) => {
                let density = Span { rows: short, from: 0, to: long }.loss_density();
                Extent { positions: at_least, elements: 1.0, nodes: 0.0, sides: &[] }
                    .cost_with_density(content, density)
            }
            _ => {
                let elements = sides.iter().map(|&side| f64::from(side)).product::<f64>().clamp(100.0, 1e18);
                Extent { positions: at_least, elements, nodes: 1e6, sides: &sides }.cost(content)
            }
        };
        let is_lower_bound = !(2..=3).contains(&sides.len()) || at_least >= LARGEST;
        let estimate = Estimate::of(cost, request.threads, request.tuning.backend);
        Estimate { exact_positions: board.exact_positions(), is_lower_bound, ..estimate }
    }

    /// Of this work followed by `next`.
    pub(crate) fn then(self, next: Estimate) -> Estimate {
        Estimate {
            positions: self.positions + next.positions,
            seconds: self.seconds + next.seconds,
            disk_bytes: self.disk_bytes + next.disk_bytes,
            memory_bytes: self.memory_bytes.max(next.memory_bytes),
            mapped_bytes: self.mapped_bytes.max(next.mapped_bytes),
            ..self
        }
    }

    /// Of this work and `other` in one graph. What the threads share adds up, and each may hold the scratch memory of both.
    pub(crate) fn beside(self, other: Estimate) -> Estimate {
        let shared_bytes = |work: Estimate| work.memory_bytes - work.scratch_bytes;
        let scratch_bytes = self.scratch_bytes.max(2.0 * other.scratch_bytes);
        let memory_bytes = shared_bytes(self) + shared_bytes(other) + scratch_bytes;
        Estimate { memory_bytes, scratch_bytes, ..self.then(other) }
    }

    /// Work that fits comes first, the faster before the slower. Of the rest, the leaner comes first.
    pub(super) fn compare(&self, other: &Estimate, memory: Memory) -> Ordering {
        match (self.fits_in(memory), other.fits_in(memory)) {
            (true, true) => self.seconds.total_cmp(&other.seconds),
            (true, false) => Ordering::Less,
            (false, true) => Ordering::Greater,
            (false, false) => self.address_bytes().total_cmp(&other.address_bytes()),
        }
    }

    fn address_bytes(&self) -> f64 {
        self.memory_bytes + self.mapped_bytes
    }

    /// Whether the work keeps within these limits, with room for the estimate's error.
    pub(crate) fn fits_in(&self, memory: Memory) -> bool {
        const MARGIN: f64 = 1.15;
        const STACKS_AND_BUFFERS: f64 = 24e6;
        let addresses = self.address_bytes() * MARGIN + STACKS_AND_BUFFERS;
        self.memory_bytes * MARGIN <= memory.heap && addresses <= memory.address_space
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bound, about) = if self.is_lower_bound { ("at least ", "at least") } else { ("", "about") };
        let time = duration(self.seconds);
        let disk = bytes(self.disk_bytes);
        let memory = bytes(self.memory_bytes);
        write!(
            f,
            "{bound}{} positions, needing {about} {time}, {disk} of disk and {memory} of memory",
            count(self.positions)
        )
    }
}

impl Serialize for Estimate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match self.exact_positions {
            Some(count) => map.serialize_entry("positions", &count)?,
            None => map.serialize_entry("positions", &Whole(self.positions))?,
        }
        map.serialize_entry("estimated_seconds", &self.seconds)?;
        map.serialize_entry("estimated_disk_bytes", &Whole(self.disk_bytes))?;
        map.serialize_entry("estimated_memory_bytes", &Whole(self.memory_bytes))?;
        map.end()
    }
}

/// A figure that is written as an integer, unless it is too long for that.
struct Whole(f64);

impl Serialize for Whole {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Whole(figure) = self;
        if figure < 1e30 { serializer.serialize_u128(figure as u128) } else { serializer.serialize_f64(figure) }
    }
}
