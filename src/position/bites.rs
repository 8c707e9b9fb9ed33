//! What is known of the first moves of one full board.
//!
//! Of two bites, one above and to the right of the other, at most one wins: what they leave is one bite apart.

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::{Cell, Labels, Move, Placement, Solid, is_off_axes, reaches};

type Candidates = SmallVec<[Cell; 8]>;

#[derive(Clone)]
pub struct Bites {
    /// Ascending, and at least two. Only a board whose bites are all decided may have a side of 1.
    sides: Cell,
    winning: Vec<Cell>,
    /// The least bites that are undecided. Every undecided one reaches one of them.
    open: SmallVec<[Cell; 2]>,
}

impl Bites {
    /// With what needs no computing: a bite on an axis loses, and a hook loses only if its arms are equal.
    pub fn new(sides: &[u32]) -> Bites {
        let mut bites = Bites { sides: sides.into(), winning: Vec::new(), open: SmallVec::new() };
        for second in 1..sides.len() {
            for first in 0..second {
                bites.open.push((0..sides.len()).map(|axis| u32::from(axis == first || axis == second)).collect());
            }
        }
        match *sides {
            [rows, columns] if rows == columns => bites.add_winning(smallvec![1, 1]),
            [_, _] => bites.add_tried(smallvec![1, 1]),
            _ => {}
        }
        bites
    }

    /// From every winning move.
    pub fn complete(sides: &[u32], moves: &[Move]) -> Bites {
        Bites { sides: sides.into(), winning: moves.iter().filter_map(Move::to_cell).collect(), open: SmallVec::new() }
    }

    pub fn sides(&self) -> &[u32] {
        &self.sides
    }

    pub fn winning(&self) -> &[Cell] {
        &self.winning
    }

    /// The least bites that are undecided.
    pub fn open(&self) -> &[Cell] {
        &self.open
    }

    pub fn is_won(&self) -> bool {
        !self.winning.is_empty()
    }

    pub fn is_complete(&self) -> bool {
        self.open.is_empty()
    }

    /// Adds what another knows of the same board.
    pub fn merge(&mut self, other: &Bites) {
        for bite in &other.winning {
            self.add_winning(bite.clone());
        }
        // A bite stays undecided only if it reaches an open one of each.
        let pairs = self.open.iter().cartesian_product(&other.open);
        let joins = pairs.map(|(own, its)| own.iter().zip(its).map(|(&x, &y)| x.max(y)).collect()).collect();
        self.keep_least_open(joins);
    }

    /// Adds what the sweep of a shape tells, whichever way round the board lies in it. `winning` has the bites that it
    /// found for a board with the given sides.
    pub fn add_survey<'a>(&mut self, shape: &Solid, winning: impl Fn(&[u32]) -> &'a [Vec<u32>]) {
        let board = Solid::full(&self.sides, Labels::Coordinates);
        for (placement, fattest) in fattest_bites(&board, shape) {
            for cell in winning(placement.apply(&board).sides()) {
                self.add_winning(placement.own_cell(&board, cell));
            }
            self.add_tried(fattest);
        }
    }

    /// What the sweep of a shape tells by itself, where all of that is among what is known here.
    pub fn as_surveyed_by(&self, shape: &Solid) -> Bites {
        let mut shown = Bites::new(&self.sides);
        for (_, fattest) in fattest_bites(&Solid::full(&self.sides, Labels::Coordinates), shape) {
            for bite in self.winning.iter().filter(|bite| reaches(&fattest, bite)) {
                shown.add_winning(bite.clone());
            }
            shown.add_tried(fattest);
        }
        shown
    }

    /// Whether the sweep of a shape would decide a bite that is open.
    pub fn would_learn_from(&self, shape: &Solid) -> bool {
        let board = Solid::full(&self.sides, Labels::Coordinates);
        fattest_bites(&board, shape).any(|(_, fattest)| self.open.iter().any(|open| reaches(&fattest, open)))
    }

    pub fn add_winning(&mut self, bite: Cell) {
        if !self.winning.contains(&bite) {
            self.winning.push(bite.clone());
            self.add_tried(bite);
        }
    }

    /// Of the bites up to this one, only those that were added as winning win.
    fn add_tried(&mut self, fattest: Cell) {
        let mut candidates = Candidates::new();
        for bite in std::mem::take(&mut self.open) {
            if !reaches(&fattest, &bite) {
                candidates.push(bite);
                continue;
            }
            for axis in (0..bite.len()).filter(|&axis| fattest[axis] + 1 < self.sides[axis]) {
                let mut fatter = bite.clone();
                fatter[axis] = fattest[axis] + 1;
                candidates.push(fatter);
            }
        }
        self.keep_least_open(candidates);
    }

    fn keep_least_open(&mut self, mut candidates: Candidates) {
        self.open.clear();
        // Sorted, a bite comes after all those that it reaches.
        candidates.sort_unstable();
        for bite in candidates {
            if !self.open.iter().chain(&self.winning).any(|thinner| reaches(&bite, thinner)) {
                self.open.push(bite);
            }
        }
    }

    /// Whether the bite wins; `None` if that is undecided.
    pub fn wins(&self, bite: &[u32]) -> Option<bool> {
        if self.winning.iter().any(|winning| **winning == *bite) {
            return Some(true);
        }
        let is_refuted = !is_off_axes(bite) || self.winning.iter().any(|winning| reaches(bite, winning));
        let is_open = !is_refuted && self.open.iter().any(|open| reaches(bite, open));
        (!is_open).then_some(false)
    }
}

impl Solid {
    /// Whether the sweep of this shape decides a bite of the full board with these sides, some way round.
    pub fn decides(&self, sides: &[u32], bite: &[u32]) -> bool {
        let board = Solid::full(sides, Labels::Coordinates);
        sides.len() == self.sides().len() && fattest_bites(&board, self).any(|(_, fattest)| reaches(&fattest, bite))
    }
}

/// Each way to lay a full board in a shape's bounds, with the board's fattest bite that then leads into the shape.
fn fattest_bites<'a>(board: &'a Solid, shape: &'a Solid) -> impl Iterator<Item = (Placement, Cell)> + 'a {
    Placement::all(board, shape.sides().len()).into_iter().filter_map(|placement| {
        let fattest = shape.fattest_bite_inside(placement.apply(board).sides())?;
        let own = placement.own_cell(board, &fattest);
        Some((placement, own))
    })
}
