//! The workloads of `chomp bench`, each timed and checked.

use tempfile::TempDir;

use super::{
    baseline,
    jobs::{Job, Suite},
    machine::is_busy,
    report::{Lap, Measurement, Timing},
};
use crate::{
    Database, Detail, Error, ErrorKind, Outcome, Position, Result,
    cli::{batch::answer_in_memory, commands::solve::recorded_counts, failure::note, progress::Meter, signals},
    error::IoContext,
    position::{Board, joined, printable},
    solve::positions_inside,
    sources::Moves,
    store::bytes_under,
};

struct Solved {
    database: Database,
    directory: TempDir,
    losses: u64,
}

pub struct Bench {
    /// 1, 2, 4 and so on, up to the most that is wanted.
    thread_counts: Vec<usize>,
    repeat: usize,
    /// It only listens for signals, since the time left in one solve says nothing of the whole.
    meter: Meter,
}

impl Bench {
    pub fn new(most_threads: usize, repeat: usize) -> Bench {
        let doubling = (0..).map(|power| 1 << power).take_while(|&threads| threads < most_threads);
        Bench { thread_counts: doubling.chain([most_threads]).collect(), repeat, meter: Meter::hidden() }
    }

    /// With a suite, questions are timed on the first job's table, and the baseline comes last.
    /// Also returns whether the machine was busy.
    pub fn run(mut self, jobs: &[Job], suite: Option<&Suite>) -> Result<(Vec<Measurement>, bool)> {
        let most_threads = self.thread_counts[self.thread_counts.len() - 1];
        let mut was_busy = is_busy(most_threads)?;
        let mut rows = Vec::new();
        for (number, job) in (1..).zip(jobs) {
            note!("job {number} of {}: {}", jobs.len(), printable(&job.text));
            let (row, solved) = self.measure(job)?;
            rows.push(row);
            if let Some(suite) = suite.filter(|_| number == 1) {
                rows.extend(self.questions(&solved.database, &job.position, suite.probes)?);
            }
            was_busy = was_busy || is_busy(most_threads)?;
        }
        if let Some(suite) = suite {
            rows.push(self.plain_solver(suite.baseline_side)?);
        }
        Ok((rows, was_busy))
    }

    fn measure(&mut self, job: &Job) -> Result<(Measurement, Solved)> {
        let mut last: Option<Solved> = None;
        let mut losses = job.losses;
        let meter = &mut self.meter;
        let timings = time(&self.thread_counts, self.repeat, |threads| {
            // The tables of the run before would only take up room.
            last = None;
            let (solved, lap) = solve(job, threads, meter)?;
            expect(&job.text, solved.losses, *losses.get_or_insert(solved.losses))?;
            last = Some(solved);
            Ok(lap)
        })?;
        let solved = last.expect("there is at least one run");
        let positions = positions_inside(&Board::inside(&job.position)?)?;
        let mut row = Measurement::new(job.name, &job.text, positions, timings);
        row.bytes_per_position = Some(bytes_under(solved.directory.path()) as f64 / positions as f64);
        row.checked = job.losses.is_some();
        Ok((row, solved))
    }

    fn questions(&self, database: &Database, board: &Position, count: usize) -> Result<Vec<Measurement>> {
        let positions = random_positions(board, count)?;
        let losses = checked_losses(database, &positions)?;
        let timings = time(&[1], self.repeat, |_| time_probes(database, &positions, losses))?;
        let mut rows = vec![Measurement::new("probes", board, positions.len() as u128, timings)];
        let lines = &positions[..positions.len() / 10];
        for (name, moves) in [("batch", Moves::EveryWinning), ("outcome batch", Moves::None)] {
            let timings =
                time(&self.thread_counts, self.repeat, |threads| time_batch(database, lines, moves, threads))?;
            rows.push(Measurement::new(name, board, lines.len() as u128, timings));
        }
        Ok(rows)
    }

    fn plain_solver(&self, side: u32) -> Result<Measurement> {
        let board = Position::full(&[side, side]);
        let known = Database::without_tables()?.stats(&board, Detail::Outcome)?;
        let timings = time(&[1], self.repeat, |_| {
            let ((positions, losses), lap) = Lap::of(|| baseline::solve(side as usize, side as usize));
            expect("the baseline", losses, known.p_positions)?;
            debug_assert_eq!(u128::from(positions), known.positions);
            Ok(lap)
        })?;
        Ok(Measurement::new("baseline", &board, known.positions, timings))
    }
}

/// The numbers of threads take turns, so that a slow spell of the machine falls on all alike.
fn time(thread_counts: &[usize], repeat: usize, mut run: impl FnMut(usize) -> Result<Lap>) -> Result<Vec<Timing>> {
    let mut laps = vec![Vec::new(); thread_counts.len()];
    for _ in 0..repeat {
        for (&threads, laps) in thread_counts.iter().zip(&mut laps) {
            if signals::is_stopping() {
                return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
            }
            laps.push(run(threads)?);
        }
    }
    Ok(thread_counts.iter().zip(laps).map(|(&threads, laps)| Timing::of(threads, &laps)).collect())
}

fn solve(job: &Job, threads: usize, meter: &mut Meter) -> Result<(Solved, Lap)> {
    let directory = tempfile::tempdir().or_cannot("create a directory in", &std::env::temp_dir())?;
    let database = Database::open(directory.path())?;
    let options = job.options.threads(threads);
    let (solved, lap) = Lap::of(|| database.solve(&job.position, &options, |progress| meter.update(progress)));
    solved?;
    let counts = recorded_counts(&database, &job.position)?;
    Ok((Solved { database, directory, losses: counts.map_or(0, |counts| counts.losses) }, lap))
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
fn time_batch(database: &Database, positions: &[Position], moves: Moves, threads: usize) -> Result<Lap> {
    let input = joined(positions, "\n");
    let (rows, lap) = Lap::of(|| answer_in_memory(database, input.as_bytes(), moves, threads));
    let losses = String::from_utf8_lossy(&rows?).matches("loss").count();
    expect("a batch", losses as u64, count_losses(database, positions)?)?;
    Ok(lap)
}

fn count_losses(database: &Database, positions: &[Position]) -> Result<u64> {
    let mut losses = 0;
    for position in positions {
        losses += u64::from(database.probe(position)? == Outcome::Loss);
    }
    Ok(losses)
}

/// Counts the losses by probes, which warms the cache, and checks a sample of those against their winning moves.
fn checked_losses(database: &Database, positions: &[Position]) -> Result<u64> {
    let sample = &positions[..10_000];
    let mut without_moves = 0;
    for position in sample {
        without_moves += u64::from(database.winning_moves(position)?.is_empty());
    }
    expect("a sample of probes", count_losses(database, sample)?, without_moves)?;
    count_losses(database, positions)
}

fn time_probes(database: &Database, positions: &[Position], losses: u64) -> Result<Lap> {
    let (counted, lap) = Lap::of(|| count_losses(database, positions));
    expect("a later pass of probes", counted?, losses)?;
    Ok(lap)
}
