//! The `chomp` program. This module is public only so that `main.rs`, the tests and the benchmarks can reach it; it is no part of the library's API.

mod advice;
mod answers;
mod arguments;
mod batch;
mod commands;
mod failure;
#[cfg(feature = "mpi")]
mod mpi;
mod output;
mod picture;
mod progress;
mod row;
mod signals;
mod system;
mod wide;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

pub use self::batch::{answer_in_memory, positions_in as read_batch};
use self::{
    advice::Advice,
    arguments::{Common, Threads},
    failure::{Done, Failure, finish, report},
    output::Output,
};
use crate::{Error, Result, theory::bundled};

const POSITIONS: &str = "\
Positions:
  8x10  5,3,2  5^2,3       a full board; row lengths, poisoned row first
  3x3x3  3,2/2,1           a full box; stack heights, with / between rows
  divisors:720  subsets:4  poset:FILE  graph:FILE  graph6:Bw
  nim:3,4,5  tokens:31,take=3,passes=1/0
  8x10@4:9                 a position after a move

Examples:
  chomp query 5,3,2
  chomp solve 12x13
  chomp hunt 25x26
  chomp play 4x5

Exit status: 0 done, 1 failed, 2 bad input, 3 not in the tables, 130 interrupted.";

/// Solve Chomp into tables, and ask who wins and how
#[derive(Parser)]
#[command(name = "chomp", version, after_help = POSITIONS)]
struct Cli {
    #[command(flatten)]
    common: Common,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(commands::solve::Args),
    Hunt(commands::hunt::Args),
    Query(commands::query::Args),
    Openings(commands::openings::Args),
    Bites(commands::bites::Args),
    Stats(commands::stats::Args),
    Export(commands::export::Args),
    Sample(commands::sample::Args),
    Period(commands::period::Args),
    Info(commands::info::Args),
    Verify(commands::verify::Args),
    Prune(commands::prune::Args),
    Bench(commands::bench::Args),
    Play(commands::play::Args),
    Explain(commands::explain::Args),
    Plot(commands::plot::Args),
    #[cfg(feature = "server")]
    Serve(commands::serve::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Examples:\n  chomp completions bash\n  chomp completions zsh")]
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    system::with_ample_stack(run)
        .unwrap_or_else(|cause| report(&Error::io("start", "a thread".as_ref(), cause), &Advice::default()).into())
}

fn run() -> ExitCode {
    let Cli { common, command } = Cli::try_parse().unwrap_or_else(|ending| with_edition(ending).exit());
    let out = &mut Output::new(common.format, common.axes(), common.advice());
    let done = match command {
        Command::Solve(args) => args.run(&common, out),
        Command::Hunt(args) => args.run(&common, out),
        Command::Query(args) => args.run(&common, out),
        Command::Openings(args) => args.run(&common, out),
        Command::Bites(args) => args.run(&common, out),
        Command::Stats(args) => args.run(&common, out),
        Command::Export(args) => args.run(&common, out),
        Command::Sample(args) => args.run(&common, out),
        Command::Period(args) => args.run(out),
        Command::Prune(args) => args.run(&common, out),
        Command::Info(args) => args.run(&common, out),
        Command::Verify(args) => args.run(&common, out),
        Command::Bench(args) => args.run(out),
        Command::Play(args) => args.run(&common, out),
        Command::Explain(args) => args.run(&common, out),
        Command::Plot(args) => args.run(&common, out),
        #[cfg(feature = "server")]
        Command::Serve(args) => args.run(&common),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "chomp", &mut script);
            out.text(String::from_utf8_lossy(&script).trim_end())
        }
    };
    let flushed = out.flush();
    let status = finish(done.and(flushed), &out.advice);
    system::die_of_ctrl_c();
    status.into()
}

/// The checksum reads all the bundled data, which no other command should wait for.
fn with_edition(ending: clap::Error) -> clap::Error {
    if ending.kind() != clap::error::ErrorKind::DisplayVersion {
        return ending;
    }
    let data = format!("data edition {}, checksum {:08x}", bundled::EDITION, bundled::checksum());
    let command = Cli::command().version(format!("{} ({data})", env!("CARGO_PKG_VERSION")));
    command.try_get_matches().err().unwrap_or(ending)
}

/// Parses a command line without running it, for the tests of the manual.
pub fn check_arguments<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Result<(), String> {
    match Cli::try_parse_from(arguments) {
        Ok(_) => Ok(()),
        Err(cause) => Err(cause.to_string()),
    }
}
