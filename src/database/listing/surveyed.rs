//! What one stored shape tells of the openings of full boards, apart from all else that is known.

use super::partial_openings::boards_won;
use crate::{
    analysis::Analysis,
    answer::{Detail, Opening, Source},
    database::Database,
    error::{Result, refuse},
    position::{Bites, Board, Move, Position, Shape},
    store::{Domain, Scope, survey_bites},
};

impl Database {
    /// The boards that a bite wins which leaves a position inside this stored shape.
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
