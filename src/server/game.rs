//! What the page needs to run a game without knowing its rules. These routes ship with the page, and are no public API.

use std::collections::BTreeMap;

use hyper::StatusCode;
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    grid::describe_bites,
    parameters::Parameters,
    queues::{Shared, WorkQueue},
    reply::{Body, Refusal, Reply},
};
use crate::{
    Database, Detail, ErrorKind, Move, Position,
    error::refuse,
    front::{
        picture::Stacks,
        rules::{rule, spoken},
    },
    position::{Kind, Labels, Syntax},
    sources::by_openings,
};

const MOST_BUTTONS: usize = 4000;
/// A pile with more takes than this gets a number field in place of buttons.
const MOST_TAKE_BUTTONS: u64 = 60;
const MOST_LISTED_BITES: usize = 50;

/// A move as the page needs it. Large numbers stay in text, since JavaScript would round them.
#[derive(Serialize)]
pub(super) struct Choice {
    /// What to send to play it.
    text: String,
    label: String,
}

pub(super) fn choice(choice: &Move) -> Choice {
    Choice { text: choice.compact(), label: spoken(choice) }
}

/// Rewords an error that was written for a terminal.
pub(super) fn for_page(mut refusal: Refusal) -> Refusal {
    const EXAMPLES: &str = "Try 8x10, 5,3,2 or one of the examples";
    let plain = refusal.error.replace('`', "");
    refusal.error = match (refusal.status, plain.split_once("; write a position like")) {
        (StatusCode::NOT_FOUND, _) => "This position is too large for the engine to work out".to_owned(),
        (StatusCode::BAD_REQUEST, Some((cause, _))) => format!("{cause}. {EXAMPLES}"),
        (StatusCode::BAD_REQUEST, _) if plain.contains("files cannot be read") => {
            format!("This page cannot open files. {EXAMPLES}")
        }
        (StatusCode::PAYLOAD_TOO_LARGE, _) => {
            "That position is too long to send. Equal rows can be written like 5^100".to_owned()
        }
        (StatusCode::SERVICE_UNAVAILABLE, _) => "The engine is busy with other players".to_owned(),
        (StatusCode::INTERNAL_SERVER_ERROR, _) => "The engine cannot read its tables".to_owned(),
        _ => plain,
    } + ".";
    refusal
}

/// A game so far.
pub(super) struct Game {
    pub position: Position,
    /// Each move, with the position before it.
    pub played: Vec<(Position, Move)>,
    /// Why the next move of the request could not be played.
    illegal: Option<Refusal>,
}

impl Game {
    /// Goes as far as the moves are legal.
    fn replay(parameters: &Parameters) -> Result<Game, Refusal> {
        let position = parameters.position("position")?;
        if let Kind::Poset(_) = position.kind {
            return Err(Refusal::bad("This page cannot draw graphs; the command line plays them"));
        }
        let mut game = Game { position, played: Vec::new(), illegal: None };
        let mut texts = parameters.text("moves").unwrap_or_default().split_whitespace();
        game.illegal = texts.try_for_each(|text| game.play(text)).err().map(|error| for_page(error.into()));
        Ok(game)
    }

    fn play(&mut self, text: &str) -> crate::Result<()> {
        let choice = Syntax::default().choice(&self.position, text)?;
        let next = self.position.play(&choice)?;
        self.played.push((std::mem::replace(&mut self.position, next), choice));
        Ok(())
    }
}

/// Runs `work` on the game that the request describes.
pub(super) async fn after_moves(
    queue: &WorkQueue,
    parameters: Parameters,
    work: impl FnOnce(&Database, &Game) -> crate::Result<Value> + Send + 'static,
) -> Reply {
    let reply = queue.run(move |database| Ok(Body::of(&work(database, &Game::replay(&parameters)?)?))).await;
    reply.map_err(for_page)
}

fn game_name(position: &Position) -> &'static str {
    match &position.kind {
        Kind::Diagram(_) => "bar",
        Kind::Solid(solid) => match solid.labels() {
            Labels::Coordinates => "box",
            Labels::Divisors(_) => "divisors",
            Labels::Subsets => "subsets",
        },
        Kind::Poset(_) => "poset",
        Kind::Nim(_) => "nim",
        Kind::Tokens(_) => "tokens",
    }
}

fn has_buttons(position: &Position) -> bool {
    position.unsorted_moves().nth(MOST_BUTTONS).is_none()
}

fn heights(position: &Position) -> Option<Vec<Vec<u32>>> {
    if !has_buttons(position) {
        return None;
    }
    Some(Stacks::of(position)?.heights)
}

/// What there is to draw.
pub(super) async fn state(service: Shared, parameters: Parameters) -> Reply {
    after_moves(&service.reading, parameters, |_, game| describe_state(game)).await
}

