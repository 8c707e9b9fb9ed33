//! What a job will cost. Sizes are fitted to real tables, and times to a core in the middle of today's range.

use std::fmt;

use serde::{Serialize, Serializer, ser::SerializeMap};

use crate::{bits::Backend, error::Result, position::Board, ranking::Space, table::Content};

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
    pub(crate) exact_positions: Option<u128>,
    pub(crate) is_lower_bound: bool,
}

impl Estimate {
    fn new(positions: f64, nanoseconds: f64, disk_bytes: f64, memory_bytes: f64) -> Estimate {
        let [positions, seconds, disk_bytes, memory_bytes] =
            [positions, nanoseconds * 1e-9, disk_bytes, memory_bytes].map(|x| x.min(1e300));
        Estimate { positions, seconds, disk_bytes, memory_bytes, ..Estimate::default() }
    }

    /// Of this work followed by `next`.
    pub(crate) fn then(self, next: Estimate) -> Estimate {
        Estimate {
            positions: self.positions + next.positions,
            seconds: self.seconds + next.seconds,
            disk_bytes: self.disk_bytes + next.disk_bytes,
            memory_bytes: self.memory_bytes.max(next.memory_bytes),
            ..self
        }
    }

    pub(super) fn on(self, threads: usize, backend: Backend) -> Estimate {
        let cores = threads.min(std::thread::available_parallelism().map_or(1, usize::from)) as f64;
        let slowdown = match backend.name() {
            "avx512" => 1.0,
            "avx2" => 1.4,
            _ => 3.0,
        };
        let scratch = self.memory_bytes.min(THREAD_BYTES) * (threads - 1) as f64;
        Estimate {
            seconds: self.seconds * slowdown / cores.powf(0.9),
            memory_bytes: self.memory_bytes + scratch,
            ..self
        }
    }
}

const THREAD_BYTES: f64 = 25e6;
/// Memory for the counts and openings of one length.
const LENGTH_MEMORY: f64 = 300.0;
/// Creating and syncing the files of one volume.
const VOLUME_NANOSECONDS: f64 = 8e5;

/// The number of diagrams of `columns` columns lower than `length`.
fn below(length: u32, columns: u32) -> f64 {
    (1..=columns).map(|k| (f64::from(length) + f64::from(k) - 1.0) / f64::from(k)).product()
}

/// The share of losses among the positions of a family up to `length`.
fn loss_density(row_count: u32, length: u32) -> f64 {
    let (short, long) = (f64::from(row_count.min(length)), f64::from(row_count.max(length)));
    let fibres = short / (short + long);
    (fibres * 3.3 / (short * short) * (0.95 - 0.33 * (short / long).sqrt()) * short.powf(0.25) / 1.3).min(fibres)
}

/// The losses that a volume of a family stores, and their bytes.
fn stored_losses(row_count: u32, from: u32, to: u32, bytes_per_length: f64) -> (f64, f64) {
    let square = if (from..to).contains(&(row_count - 1)) { below(row_count, row_count - 1) } else { 0.0 };
    let density = loss_density(row_count, to);
    let losses = (below(to, row_count) - below(from, row_count) - square) * density;
    (losses, losses * (2.0 - density.log2()) / 8.0 + f64::from(to - from) * bytes_per_length + 200.0)
}

/// Positions that the Grundy kernel solves in one piece.
fn value_piece(row_count: u32, to: u32) -> f64 {
    if to >= 24 * row_count { 4e6 } else { 4e4 }
}

/// Whether each length of a Grundy family is so few pieces that its tiles form a chain, and keep one thread busy.
pub(super) fn is_chain_of_values(row_count: u32, to: u32) -> bool {
    below(to, row_count - 1) <= 4.0 * value_piece(row_count, to)
}

pub(super) fn of_grid(row_count: u32, from: u32, to: u32, content: Content) -> Estimate {
    let (positions, lengths) = (below(to, row_count) - below(from, row_count), f64::from(to - from));
    let (rows_f, to_f) = (f64::from(row_count), f64::from(to));
    let per_length = f64::from(to) * (LENGTH_MEMORY + 16.0 * rows_f);
    if content == Content::Losses {
        let (losses, bytes) = stored_losses(row_count, from, to, if row_count == 1 { 10.0 } else { 25.0 });
        // Longer and larger families fix more cells in each tile, and so read more sources.
        let reading = (to_f / 30.0).max(1.0).powf(0.4) * (bytes / 2e7).max(1.0).powf(0.07);
        let nanoseconds = bytes * 68.0 * reading + lengths * 20.0 * rows_f * to_f * f64::from(row_count > 1);
        return Estimate::new(
            positions,
            nanoseconds + VOLUME_NANOSECONDS,
            bytes,
            THREAD_BYTES.min(positions * 4.0) + losses / 50.0 + per_length,
        );
    }
    // Values run to about two thirds of the cells, and each 128 of them cost a pass.
    let largest = 0.62 * rows_f * to_f;
    let bytes_each = if largest < 270.0 {
        1.0
    } else if largest < 65_536.0 {
        2.0 - (270.0 / largest).powf(rows_f)
    } else {
        4.0
    };
    let passes = (0.8 * largest / 128.0).max(1.0);
    // Once a length is cut into pieces, the longer the fixed rows are, the more sources each piece reads.
    let is_cut = below(to, row_count - 1) > value_piece(row_count, to);
    let reading = if is_cut { (to_f / rows_f / 2.4).max(1.0).powf(0.4) } else { 1.0 };
    let nanoseconds = (positions * 17.0 * reading + lengths * 100.0) * passes + VOLUME_NANOSECONDS;
    let memory = positions.min(value_piece(row_count, to)) * 100.0 + positions / 200.0 + per_length;
    Estimate::new(positions, nanoseconds, positions * bytes_each * 1.003 + lengths * 25.0 + 200.0, memory)
}

