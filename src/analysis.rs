//! What one source knows of a position, before it becomes an answer.

use crate::{
    answer::{Answer, Detail, Evaluation, Source},
    error::Result,
    position::{Diagram, Kind, Move, Outcome, Position, Solid},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    pub outcome: Outcome,
    pub winning_moves: Vec<Move>,
    /// Whether no other move wins.
    pub is_complete: bool,
    pub grundy: Option<u64>,
    pub move_values: Option<Vec<(Move, u64)>>,
}

impl Analysis {
    pub fn of_outcome(outcome: Outcome, grundy: Option<u64>) -> Analysis {
        let is_complete = outcome == Outcome::Loss;
        Analysis { outcome, winning_moves: Vec::new(), is_complete, grundy, move_values: None }
    }

    /// From every winning move.
    pub fn of_winning_moves(winning_moves: Vec<Move>, grundy: Option<u64>) -> Analysis {
        let outcome = Outcome::loss_if(winning_moves.is_empty());
        Analysis { outcome, winning_moves, is_complete: true, grundy, move_values: None }
    }

    pub fn of_values(grundy: u64, move_values: Vec<(Move, u64)>) -> Analysis {
        let to_losses = move_values.iter().filter(|(_, value)| *value == 0);
        let winning_moves = to_losses.map(|(choice, _)| choice.clone()).collect();
        Analysis { move_values: Some(move_values), ..Analysis::of_winning_moves(winning_moves, Some(grundy)) }
    }

    /// Drops what was not asked for.
    pub fn with_only(self, detail: Detail) -> Analysis {
        match detail {
            Detail::Outcome => Analysis { grundy: None, move_values: None, ..self },
            Detail::Grundy => self,
        }
    }

    pub fn rename_moves(mut self, rename: impl Fn(&Move) -> Move) -> Analysis {
        for choice in &mut self.winning_moves {
            *choice = rename(choice);
        }
        for (choice, _) in self.move_values.iter_mut().flatten() {
            *choice = rename(choice);
        }
        self
    }

    /// Renames cells on the long axes of `solid` to its own moves.
    pub fn on_long_axes_of(self, solid: &Solid) -> Analysis {
        self.rename_moves(|choice| solid.label_on_long_axes(&choice.to_cell().unwrap_or_default()))
    }

    pub fn evaluation(&self, detail: Detail, source: Source) -> Evaluation {
        // Whether a search happens to know the value depends on earlier questions, and an answer should not.
        let tells_value = detail.has_values() || source == Source::Table;
        let grundy = if tells_value { self.grundy } else { None };
        Evaluation { outcome: self.outcome, grundy, source }
    }

    pub fn into_answer(self, position: &Position, detail: Detail, source: Source) -> Answer {
        let Evaluation { outcome, grundy, .. } = self.evaluation(detail, source);
        let Analysis { mut winning_moves, mut move_values, .. } = self;
        winning_moves.sort();
        if let Some(values) = &mut move_values {
            values.sort();
        }
        Answer {
            position: position.clone(),
            outcome,
            winning_moves,
            grundy,
            move_values,
            source,
            detail,
            complete: None,
        }
    }
}

/// Applies `analyse` to the diagram of a flat position, and names the moves as the position does.
pub fn on_flat(
    position: &Position,
    analyse: impl FnOnce(&Diagram) -> Result<Option<Analysis>>,
) -> Result<Option<Analysis>> {
    match &position.kind {
        Kind::Diagram(diagram) => analyse(diagram),
        Kind::Solid(solid) => {
            let Some(diagram) = solid.flatten() else { return Ok(None) };
            Ok(analyse(&diagram)?.map(|analysis| analysis.on_long_axes_of(solid)))
        }
        _ => Ok(None),
    }
}
