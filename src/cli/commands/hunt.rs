use serde::Serialize;

use super::solve::estimates::EstimateRow;
use crate::{
    Database, Detail, Error, ErrorKind, Move, Position, Result,
    cli::{
        Common, Done, Threads,
        arguments::Budgets,
        output::{Format, Output, moves_cell},
        progress::Meter,
    },
    database::hunting::{HuntRequest, Hunted},
    position::{Board, joined},
    solve::{
        hunt::{Outlook, Shortfall, Stage},
        ration::Limit,
    },
    units::{bytes, duration},
};

/// Look for one winning opening of each board, thinnest bites first
///
/// An opening wins if what it leaves is a loss, and a thin bite leaves few positions. So a hunt reaches boards that are
/// far too large to solve. It keeps what it learns, which `query --any` and `openings --any` then give.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chomp hunt 25x26 40x60
  chomp hunt 20x70 --inside --for 1s
  chomp hunt 1000x1001 --dry-run")]
pub struct Args {
    /// Boards or boxes, such as 25x26 or 7x7x7
    #[arg(value_name = "BOARD", required = true)]
    boards: Vec<String>,
    /// Take every board inside these that has no known opening
    #[arg(long)]
    inside: bool,
    #[command(flatten)]
    budgets: Budgets,
    #[command(flatten)]
    threads: Threads,
    /// Only list the next steps, as they would be if no bite won
    #[arg(long)]
    dry_run: bool,
}

const COLUMNS: [&str; 3] = ["board", "winning_moves", "complete"];

#[derive(Serialize)]
struct Row {
    board: Vec<u32>,
    winning_moves: Vec<Move>,
    complete: bool,
}

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        let boards = common.positions(&self.boards)?;
        let request = HuntRequest {
            boards,
            is_inside: self.inside,
            limits: self.budgets.limits(),
            threads: self.threads.count(),
        };
        let database = common.database()?;
        if self.dry_run {
            return forecast(&database, &request, out);
        }
        let mut meter = Meter::shown();
        let announce = meter.announcer();
        let hunted =
            database.hunt(&request, &|stage| announce(&describe(stage)), &mut |progress| meter.update(progress))?;
        drop(meter);
        out.header(COLUMNS)?;
        if self.inside {
            print_settled(&hunted, out)?;
        } else {
            for board in &request.boards {
                Row::known(&database, board)?.print(out)?;
            }
        }
        let Some(shortfall) = hunted.shortfall else { return Ok(()) };
        let error = explain(&database, &request, &shortfall)?;
        if self.inside && hunted.steps_taken > 0 && shortfall.limit != Limit::Interrupted {
            return out.remark(format_args!("Stopped: {error}."));
        }
        out.flush()?;
        Err(error.into())
    }
}

fn describe(Stage { board, estimate, settled, open }: &Stage) -> String {
    let cost = format!("about {} and {} of disk", duration(estimate.seconds), bytes(estimate.disk_bytes));
    format!("solving {board}, {cost}; {settled} settled, {open} open")
}

fn print_settled(hunted: &Hunted, out: &mut Output) -> Done {
    let mut settled = 0;
    for bites in hunted.boards.iter().filter(|bites| !bites.winning().is_empty()) {
        let winning_moves = bites.winning().iter().map(|cell| Move::from_cell(cell)).collect();
        Row { board: bites.sides().to_vec(), winning_moves, complete: bites.is_complete() }.print(out)?;
        settled += 1;
    }
    out.remark(format_args!("Settled {settled} of the {} boards that had no known opening.", hunted.boards.len()))
}

/// Why some board is still open, and what would let the hunt go on.
fn explain(database: &Database, request: &HuntRequest, shortfall: &Shortfall) -> Result<Error> {
    let board = &shortfall.board;
    let forecast = database.forecast(&position_of(board), &request.options())?;
    let remedy = match (shortfall.limit, forecast.refusal) {
        (Limit::Interrupted, _) => return Ok(Error::interrupted()),
        (Limit::Room, Some(_)) => "it needs a larger machine",
        (Limit::Room, None) => "raise --max-disk",
        (Limit::Time, _) => "give --for more time",
    };
    let message = format!(
        "the next step is {board}, with {}; what was learnt is kept, but to go on, {remedy}",
        forecast.estimate
    );
    Ok(Error::new(ErrorKind::NotInTables, message))
}

fn position_of(board: &Board) -> Position {
    match board {
        Board::Shape(shape) => shape.position(),
        _ => Position::full(&board.sides()),
    }
}

fn forecast(database: &Database, request: &HuntRequest, out: &mut Output) -> Done {
    let Outlook { steps, limit } = database.forecast_hunt(request)?;
    for (board, estimate) in &steps {
        EstimateRow { estimate: *estimate, position: &position_of(board), fits: true }.print(out)?;
    }
    out.remark(match limit {
        None if steps.is_empty() => "Every board has a known opening.",
        None => "The hunt takes these steps first, and ends once every board has a winning bite.",
        Some(Limit::Time) => "No further step fits in the time left.",
        Some(_) => "No further step fits in the room left.",
    })
}

impl Row {
    fn known(database: &Database, board: &Position) -> Result<Row> {
        let answer = database.known_opening(board, Detail::Outcome)?;
        let complete = answer.as_ref().is_some_and(|answer| answer.is_complete());
        Ok(Row {
            board: board.sides(),
            winning_moves: answer.map(|answer| answer.winning_moves).unwrap_or_default(),
            complete,
        })
    }

    fn print(mut self, out: &mut Output) -> Done {
        self.winning_moves = out.all_as_shown(&self.winning_moves);
        let board = joined(&self.board, "x");
        let moves = joined(&self.winning_moves, " ");
        match (out.format, self.complete, moves.is_empty()) {
            (Format::Json, ..) => out.json(&self),
            (Format::Csv, ..) => {
                let cells = [board, moves_cell(&self.winning_moves), self.complete.to_string()];
                out.csv(&COLUMNS.into_iter().zip(cells).collect::<Vec<_>>())
            }
            (Format::Text, true, true) => out.text(format_args!("{board}: no move wins")),
            (Format::Text, true, false) => out.text(format_args!("{board}: won by {moves}, and by no other move")),
            (Format::Text, false, false) => {
                out.text(format_args!("{board}: won by {moves}, and perhaps by other moves"))
            }
            (Format::Text, false, true) => out.text(format_args!("{board}: still open")),
        }
    }
}
