//! Asks the database about one position of `query`, and hands the answer on to be printed.

use super::{
    failure::Failure,
    output::Output,
    row::{Row, RowLayout},
};
use crate::{Database, Position, sources::Effort};

/// Prints the position's row, unless it takes more effort than this; returns whether it did.
pub fn print_answer(
    database: &Database,
    position: &Position,
    layout: &RowLayout,
    effort: Effort,
    out: &mut Output,
) -> Result<bool, Failure> {
    let Some(found) = layout.wanted.ask(database, position, effort)? else { return Ok(false) };
    Row { layout, found }.print(out)?;
    Ok(true)
}
