use serde::Serialize;

use crate::{
    Detail, ExportOptions, Outcome, Position,
    cli::{
        Common, Done,
        output::{Format, Output},
        wide::Wide,
    },
};

/// Stream the losing positions inside a position, one a line
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  chomp export 3x6\n  chomp export 2x2x2 --grundy --format csv\n  chomp export 20,20,5 --containing 5,5,5 --wide"
)]
pub struct Args {
    /// A board, box or poset, or any position in one
    #[arg(value_name = "POSITION", required = true)]
    board: Vec<String>,
    /// Stream every position, with its Grundy value
    #[arg(long)]
    grundy: bool,
    /// Only positions that contain this one
    #[arg(long, value_name = "Q")]
    containing: Option<String>,
    /// Only positions of at most this many cells, poison included
    #[arg(long, value_name = "N")]
    max_cells: Option<u64>,
    /// Write a 2D position as one integer for each row
    #[arg(long)]
    wide: bool,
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
        let mut options = ExportOptions::from(Detail::grundy_if(self.grundy));
        if let Some(cells) = self.max_cells {
            options = options.max_cells(cells);
        }
        if let Some(part) = &self.containing {
            options = options.containing(common.syntax().position(part)?);
        }
        let wide = if self.wide { Some(Wide::of(&board)?) } else { None };
        let mut columns = match &wide {
            Some(wide) => wide.names.clone(),
            None => vec!["position".to_owned()],
        };
        if self.grundy {
            columns.push("grundy".to_owned());
        }
        let entries = common.database()?.export(&board, options)?;
        out.header(columns.iter().map(String::as_str))?;
        if wide.is_some() && out.format == Format::Text {
            // Without the names, the count of cells would read back as one more row.
            out.text(format_args!("# {}", columns.join(" ")))?;
        }
        for entry in entries {
            let (position, grundy) = entry?;
            if let Some(wide) = &wide {
                out.numbers(&columns, wide.numbers(&position).chain([grundy]))?;
                continue;
            }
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
