//! The ways to lay a position of a box along the axes of another.

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::{Cell, Labels, Move, Solid};

/// Past this many axes there are too many orders to try: 5,040 for seven.
const MOST_PERMUTED: usize = 6;

/// For each axis of the other box, the position's own axis that lies along it, if any does.
#[derive(Clone, Debug)]
pub struct Placement(SmallVec<[Option<usize>; 4]>);

impl Placement {
    /// Every way to lay the solid's long axes along this many. The first puts them last, in ascending order.
    pub fn all(solid: &Solid, dimensions: usize) -> SmallVec<[Placement; 2]> {
        let long_axes = solid.long_axes();
        let Some(spare) = dimensions.checked_sub(long_axes.len()) else { return SmallVec::new() };
        let axes = std::iter::repeat_n(None, spare).chain(long_axes.into_iter().map(Some));
        if dimensions == 2 {
            // A hunt asks this of millions of boards.
            return smallvec![Placement(axes.clone().collect()), Placement(axes.rev().collect())];
        }
        let count = if dimensions <= MOST_PERMUTED { usize::MAX } else { 1 };
        axes.permutations(dimensions).take(count).unique().map(|axes| Placement(axes.into())).collect()
    }

    /// The first that puts the solid inside `outer`.
    pub fn inside(solid: &Solid, outer: &Solid) -> Option<Placement> {
        let all = Placement::all(solid, outer.sides().len());
        all.into_iter().find(|placement| outer.encloses(&placement.apply(solid)))
    }

    /// The solid on the other box's axes, with coordinates for labels.
    pub fn apply(&self, solid: &Solid) -> Solid {
        let sides: Cell = self.0.iter().map(|axis| axis.map_or(1, |axis| solid.sides()[axis])).collect();
        let mut placed = Solid::full(&sides, Labels::Coordinates);
        for bite in solid.bites() {
            placed = placed.bite(self.0.iter().map(|axis| axis.map_or(0, |axis| bite[axis])).collect());
        }
        placed
    }

    /// The solid's own cell that lies at this one of the other box.
    pub fn own_cell(&self, solid: &Solid, cell: &[u32]) -> Cell {
        let mut own: Cell = smallvec![0; solid.sides().len()];
        for (axis, &x) in self.0.iter().zip(cell) {
            if let &Some(axis) = axis {
                own[axis] = x;
            }
        }
        own
    }

    pub fn own_move(&self, solid: &Solid, cell: &[u32]) -> Move {
        solid.label(&self.own_cell(solid, cell))
    }
}
