//! Solves ever larger boards until a budget ends.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use super::{Estimate, Planner, Request, Writer};
use crate::{
    error::{ErrorKind, Result},
    position::Board,
    ranking::RankingLimits,
    store::{Scope, bytes_under},
    sweep::{Control, Report},
};

const FIRST_BUDGET: f64 = 1e6;
/// A box is solved from nothing each time, so rounds this far apart waste at most a third.
const GROWTH: f64 = 4.0;
/// Room for the error of an estimate of disk space.
const MARGIN: f64 = 1.25;

pub struct Growth {
    pub dimensions: usize,
    pub min_side: u32,
    pub time: Option<Duration>,
    /// For the whole database.
    pub max_bytes: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Limit {
    Time,
    Room,
    Interrupted,
}

pub struct GrowthRun {
    /// The largest of the boards that were solved.
    pub solved: Vec<Board>,
    /// The board that was in hand when the run had to stop.
    pub unfinished: Option<Board>,
    pub limit: Limit,
}

enum Attempt {
    Stored,
    Solved,
    /// Another board of the round may still fit.
    Skipped(Limit),
    Stopped(Limit),
}

fn exceeded(estimate: &Estimate, bytes_left: f64, seconds_left: f64) -> Option<Limit> {
    (estimate.disk_bytes * MARGIN > bytes_left)
        .then_some(Limit::Room)
        .or((estimate.seconds > seconds_left).then_some(Limit::Time))
}

impl Growth {
    /// Offers `attempt` the boards of ever larger rounds, and returns the limit that ends them.
    fn rounds(&self, mut attempt: impl FnMut(&Board) -> Result<Attempt>) -> Result<Limit> {
        let mut budget = FIRST_BUDGET;
        while budget <= RankingLimits::FULL.most_positions {
            let mut has_solved = false;
            let mut limit = None;
            for board in self.boards_under(budget) {
                match attempt(&board)? {
                    Attempt::Stored => {}
                    Attempt::Solved => has_solved = true,
                    Attempt::Skipped(cause) => limit = limit.filter(|&known| known == Limit::Time).or(Some(cause)),
                    Attempt::Stopped(cause) => return Ok(cause),
                }
            }
            if let Some(limit) = limit.filter(|_| !has_solved) {
                return Ok(limit);
            }
            budget *= GROWTH;
        }
        Ok(Limit::Room)
    }

    fn bytes_left(&self, directory: &Path) -> u64 {
        self.max_bytes.map_or(u64::MAX, |most| most.saturating_sub(bytes_under(directory)))
    }

    pub fn run(&self, writer: &Writer, announce: &dyn Fn(&Board), report: Report) -> Result<GrowthRun> {
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        let request = &writer.request;
        // Seconds estimated and taken so far, whose ratio corrects the estimates for this machine.
        let mut estimated = 1.0;
        let mut took = 1.0;
        let mut solved = Vec::new();
        let mut unfinished = None;
        let limit = self.rounds(|board| {
            let boards = std::slice::from_ref(board);
            let estimate = match writer.plan(boards, request) {
                Ok(plan) if plan.jobs.is_empty() => return Ok(Attempt::Stored),
                Ok(plan) => plan.estimate(),
                Err(error) if error.kind() == ErrorKind::NoRoom => return Ok(Attempt::Skipped(Limit::Room)),
                Err(error) => return Err(error),
            };
            let bytes_left = self.bytes_left(writer.layout.main.directory());
            let seconds_left =
                deadline.map_or(f64::INFINITY, |end| end.saturating_duration_since(Instant::now()).as_secs_f64());
            if let Some(limit) = exceeded(&estimate, bytes_left as f64, seconds_left * estimated / took) {
                return Ok(Attempt::Skipped(limit));
            }
            announce(board);
            let control = Control::new(deadline, bytes_left);
            let Err(error) = control.supervise(request.threads, report, || writer.solve(boards, request, &control))
            else {
                (estimated, took) = (estimated + estimate.seconds, took + control.progress().elapsed.as_secs_f64());
                solved.push(board.clone());
                return Ok(Attempt::Solved);
            };
            unfinished = Some(board.clone());
            match error.kind() {
                ErrorKind::NoRoom => Ok(Attempt::Stopped(Limit::Room)),
                ErrorKind::Interrupted if deadline.is_some_and(|end| Instant::now() >= end) => {
                    Ok(Attempt::Stopped(Limit::Time))
                }
                ErrorKind::Interrupted => Ok(Attempt::Stopped(Limit::Interrupted)),
                _ => Err(error),
            }
        })?;
        Ok(GrowthRun { solved: largest(solved), unfinished, limit })
    }

