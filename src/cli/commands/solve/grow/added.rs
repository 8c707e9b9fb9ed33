//! The boards that a run has added.

use std::{cmp::Reverse, collections::BTreeSet};

use super::rounds::Growth;
use crate::{
    Detail, Opening, Result,
    database::openings::known_opening,
    known::Known,
    position::{Board, boards_inside},
    store::{Scope, Tables},
};

pub struct Added {
    pub opening: Opening,
    /// Whether the bundled records lack it too.
    pub is_new: bool,
}

/// Whether neither the bundled records nor a theorem has every opening of it.
pub fn is_new(board: &Board, detail: Detail) -> bool {
    let record = Known::new(&Tables::default(), detail).record(board);
    !record.is_ok_and(|record| record.is_some_and(|record| record.bites.is_complete()))
}

/// Those inside the solved boards that had no stored answer before; those with most winning openings come first.
pub fn added(growth: &Growth, solved: &[Board], [before, after]: [&Tables; 2], detail: Detail) -> Result<Vec<Added>> {
    let mut added = Vec::new();
    let inside: BTreeSet<Vec<u32>> = solved.iter().flat_map(|board| boards_inside(&board.sides())).collect();
    for sides in inside.into_iter().filter(|sides| sides[0] >= growth.min_side) {
        let board = Board::with_sides(&sides);
        if !before.have_board(&board, detail, Scope::Openings)
            && let Some(opening) = known_opening(sides, detail, after)?
        {
            added.push(Added { opening: Opening { complete: None, ..opening }, is_new: is_new(&board, detail) });
        }
    }
    added.sort_by_key(|added| Reverse(added.opening.winning_moves.len().max(1)));
    Ok(added)
}
