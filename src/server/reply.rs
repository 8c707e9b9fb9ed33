//! Requests in, JSON out.

use std::{
    collections::HashMap,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant, SystemTime},
};

use axum::{
    extract::{FromRequestParts, Query},
    http::{HeaderValue, StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use serde::Serialize;

use crate::{Detail, Error, ErrorKind, Position, Result, cli::output::note, position::printable};

const MAX_POSITION_BYTES: usize = 8192;

pub type Reply = Result<Body, Refusal>;

/// JSON text.
pub struct Body(pub Vec<u8>);

impl Body {
    pub fn of(value: &impl Serialize) -> Body {
        Body(serde_json::to_vec(value).expect("answers have only string keys"))
    }
}

/// Replies of this size or more count towards the most that may wait for slow clients.
const LARGE_REPLY_BYTES: usize = 32 << 10;
const MOST_BYTES_IN_FLIGHT: usize = 80 << 20;

static BYTES_IN_FLIGHT: AtomicUsize = AtomicUsize::new(0);

/// A large reply, which counts until the last of it is sent.
struct InFlight(Vec<u8>);

impl AsRef<[u8]> for InFlight {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        BYTES_IN_FLIGHT.fetch_sub(self.0.len(), Relaxed);
    }
}

impl IntoResponse for Body {
    fn into_response(self) -> Response {
        let (Body(json), headers) = (self, [(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))]);
        if json.len() < LARGE_REPLY_BYTES {
            return (headers, json).into_response();
        }
        let (others, reply) = (BYTES_IN_FLIGHT.fetch_add(json.len(), Relaxed), InFlight(json));
        if others > 0 && others + reply.0.len() > MOST_BYTES_IN_FLIGHT {
            return Refusal::busy().into_response();
        }
        (headers, axum::body::Bytes::from_owner(reply)).into_response()
    }
}

/// Tells the operator, but not the same thing twice in a short time.
pub fn log_error(message: &str) {
    const QUIET_TIME: Duration = Duration::from_secs(10);
    static LAST: Mutex<Option<(String, Instant)>> = Mutex::new(None);
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if last.as_ref().is_none_or(|(said, at)| said != message || at.elapsed() > QUIET_TIME) {
        *last = Some((message.to_owned(), Instant::now()));
        drop(last);
        note!("{} error: {}", humantime::format_rfc3339_seconds(SystemTime::now()), printable(message));
    }
}

#[derive(Clone, Serialize)]
pub struct Refusal {
    #[serde(skip)]
    pub status: StatusCode,
    pub error: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    solve: Option<String>,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Refusal {
        Refusal { status, error: message.into(), solve: None }
    }

    pub fn bad(message: impl Into<String>) -> Refusal {
        Refusal::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn too_large(message: impl Into<String>) -> Refusal {
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    }

    pub fn busy() -> Refusal {
        Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "the server is busy with other requests; try again shortly")
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        let status = match error.kind() {
            ErrorKind::BadInput => StatusCode::BAD_REQUEST,
            ErrorKind::NotInTables => StatusCode::NOT_FOUND,
            // The message names the server's files, which are no business of the caller's.
            _ => {
                log_error(&error.to_string());
                let message = "the server's tables are damaged or unreadable; its log names the cause";
                return Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, message);
            }
        };
        Refusal { status, error: error.to_string(), solve: error.solve_command().map(str::to_owned) }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let retry = (self.status == StatusCode::SERVICE_UNAVAILABLE).then_some([(header::RETRY_AFTER, "2")]);
        (self.status, retry, Body::of(&self)).into_response()
    }
}

pub fn parse_position(text: &str) -> Result<Position, Refusal> {
    if text.len() > MAX_POSITION_BYTES {
        let remedy = "write equal rows as 5^100, or use the command line";
        return Err(Refusal::too_large(format!("a position may have at most {MAX_POSITION_BYTES} bytes; {remedy}")));
    }
    Ok(Position::parse_untrusted(text)?)
}

/// The query string.
pub struct Parameters(HashMap<String, String>);

impl<S: Sync> FromRequestParts<S> for Parameters {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Parameters, Refusal> {
        Query::try_from_uri(&parts.uri)
            .map(|Query(all)| Parameters(all))
            .map_err(|cause| Refusal::bad(cause.body_text()))
    }
}

impl Parameters {
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn position(&self, name: &str) -> Result<Position, Refusal> {
        parse_position(self.text(name).ok_or_else(|| Refusal::bad(format!("`{name}` is missing; add ?{name}=8x10")))?)
    }

    pub fn flag(&self, name: &str) -> Result<bool, Refusal> {
        match self.text(name) {
            None | Some("false" | "0") => Ok(false),
            Some("" | "true" | "1") => Ok(true),
            Some(_) => Err(Refusal::bad(format!("`{name}` must be true or false"))),
        }
    }

    pub fn detail(&self) -> Result<Detail, Refusal> {
        self.flag("grundy").map(Detail::grundy_if)
    }
}