    /// The boards that a run would solve if every estimate were exact, each with what it adds.
    pub fn forecast(&self, directory: &Path, request: &Request) -> Result<(Vec<(Board, Estimate)>, Limit)> {
        let planner = Planner::new(Some(directory), request)?;
        let mut steps = Vec::<(Board, Estimate)>::new();
        let mut total = Estimate::default();
        let seconds = self.time.map_or(f64::INFINITY, |time| time.as_secs_f64());
        let bytes = self.bytes_left(directory) as f64;
        let limit = self.rounds(|board| {
            if steps.iter().any(|(earlier, _)| board.fits_inside(&earlier.sides())) {
                return Ok(Attempt::Stored);
            }
            // A 2D board continues the tables of earlier ones, unless those were scratch.
            let is_continued = matches!((board, request.scope), (Board::Flat { .. }, Scope::EveryPosition));
            let mut boards: Vec<Board> =
                steps.iter().filter(|_| is_continued).map(|(earlier, _)| earlier.clone()).collect();
            let earlier_jobs = planner.jobs(&boards, request).map_or(0, |plan| plan.jobs.len());
            boards.push(board.clone());
            let Ok(mut plan) = planner.jobs(&boards, request) else { return Ok(Attempt::Skipped(Limit::Room)) };
            plan.jobs.drain(..earlier_jobs);
            let estimate = plan.estimate_for(board);
            let lacks_room = (!planner.room.holds(&total.then(estimate))).then_some(Limit::Room);
            Ok(match lacks_room.or(exceeded(&estimate, bytes - total.disk_bytes, seconds - total.seconds)) {
                _ if plan.jobs.is_empty() => Attempt::Stored,
                Some(limit) => Attempt::Skipped(limit),
                None => {
                    let is_kept = matches!(request.scope, Scope::EveryPosition);
                    total = total
                        .then(Estimate { disk_bytes: if is_kept { estimate.disk_bytes } else { 0.0 }, ..estimate });
                    steps.push((board.clone(), estimate));
                    Attempt::Solved
                }
            })
        })?;
        Ok((steps, limit))
    }

    /// The largest boards with at most `budget` positions, longest first.
    fn boards_under(&self, budget: f64) -> Vec<Board> {
        let fits = |sides: &[u32]| Board::with_sides(sides).least_positions() <= budget;
        let mut bases = vec![Vec::new()];
        let mut boards = Vec::new();
        for _ in 1..self.dimensions {
            let wider = |base: Vec<u32>| {
                let sides =
                    (base.last().copied().unwrap_or(self.min_side)..).map(move |side| [&base[..], &[side]].concat());
                sides.take_while(|base| {
                    fits(&[&base[..], &vec![base[base.len() - 1]; self.dimensions - base.len()]].concat())
                })
            };
            bases = bases.into_iter().flat_map(wider).collect();
        }
        for base in bases {
            let mut low = base[base.len() - 1];
            let mut high = 1_000_000_000;
            while low < high {
                let middle = low.midpoint(high + 1);
                (low, high) = if fits(&[&base[..], &[middle]].concat()) { (middle, high) } else { (low, middle - 1) };
            }
            boards.push(Board::with_sides(&[&base[..], &[low]].concat()));
        }
        largest(boards)
    }
}

fn largest(mut boards: Vec<Board>) -> Vec<Board> {
    boards.dedup();
    let is_inside_another =
        |board: &Board| boards.iter().any(|other| other != board && board.fits_inside(&other.sides()));
    boards.iter().filter(|board| !is_inside_another(board)).cloned().collect()
}
