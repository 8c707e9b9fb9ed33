//! From boards to the jobs that are still missing, and whether they fit the machine.

use std::collections::BTreeMap;

use super::{
    Request, estimate,
    estimate::Estimate,
    job::{Job, Method},
};
use crate::{
    error::Result,
    position::Board,
    ranking::{TooMany, space_of},
    store::{Scope, TableKey, Tables, needs},
    table::VolumeName,
};

/// A job expected to take less than this needs no checkpoints, so it need not write what nothing will read.
const CHECKPOINT_SECONDS: f64 = 40.0;

pub struct Plan {
    pub jobs: Vec<Job>,
}

/// A board whose positions cannot even be ranked.
pub struct Hopeless {
    pub board: Board,
    /// A lower bound, unless a formula counts the board.
    pub estimate: Estimate,
}

impl Plan {
    /// The jobs that add `boards` to `tables`. A job in `unfinished` is completed as it was begun.
    pub fn new(
        boards: &[Board],
        request: &Request,
        tables: &Tables,
        unfinished: &[VolumeName],
    ) -> Result<Plan, Hopeless> {
        let (mut jobs, mut lengths, content) = (Vec::<Job>::new(), BTreeMap::new(), request.detail.content());
        for (index, board) in boards.iter().enumerate() {
            let is_inside =
                |outer: &Board| outer != board && matches!(board, Board::Box(_)) && board.fits_inside(&outer.sides());
            let is_subsumed = request.scope == Scope::EveryPosition && boards.iter().any(is_inside);
            if is_subsumed || boards[..index].contains(board) || tables.cover(board, request.detail, request.scope) {
                continue;
            }
            let space = space_of(board, request.limits).map_err(|TooMany { at_least }| Hopeless {
                board: board.clone(),
                estimate: estimate::of_hopeless(board, at_least, content),
            })?;
            for (shape, to) in needs(board, content) {
                let key = TableKey::full(content, shape);
                let length = lengths.entry(key.clone()).or_insert_with(|| tables.length(&key));
                while *length < to {
                    let begun =
                        unfinished.iter().filter(|name| **name == key.volume(*length, name.to) && name.to <= to);
                    let end = begun.map(|name| name.to).max().unwrap_or(to);
                    jobs.push(Job::new(key.clone(), std::mem::replace(length, end), end, space.clone(), request));
                }
            }
        }
        if let Some(last) = jobs.last_mut()
            && let Method::Strip { keep_losses } = &mut last.method
            && request.scope == Scope::Openings
            && last.estimate.seconds < CHECKPOINT_SECONDS
        {
            (*keep_losses, last.estimate.disk_bytes) = (false, 0.0);
        }
        Ok(Plan { jobs })
    }

    pub fn estimate(&self) -> Estimate {
        self.jobs.iter().fold(Estimate::default(), |total, job| total.then(job.estimate))
    }
}
