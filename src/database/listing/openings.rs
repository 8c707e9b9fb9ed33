//! The answers for every full board inside a board.

use std::collections::BTreeSet;

use crate::{
    answer::{Answer, Detail, Opening, Source, on_full},
    database::{Database, Effort},
    error::{ErrorKind, Result, refuse},
    position::{Board, Position, boards_inside},
    store::{Scope, TableKey, stored_opening},
    theory::{bundled, theorem},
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
            ErrorKind::NotInTables => self.advise_solving(board, detail, Scope::Openings),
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

    /// The answer for every full board that the tables or the bundled records hold, and that has at least `min_moves`
    /// winning moves. 2D boards come first, then boxes, each with ascending sides in lexicographic order.
    pub fn known_openings(&self, detail: Detail, min_moves: usize) -> Result<Openings<'_>> {
        let tables = self.current_tables()?;
        let bundled = bundled::boards(detail, min_moves);
        let mut listed: BTreeSet<(usize, Vec<u32>)> = BTreeSet::new();
        // Past one move, few boards qualify, and they are quicker to pick from the records than to ask about.
        let reach = if min_moves > 1 { Vec::new() } else { self.known_lengths(detail)? };
        let mut list = |sides: &[u32]| {
            let sides = Board::with_sides(sides).sides();
            if sides.len() > 2 || reach.is_empty() {
                listed.insert((sides.len(), sides));
            }
        };
        bundled.for_each(|sides| list(&sides));
        for stored in tables.iter().filter(|stored| Detail::of(stored.key.content).tells(detail)) {
            stored
                .summary()?
                .openings
                .iter()
                .filter(|record| record.cells.len() >= min_moves)
                .for_each(|record| list(&record.sides));
        }
        let flat = (1..).zip(reach).flat_map(|(rows, longest)| (rows..=longest).map(move |length| vec![rows, length]));
        let openings =
            flat.chain(listed.into_iter().map(|(_, sides)| sides)).map(move |sides| self.opening(sides, detail));
        Ok(Openings(Box::new(
            openings.filter(move |row| row.as_ref().map_or(true, |row| row.winning_moves.len() >= min_moves)),
        )))
    }

    /// For 1, 2 and more rows, the longest board that the tables or the bundled records hold.
    pub(crate) fn known_lengths(&self, detail: Detail) -> Result<Vec<u32>> {
        let tables = self.current_tables()?;
        let tells = |key: &TableKey| Detail::of(key.content).tells(detail);
        let in_boxes = tables
            .iter()
            .filter(|stored| tells(&stored.key))
            .flat_map(|stored| boards_inside(stored.key.shape.sides()));
        let mut reach = tables.flat_reach(detail, tells);
        for sides in bundled::boards(detail, 0).chain(in_boxes.filter(|sides| !sides.is_empty())) {
            if let Board::Flat { short, long } = Board::with_sides(&sides) {
                reach.resize(reach.len().max(short as usize), 0);
                reach[short as usize - 1] = long.max(reach[short as usize - 1]);
            }
        }
        Ok(reach)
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
            None => self.first_answer(board, detail, Effort::Solve)?.ok_or_else(|| self.not_in_tables(board, detail)),
        }
    }
}
