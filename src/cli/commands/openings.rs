use crate::{
    Detail, Opening, Result,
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
  chomp openings 3x3x4 --grundy --format csv")]
pub struct Args {
    /// A board or box, such as 10x14 or 3x3x5
    #[arg(value_name = "BOARD", required = true)]
    board: Vec<String>,
    /// Give Grundy values too
    #[arg(long)]
    grundy: bool,
    /// List only boards with at least this many winning moves
    #[arg(long, value_name = "K", default_value_t = 0)]
    min_moves: usize,
}

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        let (board, database) = (common.position(&self.board)?, common.database()?);
        let openings = database.openings(&board, Detail::grundy_if(self.grundy))?;
        print_all(
            openings.filter(|row| row.as_ref().map_or(true, |opening| opening.winning_moves.len() >= self.min_moves)),
            out,
        )
    }
}

pub fn print_all(openings: impl Iterator<Item = Result<Opening>>, out: &mut Output) -> Done {
    const COLUMNS: [&str; 5] = ["board", "outcome", "winning_moves", "grundy", "source"];
    out.header(COLUMNS)?;
    for opening in openings {
        let mut opening = opening?;
        opening.winning_moves = out.all_as_shown(&opening.winning_moves);
        let Opening { board, outcome, winning_moves, grundy, source } = &opening;
        match out.format {
            Format::Json => out.json(&opening)?,
            Format::Csv => {
                let cells = [
                    joined(board, "x"),
                    outcome.to_string(),
                    moves_cell(winning_moves),
                    or_blank(*grundy),
                    source.to_string(),
                ];
                out.csv(&COLUMNS.into_iter().zip(cells).collect::<Vec<_>>())?;
            }
            Format::Text => {
                let grundy = or_blank(grundy.map(|grundy| format!("Grundy {grundy:<4} ")));
                let line = format!("{:<9} {outcome:<4} {grundy}{}", joined(board, "x"), joined(winning_moves, " "));
                out.text(line.trim_end())?;
            }
        }
    }
    Ok(())
}
