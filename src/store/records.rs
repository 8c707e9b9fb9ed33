//! The winning moves that summaries record: of full boards, and of a shape itself.

use super::{Domain, DomainKind, Scope, Stored, Tables};
use crate::{
    analysis::Analysis,
    answer::Detail,
    error::Result,
    position::{Board, Move, Placement, Position, Solid, square},
    summary::BoardRecord,
};

const LACKING: &str = "its summary lacks the shape's own moves";

/// The answer for a position that was solved as a shape, even if only its summary was kept.
pub fn own_record(tables: &Tables, position: &Position, detail: Detail) -> Result<Option<Analysis>> {
    if tables.of_kind(DomainKind::Shape..=DomainKind::Part, detail, Scope::Openings).next().is_none() {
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

/// The answer that a table's summary has for a full board, on its ascending sides.
pub fn stored_opening(tables: &Tables, board: &Board, detail: Detail) -> Result<Option<Analysis>> {
    if let &Board::Flat { short, long } = board
        && let Some(family) = tables.find(&Domain::Family(short), long, detail, Scope::Openings)
    {
        return Ok(Some(recorded_opening(family, board)?));
    }
    if tables.leave_to_rule(board, detail, Scope::Openings) {
        return Ok(Some(Analysis::of_winning_moves(vec![square::opening()], None)));
    }
    let Some(stored) = tables.find_box(board, detail, Scope::Openings) else { return Ok(None) };
    Ok(Some(recorded_opening(stored, board)?))
}

fn recorded_opening(stored: &Stored, board: &Board) -> Result<Analysis> {
    let own_sides = board.sides();
    // In a box of more dimensions, the board has sides of 1 along the first.
    let padding = stored.key.domain.sides().len().saturating_sub(own_sides.len());
    let sides = [vec![1; padding], own_sides].concat();
    let Some(record) = stored.summary()?.opening(&sides).filter(|record| record.is_well_formed()) else {
        return Err(stored.inconsistent("its summary lacks a board"));
    };
    let moves = record.cells.iter().map(|cell| Move::from_cell(&cell[padding..])).collect();
    Ok(Analysis::of_winning_moves(moves, record.grundy.map(u64::from)))
}
