//! Answers one position from the first source that can: a table, a theorem, a bundled result or a search.

use super::{Database, Effort};
use crate::{
    answer::{Analysis, Answer, Detail, Evaluation, Source, on_flat, on_full},
    error::{Result, refuse},
    position::{Board, Kind, Move, Outcome, Position, excerpt, joined},
    store::{Tables, analyse_stored, probe_stored, value_elsewhere},
    theory::{Minimax, Period, Tails, bundled, theorem},
};

/// A token game this small is answered by induction, though a theorem could.
const SMALL_GAME_EFFORT: usize = 50_000;
/// A bundled board with no more positions than this is searched too, for the values of its moves.
const SMALL_BOARD_POSITIONS: f64 = 1e7;
/// So are these larger ones, whose move values a released version gave.
const SEARCHED_BOARDS: [[u32; 2]; 2] = [[10, 19], [11, 19]];

impl Database {
    /// Who wins. On a stored position this is one table lookup.
    pub fn probe(&self, position: &Position) -> Result<Outcome> {
        match self.ask_tables(|tables| probe_stored(tables, position, Detail::Outcome))? {
            Some((is_loss, _)) => Ok(Outcome::loss_if(is_loss)),
            None => Ok(self.query(position, Detail::Outcome)?.outcome),
        }
    }

    /// What [`Database::query`] says of the position itself, without its moves. On a stored position this is one
    /// table lookup.
    pub fn evaluate(&self, position: &Position, detail: Detail) -> Result<Evaluation> {
        self.evaluate_with(position, detail, Effort::Solve)?.ok_or_else(|| self.not_in_tables(position, detail))
    }

    /// `None` if that effort does not answer it.
    pub(crate) fn evaluate_with(
        &self,
        position: &Position,
        detail: Detail,
        effort: Effort,
    ) -> Result<Option<Evaluation>> {
        let probe = |tables: &Tables| {
            let Some((is_loss, grundy)) = probe_stored(tables, position, detail)? else { return Ok(None) };
            Ok(Some((
                is_loss,
                grundy.map_or_else(|| value_elsewhere(tables, position), |value| Ok(Some(value.into())))?,
            )))
        };
        Ok(match self.ask_tables(probe)? {
            Some((is_loss, grundy)) => {
                Some(Evaluation { outcome: Outcome::loss_if(is_loss), grundy, source: Source::Table })
            }
            None => self.first_answer(position, detail, effort)?.map(|answer| answer.evaluation()),
        })
    }

