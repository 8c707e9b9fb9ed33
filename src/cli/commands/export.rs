use serde::Serialize;

use crate::{
    Detail, Outcome, Position,
    cli::{
        Common, Done,
        output::{Format, Output},
    },
};

/// Stream the losing positions inside a board, one a line
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp export 3x6\n  chomp export 2x2x2 --grundy --format csv")]
pub struct Args {
    /// A full board, box or poset
    #[arg(value_name = "BOARD", required = true)]
    board: Vec<String>,
    /// Stream every position, with its Grundy value
    #[arg(long)]
    grundy: bool,
}

#[derive(Serialize)]
struct Row {
    position: Position,
    outcome: Outcome,
    grundy: u64,
}

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        let board = common.position(&self.board)?;
        for entry in common.database()?.export(&board, Detail::grundy_if(self.grundy))? {
            let (position, grundy) = entry?;
            match (out.format, self.grundy) {
                (Format::Json, _) => out.json(&Row { position, outcome: Outcome::loss_if(grundy == 0), grundy })?,
                (Format::Csv, true) => {
                    out.csv(&[("position", position.to_string()), ("grundy", grundy.to_string())])?
                }
                (Format::Csv, false) => out.csv(&[("position", position.to_string())])?,
                (Format::Text, true) => out.safe_text(format_args!("{position} = {grundy}"))?,
                (Format::Text, false) => out.safe_text(position)?,
            }
        }
        Ok(())
    }
}
