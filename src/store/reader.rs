//! Answers about any position from whichever table has it.

use super::{Scope, Shape, Stored, Tables, grid_reader, space_reader};
use crate::{
    answer::{Analysis, Detail, on_flat, on_full},
    error::Result,
    position::{Board, Kind, Move, Position, square},
    ranking::Ideal,
};

/// What `tables` know of a Chomp position. It has the Grundy value if any of them does.
pub fn analyse_stored(tables: &Tables, position: &Position, detail: Detail) -> Result<Option<Analysis>> {
    let mut found = from_first_table(tables, position, detail)?;
    if let Some(analysis) = found.as_mut().filter(|analysis| analysis.grundy.is_none()) {
        analysis.grundy = value_elsewhere(tables, position)?;
    }
    Ok(found)
}

/// The Grundy value of a position whose first table has only wins and losses, if another has it.
pub fn value_elsewhere(tables: &Tables, position: &Position) -> Result<Option<u64>> {
    let fuller = tables.has_values().then(|| from_first_table(tables, position, Detail::Grundy)).transpose()?;
    Ok(fuller.flatten().and_then(|fuller| fuller.grundy))
}

fn from_first_table(tables: &Tables, position: &Position, detail: Detail) -> Result<Option<Analysis>> {
    if let Some(analysis) = on_flat(position, |diagram| grid_reader::analyse(tables, diagram, detail))? {
        return Ok(Some(analysis));
    }
    if let Some(stored) = tables.enclosing(&Board::around(position)?, detail)
        && let Some(ideal) = Ideal::of(position)
    {
        return space_reader::analyse(&ideal, stored.space()?, &stored.table, detail);
    }
    on_full(position, |board| stored_opening(tables, board, detail))
}

/// The answer that a table's summary has for a full board, on its ascending sides.
pub fn stored_opening(tables: &Tables, board: &Board, detail: Detail) -> Result<Option<Analysis>> {
    let family = |row_count, length| tables.find(&Shape::Family(row_count), length, detail, Scope::Openings);
    let (stored, mut sides) = match *board {
        Board::Flat { short, long } if family(short, long).is_some() => (family(short, long), board.sides()),
        _ if tables.leave_to_rule(board, detail, Scope::Openings) => {
            return Ok(Some(Analysis::of_winning_moves(vec![square::opening()], None)));
        }
        _ => (tables.find_box(board, detail, Scope::Openings), board.sides()),
    };
    let Some(stored) = stored else { return Ok(None) };
    let padding = if let Shape::Box(outer) = &stored.key.shape { outer.len() - sides.len() } else { 0 };
    sides.splice(0..0, std::iter::repeat_n(1, padding));
    let is_inside = |cell: &Vec<u32>| cell.len() == sides.len() && cell.iter().zip(&sides).all(|(x, side)| x < side);
    let opening = stored.summary()?.opening(&sides).filter(|opening| opening.cells.iter().all(is_inside));
    let opening = opening.ok_or_else(|| stored.inconsistent("its summary lacks a board"))?;
    let moves = opening.cells.iter().map(|cell| Move::from_cell(&cell[padding..])).collect();
    Ok(Some(Analysis::of_winning_moves(moves, opening.grundy.map(u64::from))))
}

/// Whether the position loses, and its Grundy value if the table has it, from one lookup.
#[inline]
pub fn probe_stored(tables: &Tables, position: &Position, detail: Detail) -> Result<Option<(bool, Option<u32>)>> {
    let flattened = if let Kind::Solid(solid) = &position.kind { solid.flatten() } else { None };
    let diagram = if let Kind::Diagram(diagram) = &position.kind { Some(diagram) } else { flattened.as_ref() };
    let mut located = diagram.map_or(Ok(None), |diagram| grid_reader::locate(tables, diagram, detail))?;
    if let (None, Some(diagram)) = (located, diagram)
        && let Some(is_loss) = grid_reader::is_loss_by_rule(tables, diagram, detail)
    {
        return Ok(Some((is_loss, None)));
    }
    if located.is_none()
        && let Some(stored) = Board::around(position).ok().and_then(|board| tables.enclosing(&board, detail))
        && let (Some(ideal), space) = (Ideal::of(position), stored.space()?)
    {
        located = ideal.elements(space).map(|elements| (&**stored, space.ideals.rank(&elements)));
    }
    let Some((Stored { table, .. }, rank)) = located else { return Ok(None) };
    Ok(Some(match table.grundy(rank)? {
        Some(value) => (value == 0, Some(value)),
        None => (table.is_loss(rank)?, None),
    }))
}
