//! What is asked about one position, and what may be spent on it.

use crate::{
    analysis::Analysis,
    answer::Detail,
    budget::Budget,
    error::{Result, refuse},
    position::{Kind, Position},
};

/// What is wanted of a position's moves.
#[derive(Clone, Copy, PartialEq)]
pub enum Moves {
    /// Only the position's own outcome or value.
    None,
    /// One move that wins, if any does, and all others that are known.
    One,
    /// All the moves that win.
    EveryWinning,
    /// The Grundy value that each move leads to.
    EveryValue,
}

impl Moves {
    pub(crate) fn one_if(is_enough: bool) -> Moves {
        if is_enough { Moves::One } else { Moves::EveryWinning }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Only what is stored, bundled, given by a formula or left by earlier searches.
    Recall,
    Search,
}

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub position: &'a Position,
    pub detail: Detail,
    pub moves: Moves,
    /// `None` if nothing may be searched.
    pub budget: Option<Budget>,
}

impl<'a> Question<'a> {
    /// Its time starts now.
    pub fn new(position: &'a Position, detail: Detail, moves: Moves, effort: Effort) -> Self {
        let budget = match effort {
            Effort::Recall => None,
            Effort::Search => Some(Budget::for_search()),
        };
        Question { position, detail, moves, budget }
    }

    pub(super) fn ensure_meaningful(&self) -> Result<()> {
        let position = self.position;
        let has_passes = matches!(&position.kind, Kind::Tokens(tokens) if tokens.passes != [0, 0]);
        if has_passes && self.detail.has_values() {
            refuse!("{position} has no Grundy value, since each player has passes of their own; ask without it");
        }
        Ok(())
    }

    pub(super) fn is_answered_by(&self, analysis: &Analysis) -> bool {
        if self.detail.has_values() && analysis.grundy.is_none() {
            return false;
        }
        match self.moves {
            Moves::None => true,
            Moves::One => analysis.is_complete || !analysis.winning_moves.is_empty(),
            Moves::EveryWinning => analysis.is_complete,
            Moves::EveryValue => analysis.move_values.is_some(),
        }
    }
}
