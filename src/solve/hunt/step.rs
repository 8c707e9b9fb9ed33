//! One step of a hunt: the cheapest open bite, widened to take in others that cost little more.

use itertools::Itertools;

use crate::{
    position::{Board, Cell},
    solve::BittenBox,
};

/// A shorter sweep takes less time than its files do. In the units of [`BittenBox::work`].
const LEAST_WORK: f64 = 2e7;
/// Each sweep starts from nothing, so sweeps this far apart repeat at most a third of their work.
const GROWTH: f64 = 4.0;
/// The orders of more axes are too many to try for each bite.
const MOST_ORDERS: usize = 24;

pub struct Step {
    /// The place in the quarry of the board that the cheapest bite belongs to.
    pub target: usize,
    pub least: BittenBox,
    wide: BittenBox,
    wide_work: f64,
    /// What the bites that `wide` has taken in would cost one by one.
    separate_work: f64,
    /// No step is widened past this.
    pub most_work: f64,
}

impl Step {
    pub fn new(target: usize, least: BittenBox) -> Step {
        let work = least.work();
        Step {
            target,
            wide: least.clone(),
            least,
            wide_work: work,
            separate_work: work,
            most_work: LEAST_WORK.max(GROWTH * work),
        }
    }

    /// Takes in another bite, turned whichever way costs least, unless it is better swept apart. A step stays inside one
    /// of the `given` boards, so that the solve of that board bounds its cost.
    pub fn offer(&mut self, other: &BittenBox, work: f64, given: &[Board]) {
        let dimensions = other.sides.len();
        if dimensions != self.wide.sides.len() {
            return;
        }
        let orders = (0..dimensions).permutations(dimensions).take(MOST_ORDERS);
        let joined = orders.map(|order| BittenBox {
            sides: greater(&self.wide.sides, &other.sides, &order),
            bite: greater(&self.wide.bite, &other.bite, &order),
        });
        let is_inside = |sides: &[u32]| given.iter().any(|outer| Board::with_sides(sides).fits_inside(&outer.sides()));
        let priced = joined.map(|joined| (if joined == self.wide { self.wide_work } else { joined.work() }, joined));
        let most_work = self.most_work.min(LEAST_WORK.max(self.separate_work + work));
        let fitting = priced.filter(|(work, joined)| {
            *work <= most_work && (joined.sides == self.wide.sides || is_inside(&joined.sides))
        });
        if let Some((joined_work, joined)) = fitting.min_by(|a, b| a.0.total_cmp(&b.0)) {
            self.wide = joined;
            self.wide_work = joined_work;
            self.separate_work += work;
        }
    }

    /// What the step may solve, the most useful first.
    pub fn shapes(&self) -> impl Iterator<Item = &BittenBox> {
        [&self.wide, &self.least].into_iter().dedup()
    }
}

fn greater(own: &[u32], other: &[u32], order: &[usize]) -> Cell {
    own.iter().zip(order).map(|(&x, &axis)| x.max(other[axis])).collect()
}
