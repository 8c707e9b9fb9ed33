//! The workloads of `chomp bench`, each timed and checked.

use std::time::Instant;

use serde::Serialize;
use tempfile::TempDir;

use super::baseline;
use crate::{
    Database, Detail, Error, ErrorKind, Outcome, Position, Result, SolveOptions,
    cli::{batch::answer_in_memory, progress::Meter},
    error::IoContext,
    position::{Board, joined},
    solve::positions_inside,
    sources::Moves,
    store::bytes_under,
};

struct Workload {
    name: &'static str,
    board: &'static str,
    detail: Detail,
    /// As in `data/`, or for an L as the kernels for tiles and for fibres both count.
    losses: u64,
}

pub struct Sizes {
    /// Probes and batches are timed on the first.
    solves: &'static [Workload],
    probes: usize,
    baseline_side: u32,
}

pub const FULL: Sizes = Sizes {
    solves: &[
        Workload { name: "win/loss", board: "10x42", detail: Detail::Outcome, losses: 107_342_199 },
        Workload { name: "long board", board: "4x2000", detail: Detail::Outcome, losses: 283_521_146 },
        Workload { name: "grundy", board: "16x16", detail: Detail::Grundy, losses: 3_317_972 },
        Workload { name: "long grundy", board: "3x1000", detail: Detail::Grundy, losses: 172_786 },
        Workload { name: "box", board: "5x5x6", detail: Detail::Outcome, losses: 91_825_068 },
        Workload { name: "thin L", board: "100x100@4:4", detail: Detail::Outcome, losses: 148_394_844 },
    ],
    probes: 1_000_000,
    baseline_side: 14,
};

pub const QUICK: Sizes = Sizes {
    solves: &[
        Workload { name: "win/loss", board: "16x16", detail: Detail::Outcome, losses: 3_317_972 },
        Workload { name: "long board", board: "4x500", detail: Detail::Outcome, losses: 4_316_097 },
        Workload { name: "grundy", board: "12x12", detail: Detail::Grundy, losses: 26_838 },
        Workload { name: "long grundy", board: "3x200", detail: Detail::Grundy, losses: 7108 },
        Workload { name: "box", board: "4x4x6", detail: Detail::Outcome, losses: 462_550 },
        Workload { name: "thin L", board: "40x40@4:4", detail: Detail::Outcome, losses: 1_237_686 },
    ],
    probes: 50_000,
    baseline_side: 11,
};

#[derive(Serialize)]
pub struct Measurement {
    pub name: &'static str,
    pub board: String,
    positions: u128,
    /// On one thread.
    pub seconds: f64,
    pub positions_per_second: f64,
    /// How many times as fast all threads are.
    pub thread_scaling: Option<f64>,
    pub bytes_per_position: Option<f64>,
    /// Always true: a workload with a wrong result is an error.
    checked: bool,
}

impl Measurement {
    fn new(name: &'static str, board: impl ToString, positions: u128, seconds: f64) -> Self {
        Measurement {
            name,
            board: board.to_string(),
            positions,
            seconds,
            positions_per_second: positions as f64 / seconds,
            thread_scaling: None,
            bytes_per_position: None,
            checked: true,
        }
    }
}

struct Solved {
    database: Database,
    directory: TempDir,
    seconds: f64,
}

pub struct Bench {
    sizes: &'static Sizes,
    threads: usize,
    meter: Meter,
}

impl Bench {
    pub fn new(sizes: &'static Sizes, threads: usize) -> Bench {
        Bench { sizes, threads, meter: Meter::shown() }
    }

    pub fn run(mut self) -> Result<Vec<Measurement>> {
        let announce = self.meter.announcer();
        let mut rows = Vec::new();
        for workload in self.sizes.solves {
            announce(&format!("{}: {}", workload.name, workload.board));
            let board: Position = workload.board.parse()?;
            let positions = positions_inside(&Board::inside(&board)?)?;
            let alone = self.solve(workload, &board, 1)?;
            let mut row = Measurement::new(workload.name, workload.board, positions, alone.seconds);
            row.bytes_per_position = Some(bytes_under(alone.directory.path()) as f64 / positions as f64);
            let questions = if rows.is_empty() { self.questions(&alone.database, &board)? } else { Vec::new() };
            drop(alone);
            row.thread_scaling = Some(row.seconds / self.solve(workload, &board, self.threads)?.seconds);
            rows.push(row);
            rows.extend(questions);
        }
        rows.push(plain_solver(self.sizes.baseline_side)?);
        Ok(rows)
    }

