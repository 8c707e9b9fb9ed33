use serde::Serialize;

use crate::{
    Detail, Opening,
    cli::{
        Common, Done,
        output::{Format, Output, moves_cell, or_blank},
    },
    position::joined,
};

/// The winning first moves of every full board inside a board
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chomp openings 6x8
  chomp openings 10x14 --min-moves 2
  chomp openings --known --min-moves 3
  chomp openings 3x3x4 --grundy --format csv")]
pub struct Args {
    /// A board or box, such as 10x14 or 3x3x5
    #[arg(value_name = "BOARD", required_unless_present = "known", conflicts_with = "known")]
    board: Vec<String>,
    /// List every board that the tables or the bundled records hold
    #[arg(long)]
    known: bool,
    /// Give Grundy values too
    #[arg(long)]
    grundy: bool,
    /// List only boards with at least this many winning moves
    #[arg(long, value_name = "K", default_value_t = 0)]
    min_moves: usize,
}

pub const COLUMNS: [&str; 5] = ["board", "outcome", "winning_moves", "grundy", "source"];

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        let database = common.database()?;
        let detail = Detail::grundy_if(self.grundy);
        let openings = if self.known {
            database.known_openings(detail, self.min_moves)?
        } else {
            database.openings(&common.position(&self.board)?, detail)?
        };
        out.header(COLUMNS)?;
        for opening in openings.with_min_moves(self.min_moves) {
            print(opening?, None, out)?;
        }
        Ok(())
    }
}

/// `new` says whether the board is beyond the bundled records, where that is of interest.
pub fn print(mut opening: Opening, new: Option<bool>, out: &mut Output) -> Done {
    #[derive(Serialize)]
    struct Row<'a> {
        #[serde(flatten)]
        opening: &'a Opening,
        #[serde(skip_serializing_if = "Option::is_none")]
        new: Option<bool>,
    }
    opening.winning_moves = out.all_as_shown(&opening.winning_moves);
    let Opening { board, outcome, winning_moves, grundy, source } = &opening;
    match out.format {
        Format::Json => out.json(&Row { opening: &opening, new }),
        Format::Csv => {
            let cells = [
                joined(board, "x"),
                outcome.to_string(),
                moves_cell(winning_moves),
                or_blank(*grundy),
                source.to_string(),
            ];
            out.csv(&COLUMNS.into_iter().zip(cells).chain(new.map(|new| ("new", new.to_string()))).collect::<Vec<_>>())
        }
        Format::Text => {
            let grundy = or_blank(grundy.map(|grundy| format!("Grundy {grundy:<4} ")));
            let news = if new == Some(true) { "  new" } else { "" };
            out.text(
                format!("{:<9} {outcome:<4} {grundy}{}{news}", joined(board, "x"), joined(winning_moves, " "))
                    .trim_end(),
            )
        }
    }
}
