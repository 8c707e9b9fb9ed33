use std::{
    fs::File,
    io,
    io::Read,
    path::{Path, PathBuf},
};

use serde::Serialize;

use crate::{
    Answer, Database, Detail, Error, ErrorKind, Position, Result,
    cli::{
        Common, Done, Failure,
        batch::{Batch, Entry},
        exit_status,
        output::{Format, Output, moves_cell, note, or_blank},
        report,
    },
    picture,
    position::{joined, printable},
};

/// Who wins a position, and every winning move
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chomp query 8x10
  chomp query 5,3,2 3x3x3 nim:3,4,5 --format json
  chomp query 4x5 --grundy --depth
  chomp query --sum 2x3 4,1 3x3")]
pub struct Args {
    /// Positions such as 8x10, 5,3,2 or divisors:720@12
    #[arg(value_name = "POSITION", required_unless_present = "file")]
    positions: Vec<String>,
    /// Read positions from a file, one a line; - is standard input
    #[arg(long, value_name = "F", conflicts_with_all = ["positions", "sum"])]
    file: Option<PathBuf>,
    /// Give the Grundy value, and the value that each move leads to
    #[arg(long)]
    grundy: bool,
    /// Give the number of moves before the poison must be taken, where the game is small enough to know
    #[arg(long, conflicts_with = "sum")]
    depth: bool,
    /// Treat the positions as one game, in which no poison may be taken and the player without a move loses
    #[arg(long)]
    sum: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    answer: &'a Answer,
    #[serde(skip_serializing_if = "Option::is_none")]
    depth: Option<Option<u32>>,
}

/// An error about one position, which leaves the others worth answering.
fn is_local(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::BadInput | ErrorKind::NotInTables)
}

