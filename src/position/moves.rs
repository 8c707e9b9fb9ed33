use std::fmt;

use serde::{Serialize, Serializer};
use smallvec::SmallVec;

use super::joined;
use crate::error::Result;

/// Coordinates counted from 0, so the poison is all zeros.
pub type Cell = SmallVec<[u32; 4]>;

/// Who wins with best play, seen by the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The player to move wins: an N-position.
    Win,
    /// The player to move loses: a P-position.
    Loss,
}

impl Outcome {
    pub(crate) fn loss_if(is_loss: bool) -> Outcome {
        if is_loss { Outcome::Loss } else { Outcome::Win }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Outcome::Win => "win",
            Outcome::Loss => "loss",
        })
    }
}

/// One move. Coordinates, members and heaps count from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Move {
    /// Bite the cell at (row, column), or at (i, j, k, …) in a box.
    Cell(Vec<u32>),
    /// Name this divisor.
    Divisor(u64),
    /// Name the subset with these members, ascending.
    Subset(Vec<u32>),
    /// Name this element of a poset file.
    Element(String),
    /// Take stones from a Nim heap.
    Stones {
        /// Which heap.
        heap: u32,
        /// How many stones.
        count: u64,
    },
    /// Take this many tokens.
    Take(u64),
    /// Spend a pass.
    Pass,
}

impl Move {
    pub(crate) fn from_cell(cell: &[u32]) -> Move {
        Move::Cell(cell.iter().map(|x| x + 1).collect())
    }

    pub(crate) fn to_cell(&self) -> Option<Cell> {
        let Move::Cell(coordinates) = self else { return None };
        coordinates.iter().map(|x| x.checked_sub(1)).collect()
    }

    /// The form that follows `@` in a position, and stands in CSV.
    pub(crate) fn compact(&self) -> String {
        match self {
            Move::Cell(numbers) | Move::Subset(numbers) => joined(numbers, ":"),
            Move::Stones { heap, count } => format!("{heap}:{count}"),
            other => other.to_string(),
        }
    }

    /// Swaps the row and column of a 2D cell.
    pub(crate) fn transposed(&self) -> Move {
        match self {
            Move::Cell(cell) if cell.len() == 2 => Move::Cell(vec![cell[1], cell[0]]),
            other => other.clone(),
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Cell(cell) => write!(f, "({})", joined(cell, ",")),
            Move::Subset(members) => write!(f, "{{{}}}", joined(members, ",")),
            Move::Divisor(number) | Move::Take(number) => write!(f, "{number}"),
            Move::Element(name) => f.write_str(name),
            Move::Stones { heap, count } => write!(f, "({heap},{count})"),
            Move::Pass => f.write_str("pass"),
        }
    }
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Move::Cell(numbers) | Move::Subset(numbers) => numbers.serialize(serializer),
            Move::Divisor(number) | Move::Take(number) => number.serialize(serializer),
            Move::Element(name) => name.serialize(serializer),
            Move::Stones { heap, count } => (heap, count).serialize(serializer),
            Move::Pass => "pass".serialize(serializer),
        }
    }
}

pub fn is_printable(c: char) -> bool {
    !c.is_control() && !matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Spells out the characters that would steer a terminal, reorder its text or break XML.
pub fn printable(text: &str) -> String {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return text.to_owned();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_printable(c) {
            shown.push(c);
        } else {
            shown.extend(c.escape_default());
        }
    }
    shown
}
