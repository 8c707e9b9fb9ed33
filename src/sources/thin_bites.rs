//! Tries the cheapest bites of a full board in memory, until one wins or the time is spent.

use super::{
    Means, Moves, Oracle, Question,
    in_memory::Search,
    openings::{decide, known_bites},
};
use crate::{
    analysis::Analysis,
    answer::{Detail, Source},
    budget::{Budget, SEARCH_SECONDS},
    error::Result,
    position::{Bites, Board},
    solve::BittenBox,
    store::survey_bites,
};

pub struct ThinBites;

impl Oracle for ThinBites {
    fn source(&self) -> Source {
        Source::Search
    }

    fn ask(&self, question: &Question, means: &Means) -> Result<Option<Analysis>> {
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
            None => try_bites(known_bites(&board, &*means.tables.current()?)?, means, budget)?,
        };
        let analysis = decide(&solid, &bites);
        means.kept.lock().bites = analysis.is_some().then_some(bites);
        Ok(analysis)
    }
}

fn try_bites(mut bites: Bites, means: &Means, budget: Budget) -> Result<Bites> {
    let search = Search::new(means, Detail::Outcome, budget);
    let mut seconds_left = SEARCH_SECONDS;
    while bites.winning().is_empty() {
        let Some((cheapest, _)) = BittenBox::cheapest_open(&bites) else { break };
        let Some(tables) = search.survey(&cheapest.shape(), &mut seconds_left)? else { break };
        for stored in tables.iter() {
            survey_bites(stored, &mut bites)?;
        }
    }
    Ok(bites)
}
