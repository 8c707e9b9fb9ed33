//! The one path from a question to its answer: each source is asked in turn, and the first that can answer does.

pub mod in_memory;
mod kept;
mod minimax;
mod openings;
mod parts;
mod periods;
mod question;
mod records;
mod tables;
mod theorems;
mod thin_bites;

#[cfg(feature = "cli")]
pub use self::openings::known_bites;
use self::{
    in_memory::InMemory, minimax::Induction, openings::Openings, parts::ByParts, periods::Periods, records::Records,
    tables::StoredTables, theorems::Theorems, thin_bites::ThinBites,
};
pub use self::{
    kept::Kept,
    question::{Effort, Moves, Question},
};
use crate::{analysis::Analysis, answer::Source, error::Result, kernel::Tuning, position::Position, store::LiveTables};

/// Cheapest first. Some come twice, since a quick try may spare the slow ones after it.
const ORDER: &[&dyn Oracle] = &[
    &StoredTables,
    &Induction::SmallGames,
    &Theorems,
    &Records,
    &Periods::LongRows,
    &Induction::LargeGames,
    &InMemory::Quick,
    &Openings::Stored,
    &Openings::Bundled,
    &Openings::Hooks,
    &ByParts::Quick,
    &InMemory::Thorough,
    &ByParts::Thorough,
    &Periods::AnyRows,
    &ThinBites,
];

/// One source of answers.
trait Oracle {
    /// What its answers name as their source.
    fn source(&self) -> Source;

    /// Whether it works out every position inside the one that is asked about.
    #[cfg(feature = "cli")]
    fn is_search(&self) -> bool {
        self.source() == Source::Search
    }

    /// What it can tell within the question's budget, which may be less than the question wants.
    fn ask(&self, question: &Question, means: &Means) -> Result<Option<Analysis>>;
}

/// What the sources work with.
#[derive(Clone, Copy)]
pub struct Means<'a> {
    pub tables: &'a LiveTables,
    pub kept: &'a Kept,
    pub tuning: &'a Tuning,
}

pub struct Finding {
    pub analysis: Analysis,
    pub source: Source,
}

/// `None` if no source tells all that the question wants.
pub fn consult(question: &Question, means: &Means) -> Result<Option<Finding>> {
    question.ensure_meaningful()?;
    for oracle in ORDER {
        if let Some(analysis) = oracle.ask(question, means)?
            && question.is_answered_by(&analysis)
        {
            return Ok(Some(Finding { analysis, source: oracle.source() }));
        }
    }
    Ok(None)
}

/// The winning moves that records of openings know, which may not be all; `None` if they know none.
pub fn known_moves(position: &Position, means: &Means) -> Result<Option<Finding>> {
    for openings in Openings::ALL {
        if let Some(analysis) = openings.analyse(position, means)?
            && !analysis.winning_moves.is_empty()
        {
            return Ok(Some(Finding { analysis, source: openings.source() }));
        }
    }
    Ok(None)
}

/// Whether a search answers the question, and so every question about a position inside this one.
#[cfg(feature = "cli")]
pub fn can_search(question: &Question, means: &Means) -> Result<bool> {
    for oracle in ORDER.iter().filter(|oracle| oracle.is_search()) {
        if oracle.ask(question, means)?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