/// `None` if a sheet has too many fibres for the kernel.
pub(super) fn of_strip(row_count: u32, from: u32, to: u32) -> Option<Estimate> {
    let (fibres, sheet, words) =
        (below(to + 1, row_count - 1), below(to + 1, row_count - 2), f64::from(to - from) / 64.0);
    let (losses, bytes) = stored_losses(row_count, from, to, 110.0);
    let replay = stored_losses(row_count, 0, from.max(1), 0.0).0 * 100.0;
    let crossing = if row_count <= 3 { words * f64::from(to) * 3.0 } else { words * fibres * 0.02 };
    let nanoseconds = bytes * 9.0 * 1.6f64.powi(row_count as i32 - 3) + crossing + replay + VOLUME_NANOSECONDS;
    let memory =
        fibres / 8.0 * 0.7 + sheet * 8.0 * words.clamp(1.0, 4.0) + f64::from(to) * 2.0 * LENGTH_MEMORY + losses / 50.0;
    let estimate = Estimate::new(below(to, row_count) - below(from, row_count), nanoseconds, bytes, memory);
    (sheet < 2e9).then_some(estimate)
}

/// `sides` are those of a full box, and empty for anything else.
fn of_ideals(positions: f64, elements: f64, nodes: f64, sides: &[u32], content: Content) -> Estimate {
    // The share of losses falls with the number of elements, and is lower in thin posets.
    let thickness = match *sides {
        [2, 2, long] => 24.0 / f64::from(long.max(6)),
        [2, _, _] => 1.85,
        [3, 3, _] => 3.05,
        [3, _, _] => 3.75,
        [_, _, _] => 4.7,
        _ => (4.4 * (5.0 * positions.ln() / elements).powf(2.5)).clamp(1.4, 4.4),
    };
    let density = (thickness / elements).min(0.3);
    let solved_share = if matches!(sides, [a, b, _] if a == b) { 0.55 } else { 1.0 };
    let reading = (positions / 1e9).max(1.0).powf(0.15);
    let (nanoseconds, bytes) = match content {
        Content::Losses => {
            ((0.7 + 62.0 * density * reading) * solved_share, density * (2.1 - density.log2()) / 8.0 + 2e-4)
        }
        Content::Values => (32.0 * (elements / 170.0).max(1.0), if elements < 500.0 { 1.003 } else { 2.0 }),
    };
    let setup = (nodes * 12e3).min(positions * 40.0) + nodes * 500.0 + VOLUME_NANOSECONDS;
    let memory =
        THREAD_BYTES.min(positions * 100.0) + (nodes * 3e3).min(1e9).min(positions * 100.0) + positions * bytes / 100.0;
    Estimate::new(positions, positions * nanoseconds + setup, positions * bytes + 300.0 + 10.0 * elements, memory)
}

pub(crate) fn of_space(space: &Space, sides: &[u32], content: Content) -> Estimate {
    of_ideals(
        space.ideals.len() as f64,
        space.poset.len().max(1) as f64,
        space.ideals.node_count() as f64,
        sides,
        content,
    )
}

pub(super) fn of_hopeless(board: &Board, at_least: f64, content: Content) -> Estimate {
    let cells = board.sides().iter().map(|&side| f64::from(side)).product::<f64>().clamp(100.0, 1e18);
    let estimate = match (board, content) {
        (&Board::Flat { short, long }, Content::Losses) => {
            let losses = at_least * loss_density(short, long);
            Estimate::new(at_least, losses * 200.0, losses * 1.3, losses / 50.0)
        }
        _ => of_ideals(at_least, cells, 1e6, &board.sides(), content),
    };
    let is_lower_bound = !(2..=3).contains(&board.sides().len()) || at_least >= 1e300;
    Estimate { exact_positions: board.exact_positions(), is_lower_bound, ..estimate }
}

pub(crate) fn bytes(count: f64) -> String {
    if count < 1e18 { bytesize::ByteSize(count as u64).display().si().to_string() } else { format!("{count:.1e} B") }
}

pub(crate) fn duration(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "h"), (60.0, "min")];
    match units.into_iter().find(|(unit, _)| seconds >= 2.0 * unit).unwrap_or((1.0, "s")) {
        (unit, name) if seconds / unit >= 1e4 => format!("{:.1e} {name}", seconds / unit),
        (unit, name) => format!("{:.*} {name}", if seconds < 1.0 { 2 } else { 1 }, seconds / unit),
    }
}

pub(crate) fn count(number: f64) -> String {
    if number < 1e6 { format!("{number:.0}") } else { format!("{number:.2e}") }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bound, about) = if self.is_lower_bound { ("at least ", "at least") } else { ("", "about") };
        let (time, disk, memory) = (duration(self.seconds), bytes(self.disk_bytes), bytes(self.memory_bytes));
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
        let whole = |map: &mut S::SerializeMap, name, exact: Option<u128>, rough: f64| match exact
            .or((rough < 1e30).then_some(rough as u128))
        {
            Some(number) => map.serialize_entry(name, &number),
            None => map.serialize_entry(name, &rough),
        };
        whole(&mut map, "positions", self.exact_positions, self.positions)?;
        map.serialize_entry("estimated_seconds", &self.seconds)?;
        whole(&mut map, "estimated_disk_bytes", None, self.disk_bytes)?;
        whole(&mut map, "estimated_memory_bytes", None, self.memory_bytes)?;
        map.end()
    }
}
