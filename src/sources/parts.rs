//! Posets that fall apart, by the values of their parts.

use super::{Means, Oracle, Question, in_memory::Search};
use crate::{
    analysis::Analysis,
    answer::{Detail, Source},
    budget::Budget,
    error::Result,
    position::Kind,
    theory::parts::{self, Parts},
};

/// The words of sets that can be handled in about the time of a quick solve in memory.
const QUICK_EFFORT: usize = 2_000_000;

pub enum ByParts {
    /// A brief try, and then a solve in memory for each part.
    Quick,
    /// For as long as the budget lasts.
    Thorough,
}

impl Oracle for ByParts {
    fn source(&self) -> Source {
        Source::Search
    }

    fn ask(&self, question: &Question, means: &Means) -> Result<Option<Analysis>> {
        let Kind::Poset(remainder) = &question.position.kind else { return Ok(None) };
        let Some(budget) = question.budget else { return Ok(None) };
        let mut parts = Parts::new(remainder, budget);
        let analysis = match self {
            ByParts::Quick => match parts.analyse(QUICK_EFFORT) {
                Some(analysis) => Some(analysis),
                None => solve_each(&mut parts, budget, means)?,
            },
            ByParts::Thorough => parts.analyse(usize::MAX),
        };
        Ok(analysis.map(|analysis| analysis.with_only(question.detail)))
    }
}

fn solve_each(parts: &mut Parts, budget: Budget, means: &Means) -> Result<Option<Analysis>> {
    let positions = parts.positions();
    if positions.len() < 2 {
        return Ok(None);
    }
    let search = Search::new(means, Detail::Grundy, budget);
    let mut analyses = Vec::new();
    for position in &positions {
        let Some(analysis) = search.analyse(position)? else { return Ok(None) };
        analyses.push(analysis);
    }
    Ok(parts::of_whole(analyses))
}
