//! Asks the database about one position of `query`, and hands the answer on to be printed.

use super::{
    failure::Failure,
    output::Output,
    row::{Row, RowLayout},
};
use crate::{
    Database, Position,
    sources::{Effort, Question},
};

/// Prints the position's row, unless it takes more effort than this; returns whether it did.
pub fn print_answer(
    database: &Database,
    position: &Position,
    layout: &RowLayout,
    effort: Effort,
    out: &mut Output,
) -> Result<bool, Failure> {
    let question = Question::new(position, layout.detail, layout.moves, effort);
    let Some(answer) = database.answer(&question)? else {
        return match effort {
            Effort::Search => Err(database.unanswered(&question).into()),
            Effort::Recall => Ok(false),
        };
    };
    let depth = if layout.has_depth { database.depth(position) } else { None };
    Row { layout, answer, depth }.print(out)?;
    Ok(true)
}
