//! The boards of a hunt, and what is known of the bites of each.

use rayon::prelude::*;

use super::step::Step;
use crate::{
    answer::Detail,
    error::Result,
    known::Known,
    position::{Bites, Board, Shape, fits_inside},
    solve::BittenBox,
    store::Tables,
    sweep::Control,
};

/// Offering the bites of this many boards takes a few milliseconds.
const MOST_OFFERED: usize = 4096;

const LISTED_AT_ONCE: usize = 4096;
/// Fewer boards are not worth waking a thread for.
const SUPPOSED_AT_ONCE: usize = 256;
const PART_FOR_LISTING: f64 = 0.25;

pub struct Quarry {
    targets: Vec<Target>,
    /// Machines that share a hunt must choose the same steps, so nothing that one of them has found may steer it.
    is_shared: bool,
    /// The boards that there was no time to look at.
    pub unlisted: usize,
}

struct Target {
    /// As they would be if the steps that are chosen so far found no winning bite.
    bites: Bites,
    /// The work of its cheapest open bite; infinite once there is none, or it is given up.
    least_work: f64,
    status: Status,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    SettledBefore,
    Untried,
    Tried,
    Settled,
}

impl Target {
    fn is_open(&self) -> bool {
        matches!(self.status, Status::Untried | Status::Tried)
    }

    fn reprice(&mut self) {
        self.least_work = BittenBox::cheapest_open(&self.bites).map_or(f64::INFINITY, |(_, work)| work);
    }

    fn close(&mut self) {
        self.bites = Bites::complete(self.bites.sides(), &[]);
        self.reprice();
    }
}

impl Quarry {
    /// Those of the boards that have no known opening. Once listing has taken its part of the time, the rest are left
    /// out, which are the thickest. It works on the threads of the current pool.
    pub fn new(boards: &[Board], tables: &Tables, is_shared: bool, control: &Control) -> Result<Quarry> {
        let known = Known::new(tables, Detail::Outcome);
        let steering = if is_shared { known.only_given() } else { known };
        let target_of = |board: &Board| {
            let bites = steering.bites(board)?;
            if bites.is_won() {
                return Ok(None);
            }
            let is_settled = is_shared && known.only_stored().bites(board)?.is_won();
            let status = if is_settled { Status::SettledBefore } else { Status::Untried };
            let mut target = Target { bites, least_work: 0.0, status };
            target.reprice();
            Ok(Some(target))
        };
        let seconds_for_steps = if is_shared { 0.0 } else { control.seconds_left() * (1.0 - PART_FOR_LISTING) };
        let mut quarry = Quarry { targets: Vec::new(), is_shared, unlisted: boards.len() };
        for batch in boards.chunks(LISTED_AT_ONCE) {
            let targets: Vec<Option<Target>> = batch.par_iter().map(target_of).collect::<Result<_>>()?;
            quarry.targets.extend(targets.into_iter().flatten());
            quarry.unlisted -= batch.len();
            if control.seconds_left() < seconds_for_steps || control.check().is_err() {
                break;
            }
        }
        Ok(quarry)
    }

    /// The boards that were open when the hunt began.
    pub fn sought(&self) -> usize {
        self.targets.iter().filter(|target| target.status != Status::SettledBefore).count()
    }

    pub fn open(&self) -> usize {
        self.targets.iter().filter(|target| target.is_open()).count()
    }

    /// The boards of which this machine's steps try at least one more bite.
    pub fn tried(&self) -> usize {
        self.targets.iter().filter(|target| matches!(target.status, Status::Tried | Status::Settled)).count()
    }

    /// The sides of those that this hunt has settled.
    pub fn settled(&self) -> Vec<&[u32]> {
        let settled = self.targets.iter().filter(|target| target.status == Status::Settled);
        settled.map(|target| target.bites.sides()).collect()
    }

    pub(super) fn next_step(&self, given: &[Board]) -> Option<Step> {
        let in_hand = self.targets.iter().enumerate().filter(|(_, target)| target.least_work.is_finite());
        let (place, cheapest) = in_hand.min_by(|a, b| a.1.least_work.total_cmp(&b.1.least_work))?;
        let (least, _) = BittenBox::cheapest_open(&cheapest.bites)?;
        let mut step = Step::new(place, least);
        let near = self.targets.iter().filter(|target| target.least_work <= step.most_work);
        // A step that takes in an even spread of them takes in those between as well.
        let stride = near.clone().count() / MOST_OFFERED + 1;
        let mut others: Vec<_> = near
            .step_by(stride)
            .flat_map(|target| BittenBox::open(&target.bites))
            .filter(|(other, work)| *work <= step.most_work && *other != step.least)
            .collect();
        others.sort_by(|a, b| a.1.total_cmp(&b.1));
        for (other, work) in &others {
            step.offer(other, *work, given);
        }
        Some(step)
    }

    pub(super) fn give_up(&mut self, place: usize) {
        self.targets[place].least_work = f64::INFINITY;
    }

    /// Goes on as if this had been solved, and had shown no winning bite. Returns the places of the open boards that
    /// it tells something new of.
    pub(super) fn suppose_fruitless(&mut self, solved: &Board) -> Vec<usize> {
        let outer = solved.whole().sides();
        let is_inside = |sides: &[u32]| sides.len() <= outer.len() && fits_inside(sides, &outer);
        let places = self.targets.par_iter_mut().with_min_len(SUPPOSED_AT_ONCE).enumerate();
        let undecided = places.filter(|(_, target)| !target.bites.is_complete() && is_inside(target.bites.sides()));
        let told = undecided.filter_map(|(place, target)| {
            match solved {
                Board::Shape(Shape::Cells(shape)) => {
                    if target.bites.sides().len() < outer.len() || !target.bites.would_learn_from(shape) {
                        return None;
                    }
                    target.bites.add_survey(shape, |_| &[]);
                    target.reprice();
                }
                _ => target.close(),
            }
            target.is_open().then_some(place)
        });
        told.collect()
    }

    pub(super) fn mark_tried(&mut self, places: &[usize]) {
        places.iter().for_each(|&place| self.targets[place].status = Status::Tried);
    }

    /// Those of the boards at these places that the tables have a winning bite of.
    pub(super) fn won_among(&self, places: &[usize], tables: &Tables) -> Result<Vec<usize>> {
        let known = Known::new(tables, Detail::Outcome).only_stored();
        let won = places.par_iter().with_min_len(SUPPOSED_AT_ONCE).filter_map(|&place| {
            let stored = known.bites(&Board::with_sides(self.targets[place].bites.sides()));
            stored.map(|bites| bites.is_won().then_some(place)).transpose()
        });
        won.collect()
    }

    pub(super) fn settle(&mut self, place: usize) {
        let target = &mut self.targets[place];
        target.status = Status::Settled;
        if !self.is_shared {
            target.close();
        }
    }
}
