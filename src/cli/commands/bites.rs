use std::collections::BTreeMap;

use crate::{
    Bite, BiteStatus, Database, Position,
    cli::{
        Common, Done,
        output::{Format, Output, or_blank},
        picture::bites::{self, Layers},
    },
    position::joined,
    units::duration,
};

/// Which first moves of a board win, which are refuted and which are open
///
/// It tells what has decided each, and what each open one would cost. It uses only what is bundled and stored.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  chomp bites 24x25\n  chomp bites 3x3x4 --format csv")]
pub struct Args {
    /// A board or box, such as 24x25 or 7x7x7
    #[arg(value_name = "BOARD", required = true)]
    board: Vec<String>,
}

const COLUMNS: [&str; 4] = ["bite", "status", "evidence", "estimated_seconds"];
const MOST_LISTED_OPEN: usize = 6;

impl Args {
    pub fn run(self, common: &Common, out: &mut Output) -> Done {
        let board = common.position(&self.board)?;
        let database = common.database()?;
        if out.format == Format::Text {
            return print_text(&database, &board, out);
        }
        let bites = database.bites(&board)?;
        out.header(COLUMNS)?;
        for bite in bites {
            let mut bite = bite?;
            bite.bite = out.as_shown(&bite.bite);
            if out.format == Format::Json {
                out.json(&bite)?;
                continue;
            }
            let Bite { bite, status, evidence, estimated_seconds } = bite;
            let seconds = or_blank(estimated_seconds.map(|seconds| serde_json::json!(seconds)));
            let cells = [bite.compact(), status.to_string(), or_blank(evidence), seconds];
            out.csv(&COLUMNS.into_iter().zip(cells).collect::<Vec<_>>())?;
        }
        Ok(())
    }
}

/// The grid, the evidence, and the cheapest of the open bites.
pub fn print_text(database: &Database, board: &Position, out: &mut Output) -> Done {
    let mut layers = Layers::of(board);
    let mut winning = Vec::new();
    let mut refuted = BTreeMap::<String, u64>::new();
    let mut cheapest = Vec::new();
    for bite in database.bites(board)? {
        let bite = bite?;
        layers.add(&bite);
        let Bite { bite, status, evidence, estimated_seconds } = bite;
        match status {
            BiteStatus::Winning => winning.push((out.as_shown(&bite), or_blank(evidence))),
            BiteStatus::Refuted => *refuted.entry(or_blank(evidence)).or_default() += 1,
            BiteStatus::Open => {
                cheapest.extend(estimated_seconds.map(|seconds| (seconds, out.as_shown(&bite))));
                cheapest.sort_by(|a, b| a.0.total_cmp(&b.0));
                cheapest.truncate(MOST_LISTED_OPEN);
            }
        }
    }
    out.text(layers.tally())?;
    out.styled(&bites::text(&layers))?;
    for (bite, evidence) in winning {
        out.text(format_args!("{bite} wins, by the {evidence}"))?;
    }
    for (evidence, count) in refuted {
        out.text(format_args!("{count:>6} refuted by the {evidence}"))?;
    }
    if !cheapest.is_empty() {
        let costs = cheapest.iter().map(|(seconds, bite)| format!("{bite} {}", duration(*seconds)));
        out.text(format_args!("The cheapest open bites: {}", joined(costs, ", ")))?;
    }
    Ok(())
}
