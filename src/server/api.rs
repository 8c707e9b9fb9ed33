//! The routes under `/v1`.

use std::time::{Duration, Instant};

use axum::{extract::Request, http::StatusCode};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::{Deserialize, Serialize};

use super::{
    parameters::{Parameters, parse_position},
    queues::Shared,
    reply::{Body, Refusal, Reply},
    socket::STALL_LIMIT,
};
use crate::{
    Database, Detail, Info, OpeningsOptions, Position, QueryOptions, Result, Source,
    position::Kind,
    sources::{Effort, Moves, Question},
};

/// A position of up to this many cells is looked up on the thread that read the request.
const LIGHT_CELLS: f64 = 4096.0;
/// Past this many, the values of its moves take as much memory as a search.
const HEAVY_CELLS: f64 = 100_000.0;
const MAX_BODY_BYTES: usize = 1 << 20;
const MAX_BATCH: usize = 10_000;
const MAX_OPENINGS: usize = 250_000;
const MAX_REPLY_BYTES: usize = 32 << 20;
/// After this long, a batch starts on no further position.
const BATCH_TIME: Duration = Duration::from_secs(5);

fn cells(position: &Position) -> f64 {
    match &position.kind {
        Kind::Diagram(diagram) => diagram.area() as f64,
        Kind::Solid(solid) => solid.sides().iter().map(|&side| f64::from(side)).product(),
        Kind::Poset(_) | Kind::Nim(_) | Kind::Tokens(_) => HEAVY_CELLS,
    }
}

/// What a request wants to know of each position.
#[derive(Clone, Copy)]
struct Wanted {
    detail: Detail,
    moves: Moves,
}

impl Wanted {
    fn of(parameters: &Parameters) -> Result<Wanted, Refusal> {
        Ok(Wanted { detail: parameters.detail()?, moves: Moves::one_if(parameters.flag("any")?) })
    }

    /// `None` if it takes more effort than this.
    fn ask(self, database: &Database, position: &Position, effort: Effort) -> Result<Option<Body>, Refusal> {
        let is_heavy = self.detail.has_values() && cells(position) > HEAVY_CELLS;
        match effort {
            Effort::Search => Ok(Some(self.search(database, position)?)),
            Effort::Recall if is_heavy => Ok(None),
            Effort::Recall => {
                let answer = database.answer(&Question::new(position, self.detail, self.moves, effort))?;
                Ok(answer.as_ref().map(Body::of))
            }
        }
    }

    fn search(self, database: &Database, position: &Position) -> Reply {
        Ok(Body::of(&database.query(position, QueryOptions::from(self.detail).any(self.moves == Moves::One))?))
    }
}

pub(super) async fn query(service: Shared, parameters: Parameters) -> Reply {
    parameters.allow_only(&["position", "grundy", "any"])?;
    let position = parameters.position("position")?;
    let wanted = Wanted::of(&parameters)?;
    let found = if cells(&position) <= LIGHT_CELLS {
        wanted.ask(&service.database, &position, Effort::Recall)?
    } else {
        let position = position.clone();
        service.reading.run(move |database| wanted.ask(database, &position, Effort::Recall)).await?
    };
    match found {
        Some(body) => Ok(body),
        None => service.searching.run(move |database| wanted.search(database, &position)).await,
    }
}

