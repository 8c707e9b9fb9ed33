//! What a set of tables tells of a board or a shape. Solving and pruning both go by this.

use std::sync::Arc;

use super::{Domain, DomainKind, Scope, Stored, TableKey, Tables};
use crate::{
    answer::Detail,
    error::Result,
    position::{Board, Shape, Solid, fits_inside},
};

impl Tables {
    /// The tables of shapes that have all these cells.
    pub fn around<'t>(
        &'t self,
        solid: &Solid,
        detail: Detail,
        scope: Scope,
    ) -> impl Iterator<Item = Result<&'t Arc<Stored>>> {
        let sides = Board::with_sides(solid.sides()).sides();
        let shapes = self.of_kind(DomainKind::SHAPES, detail, scope);
        // The name rules most shapes out.
        let fitting = shapes.filter(move |stored| fits_inside(&sides, stored.key.domain.bounds()));
        fitting.filter_map(|stored| stored.encloses(solid).map(|encloses| encloses.then_some(stored)).transpose())
    }

    /// Whether the tables of families, boxes or posets tell this much of the full board.
    pub fn have_board(&self, board: &Board, detail: Detail, scope: Scope) -> bool {
        self.own_tables(board, detail, scope).is_some() || self.find_box(board, detail, scope).is_some()
    }

    /// Whether every position inside is stored. A table that cannot be read holds nothing.
    pub fn hold(&self, board: &Board, detail: Detail) -> bool {
        let scope = Scope::EveryPosition;
        self.have_board(&board.whole(), detail, scope)
            || self.own_tables(board, detail, scope).is_some()
            || board.solid().is_some_and(|solid| self.around(&solid, detail, scope).any(|found| found.is_ok()))
    }

    /// Whether they tell, for each full board of as many dimensions, which bites that lead into it win.
    pub fn survey(&self, solid: &Solid) -> bool {
        let is_survey = |stored: &Stored| stored.is_survey() && stored.key.domain.bounds().len() == solid.sides().len();
        self.have_board(&Board::with_sides(solid.sides()), Detail::Outcome, Scope::Openings)
            || self.around(solid, Detail::Outcome, Scope::Openings).flatten().any(|stored| is_survey(stored))
    }

    /// Whether its own winning moves and its counts are stored.
    pub fn summarise(&self, board: &Board, detail: Detail) -> bool {
        self.own_tables(board, detail, Scope::Openings).is_some() || self.hold(board, detail)
    }

    /// Whether some table has the summary that this one would have up to `length`.
    pub fn has_summary(&self, key: &TableKey, length: u32) -> bool {
        // The summary of a shape's values says nothing of other boards.
        if let Domain::Shape { .. } = key.domain {
            return self.get(key).is_some() || self.get(&key.with_scope(Scope::Openings)).is_some();
        }
        self.find(&key.domain, length, Detail::of(key.content), Scope::Openings).is_some()
    }

    /// Whether solving `board` would add nothing.
    pub fn cover(&self, board: &Board, detail: Detail, scope: Scope) -> bool {
        let Board::Shape(shape) = board else {
            // Only its own families can be continued to a larger 2D board.
            let is_flat = matches!(board, Board::Flat { .. });
            return self.own_tables(board, detail, scope).is_some()
                || !is_flat && self.enclosing(board, detail).is_some();
        };
        let is_told = match scope {
            Scope::EveryPosition => self.hold(board, detail),
            Scope::Openings => self.summarise(board, detail),
        };
        match shape {
            Shape::Cells(solid) if !detail.has_values() => is_told && self.survey(solid),
            _ => is_told,
        }
    }
}
