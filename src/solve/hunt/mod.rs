//! Looks for one winning opening of each of some boards, cheapest bites first.
//!
//! Each step solves a shape and keeps only its summary. Those summaries are all that a hunt knows, so a later one
//! repeats nothing.

mod quarry;
mod step;

pub use self::quarry::Quarry;
use self::step::Step;
use super::{
    Estimate, Writer,
    ration::{Attempt, Limit, Limits, Ration},
};
use crate::{
    error::Result,
    position::Board,
    store::{Scope, TableKey, Tables},
    sweep::Control,
    table::{Content, VolumeName},
};

/// Once this many boards in a row have no step that fits, the rest are not tried either, since theirs are larger.
const MOST_REFUSALS: usize = 20;
/// A forecast lists this many steps.
const MOST_STEPS: usize = 20;

/// The cheapest step that was not finished, and why.
pub struct Shortfall {
    pub limit: Limit,
    pub board: Board,
    /// `None` if it could not be planned.
    pub estimate: Option<Estimate>,
}

pub struct Hunt<'a> {
    /// It keeps only openings.
    pub writer: &'a Writer<'a>,
    pub control: &'a Control,
    pub limits: Limits,
    pub quarry: &'a mut Quarry,
    /// Hears of each step as it is begun, and of the boards before it.
    pub announce: &'a dyn Fn(&Board, &Estimate, &Quarry),
    pub steps_taken: usize,
}

impl Hunt<'_> {
    /// The writer holds the lock. `None` if every board is settled.
    pub fn run(&mut self) -> Result<Option<Shortfall>> {
        let mut ration = Ration::new(self.writer, self.control, self.limits)?;
        let mut shortfall = None;
        let mut refusals = 0;
        self.remove_useless_scratch(&self.writer.layout.tables(Scope::EveryPosition)?)?;
        while refusals < MOST_REFUSALS
            && let Some(step) = self.quarry.next_step()
        {
            let (board, attempt) = self.take(&step, &mut ration)?;
            let limit = match attempt {
                Attempt::Solved => {
                    refusals = 0;
                    continue;
                }
                Attempt::Stopped(limit) | Attempt::Skipped(limit @ (Limit::Time | Limit::Failure(_))) => {
                    return Ok(Some(Shortfall { limit, board, estimate: ration.last_estimate }));
                }
                Attempt::Skipped(limit) => limit,
                // What is stored has been read, so a step that adds nothing would be chosen for ever.
                Attempt::Stored => Limit::Machine("it is stored, and yet decides no open bite".to_owned()),
            };
            shortfall.get_or_insert(Shortfall { limit, board, estimate: ration.last_estimate });
            self.quarry.give_up(step.target);
            refusals += 1;
        }
        Ok(shortfall.filter(|_| self.quarry.unsettled() > 0))
    }

    /// Solves the most useful of the step's boards that fits, or else says why the least of them does not.
    fn take(&mut self, step: &Step, ration: &mut Ration) -> Result<(Board, Attempt)> {
        let mut boards = step.boards(&self.writer.planner()?, &self.writer.request);
        let least = boards.pop().unwrap_or_else(|| step.least.shape());
        for board in boards {
            if let attempt @ (Attempt::Solved | Attempt::Stopped(_)) = self.attempt(&board, ration)? {
                return Ok((board, attempt));
            }
        }
        let attempt = self.attempt(&least, ration)?;
        Ok((least, attempt))
    }

    fn attempt(&mut self, board: &Board, ration: &mut Ration) -> Result<Attempt> {
        let attempt = ration.attempt(board, &|estimate| (self.announce)(board, estimate, self.quarry))?;
        if let Attempt::Solved = attempt {
            self.steps_taken += 1;
            let tables = self.writer.layout.tables(Scope::EveryPosition)?;
            self.quarry.learn(board, &tables)?;
            self.remove_useless_scratch(&tables)?;
        }
        Ok(attempt)
    }

    /// Removes what interrupted steps have left, once later ones have covered them.
    fn remove_useless_scratch(&self, tables: &Tables) -> Result<()> {
        let scratch = &self.writer.layout.scratch;
        scratch.remove_sealed(|name| is_surveyed(name, tables))?;
        scratch.remove_unfinished(|name| is_surveyed(name, tables))?;
        self.writer.layout.remove_empty_scratch();
        Ok(())
    }

    /// Announces the steps that it would take if no bite won. `None` if every board would be complete, or the list is
    /// long enough.
    pub fn forecast(&mut self) -> Result<Option<Shortfall>> {
        let planner = self.writer.planner()?;
        let request = &self.writer.request;
        let bytes_left = self.limits.bytes_left(self.writer.layout.main.directory()) as f64;
        let mut seconds_left = self.limits.time.map_or(f64::INFINITY, |time| time.as_secs_f64());
        for _ in 0..MOST_STEPS {
            let Some(step) = self.quarry.next_step() else { break };
            let mut shortfall = None;
            for board in step.boards(&planner, request) {
                let planned = planner.fitting(&board, request).map(|plan| plan.estimate_for(&board));
                self.control.check()?;
                let limit = match &planned {
                    Ok(estimate) => Limit::exceeded(estimate, bytes_left, seconds_left),
                    Err(lack) => Some(Limit::Machine(lack.clone())),
                };
                let estimate = planned.ok();
                if let (Some(estimate), None) = (estimate, &limit) {
                    (self.announce)(&board, &estimate, self.quarry);
                    seconds_left -= estimate.seconds;
                    self.quarry.suppose_fruitless(&board);
                }
                shortfall = limit.map(|limit| Shortfall { limit, board, estimate });
                if shortfall.is_none() {
                    break;
                }
            }
            if shortfall.is_some() {
                return Ok(shortfall);
            }
        }
        Ok(None)
    }
}

fn is_surveyed(name: &VolumeName, tables: &Tables) -> bool {
    let key = TableKey::parse(&name.table).filter(|key| key.content == Content::Losses);
    key.and_then(|key| key.domain.thinly_bitten_box()).is_some_and(|solid| tables.survey(&solid))
}
