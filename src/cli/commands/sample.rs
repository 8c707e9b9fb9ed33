use crate::{
    Detail, Result, SampleOptions,
    cli::{
        Common, Done, Threads,
        answers::Question,
        batch::{Answering, CHUNK, Numbered, Written},
        output::Output,
        wide::Wide,
    },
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
    /// A full board, box or poset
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
        let wide = self.wide.then(|| Wide::of(&board)).transpose()?;
        let question = Question {
            database,
            detail,
            depth: false,
            outcome_only: self.outcome_only,
            wide,
            is_drawn: false,
            has_error_column: false,
        };
        let sample = database
            .sample(&board, &SampleOptions::new(self.count, self.seed).balanced(self.balanced).detail(detail))?;
        let mut draws = (1..).zip(sample);
        let mut answering = Answering::new(&question, common.syntax(), self.threads.count())?;
        out.header(question.columns())?;
        loop {
            let chunk = draws.by_ref().take(CHUNK).map(|(number, position)| Ok((number, Ok(Written::Made(position?)))));
            match chunk.collect::<Result<Vec<Numbered>>>()? {
                chunk if chunk.is_empty() => return answering.failures.finish(),
                chunk => answering.print(&chunk, out)?,
            }
        }
    }
}