    /// Every winning move, sorted; none if the position is a loss.
    pub fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        Ok(self.query(position, Detail::Outcome)?.winning_moves)
    }

    /// The Grundy value, with the poison alone as 0. On a stored position this is one table lookup.
    pub fn grundy(&self, position: &Position) -> Result<u64> {
        self.evaluate(position, Detail::Grundy)?.grundy.ok_or_else(|| self.not_in_tables(position, Detail::Grundy))
    }

    /// The outcome, every winning move and, if asked, Grundy values.
    ///
    /// Fails with [`ErrorKind::NotInTables`](crate::ErrorKind::NotInTables) if nothing stored or bundled covers the
    /// position, no theorem does, and solving it in memory would take more than about two seconds.
    pub fn query(&self, position: &Position, detail: Detail) -> Result<Answer> {
        self.query_with(position, detail, Effort::Solve)?.ok_or_else(|| self.not_in_tables(position, detail))
    }

    /// The answer of [`Database::query`], unless it takes more effort than this.
    pub(crate) fn query_with(&self, position: &Position, detail: Detail, effort: Effort) -> Result<Option<Answer>> {
        let Some(answer) = self.first_answer(position, detail, effort)? else { return Ok(None) };
        if !detail.has_values()
            || answer.move_values.is_some()
            || !matches!(answer.source, Source::Table | Source::Bundled)
        {
            return Ok(Some(answer));
        }
        // A record of openings has no values for single moves, and must not hide a source that has them.
        let board = Board::around(position)?;
        let is_large = bundled::opening(&board, detail).is_some()
            && board.least_positions() > SMALL_BOARD_POSITIONS
            && !SEARCHED_BOARDS.iter().any(|sides| board.sides() == sides);
        let fuller = match on_flat(position, |diagram| Ok(theorem::diagram(diagram, detail)))? {
            None if !is_large => match (self.search(position, detail, effort)?, effort) {
                (None, Effort::Recall) => return Ok(None),
                (found, _) => found.map(|(analysis, _)| analysis),
            },
            by_theorem => by_theorem,
        };
        Ok(Some(fuller.map_or(answer.clone(), |analysis| analysis.into_answer(position, detail, answer.source))))
    }

    pub(super) fn first_answer(&self, position: &Position, detail: Detail, effort: Effort) -> Result<Option<Answer>> {
        if let Some(answer) = self.look_up(position, detail)? {
            return Ok(Some(answer));
        }
        Ok(self
            .search(position, detail, effort)?
            .map(|(analysis, source)| analysis.into_answer(position, detail, source)))
    }

    pub(super) fn search(
        &self,
        position: &Position,
        detail: Detail,
        effort: Effort,
    ) -> Result<Option<(Analysis, Source)>> {
        self.memory.attempt(detail, effort, &self.tuning).analyse(position)
    }

    /// The losses over these lower rows, for first and second rows of any length. The rows are those from the third
    /// on. A period is proved by a repeated state, which for one row of 10,000 takes some seconds.
    pub fn period(&self, tail: &[u32]) -> Result<Period> {
        solve_tails(tail).map(|(tails, tail)| tails.period(&tail))
    }

    /// Like [`Database::period`] for every tail inside this one, in lexicographic order, at no greater cost.
    pub fn periods(&self, tail: &[u32]) -> Result<Vec<Period>> {
        solve_tails(tail).map(|(tails, _)| tails.periods())
    }

    fn look_up(&self, position: &Position, detail: Detail) -> Result<Option<Answer>> {
        let answer = |source| move |analysis: Analysis| analysis.into_answer(position, detail, source);
        let by_theorem = match &position.kind {
            Kind::Tokens(tokens) if detail.has_values() && tokens.passes != [0, 0] => {
                refuse!("{position} has no Grundy value, since each player has passes of their own; ask without it")
            }
            Kind::Tokens(tokens) => theorem::tokens(tokens),
            Kind::Nim(nim) => Some(theorem::nim(nim)),
            _ => {
                return Ok(match self.ask_tables(|tables| analyse_stored(tables, position, detail))? {
                    Some(analysis) => Some(answer(Source::Table)(analysis)),
                    None => on_flat(position, |diagram| Ok(theorem::diagram(diagram, detail)))?
                        .map(answer(Source::Theorem))
                        .or(on_full(position, |board| Ok(bundled::opening(board, detail)))?
                            .map(answer(Source::Bundled))),
                });
            }
        };
        Ok(match Minimax::of(position, SMALL_GAME_EFFORT) {
            Some(minimax) => Some(answer(Source::Search)(minimax.into_analysis(detail))),
            None => by_theorem
                .filter(|known| Detail::Outcome.tells(detail) || known.grundy.is_some())
                .map(answer(Source::Theorem)),
        })
    }
}

/// Also returns the tail without its zeros.
fn solve_tails(tail: &[u32]) -> Result<(Tails, Vec<u32>)> {
    const MOST_EFFORT: f64 = 1e10;
    if tail.iter().any(|&length| length > 0) {
        Position::from_rows(tail.iter().copied())?;
    }
    let tail: Vec<u32> = tail.iter().copied().filter(|&length| length > 0).collect();
    if Tails::effort(&tail) > MOST_EFFORT {
        refuse!(
            "too many tails lie inside {}; choose fewer or shorter rows, such as one of up to 30000",
            excerpt(&joined(&tail, ","))
        );
    }
    Ok((Tails::solve(&tail, &|| Ok(()))?, tail))
}
