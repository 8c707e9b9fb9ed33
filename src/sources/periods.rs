//! Positions with two long rows or columns over a small tail, whose losses fall into a proved pattern.

use std::sync::Arc;

use super::{Finding, Means, Oracle, Question};
use crate::{
    analysis::{Analysis, on_flat},
    answer::Source,
    budget::unless_spent,
    error::Result,
    position::{Diagram, Move},
    theory::Tails,
};

/// From a second row of this length on, the kernels take longer than a small tail does.
const LONG_SECOND_ROW: u32 = 256;
/// Steps of [`Tails::effort`] that take about a tenth of a second, and about two seconds.
const QUICK_EFFORT: f64 = 2e7;
const FULL_EFFORT: f64 = 3e8;
/// No tail of more rows keeps within those efforts, so it need not be listed to find that out.
const MOST_ROWS: u32 = 1000;

pub enum Periods {
    /// Only where no other method could be better.
    LongRows,
    AnyRows,
}

impl Oracle for Periods {
    fn is_search(&self) -> bool {
        true
    }

    fn ask(&self, question: &Question, means: &Means) -> Result<Option<Finding>> {
        let is_last_resort = matches!(self, Periods::AnyRows);
        if question.detail.has_values() || is_last_resort && question.budget.is_none() {
            return Ok(None);
        }
        let analysis = on_flat(question.position, |diagram| self.either_way_round(diagram, question, means))?;
        Ok(Finding::of(analysis, Source::Theorem))
    }
}

impl Periods {
    fn either_way_round(&self, diagram: &Diagram, question: &Question, means: &Means) -> Result<Option<Analysis>> {
        let mirror = diagram.mirror();
        let own_effort = self.effort(diagram);
        let mirror_effort = self.effort(&mirror);
        if mirror_effort < own_effort {
            let analysis = analyse(&mirror, question, means)?;
            return Ok(analysis.map(|analysis| analysis.rename_moves(Move::transposed)));
        }
        if own_effort.is_infinite() {
            return Ok(None);
        }
        analyse(diagram, question, means)
    }

    /// Infinite where it is not worth trying.
    fn effort(&self, diagram: &Diagram) -> f64 {
        let (least_second_row, most_effort) = match self {
            Periods::LongRows => (LONG_SECOND_ROW, QUICK_EFFORT),
            Periods::AnyRows => (0, FULL_EFFORT),
        };
        if diagram.rows() > MOST_ROWS || diagram.row_length(1) < least_second_row {
            return f64::INFINITY;
        }
        let effort = Tails::effort(&tail_of(diagram));
        if effort <= most_effort { effort } else { f64::INFINITY }
    }
}

fn tail_of(diagram: &Diagram) -> Vec<u32> {
    diagram.row_lengths().skip(2).collect()
}

fn analyse(diagram: &Diagram, question: &Question, means: &Means) -> Result<Option<Analysis>> {
    let tail = tail_of(diagram);
    let Some(tails) = recall_or_solve(&tail, question, means)? else { return Ok(None) };
    let moves = tails.winning_moves(diagram.columns(), diagram.row_length(1), &tail);
    Ok(Some(Analysis::of_winning_moves(moves, None)))
}

fn recall_or_solve(tail: &[u32], question: &Question, means: &Means) -> Result<Option<Arc<Tails>>> {
    let kept = means.kept.lock().tails.clone();
    if kept.as_ref().is_some_and(|tails| tails.contains(tail)) {
        return Ok(kept);
    }
    let Some(budget) = question.budget else { return Ok(None) };
    let tails = unless_spent(Tails::solve(tail, budget))?.map(Arc::new);
    means.kept.lock().tails = tails.clone();
    Ok(tails)
}
