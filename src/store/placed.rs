//! Answers about positions from the one table of a box, a poset or a shape.

use std::sync::Arc;

use super::{DomainKind, Scope, Stored, Tables};
use crate::{
    analysis::Analysis,
    answer::Detail,
    error::Result,
    position::{Board, Diagram, ElementSet, Kind, Move, Orientation, Placement, Position, Remainder},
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
        outline: &'t Arc<Outline>,
        diagram: Diagram,
        orientation: Orientation,
    },
}

impl<'t> Placed<'t> {
    /// In a box or poset if there is one, and otherwise in a shape.
    pub fn find(tables: &'t Tables, position: &Position, detail: Detail) -> Result<Option<Placed<'t>>> {
        if let Some(stored) = tables.enclosing(&Board::around(position)?, detail) {
            return Placed::in_space(stored, Ideal::of(position));
        }
        if let Kind::Poset(part) = &position.kind {
            return Placed::in_part(tables, part, detail);
        }
        let Some(solid) = position.as_solid() else { return Ok(None) };
        let Some(stored) = tables.around(&solid, detail, Scope::EveryPosition).next().transpose()? else {
            return Ok(None);
        };
        let (Some(outline), Some(own)) = (stored.outline()?, position.flattened()) else {
            let placement = Placement::inside(&solid, stored.shape()?);
            return Placed::in_space(stored, placement.map(|placement| Ideal::Placed(solid, placement)));
        };
        let orientation = if outline.contains(&own) { Orientation::AsStored } else { Orientation::Mirrored };
        Ok(Some(Placed { stored, place: Place::Rows { outline, diagram: orientation.turn(own), orientation } }))
    }

    fn in_part(tables: &'t Tables, part: &Remainder, detail: Detail) -> Result<Option<Placed<'t>>> {
        for stored in tables.of_kind(DomainKind::PARTS, detail, Scope::EveryPosition) {
            if stored.key.domain.poset() == Some(part.poset().fingerprint())
                && let Some(placed) = Placed::in_space(stored, Some(Ideal::Words(part.clone())))?
            {
                return Ok(Some(placed));
            }
        }
        Ok(None)
    }

    /// `None` if it reaches outside the table.
    fn in_space(stored: &'t Arc<Stored>, ideal: Option<Ideal>) -> Result<Option<Placed<'t>>> {
        let Some(ideal) = ideal else { return Ok(None) };
        let space = stored.space()?;
        Ok(ideal.elements(space).map(|elements| Placed { stored, place: Place::Elements { space, ideal, elements } }))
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
