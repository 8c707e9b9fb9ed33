//! From boards to the jobs that are still missing.

use std::{collections::BTreeMap, ops::Range};

use super::{
    Batch, Request,
    candidates::Method,
    estimate::Estimate,
    job::Job,
    numbering::{numbering_of, positions_inside},
};
use crate::{
    budget::Budget,
    error::Result,
    kernel::{LossOutput, Tuning},
    position::Board,
    ranking::{Obstacle, TooMany},
    store::{Scope, TableKey, Tables, needs},
    sweep::{Control, Sweep},
    table::{Checkpoint, Content},
    units::count,
};

/// A job expected to take less than this needs no checkpoints, so it need not write what nothing will read.
pub(super) const CHECKPOINT_SECONDS: f64 = 40.0;

pub struct Plan {
    pub jobs: Vec<Job>,
    estimate: Estimate,
}

/// A board whose positions cannot even be ranked.
pub struct Hopeless {
    pub board: Board,
    /// A lower bound, unless a formula counts the board.
    pub estimate: Estimate,
    pub obstacle: Obstacle,
}

impl Plan {
    /// The jobs that add `boards` to `tables`. A job in `unfinished` is completed as it was begun.
    pub fn new(
        boards: &[Board],
        request: &Request,
        tables: &Tables,
        unfinished: &[Checkpoint],
    ) -> Result<Plan, Box<Hopeless>> {
        let mut jobs = Vec::<Job>::new();
        let mut lengths = BTreeMap::new();
        let content = request.detail.content();
        for (index, board) in boards.iter().enumerate() {
            let is_subsumed = request.scope == Scope::EveryPosition && is_inside_another(board, boards);
            if is_subsumed || boards[..index].contains(board) || tables.cover(board, request.detail, request.scope) {
                continue;
            }
            let numbering = numbering_of(board, content, request.limits, request.tuning).map_err(
                |TooMany { at_least, obstacle }| {
                    Box::new(Hopeless {
                        board: board.clone(),
                        estimate: Estimate::of_unranked(board, at_least, request),
                        obstacle,
                    })
                },
            )?;
            for (domain, to) in needs(board, content) {
                let key = TableKey::full(content, domain);
                let length = lengths.entry(key.clone()).or_insert_with(|| tables.length(&key));
                while *length < to {
                    let begun = longest_begun(&key, *length..to, unfinished);
                    let end = begun.map_or(to, |begun| begun.name.to);
                    jobs.push(Job::new(key.clone(), *length..end, &numbering, begun, request));
                    *length = end;
                }
            }
        }
        if request.scope == Scope::Openings && content == Content::Losses {
            count_only_what_is_never_read(&mut jobs);
        }
        Ok(Plan::of_jobs(jobs, request))
    }

    pub fn of_jobs(jobs: Vec<Job>, request: &Request) -> Plan {
        let batches = Batch::all_of(&jobs, request).into_iter();
        let estimate = batches.fold(Estimate::default(), |total, batch| total.then(batch.estimate()));
        Plan { jobs, estimate }
    }

    /// The work that is left, beside the number of all positions inside the board.
    pub fn estimate_for(&self, board: &Board) -> Estimate {
        let exact_positions = board.exact_positions().or_else(|| self.ranked_positions(board));
        let positions = exact_positions.map_or_else(|| board.least_positions(), |count| count as f64);
        Estimate { positions, exact_positions, ..self.estimate() }
    }

    /// Ranking takes long, so a job that has done it is asked first.
    fn ranked_positions(&self, board: &Board) -> Option<u128> {
        for job in &self.jobs {
            if let Some(positions) = job.numbering.positions()
                && needs(board, job.key.content).any(|(domain, _)| domain == job.key.domain)
            {
                return Some(positions.into());
            }
        }
        positions_inside(board).ok()
    }

    /// Adds the jobs' tables to these, on this thread.
    pub fn run_in_memory(&self, tables: &mut Tables, budget: Budget, tuning: &Tuning) -> Result<()> {
        let control = Control::new(budget);
        for job in &self.jobs {
            Batch::of(job, 1).run_in_memory(Sweep::alone(&control), tables, tuning)?;
        }
        Ok(())
    }

    pub fn estimate(&self) -> Estimate {
        self.estimate
    }
}

/// A fibre kernel reads the new losses of narrower families only to resume. So the last families, as far as they are
/// quick and not begun, need not be stored.
fn count_only_what_is_never_read(jobs: &mut [Job]) {
    let mut seconds = 0.0;
    for number in (0..jobs.len()).rev() {
        let is_in_last_run = jobs.get(number + 1).is_none_or(|next| next.is_next_family_after(&jobs[number]));
        let job = &mut jobs[number];
        seconds += job.estimate.seconds;
        if !is_in_last_run || job.method == Method::Tiles || job.is_begun || seconds >= CHECKPOINT_SECONDS {
            return;
        }
        job.method = Method::Fibres(LossOutput::OnlyCounted);
        job.estimate.disk_bytes = job.summary_bytes();
    }
}

/// A box's table answers for every box inside it.
fn is_inside_another(board: &Board, boards: &[Board]) -> bool {
    matches!(board, Board::Box(_)) && boards.iter().any(|outer| outer != board && board.fits_inside(&outer.sides()))
}

/// The unfinished volume that starts at these lengths, and covers the most of them.
fn longest_begun<'a>(key: &TableKey, lengths: Range<u32>, unfinished: &'a [Checkpoint]) -> Option<&'a Checkpoint> {
    let continuing = unfinished.iter().filter(|begun| begun.name == key.volume(lengths.start, begun.name.to));
    continuing.filter(|begun| begun.name.to <= lengths.end).max_by_key(|begun| begun.name.to)
}

impl Hopeless {
    pub fn reason(&self) -> String {
        let positions = format!(
            "{}{} positions",
            if self.estimate.is_lower_bound { "at least " } else { "" },
            count(self.estimate.positions)
        );
        match self.obstacle {
            Obstacle::Positions => format!("it has {positions}, far more than any machine can solve"),
            Obstacle::Cells(limit) => format!("it has more than {limit} cells, the limit for such a box or shape"),
            Obstacle::Effort => {
                format!("its order is too tangled for the engine to number its positions; it has {positions}")
            }
        }
    }
}
