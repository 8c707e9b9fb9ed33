//! Answers one position from the first source that can: a table, a theorem, a bundled result or a search.

use super::Database;
use crate::{
    answer::{Analysis, Answer, Detail, Source, on_flat, on_full},
    error::{Error, ErrorKind, Result, refuse},
    position::{Board, Diagram, Kind, Move, Outcome, Position},
    store::{Scope, analyse_stored, grid_reader},
    theory::{FULL_EFFORT, Minimax, bundled, theorem},
};

/// A token game this small is answered by induction, though a theorem could.
const SMALL_GAME_EFFORT: usize = 50_000;
/// A bundled board with no more positions than this is searched too, for the values of its moves.
const SMALL_BOARD_POSITIONS: u128 = 10_000_000;

impl Database {
    /// Who wins. On a stored 2D board this is one table lookup.
    pub fn probe(&self, position: &Position) -> Result<Outcome> {
        if let Kind::Diagram(diagram) = &position.kind
            && let Some(is_loss) = self.ask_tables(|tables| grid_reader::is_loss(tables, diagram))?
        {
            return Ok(Outcome::loss_if(is_loss));
        }
        Ok(self.query(position, Detail::Outcome)?.outcome)
    }

    /// Every winning move, sorted; none if the position is a loss.
    pub fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        Ok(self.query(position, Detail::Outcome)?.winning_moves)
    }

    /// The Grundy value, with the poison alone as 0. On a stored 2D board this is one table lookup.
    pub fn grundy(&self, position: &Position) -> Result<u64> {
        if let Kind::Diagram(diagram) = &position.kind
            && let Some(value) = self.ask_tables(|tables| grid_reader::value(tables, diagram))?
        {
            return Ok(value.into());
        }
        self.first_answer(position, Detail::Grundy)?.grundy.ok_or_else(|| self.not_in_tables(position, Detail::Grundy))
    }

    /// The outcome, every winning move and, if asked, Grundy values.
    ///
    /// Fails with [`ErrorKind::NotInTables`] if nothing stored or bundled covers the position, no theorem does, and
    /// solving it in memory would take more than about two seconds.
    pub fn query(&self, position: &Position, detail: Detail) -> Result<Answer> {
        let answer = self.first_answer(position, detail)?;
        let fuller = if lacks_cheap_move_values(&answer) { self.analyse_by_search(position, detail)? } else { None };
        Ok(match fuller {
            Some(analysis) => analysis.into_answer(position, detail, answer.source),
            None => answer,
        })
    }

    /// The answer of [`Database::query`], unless that needs a search.
    #[cfg(feature = "server")]
    pub(crate) fn query_without_search(&self, position: &Position, detail: Detail) -> Result<Option<Answer>> {
        Ok(self.look_up(position, detail)?.filter(|answer| !lacks_cheap_move_values(answer)))
    }

    pub(super) fn first_answer(&self, position: &Position, detail: Detail) -> Result<Answer> {
        if let Some(answer) = self.look_up(position, detail)? {
            return Ok(answer);
        }
        let analysis = self.analyse_by_search(position, detail)?.ok_or_else(|| self.not_in_tables(position, detail))?;
        Ok(analysis.into_answer(position, detail, Source::Search))
    }

    fn look_up(&self, position: &Position, detail: Detail) -> Result<Option<Answer>> {
        let answer = |source| move |analysis: Analysis| analysis.into_answer(position, detail, source);
        let by_theorem = match &position.kind {
            Kind::Tokens(tokens) if detail == Detail::Grundy && tokens.passes != [0, 0] => {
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
                .filter(|known| detail == Detail::Outcome || known.grundy.is_some())
                .map(answer(Source::Theorem)),
        })
    }

    pub(super) fn analyse_by_search(&self, position: &Position, detail: Detail) -> Result<Option<Analysis>> {
        if matches!(position.kind, Kind::Nim(_) | Kind::Tokens(_)) {
            return Ok(Minimax::of(position, FULL_EFFORT).map(|minimax| minimax.into_analysis(detail)));
        }
        let search = |position: &Position| self.search.analyse(position, detail, &self.tuning);
        let shortened = |diagram: &Diagram| match detail {
            Detail::Outcome => diagram.with_first_row_capped().mirror().with_first_row_capped().mirror(),
            Detail::Grundy => diagram.clone(),
        };
        match position.flattened() {
            Some(_) => on_flat(position, |diagram| search(&Kind::Diagram(shortened(diagram)).into())),
            None => search(position),
        }
    }

    pub(super) fn not_in_tables(&self, position: &Position, detail: Detail) -> Error {
        match Board::around(position) {
            Ok(board) => self.advise_solving(&board, position, detail, Scope::EveryPosition),
            Err(_) => {
                let remedy = if detail == Detail::Grundy { "ask without Grundy values, or " } else { "" };
                Error::new(
                    ErrorKind::NotInTables,
                    format!("{position} is too large to answer in full; {remedy}choose a smaller game"),
                )
            }
        }
    }
}

fn lacks_cheap_move_values(answer: &Answer) -> bool {
    let positions = || Board::around(&answer.position).ok()?.exact_positions();
    answer.source == Source::Bundled
        && answer.detail == Detail::Grundy
        && positions().is_some_and(|positions| positions <= SMALL_BOARD_POSITIONS)
}
