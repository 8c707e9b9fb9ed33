//! Tries the cheapest bites of a full board in memory, until one wins or the time is spent.

use super::{Finding, Means, Moves, Oracle, Question, in_memory::Search};
use crate::{
    answer::{Detail, Source},
    budget::Budget,
    error::Result,
    known::{self, Known},
    position::{Bites, Board},
    solve::BittenBox,
    store::Tables,
};

pub struct ThinBites;

impl Oracle for ThinBites {
    fn is_search(&self) -> bool {
        false
    }

    fn ask(&self, question: &Question, means: &Means) -> Result<Option<Finding>> {
        let Some(budget) = question.budget.filter(|_| question.moves == Moves::One && !question.detail.has_values())
        else {
            return Ok(None);
        };
        let Some(solid) = question.position.as_solid().filter(|solid| solid.is_full() && solid.long_axes().len() > 1)
        else {
            return Ok(None);
        };
        let board = Board::with_sides(solid.sides());
        let kept = means.kept.lock().bites.clone().filter(|bites| bites.sides() == board.sides());
        let bites = match kept {
            Some(bites) => bites,
            None => try_bites(&board, means, budget)?,
        };
        let analysis = known::analyse(&bites, &solid).map(|analysis| analysis.on_long_axes_of(&solid));
        means.kept.lock().bites = analysis.is_some().then_some(bites);
        Ok(Finding::of(analysis, Source::Search))
    }
}

fn try_bites(board: &Board, means: &Means, budget: Budget) -> Result<Bites> {
    let bites_in = |tables: &Tables| Known::new(tables, Detail::Outcome).bites(board);
    let mut bites = bites_in(&*means.tables.current()?)?;
    let search = Search::new(means, Detail::Outcome, budget);
    let mut seconds_left = means.search_seconds;
    while !bites.is_won() {
        let Some((cheapest, _)) = BittenBox::cheapest_open(&bites) else { break };
        let Some(tables) = search.survey(&cheapest.shape(), &mut seconds_left)? else { break };
        bites.merge(&bites_in(&tables)?);
    }
    Ok(bites)
}
