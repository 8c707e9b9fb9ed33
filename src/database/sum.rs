//! Several positions played as one game.

use serde::Serialize;

use super::Database;
use crate::{
    answer::{Answer, Detail, Source},
    error::Result,
    position::{Kind, Move, Outcome, Position},
    sources::{Effort, Moves, Question},
    theory::theorem,
};

/// The answer about a sum of positions. It serialises to the JSON of `chomp query --sum`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Sum {
    /// The positions that were asked about.
    pub positions: Vec<Position>,
    /// Who wins the sum.
    pub outcome: Outcome,
    /// Every winning move, sorted.
    pub winning_moves: Vec<SumMove>,
    /// The Grundy value of the sum.
    pub grundy: u64,
    /// The Grundy value of each position.
    pub values: Vec<u64>,
    /// The slowest source that any of them needed.
    pub source: Source,
}

/// A move in one position of a sum.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct SumMove {
    /// Which position, counted from 1.
    pub component: usize,
    /// The move in it.
    pub r#move: Move,
}

impl Database {
    /// Plays the positions as one game: a move is made in any one of them, no poison may be taken, and the player
    /// left without a move loses.
    ///
    /// By Sprague and Grundy, the sum's value is the xor of its parts', and a move wins if it makes that 0. Such a
    /// move may raise a part's value.
    ///
    /// ```
    /// # use chompdb::Database;
    /// let sum = Database::without_tables()?.sum(&["2x3".parse()?, "4,1".parse()?])?;
    /// assert_eq!((sum.values, sum.grundy), (vec![4, 2], 6));
    /// # Ok::<(), chompdb::Error>(())
    /// ```
    pub fn sum(&self, positions: &[Position]) -> Result<Sum> {
        let mut answers = Vec::new();
        for position in positions {
            answers.push(self.query(position, Detail::Grundy)?);
        }
        let values: Vec<u64> = answers.iter().filter_map(|answer| answer.grundy).collect();
        let grundy = values.iter().fold(0, |sum, value| sum ^ value);
        let source = answers.iter().map(|answer| answer.source).max().unwrap_or(Source::Theorem);
        let outcome = Outcome::loss_if(grundy == 0);
        let mut sum = Sum { positions: positions.to_vec(), outcome, winning_moves: Vec::new(), grundy, values, source };
        if outcome == Outcome::Loss {
            return Ok(sum);
        }
        for (index, answer) in answers.into_iter().enumerate() {
            let target = sum.values[index] ^ grundy;
            let moves = match known_moves_to(answer, target) {
                Some(moves) => moves,
                None => {
                    sum.source = Source::Search;
                    self.search_moves_to(&positions[index], target)?
                }
            };
            sum.winning_moves.extend(moves.into_iter().map(|choice| SumMove { component: index + 1, r#move: choice }));
        }
        sum.winning_moves.sort();
        Ok(sum)
    }

    fn search_moves_to(&self, position: &Position, target: u64) -> Result<Vec<Move>> {
        let question = Question::new(position, Detail::Grundy, Moves::EveryValue, Effort::Search);
        match self.consult(&question)?.and_then(|finding| finding.analysis.move_values) {
            Some(values) => Ok(leading_to(values, target)),
            None => Err(self.not_in_tables(position, Detail::Grundy)),
        }
    }
}

fn leading_to(values: Vec<(Move, u64)>, target: u64) -> Vec<Move> {
    values.into_iter().filter(|&(_, value)| value == target).map(|(choice, _)| choice).collect()
}

fn known_moves_to(answer: Answer, target: u64) -> Option<Vec<Move>> {
    if let Some(values) = answer.move_values {
        return Some(leading_to(values, target));
    }
    if let Some(moves) = moves_by_theorem(&answer.position, answer.grundy?, target) {
        return Some(moves);
    }
    (target == 0).then_some(answer.winning_moves)
}

/// For positions with too many moves to list their values.
fn moves_by_theorem(position: &Position, value: u64, target: u64) -> Option<Vec<Move>> {
    match &position.kind {
        Kind::Diagram(diagram) => theorem::moves_to(diagram, target),
        Kind::Solid(solid) => {
            let moves = theorem::moves_to(&solid.flatten()?, target)?;
            moves.iter().map(|choice| Some(solid.label_on_long_axes(&choice.to_cell()?))).collect()
        }
        Kind::Tokens(tokens) => {
            // Values count down with the tokens, and wrap round from 0 to `take`.
            let taken = match value.checked_sub(target) {
                Some(taken) => Some(taken),
                None => tokens.take.checked_sub(target).map(|rest| rest + value + 1),
            };
            let taken = taken.filter(|&taken| taken <= tokens.most_safe());
            Some(taken.map(Move::Take).into_iter().collect())
        }
        Kind::Nim(nim) => {
            let heap = nim.heaps().iter().position(|&size| size > 0)? as u32 + 1;
            Some(value.checked_sub(target).map(|count| Move::Stones { heap, count }).into_iter().collect())
        }
        Kind::Poset(_) => None,
    }
}
