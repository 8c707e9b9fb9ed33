use std::path::PathBuf;

use crate::{
    Database, Detail, Position, Result,
    cli::{Common, Done, output::Output},
    error::{IoContext, refuse},
    picture::{charts, position_svg},
};

/// Draw a position with its winning bites, or a chart of all boards, as SVG
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chomp plot 8x10 -o board.svg
  chomp plot divisors:360 -o hasse.svg
  chomp plot 14x16 --openings -o openings.svg
  chomp plot 10x10 --grundy -o heat.svg")]
pub struct Args {
    /// The position, or the largest board of a chart
    #[arg(value_name = "BOARD", required = true)]
    board: Vec<String>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "F.svg")]
    output: Option<PathBuf>,
    /// Chart the winning openings of every board up to this one
    #[arg(long, conflicts_with = "grundy")]
    openings: bool,
    /// Chart the Grundy values of every board up to this one, as a heat map
    #[arg(long)]
    grundy: bool,
}

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        let (position, database) = (common.position(&self.board)?, common.database()?);
        let svg = match self.openings || self.grundy {
            true => self.chart(&database, &position, common.xy)?,
            false => position_svg(&database.query(&position, Detail::Outcome)?, common.xy)?,
        };
        match self.output.filter(|path| path.as_os_str() != "-") {
            Some(path) => Ok(std::fs::write(&path, svg).or_cannot("write", &path)?),
            None => out.text(svg.trim_end()),
        }
    }

    fn chart(&self, database: &Database, board: &Position, xy: bool) -> Result<String> {
        let sides = match board.sides()[..] {
            [rows, columns] if u64::from(rows) * u64::from(columns) <= charts::MAX_BOARDS => [rows, columns],
            _ => refuse!("a chart needs a 2D board of at most {} cells, such as 14x16", charts::MAX_BOARDS),
        };
        let openings = database.openings(board, Detail::grundy_if(self.grundy))?.collect::<Result<Vec<_>>>()?;
        Ok(if self.grundy { charts::grundy_svg(&openings, sides) } else { charts::openings_svg(&openings, sides, xy) })
    }
}
