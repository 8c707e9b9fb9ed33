//! The page's reasons: a strategy while a game goes on, and where it turned once it is over.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{
    game::{Game, after_moves, choice, if_known},
    parameters::Parameters,
    queues::Shared,
    reply::Reply,
};
use crate::{Database, Outcome, Position, Result};

/// After this long, the search for the turn goes no further back.
const TIME_TO_LOOK_BACK: Duration = Duration::from_secs(4);

pub(super) async fn why(service: Shared, parameters: Parameters) -> Reply {
    after_moves(&service.searching, parameters, |database, game| match game.position.unsorted_moves().next() {
        Some(_) => strategy(database, &game.position),
        None => ending(database, game),
    })
    .await
}

/// What `chomp explain` gives.
fn strategy(database: &Database, position: &Position) -> Result<Value> {
    let found = database.explain(position)?;
    let replies =
        found.replies.map(|all| all.iter().map(|pair| [choice(&pair.reply), choice(&pair.answer)]).collect::<Vec<_>>());
    Ok(json!({
        "kind": "strategy",
        "move": found.r#move.as_ref().map(choice),
        "replies": replies,
        "is_complete": found.replies_are_complete,
        "stealing": found.strategy_stealing.map(|it| json!({"corner": choice(&it.corner), "corner_wins": it.corner_wins})),
        "principle": found.principle,
        "table": found.table,
    }))
}

/// A game turned at the last move that its loser made in a won position. `lost_from` numbers the first of the loser's
/// later moves, and `is_whole` says that no earlier one is left to look at.
fn ending(database: &Database, game: &Game) -> Result<Value> {
    let began = Instant::now();
    let mut lost_from = game.played.len();
    let mut better = None;
    while lost_from >= 2 && began.elapsed() < TIME_TO_LOOK_BACK {
        let (before, _) = &game.played[lost_from - 2];
        match if_known(database.probe(before))? {
            Some(Outcome::Loss) => lost_from -= 2,
            Some(Outcome::Win) => {
                better = Some(if_known(database.best_move(before))?.flatten());
                break;
            }
            None => break,
        }
    }
    let turn = better.map(|better| json!({"number": lost_from - 2, "better": better.as_ref().map(choice)}));
    Ok(json!({"kind": "ending", "turn": turn, "lost_from": lost_from, "is_whole": lost_from < 2}))
}
