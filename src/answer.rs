//! What a question gets back.

use std::fmt;

use serde::{Serialize, Serializer, ser::SerializeMap};

use crate::{
    error::Result,
    position::{Move, Outcome, Position},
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
    /// [`Detail::Grundy`] if it is wanted, and otherwise [`Detail::Outcome`].
    pub fn grundy_if(wanted: bool) -> Detail {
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
    /// Every winning move, sorted; where [one is enough](crate::QueryOptions::any), those that are known.
    pub winning_moves: Vec<Move>,
    /// The Grundy value, if it was asked for or a table has it.
    pub grundy: Option<u64>,
    /// With [`Detail::Grundy`], the value that each move leads to; `None` if only the position's own value is known,
    /// or there are more than a million moves.
    pub move_values: Option<Vec<(Move, u64)>>,
    /// Where the answer came from.
    pub source: Source,
    pub(crate) detail: Detail,
    /// `None` unless one winning move was enough.
    pub(crate) complete: Option<bool>,
}

impl Answer {
    /// Whether no move wins but those listed. That may fail only where [one is enough](crate::QueryOptions::any).
    pub fn is_complete(&self) -> bool {
        self.complete != Some(false)
    }
    pub(crate) fn evaluation(&self) -> Evaluation {
        Evaluation { outcome: self.outcome, grundy: self.grundy, source: self.source }
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("position", &self.position)?;
        serialize_findings(&mut map, self.evaluation(), Some(self), self.detail)?;
        if let Some(complete) = self.complete {
            map.serialize_entry("complete", &complete)?;
        }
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
        let values = moves.and_then(|answer| answer.move_values.as_deref());
        map.serialize_entry("move_values", &values.map(MoveValues))?;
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
    /// Every winning first move, sorted; where [one is enough](crate::OpeningsOptions::any), those that are known.
    pub winning_moves: Vec<Move>,
    /// The Grundy value, if it was asked for or a table has it.
    pub grundy: Option<u64>,
    /// Where the answer came from.
    pub source: Source,
    /// `None` unless one winning move was enough.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) complete: Option<bool>,
    /// How it is known, if that was [asked for](crate::OpeningsOptions::evidence).
    #[serde(flatten)]
    pub evidence: Option<Box<Evidence>>,
}

/// How the winning moves of a board are known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The theorem, survey or table, such as `bundled survey 150x150@4:4`. There may be one for each move.
    pub evidence: String,
    /// That of the losses of the first survey or table, as `chomp stats` gives it.
    pub digest: Option<String>,
    /// 2 if code that shares nothing with the first has confirmed every one of the moves, and otherwise 1.
    pub derivations: u8,
    /// What it has passed, such as `sampled rules` and `referee`.
    pub checks: Vec<&'static str>,
}

impl Opening {
    /// Whether no move wins but those listed.
    pub fn is_complete(&self) -> bool {
        self.complete != Some(false)
    }

    pub(crate) fn of(board: Vec<u32>, answer: Answer) -> Opening {
        let Answer { outcome, winning_moves, grundy, source, complete, .. } = answer;
        Opening { board, outcome, winning_moves, grundy, source, complete, evidence: None }
    }
}
