//! What the page needs to run a game without knowing its rules. The route ships with the page, and is no public API.

use std::sync::Arc;

use axum::extract::State;
use serde::Serialize;

use super::{
    queues::Service,
    reply::{Body, Parameters, Refusal, Reply},
};
use crate::{
    Database, Move, Position, Result,
    picture::Stacks,
    position::{Kind, Syntax},
};

const MOST_BUTTONS: usize = 4000;

#[derive(Serialize)]
struct GameState {
    position: Position,
    /// The move that led here.
    played: Option<String>,
    /// The stacks of a 2D or 3D position.
    heights: Option<Vec<Vec<u32>>>,
    is_3d: bool,
    /// The piles of a token game.
    piles: Vec<u64>,
    /// Every move that does not lose at once; `None` if there are too many to show.
    choices: Option<Vec<Choice>>,
}

#[derive(Serialize)]
struct Choice {
    r#move: Move,
    label: String,
    /// What to send to play it.
    text: String,
}

impl GameState {
    fn new(position: &Position, played: Option<Move>) -> Result<GameState, Refusal> {
        let position = played.as_ref().map_or_else(|| Ok(position.clone()), |choice| position.play(choice))?;
        let is_shown = position.unsorted_moves().nth(MOST_BUTTONS).is_none();
        let stacks = Stacks::of(&position).filter(|_| is_shown);
        let choice = |choice: Move| Choice { label: label(&choice), text: choice.compact(), r#move: choice };
        Ok(GameState {
            played: played.as_ref().map(label),
            is_3d: stacks.as_ref().is_some_and(|stacks| stacks.is_3d),
            heights: stacks.map(|stacks| stacks.heights),
            piles: match &position.kind {
                Kind::Nim(nim) => nim.heaps().to_vec(),
                Kind::Tokens(tokens) => vec![tokens.count],
                _ => Vec::new(),
            },
            choices: is_shown
                .then(|| position.moves())
                .transpose()?
                .map(|moves| moves.into_iter().map(choice).collect()),
            position,
        })
    }
}

fn label(choice: &Move) -> String {
    match choice {
        Move::Take(count) => format!("take {count}"),
        Move::Stones { heap, count } => format!("{count} from heap {heap}"),
        other => other.to_string(),
    }
}

/// The position as it is, after `move`, or after the engine's move.
pub async fn state(State(service): State<Arc<Service>>, parameters: Parameters) -> Reply {
    let position = parameters.position("position")?;
    if parameters.flag("engine")? {
        let play =
            move |database: &Database| Ok(Body::of(&GameState::new(&position, database.engine_move(&position)?)?));
        return service.searching.run(play).await;
    }
    let played = parameters.text("move").map(|text| Syntax::default().choice(&position, text)).transpose()?;
    service.reading.run(move |_| Ok(Body::of(&GameState::new(&position, played)?))).await
}
