//! Choosing a move where the outcome is known.

use std::cmp::Reverse;

use itertools::Itertools;

use super::Database;
use crate::{
    answer::Detail,
    budget::Budget,
    error::Result,
    position::{Board, Kind, MAX_LISTED_MOVES, Move, Position, Solid},
    solve::BittenBox,
    sources::{Moves, Question},
    theory::Depths,
};

/// The moves of a larger position are not compared one by one.
pub(super) const MOST_COMPARED: usize = 4096;
/// A defence is chosen among this many of the moves that take least.
const MOST_DEFENCES: usize = 100;

impl Database {
    /// The number of moves until only a fatal one is left, if the winner hurries and the loser delays. It needs no
    /// table, and is `None` for a game of more than one and a half million positions.
    pub fn depth(&self, position: &Position) -> Option<u32> {
        Depths::of(position).map(|depths| depths.own)
    }

    /// The fastest win or the longest defence where [`Database::depth`] is known. Otherwise a winning move, or in a
    /// lost position one that has few winning replies and leaves a long game. `None` if every move is fatal.
    ///
    /// ```
    /// # use chompdb::{Database, Move};
    /// assert_eq!(Database::without_tables()?.best_move(&"5x5".parse()?)?, Some(Move::Cell(vec![2, 2])));
    /// # Ok::<(), chompdb::Error>(())
    /// ```
    pub fn best_move(&self, position: &Position) -> Result<Option<Move>> {
        if let Some(depths) = Depths::of(position) {
            return Ok(depths.best_move().cloned());
        }
        let winning_moves = self.query_best_known(position)?.winning_moves;
        if winning_moves.is_empty() {
            return Ok(self.hardest_defence(position)?.or_else(|| nibble(position)));
        }
        Ok(match position.as_solid().filter(is_beyond_search) {
            // What follows must be searched, so the less is left the better.
            Some(board) => {
                winning_moves.into_iter().min_by(|a, b| work_after(&board, a).total_cmp(&work_after(&board, b)))
            }
            None => winning_moves.into_iter().next(),
        })
    }

    /// Of the moves that leave most of the position: the fewest winning replies, and then the most that is left after
    /// the greediest of those. `None` if the replies are not known.
    fn hardest_defence(&self, lost: &Position) -> Result<Option<Move>> {
        let budget = Budget::for_search();
        let is_listed = lost.unsorted_moves().nth(MOST_COMPARED).is_none();
        if matches!(lost.kind, Kind::Tokens(_)) || !is_listed || !self.is_playable(lost, budget)? {
            return Ok(None);
        }
        let options = by_size(lost, lost.unsorted_moves())?;
        let least_size = options.last().map_or(0, |(_, left)| size(left) * 3 / 4);
        let long_games = options.into_iter().rev().take(MOST_DEFENCES).take_while(|(_, left)| size(left) >= least_size);
        let mut defences = Vec::new();
        for (choice, left) in long_games {
            let question =
                Question { position: &left, detail: Detail::Outcome, moves: Moves::EveryWinning, budget: Some(budget) };
            let Some(finding) = self.consult(&question)? else { continue };
            let replies = by_size(&left, finding.analysis.winning_moves.into_iter())?;
            let shortest = replies.first().map_or(0, |(_, after)| size(after));
            defences.push(((replies.len(), Reverse(shortest)), choice));
        }
        Ok(defences.into_iter().min_by_key(|&(hardness, _)| hardness).map(|(_, choice)| choice))
    }
}

/// Its moves, counted at least as far as they are ever compared.
fn size(position: &Position) -> u64 {
    match &position.kind {
        Kind::Diagram(diagram) => diagram.area() - 1,
        _ => position.unsorted_moves().take(MOST_COMPARED).count() as u64,
    }
}

/// Each of the moves with what it leaves, the smallest first.
pub(super) fn by_size(position: &Position, moves: impl Iterator<Item = Move>) -> Result<Vec<(Move, Position)>> {
    let mut options: Vec<_> = moves.map(|choice| position.play(&choice).map(|left| (choice, left))).try_collect()?;
    options.sort_by_cached_key(|(_, left)| size(left));
    Ok(options)
}

fn is_beyond_search(solid: &Solid) -> bool {
    /// No search solves a whole board of this many positions in time.
    const MOST_POSITIONS: f64 = 1e10;
    solid.is_full() && Board::with_sides(solid.sides()).least_positions() > MOST_POSITIONS
}

fn work_after(board: &Solid, choice: &Move) -> f64 {
    board.cell_of(choice).map_or(f64::INFINITY, |bite| BittenBox { sides: board.sides().into(), bite }.work())
}

/// A move that takes as little as possible.
fn nibble(position: &Position) -> Option<Move> {
    match &position.kind {
        Kind::Diagram(diagram) if diagram.area() == 1 => None,
        Kind::Diagram(diagram) => {
            let last_row = diagram.rows() - 1;
            Some(Move::from_cell(&[last_row, diagram.row_length(last_row) - 1]))
        }
        Kind::Nim(_) | Kind::Tokens(_) => position.unsorted_moves().next(),
        Kind::Solid(_) | Kind::Poset(_) => position.unsorted_moves().take(MAX_LISTED_MOVES as usize).last(),
    }
}
