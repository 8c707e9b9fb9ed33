//! Lists of openings in which one winning move is enough for a board.

use std::collections::BTreeSet;

use itertools::{EitherOrBoth, Itertools};

use super::{Openings, openings::ascending_sides};
use crate::{
    answer::{Answer, Detail, Opening},
    database::Database,
    error::{ErrorKind, Result, refuse},
    position::{Position, boards_inside},
    sources::{self, Effort, Moves, Question},
    store::Stored,
    theory::bundled,
};

/// Each board takes some microseconds, even if nothing is known of it.
const MOST_BOARDS: f64 = 1e8;

impl Database {
    /// Like [`Database::openings`], but it also has the boards of which only some winning moves are known, and
    /// leaves out those with none. [`Opening::is_complete`] tells the first kind.
    pub fn openings_any(&self, board: &Position, detail: Detail) -> Result<Openings<'_>> {
        Ok(Openings(Box::new(self.openings_or_gaps(board, detail)?.filter_map(Result::transpose))))
    }

    /// `None` stands for a board of which no winning move is known.
    pub(crate) fn openings_or_gaps(
        &self,
        board: &Position,
        detail: Detail,
    ) -> Result<Box<dyn Iterator<Item = Result<Option<Opening>>> + Send + '_>> {
        match self.openings(board, detail) {
            Ok(openings) => return Ok(Box::new(openings.map_ok(|opening| Some(marked_complete(opening))))),
            Err(error) if error.kind() == ErrorKind::NotInTables => {}
            Err(error) => return Err(error),
        }
        let sides = ascending_sides(board)?;
        if sides.iter().map(|&side| f64::from(side)).product::<f64>() > MOST_BOARDS {
            refuse!("too many boards lie inside {board}; choose a smaller one, or list only the known boards");
        }
        Ok(Box::new(boards_inside(&sides).map(move |sides| self.known_opening_of(sides, detail))))
    }

    /// Like [`Database::known_openings`], with the boards of which only some winning moves are known.
    pub fn known_openings_any(&self, detail: Detail, min_moves: usize) -> Result<Openings<'_>> {
        let mut surveyed = BTreeSet::new();
        if !detail.has_values() {
            surveyed.extend(bundled::hunted_boards(min_moves).map(|sides| (sides.len(), sides)));
        }
        for stored in self.tables.current()?.iter().filter(|stored| stored.is_survey() && !detail.has_values()) {
            surveyed.extend(boards_won(stored)?);
        }
        let merged =
            self.known_openings(detail, min_moves)?.merge_join_by(surveyed, |known, (dimensions, sides)| match known {
                Ok(Opening { board, .. }) => (board.len(), board).cmp(&(*dimensions, sides)),
                Err(_) => std::cmp::Ordering::Less,
            });
        let openings = merged.filter_map(move |board| match board {
            EitherOrBoth::Left(known) | EitherOrBoth::Both(known, _) => Some(known.map(marked_complete)),
            EitherOrBoth::Right((_, sides)) => self.known_opening_of(sides, detail).transpose(),
        });
        Ok(Openings(Box::new(openings)).with_min_moves(min_moves))
    }

    fn known_opening_of(&self, sides: Vec<u32>, detail: Detail) -> Result<Option<Opening>> {
        let answer = self.known_opening(&Position::full(&sides), detail)?;
        Ok(answer.map(|answer| Opening::of(sides, answer)))
    }

    /// What is known of a full board without a search.
    pub(crate) fn known_opening(&self, board: &Position, detail: Detail) -> Result<Option<Answer>> {
        let mut finding = self.consult(&Question::new(board, detail, Moves::One, Effort::Recall))?;
        if finding.is_none() && !detail.has_values() {
            finding = sources::known_moves(board, &self.means())?;
        }
        Ok(finding.map(|finding| {
            let complete = Some(finding.analysis.is_complete);
            Answer { complete, ..finding.analysis.into_answer(board, detail, finding.source) }
        }))
    }
}

fn marked_complete(opening: Opening) -> Opening {
    Opening { complete: Some(true), ..opening }
}

/// The number of sides and the ascending sides of each board on which a survey found a winning bite.
pub(super) fn boards_won(survey: &Stored) -> Result<BTreeSet<(usize, Vec<u32>)>> {
    let records = survey.summary()?.openings.iter().filter(|record| !record.sides.is_empty());
    Ok(records.map(|record| (record.sides.len(), record.sides.iter().copied().sorted().collect())).collect())
}
