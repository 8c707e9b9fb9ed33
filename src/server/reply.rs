//! Requests in, JSON out.

use std::{
    collections::HashMap,
    io::{self, Write},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant, SystemTime},
};

use http_body_util::Full;
use hyper::{
    StatusCode,
    body::Bytes,
    header::{self, HeaderValue},
};
use serde::Serialize;

use crate::{Detail, Error, ErrorKind, Position, Result, position::printable};

const MAX_POSITION_BYTES: usize = 8192;

pub type Response = hyper::Response<Full<Bytes>>;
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

pub fn response(content_type: &'static str, content: Bytes) -> Response {
    let mut response = Response::new(content.into());
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

impl Body {
    pub fn into_response(self) -> Response {
        let Body(json) = self;
        if json.len() < LARGE_REPLY_BYTES {
            return response("application/json", json.into());
        }
        let others = BYTES_IN_FLIGHT.fetch_add(json.len(), Relaxed);
        let reply = InFlight(json);
        if others > 0 && others + reply.0.len() > MOST_BYTES_IN_FLIGHT {
            return Refusal::busy().into_response();
        }
        response("application/json", Bytes::from_owner(reply))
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
        let _ = writeln!(
            io::stderr(),
            "{} error: {}",
            humantime::format_rfc3339_seconds(SystemTime::now()),
            printable(message)
        );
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

    pub fn into_response(self) -> Response {
        let mut response = Body::of(&self).into_response();
        *response.status_mut() = self.status;
        if self.status == StatusCode::SERVICE_UNAVAILABLE {
            response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from_static("2"));
        }
        response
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

pub fn parse_position(text: &str) -> Result<Position, Refusal> {
    if text.len() > MAX_POSITION_BYTES {
        let remedy = "write equal rows as 5^100, or use the command line";
        return Err(Refusal::too_large(format!("a position may have at most {MAX_POSITION_BYTES} bytes; {remedy}")));
    }
    Ok(Position::parse_untrusted(text)?)
}

/// The query string.
pub struct Parameters(HashMap<String, String>);

impl Parameters {
    pub fn parse(query: &str) -> Parameters {
        Parameters(form_urlencoded::parse(query.as_bytes()).into_owned().collect())
    }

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
