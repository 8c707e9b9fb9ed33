//! What is known of the first moves of a full board. That also decides the positions one bite away.

use super::{Means, Oracle, Question};
use crate::{
    analysis::Analysis,
    answer::{Detail, Source},
    error::Result,
    position::{Bites, Board, Cell, Move, Outcome, Position, Solid, reaches},
    store::{Tables, stored_opening, survey_bites},
    theory::{bundled, theorem},
};

pub enum Openings {
    Stored,
    Bundled,
    /// The theorem on hooks.
    Hooks,
}

impl Oracle for Openings {
    fn source(&self) -> Source {
        match self {
            Openings::Stored => Source::Table,
            Openings::Bundled => Source::Bundled,
            Openings::Hooks => Source::Theorem,
        }
    }

    fn ask(&self, question: &Question, means: &Means) -> Result<Option<Analysis>> {
        // A quick search goes first, and an answer must not depend on the effort.
        if question.budget.is_none() || question.detail.has_values() {
            return Ok(None);
        }
        self.analyse(question.position, means)
    }
}

impl Openings {
    pub const ALL: [Openings; 3] = [Openings::Stored, Openings::Bundled, Openings::Hooks];

    pub fn analyse(&self, position: &Position, means: &Means) -> Result<Option<Analysis>> {
        let Some(solid) = position.as_solid().filter(|solid| solid.bites().len() <= 1 && solid.long_axes().len() > 1)
        else {
            return Ok(None);
        };
        let board = Board::with_sides(solid.sides());
        let stored = || means.tables.ask(|tables| stored_bites(&board, tables));
        let own = match self {
            Openings::Stored => stored()?,
            Openings::Bundled => bundled::bites(&board),
            Openings::Hooks => Some(Bites::new(&board.sides())),
        };
        let Some(mut bites) = own.filter(|bites| decide(&solid, bites).is_some()) else { return Ok(None) };
        // The source is the one that decides the outcome, and the answer has every move that is known.
        let other = match self {
            Openings::Stored => bundled::bites(&board),
            Openings::Bundled if !bites.is_complete() => stored()?,
            _ => None,
        };
        if let Some(other) = other {
            bites.merge(&other);
        }
        Ok(decide(&solid, &bites))
    }
}

/// `None` if no table speaks of the board.
fn stored_bites(board: &Board, tables: &Tables) -> Result<Option<Bites>> {
    if let Some(opening) = stored_opening(tables, board, Detail::Outcome)? {
        return Ok(Some(Bites::complete(&board.sides(), &opening.winning_moves)));
    }
    let mut bites = Bites::new(&board.sides());
    let mut is_surveyed = false;
    for stored in tables.iter() {
        is_surveyed |= stored.surveys(&bites);
        survey_bites(stored, &mut bites)?;
    }
    Ok(is_surveyed.then_some(bites))
}

/// All that is known without a search, of a board with at least two rows.
pub fn known_bites(board: &Board, tables: &Tables) -> Result<Bites> {
    if let Some(opening) = theorem::opening(board) {
        return Ok(Bites::complete(&board.sides(), &opening.winning_moves));
    }
    let mut bites = bundled::bites(board).unwrap_or_else(|| Bites::new(&board.sides()));
    if !bites.is_complete()
        && let Some(stored) = stored_bites(board, tables)?
    {
        bites.merge(&stored);
    }
    Ok(bites)
}

/// For the full board, or what one bite leaves of it.
pub fn decide(solid: &Solid, bites: &Bites) -> Option<Analysis> {
    let mut winning = bites.winning().to_vec();
    let mut is_complete = bites.is_complete();
    if let [bite] = solid.bites() {
        let bite: Cell = solid.long_axes().into_iter().map(|axis| bite[axis]).collect();
        if bites.wins(&bite)? {
            return Some(Analysis::of_winning_moves(Vec::new(), None));
        }
        // A winning opening that takes the bitten cell too leaves the same loss here.
        winning.retain(|opening| reaches(&bite, opening));
        is_complete = false;
    } else if winning.is_empty() {
        return None;
    }
    let winning_moves = winning.iter().map(|cell| Move::from_cell(cell)).collect();
    Some(Analysis { winning_moves, is_complete, ..Analysis::of_outcome(Outcome::Win, None) }.on_long_axes_of(solid))
}
