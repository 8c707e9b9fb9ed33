use crate::{
    CellCounts, Detail, Error, Stats,
    cli::{
        Common, Done,
        output::{Format, Output, or_blank},
    },
    position::joined,
};

/// Count the positions and losses inside a position
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  chomp stats 8x10\n  chomp stats 3x3x3 --grundy --format json\n  chomp stats 3x10 --by length\n  chomp stats 30x30 --by cells --max-cells 20"
)]
pub struct Args {
    /// A board, box or poset, or any position in one
    #[arg(value_name = "POSITION", required = true)]
    board: Vec<String>,
    /// Insist on the histogram of Grundy values, which otherwise comes only where tables have them
    #[arg(long)]
    grundy: bool,
    /// Count only what lies inside the position, as is the default; it lets one set of flags serve `solve` too
    #[arg(long)]
    shape: bool,
    /// Give a row for each number of cells, or for each length up to the board's
    #[arg(long, value_enum)]
    by: Option<Slice>,
    /// With --by cells, only the positions of at most this many cells, poison included
    #[arg(long, value_name = "N", requires = "by")]
    max_cells: Option<u64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Slice {
    Cells,
    Length,
}

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        let board = common.position(&self.board)?;
        let database = common.database()?;
        let detail = Detail::grundy_if(self.grundy);
        match self.by {
            None => {
                let name = if out.format == Format::Text { board.brief() } else { board.to_string() };
                print(&name, &database.stats(&board, detail)?, out)
            }
            Some(Slice::Length) if self.max_cells.is_some() => {
                Err(Error::bad_input("--by length counts whole boards; drop --max-cells").into())
            }
            Some(Slice::Length) => {
                for stats in database.stats_by_length(&board, detail)? {
                    print_briefly(&stats?, out)?;
                }
                Ok(())
            }
            Some(Slice::Cells) if self.grundy => {
                Err(Error::bad_input("--by cells counts only losses; drop --grundy").into())
            }
            Some(Slice::Cells) => {
                database.stats_by_cells(&board, self.max_cells)?.iter().try_for_each(|row| print_cells(row, out))
            }
        }
    }
}

fn print_cells(row: &CellCounts, out: &mut Output) -> Done {
    let CellCounts { cells, positions, p_positions } = row;
    match out.format {
        Format::Json => out.json(row),
        Format::Csv => out.csv(&[
            ("cells", cells.to_string()),
            ("positions", positions.to_string()),
            ("p_positions", p_positions.to_string()),
        ]),
        Format::Text => out.text(format_args!("{cells} cells: {positions} positions, {p_positions} losses")),
    }
}

fn print_briefly(stats: &Stats, out: &mut Output) -> Done {
    let board = joined(&stats.board, "x");
    match out.format {
        Format::Text => out.text(format_args!(
            "{board}: {} positions, {} losses, digest {:016x}",
            stats.positions, stats.p_positions, stats.digest
        )),
        Format::Json | Format::Csv => print(&board, stats, out),
    }
}

fn print(board: &str, stats: &Stats, out: &mut Output) -> Done {
    let digest = format!("{:016x}", stats.digest);
    let histogram = stats.histogram.as_deref().unwrap_or_default();
    match out.format {
        Format::Json => out.json(stats),
        Format::Csv => out.csv(&[
            ("board", board.to_string()),
            ("positions", stats.positions.to_string()),
            ("p_positions", stats.p_positions.to_string()),
            ("digest", digest),
            ("max_grundy", or_blank(stats.max_grundy)),
            ("histogram", joined(histogram, " ")),
            ("source", stats.source.to_string()),
        ]),
        Format::Text => {
            out.safe_text(format_args!("{board} ({})", stats.source))?;
            out.text(format_args!("positions: {}\nlosses: {}\ndigest: {digest}", stats.positions, stats.p_positions))?;
            if let Some(most) = stats.max_grundy {
                out.text(format_args!("largest Grundy value: {most}\nvalue  positions"))?;
            }
            for (value, count) in histogram.iter().enumerate() {
                out.text(format_args!("{value:>5}  {count}"))?;
            }
            Ok(())
        }
    }
}
