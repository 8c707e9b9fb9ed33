use std::path::PathBuf;

use crate::{
    Database, Detail, ExportOptions, OpeningsOptions, Position, Result,
    cli::picture::{
        atlas::atlas_svg,
        bites::{self, Layers},
        charts,
        scatter::Scatter,
    },
    cli::{Common, Done, arguments::svg_path, output::Output},
    error::{IoContext, refuse},
    front::picture::position_svg,
    front::{Axes, is_open_board},
};

/// Draw a position with its winning bites, or a chart of all boards, as SVG
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chomp plot 8x10 -o board.svg
  chomp plot divisors:360 -o hasse.svg
  chomp plot 14x16 --openings -o openings.svg
  chomp plot 3000x3000 --openings -o atlas.svg
  chomp plot 10x10 --grundy -o heat.svg
  chomp plot 3x300 --losses --third-row 100 -o sheet.svg")]
pub struct Args {
    /// The position, or the largest board of a chart
    #[arg(value_name = "BOARD", required = true)]
    board: Vec<String>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "F.svg", value_parser = svg_path)]
    output: Option<PathBuf>,
    /// Chart the winning openings of every board up to this one
    #[arg(long, conflicts_with = "grundy")]
    openings: bool,
    /// Chart the Grundy values of every board up to this one, as a heat map
    #[arg(long)]
    grundy: bool,
    /// Scatter the losses inside a board of three rows
    #[arg(long, conflicts_with_all = ["openings", "grundy"])]
    losses: bool,
    /// Only the losses whose third row has this length
    #[arg(long, value_name = "R", requires = "losses")]
    third_row: Option<u32>,
}

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        let position = common.position(&self.board)?;
        let database = common.database()?;
        let svg = if self.losses {
            self.scatter(&database, &position)?
        } else if self.openings || self.grundy {
            self.chart(&database, &position, out.axes)?
        } else {
            match database.query_best_known(&position) {
                Err(error) if is_open_board(&position, &error) => bites_svg(&database, &position, out.axes)?,
                answer => position_svg(&answer?, out.axes)?,
            }
        };
        match self.output.filter(|path| path.as_os_str() != "-") {
            Some(path) => Ok(std::fs::write(&path, svg).or_cannot("write", &path)?),
            None => out.text(svg.trim_end()),
        }
    }

    fn scatter(&self, database: &Database, board: &Position) -> Result<String> {
        let rows: Vec<u32> = board.rows().into_iter().flatten().take(4).collect();
        let [length, second, third] = rows[..] else {
            refuse!("--losses needs three rows; give a board such as 3x300")
        };
        // A third row that is shorter than the others is the one that is meant.
        let third_row = self.third_row.or((third < second).then_some(third));
        if third_row.is_some_and(|wanted| wanted > third) {
            refuse!("no third row inside {board} is longer than {third}; lower --third-row, or give a longer board");
        }
        let mut scatter = Scatter::new(length, third_row);
        let mut options = ExportOptions::default();
        if let Some(wanted) = third_row.filter(|&wanted| wanted > 0) {
            options = options.containing(Position::from_rows([wanted; 3])?);
        }
        for entry in database.export(&Position::from_rows([length, second, third_row.unwrap_or(third)])?, options)? {
            let (loss, _) = entry?;
            let mut rows = loss.rows().into_iter().flatten();
            scatter.add(std::array::from_fn(|_| rows.next().unwrap_or(0)));
        }
        Ok(scatter.svg())
    }

    fn chart(&self, database: &Database, board: &Position, axes: Axes) -> Result<String> {
        let [rows, columns] = board.sides()[..] else { refuse!("a chart needs a 2D board, such as 14x16") };
        let is_labelled = u64::from(rows) * u64::from(columns) <= charts::MAX_BOARDS;
        if self.grundy && !is_labelled {
            refuse!("a chart of Grundy values needs a board of at most {} cells, such as 14x16", charts::MAX_BOARDS);
        }
        let options = OpeningsOptions::from(Detail::grundy_if(self.grundy)).any(!self.grundy);
        let openings = database.openings(board, options)?.collect::<Result<Vec<_>>>()?;
        Ok(match (self.grundy, is_labelled) {
            (true, _) => charts::grundy_svg(&openings, [rows, columns]),
            (false, true) => charts::openings_svg(&openings, [rows, columns], axes),
            (false, false) => atlas_svg(&openings, [rows, columns]),
        })
    }
}

fn bites_svg(database: &Database, board: &Position, axes: Axes) -> Result<String> {
    let mut layers = Layers::of(board);
    for bite in database.bites(board)? {
        layers.add(&bite?);
    }
    Ok(bites::svg(&layers, axes))
}
