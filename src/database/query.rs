//! Answers one position from the first source that can: a table, a theorem, a bundled result or a search.

use super::{
    Answer, Database, Detail, Source,
    answer::Analysis,
    bundled, grid_reader,
    induction::{FULL_EFFORT, Induced},
    key::Shape,
    space_reader::Ideal,
    tables::{Holding, Tables},
    theorem,
};
use crate::{
    error::{Error, ErrorKind, Result, refuse},
    position::{Board, Diagram, Kind, Move, Outcome, Position},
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
        Ok(match Induced::of(position, SMALL_GAME_EFFORT) {
            Some(induced) => Some(answer(Source::Search)(induced.into_analysis(detail))),
            None => by_theorem
                .filter(|known| detail == Detail::Outcome || known.grundy.is_some())
                .map(answer(Source::Theorem)),
        })
    }

    pub(super) fn analyse_by_search(&self, position: &Position, detail: Detail) -> Result<Option<Analysis>> {
        if matches!(position.kind, Kind::Nim(_) | Kind::Tokens(_)) {
            return Ok(Induced::of(position, FULL_EFFORT).map(|induced| induced.into_analysis(detail)));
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
            Ok(board) => self.advise_solving(&board, position, detail, Holding::EveryPosition),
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

/// What `tables` know of a Chomp position.
pub fn analyse_stored(tables: &Tables, position: &Position, detail: Detail) -> Result<Option<Analysis>> {
    if let Some(analysis) = on_flat(position, |diagram| grid_reader::analyse(tables, diagram, detail))? {
        return Ok(Some(analysis));
    }
    if let Some(stored) = tables.enclosing(&Board::around(position)?, detail)
        && let Some(ideal) = Ideal::of(position)
    {
        return ideal.analyse(stored.space()?, &stored.table, detail);
    }
    on_full(position, |board| stored_opening(tables, board, detail))
}

/// The answer that a table's summary has for a full board, on its ascending sides.
pub fn stored_opening(tables: &Tables, board: &Board, detail: Detail) -> Result<Option<Analysis>> {
    let family = |width, height| tables.find(&Shape::Family(width), height, detail, Holding::Openings);
    let (stored, mut sides) = match *board {
        Board::Flat { short, long } if family(short, long).is_some() => (family(short, long), board.sides()),
        Board::Flat { short, long }
            if short == long && detail == Detail::Outcome && family(short - 1, long).is_some() =>
        {
            return Ok(Some(Analysis::of_winning_moves(vec![Move::from_cell(&[1, 1])], None)));
        }
        _ => (tables.find_box(board, detail, Holding::Openings), board.sides()),
    };
    let Some(stored) = stored else { return Ok(None) };
    let padding = if let Shape::Box(outer) = &stored.key.shape { outer.len() - sides.len() } else { 0 };
    sides.splice(0..0, std::iter::repeat_n(1, padding));
    let is_inside = |cell: &Vec<u32>| cell.len() == sides.len() && cell.iter().zip(&sides).all(|(x, side)| x < side);
    let opening = stored.summary()?.opening(&sides).filter(|opening| opening.cells.iter().all(is_inside));
    let opening = opening.ok_or_else(|| stored.inconsistent("its summary lacks a board"))?;
    let moves = opening.cells.iter().map(|cell| Move::from_cell(&cell[padding..])).collect();
    Ok(Some(Analysis::of_winning_moves(moves, opening.grundy.map(u64::from))))
}

/// Applies `analyse` to the diagram of a flat position, and names the moves as the position does.
fn on_flat(
    position: &Position,
    analyse: impl FnOnce(&Diagram) -> Result<Option<Analysis>>,
) -> Result<Option<Analysis>> {
    match &position.kind {
        Kind::Diagram(diagram) => analyse(diagram),
        Kind::Solid(solid) => {
            Ok(solid.flatten().map_or(Ok(None), |diagram| analyse(&diagram))?.map(|found| found.on_long_axes_of(solid)))
        }
        _ => Ok(None),
    }
}

/// Applies `analyse` to a position that is a full board, and names the moves as the position does.
pub fn on_full(
    position: &Position,
    analyse: impl FnOnce(&Board) -> Result<Option<Analysis>>,
) -> Result<Option<Analysis>> {
    let Some(solid) = position.as_solid().filter(|solid| solid.is_full()) else { return Ok(None) };
    Ok(analyse(&Board::with_sides(solid.sides()))?.map(|found| found.on_long_axes_of(&solid)))
}
