//! Solves ever larger boards until a budget ends.

use std::path::Path;

use crate::{
    Estimate, Result,
    position::Board,
    ranking::RankingLimits,
    solve::{
        Plan, Planner, Request, Writer,
        ration::{Attempt, Limit, Limits, Ration},
    },
    store::Scope,
    sweep::Control,
};

/// Smaller boards take less time than their files do.
const FIRST_BUDGET: f64 = 1e6;
/// A box is solved from nothing each time, so rounds this far apart waste at most a third.
const GROWTH: f64 = 4.0;

pub struct Growth {
    pub dimensions: usize,
    pub min_side: u32,
    pub limits: Limits,
}

pub struct GrowthRun {
    /// The largest of the boards that were solved.
    pub solved: Vec<Board>,
    /// The board that was in hand when the run had to stop.
    pub unfinished: Option<Board>,
    pub limit: Limit,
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
                    Attempt::Stopped(cause) | Attempt::Skipped(cause @ Limit::Failure(_)) => return Ok(cause),
                    // More time is the remedy that is easier to come by.
                    Attempt::Skipped(_) if matches!(limit, Some(Limit::Time)) => {}
                    Attempt::Skipped(cause) => limit = Some(cause),
                }
            }
            if let Some(limit) = limit
                && !has_solved
            {
                return Ok(limit);
            }
            budget *= GROWTH;
        }
        Ok(Limit::Machine("it has more positions than can be ranked".to_owned()))
    }

    pub fn run(&self, writer: &Writer, control: &Control, announce: &dyn Fn(&Board)) -> Result<GrowthRun> {
        let mut ration = Ration::new(writer, control, self.limits)?;
        let mut solved = Vec::new();
        let mut unfinished = None;
        let limit = self.rounds(|board| {
            let attempt = ration.attempt(board, &|| announce(board))?;
            match attempt {
                Attempt::Solved => solved.push(board.clone()),
                Attempt::Stopped(_) => unfinished = Some(board.clone()),
                Attempt::Stored | Attempt::Skipped(_) => {}
            }
            Ok(attempt)
        })?;
        Ok(GrowthRun { solved: largest(solved), unfinished, limit })
    }

    /// The boards that a run would solve if every estimate were exact, each with what it adds.
    pub fn forecast(&self, directory: &Path, request: &Request) -> Result<(Vec<(Board, Estimate)>, Limit)> {
        let planner = Planner::new(Some(directory), request)?;
        let mut steps = Vec::<(Board, Estimate)>::new();
        let mut total = Estimate::default();
        let allowance = self.limits.allowance(directory);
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
            let plan = match planner.jobs(&boards, request) {
                Ok(mut plan) => Plan::of_jobs(plan.jobs.split_off(earlier_jobs), request),
                Err(hopeless) => return Ok(Attempt::Skipped(Limit::Machine(hopeless.reason()))),
            };
            let estimate = plan.estimate_for(board);
            if plan.jobs.is_empty() {
                return Ok(Attempt::Stored);
            }
            if !planner.room.holds(&total.then(estimate)) {
                return Ok(Attempt::Skipped(Limit::Machine(planner.room.shortfall(&total.then(estimate)))));
            }
            if let Some(limit) = allowance.less(total.seconds, total.disk_bytes).exceeded_by(&estimate) {
                return Ok(Attempt::Skipped(limit));
            }
            let disk_bytes = if request.scope == Scope::EveryPosition { estimate.disk_bytes } else { 0.0 };
            total = total.then(Estimate { disk_bytes, ..estimate });
            steps.push((board.clone(), estimate));
            Ok(Attempt::Solved)
        })?;
        Ok((steps, limit))
    }

    /// The largest boards with at most `budget` positions, longest first.
    fn boards_under(&self, budget: f64) -> Vec<Board> {
        let mut boards = Vec::new();
        self.collect_boards(&mut Vec::new(), budget, &mut boards);
        largest(boards)
    }

    /// Adds the longest board over each way to continue these ascending sides.
    fn collect_boards(&self, sides: &mut Vec<u32>, budget: f64, boards: &mut Vec<Board>) {
        if sides.len() + 1 == self.dimensions {
            boards.push(self.padded(sides, self.longest_last_side(sides, budget)));
            return;
        }
        let shortest = sides.last().copied().unwrap_or(self.min_side);
        for side in shortest.. {
            if self.padded(sides, side).least_positions() > budget {
                break;
            }
            sides.push(side);
            self.collect_boards(sides, budget, boards);
            sides.pop();
        }
    }

    fn longest_last_side(&self, sides: &[u32], budget: f64) -> u32 {
        let mut low = sides[sides.len() - 1];
        let mut high = 1_000_000_000;
        while low < high {
            let middle = low.midpoint(high + 1);
            if self.padded(sides, middle).least_positions() <= budget {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        low
    }

    /// The board that has these sides, and `side` for all the others.
    fn padded(&self, sides: &[u32], side: u32) -> Board {
        let mut sides = sides.to_vec();
        sides.resize(self.dimensions, side);
        Board::with_sides(&sides)
    }
}

fn largest(mut boards: Vec<Board>) -> Vec<Board> {
    boards.dedup();
    let mut largest = boards.clone();
    largest.retain(|board| !boards.iter().any(|other| other != board && board.fits_inside(&other.sides())));
    largest
}
