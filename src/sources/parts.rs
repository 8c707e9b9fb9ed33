//! Posets that fall apart, by the values of their parts.

use super::{Finding, Means, Oracle, Question, in_memory::Search};
use crate::{
    analysis::Analysis,
    answer::{Detail, Source},
    budget::Budget,
    error::Result,
    position::{ElementSet, Kind, Remainder},
    theory::parts,
};

/// The words of sets that can be handled in about the time of a quick solve in memory.
const QUICK_EFFORT: usize = 2_000_000;

pub enum ByParts {
    /// For each part a brief try, and then a solve in memory.
    Quick,
    /// For as long as the budget lasts.
    Thorough,
}

impl Oracle for ByParts {
    fn is_search(&self) -> bool {
        true
    }

    fn ask(&self, question: &Question, means: &Means) -> Result<Option<Finding>> {
        let Kind::Poset(remainder) = &question.position.kind else { return Ok(None) };
        let Some(budget) = question.budget else { return Ok(None) };
        let mut analyses = Vec::new();
        let all = parts::connected_parts(remainder);
        for part in &all {
            let mut analysis = parts::analyse(remainder, part, self.most_effort(), budget);
            // A part that is all of the position has had its turn in memory.
            if analysis.is_none() && all.len() > 1 && matches!(self, ByParts::Quick) {
                analysis = solve_in_memory(remainder, part, budget, means)?;
            }
            let Some(analysis) = analysis else { return Ok(None) };
            analyses.push(analysis);
        }
        let analysis = parts::of_whole(analyses).map(|analysis| analysis.with_only(question.detail));
        Ok(Finding::of(analysis, Source::Search))
    }
}

impl ByParts {
    fn most_effort(&self) -> usize {
        match self {
            ByParts::Quick => QUICK_EFFORT,
            ByParts::Thorough => usize::MAX,
        }
    }
}

fn solve_in_memory(whole: &Remainder, part: &[usize], budget: Budget, means: &Means) -> Result<Option<Analysis>> {
    let mut elements = ElementSet::empty(whole.poset().poset().len());
    elements.extend(part.iter().copied());
    Search::new(means, Detail::Grundy, budget).analyse(&Kind::Poset(whole.with_elements(elements)).into())
}
