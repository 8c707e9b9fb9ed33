//! Answers about any position from whichever table has it.

use super::{Scope, Shape, Tables, grid_reader, space_reader};
use crate::{
    answer::{Analysis, Detail, on_flat, on_full},
    error::Result,
    position::{Board, Move, Position},
    ranking::Ideal,
};

/// What `tables` know of a Chomp position.
pub fn analyse_stored(tables: &Tables, position: &Position, detail: Detail) -> Result<Option<Analysis>> {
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
        Board::Flat { short, long }
            if short == long && detail == Detail::Outcome && family(short - 1, long).is_some() =>
        {
            return Ok(Some(Analysis::of_winning_moves(vec![Move::from_cell(&[1, 1])], None)));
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
