use itertools::Itertools;
use serde::Serialize;

use crate::{
    Detail, ExportOptions, Move, Outcome, Position,
    cli::{
        Common, Done,
        output::{Format, Output, or_blank},
        wide::Wide,
    },
    position::{Kind, Labels, joined},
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
    #[serde(skip_serializing_if = "Option::is_none")]
    left: Option<Vec<Move>>,
}

/// The divisors or the subsets that are still there, the poison among them. Such a position is written by its moves,
/// which hides them.
fn names_left(position: &Position) -> Option<Vec<Move>> {
    let Kind::Solid(solid) = &position.kind else { return None };
    let names = solid.cells().map(|cell| solid.label(&cell));
    (*solid.labels() != Labels::Coordinates).then(|| names.sorted().collect())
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
        if matches!(&board.kind, Kind::Solid(solid) if *solid.labels() != Labels::Coordinates) && wide.is_none() {
            columns.push("left".to_owned());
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
            let left = names_left(&position);
            match out.format {
                Format::Json => out.json(&Row { position, outcome: Outcome::loss_if(grundy == 0), grundy, left })?,
                Format::Csv => {
                    let mut row = vec![("position", position.to_string())];
                    row.extend(self.grundy.then(|| ("grundy", grundy.to_string())));
                    row.extend(left.map(|left| ("left", joined(left, " "))));
                    out.csv(&row)?
                }
                Format::Text => {
                    let value = or_blank(self.grundy.then(|| format!(" = {grundy}")));
                    let left = or_blank(left.map(|left| format!("  # left: {}", joined(left, " "))));
                    out.safe_text(format_args!("{position}{value}{left}"))?
                }
            }
        }
        Ok(())
    }
}
