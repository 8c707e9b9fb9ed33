//! What is known of one full board. A complete record is a survey with no bite left open.

use smallvec::SmallVec;

use crate::{
    analysis::Analysis,
    answer::Source,
    position::{Bites, Board, Cell, Move, Outcome, Solid, reaches},
};

pub struct Record {
    pub bites: Bites,
    pub(super) grundy: Option<u64>,
    move_values: Option<Vec<(Move, u64)>>,
    /// What each piece of evidence told by itself, in the order of asking.
    grounds: SmallVec<[(Source, Bites); 2]>,
}

impl Record {
    pub(super) fn partial(bites: Bites) -> Record {
        Record { bites, grundy: None, move_values: None, grounds: SmallVec::new() }
    }

    /// From every winning move, on the board's ascending sides.
    pub(super) fn complete(board: &Board, analysis: Analysis) -> Record {
        let Analysis { winning_moves, grundy, move_values, .. } = analysis;
        Record { grundy, move_values, ..Record::partial(Bites::complete(&board.sides(), &winning_moves)) }
    }

    pub(super) fn added_to(mut self, earlier: Option<Record>, source: Source) -> Record {
        let own = self.bites.clone();
        if let Some(earlier) = earlier {
            self.bites.merge(&earlier.bites);
            self.grounds = earlier.grounds;
        }
        self.grounds.push((source, own));
        self
    }

    /// For the full board on any axes, or what one bite leaves of it. The source is the first that decides the
    /// outcome, and the analysis has every move that is known.
    pub fn analyse(&self, solid: &Solid) -> Option<(Analysis, Source)> {
        let mut analysis = analyse(&self.bites, solid)?;
        let (source, _) = self.grounds.iter().find(|(_, own)| outcome_of(own, solid).is_some())?;
        if solid.is_full() {
            analysis.grundy = self.grundy;
            analysis.move_values.clone_from(&self.move_values);
        }
        Some((analysis.on_long_axes_of(solid), *source))
    }
}

/// The one bite that the solid lacks, on the ascending sides.
fn bite_of(solid: &Solid) -> Option<Cell> {
    let bite = solid.bites().first()?;
    Some(solid.long_axes().into_iter().map(|axis| bite[axis]).collect())
}

fn outcome_of(bites: &Bites, solid: &Solid) -> Option<Outcome> {
    match bite_of(solid) {
        Some(bite) => bites.wins(&bite).map(Outcome::loss_if),
        None if bites.winning().is_empty() => bites.is_complete().then_some(Outcome::Loss),
        None => Some(Outcome::Win),
    }
}

/// The moves are on the ascending sides.
pub fn analyse(bites: &Bites, solid: &Solid) -> Option<Analysis> {
    let outcome = outcome_of(bites, solid)?;
    if outcome == Outcome::Loss {
        return Some(Analysis::of_outcome(outcome, None));
    }
    let bite = bite_of(solid);
    // A winning opening that takes the bitten cell too leaves the same loss here.
    let winning = bites.winning().iter().filter(|opening| bite.as_ref().is_none_or(|bite| reaches(bite, opening)));
    let winning_moves = winning.map(|cell| Move::from_cell(cell)).collect();
    let is_complete = bite.is_none() && bites.is_complete();
    Some(Analysis { winning_moves, is_complete, ..Analysis::of_outcome(outcome, None) })
}
