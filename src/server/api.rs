//! The routes under `/v1`.

use std::time::{Duration, Instant};

use http_body_util::{BodyExt, Limited};
use hyper::StatusCode;
use serde::{Deserialize, Serialize};

use super::{
    connections::STALL_LIMIT,
    queues::Service,
    reply::{Body, Parameters, Refusal, Reply, parse_position},
};
use crate::{Answer, Database, Detail, Info, Position, Result, Source, database::Effort, position::Kind};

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

fn is_heavy(position: &Position, detail: Detail) -> bool {
    detail.has_values() && cells(position) > HEAVY_CELLS
}

pub(super) async fn query(service: &Service, parameters: Parameters) -> Reply {
    let position = parameters.position("position")?;
    let detail = parameters.detail()?;
    let look_up = move |database: &Database, position: &Position| {
        Ok(database.query_with(position, detail, Effort::Recall)?.as_ref().map(Body::of))
    };
    let found = if cells(&position) <= LIGHT_CELLS {
        look_up(&service.database, &position)?
    } else if is_heavy(&position, detail) {
        None
    } else {
        let position = position.clone();
        service.reading.run(move |database| look_up(database, &position)).await?
    };
    match found {
        Some(body) => Ok(body),
        None => service.searching.run(move |database| Ok(Body::of(&database.query(&position, detail)?))).await,
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum BatchRequest {
    List(Vec<String>),
    Object {
        positions: Vec<String>,
        #[serde(default)]
        grundy: bool,
    },
}

pub(super) async fn batch(service: &Service, parameters: Parameters, body: hyper::body::Incoming) -> Reply {
    let body = tokio::time::timeout(STALL_LIMIT, Limited::new(body, MAX_BODY_BYTES).collect()).await;
    let body = body
        .map_err(|_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body did not arrive in time; send it at once"))?;
    let body = body.map_err(|_| {
        Refusal::too_large(format!("the body is cut short or has more than {MAX_BODY_BYTES} bytes; split the batch"))
    })?;
    let (texts, detail) = match serde_json::from_slice(&body.to_bytes()) {
        Ok(BatchRequest::Object { positions, grundy: true }) => (positions, Detail::Grundy),
        Ok(BatchRequest::Object { positions, .. } | BatchRequest::List(positions)) => (positions, parameters.detail()?),
        Err(_) => return Err(Refusal::bad(r#"the body must be JSON like {"positions":["8x10","5,3,2"]}"#)),
    };
    if texts.len() > MAX_BATCH {
        return Err(Refusal::too_large(format!("a batch may have at most {MAX_BATCH} positions; split it")));
    }
    let batch = Batch { replies: texts.iter().map(|_| None).collect(), texts, bytes: 0 };
    let look_up = move |database: &Database| {
        batch.fill(|position| {
            if is_heavy(position, detail) { Ok(None) } else { database.query_with(position, detail, Effort::Recall) }
        })
    };
    let mut batch = service.reading.run(look_up).await?;
    if batch.replies.iter().any(Option::is_none) {
        let search = move |database: &Database| batch.fill(|position| database.query(position, detail).map(Some));
        batch = service.searching.run(search).await?;
    }
    let replies: Vec<Vec<u8>> = batch.replies.into_iter().flatten().map(|Body(json)| json).collect();
    Ok(Body([&b"["[..], &replies.join(&b","[..]), b"]"].concat()))
}

struct Batch {
    texts: Vec<String>,
    replies: Vec<Option<Body>>,
    bytes: usize,
}

impl Batch {
    /// Gives a reply to each position that has none yet, unless `ask` has no answer.
    fn fill(mut self, ask: impl Fn(&Position) -> crate::Result<Option<Answer>>) -> Result<Batch, Refusal> {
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
            let answer = match Instant::now() < deadline {
                true => parse_position(text).and_then(|position| Ok(ask(&position)?)),
                false => Err(Refusal::busy()),
            };
            *reply = match answer {
                Ok(answer) => answer.as_ref().map(Body::of),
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

pub(super) async fn openings(service: &Service, parameters: Parameters) -> Reply {
    let board = parameters.position("board")?;
    let detail = parameters.detail()?;
    let min_moves = parameters.text("min_moves").map_or(Ok(0), str::parse);
    let min_moves: usize = min_moves.map_err(|_| Refusal::bad("`min_moves` must be a whole number"))?;
    let known = {
        let board = board.clone();
        service.reading.run(move |database| Ok(database.query_with(&board, detail, Effort::Recall)?)).await?
    };
    let is_stored = known.is_some_and(|answer| matches!(answer.source, Source::Table | Source::Bundled));
    let list = move |database: &Database| {
        let mut rows = database.openings(&board, detail)?.take(MAX_OPENINGS + 1).collect::<crate::Result<Vec<_>>>()?;
        if rows.len() > MAX_OPENINGS {
            return Err(Refusal::too_large(format!(
                "more than {MAX_OPENINGS} boards lie inside it; ask for a smaller one"
            )));
        }
        rows.retain(|opening| opening.winning_moves.len() >= min_moves);
        Ok(Body::of(&rows))
    };
    if is_stored { &service.reading } else { &service.searching }.run(list).await
}

pub(super) async fn info(service: &Service) -> Reply {
    service.reading.run(|database| Ok(Body::of(&Info { directory: None, ..database.info()? }))).await
}
