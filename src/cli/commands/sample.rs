use crate::{
    Detail, SampleOptions,
    cli::{
        Common, Done, Threads,
        batch::{Answering, CHUNK, Written},
        output::Output,
        row::RowLayout,
        wide::Wide,
    },
    sources::Moves,
};

/// Draw random positions inside a board, with their answers
///
/// Draws are uniform and with replacement. The same seed gives the same rows on any machine.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chomp sample 8x10 --count 5
  chomp sample 8x10 --count 6 --seed 1 --balanced --wide --outcome-only --format csv")]
pub struct Args {
    /// A board, box or poset, or any position in one
    #[arg(value_name = "BOARD", required = true)]
    board: Vec<String>,
    /// How many to draw
    #[arg(long, value_name = "N", default_value_t = 10)]
    count: u64,
    /// Chooses the sample
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Draw wins and losses in turn, so that exactly half are losses
    #[arg(long)]
    balanced: bool,
    /// Give Grundy values too
    #[arg(long)]
    grundy: bool,
    /// Write a 2D position as one integer for each row
    #[arg(long)]
    wide: bool,
    /// Leave out the moves, which is several times as fast
    #[arg(long)]
    outcome_only: bool,
    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        let board = common.position(&self.board)?;
        let database = &common.database()?;
        let detail = Detail::grundy_if(self.grundy);
        let moves = if self.outcome_only { Moves::None } else { Moves::EveryWinning };
        let mut layout = RowLayout::plain(detail, moves);
        if self.wide {
            layout.wide = Some(Wide::of(&board)?);
        }
        let options = SampleOptions::new(self.count, self.seed).balanced(self.balanced).detail(detail);
        let mut draws = (1..).zip(database.sample(&board, &options)?);
        let mut answering = Answering::new(database, &layout, common.syntax(), self.threads.count())?;
        out.header(layout.columns())?;
        loop {
            let mut chunk = Vec::new();
            for (number, position) in draws.by_ref().take(CHUNK) {
                chunk.push((number, Ok(Written::Made(position?))));
            }
            if chunk.is_empty() {
                return answering.failures.finish();
            }
            answering.print(&chunk, out)?;
        }
    }
}
