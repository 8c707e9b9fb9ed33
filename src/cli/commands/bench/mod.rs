mod baseline;

use std::time::Instant;

use serde::Serialize;

use crate::{
    Database, Detail, Error, ErrorKind, Outcome, Position, Result, SolveOptions,
    bits::Backend,
    cli::{
        Done, Threads,
        batch::answer_in_memory,
        output::{Format, Output, or_blank},
        progress::Meter,
    },
    error::IoContext,
    kernel::Tuning,
    machine,
    position::{Board, joined},
    ranking::positions_inside,
    solve::cluster_model::ClusterModel,
    store::bytes_under,
    units::{bytes, count},
};

/// Measure solver and probe throughput on this machine
///
/// It takes about a minute, and writes up to 700 MB under $TMPDIR, never in the database.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  chomp bench --quick\n  chomp bench --quick --format json\n  chomp bench --model 16x16"
)]
pub struct Args {
    /// Use small boards, and finish in seconds
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    threads: Threads,
    /// Instead, model from this board's tile plan what a cluster could gain
    #[arg(long, value_name = "BOARD", conflicts_with_all = ["quick", "threads"])]
    model: Option<Position>,
}

/// Name, detail, then a full and a quick board, each with its number of losses. The counts are those in `data/`.
type Workload = (&'static str, Detail, [(&'static str, u64); 2]);

const WORKLOADS: [Workload; 5] = [
    ("win/loss", Detail::Outcome, [("10x42", 107_342_199), ("16x16", 3_317_972)]),
    ("long board", Detail::Outcome, [("4x2000", 283_521_146), ("4x500", 4_316_097)]),
    ("grundy", Detail::Grundy, [("16x16", 3_317_972), ("12x12", 26_838)]),
    ("long grundy", Detail::Grundy, [("3x1000", 172_786), ("3x200", 7108)]),
    ("box", Detail::Outcome, [("5x5x6", 91_825_068), ("4x4x6", 462_550)]),
];

#[derive(Serialize)]
struct Report {
    cpu: String,
    simd: &'static str,
    threads: usize,
    workloads: Vec<Measurement>,
}

#[derive(Serialize)]
struct Measurement {
    name: &'static str,
    board: String,
    positions: u128,
    /// On one thread.
    seconds: f64,
    positions_per_second: f64,
    /// How many times as fast all threads are.
    thread_scaling: Option<f64>,
    bytes_per_position: Option<f64>,
    /// Always true: a workload with a wrong result is an error.
    checked: bool,
}

impl Measurement {
    fn new(name: &'static str, board: impl ToString, positions: u128, seconds: f64) -> Self {
        let board = board.to_string();
        let positions_per_second = positions as f64 / seconds;
        Measurement {
            name,
            board,
            positions,
            seconds,
            positions_per_second,
            thread_scaling: None,
            bytes_per_position: None,
            checked: true,
        }
    }
}

fn expect(what: &str, found: u64, expected: u64) -> Result<()> {
    let message =
        || format!("{what} gave {found} losses where {expected} are known; test this machine's memory, and report it");
    if found == expected { Ok(()) } else { Err(Error::new(ErrorKind::Damaged, message())) }
}

impl Args {
    pub fn run(self, out: &mut Output) -> Done {
        if let Some(board) = &self.model {
            return model(board, out);
        }
        let threads = self.threads.count();
        let mut meter = Meter::new(true);
        let mut workloads = Vec::new();
        let announce = meter.announcer();
        for (name, detail, boards) in WORKLOADS {
            let (board, losses) = boards[usize::from(self.quick)];
            announce(&format!("{name}: {board}"));
            let (board, options): (Position, _) = (board.parse()?, SolveOptions::default().detail(detail));
            let mut solve = |threads, then: &mut dyn FnMut(&Database, f64) -> Result<()>| {
                let directory = tempfile::tempdir().or_cannot("create a directory in", &std::env::temp_dir())?;
                let database = Database::open(directory.path())?;
                let began = Instant::now();
                database.solve(&board, &options.threads(threads), |progress| meter.update(progress))?;
                let seconds = began.elapsed().as_secs_f64();
                let counted =
                    database.recorded_counts(&board, &Board::around(&board)?)?.map_or(0, |counts| counts.losses);
                expect(&board.to_string(), counted, losses).and_then(|()| then(&database, seconds))
            };
            let positions = positions_inside(&Board::around(&board)?)?;
            let first = workloads.len();
            solve(1, &mut |database, seconds| {
                let bytes_per_position =
                    database.directory().map(|directory| bytes_under(directory) as f64 / positions as f64);
                workloads
                    .push(Measurement { bytes_per_position, ..Measurement::new(name, &board, positions, seconds) });
                if first == 0 {
                    let positions = random_positions(&board, if self.quick { 50_000 } else { 1_000_000 })?;
                    workloads.push(probes(database, &board, &positions)?);
                    for (name, outcome_only) in [("batch", false), ("outcome batch", true)] {
                        workloads.push(batch(
                            name,
                            database,
                            &board,
                            &positions[..positions.len() / 10],
                            outcome_only,
                            threads,
                        )?);
                    }
                }
                Ok(())
            })?;
            solve(threads, &mut |_, seconds| {
                workloads[first].thread_scaling = Some(workloads[first].seconds / seconds);
                Ok(())
            })?;
        }
        workloads.push(plain_solver(if self.quick { 11 } else { 14 })?);
        drop(meter);
        print(&Report { cpu: machine::cpu_name(), simd: Backend::chosen()?.name(), threads, workloads }, out)
    }
}

