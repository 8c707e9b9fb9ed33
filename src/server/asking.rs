//! What a request wants to know of each position, and the reply for one.

use serde::Serialize;
use serde_json::json;

use super::{
    parameters::Parameters,
    reply::{Body, Refusal},
};
use crate::{
    Database, Outcome, Position,
    database::guess::Attempt,
    front::{
        findings::{Findings, Wanted},
        unless_unknown,
    },
    position::Kind,
    sources::{Effort, Moves},
};

/// Each is a parameter, and may be a field of a batch.
pub const FLAGS: [&str; 6] = ["grundy", "any", "outcome_only", "depth", "best_move", "guess"];
/// Past this many, the values of its moves take as much memory as a search.
const HEAVY_CELLS: f64 = 100_000.0;

pub fn cells(position: &Position) -> f64 {
    match &position.kind {
        Kind::Diagram(diagram) => diagram.area() as f64,
        Kind::Solid(solid) => solid.sides().iter().map(|&side| f64::from(side)).product(),
        Kind::Poset(_) | Kind::Nim(_) | Kind::Tokens(_) => HEAVY_CELLS,
    }
}

#[derive(Clone, Copy)]
pub struct Asking {
    wanted: Wanted,
    may_guess: bool,
}

impl Asking {
    /// `in_body` says whether a batch has set a flag too.
    pub fn of(parameters: &Parameters, in_body: impl Fn(&str) -> bool) -> Result<Asking, Refusal> {
        let flag = |name| Ok::<_, Refusal>(parameters.flag(name)? || in_body(name));
        let may_guess = flag("guess")?;
        let moves = match (flag("outcome_only")?, flag("any")? || may_guess) {
            (true, true) => {
                return Err(Refusal::bad("`outcome_only` goes with neither `any` nor `guess`; leave one out"));
            }
            (true, false) => Moves::None,
            (false, is_one_enough) => Moves::one_if(is_one_enough),
        };
        if may_guess && flag("grundy")? {
            return Err(Refusal::bad("a guess has no Grundy value; leave out `grundy` or `guess`"));
        }
        let wanted = Wanted {
            detail: crate::Detail::grundy_if(flag("grundy")?),
            moves,
            has_depth: flag("depth")?,
            has_best_move: flag("best_move")? || may_guess,
        };
        Ok(Asking { wanted, may_guess })
    }

    /// `None` if it takes more effort than this.
    pub fn ask(self, database: &Database, position: &Position, effort: Effort) -> Result<Option<Body>, Refusal> {
        #[derive(Serialize)]
        struct Decided {
            #[serde(flatten)]
            found: Findings,
            guess: bool,
        }
        let is_heavy = self.wanted.has_depth || self.wanted.detail.has_values() && cells(position) > HEAVY_CELLS;
        if effort == Effort::Recall && is_heavy {
            return Ok(None);
        }
        let found = self.wanted.ask(database, position, effort);
        if !self.may_guess {
            return Ok(found?.as_ref().map(Body::of));
        }
        Ok(match unless_unknown(found)? {
            Some(found) => found.map(|found| Body::of(&Decided { found, guess: false })),
            None => Some(self.undecided(database, position)?),
        })
    }

    /// For a position that is too large for every source.
    fn undecided(self, database: &Database, position: &Position) -> Result<Body, Refusal> {
        let Attempt { choice, proof: source } = database.attempt(position)?;
        let mut reply = json!({
            "position": position,
            "outcome": source.map(|_| Outcome::Win),
            "winning_moves": source.map(|_| [&choice]),
            "grundy": null,
            "source": source,
            "complete": false,
            "best_move": choice,
            "guess": source.is_none(),
        });
        if self.wanted.has_depth {
            reply["depth"] = json!(null);
        }
        Ok(Body::of(&reply))
    }
}
