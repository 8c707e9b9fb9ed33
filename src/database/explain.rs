//! What teaching needs: the reasons behind an answer, and whether a whole game can be answered.

use serde::Serialize;

use super::{Database, Effort};
use crate::{
    answer::{Answer, Detail},
    error::{Error, ErrorKind, Result},
    position::{Board, Kind, Move, Outcome, Position, Tokens},
    store::Scope,
    theory::theorem,
};

const MOST_REPLIES: usize = 2000;
/// The most tokens, and passes of each player, in the table of the token game.
const TABLE_LIMITS: [u64; 2] = [100, 5];

#[derive(Serialize)]
pub struct Explanation {
    #[serde(flatten)]
    pub answer: Answer,
    /// The winning move that the replies follow; none if the position is a loss.
    pub r#move: Option<Move>,
    /// What the loser can try, each with its refutation; `None` if the positions after them are not in the tables.
    pub replies: Option<Vec<Exchange>>,
    pub replies_are_complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strategy_stealing: Option<Stealing>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub table: Vec<TokenRow>,
    /// Why there are no replies.
    #[serde(skip)]
    pub obstacle: Option<Error>,
}

#[derive(Serialize)]
pub struct Exchange {
    pub reply: Move,
    pub answer: Move,
}

/// Gale's argument on one full board.
#[derive(Serialize)]
pub struct Stealing {
    pub corner: Move,
    pub corner_wins: bool,
    /// The replies that refute the corner. Each removes the corner anyway, so each wins as a first move.
    pub refutations: Vec<Move>,
}

#[derive(Serialize)]
pub struct TokenRow {
    pub passes: [u64; 2],
    /// For 1 token, 2 tokens and so on.
    pub outcomes: Vec<Outcome>,
}

impl Database {
    /// Makes sure that every position that can arise from this one has an answer.
    pub(crate) fn ensure_playable(&self, position: &Position) -> Result<()> {
        let Ok(board) = Board::around(position) else { return self.probe(position).map(drop) };
        let has_formula = position.flattened().is_some_and(|diagram| theorem::value(&diagram).is_some());
        let tables = self.current_tables()?;
        let detail = Detail::Outcome;
        let is_stored =
            tables.cover(&board, detail, Scope::EveryPosition) || tables.enclosing(&board, detail).is_some();
        if has_formula || is_stored || self.search(position, detail, Effort::Solve)?.is_some() {
            return Ok(());
        }
        Err(self.not_in_tables(position, detail))
    }

    pub(crate) fn explain(&self, position: &Position) -> Result<Explanation> {
        let answer = self.query(position, Detail::Outcome)?;
        let chosen = if answer.outcome == Outcome::Win { self.best_move(position)? } else { None };
        let lost = chosen.as_ref().map_or_else(|| Ok(position.clone()), |choice| position.play(choice))?;
        let (replies, obstacle) = match self.ensure_playable(&lost).and_then(|()| self.exchanges(&lost)) {
            Err(error) if error.kind() == ErrorKind::NotInTables => (None, Some(error)),
            other => (Some(other?), None),
        };
        let corner = position.as_solid().filter(|solid| solid.is_full() && !solid.long_axes().is_empty());
        let strategy_stealing = corner.map(|solid| {
            let corner = solid.label(&solid.sides().iter().map(|side| side - 1).collect::<Vec<_>>());
            let corner_wins = answer.winning_moves.contains(&corner);
            Stealing {
                corner,
                corner_wins,
                refutations: if corner_wins { Vec::new() } else { answer.winning_moves.clone() },
            }
        });
        let table = if let Kind::Tokens(tokens) = position.kind { self.token_table(tokens)? } else { Vec::new() };
        let replies_are_complete = replies.is_some() && lost.unsorted_moves().nth(MOST_REPLIES).is_none();
        Ok(Explanation { answer, r#move: chosen, replies, replies_are_complete, strategy_stealing, table, obstacle })
    }

    fn exchanges(&self, lost: &Position) -> Result<Vec<Exchange>> {
        let mut exchanges = Vec::new();
        for reply in lost.unsorted_moves().take(MOST_REPLIES) {
            let answer = self.winning_moves(&lost.play(&reply)?)?.into_iter().next();
            let contradiction = || {
                Error::new(ErrorKind::Damaged, format!("the tables disagree about {lost}; run `chomp verify --deep`"))
            };
            exchanges.push(Exchange { reply, answer: answer.ok_or_else(contradiction)? });
        }
        exchanges.sort_by(|a, b| a.reply.cmp(&b.reply));
        Ok(exchanges)
    }

    fn token_table(&self, game: Tokens) -> Result<Vec<TokenRow>> {
        let most_passes = game.passes[0].max(game.passes[1]).min(TABLE_LIMITS[1]);
        let row = |passes: [u64; 2]| {
            let outcome = |count| self.probe(&Kind::Tokens(Tokens { count, passes, ..game }).into());
            Ok(TokenRow {
                passes,
                outcomes: (1..=game.count.min(TABLE_LIMITS[0])).map(outcome).collect::<Result<_>>()?,
            })
        };
        (0..=most_passes).flat_map(|own| (0..=most_passes).map(move |other| [own, other])).map(row).collect()
    }
}
