//! Answers about positions from the one table of a box, a poset or a shape.

use std::sync::Arc;

use super::{Domain, Orientation, Stored, Tables};
use crate::{
    analysis::Analysis,
    answer::Detail,
    error::Result,
    position::{Board, Diagram, ElementSet, Kind, Move, Placement, Position},
    ranking::{Ideal, Outline, Space},
    table::Table,
};

/// A position, as it lies in a table.
pub struct Placed<'t> {
    pub stored: &'t Arc<Stored>,
    pub place: Place<'t>,
}

pub enum Place<'t> {
    Elements {
        space: &'t Space,
        ideal: Ideal,
        elements: ElementSet,
    },
    /// The diagram is turned as the table has it.
    Rows {
        outline: &'t Outline,
        diagram: Diagram,
        orientation: Orientation,
    },
}

impl<'t> Placed<'t> {
    /// In a box or poset if there is one, and otherwise in a shape.
    pub fn find(tables: &'t Tables, position: &Position, detail: Detail) -> Result<Option<Placed<'t>>> {
        for stored in tables.enclosing(&Board::around(position)?, detail).into_iter().chain(tables.shapes(detail)) {
            if let Some(placed) = Placed::inside(stored, position)? {
                return Ok(Some(placed));
            }
        }
        Ok(None)
    }

    /// `None` if the position reaches outside the table.
    pub fn inside(stored: &'t Arc<Stored>, position: &Position) -> Result<Option<Placed<'t>>> {
        let place = match (&stored.key.domain, &position.kind) {
            (Domain::Shape { .. }, _) => place_in_shape(stored, position)?,
            (&Domain::Part { poset, .. }, Kind::Poset(part)) if poset == part.poset().fingerprint() => {
                place_in_space(stored, Ideal::of(position))?
            }
            (Domain::Part { .. }, _) => None,
            _ => place_in_space(stored, Ideal::of(position))?,
        };
        Ok(place.map(|place| Placed { stored, place }))
    }

    pub fn rank(&self) -> u64 {
        match &self.place {
            Place::Elements { space, elements, .. } => space.ideals.rank(elements),
            Place::Rows { outline, diagram, .. } => outline.rank(diagram),
        }
    }

    /// `position` is the one that was placed.
    pub fn analyse(&self, position: &Position, detail: Detail) -> Result<Analysis> {
        let reading = Reading { table: &self.stored.table, rank: self.rank(), detail };
        match &self.place {
            Place::Elements { space, ideal, elements } => {
                reading.analyse(space.ideals.options(elements), |element| ideal.label(space, element))
            }
            Place::Rows { outline, diagram, orientation } => {
                let analysis =
                    reading.analyse(outline.options(diagram), |cell| Move::from_cell(&orientation.turn_cell(cell)))?;
                Ok(match &position.kind {
                    Kind::Solid(solid) => analysis.on_long_axes_of(solid),
                    _ => analysis,
                })
            }
        }
    }
}

fn place_in_space(stored: &Stored, ideal: Option<Ideal>) -> Result<Option<Place<'_>>> {
    let Some(ideal) = ideal else { return Ok(None) };
    let space = stored.space()?;
    Ok(ideal.elements(space).map(|elements| Place::Elements { space, ideal, elements }))
}

fn place_in_shape<'t>(stored: &'t Stored, position: &Position) -> Result<Option<Place<'t>>> {
    // The name rules most shapes out before their summaries are read.
    if !Board::around(position)?.fits_inside(stored.key.domain.bounds()) {
        return Ok(None);
    }
    let Some(solid) = position.as_solid() else { return Ok(None) };
    let Some(placement) = Placement::inside(&solid, stored.shape()?) else { return Ok(None) };
    let (Some(outline), Some(own)) = (stored.outline()?, position.flattened()) else {
        return place_in_space(stored, Some(Ideal::Placed(solid, placement)));
    };
    let orientation = if outline.diagram.contains(&own) { Orientation::AsStored } else { Orientation::Mirrored };
    Ok(Some(Place::Rows { outline, diagram: orientation.turn(own), orientation }))
}

struct Reading<'t> {
    table: &'t Table,
    rank: u64,
    detail: Detail,
}

impl Reading<'_> {
    /// Each option is a cell or an element, and the rank that taking it leads to.
    fn analyse<T>(&self, options: impl IntoIterator<Item = (T, u64)>, label: impl Fn(T) -> Move) -> Result<Analysis> {
        let table = self.table;
        let grundy = table.grundy(self.rank)?.map(u64::from);
        if self.detail.has_values()
            && let Some(grundy) = grundy
        {
            let mut values = Vec::new();
            for (taken, rank) in options {
                values.push((label(taken), table.value(rank)?.into()));
            }
            return Ok(Analysis::of_values(grundy, values));
        }
        let mut winning_moves = Vec::new();
        if !table.is_loss(self.rank)? {
            for (taken, rank) in options {
                if table.is_loss(rank)? {
                    winning_moves.push(label(taken));
                }
            }
        }
        Ok(Analysis::of_winning_moves(winning_moves, grundy))
    }
}
