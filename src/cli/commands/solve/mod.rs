pub(super) mod estimates;
mod grow;

use serde::Serialize;

use crate::{
    Database, Detail, Error, Move, Outcome, Position, Progress, Result, SolveOptions, Source,
    cli::{
        Common, Done, Threads,
        output::{Format, Output, moves_cell, or_blank},
        progress::Meter,
    },
    front::solved_answer,
    position::{Board, joined},
    solve::positions_inside,
    store::{Scope, bytes_under, stored_counts},
    summary::Counts,
    sweep::{Solo, Team},
    units::{bytes, duration},
};

/// Precompute every position inside each board
///
/// What is stored is skipped, and what was interrupted is resumed.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chomp solve 12x13 4x200
  chomp solve 3x3x5 --grundy
  chomp solve 30x31@3:3 --shape
  chomp solve 24x24 --dry-run
  chomp solve --repair
  chomp solve --grow 2d --for 1m --dry-run
  chomp solve --grow 2d --for 2s --max-disk 50M")]
pub struct Args {
    /// Boards such as 18x18, 4x4x4, divisors:720720 or poset:FILE
    #[arg(value_name = "BOARD", required_unless_present_any = ["grow", "repair"], conflicts_with = "grow")]
    boards: Vec<String>,
    /// Store Grundy values, which tell wins from losses too
    #[arg(long)]
    grundy: bool,
    /// Solve only what lies inside each position, and not its whole board
    #[arg(long, conflicts_with = "grow")]
    shape: bool,
    #[command(flatten)]
    threads: Threads,
    /// Only estimate positions, time, disk and memory
    #[arg(long, conflicts_with = "mpi")]
    dry_run: bool,
    /// Keep only what `openings` and `stats` need
    #[arg(long)]
    openings_only: bool,
    /// Check what is stored first, and recompute what is damaged
    #[arg(long)]
    repair: bool,
    /// Share the work among the processes of an `mpirun` job
    #[arg(long, conflicts_with = "grow")]
    mpi: bool,
    #[command(flatten)]
    growth: grow::Args,
}

#[derive(Serialize)]
struct Solved {
    board: Vec<u32>,
    position: Position,
    outcome: Outcome,
    winning_moves: Vec<Move>,
    grundy: Option<u64>,
    source: Source,
    positions: u128,
    p_positions: Option<u64>,
    digest: Option<String>,
    /// These three speak of the whole command.
    computed_positions: u64,
    seconds: f64,
    database_bytes: u64,
}

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        let options = SolveOptions::default().detail(Detail::grundy_if(self.grundy)).threads(self.threads.count());
        let options = options.openings_only(self.openings_only).shape(self.shape).repair(self.repair);
        if self.growth.is_wanted()? {
            let run = if self.dry_run { grow::forecast } else { grow::grow };
            return run(&common.database()?, &self.growth.growth(), &options, out);
        }
        if self.mpi {
            return self.run_under_mpi(common, &options, out);
        }
        let positions = self.boards(common)?;
        let database = common.database()?;
        if self.dry_run && positions.is_empty() {
            return Err(
                Error::bad_input("a repair cannot be estimated; `chomp verify` lists what it would recompute").into()
            );
        }
        if self.dry_run {
            return positions.iter().try_for_each(|position| estimates::dry_run(&database, position, &options, out));
        }
        let progress = solve(&Solo, &database, &positions, &options)?;
        self.summarise(&database, &positions, &progress, out)
    }

    /// The positions that are named or, without `--shape`, the full board around each.
    fn boards(&self, common: &Common) -> Result<Vec<Position>> {
        let positions = common.positions(&self.boards)?;
        if self.shape { Ok(positions) } else { positions.iter().map(Position::whole).collect() }
    }

    #[cfg(feature = "mpi")]
    fn run_under_mpi(&self, common: &Common, options: &SolveOptions, out: &mut Output) -> Done {
        let mut summarised = Ok(());
        let job = |team: &dyn Team| {
            let positions = team.agree(self.boards(common))?;
            // The directory may not exist yet, and NFS would remember that on every machine that looked.
            let database = match common.directory() {
                Some(directory) => Database::unread(&directory),
                None => Database::without_tables(),
            };
            let database = team.agree(database)?;
            let progress = solve(team, &database, &positions, options)?;
            if team.member() == 0 {
                summarised = self.summarise(&database, &positions, &progress, out);
            }
            Ok(())
        };
        match crate::cli::mpi::MpiTeam::run(job, |error| crate::cli::report(error, &common.advice())) {
            0 => summarised,
            status => Err(crate::cli::Failure::Reported(status)),
        }
    }

    #[cfg(not(feature = "mpi"))]
    fn run_under_mpi(&self, _: &Common, _: &SolveOptions, _: &mut Output) -> Done {
        let remedy = "install Open MPI (on Debian: libopenmpi-dev and libclang-dev), then run `cargo install --path . --features mpi`";
        Err(crate::Error::bad_input(format!("this chomp was built without the `mpi` feature; {remedy}")).into())
    }

    fn summarise(&self, database: &Database, positions: &[Position], progress: &Progress, out: &mut Output) -> Done {
        let computed_positions = progress.done - progress.resumed;
        let seconds = progress.elapsed.as_secs_f64();
        let database_bytes = database.directory().map_or(0, bytes_under);
        if out.format == Format::Text {
            let work = match (progress.done, progress.resumed) {
                (0, _) if positions.is_empty() => "Nothing needed repair".to_owned(),
                (0, _) => "Everything was stored already".to_owned(),
                (_, 0) => format!("Solved in {}", duration(seconds)),
                (done, resumed) => format!(
                    "Resumed at {:.0}% and solved in {}",
                    100.0 * resumed as f64 / done as f64,
                    duration(seconds)
                ),
            };
            out.text(format_args!("{work}; the database holds {}.", bytes(database_bytes as f64)))?;
        }
        for position in positions {
            let board = Board::inside(position)?;
            let answer = solved_answer(database, position, Detail::grundy_if(self.grundy))?;
            let counts = recorded_counts(database, position)?;
            print(
                &Solved {
                    board: position.sides(),
                    position: answer.position,
                    outcome: answer.outcome,
                    winning_moves: out.all_as_shown(&answer.winning_moves),
                    grundy: answer.grundy,
                    source: answer.source,
                    positions: positions_inside(&board)?,
                    p_positions: counts.as_ref().map(|counts| counts.losses),
                    digest: counts.map(|counts| format!("{:016x}", counts.digest)),
                    computed_positions,
                    seconds,
                    database_bytes,
                },
                out,
            )?;
        }
        Ok(())
    }
}

