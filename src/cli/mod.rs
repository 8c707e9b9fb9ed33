//! The `chomp` program. This module is public only so that `main.rs` can reach it; it is no part of the library's API.

mod answers;
pub(crate) mod batch;
mod commands;
pub(crate) mod output;
mod progress;
mod wide;

use std::{io, path::PathBuf, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};

use self::output::{Format, Output, note};
use crate::{
    Database, Error, ErrorKind, Position, Result,
    position::{Syntax, printable},
    solve::thread_count,
};

const POSITIONS: &str = "\
Positions:
  8x10  5,3,2  5^2,3       a full board; row lengths, poisoned row first
  3x3x3  3,2/2,1           a full box; stack heights, with / between rows
  divisors:720  subsets:4  poset:FILE  graph:FILE
  nim:3,4,5  tokens:31,take=3,passes=1/0
  8x10@4:9                 a position after a move

Examples:
  chomp query 5,3,2
  chomp solve 12x13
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

#[derive(clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub(crate) struct Common {
    /// The database directory [default: $CHOMP_DB, else `chompdb` in the platform's data directory]
    #[arg(long, global = true, value_name = "DIR")]
    db: Option<PathBuf>,
    /// How results are printed
    #[arg(long, global = true, value_enum, default_value_t)]
    format: Format,
    /// Read and print 2D cells as (column, row)
    #[arg(long, global = true)]
    xy: bool,
}

#[derive(clap::Args)]
struct Threads {
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

impl Threads {
    fn count(&self) -> usize {
        thread_count(self.threads.map_or(0, usize::from))
    }
}

#[derive(Subcommand)]
enum Command {
    Solve(commands::solve::Args),
    Query(commands::query::Args),
    Openings(commands::openings::Args),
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

/// Why a command ended early.
pub(crate) enum Failure {
    Error(Error),
    /// Standard output could not be written.
    Output(io::Error),
    /// The command has said what went wrong; this is its exit status.
    Reported(u8),
}

type Done = Result<(), Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure::Error(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Failure::Output(error)
    }
}

fn exit_status(error: &Error) -> u8 {
    match error.kind() {
        ErrorKind::BadInput => 2,
        ErrorKind::NotInTables => 3,
        ErrorKind::Interrupted => 130,
        _ => 1,
    }
}

/// Prints the error, and returns its exit status.
fn report(error: &Error) -> u8 {
    note!("error: {}", printable(&error.to_string()));
    exit_status(error)
}

fn finish(done: Done) -> u8 {
    match done {
        Ok(()) => 0,
        Err(Failure::Error(error)) => report(&error),
        Err(Failure::Reported(status)) => status,
        Err(Failure::Output(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => 0,
        Err(Failure::Output(cause)) => report(&Error::io("write to", "standard output".as_ref(), cause)),
    }
}

impl Common {
    fn database(&self) -> crate::Result<Database> {
        self.directory().map_or_else(Database::without_tables, Database::open)
    }

    fn directory(&self) -> Option<PathBuf> {
        self.db.clone().or_else(crate::database::default_directory)
    }

    /// For work on the files themselves. A directory that `--db` names must exist, but the usual one may be still to come.
    fn database_to_inspect(&self) -> crate::Result<Database> {
        match self.directory().filter(|directory| self.db.is_none() && !directory.exists()) {
            Some(directory) => {
                note!("note: there is no database at {}", printable(&directory.to_string_lossy()));
                Database::without_tables()
            }
            None => self.database(),
        }
    }

    fn syntax(&self) -> Syntax {
        Syntax { xy: self.xy, no_files: false }
    }

    /// The positions that the arguments name. The shell splits `5 3 2`, `5, 3, 2` and `8 x 10`, so those are rejoined.
    fn positions(&self, arguments: &[String], joins_integers: bool) -> crate::Result<Vec<Position>> {
        let is_integer = |argument: &String| argument.bytes().all(|byte| byte.is_ascii_digit());
        let all_integers = joins_integers && arguments.iter().all(is_integer);
        let is_times = |text: &str| matches!(text, "x" | "X" | "×" | "*");
        let mut texts = Vec::<String>::new();
        let mut continues = false;
        for argument in arguments {
            match texts.last_mut().filter(|_| all_integers || continues || is_times(argument)) {
                Some(text) => *text = format!("{text} {argument}"),
                None => texts.push(argument.clone()),
            }
            continues = is_times(argument) || argument.ends_with([',', ';']);
        }
        texts.iter().map(|text| self.syntax().position(text)).collect()
    }

    fn position(&self, arguments: &[String]) -> crate::Result<Position> {
        let only = <[Position; 1]>::try_from(self.positions(arguments, true)?);
        only.map(|[position]| position)
            .map_err(|_| Error::bad_input("this command takes one position; run it once for each"))
    }
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    let Cli { common, command } = Cli::parse();
    let out = &mut Output::new(common.format, common.xy);
    let done = match command {
        Command::Solve(args) => args.run(&common, out),
        Command::Query(args) => args.run(&common, out),
        Command::Openings(args) => args.run(&common, out),
        Command::Stats(args) => args.run(&common, out),
        Command::Export(args) => args.run(&common, out),
        Command::Sample(args) => args.run(&common, out),
        Command::Period(args) => args.run(&common, out),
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
    finish(done.and(flushed)).into()
}
