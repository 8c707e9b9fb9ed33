//! What the summaries of shapes tell: of a shape itself, and of the bites of full boards.

use super::{Domain, Scope, Stored, Tables};
use crate::{
    analysis::Analysis,
    answer::Detail,
    error::Result,
    position::{Bites, Board, Move, Placement, Position, Solid},
    table::BoardRecord,
};

const LACKING: &str = "its summary lacks the shape's own moves";

/// The answer for a position that was solved as a shape, even if only its summary was kept.
pub fn own_record(tables: &Tables, position: &Position, detail: Detail) -> Result<Option<Analysis>> {
    if !tables.iter().any(|stored| stored.key.domain.is_shape() && !stored.key.has_blocks()) {
        return Ok(None);
    }
    let Board::Shape(shape) = Board::inside(position)? else { return Ok(None) };
    let Some(stored) = tables.find(&Domain::of_shape(&shape), 1, detail, Scope::Openings) else { return Ok(None) };
    let Some(record) = stored.summary()?.opening(&[]) else { return Err(stored.inconsistent(LACKING)) };
    let moves = match position.as_solid() {
        Some(solid) => moves_at_cells(record, &solid, stored.shape()?),
        None => moves_at_elements(record, &stored.summary()?.elements),
    };
    let Some(moves) = moves else { return Err(stored.inconsistent(LACKING)) };
    Ok(Some(Analysis::of_winning_moves(moves, record.grundy.map(u64::from))))
}

fn moves_at_cells(record: &BoardRecord, solid: &Solid, stored: &Solid) -> Option<Vec<Move>> {
    let placement = Placement::inside(solid, stored)?;
    let is_well_formed = record.cells.iter().all(|cell| cell.len() == stored.sides().len() && stored.contains(cell));
    is_well_formed.then(|| record.cells.iter().map(|cell| placement.own_move(solid, cell)).collect())
}

fn moves_at_elements(record: &BoardRecord, elements: &[(String, Vec<u32>)]) -> Option<Vec<Move>> {
    let mut moves = Vec::new();
    for number in &record.cells {
        let (name, _) = elements.get(*number.first()? as usize)?;
        moves.push(Move::Element(name.clone()));
    }
    Some(moves)
}

/// Adds what one table tells of the bites of a full board.
pub fn survey_bites(stored: &Stored, bites: &mut Bites) -> Result<()> {
    if stored.surveys(bites) {
        let summary = stored.summary()?;
        bites.add_survey(stored.shape()?, |sides| summary.opening(sides).map_or(&[], |record| &record.cells));
    }
    Ok(())
}
