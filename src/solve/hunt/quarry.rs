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
const SHARE_FOR_LISTING: f64 = 0.25;

pub struct Quarry {
    targets: Vec<Target>,
    /// The boards that there was no time to look at.
    pub unlisted: usize,
}

struct Target {
    bites: Bites,
    /// The work of its cheapest open bite; infinite once it is settled or given up.
    least_work: f64,
}

impl Target {
    fn new(bites: Bites) -> Target {
        let mut target = Target { bites, least_work: 0.0 };
        target.reprice();
        target
    }

    fn is_settled(&self) -> bool {
        !self.bites.winning().is_empty()
    }

    fn reprice(&mut self) {
        let least = BittenBox::cheapest_open(&self.bites).map_or(f64::INFINITY, |(_, work)| work);
        self.least_work = if self.is_settled() { f64::INFINITY } else { least };
    }
}

impl Quarry {
    /// Those of the boards that have no known opening. Once listing has taken its share of the time, the rest are left
    /// out, which are the thickest. It works on the threads of the current pool.
    pub fn new(boards: &[Board], tables: &Tables, control: &Control) -> Result<Quarry> {
        let known = Known::new(tables, Detail::Outcome);
        let seconds_for_steps = control.seconds_left() * (1.0 - SHARE_FOR_LISTING);
        let mut quarry = Quarry { targets: Vec::new(), unlisted: boards.len() };
        for batch in boards.chunks(LISTED_AT_ONCE) {
            let targets: Vec<Target> =
                batch.par_iter().map(|board| known.bites(board).map(Target::new)).collect::<Result<_>>()?;
            quarry.targets.extend(targets.into_iter().filter(|target| !target.is_settled()));
            quarry.unlisted -= batch.len();
            if control.seconds_left() < seconds_for_steps || control.check().is_err() {
                break;
            }
        }
        Ok(quarry)
    }

    pub fn len(&self) -> usize {
        self.targets.len()
    }

    pub fn unsettled(&self) -> usize {
        self.targets.iter().filter(|target| !target.is_settled()).count()
    }

    pub fn into_boards(self) -> impl Iterator<Item = Bites> {
        self.targets.into_iter().map(|target| target.bites)
    }

    pub(super) fn next_step(&self) -> Option<Step> {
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
            step.offer(other, *work);
        }
        Some(step)
    }

    pub(super) fn give_up(&mut self, place: usize) {
        self.targets[place].least_work = f64::INFINITY;
    }

    /// The boards that fit inside this one, and have bites left to decide.
    fn undecided_inside(&mut self, outer: &Board) -> impl ParallelIterator<Item = &mut Target> {
        let outer = outer.whole().sides();
        let is_inside = move |sides: &[u32]| sides.len() == outer.len() && fits_inside(sides, &outer);
        self.targets.par_iter_mut().filter(move |target| is_inside(target.bites.sides()) && !target.bites.is_complete())
    }

    /// Reads what solving this shape or board has stored.
    pub(super) fn learn(&mut self, solved: &Board, tables: &Tables) -> Result<()> {
        let known = Known::new(tables, Detail::Outcome).only_stored();
        self.undecided_inside(solved).try_for_each(|target| {
            let stored = known.bites(&Board::with_sides(target.bites.sides()))?;
            target.bites.merge(&stored);
            target.reprice();
            Ok(())
        })
    }

    /// Goes on as if this had been solved, and had shown no winning bite.
    pub(super) fn suppose_fruitless(&mut self, solved: &Board) {
        self.undecided_inside(solved).for_each(|target| {
            match solved {
                Board::Shape(Shape::Cells(shape)) => target.bites.add_survey(shape, |_| &[]),
                _ => target.bites = Bites::complete(target.bites.sides(), &[]),
            }
            target.reprice();
        });
    }
}
