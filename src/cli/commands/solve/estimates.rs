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
    EstimateRow { estimate, position, fits: refusal.is_none(), step: None }.print(out)
}

pub struct EstimateRow<'a> {
    pub estimate: Estimate,
    pub position: &'a Position,
    pub fits: bool,
    /// Its name as the step of a hunt.
    pub step: Option<&'a str>,
}

impl EstimateRow<'_> {
    pub fn print(self, out: &mut Output) -> Done {
        #[derive(Serialize)]
        struct Row<'a> {
            #[serde(flatten)]
            estimate: Estimate,
            board: Vec<u32>,
            fits: bool,
            #[serde(skip_serializing_if = "Option::is_none")]
            step: Option<&'a str>,
        }
        let EstimateRow { estimate, position, fits, step } = self;
        let positions = match estimate.exact_positions {
            Some(count) => count.to_string(),
            None => format!("{:.0}", estimate.positions),
        };
        match out.format {
            Format::Text => out.safe_text(format_args!("{}: {estimate}", step.map_or(position.brief(), str::to_owned))),
            Format::Json => out.json(&Row { estimate, board: position.sides(), fits, step }),
            Format::Csv => {
                let mut row = vec![
                    ("board", position.to_string()),
                    ("positions", positions),
                    ("estimated_seconds", format!("{:.3}", estimate.seconds)),
                    ("estimated_disk_bytes", format!("{:.0}", estimate.disk_bytes)),
                    ("estimated_memory_bytes", format!("{:.0}", estimate.memory_bytes)),
                    ("fits", fits.to_string()),
                ];
                row.extend(step.map(|step| ("step", step.to_owned())));
                out.csv(&row)
            }
        }
    }
}
