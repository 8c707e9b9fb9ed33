//! Choosing a move.

use super::Database;
use crate::{
    error::Result,
    position::{Board, Kind, MAX_LISTED_MOVES, Move, Position, Solid},
    solve::BittenBox,
    theory::Depths,
};

impl Database {
    /// The number of moves until only a fatal one is left, if the winner hurries and the loser delays. It needs no
    /// table, and is `None` for a game of more than one and a half million positions.
    pub fn depth(&self, position: &Position) -> Option<u32> {
        Depths::of(position).map(|depths| depths.own)
    }

    /// The fastest win or the longest defence where [`Database::depth`] is known. Otherwise a winning move, or in a
    /// lost position one that takes as little as possible. `None` if every move is fatal.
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
        let winning_move = match position.as_solid().filter(is_beyond_search) {
            // What follows must be searched, so the less is left the better.
            Some(board) => {
                winning_moves.into_iter().min_by(|a, b| work_after(&board, a).total_cmp(&work_after(&board, b)))
            }
            None => winning_moves.into_iter().next(),
        };
        Ok(winning_move.or_else(|| nibble(position)))
    }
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
