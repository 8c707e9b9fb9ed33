//! Answers and errors as JSON.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use axum::{
    body::Bytes,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;

use super::log::log_error;
use crate::{Error, ErrorKind, Result};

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

fn json_response(json: Bytes) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], json).into_response()
}

impl IntoResponse for Body {
    fn into_response(self) -> Response {
        let Body(json) = self;
        if json.len() < LARGE_REPLY_BYTES {
            return json_response(json.into());
        }
        let others = BYTES_IN_FLIGHT.fetch_add(json.len(), Relaxed);
        let reply = InFlight(json);
        if others > 0 && others + reply.0.len() > MOST_BYTES_IN_FLIGHT {
            return Refusal::busy().into_response();
        }
        json_response(Bytes::from_owner(reply))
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

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut response = (self.status, Body::of(&self)).into_response();
        if self.status == StatusCode::SERVICE_UNAVAILABLE {
            response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from_static("2"));
        }
        response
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
