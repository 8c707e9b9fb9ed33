//! Looks for one winning opening of each of some boards, cheapest bites first.
//!
//! Each step solves a shape and keeps only its summary. Those summaries are all that a hunt knows, so a later one
//! repeats nothing.

mod quarry;
mod step;

pub use self::quarry::Quarry;
use self::step::Step;
use super::{
    Estimate, Planner, Writer,
    ration::{Attempt, Limit, Limits, Ration, exceeded},
};
use crate::{
    error::Result,
    position::Board,
    store::{Scope, TableKey, Tables},
    sweep::Report,
    table::{Content, VolumeName},
};

/// Once this many boards in a row have no step that fits, the rest are not tried either, since theirs are larger.
const MOST_REFUSALS: usize = 20;

/// A step, and how far the hunt has come before it.
pub struct Stage<'a> {
    pub board: &'a Board,
    pub estimate: &'a Estimate,
    pub settled: usize,
    pub open: usize,
}

/// The cheapest step that was not finished, and why.
pub struct Shortfall {
    pub limit: Limit,
    pub board: Board,
}

pub struct Hunt<'a> {
    writer: &'a Writer<'a>,
    quarry: &'a mut Quarry,
    ration: Ration,
    announce: &'a dyn Fn(&Stage),
    pub steps_taken: usize,
}

impl<'a> Hunt<'a> {
    /// The writer keeps only openings, and holds the lock.
    pub fn new(writer: &'a Writer<'a>, quarry: &'a mut Quarry, ration: Ration, announce: &'a dyn Fn(&Stage)) -> Self {
        Hunt { writer, quarry, ration, announce, steps_taken: 0 }
    }

    /// `None` if every board is settled.
    pub fn run(&mut self, report: Report) -> Result<Option<Shortfall>> {
        let mut shortfall = None;
        let mut refusals = 0;
        self.remove_useless_scratch(&self.writer.layout.tables(Scope::EveryPosition)?)?;
        while refusals < MOST_REFUSALS
            && let Some(step) = self.quarry.next_step()
        {
            let (board, attempt) = self.take(&step, report)?;
            match attempt {
                Attempt::Solved => refusals = 0,
                Attempt::Stopped(limit) => return Ok(Some(Shortfall { limit, board })),
                Attempt::Skipped(Limit::Time) => return Ok(Some(Shortfall { limit: Limit::Time, board })),
                // What is stored has been read, so a step that adds nothing would be chosen for ever.
                Attempt::Skipped(_) | Attempt::Stored => {
                    shortfall.get_or_insert(Shortfall { limit: Limit::Room, board });
                    self.quarry.give_up(step.target);
                    refusals += 1;
                }
            }
        }
        Ok(shortfall.filter(|_| self.quarry.unsettled() > 0))
    }

    /// Solves the most useful of the step's boards that fits, or else says why the least of them does not.
    fn take(&mut self, step: &Step, report: Report) -> Result<(Board, Attempt)> {
        let planner = Planner::new(Some(self.writer.layout.main.directory()), &self.writer.request)?;
        let mut boards = step.boards(&planner, &self.writer.request);
        drop(planner);
        let least = boards.pop().unwrap_or_else(|| step.least.shape());
        for board in boards {
            if let attempt @ (Attempt::Solved | Attempt::Stopped(_)) = self.attempt(&board, report)? {
                return Ok((board, attempt));
            }
        }
        let attempt = self.attempt(&least, report)?;
        Ok((least, attempt))
    }

    fn attempt(&mut self, board: &Board, report: Report) -> Result<Attempt> {
        let announce = self.announce;
        let open = self.quarry.unsettled();
        let settled = self.quarry.len() - open;
        let attempt = self.ration.attempt(
            self.writer,
            board,
            &|estimate| announce(&Stage { board, estimate, settled, open }),
            report,
        )?;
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
}

fn is_surveyed(name: &VolumeName, tables: &Tables) -> bool {
    let key = TableKey::parse(&name.table).filter(|key| key.content == Content::Losses);
    let Some(solid) = key.and_then(|key| key.domain.thinly_bitten_box()) else { return false };
    tables.iter().any(|stored| stored.is_survey() && stored.encloses(&solid))
}

/// The steps that a hunt would take if no bite won.
pub struct Outlook {
    pub steps: Vec<(Board, Estimate)>,
    /// `None` if every board would be complete, or the list is long enough.
    pub limit: Option<Limit>,
}
pub fn forecast(writer: &Writer, quarry: &mut Quarry, limits: Limits) -> Result<Outlook> {
    const MOST_STEPS: usize = 20;
    let directory = writer.layout.main.directory();
    let planner = Planner::new(Some(directory), &writer.request)?;
    let bytes_left = limits.bytes_left(directory) as f64;
    let mut seconds_left = limits.time.map_or(f64::INFINITY, |time| time.as_secs_f64());
    let mut steps = Vec::new();
    while steps.len() < MOST_STEPS
        && let Some(step) = quarry.next_step()
    {
        let mut limit = None;
        for board in step.boards(&planner, &writer.request) {
            let forecast = planner.forecast(&board, &writer.request);
            limit = forecast.refusal.map(|_| Limit::Room).or(exceeded(&forecast.estimate, bytes_left, seconds_left));
            if limit.is_none() {
                seconds_left -= forecast.estimate.seconds;
                quarry.suppose_fruitless(&board);
                steps.push((board, forecast.estimate));
                break;
            }
        }
        if limit.is_some() {
            return Ok(Outlook { steps, limit });
        }
    }
    Ok(Outlook { steps, limit: None })
}