/// The losses and the digest, where they can be had without reading a larger board's table through.
pub(super) fn recorded_counts(database: &Database, position: &Position) -> Result<Option<Counts>> {
    let board = Board::inside(position)?;
    let tables = database.tables.current()?;
    if !matches!(board, Board::Shape(_)) && tables.own_tables(&board, Detail::Outcome, Scope::Openings).is_none() {
        return Ok(None);
    }
    stored_counts(&tables, position, Detail::Outcome)
}

fn solve(team: &dyn Team, database: &Database, positions: &[Position], options: &SolveOptions) -> Result<Progress> {
    let boards = positions.iter().map(Board::inside).collect::<Result<Vec<_>>>()?;
    let mut meter = if team.member() == 0 { Meter::shown() } else { Meter::hidden() };
    database.solve_together(team, &boards, options, &mut |progress| meter.update(progress))
}

fn print(solved: &Solved, out: &mut Output) -> Done {
    match out.format {
        Format::Json => out.json(solved),
        Format::Csv => out.csv(&[
            ("board", solved.position.to_string()),
            ("outcome", solved.outcome.to_string()),
            ("winning_moves", moves_cell(&solved.winning_moves)),
            ("grundy", or_blank(solved.grundy)),
            ("positions", solved.positions.to_string()),
            ("p_positions", or_blank(solved.p_positions)),
            ("digest", or_blank(solved.digest.as_ref())),
            ("seconds", format!("{:.3}", solved.seconds)),
        ]),
        Format::Text => {
            let counts = solved
                .p_positions
                .zip(solved.digest.as_ref())
                .map(|(losses, digest)| format!(", {losses} losses, digest {digest}"));
            out.safe_text(format_args!(
                "{}: {} positions{}",
                solved.position.brief(),
                solved.positions,
                or_blank(counts)
            ))?;
            if let Some(grundy) = solved.grundy {
                out.text(format_args!("Grundy value: {grundy}"))?;
            }
            let moves =
                if solved.winning_moves.is_empty() { "none".to_owned() } else { joined(&solved.winning_moves, " ") };
            let noun = if solved.position.as_board().is_ok() { "openings" } else { "moves" };
            out.safe_text(format_args!("winning {noun}: {moves}"))
        }
    }
}