fn random_positions(board: &Position, count: usize) -> Result<Vec<Position>> {
    let sides = board.sides();
    let mut rng = fastrand::Rng::with_seed(1);
    let random = |_| {
        let mut rows: Vec<u32> = (0..sides[0]).map(|_| rng.u32(1..=sides[1])).collect();
        rows.sort_unstable_by(|a, b| b.cmp(a));
        Position::from_rows(rows)
    };
    (0..count).map(random).collect()
}

/// Times `query --file` from text to text, and checks its losses against the probes.
fn batch(
    name: &'static str,
    database: &Database,
    board: &Position,
    positions: &[Position],
    outcome_only: bool,
    threads: usize,
) -> Result<Measurement> {
    let input = joined(positions, "\n");
    let expected = count_losses(database, positions)?;
    let seconds = |threads| {
        let began = Instant::now();
        let rows = answer_in_memory(database, input.as_bytes(), outcome_only, threads)?;
        let seconds = began.elapsed().as_secs_f64();
        expect(name, String::from_utf8_lossy(&rows).matches("loss").count() as u64, expected).map(|()| seconds)
    };
    let alone = Measurement::new(name, board, positions.len() as u128, seconds(1)?);
    Ok(Measurement { thread_scaling: Some(alone.seconds / seconds(threads)?), ..alone })
}

fn count_losses(database: &Database, positions: &[Position]) -> Result<u64> {
    positions.iter().map(|position| Ok(u64::from(database.probe(position)? == Outcome::Loss))).sum()
}

/// Times probes of random positions, and checks a sample of them against their winning moves.
fn probes(database: &Database, board: &Position, positions: &[Position]) -> Result<Measurement> {
    let count_losses = |positions| count_losses(database, positions);
    let warm = count_losses(positions)?;
    let began = Instant::now();
    expect("a second pass of probes", count_losses(positions)?, warm)?;
    let seconds = began.elapsed().as_secs_f64();
    let sample = &positions[..10_000];
    let without_moves = sample
        .iter()
        .map(|position| Ok(u64::from(database.winning_moves(position)?.is_empty())))
        .sum::<Result<u64>>()?;
    expect("a sample of probes", count_losses(sample)?, without_moves)?;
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

fn print(report: &Report, out: &mut Output) -> Done {
    if out.format == Format::Json {
        return out.json(report);
    }
    if out.format == Format::Text {
        out.text(format_args!("CPU: {}; SIMD: {}; threads: {}", report.cpu, report.simd, report.threads))?;
        out.text("workload      board   seconds  positions/s  scaling  bytes/position")?;
    }
    report.workloads.iter().try_for_each(|row| {
        let scaling = or_blank(row.thread_scaling.map(|scaling| format!("{scaling:.2}")));
        let size = or_blank(row.bytes_per_position.map(|size| format!("{size:.5}")));
        let rate = count(row.positions_per_second);
        match out.format {
            Format::Csv => out.csv(&[
                ("workload", row.name.to_owned()),
                ("board", row.board.clone()),
                ("seconds", format!("{:.3}", row.seconds)),
                ("positions_per_second", format!("{:.0}", row.positions_per_second)),
                ("thread_scaling", scaling),
                ("bytes_per_position", size),
                ("threads", report.threads.to_string()),
                ("simd", report.simd.to_owned()),
                ("cpu", report.cpu.clone()),
            ]),
            _ => out.text(
                format!("{:<13} {:<7} {:>7.2} {rate:>12} {scaling:>8} {size:>15}", row.name, row.board, row.seconds)
                    .trim_end(),
            ),
        }
    })
}

fn model(board: &Position, out: &mut Output) -> Done {
    const CORES: [usize; 3] = [16, 256, 4096];
    let model = ClusterModel::of(&board.as_board()?, &CORES, &Tuning::standard(Backend::chosen()?))?;
    let speed_ups = model.makespans.iter().map(|makespan| model.positions / makespan);
    let mut figures = vec![
        ("tiles".to_owned(), model.tiles as f64),
        ("layers".to_owned(), model.layers as f64),
        ("positions".to_owned(), model.positions),
        ("critical_path_positions".to_owned(), model.critical_path),
        ("bytes_written".to_owned(), model.bytes_written.round()),
        ("bytes_read".to_owned(), model.bytes_read.round()),
    ];
    figures
        .extend(CORES.iter().zip(speed_ups).map(|(cores, gain)| (format!("speed_up_on_{cores}_cores"), gain.round())));
    match out.format {
        Format::Json => out.json(&figures.into_iter().collect::<std::collections::BTreeMap<_, _>>()),
        Format::Csv => {
            out.csv(&figures.iter().map(|(name, figure)| (name.as_str(), figure.to_string())).collect::<Vec<_>>())
        }
        Format::Text => figures.iter().try_for_each(|&(ref name, figure)| {
            out.text(format_args!(
                "{}: {}",
                name.replace('_', " "),
                if name.starts_with("bytes") { bytes(figure) } else { count(figure) }
            ))
        }),
    }
}
