//! The answers for every full board inside a board.

use std::collections::BTreeSet;

use crate::{
    analysis::on_full,
    answer::{Answer, Detail, Opening, Source},
    database::Database,
    error::{Result, refuse},
    position::{Board, Position, boards_inside},
    sources::{Effort, Moves, Question},
    store::stored_opening,
    theory::{bundled, theorem},
};

/// The iterator that [`Database::openings`] returns.
pub struct Openings<'a>(pub(super) Box<dyn Iterator<Item = Result<Opening>> + Send + 'a>);

impl Iterator for Openings<'_> {
    type Item = Result<Opening>;

    fn next(&mut self) -> Option<Result<Opening>> {
        self.0.next()
    }
}

impl Openings<'_> {
    /// Leaves out the boards with fewer winning moves.
    pub(crate) fn with_min_moves(self, min_moves: usize) -> Self {
        Openings(Box::new(self.filter(move |row| match row {
            Ok(opening) => opening.winning_moves.len() >= min_moves,
            Err(_) => true,
        })))
    }
}

/// At least two.
pub(super) fn ascending_sides(board: &Position) -> Result<Vec<u32>> {
    let Some(solid) = board.as_solid() else {
        refuse!("{board} has no smaller boards inside it; `chomp query` lists its winning moves");
    };
    let mut sides = solid.sides().to_vec();
    sides.resize(sides.len().max(2), 1);
    sides.sort_unstable();
    Ok(sides)
}

/// Distinct boards, by their number of sides and then by their sides.
struct Picked {
    takes_flat: bool,
    boards: BTreeSet<(usize, Vec<u32>)>,
}

impl Picked {
    fn add(&mut self, sides: &[u32]) {
        let sides = Board::with_sides(sides).sides();
        if sides.len() > 2 || self.takes_flat {
            self.boards.insert((sides.len(), sides));
        }
    }
}

impl Database {
    /// The answer for every full board inside a board or box, once each, with ascending sides in lexicographic order.
    ///
    /// Fails before yielding anything if one of them is not in the tables.
    pub fn openings(&self, board: &Position, detail: Detail) -> Result<Openings<'_>> {
        let whole = board.as_board()?;
        let sides = ascending_sides(board)?;
        let openings = match whole {
            Board::Flat { short, long } => self.flat_openings(&sides, short, long, detail),
            _ => self.box_openings(&sides, detail),
        };
        openings.map_err(|error| self.advise_outer(error, board, detail))
    }

    /// The largest go first: they fail soonest, and a search of one covers the smaller ones.
    fn flat_openings(&self, sides: &[u32], short: u32, long: u32, detail: Detail) -> Result<Openings<'_>> {
        for rows in (3..=short).rev() {
            self.opening(vec![rows, long], detail)?;
        }
        Ok(Openings(Box::new(boards_inside(sides).map(move |sides| self.opening(sides, detail)))))
    }

    fn box_openings(&self, sides: &[u32], detail: Detail) -> Result<Openings<'_>> {
        // A hopeless box has too many boxes inside to list.
        self.opening(sides.to_vec(), detail)?;
        let ascending: Vec<Vec<u32>> = boards_inside(sides).collect();
        let mut rows = Vec::new();
        for sides in ascending.into_iter().rev() {
            rows.push(self.opening(sides, detail)?);
        }
        Ok(Openings(Box::new(rows.into_iter().rev().map(Ok))))
    }

    /// The answer for every full board that the tables or the bundled records hold, and that has at least `min_moves`
    /// winning moves. 2D boards come first, then boxes, each with ascending sides in lexicographic order.
    pub fn known_openings(&self, detail: Detail, min_moves: usize) -> Result<Openings<'_>> {
        let tables = self.tables.current()?;
        // Past one move, few boards qualify, and they are quicker to pick from the records than to ask about.
        let reach = if min_moves > 1 { Vec::new() } else { self.known_lengths(detail)? };
        let mut picked = Picked { takes_flat: reach.is_empty(), boards: BTreeSet::new() };
        for sides in bundled::boards(detail, min_moves) {
            picked.add(&sides);
        }
        for stored in tables.telling(detail).filter(|stored| !stored.key.domain.is_shape()) {
            for record in &stored.summary()?.openings {
                if record.cells.len() >= min_moves {
                    picked.add(&record.sides);
                }
            }
        }
        let flat = (1..).zip(reach).flat_map(|(rows, longest)| (rows..=longest).map(move |length| vec![rows, length]));
        let boards = flat.chain(picked.boards.into_iter().map(|(_, sides)| sides));
        let openings = boards.map(move |sides| self.opening(sides, detail));
        Ok(Openings(Box::new(openings)).with_min_moves(min_moves))
    }

    /// For 1, 2 and more rows, the longest board that the tables or the bundled records hold.
    pub(crate) fn known_lengths(&self, detail: Detail) -> Result<Vec<u32>> {
        let tables = self.tables.current()?;
        let mut reach = tables.flat_reach(detail, |key| Detail::of(key.content).tells(detail));
        let in_boxes = tables.telling(detail).flat_map(|stored| boards_inside(stored.key.domain.sides()));
        let in_boxes = in_boxes.filter(|sides| !sides.is_empty());
        for sides in bundled::boards(detail, 0).chain(in_boxes) {
            if let Board::Flat { short, long } = Board::with_sides(&sides) {
                reach.resize(reach.len().max(short as usize), 0);
                reach[short as usize - 1] = long.max(reach[short as usize - 1]);
            }
        }
        Ok(reach)
    }

    pub(crate) fn opening(&self, sides: Vec<u32>, detail: Detail) -> Result<Opening> {
        let answer = self.query_board(&Position::full(&sides), detail)?;
        Ok(Opening::of(sides, answer))
    }

    /// Like a query, but it spares a full board the probes, and so the values of single moves.
    pub(crate) fn query_board(&self, position: &Position, detail: Detail) -> Result<Answer> {
        let stored = on_full(position, |board| self.tables.ask(|tables| stored_opening(tables, board, detail)))?;
        if let Some(analysis) = stored {
            return Ok(analysis.into_answer(position, detail, Source::Table));
        }
        if let Some(analysis) = on_full(position, |board| Ok(theorem::opening(board)))? {
            return Ok(analysis.into_answer(position, detail, Source::Theorem));
        }
        let question = Question::new(position, detail, Moves::EveryWinning, Effort::Search);
        let Some(finding) = self.consult(&question)? else { return Err(self.unanswered(&question)) };
        Ok(finding.analysis.into_answer(position, detail, finding.source))
    }
}
