//! What a question gets back.

use std::fmt;

use serde::{Serialize, Serializer, ser::SerializeMap};

use crate::{
    error::Result,
    position::{Board, Diagram, Kind, Move, Outcome, Position, Solid},
    table::Content,
};

/// How much is asked for, or stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// Win or loss.
    #[default]
    Outcome,
    /// The Grundy value, which also tells win from loss.
    Grundy,
}

impl Detail {
    #[cfg(any(feature = "cli", feature = "python"))]
    pub(crate) fn grundy_if(wanted: bool) -> Detail {
        if wanted { Detail::Grundy } else { Detail::Outcome }
    }

    /// What a table must hold to tell this.
    pub(crate) fn content(self) -> Content {
        match self {
            Detail::Outcome => Content::Losses,
            Detail::Grundy => Content::Values,
        }
    }

    /// The most that a table with this content tells.
    pub(crate) fn of(content: Content) -> Detail {
        match content {
            Content::Losses => Detail::Outcome,
            Content::Values => Detail::Grundy,
        }
    }

    pub(crate) fn has_values(self) -> bool {
        match self {
            Detail::Outcome => false,
            Detail::Grundy => true,
        }
    }

    /// Whether knowing this answers a question about `asked`.
    pub(crate) fn tells(self, asked: Detail) -> bool {
        match (self, asked) {
            (Detail::Outcome | Detail::Grundy, Detail::Outcome) | (Detail::Grundy, Detail::Grundy) => true,
            (Detail::Outcome, Detail::Grundy) => false,
        }
    }
}

/// Where an answer came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Source {
    /// The database's tables.
    Table,
    /// A formula.
    Theorem,
    /// The results that ship with this crate.
    Bundled,
    /// A solve in memory.
    Search,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Source::Table => "table",
            Source::Theorem => "theorem",
            Source::Bundled => "bundled",
            Source::Search => "search",
        })
    }
}

/// The answer about one position. It serialises to the JSON of `chomp query`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The position that was asked about.
    pub position: Position,
    /// Who wins.
    pub outcome: Outcome,
    /// Every winning move, sorted.
    pub winning_moves: Vec<Move>,
    /// The Grundy value, if it was asked for or a table has it.
    pub grundy: Option<u64>,
    /// With [`Detail::Grundy`], the value that each move leads to; `None` if only the position's own value is known,
    /// or there are more than a million moves.
    pub move_values: Option<Vec<(Move, u64)>>,
    /// Where the answer came from.
    pub source: Source,
    pub(crate) detail: Detail,
}

impl Answer {
    pub(crate) fn evaluation(&self) -> Evaluation {
        Evaluation { outcome: self.outcome, grundy: self.grundy, source: self.source }
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("position", &self.position)?;
        serialize_findings(&mut map, self.evaluation(), Some(self), self.detail)?;
        map.end()
    }
}

/// The fields of an answer that follow the position. Without `moves`, those about moves are null.
pub fn serialize_findings<M: SerializeMap>(
    map: &mut M,
    found: Evaluation,
    moves: Option<&Answer>,
    detail: Detail,
) -> Result<(), M::Error> {
    #[derive(Serialize)]
    struct MoveValue<'a> {
        r#move: &'a Move,
        grundy: u64,
    }
    struct MoveValues<'a>(&'a [(Move, u64)]);
    impl Serialize for MoveValues<'_> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(self.0.iter().map(|(choice, grundy)| MoveValue { r#move: choice, grundy: *grundy }))
        }
    }
    map.serialize_entry("outcome", &found.outcome)?;
    map.serialize_entry("winning_moves", &moves.map(|answer| &answer.winning_moves))?;
    map.serialize_entry("grundy", &found.grundy)?;
    map.serialize_entry("source", &found.source)?;
    if detail.has_values() {
        map.serialize_entry("move_values", &moves.and_then(|answer| answer.move_values.as_deref()).map(MoveValues))?;
    }
    Ok(())
}

/// What is known of one position, without its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evaluation {
    /// Who wins.
    pub outcome: Outcome,
    /// The Grundy value, if it was asked for or a table has it.
    pub grundy: Option<u64>,
    /// Where the answer came from.
    pub source: Source,
}

/// The answer about one full board. It serialises to the JSON of `chomp openings`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Opening {
    /// The board's sides.
    pub board: Vec<u32>,
    /// Who wins.
    pub outcome: Outcome,
    /// Every winning first move, sorted.
    pub winning_moves: Vec<Move>,
    /// The Grundy value, if it was asked for or a table has it.
    pub grundy: Option<u64>,
    /// Where the answer came from.
    pub source: Source,
}

/// What one source knows of a position.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Analysis {
    pub winning_moves: Vec<Move>,
    pub grundy: Option<u64>,
    pub move_values: Option<Vec<(Move, u64)>>,
}

impl Analysis {
    pub fn of_winning_moves(winning_moves: Vec<Move>, grundy: Option<u64>) -> Analysis {
        Analysis { winning_moves, grundy, move_values: None }
    }

    pub fn of_values(grundy: u64, move_values: Vec<(Move, u64)>) -> Analysis {
        let winning_moves = move_values.iter().filter(|(_, value)| *value == 0).map(|(choice, _)| choice.clone());
        Analysis { winning_moves: winning_moves.collect(), grundy: Some(grundy), move_values: Some(move_values) }
    }

    /// Drops what was not asked for.
    pub fn with_only(self, detail: Detail) -> Analysis {
        match detail {
            Detail::Outcome => Analysis::of_winning_moves(self.winning_moves, None),
            Detail::Grundy => self,
        }
    }

    pub fn rename_moves(mut self, rename: impl Fn(&Move) -> Move) -> Analysis {
        let moves = self.move_values.iter_mut().flatten().map(|(choice, _)| choice);
        moves.chain(&mut self.winning_moves).for_each(|choice| *choice = rename(choice));
        self
    }

    /// Renames cells on the long axes of `solid` to its own moves.
    pub fn on_long_axes_of(self, solid: &Solid) -> Analysis {
        self.rename_moves(|choice| solid.label_on_long_axes(&choice.to_cell().unwrap_or_default()))
    }

    pub fn into_answer(mut self, position: &Position, detail: Detail, source: Source) -> Answer {
        self.winning_moves.sort();
        self.move_values.iter_mut().for_each(|values| values.sort());
        // Whether a search happens to know the value depends on earlier questions, and an answer should not.
        let grundy = self.grundy.filter(|_| detail.has_values() || source == Source::Table);
        let outcome = Outcome::loss_if(self.winning_moves.is_empty());
        let Analysis { winning_moves, move_values, .. } = self;
        Answer { position: position.clone(), outcome, winning_moves, grundy, move_values, source, detail }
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
            Ok(solid.flatten().map_or(Ok(None), |diagram| analyse(&diagram))?.map(|found| found.on_long_axes_of(solid)))
        }
        _ => Ok(None),
    }
}

/// Applies `analyse` to a position that is a full board, and names the moves as the position does.
pub fn on_full(
    position: &Position,
    analyse: impl FnOnce(&Board) -> Result<Option<Analysis>>,
) -> Result<Option<Analysis>> {
    let Some(solid) = position.as_solid().filter(|solid| solid.is_full()) else { return Ok(None) };
    Ok(analyse(&Board::with_sides(solid.sides()))?.map(|found| found.on_long_axes_of(&solid)))
}
