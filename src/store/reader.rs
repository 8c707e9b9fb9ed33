//! Answers about any position from whichever table has it.

use super::{
    Stored, Tables, grid_reader,
    placed::Placed,
    records::{own_record, stored_opening},
};
use crate::{
    analysis::{Analysis, on_flat},
    answer::Detail,
    error::Result,
    position::{Board, Diagram, Kind, Outcome, Position},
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
    if position.is_full_board()
        && let Some(recorded) = stored_opening(tables, &Board::around(position)?, Detail::Grundy)?
    {
        return Ok(recorded.grundy);
    }
    let fuller = from_first_table(tables, position, Detail::Grundy)?;
    Ok(fuller.and_then(|fuller| fuller.grundy))
}

fn from_first_table(tables: &Tables, position: &Position, detail: Detail) -> Result<Option<Analysis>> {
    if let Some(analysis) = on_flat(position, |diagram| grid_reader::analyse(tables, diagram, detail))? {
        return Ok(Some(analysis));
    }
    if let Some(analysis) = analyse_enclosed(tables, position, detail)? {
        return Ok(Some(analysis));
    }
    own_record(tables, position, detail)
}

/// What the one table of a box, a poset or a shape knows of a position.
pub fn analyse_enclosed(tables: &Tables, position: &Position, detail: Detail) -> Result<Option<Analysis>> {
    Placed::find(tables, position, detail)?.map(|placed| placed.analyse(position, detail)).transpose()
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