    fn solve(&mut self, workload: &Workload, board: &Position, threads: usize) -> Result<Solved> {
        let directory = tempfile::tempdir().or_cannot("create a directory in", &std::env::temp_dir())?;
        let database = Database::open(directory.path())?;
        let options = SolveOptions::default().detail(workload.detail).shape(true).threads(threads);
        let began = Instant::now();
        database.solve(board, &options, |progress| self.meter.update(progress))?;
        let seconds = began.elapsed().as_secs_f64();
        let counts = database.recorded_counts(board, &Board::inside(board)?)?;
        expect(workload.board, counts.map_or(0, |counts| counts.losses), workload.losses)?;
        Ok(Solved { database, directory, seconds })
    }

    fn questions(&self, database: &Database, board: &Position) -> Result<Vec<Measurement>> {
        let positions = random_positions(board, self.sizes.probes)?;
        let mut rows = vec![probes(database, board, &positions)?];
        let lines = &positions[..positions.len() / 10];
        for (name, moves) in [("batch", Moves::EveryWinning), ("outcome batch", Moves::None)] {
            let mut row = Measurement::new(name, board, lines.len() as u128, time_batch(database, lines, moves, 1)?);
            row.thread_scaling = Some(row.seconds / time_batch(database, lines, moves, self.threads)?);
            rows.push(row);
        }
        Ok(rows)
    }
}

fn expect(what: &str, found: u64, expected: u64) -> Result<()> {
    if found == expected {
        return Ok(());
    }
    let remedy = "test this machine's memory, and report it";
    Err(Error::new(ErrorKind::Damaged, format!("{what} gave {found} losses where {expected} are known; {remedy}")))
}

fn random_positions(board: &Position, count: usize) -> Result<Vec<Position>> {
    let sides = board.sides();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut positions = Vec::new();
    for _ in 0..count {
        let mut rows: Vec<u32> = (0..sides[0]).map(|_| rng.u32(1..=sides[1])).collect();
        rows.sort_unstable_by(|a, b| b.cmp(a));
        positions.push(Position::from_rows(rows)?);
    }
    Ok(positions)
}

/// Times `query --file` from text to text, and checks its losses against the probes.
fn time_batch(database: &Database, positions: &[Position], moves: Moves, threads: usize) -> Result<f64> {
    let input = joined(positions, "\n");
    let began = Instant::now();
    let rows = answer_in_memory(database, input.as_bytes(), moves, threads)?;
    let seconds = began.elapsed().as_secs_f64();
    let losses = String::from_utf8_lossy(&rows).matches("loss").count();
    expect("a batch", losses as u64, count_losses(database, positions)?)?;
    Ok(seconds)
}

fn count_losses(database: &Database, positions: &[Position]) -> Result<u64> {
    let mut losses = 0;
    for position in positions {
        losses += u64::from(database.probe(position)? == Outcome::Loss);
    }
    Ok(losses)
}

/// Times probes of random positions, and checks a sample of them against their winning moves.
fn probes(database: &Database, board: &Position, positions: &[Position]) -> Result<Measurement> {
    let warm = count_losses(database, positions)?;
    let began = Instant::now();
    expect("a second pass of probes", count_losses(database, positions)?, warm)?;
    let seconds = began.elapsed().as_secs_f64();
    let sample = &positions[..10_000];
    let mut without_moves = 0;
    for position in sample {
        without_moves += u64::from(database.winning_moves(position)?.is_empty());
    }
    expect("a sample of probes", count_losses(database, sample)?, without_moves)?;
    Ok(Measurement::new("probes", board, positions.len() as u128, seconds))
}

fn plain_solver(side: u32) -> Result<Measurement> {
    let board = Position::full(&[side, side]);
    let began = Instant::now();
    let (positions, losses) = baseline::solve(side as usize, side as usize);
    let measurement = Measurement::new("baseline", &board, positions.into(), began.elapsed().as_secs_f64());
    expect("the baseline", losses, Database::without_tables()?.stats(&board, Detail::Outcome)?.p_positions)?;
    Ok(measurement)
}
