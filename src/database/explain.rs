//! What teaching needs: the reasons behind an answer, and whether a whole game can be answered.

use serde::Serialize;

use super::Database;
use crate::{
    answer::{Answer, Detail},
    budget::Budget,
    error::{Error, ErrorKind, Result},
    position::{Board, Kind, Move, Outcome, Position, Tokens},
    sources::{self, Moves, Question},
    store::Region,
    theory::{principles, theorem},
};

const MOST_REPLIES: usize = 2000;
/// The table of the token game stops at these, which fill a screen.
const MOST_TOKENS_IN_TABLE: u64 = 100;
const MOST_PASSES_IN_TABLE: u64 = 5;

/// The reasons behind an answer. It serialises to the JSON of `chomp explain`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// It has every winning move if those can be had, and otherwise some.
    #[serde(flatten)]
    pub answer: Answer,
    /// The winning move that the replies follow; none if the position is a loss.
    pub r#move: Option<Move>,
    /// What the loser can try, each with its refutation; `None` if the positions after them are not in the tables.
    pub replies: Option<Vec<Exchange>>,
    /// Whether those are all. At most 2,000 are listed.
    pub replies_are_complete: bool,
    /// For a full board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strategy_stealing: Option<Stealing>,
    /// For Nim and the token game: the rule that decides it, in sentences.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub principle: Vec<String>,
    /// For the token game.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub table: Vec<TokenRow>,
    /// Why there are no replies.
    #[serde(skip)]
    pub obstacle: Option<Error>,
}

/// A try of the loser's, refuted.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Exchange {
    /// The loser's move.
    pub reply: Move,
    /// The move that wins after it.
    pub answer: Move,
}

/// Gale's argument on one full board.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Stealing {
    /// The cell that is furthest from the poison.
    pub corner: Move,
    /// Whether taking it wins.
    pub corner_wins: bool,
    /// The replies that refute the corner. Each removes the corner anyway, so each wins as a first move.
    pub refutations: Vec<Move>,
}

impl Stealing {
    /// `None` unless the position is a full board of more than one cell.
    fn of(answer: &Answer) -> Option<Stealing> {
        let solid = answer.position.as_solid()?;
        if !solid.is_full() || solid.long_axes().is_empty() {
            return None;
        }
        let corner = solid.far_corner();
        // Any other winning bite takes the corner too, and so refutes it.
        let corner_wins = answer.winning_moves.contains(&corner);
        let refutations = if corner_wins { Vec::new() } else { answer.winning_moves.clone() };
        Some(Stealing { corner, corner_wins, refutations })
    }
}

/// The outcomes of the token game with some passes.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TokenRow {
    /// Those of the player to move, then of the opponent.
    pub passes: [u64; 2],
    /// For 1 token, 2 tokens and so on.
    pub outcomes: Vec<Outcome>,
}

impl Database {
    /// Makes sure that every position that can arise from this one has an answer.
    pub(crate) fn ensure_playable(&self, position: &Position) -> Result<()> {
        if self.is_playable(position, Budget::for_search())? {
            return Ok(());
        }
        Err(self.not_in_tables(position, Detail::Outcome))
    }

    pub(super) fn is_playable(&self, position: &Position, budget: Budget) -> Result<bool> {
        let detail = Detail::Outcome;
        let question = Question { position, detail, moves: Moves::EveryWinning, budget: Some(budget) };
        if Board::around(position).is_err() {
            return Ok(self.consult(&Question { moves: Moves::None, ..question })?.is_some());
        }
        Ok(position.flattened().is_some_and(|diagram| theorem::value(&diagram).is_some())
            || Region::find(&*self.tables.current()?, position, detail)?.is_some()
            || sources::can_search(&question, &self.means())?)
    }

    /// A winning move, and the answer to each reply.
    ///
    /// ```
    /// # use chompdb::{Database, Move};
    /// let explanation = Database::without_tables()?.explain(&"4x5".parse()?)?;
    /// assert_eq!(explanation.r#move, Some(Move::Cell(vec![3, 3])));
    /// assert!(explanation.replies_are_complete);
    /// # Ok::<(), chompdb::Error>(())
    /// ```
    pub fn explain(&self, position: &Position) -> Result<Explanation> {
        let answer = self.query_best_known(position)?;
        let chosen = match answer.outcome {
            Outcome::Win => self.best_move(position)?,
            Outcome::Loss => None,
        };
        let lost = match &chosen {
            Some(choice) => position.play(choice)?,
            None => position.clone(),
        };
        let (replies, obstacle) = match self.exchanges(&lost) {
            Ok(exchanges) => (Some(exchanges), None),
            Err(error) if error.kind() == ErrorKind::NotInTables => (None, Some(error)),
            Err(error) => return Err(error),
        };
        let replies_are_complete = replies.is_some() && lost.unsorted_moves().nth(MOST_REPLIES).is_none();
        let strategy_stealing = Stealing::of(&answer);
        let (principle, table) = match &position.kind {
            Kind::Tokens(tokens) => (principles::of_tokens(tokens), self.token_table(*tokens)?),
            Kind::Nim(nim) => (principles::of_nim(nim), Vec::new()),
            _ => Default::default(),
        };
        Ok(Explanation {
            answer,
            r#move: chosen,
            replies,
            replies_are_complete,
            strategy_stealing,
            principle,
            table,
            obstacle,
        })
    }

    fn exchanges(&self, lost: &Position) -> Result<Vec<Exchange>> {
        self.ensure_playable(lost)?;
        let mut exchanges = Vec::new();
        for reply in lost.unsorted_moves().take(MOST_REPLIES) {
            let Some(answer) = self.winning_moves(&lost.play(&reply)?)?.into_iter().next() else {
                let message = format!("the tables disagree about {lost}; run `chomp verify --deep`");
                return Err(Error::new(ErrorKind::Damaged, message));
            };
            exchanges.push(Exchange { reply, answer });
        }
        exchanges.sort_by(|a, b| a.reply.cmp(&b.reply));
        Ok(exchanges)
    }

    fn token_table(&self, game: Tokens) -> Result<Vec<TokenRow>> {
        let most_passes = game.passes[0].max(game.passes[1]).min(MOST_PASSES_IN_TABLE);
        let mut rows = Vec::new();
        for own in 0..=most_passes {
            for other in 0..=most_passes {
                rows.push(self.token_row(Tokens { passes: [own, other], ..game })?);
            }
        }
        Ok(rows)
    }

    fn token_row(&self, game: Tokens) -> Result<TokenRow> {
        let mut outcomes = Vec::new();
        for count in 1..=game.count.min(MOST_TOKENS_IN_TABLE) {
            outcomes.push(self.probe(&Kind::Tokens(Tokens { count, ..game }).into())?);
        }
        Ok(TokenRow { passes: game.passes, outcomes })
    }
}
