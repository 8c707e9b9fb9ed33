//! From boards to the jobs that are still missing.

use std::collections::BTreeMap;

use super::{
    Request,
    estimate::Estimate,
    job::{Job, Method},
};
use crate::{
    error::Result,
    position::{Board, MAX_ELEMENTS},
    ranking::{Obstacle, TooMany, positions_inside, space_of},
    store::{Scope, TableKey, Tables, needs},
    table::{Checkpoint, Content, VolumeName},
    units::count,
};

/// A job expected to take less than this needs no checkpoints, so it need not write what nothing will read.
const CHECKPOINT_SECONDS: f64 = 40.0;

const SUMMARY_BYTES_PER_LENGTH: f64 = 30.0;

pub struct Plan {
    pub jobs: Vec<Job>,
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
            let is_inside =
                |outer: &Board| outer != board && matches!(board, Board::Box(_)) && board.fits_inside(&outer.sides());
            let is_subsumed = matches!(request.scope, Scope::EveryPosition) && boards.iter().any(is_inside);
            if is_subsumed || boards[..index].contains(board) || tables.cover(board, request.detail, request.scope) {
                continue;
            }
            let space = space_of(board, request.limits).map_err(|TooMany { at_least, obstacle }| {
                Box::new(Hopeless {
                    board: board.clone(),
                    estimate: Estimate::of_unranked(board, at_least, request),
                    obstacle,
                })
            })?;
            for (shape, to) in needs(board, content) {
                let key = TableKey::full(content, shape);
                let length = lengths.entry(key.clone()).or_insert_with(|| tables.length(&key));
                while *length < to {
                    let continues = |name: &VolumeName| *name == key.volume(*length, name.to) && name.to <= to;
                    let begun =
                        unfinished.iter().filter(|begun| continues(&begun.name)).max_by_key(|begun| begun.name.to);
                    let end = begun.map_or(to, |begun| begun.name.to);
                    jobs.push(Job::new(
                        key.clone(),
                        std::mem::replace(length, end)..end,
                        space.clone(),
                        begun,
                        request,
                    ));
                }
            }
        }
        if let Some(last) = jobs.last_mut()
            && let Method::Strip { keep_losses } = &mut last.method
            && let (Scope::Openings, Content::Losses) = (request.scope, content)
            && unfinished.iter().all(|begun| begun.name != last.key.volume(last.from, last.to))
            && last.estimate.seconds < CHECKPOINT_SECONDS
        {
            (*keep_losses, last.estimate.disk_bytes) = (false, SUMMARY_BYTES_PER_LENGTH * f64::from(last.to));
        }
        Ok(Plan { jobs })
    }

    /// The work that is left, beside the number of all positions inside the board.
    pub fn estimate_for(&self, board: &Board) -> Estimate {
        let ranked = || {
            self.jobs.iter().find_map(|job| match &job.method {
                Method::Poset(space) if needs(board, job.key.content).any(|(shape, _)| shape == job.key.shape) => {
                    Some(space.ideals.len().into())
                }
                _ => None,
            })
        };
        let exact_positions = board.exact_positions().or_else(ranked).or_else(|| positions_inside(board).ok());
        let positions = exact_positions.map_or_else(|| board.least_positions(), |count| count as f64);
        Estimate { positions, exact_positions, ..self.estimate() }
    }

    pub fn estimate(&self) -> Estimate {
        self.jobs.iter().fold(Estimate::default(), |total, job| total.then(job.estimate))
    }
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
            Obstacle::Elements => format!("it has more than {MAX_ELEMENTS} cells, the limit for a box that is solved"),
            Obstacle::Effort => {
                format!("its order is too tangled for the engine to number its positions; it has {positions}")
            }
        }
    }
}
