use crate::{
    Detail,
    cli::{
        Common, Done,
        output::{Format, Output, or_blank},
    },
    position::joined,
};

/// Count the positions and losses inside a board
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp stats 8x10\n  chomp stats 3x3x3 --grundy --format json")]
pub struct Args {
    /// A full board, box or poset
    #[arg(value_name = "BOARD", required = true)]
    board: Vec<String>,
    /// Insist on the histogram of Grundy values, which otherwise comes only where tables have them
    #[arg(long)]
    grundy: bool,
}

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        let board = common.position(&self.board)?;
        let stats = common.database()?.stats(&board, Detail::grundy_if(self.grundy))?;
        let (digest, histogram) = (format!("{:016x}", stats.digest), stats.histogram.as_deref().unwrap_or_default());
        match out.format {
            Format::Json => out.json(&stats),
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
                out.text(format_args!(
                    "positions: {}\nlosses: {}\ndigest: {digest}",
                    stats.positions, stats.p_positions
                ))?;
                stats
                    .max_grundy
                    .map_or(Ok(()), |most| out.text(format_args!("largest Grundy value: {most}\nvalue  positions")))?;
                histogram
                    .iter()
                    .enumerate()
                    .try_for_each(|(value, count)| out.text(format_args!("{value:>5}  {count}")))
            }
        }
    }
}
