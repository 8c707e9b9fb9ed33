//! What the program, the server and the Python module have in common.

#[cfg(feature = "cli")]
pub mod findings;
mod home;
pub mod picture;
#[cfg(feature = "cli")]
pub mod rules;

pub use self::home::DefaultDirectory;
use crate::{Answer, Database, Detail, Move, Position, Result, error::refuse, sources::by_openings};

/// The order in which a person reads and writes the coordinates of a 2D cell.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Axes {
    #[default]
    RowColumn,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program offers it"))]
    ColumnRow,
}

impl Axes {
    /// Turns a move into this order, or back.
    pub fn apply(self, choice: &Move) -> Move {
        match self {
            Axes::RowColumn => choice.clone(),
            Axes::ColumnRow => choice.transposed(),
        }
    }
}

/// The row lengths that `period` takes; `0` is none.
pub fn parse_tail(text: &str) -> Result<Vec<u32>> {
    const MOST_ROWS: usize = 100_000;
    if text.trim() == "0" {
        return Ok(Vec::new());
    }
    let position: Position = text.parse()?;
    let rows: Vec<u32> = position.rows().into_iter().flatten().take(MOST_ROWS + 1).collect();
    if !(1..=MOST_ROWS).contains(&rows.len()) {
        refuse!("a tail is a few row lengths; write it like 120 or 6,3");
    }
    Ok(rows)
}

/// What is reported of a position that has been solved. A full board's record spares a probe for each of its moves.
pub fn solved_answer(database: &Database, position: &Position, detail: Detail) -> Result<Answer> {
    let recorded = by_openings(position, detail, &*database.tables.current()?)?;
    match recorded.filter(|finding| position.is_full_board() && finding.analysis.is_complete) {
        Some(finding) => Ok(finding.into_answer(position, detail)),
        None => database.query(position, detail),
    }
}

/// Whether a question has failed only since no opening of this full board is known, so that its bites can be shown.
#[cfg(feature = "cli")]
pub fn is_open_board(position: &Position, error: &crate::Error) -> bool {
    let cells: f64 = position.sides().into_iter().map(f64::from).product();
    error.kind() == crate::ErrorKind::NotInTables && position.is_full_board() && cells <= crate::database::MOST_BITES
}

/// `None` where the only trouble is that the answer is not known.
#[cfg(feature = "cli")]
pub fn unless_unknown<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == crate::ErrorKind::NotInTables => Ok(None),
        other => other.map(Some),
    }
}