fn describe_state(Game { position, played, illegal }: &Game) -> crate::Result<Value> {
    let start = played.first().map_or(position, |(start, _)| start);
    let (piles, passes) = match &position.kind {
        Kind::Nim(nim) => (nim.heaps().iter().map(|&size| (size, size)).collect(), None),
        Kind::Tokens(tokens) => {
            (vec![(tokens.count, tokens.most_safe())], Some(tokens.passes.map(|passes| passes.to_string())))
        }
        _ => (Vec::new(), None),
    };
    let rules = if let Kind::Tokens(tokens) = start.kind { Some(tokens) } else { None };
    let is_listed = has_buttons(position) && piles.iter().all(|&(_, most)| most <= MOST_TAKE_BUTTONS);
    let is_flat_or_box = matches!(position.sides().len(), 2 | 3) && matches!(game_name(position), "bar" | "box");
    let lists_choices = is_listed && (!is_flat_or_box || heights(position).is_some());
    let choices = if lists_choices { Some(position.moves()?) } else { None };
    Ok(json!({
        "position": position,
        "game": game_name(position),
        "played": played.iter().map(|(_, made)| choice(made)).collect::<Vec<_>>(),
        "illegal": illegal.as_ref().map(|refusal| &refusal.error),
        "is_over": position.unsorted_moves().next().is_none(),
        "rule": rule(start, "☠"),
        "heights": heights(position),
        "previous_heights": played.last().and_then(|(previous, _)| heights(previous)),
        "start_heights": heights(start),
        "piles": piles.iter().map(|(size, most)| json!({"size": size.to_string(), "most": most.to_string()})).collect::<Vec<_>>(),
        "passes": passes.filter(|_| rules.is_some_and(|rules| rules.passes != [0, 0])),
        "choices": choices.map(|moves| moves.iter().map(choice).collect::<Vec<_>>()),
    }))
}

pub(super) async fn engine(service: Shared, parameters: Parameters) -> Reply {
    after_moves(&service.searching, parameters, |database, Game { position, .. }| {
        let decision = database.choose_move(position)?;
        Ok(json!({"move": decision.r#move.as_ref().map(choice), "is_guess": decision.is_guess}))
    })
    .await
}

/// The move that a visitor has typed, if it can be played.
pub(super) async fn typed_move(service: Shared, parameters: Parameters) -> Reply {
    let text = parameters.text("text").unwrap_or_default().to_owned();
    after_moves(&service.reading, parameters, move |_, Game { position, .. }| {
        let Ok(typed) = Syntax::default().choice(position, &text) else {
            refuse!("That is not a move here; write it as the example shows")
        };
        position.play(&typed)?;
        Ok(json!(choice(&typed)))
    })
    .await
}

/// `None` where the only trouble is that the answer is not known.
pub(super) fn if_known<T>(result: crate::Result<T>) -> crate::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotInTables | ErrorKind::BadInput) => Ok(None),
        other => other.map(Some),
    }
}

/// Whether the engine can answer every position that may arise. For a full board beyond that, how many of its openings
/// are known: `all`, `some` or `none`.
pub(super) async fn playable(service: Shared, parameters: Parameters) -> Reply {
    after_moves(&service.searching, parameters, |database, Game { position, .. }| {
        let is_playable = if_known(database.ensure_playable(position))?.is_some();
        let known = by_openings(position, Detail::Outcome, &*database.tables.current()?)?;
        let openings = known.map_or("none", |known| if known.analysis.is_complete { "all" } else { "some" });
        let openings = (position.is_full_board() && !is_playable).then_some(openings);
        Ok(json!({"is_playable": is_playable, "openings": openings}))
    })
    .await
}

/// Null if nothing is known. Where Grundy values are not, the winning bites still come, and where those are not, the
/// refuted ones of a full board.
pub(super) async fn hints(service: Shared, parameters: Parameters) -> Reply {
    let detail = parameters.detail()?;
    after_moves(&service.searching, parameters, move |database, game| describe_hints(database, &game.position, detail))
        .await
}

fn describe_hints(database: &Database, position: &Position, detail: Detail) -> crate::Result<Value> {
    let is_drawn = has_buttons(position);
    let mut answer = None;
    if detail.has_values() && is_drawn {
        answer = if_known(database.query(position, detail))?;
    }
    if answer.is_none() {
        answer = if_known(database.query_best_known(position))?;
    }
    let Some(answer) = answer else {
        let Some(bites) = if_known(describe_bites(database, position))? else { return Ok(Value::Null) };
        return Ok(
            json!({"winning": [], "winning_count": 0, "is_complete": false, "grundy": null, "values": null, "bites": bites}),
        );
    };
    let asks_again = detail.has_values() && !is_drawn;
    let grundy = if asks_again { if_known(database.grundy(position))? } else { answer.grundy };
    let is_complete = answer.is_complete();
    let values = answer
        .move_values
        .map(|values| values.iter().map(|(choice, value)| (choice.compact(), *value)).collect::<BTreeMap<_, _>>());
    let listed = answer.winning_moves.iter().take(if is_drawn { MOST_BUTTONS } else { MOST_LISTED_BITES });
    Ok(json!({
        "winning": listed.map(choice).collect::<Vec<_>>(),
        "winning_count": answer.winning_moves.len(),
        "is_complete": is_complete,
        "grundy": grundy.map(|grundy| grundy.to_string()),
        "values": values,
        "bites": null,
    }))
}
