//! The boards of a hunt, and what is known of the bites of each.

use super::step::Step;
use crate::{
    answer::Detail,
    error::Result,
    position::{Bites, Board, Shape},
    solve::BittenBox,
    store::{Domain, Scope, Stored, TableKey, Tables, stored_opening, survey_bites},
    table::Content,
};

/// Offering the bites of this many boards takes a few milliseconds.
const MOST_OFFERED: usize = 4096;

pub struct Quarry {
    targets: Vec<Target>,
}

struct Target {
    bites: Bites,
    /// The work of its cheapest open bite; infinite once it is settled or given up.
    least_work: f64,
}

impl Target {
    fn is_settled(&self) -> bool {
        !self.bites.winning().is_empty()
    }

    fn reprice(&mut self) {
        let least = BittenBox::cheapest_open(&self.bites).map_or(f64::INFINITY, |(_, work)| work);
        self.least_work = if self.is_settled() { f64::INFINITY } else { least };
    }
}

impl Quarry {
    pub fn new(boards: impl IntoIterator<Item = Bites>) -> Quarry {
        let mut targets: Vec<_> = boards.into_iter().map(|bites| Target { bites, least_work: 0.0 }).collect();
        targets.iter_mut().for_each(Target::reprice);
        Quarry { targets }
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
    fn undecided_inside(&mut self, outer: &Board) -> impl Iterator<Item = &mut Target> {
        let outer = outer.whole().sides();
        self.targets.iter_mut().filter(move |target| target.bites.fits_inside(&outer) && !target.bites.is_complete())
    }

    /// Reads what solving this shape or board has stored.
    pub(super) fn learn(&mut self, solved: &Board, tables: &Tables) -> Result<()> {
        let survey = survey_of(solved, tables);
        for target in self.undecided_inside(solved) {
            let bites = &mut target.bites;
            if let Some(survey) = survey {
                survey_bites(survey, bites)?;
            } else if let Some(opening) = stored_opening(tables, &Board::with_sides(bites.sides()), Detail::Outcome)? {
                *bites = Bites::complete(bites.sides(), &opening.winning_moves);
            }
            target.reprice();
        }
        Ok(())
    }

    /// Goes on as if this had been solved, and had shown no winning bite.
    pub(super) fn suppose_fruitless(&mut self, solved: &Board) {
        for target in self.undecided_inside(solved) {
            match solved {
                Board::Shape(Shape::Cells(shape)) => target.bites.add_survey(shape, |_| &[]),
                _ => target.bites = Bites::complete(target.bites.sides(), &[]),
            }
            target.reprice();
        }
    }
}

fn survey_of<'t>(solved: &Board, tables: &'t Tables) -> Option<&'t Stored> {
    let Board::Shape(shape) = solved else { return None };
    let key = TableKey::full(Content::Losses, Domain::of_shape(shape));
    tables.get(&key.with_scope(Scope::Openings)).map(|stored| &**stored)
}