/// Bad input outranks a position that is not in the tables.
fn worst(statuses: Option<u8>, error: &Error) -> Option<u8> {
    Some(exit_status(error).min(statuses.unwrap_or(u8::MAX)))
}

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        let (positions, mut status) = (common.positions(&self.positions, !self.sum)?, None);
        let database = common.database()?;
        if self.sum {
            return sum(&database, &positions, out);
        }
        if let Some(path) = &self.file {
            status = self.run_batch(&database, path, common, out)?;
        }
        for position in positions {
            match database.query(&position, Detail::grundy_if(self.grundy)) {
                Ok(answer) => self.print(answer, out)?,
                Err(error) if is_local(&error) => {
                    out.flush()?;
                    report(&error);
                    status = worst(status, &error);
                }
                Err(error) => return Err(error.into()),
            }
        }
        status.map_or(Ok(()), |status| Err(Failure::Reported(status)))
    }

    fn run_batch(
        &self,
        database: &Database,
        path: &Path,
        common: &Common,
        out: &mut Output,
    ) -> Result<Option<u8>, Failure> {
        let in_file = |error: Error| error.within(path.display());
        let input: Box<dyn Read> = match path.to_str() {
            Some("-") => Box::new(io::stdin()),
            _ => Box::new(
                File::open(path).map_err(|cause| in_file(Error::bad_input(format!("{cause}; check the path"))))?,
            ),
        };
        let (mut batch, mut status, mut failed) = (Batch::new(input, common.syntax()).map_err(in_file)?, None, 0u64);
        out.header(self.columns())?;
        while let Some(entry) = batch.next_entry().map_err(in_file)? {
            match entry {
                Entry::Header { line, text } => note!("note: skipped line {line} as a header: {}", printable(&text)),
                Entry::Position { line, position } => {
                    match position.and_then(|position| database.query(&position, Detail::grundy_if(self.grundy))) {
                        Ok(answer) => self.print(answer, out)?,
                        Err(error) if is_local(&error) => {
                            (status, failed) = (worst(status, &error), failed + 1);
                            self.print_failure(line, &error, out)?;
                        }
                        Err(error) => return Err(error.into()),
                    }
                }
            }
            if batch.is_drained() {
                out.flush()?;
            }
        }
        if failed > 0 {
            note!("error: {failed} of the lines could not be answered; each has its reason in its place");
        }
        Ok(status)
    }

    fn columns(&self) -> impl Iterator<Item = &'static str> + use<> {
        let optional = [("move_values", self.grundy), ("depth", self.depth), ("error", self.file.is_some())];
        let usual = ["position", "outcome", "winning_moves", "grundy", "source"];
        usual.into_iter().chain(optional.into_iter().filter(|(_, is_wanted)| *is_wanted).map(|(name, _)| name))
    }

    fn print_failure(&self, line: u64, error: &Error, out: &mut Output) -> Done {
        #[derive(Serialize)]
        struct BadLine {
            line: u64,
            error: String,
        }
        let cell = |name| (name, if name == "error" { format!("line {line}: {error}") } else { String::new() });
        match out.format {
            Format::Json => out.json(&BadLine { line, error: error.to_string() }),
            Format::Csv => out.csv(&self.columns().map(cell).collect::<Vec<_>>()),
            Format::Text => out.safe_text(format_args!("line {line}: error: {error}")),
        }
    }

    fn print(&self, mut answer: Answer, out: &mut Output) -> Done {
        let depth = self.depth.then(|| crate::database::explain::depth(&answer.position));
        let is_drawn = out.format == Format::Text && self.file.is_none();
        let drawing = is_drawn
            .then(|| picture::text::draw(&answer.position, &answer.winning_moves, answer.move_values.as_deref()))
            .flatten();
        if out.xy {
            answer.winning_moves = out.all_as_shown(&answer.winning_moves);
            answer.move_values.iter_mut().flatten().for_each(|(choice, _)| *choice = choice.transposed());
            answer.move_values.iter_mut().for_each(|values| values.sort());
        }
        let values = |name: fn(&crate::Move) -> String| {
            joined(answer.move_values.iter().flatten().map(|(choice, value)| format!("{}={value}", name(choice))), " ")
        };
        let cell = |name| match name {
            "position" => answer.position.to_string(),
            "outcome" => answer.outcome.to_string(),
            "winning_moves" => moves_cell(&answer.winning_moves),
            "grundy" => or_blank(answer.grundy),
            "source" => answer.source.to_string(),
            "move_values" => values(crate::Move::compact),
            "depth" => or_blank(depth.flatten()),
            _ => String::new(),
        };
        match out.format {
            Format::Json => return out.json(&Row { answer: &answer, depth }),
            Format::Csv => return out.csv(&self.columns().map(|name| (name, cell(name))).collect::<Vec<_>>()),
            Format::Text => {}
        }
        let mut facts = vec![format!("{}: {} ({})", answer.position, answer.outcome, answer.source)];
        facts.extend(
            (!answer.winning_moves.is_empty())
                .then(|| format!("winning moves: {}", joined(&answer.winning_moves, " "))),
        );
        facts.extend(answer.grundy.map(|grundy| format!("Grundy value: {grundy}")));
        facts.extend(depth.map(|depth| {
            depth.map_or("depth: too large a game to know".to_owned(), |depth| format!("depth: {depth}"))
        }));
        if !is_drawn {
            return out.safe_text(facts.join("; "));
        }
        let shows_values =
            drawing.is_some() && answer.position.sides().len() == 2 && picture::Stacks::of(&answer.position).is_some();
        if !shows_values && answer.move_values.as_ref().is_some_and(|values| !values.is_empty()) {
            facts.push(format!("value after each move: {}", values(crate::Move::to_string)));
        }
        facts.into_iter().try_for_each(|fact| out.safe_text(fact))?;
        out.styled(&drawing.unwrap_or_default())
    }
}

fn sum(database: &Database, positions: &[Position], out: &mut Output) -> Done {
    let mut sum = database.sum(positions)?;
    sum.winning_moves.iter_mut().for_each(|choice| choice.r#move = out.as_shown(&choice.r#move));
    sum.winning_moves.sort_by(|a, b| (a.component, &a.r#move).cmp(&(b.component, &b.r#move)));
    let name = joined(positions, " + ");
    match out.format {
        Format::Json => out.json(&sum),
        Format::Csv => {
            let moves =
                sum.winning_moves.iter().map(|choice| format!("{}@{}", choice.component, choice.r#move.compact()));
            let (outcome, grundy, source) = (sum.outcome.to_string(), sum.grundy.to_string(), sum.source.to_string());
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
            sum.winning_moves.iter().try_for_each(|choice| {
                let position = &positions[choice.component - 1];
                out.safe_text(format_args!(
                    "winning move: {} in position {}, {position}",
                    choice.r#move, choice.component
                ))
            })
        }
    }
}
