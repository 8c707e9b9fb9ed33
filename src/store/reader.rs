//! Answers about any position from whichever table has it.

use super::{Domain, Placed, Scope, Stored, Tables, grid_reader, own_record};
use crate::{
    analysis::{Analysis, on_flat, on_full},
    answer::Detail,
    error::Result,
    position::{Board, Diagram, Kind, Move, Outcome, Position, square},
};

/// What `tables` know of a position. It has the Grundy value if any of them does.
pub fn analyse_stored(tables: &Tables, position: &Position, detail: Detail) -> Result<Option<Analysis>> {
    if matches!(position.kind, Kind::Nim(_) | Kind::Tokens(_)) {
        return Ok(None);
    }
    let Some(mut analysis) = from_first_table(tables, position, detail)? else { return Ok(None) };
    if analysis.grundy.is_none() {
        analysis.grundy = value_elsewhere(tables, position)?;
    }
    Ok(Some(analysis))
}

/// The Grundy value of a position whose first table has only wins and losses, if another has it.
pub fn value_elsewhere(tables: &Tables, position: &Position) -> Result<Option<u64>> {
    if !tables.has_values() {
        return Ok(None);
    }
    let fuller = from_first_table(tables, position, Detail::Grundy)?;
    Ok(fuller.and_then(|fuller| fuller.grundy))
}

fn from_first_table(tables: &Tables, position: &Position, detail: Detail) -> Result<Option<Analysis>> {
    if let Some(analysis) = on_flat(position, |diagram| grid_reader::analyse(tables, diagram, detail))? {
        return Ok(Some(analysis));
    }
    if let Some(placed) = Placed::find(tables, position, detail)? {
        return Ok(Some(placed.analyse(position, detail)?));
    }
    if let Some(analysis) = own_record(tables, position, detail)? {
        return Ok(Some(analysis));
    }
    on_full(position, |board| stored_opening(tables, board, detail))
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

/// What one lookup tells.
pub struct Probe {
    pub outcome: Outcome,
    /// If the table has it.
    pub grundy: Option<u32>,
}

impl Probe {
    #[inline]
    fn at(stored: &Stored, rank: u64) -> Result<Probe> {
        let grundy = stored.table.grundy(rank)?;
        let is_loss = match grundy {
            Some(value) => value == 0,
            None => stored.table.is_loss(rank)?,
        };
        Ok(Probe { outcome: Outcome::loss_if(is_loss), grundy })
    }
}

#[inline]
pub fn probe_stored(tables: &Tables, position: &Position, detail: Detail) -> Result<Option<Probe>> {
    let in_families = match &position.kind {
        Kind::Diagram(diagram) => probe_families(tables, diagram, detail)?,
        Kind::Solid(solid) => match solid.flatten() {
            Some(diagram) => probe_families(tables, &diagram, detail)?,
            None => None,
        },
        Kind::Poset(_) => None,
        Kind::Nim(_) | Kind::Tokens(_) => return Ok(None),
    };
    if in_families.is_some() {
        return Ok(in_families);
    }
    probe_enclosing(tables, position, detail)
}

#[inline]
fn probe_families(tables: &Tables, diagram: &Diagram, detail: Detail) -> Result<Option<Probe>> {
    if let Some((stored, rank)) = grid_reader::locate(tables, diagram, detail)? {
        return Ok(Some(Probe::at(stored, rank)?));
    }
    let by_rule = grid_reader::is_loss_by_rule(tables, diagram, detail);
    Ok(by_rule.map(|is_loss| Probe { outcome: Outcome::loss_if(is_loss), grundy: None }))
}

fn probe_enclosing(tables: &Tables, position: &Position, detail: Detail) -> Result<Option<Probe>> {
    let Some(placed) = Placed::find(tables, position, detail)? else { return Ok(None) };
    Ok(Some(Probe::at(placed.stored, placed.rank())?))
}
