//! What `solve --dry-run` prints.

use serde::Serialize;

use crate::{
    Database, Estimate, Position, SolveOptions,
    cli::{
        failure::{Done, note},
        output::{Format, Output},
    },
    position::printable,
    solve::Planner,
};

pub fn dry_run(database: &Database, position: &Position, options: &SolveOptions, out: &mut Output) -> Done {
    let request = options.request(&database.tuning);
    let board = options.board(position)?;
    let planner = Planner::new(database.directory(), &request)?;
    let (estimate, refusal) = match planner.jobs(std::slice::from_ref(&board), &request) {
        Ok(plan) => (plan.estimate_for(&board), planner.ensure_room(&plan, &board, &request).err()),
        Err(hopeless) => (hopeless.estimate, Some(planner.refuse(&hopeless, &request))),
    };
    if let Some(refusal) = &refusal {
        note!("warning: {}", printable(&refusal.to_string()));
    }
    EstimateRow { estimate, position, fits: refusal.is_none() }.print(out)
}

pub struct EstimateRow<'a> {
    pub estimate: Estimate,
    pub position: &'a Position,
    pub fits: bool,
}

impl EstimateRow<'_> {
    pub fn print(self, out: &mut Output) -> Done {
        #[derive(Serialize)]
        struct Row {
            #[serde(flatten)]
            estimate: Estimate,
            board: Vec<u32>,
            fits: bool,
        }
        let EstimateRow { estimate, position, fits } = self;
        let positions = match estimate.exact_positions {
            Some(count) => count.to_string(),
            None => format!("{:.0}", estimate.positions),
        };
        match out.format {
            Format::Text => out.safe_text(format_args!("{}: {estimate}", position.brief())),
            Format::Json => out.json(&Row { estimate, board: position.sides(), fits }),
            Format::Csv => out.csv(&[
                ("board", position.to_string()),
                ("positions", positions),
                ("estimated_seconds", format!("{:.3}", estimate.seconds)),
                ("estimated_disk_bytes", format!("{:.0}", estimate.disk_bytes)),
                ("estimated_memory_bytes", format!("{:.0}", estimate.memory_bytes)),
                ("fits", fits.to_string()),
            ]),
        }
    }
}
