//! Answers about positions from the table of a box or a poset.

use super::{Detail, answer::Analysis};
use crate::{
    error::Result,
    position::{ElementSet, Kind, Move, Patience, Position, Remainder, Solid, Space},
    table::{Content, Table},
};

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
    pub fn own_space(&self, patience: Patience) -> Option<Space> {
        match self {
            Ideal::Cells(solid) => Space::of_solid(solid, patience).ok(),
            Ideal::Words(remainder) => Space::of_remainder(remainder, patience).ok(),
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

    pub fn analyse(&self, space: &Space, table: &Table, detail: Detail) -> Result<Option<Analysis>> {
        let Some(elements) = self.elements(space) else { return Ok(None) };
        let rank = space.ideals.rank(&elements);
        let grundy = (table.content() == Content::Values).then(|| table.value(rank).map(u64::from)).transpose()?;
        let options = space.ideals.options(&elements);
        if let (Detail::Grundy, Some(grundy)) = (detail, grundy) {
            let values = options.map(|(element, rank)| Ok((self.label(space, element), table.value(rank)?.into())));
            return Ok(Some(Analysis::of_values(grundy, values.collect::<Result<_>>()?)));
        }
        let mut winning_moves = Vec::new();
        if !table.is_loss(rank)? {
            for (element, rank) in options {
                winning_moves.extend(table.is_loss(rank)?.then(|| self.label(space, element)));
            }
        }
        Ok(Some(Analysis::of_winning_moves(winning_moves, grundy)))
    }
}
