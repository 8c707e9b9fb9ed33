//! The routes under `/v1` that answer about positions, and about the database.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use axum::{extract::Request, http::StatusCode};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::{Deserialize, Serialize};

use super::{
    asking::{Asking, FLAGS, cells},
    parameters::{Parameters, parse_position},
    queues::Shared,
    reply::{Body, Refusal, Reply},
    socket::STALL_LIMIT,
};
use crate::{Database, Info, Result, position::joined, sources::Effort};

/// A position of up to this many cells is looked up on the thread that read the request.
const LIGHT_CELLS: f64 = 4096.0;
const MAX_BODY_BYTES: usize = 1 << 20;
const MAX_BATCH: usize = 10_000;
const MAX_REPLY_BYTES: usize = 32 << 20;
/// After this long, a batch starts on no further position.
const BATCH_TIME: Duration = Duration::from_secs(5);

pub(super) async fn query(service: Shared, parameters: Parameters) -> Reply {
    parameters.allow_only(&[&["position"], &FLAGS[..]].concat())?;
    let position = parameters.position("position")?;
    let asking = Asking::of(&parameters, |_| false)?;
    let mut found = if cells(&position) <= LIGHT_CELLS {
        asking.ask(&service.database, &position, Effort::Recall)?
    } else {
        let position = position.clone();
        service.reading.run(move |database| asking.ask(database, &position, Effort::Recall)).await?
    };
    if found.is_none() {
        found = service.searching.run(move |database| asking.ask(database, &position, Effort::Search)).await?;
    }
    Ok(found.expect("a search answers or fails"))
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
#[serde(untagged)]
enum Written {
    Text(String),
    RowLengths(Vec<serde_json::Number>),
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum BatchRequest {
    List(Vec<Written>),
    Object {
        positions: Vec<Written>,
        #[serde(default)]
        grundy: bool,
        #[serde(default)]
        any: bool,
        #[serde(default)]
        outcome_only: bool,
        #[serde(default)]
        depth: bool,
        #[serde(default)]
        best_move: bool,
        #[serde(default)]
        guess: bool,
    },
}

pub(super) async fn batch(service: Shared, parameters: Parameters, request: Request) -> Reply {
    let body = read_body(request).await?;
    parameters.allow_only(&FLAGS)?;
    let (positions, flags) = match serde_json::from_slice(&body) {
        Ok(BatchRequest::List(positions)) => (positions, [false; FLAGS.len()]),
        Ok(BatchRequest::Object { positions, grundy, any, outcome_only, depth, best_move, guess }) => {
            (positions, [grundy, any, outcome_only, depth, best_move, guess])
        }
        Err(_) => {
            let example = r#"{"positions":["8x10",[5,3,2]],"grundy":false}"#;
            let fields = FLAGS.join(", ");
            return Err(Refusal::bad(format!(
                "the body must be JSON like {example}, with no other fields than {fields}"
            )));
        }
    };
    let flags: BTreeMap<&str, bool> = FLAGS.into_iter().zip(flags).collect();
    let asking = Asking::of(&parameters, |name| flags[name])?;
    let texts = positions.into_iter().map(|written| match written {
        Written::Text(text) => text,
        Written::RowLengths(lengths) => joined(lengths, ","),
    });
    let texts: Vec<String> = texts.collect();
    if texts.len() > MAX_BATCH {
        return Err(Refusal::too_large(format!("a batch may have at most {MAX_BATCH} positions; split it")));
    }
    let batch = Batch { replies: texts.iter().map(|_| None).collect(), texts, asking, bytes: 0 };
    let mut batch = service.reading.run(|database| batch.fill(database, Effort::Recall)).await?;
    if batch.replies.iter().any(Option::is_none) {
        batch = service.searching.run(|database| batch.fill(database, Effort::Search)).await?;
    }
    let replies: Vec<Vec<u8>> = batch.replies.into_iter().flatten().map(|Body(json)| json).collect();
    Ok(Body([&b"["[..], &replies.join(&b","[..]), b"]"].concat()))
}

struct Batch {
    texts: Vec<String>,
    asking: Asking,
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
                parse_position(text).and_then(|position| self.asking.ask(database, &position, effort))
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

pub(super) async fn info(service: Shared, parameters: Parameters) -> Reply {
    parameters.allow_only(&[])?;
    service.reading.run(|database| Ok(Body::of(&Info { directory: None, ..database.info()? }))).await
}
