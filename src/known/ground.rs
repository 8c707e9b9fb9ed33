//! What one piece of evidence rests on, so that a reader can find it and compute it again.

use crate::position::Board;

#[derive(Clone, PartialEq)]
pub enum Ground {
    Theorem(&'static str),
    /// The solve of a board or shape that is bundled, with the digest of its losses.
    Bundled(Board, Option<u64>),
    /// The tables of a board or shape.
    Stored(Board),
}

impl Ground {
    pub fn name(&self) -> String {
        match self {
            Ground::Theorem(subject) => format!("theorem on {subject}"),
            Ground::Bundled(shape @ Board::Shape(_), _) => format!("bundled survey {shape}"),
            Ground::Bundled(board, _) => format!("bundled table {board}"),
            Ground::Stored(shape @ Board::Shape(_)) => format!("stored survey {shape}"),
            Ground::Stored(board) => format!("stored table {board}"),
        }
    }
}
