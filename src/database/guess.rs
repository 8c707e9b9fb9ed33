//! Choosing a move where the outcome is not known.

use super::{
    Database,
    play::{MOST_COMPARED, by_size},
};
use crate::{
    answer::{Detail, Source},
    budget::Budget,
    error::{ErrorKind, Result},
    position::{Move, Outcome, Position},
    sources::{Effort, Finding, Moves, Question, by_openings},
};

/// Size only roughly orders positions by cost, so the search goes on until this many in a row are out of reach.
const MOST_MISSES: usize = 30;

/// The move that the engine makes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision {
    /// `None` if every move is fatal.
    pub r#move: Option<Move>,
    /// Whether it was made without knowing who wins.
    pub is_guess: bool,
}

/// The move for a position that is too large to decide.
pub(crate) struct Attempt {
    pub choice: Option<Move>,
    /// What shows that it leaves a loss, unless it is a guess.
    pub proof: Option<Source>,
}

impl Database {
    /// The [best move](Database::best_move), or where the position is too large to decide, a move to a loss that can be
    /// proved. If there is none, it guesses: it leaves the largest position that it can play to the end.
    ///
    /// ```
    /// # use chompdb::Database;
    /// assert!(!Database::without_tables()?.choose_move(&"4x5".parse()?)?.is_guess);
    /// # Ok::<(), chompdb::Error>(())
    /// ```
    pub fn choose_move(&self, position: &Position) -> Result<Decision> {
        match self.best_move(position) {
            Err(error) if error.kind() == ErrorKind::NotInTables => {
                let Attempt { choice, proof } = self.attempt(position)?;
                Ok(Decision { r#move: choice, is_guess: proof.is_none() })
            }
            best => Ok(Decision { r#move: best?, is_guess: false }),
        }
    }

    pub(crate) fn attempt(&self, position: &Position) -> Result<Attempt> {
        let options = by_size(position, thin_moves(position).into_iter())?;
        for (choice, left) in &options {
            if let proof @ Some(_) = source_of_loss(self.recall(left)?) {
                return Ok(Attempt { choice: Some(choice.clone()), proof });
            }
        }
        let budget = Budget::for_search();
        // If nothing is in reach, the largest bite comes nearest.
        let mut guess = options.first();
        let mut misses = 0;
        for option @ (choice, left) in &options {
            if misses >= MOST_MISSES || budget.is_late() {
                break;
            }
            if !self.is_playable(left, budget)? {
                misses += 1;
                continue;
            }
            let question =
                Question { position: left, detail: Detail::Outcome, moves: Moves::None, budget: Some(budget) };
            if let proof @ Some(_) = source_of_loss(self.consult(&question)?) {
                return Ok(Attempt { choice: Some(choice.clone()), proof });
            }
            guess = Some(option);
            misses = 0;
        }
        Ok(Attempt { choice: guess.map(|(choice, _)| choice.clone()), proof: None })
    }

    /// Without a search.
    fn recall(&self, position: &Position) -> Result<Option<Finding>> {
        match self.consult(&Question::new(position, Detail::Outcome, Moves::None, Effort::Recall))? {
            None => by_openings(position, Detail::Outcome, &*self.tables.current()?),
            found => Ok(found),
        }
    }
}

fn source_of_loss(finding: Option<Finding>) -> Option<Source> {
    finding.filter(|finding| finding.analysis.outcome == Outcome::Loss).map(|finding| finding.source)
}

/// Every move, or if they are too many, those near the poison, which leave least.
fn thin_moves(position: &Position) -> Vec<Move> {
    let Some(solid) = position.as_solid().filter(|_| position.unsorted_moves().nth(MOST_COMPARED).is_some()) else {
        return position.unsorted_moves().take(MOST_COMPARED).collect();
    };
    let dimensions = solid.sides().len();
    let side = (MOST_COMPARED as f64).powf(1.0 / solid.long_axes().len() as f64).max(2.0) as u32;
    let corner = solid.clipped(&vec![side; dimensions]);
    corner.cells().skip(1).take(MOST_COMPARED).map(|cell| solid.label(&cell)).collect()
}
