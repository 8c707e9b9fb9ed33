//! The one path from a question to its answer: each source is asked in turn, and the first that can answer does.

pub mod in_memory;
mod kept;
mod minimax;
mod openings;
mod parts;
mod periods;
mod question;
mod tables;
mod theorems;
mod thin_bites;

use self::{
    in_memory::InMemory, minimax::Induction, openings::Openings, parts::ByParts, periods::Periods,
    tables::StoredTables, theorems::Theorems, thin_bites::ThinBites,
};
pub use self::{
    kept::Kept,
    openings::by_openings,
    question::{Effort, Moves, Question},
};
use crate::{
    analysis::Analysis,
    answer::{Answer, Detail, Source},
    error::Result,
    kernel::Tuning,
    position::Position,
    store::LiveTables,
};

/// Cheapest first. Some come twice, since a quick try may spare the slow ones after it.
const ORDER: &[&dyn Oracle] = &[
    &StoredTables,
    &Openings::Complete,
    &Induction::SmallGames,
    &Theorems,
    &Periods::LongRows,
    &Induction::LargeGames,
    &InMemory::Quick,
    &Openings::Partial,
    &ByParts::Quick,
    &InMemory::Thorough,
    &ByParts::Thorough,
    &Periods::AnyRows,
    &ThinBites,
];

/// One source of answers.
trait Oracle {
    /// Whether it works out every position inside the one that is asked about.
    fn is_search(&self) -> bool;

    /// What it can tell within the question's budget, which may be less than the question wants.
    fn ask(&self, question: &Question, means: &Means) -> Result<Option<Finding>>;
}

/// What the sources work with.
#[derive(Clone, Copy)]
pub struct Means<'a> {
    pub tables: &'a LiveTables,
    pub kept: &'a Kept,
    pub tuning: &'a Tuning,
    /// The longest that a solve in memory may be expected to take.
    pub search_seconds: f64,
}

pub struct Finding {
    pub analysis: Analysis,
    pub source: Source,
}

impl Finding {
    pub fn into_answer(self, position: &Position, detail: Detail) -> Answer {
        self.analysis.into_answer(position, detail, self.source)
    }

    fn of(analysis: Option<Analysis>, source: Source) -> Option<Finding> {
        analysis.map(|analysis| Finding { analysis, source })
    }
}

/// `None` if no source tells all that the question wants.
pub fn consult(question: &Question, means: &Means) -> Result<Option<Finding>> {
    question.ensure_meaningful()?;
    for oracle in ORDER {
        if let Some(finding) = oracle.ask(question, means)?
            && question.is_answered_by(&finding.analysis)
        {
            return Ok(Some(finding));
        }
    }
    Ok(None)
}

/// Whether a search answers the question, and so every question about a position inside this one.
pub fn can_search(question: &Question, means: &Means) -> Result<bool> {
    for oracle in ORDER.iter().filter(|oracle| oracle.is_search()) {
        if oracle.ask(question, means)?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
