//! Positions as sets of elements.

use super::{RankingLimits, Space};
use crate::position::{ElementSet, Kind, Move, Position, Remainder, Solid};

/// A position that is a set of elements.
#[derive(Clone)]
pub enum Ideal {
    Cells(Solid),
    Words(Remainder),
}

impl Ideal {
    pub fn of(position: &Position) -> Option<Ideal> {
        match &position.kind {
            Kind::Poset(remainder) => Some(Ideal::Words(remainder.clone())),
            _ => position.as_solid().map(Ideal::Cells),
        }
    }

    /// The space of just the positions below this one.
    pub fn own_space(&self, limits: RankingLimits) -> Option<Space> {
        match self {
            Ideal::Cells(solid) => Space::of_solid(solid, limits).ok(),
            Ideal::Words(remainder) => Space::of_remainder(remainder, limits).ok(),
        }
    }

    /// Its elements in a space of the same box or poset; `None` if it reaches outside.
    pub fn elements(&self, space: &Space) -> Option<ElementSet> {
        match self {
            Ideal::Cells(solid) => space.elements_of_solid(solid),
            Ideal::Words(remainder) => space.elements_of_remainder(remainder),
        }
    }

    /// The move that takes one of its elements.
    pub fn label(&self, space: &Space, element: usize) -> Move {
        match self {
            Ideal::Cells(solid) => solid.label_on_long_axes(&space.cells()[element]),
            Ideal::Words(_) => Move::Element(space.words()[element].clone()),
        }
    }
}
