//! What `query` tells of one position, on the command line and over HTTP.

use serde::{Serialize, Serializer, ser::SerializeMap};

use crate::{
    Answer, Database, Detail, Move, Position, Result,
    answer::serialize_findings,
    sources::{Effort, Moves, Question},
};

/// What is wanted of each position.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub detail: Detail,
    pub moves: Moves,
    pub has_depth: bool,
    pub has_best_move: bool,
}

pub struct Findings {
    pub wanted: Wanted,
    pub answer: Answer,
    pub depth: Option<u32>,
    pub best_move: Option<Move>,
}

impl Wanted {
    /// `None` if it takes more effort than this.
    pub fn ask(self, database: &Database, position: &Position, effort: Effort) -> Result<Option<Findings>> {
        if self.has_best_move && effort == Effort::Recall {
            return Ok(None);
        }
        let question = Question::new(position, self.detail, self.moves, effort);
        let Some(answer) = database.answer(&question)? else {
            return match effort {
                Effort::Search => Err(database.unanswered(&question)),
                Effort::Recall => Ok(None),
            };
        };
        let depth = if self.has_depth { database.depth(position) } else { None };
        let best_move = if self.has_best_move { database.best_move(position)? } else { None };
        Ok(Some(Findings { wanted: self, answer, depth, best_move }))
    }
}

impl Findings {
    /// The fields that follow the position.
    pub fn serialize_fields<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        let Findings { wanted, answer, depth, best_move } = self;
        let moves = (wanted.moves != Moves::None).then_some(answer);
        serialize_findings(map, answer.evaluation(), moves, wanted.detail)?;
        if wanted.has_depth {
            map.serialize_entry("depth", depth)?;
        }
        if let Some(complete) = answer.complete {
            map.serialize_entry("complete", &complete)?;
        }
        if wanted.has_best_move {
            map.serialize_entry("best_move", best_move)?;
        }
        Ok(())
    }
}

impl Serialize for Findings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("position", &self.answer.position)?;
        self.serialize_fields(&mut map)?;
        map.end()
    }
}
