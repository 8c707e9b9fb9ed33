use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use crate::{
    Database, Detail, Error, Position,
    cli::{
        Common, Done, Threads,
        answers::print_answer,
        batch::{Answering, Batch, Feed, answer_batch},
        failure::{Failures, note},
        output::{Format, Output},
        report,
        row::RowLayout,
    },
    front::findings::Wanted,
    position::joined,
    sources::{Effort, Moves},
};

/// Who wins a position, and every winning move
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chomp query 8x10
  chomp query 5,3,2 3x3x3 nim:3,4,5 --format json
  chomp query 4x5 --grundy --depth
  chomp query 30x31 --any
  chomp query 5,3,2 --best-move
  chomp query --sum 2x3 4,1 3x3")]
pub struct Args {
    /// Positions such as 8x10, 5,3,2 or divisors:720@12
    #[arg(value_name = "POSITION", required_unless_present = "file")]
    positions: Vec<String>,
    /// Read positions from a file, one a line or one in each row of a table; - is standard input
    #[arg(long, value_name = "F", conflicts_with_all = ["positions", "sum"])]
    file: Option<PathBuf>,
    /// The file's column that holds the position, or its columns that hold the row lengths
    #[arg(long, value_name = "A,B,…", value_delimiter = ',', requires = "file", conflicts_with = "positions")]
    columns: Vec<String>,
    /// Leave out the moves, so that a stored position takes one probe
    #[arg(long, conflicts_with = "sum")]
    outcome_only: bool,
    /// Settle for one winning move where not all are known
    #[arg(long, conflicts_with_all = ["sum", "outcome_only"])]
    any: bool,
    /// Give the Grundy value, and the value that each move leads to
    #[arg(long)]
    grundy: bool,
    /// Give the number of moves before the poison must be taken, where the game is small enough to know
    #[arg(long, conflicts_with = "sum")]
    depth: bool,
    /// Give the move that the engine would play, in a lost position too
    #[arg(long, conflicts_with = "sum")]
    best_move: bool,
    /// Treat the positions as one game, in which no poison may be taken and the player without a move loses
    #[arg(long)]
    sum: bool,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        if self.sum {
            let positions = common.separate_positions(&self.positions)?;
            return sum(&common.database()?, &positions, out);
        }
        let positions = common.positions(&self.positions)?;
        let database = common.database()?;
        let wanted = Wanted {
            detail: Detail::grundy_if(self.grundy),
            moves: if self.outcome_only { Moves::None } else { Moves::one_if(self.any) },
            has_depth: self.depth,
            has_best_move: self.best_move,
        };
        let layout =
            RowLayout { wanted, wide: None, is_drawn: self.file.is_none(), has_error_column: self.file.is_some() };
        if let Some(path) = &self.file {
            let answering = Answering::new(&database, &layout, common.syntax(), self.threads.count())?;
            let batch = open_batch(path, &self.columns).map_err(|error| error.within(path.display()))?;
            out.header(layout.columns())?;
            return finish_batch(answer_batch(batch, path, answering, out)?);
        }
        let mut failures = Failures::default();
        for position in positions {
            if let Err(failure) = print_answer(&database, &position, &layout, Effort::Search, out) {
                out.flush()?;
                report(&failures.note(failure)?, &out.advice);
            }
        }
        // The process is about to end, and freeing the names of a hunt's many tables takes longer than an answer.
        std::mem::forget(database);
        failures.finish()
    }
}

fn open_batch<'a>(path: &Path, columns: &'a [String]) -> crate::Result<Batch<'a>> {
    if path.as_os_str() == "-" {
        return Batch::new(io::stdin(), columns, Feed::Pipe);
    }
    let file = File::open(path).map_err(|cause| Error::bad_input(format!("{cause}; check the path")))?;
    Batch::new(file, columns, if path.is_file() { Feed::File } else { Feed::Pipe })
}

fn finish_batch(failures: Failures) -> Done {
    if failures.count > 0 {
        note!("error: {} of the lines could not be answered; each has its reason in its place", failures.count);
    }
    failures.finish()
}

fn sum(database: &Database, positions: &[Position], out: &mut Output) -> Done {
    let mut sum = database.sum(positions)?;
    for choice in &mut sum.winning_moves {
        choice.r#move = out.as_shown(&choice.r#move);
    }
    sum.winning_moves.sort();
    let name = joined(positions, " + ");
    match out.format {
        Format::Json => out.json(&sum),
        Format::Csv => {
            let moves =
                sum.winning_moves.iter().map(|choice| format!("{}@{}", choice.component, choice.r#move.compact()));
            let outcome = sum.outcome.to_string();
            let grundy = sum.grundy.to_string();
            let source = sum.source.to_string();
            out.csv(&[
                ("positions", name),
                ("outcome", outcome),
                ("winning_moves", joined(moves, " ")),
                ("grundy", grundy),
                ("source", source),
            ])
        }
        Format::Text => {
            out.safe_text(format_args!("{name}: {} ({})", sum.outcome, sum.source))?;
            out.text(format_args!("Grundy value: {} = {}", joined(&sum.values, " xor "), sum.grundy))?;
            for choice in &sum.winning_moves {
                let position = &positions[choice.component - 1];
                out.safe_text(format_args!(
                    "winning move: {} in position {}, {position}",
                    choice.r#move, choice.component
                ))?;
            }
            Ok(())
        }
    }
}
