//! Which table is which, and what its files are called.

use std::fmt;

use crate::{
    position::{Board, Cell, joined},
    table::{Content, VolumeName},
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shape {
    /// The 2D positions of exactly this many rows.
    Family(u32),
    /// Ascending sides.
    Box(Cell),
    /// The fingerprint of a poset file.
    Poset(u64),
}

impl Shape {
    /// Empty unless it is a box.
    pub fn sides(&self) -> &[u32] {
        if let Shape::Box(sides) = self { sides } else { &[] }
    }

    /// 1 unless it is a family, so that nothing is narrower.
    pub fn rows(&self) -> u32 {
        if let &Shape::Family(row_count) = self { row_count } else { 1 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableKey {
    /// The table has no blocks, only the counts and openings of its summary.
    pub openings_only: bool,
    pub content: Content,
    pub shape: Shape,
}

impl TableKey {
    pub fn full(content: Content, shape: Shape) -> TableKey {
        TableKey { openings_only: false, content, shape }
    }

    pub fn with_shape(&self, shape: Shape) -> TableKey {
        TableKey { shape, ..*self }
    }

    pub fn with_openings_only(&self, openings_only: bool) -> TableKey {
        TableKey { openings_only, ..self.clone() }
    }

    pub fn volume(&self, from: u32, to: u32) -> VolumeName {
        VolumeName { table: self.to_string(), from, to }
    }

    pub fn parse(name: &str) -> Option<TableKey> {
        let (openings_only, rest) = name.strip_prefix("openings-").map_or((false, name), |rest| (true, rest));
        let (content, shape) = match rest.split_once('-')? {
            ("wins", shape) => (Content::Losses, shape),
            ("grundy", shape) => (Content::Values, shape),
            _ => return None,
        };
        let shape = match shape.split_once('-') {
            None => {
                Shape::Family(shape.strip_prefix('w')?.parse().ok().filter(|row_count| (1..=64).contains(row_count))?)
            }
            Some(("box", sides)) => {
                let sides: Cell = sides.split('x').map(|side| side.parse().ok()).collect::<Option<_>>()?;
                (Board::with_sides(&sides) == Board::Box(sides.clone())).then_some(Shape::Box(sides))?
            }
            Some(("poset", fingerprint)) => Shape::Poset(u64::from_str_radix(fingerprint, 16).ok()?),
            Some(_) => return None,
        };
        Some(TableKey { openings_only, content, shape }).filter(|key| key.to_string() == name)
    }
}

impl fmt::Display for TableKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let content = match self.content {
            Content::Losses => "wins",
            Content::Values => "grundy",
        };
        write!(f, "{}{content}-", if self.openings_only { "openings-" } else { "" })?;
        match &self.shape {
            Shape::Family(row_count) => write!(f, "w{row_count:02}"),
            Shape::Box(sides) => write!(f, "box-{}", joined(sides, "x")),
            Shape::Poset(fingerprint) => write!(f, "poset-{fingerprint:016x}"),
        }
    }
}

/// The side of a square board whose last family is left to [`square`](crate::position::square), and has no table.
pub fn square_by_rule(board: &Board, content: Content) -> Option<u32> {
    match (board, content) {
        (&Board::Flat { short, long }, Content::Losses) => Some(long).filter(|_| short == long && long > 1),
        (_, Content::Losses | Content::Values) => None,
    }
}

/// The tables that a board consists of, each with the length that it must reach.
pub fn needs(board: &Board, content: Content) -> impl DoubleEndedIterator<Item = (Shape, u32)> + use<> {
    let (families, length, whole) = match board {
        &Board::Flat { short, long } => (short - u32::from(square_by_rule(board, content).is_some()), long, None),
        Board::Box(sides) => (0, 1, Some(Shape::Box(sides.clone()))),
        Board::Poset(poset) => (0, 1, Some(Shape::Poset(poset.fingerprint()))),
    };
    (1..=families).map(Shape::Family).chain(whole).map(move |shape| (shape, length))
}
