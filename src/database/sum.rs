//! Several positions played as one game.

use serde::Serialize;

use super::{Database, Effort};
use crate::{
    answer::{Detail, Source},
    error::Result,
    position::{Kind, Move, Outcome, Position},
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
    pub fn sum(&self, positions: &[Position]) -> Result<Sum> {
        let answers =
            positions.iter().map(|position| self.query(position, Detail::Grundy)).collect::<Result<Vec<_>>>()?;
        let values: Vec<u64> = answers.iter().filter_map(|answer| answer.grundy).collect();
        let grundy = values.iter().fold(0, |sum, value| sum ^ value);
        let mut winning_moves = Vec::new();
        let mut source = answers.iter().map(|answer| answer.source).max().unwrap_or(Source::Theorem);
        for (index, answer) in answers.into_iter().enumerate().filter(|_| grundy != 0) {
            let position = &positions[index];
            let target = values[index] ^ grundy;
            let leading_there = |values: Vec<(Move, u64)>| {
                values.into_iter().filter(|&(_, value)| value == target).map(|(choice, _)| choice).collect()
            };
            let known =
                answer.move_values.map(leading_there).or_else(|| moves_by_theorem(position, values[index], target));
            let mut moves: Vec<Move> = match known.or((target == 0).then_some(answer.winning_moves)) {
                Some(moves) => moves,
                None => {
                    source = Source::Search;
                    let searched = self
                        .search(position, Detail::Grundy, Effort::Solve)?
                        .and_then(|(analysis, _)| analysis.move_values);
                    searched.map(leading_there).ok_or_else(|| self.not_in_tables(position, Detail::Grundy))?
                }
            };
            moves.sort();
            winning_moves.extend(moves.into_iter().map(|choice| SumMove { component: index + 1, r#move: choice }));
        }
        Ok(Sum {
            positions: positions.to_vec(),
            outcome: Outcome::loss_if(grundy == 0),
            winning_moves,
            grundy,
            values,
            source,
        })
    }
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
            let wrapped = || tokens.take.checked_sub(target).map(|rest| rest + value + 1);
            let taken = value.checked_sub(target).or_else(wrapped).filter(|&taken| taken <= tokens.most_safe());
            Some(taken.map(Move::Take).into_iter().collect())
        }
        Kind::Nim(nim) => {
            let heap = nim.heaps().iter().position(|&size| size > 0)? as u32 + 1;
            Some(value.checked_sub(target).map(|count| Move::Stones { heap, count }).into_iter().collect())
        }
        Kind::Poset(_) => None,
    }
}
