//! Backward induction, for the token games.

use super::{Finding, Means, Oracle, Question};
use crate::{
    answer::Source,
    budget::Budget,
    error::Result,
    theory::{FULL_EFFORT, Minimax},
};

/// The moves that can be followed in a few milliseconds.
const SMALL_GAME_EFFORT: usize = 50_000;

pub enum Induction {
    /// These cost next to nothing, and unlike a theorem they get the value of every move.
    SmallGames,
    LargeGames,
}

impl Oracle for Induction {
    fn is_search(&self) -> bool {
        true
    }

    fn ask(&self, question: &Question, _: &Means) -> Result<Option<Finding>> {
        let minimax = match (self, question.budget) {
            (Induction::SmallGames, _) => Minimax::of(question.position, SMALL_GAME_EFFORT, Budget::UNLIMITED),
            (Induction::LargeGames, Some(budget)) => Minimax::of(question.position, FULL_EFFORT, budget),
            (Induction::LargeGames, None) => None,
        };
        Ok(Finding::of(minimax.map(|minimax| minimax.into_analysis(question.detail)), Source::Search))
    }
}
