//! What one stored shape tells of the openings of full boards, apart from all else that is known.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::{
    analysis::Analysis,
    answer::{Detail, Opening, Source},
    database::Database,
    error::{Result, refuse},
    position::{Bites, Board, Move, Position, Shape},
    store::{Domain, Scope, Stored, survey_bites},
};

/// The number of sides and the ascending sides of each board on which a survey found a winning bite.
pub(super) fn boards_won(survey: &Stored) -> Result<BTreeSet<(usize, Vec<u32>)>> {
    let records = survey.summary()?.openings.iter().filter(|record| !record.sides.is_empty());
    Ok(records.map(|record| (record.sides.len(), record.sides.iter().copied().sorted().collect())).collect())
}

impl Database {
    /// The boards that a bite wins which leaves a position inside this stored shape.
    #[cfg(feature = "cli")]
    pub(crate) fn surveyed_openings(&self, position: &Position) -> Result<Vec<Opening>> {
        let Board::Shape(shape @ Shape::Cells(_)) = Board::inside(position)? else {
            refuse!("{position} is no bitten board or box, such as 30x31@3:3; leave out --shape");
        };
        let tables = self.tables.current()?;
        let domain = Domain::of_shape(&shape);
        let Some(survey) = tables.iter().find(|stored| stored.is_survey() && stored.key.domain == domain) else {
            return Err(self.advise_solving(position, Detail::Outcome, Scope::Openings));
        };
        let mut openings = Vec::new();
        for (_, sides) in boards_won(survey)? {
            let mut bites = Bites::new(&sides);
            survey_bites(survey, &mut bites)?;
            let moves = bites.winning().iter().map(|cell| Move::from_cell(cell)).collect();
            let answer = Analysis::of_winning_moves(moves, None).into_answer(
                &Position::full(&sides),
                Detail::Outcome,
                Source::Table,
            );
            openings.push(Opening { complete: Some(bites.is_complete()), ..Opening::of(sides, answer) });
        }
        Ok(openings)
    }
}
