//! Positions as sets of elements.

use hashbrown::HashSet;

use super::{RankingLimits, Space};
use crate::{
    error::Result,
    position::{ElementSet, Kind, Move, Placement, Position, Remainder, Solid},
};

/// A position that is a set of elements.
#[derive(Clone)]
pub enum Ideal {
    /// Its long axes lie along the space's last ones, in ascending order.
    Cells(Solid),
    /// In the space of a shape, which may hold it only some other way round.
    Placed(Solid, Placement),
    Words(Remainder),
}

impl Ideal {
    pub fn of(position: &Position) -> Option<Ideal> {
        match &position.kind {
            Kind::Poset(remainder) => Some(Ideal::Words(remainder.clone())),
            _ => position.as_solid().map(Ideal::Cells),
        }
    }

    /// The space of just the positions inside this one.
    pub fn own_space(&self, limits: RankingLimits) -> Option<Space> {
        match self {
            Ideal::Cells(solid) | Ideal::Placed(solid, _) => Space::of_solid(solid, limits).ok(),
            Ideal::Words(remainder) => Space::of_remainder(remainder, limits).ok(),
        }
    }

    /// Its elements in a space of the same box or poset; `None` if it reaches outside.
    pub fn elements(&self, space: &Space) -> Option<ElementSet> {
        match self {
            Ideal::Cells(solid) => space.elements_of_solid(solid),
            Ideal::Placed(solid, placement) => Some(space.elements_of_placed(&placement.apply(solid))),
            Ideal::Words(remainder) => space.elements_of_remainder(remainder),
        }
    }

    /// The move that takes one of its elements.
    pub fn label(&self, space: &Space, element: usize) -> Move {
        match self {
            Ideal::Cells(solid) => solid.label_on_long_axes(&space.cells()[element]),
            Ideal::Placed(solid, placement) => placement.own_move(solid, &space.cells()[element]),
            Ideal::Words(_) => Move::Element(space.words()[element].clone()),
        }
    }
}

/// Turns the ranks of a space into positions of the same game as one whole position.
#[derive(Clone)]
pub struct Embedding {
    pub whole: Position,
    ideal: Ideal,
    /// The whole position's elements in the space.
    pub elements: ElementSet,
}

impl Embedding {
    /// `None` if the position reaches outside the space.
    pub fn new(whole: &Position, ideal: Ideal, space: &Space) -> Option<Embedding> {
        Some(Embedding { whole: whole.kind.clone().into(), elements: ideal.elements(space)?, ideal })
    }

    /// The elements of a position of the same game; `None` unless it lies inside the whole.
    pub fn elements_of(&self, part: &Position, space: &Space) -> Option<ElementSet> {
        let moves: HashSet<Move> = part.unsorted_moves().take(space.poset.len() + 1).collect();
        let elements = space
            .poset
            .elements_where(|element| self.elements[element] && moves.contains(&self.ideal.label(space, element)));
        (elements.count() == moves.len()).then_some(elements)
    }

    pub fn position(&self, space: &Space, rank: u64) -> Result<Position> {
        let present = space.elements_at(rank);
        let mut position = self.whole.clone();
        for element in self.elements.ones().filter(|&element| space.poset.is_addable(element, &present)) {
            position = position.play(&self.ideal.label(space, element))?;
        }
        Ok(position)
    }
}