async fn read_body(request: Request) -> Result<Vec<u8>, Refusal> {
    let mut frames = Limited::new(request.into_body(), MAX_BODY_BYTES);
    let mut body = Vec::new();
    loop {
        match tokio::time::timeout(STALL_LIMIT, frames.frame()).await {
            Ok(None) => return Ok(body),
            Ok(Some(Ok(frame))) => body.extend(frame.into_data().unwrap_or_default()),
            Ok(Some(Err(cause))) if cause.is::<LengthLimitError>() => {
                return Err(Refusal::too_large(format!(
                    "the body has more than {MAX_BODY_BYTES} bytes; split the batch"
                )));
            }
            Ok(Some(Err(_))) => return Err(Refusal::bad("the body is cut short or garbled; send all of it")),
            Err(_) => {
                return Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body has stalled; send it without pausing"));
            }
        }
    }
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum BatchRequest {
    List(Vec<String>),
    Object {
        positions: Vec<String>,
        #[serde(default)]
        grundy: bool,
        #[serde(default)]
        any: bool,
    },
}

pub(super) async fn batch(service: Shared, parameters: Parameters, request: Request) -> Reply {
    let body = read_body(request).await?;
    parameters.allow_only(&["grundy", "any"])?;
    let mut wanted = Wanted::of(&parameters)?;
    let texts = match serde_json::from_slice(&body) {
        Ok(BatchRequest::List(positions)) => positions,
        Ok(BatchRequest::Object { positions, grundy, any }) => {
            if any {
                wanted.moves = Moves::One;
            }
            if grundy {
                wanted.detail = Detail::Grundy;
            }
            positions
        }
        Err(_) => {
            let example = r#"{"positions":["8x10","5,3,2"],"grundy":false,"any":false}"#;
            return Err(Refusal::bad(format!("the body must be JSON like {example}, with no other fields")));
        }
    };
    if texts.len() > MAX_BATCH {
        return Err(Refusal::too_large(format!("a batch may have at most {MAX_BATCH} positions; split it")));
    }
    let batch = Batch { replies: texts.iter().map(|_| None).collect(), texts, wanted, bytes: 0 };
    let mut batch = service.reading.run(|database| batch.fill(database, Effort::Recall)).await?;
    if batch.replies.iter().any(Option::is_none) {
        batch = service.searching.run(|database| batch.fill(database, Effort::Search)).await?;
    }
    let replies: Vec<Vec<u8>> = batch.replies.into_iter().flatten().map(|Body(json)| json).collect();
    Ok(Body([&b"["[..], &replies.join(&b","[..]), b"]"].concat()))
}

struct Batch {
    texts: Vec<String>,
    wanted: Wanted,
    replies: Vec<Option<Body>>,
    bytes: usize,
}

impl Batch {
    /// Gives a reply to each position that has none yet, unless that takes more effort than this.
    fn fill(mut self, database: &Database, effort: Effort) -> Result<Batch, Refusal> {
        #[derive(Serialize)]
        struct BadLine {
            line: usize,
            status: u16,
            #[serde(flatten)]
            refusal: Refusal,
        }
        let deadline = Instant::now() + BATCH_TIME;
        for ((line, text), reply) in (1..).zip(&self.texts).zip(&mut self.replies).filter(|(_, reply)| reply.is_none())
        {
            let answer = if Instant::now() < deadline {
                parse_position(text).and_then(|position| self.wanted.ask(database, &position, effort))
            } else {
                Err(Refusal::busy())
            };
            *reply = match answer {
                Ok(body) => body,
                Err(refusal) => Some(Body::of(&BadLine { line, status: refusal.status.as_u16(), refusal })),
            };
            self.bytes += reply.as_ref().map_or(0, |Body(json)| json.len());
            if self.bytes > MAX_REPLY_BYTES {
                return Err(Refusal::too_large(format!("the answers pass {MAX_REPLY_BYTES} bytes; split the batch")));
            }
        }
        Ok(self)
    }
}

pub(super) async fn openings(service: Shared, parameters: Parameters) -> Reply {
    parameters.allow_only(&["board", "grundy", "any", "min_moves"])?;
    let board = parameters.position("board")?;
    let detail = parameters.detail()?;
    let options = OpeningsOptions::from(detail).any(parameters.flag("any")?);
    let min_moves = parameters.text("min_moves").map_or(Ok(0), str::parse);
    let min_moves: usize = min_moves.map_err(|_| Refusal::bad("`min_moves` must be a whole number"))?;
    let is_stored = {
        let board = board.clone();
        service.reading.run(move |database| is_stored(database, &board, detail)).await?
    };
    let list = move |database: &Database| {
        let mut rows = database.openings(&board, options)?.take(MAX_OPENINGS + 1).collect::<crate::Result<Vec<_>>>()?;
        if rows.len() > MAX_OPENINGS {
            return Err(Refusal::too_large(format!(
                "more than {MAX_OPENINGS} boards lie inside it; ask for a smaller one"
            )));
        }
        rows.retain(|opening| opening.winning_moves.len() >= min_moves);
        Ok(Body::of(&rows))
    };
    let queue = if is_stored { &service.reading } else { &service.searching };
    queue.run(list).await
}

fn is_stored(database: &Database, board: &Position, detail: Detail) -> Result<bool, Refusal> {
    let known = database.answer(&Question::new(board, detail, Moves::EveryWinning, Effort::Recall))?;
    Ok(known.is_some_and(|answer| matches!(answer.source, Source::Table | Source::Bundled)))
}

pub(super) async fn info(service: Shared, parameters: Parameters) -> Reply {
    parameters.allow_only(&[])?;
    service.reading.run(|database| Ok(Body::of(&Info { directory: None, ..database.info()? }))).await
}
