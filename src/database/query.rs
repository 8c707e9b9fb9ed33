//! Puts a question about one position to the sources.

use super::Database;
use crate::{
    answer::{Answer, Detail, Evaluation, Source},
    error::Result,
    position::{Board, Move, Outcome, Position},
    sources::{self, Effort, Finding, Moves, Question},
    store::probe_stored,
    theory::bundled,
};

/// A bundled answer should come at once, and the Grundy values of this many positions take a fifth of a second.
const MOST_POSITIONS_BEHIND_RECORD: f64 = 1e7;

/// What to ask. The default is the outcome and every winning move.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct QueryOptions {
    detail: Detail,
    any: bool,
}

impl QueryOptions {
    /// With [`Detail::Grundy`], the value of the position and of each move too.
    pub fn detail(self, detail: Detail) -> Self {
        QueryOptions { detail, ..self }
    }

    /// One winning move is enough, and [`Answer::is_complete`] says whether there may be others. On a full board that
    /// nothing covers, the thin bites that fit in a search are tried.
    pub fn any(self, any: bool) -> Self {
        QueryOptions { any, ..self }
    }
}

impl From<Detail> for QueryOptions {
    fn from(detail: Detail) -> Self {
        QueryOptions::default().detail(detail)
    }
}

impl Database {
    /// Who wins. On a stored position this is one table lookup.
    ///
    /// ```
    /// # use chompdb::{Database, Outcome};
    /// assert_eq!(Database::without_tables()?.probe(&"5,3,2".parse()?)?, Outcome::Loss);
    /// # Ok::<(), chompdb::Error>(())
    /// ```
    pub fn probe(&self, position: &Position) -> Result<Outcome> {
        // The tables come first anyway, and a probe is short enough to feel the making of a question.
        if let Some(probe) = self.tables.ask(|tables| probe_stored(tables, position, Detail::Outcome))? {
            return Ok(probe.outcome);
        }
        Ok(self.evaluate(position, Detail::Outcome)?.outcome)
    }

    /// What [`Database::query`] says of the position itself, without its moves. On a stored position this is one
    /// table lookup.
    pub fn evaluate(&self, position: &Position, detail: Detail) -> Result<Evaluation> {
        let question = Question::new(position, detail, Moves::None, Effort::Search);
        let Some(finding) = self.consult(&question)? else { return Err(self.unanswered(&question)) };
        Ok(finding.analysis.evaluation(detail, finding.source))
    }

    /// Every winning move, sorted; none if the position is a loss.
    pub fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        Ok(self.query(position, Detail::Outcome)?.winning_moves)
    }

    /// The Grundy value, with the poison alone as 0. On a stored position this is one table lookup.
    pub fn grundy(&self, position: &Position) -> Result<u64> {
        let evaluation = self.evaluate(position, Detail::Grundy)?;
        evaluation.grundy.ok_or_else(|| self.not_in_tables(position, Detail::Grundy))
    }

    /// The outcome, every winning move and, if asked, Grundy values.
    ///
    /// Fails with [`ErrorKind::NotInTables`](crate::ErrorKind::NotInTables) if nothing stored or bundled covers the
    /// position, no theorem does, and solving it in memory would take more than about two seconds.
    ///
    /// ```
    /// # use chompdb::{Database, Detail, Move, QueryOptions};
    /// let database = Database::without_tables()?;
    /// assert_eq!(database.query(&"2x3".parse()?, Detail::Grundy)?.grundy, Some(4));
    ///
    /// let answer = database.query(&"30x31".parse()?, QueryOptions::default().any(true))?;
    /// assert_eq!((answer.is_complete(), answer.winning_moves), (false, vec![Move::Cell(vec![3, 3])]));
    /// # Ok::<(), chompdb::Error>(())
    /// ```
    pub fn query(&self, position: &Position, options: impl Into<QueryOptions>) -> Result<Answer> {
        let QueryOptions { detail, any } = options.into();
        let question = Question::new(position, detail, Moves::one_if(any), Effort::Search);
        self.answer(&question)?.ok_or_else(|| self.unanswered(&question))
    }

    /// Every winning move if those can be had, and otherwise some.
    pub(crate) fn query_best_known(&self, position: &Position) -> Result<Answer> {
        match self.answer(&Question::new(position, Detail::Outcome, Moves::EveryWinning, Effort::Search))? {
            Some(answer) => Ok(answer),
            None => self.query(position, QueryOptions::default().any(true)),
        }
    }

    /// `None` if that takes more than the question may spend.
    pub(crate) fn answer(&self, question: &Question) -> Result<Option<Answer>> {
        let Some(mut finding) = self.consult(question)? else { return Ok(None) };
        if may_gain_move_values(question, &finding)? {
            match self.consult(&Question { moves: Moves::EveryValue, ..*question })? {
                Some(fuller) => finding.analysis = fuller.analysis,
                // A search would tell more, and an answer must not depend on the effort.
                None if question.budget.is_none() => return Ok(None),
                None => {}
            }
        }
        let complete = (question.moves == Moves::One).then_some(finding.analysis.is_complete);
        Ok(Some(Answer { complete, ..finding.into_answer(question.position, question.detail) }))
    }

    pub(super) fn consult(&self, question: &Question) -> Result<Option<Finding>> {
        sources::consult(question, &self.means())
    }
}

/// A record of openings may lack the values of single moves, and must not hide a source that has them.
fn may_gain_move_values(question: &Question, finding: &Finding) -> Result<bool> {
    let wants_them = question.detail.has_values() && question.moves != Moves::None;
    let is_record = matches!(finding.source, Source::Table | Source::Bundled);
    if !wants_them || !is_record || finding.analysis.move_values.is_some() {
        return Ok(false);
    }
    let board = Board::around(question.position)?;
    if board.least_positions() <= MOST_POSITIONS_BEHIND_RECORD || board.sides()[0] <= 2 && board.sides().len() == 2 {
        return Ok(true);
    }
    Ok(bundled::opening(&board, question.detail).is_none_or(|record| record.move_values.is_some()))
}
