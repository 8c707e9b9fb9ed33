//! The answers for every full board inside a board.

use super::Database;
use crate::{
    answer::{Answer, Detail, Opening, Source, on_full},
    error::{ErrorKind, Result, refuse},
    position::{Board, Position, boards_inside},
    store::{Scope, stored_opening},
    theory::theorem,
};

/// The iterator that [`Database::openings`] returns.
pub struct Openings<'a>(Box<dyn Iterator<Item = Result<Opening>> + Send + 'a>);

impl Iterator for Openings<'_> {
    type Item = Result<Opening>;

    fn next(&mut self) -> Option<Result<Opening>> {
        self.0.next()
    }
}

impl Database {
    /// The answer for every full board inside a board or box, once each, with ascending sides in lexicographic order.
    ///
    /// Fails before yielding anything if one of them is not in the tables.
    pub fn openings(&self, board: &Position, detail: Detail) -> Result<Openings<'_>> {
        let (whole, Some(solid)) = (board.as_board()?, board.as_solid()) else {
            refuse!("{board} has no smaller boards inside it; `chomp query` lists its winning moves");
        };
        let mut sides = solid.sides().to_vec();
        sides.resize(sides.len().max(2), 1);
        sides.sort_unstable();
        let answer = move |sides: Vec<u32>| self.opening(sides, detail);
        let advise = |error: crate::Error| match error.kind() {
            ErrorKind::NotInTables => self.advise_solving(&whole, board, detail, Scope::Openings),
            _ => error,
        };
        // The largest go first: they fail soonest, and a search of one covers the smaller ones.
        if let Board::Flat { short, long } = whole {
            for rows in (3..=short).rev() {
                self.opening(vec![rows, long], detail).map_err(advise)?;
            }
            return Ok(Openings(Box::new(boards_inside(&sides).map(answer))));
        }
        answer(sides.clone()).map_err(advise)?;
        let descending = boards_inside(&sides).collect::<Vec<_>>().into_iter().rev();
        let rows = descending.map(answer).collect::<Result<Vec<_>>>().map_err(advise)?;
        Ok(Openings(Box::new(rows.into_iter().rev().map(Ok))))
    }

    pub(crate) fn opening(&self, sides: Vec<u32>, detail: Detail) -> Result<Opening> {
        let Answer { outcome, winning_moves, grundy, source, .. } =
            self.query_board(&Position::full(&sides), detail)?;
        Ok(Opening { board: sides, outcome, winning_moves, grundy, source })
    }

    /// Like a query, but it spares a full board the probes, and so the values of single moves.
    pub(crate) fn query_board(&self, board: &Position, detail: Detail) -> Result<Answer> {
        if let Some(analysis) = on_full(board, |board| self.ask_tables(|tables| stored_opening(tables, board, detail)))?
        {
            return Ok(analysis.into_answer(board, detail, Source::Table));
        }
        match on_full(board, |board| Ok(theorem::opening(board)))? {
            Some(analysis) => Ok(analysis.into_answer(board, detail, Source::Theorem)),
            None => self.first_answer(board, detail),
        }
    }
}
