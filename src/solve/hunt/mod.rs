//! Looks for one winning opening of each of some boards, cheapest bites first.
//!
//! Each step solves a shape and keeps only its summary. Those summaries are all that a hunt knows, so a later one
//! repeats nothing.

mod outlay;
mod quarry;
mod route;
mod share;
mod step;

use std::{cmp::Reverse, slice, sync::Mutex};

use rayon::prelude::*;

use self::route::{Leg, Round};
pub use self::{
    quarry::Quarry,
    route::{Given, Route, Shortfall},
    share::Share,
};
use super::{
    Batch, Estimate, Writer,
    job::Job,
    ration::{Limits, Ration},
    vetted,
    writer::write_summary,
};
use crate::{
    error::Result,
    kernel::Tuning,
    position::Board,
    store::{Scope, TableKey, Tables},
    sweep::{Control, Solo, Sweep},
    table::{Content, VolumeName},
};

pub struct Hunt<'a> {
    /// It keeps only openings.
    pub writer: &'a Writer<'a>,
    pub control: &'a Control,
    pub limits: Limits,
    pub route: Route<'a>,
    /// Hears of each step, and of the boards before its round.
    pub announce: &'a (dyn Fn(&Board, &Estimate, &Quarry) + Sync),
    pub steps_taken: usize,
}

/// For each finished step, the places in the quarry of the boards that it has won.
type Winnings = Vec<Vec<usize>>;

impl Hunt<'_> {
    /// The writer holds the lock.
    pub fn run(&mut self) -> Result<()> {
        let mut ration = Ration::new(self.writer, self.control, self.limits)?;
        remove_useless_scratch(self.writer)?;
        loop {
            // The planner's tables are mapped, so it must not outlive its work.
            let Some(round) = self.route.next_round(&self.writer.planner()?, ration.allowance()) else { break };
            let first = &round.legs[0];
            let (board, estimate) = (first.board.clone(), Some(first.estimate));
            let mut winnings = Winnings::new();
            let limit = ration.spend(round.load.total.seconds, || self.take(round, &mut winnings))?;
            self.steps_taken += winnings.len();
            winnings.into_iter().flatten().for_each(|place| self.route.quarry.settle(place));
            if let Some(limit) = limit {
                self.route.end(Shortfall { limit, board, estimate });
            }
        }
        remove_useless_scratch(self.writer)
    }

    fn take(&self, mut round: Round, winnings: &mut Winnings) -> Result<()> {
        if round.is_small {
            return self.take_side_by_side(round, winnings);
        }
        let Leg { board, plan, estimate, targets } = round.legs.remove(0);
        (self.announce)(&board, &estimate, self.route.quarry);
        self.writer.carry_out(plan, slice::from_ref(&board), &self.writer.request, self.control)?;
        winnings.push(self.route.quarry.won_among(&targets, &self.writer.layout.tables(Scope::EveryPosition)?)?);
        remove_useless_scratch(self.writer)
    }

    /// Each step has a graph of its own in the one pool, so threads that find no new step help with the last ones.
    fn take_side_by_side(&self, Round { mut legs, load, .. }: Round, winnings: &mut Winnings) -> Result<()> {
        let Hunt { writer, control, announce, .. } = *self;
        let quarry = &*self.route.quarry;
        let tuning = &vetted(writer.request.tuning);
        let sweep = || Sweep::new(&Solo, control, writer.request.threads);
        let threads_each = writer.request.threads.div_ceil(legs.len());
        let winnings = Mutex::new(winnings);
        control.expect(load.total.positions.round() as u64);
        legs.sort_by_key(|leg| Reverse(leg.estimate.seconds.to_bits()));
        let taken = legs.par_iter().with_max_len(1).try_for_each(|leg| {
            let job = &leg.plan.jobs[0];
            // A finer cut costs more work, and the other steps fill the gaps of a coarse one.
            let job = Job { width: job.width.min(Tuning::width_for(threads_each)), ..job.clone() };
            let mut tables = Tables::default();
            Batch::of(&job, threads_each).run_in_memory(sweep(), &mut tables, tuning)?;
            tables.iter().try_for_each(|stored| write_summary(&writer.layout.main, stored, job.from, job.to))?;
            let won = quarry.won_among(&leg.targets, &tables)?;
            winnings.lock().unwrap_or_else(std::sync::PoisonError::into_inner).push(won);
            announce(&leg.board, &leg.estimate, quarry);
            Ok(())
        });
        taken.and(writer.layout.main.finish_sealing())
    }

    /// Announces the steps that it would take if no bite won.
    pub fn forecast(&mut self) -> Result<()> {
        let planner = self.writer.planner()?;
        let mut allowance = self.limits.allowance(self.writer.layout.main.directory());
        while let Some(round) = self.route.next_round(&planner, allowance) {
            for leg in round.legs {
                (self.announce)(&leg.board, &leg.estimate, self.route.quarry);
                allowance = allowance.less(leg.estimate.seconds, leg.summary_bytes());
            }
        }
        Ok(())
    }
}

/// Keeps the summaries of the scratch tables that an interrupted run has finished, here or on another machine. A plan
/// counts on those tables, so the hunt must know what they tell. The writer holds the lock.
pub fn adopt_scratch(writer: &Writer) -> Result<()> {
    let all = writer.all_tables(Vec::new())?;
    let of_losses = all.iter().filter(|stored| stored.key.has_blocks() && stored.key.content == Content::Losses);
    let lengths: hashbrown::HashMap<_, _> = of_losses.map(|stored| (stored.key.clone(), stored.length)).collect();
    writer.keep_summaries(all, |key| lengths.get(key).copied())
}

/// Removes what interrupted steps have left, once later ones have covered them.
fn remove_useless_scratch(writer: &Writer) -> Result<()> {
    let tables = writer.layout.tables(Scope::EveryPosition)?;
    let is_surveyed = |name: &VolumeName| {
        let key = TableKey::parse(&name.table).filter(|key| key.content == Content::Losses);
        key.and_then(|key| key.domain.thinly_bitten_box()).is_some_and(|solid| tables.survey(&solid))
    };
    let scratch = &writer.layout.scratch;
    scratch.remove_sealed(is_surveyed)?;
    scratch.remove_unfinished(is_surveyed)?;
    writer.layout.remove_empty_scratch();
    // This removes only the directory that the summaries have passed through.
    writer.layout.main.remove_unfinished(|_| false)
}
