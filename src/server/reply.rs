//! Requests in, JSON out.

use std::collections::HashMap;

use axum::{
    extract::{FromRequestParts, Query},
    http::{HeaderValue, StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use serde::Serialize;

use crate::{Detail, Error, ErrorKind, Position, Result};

const MAX_POSITION_BYTES: usize = 8192;

pub type Reply = Result<Body, Refusal>;

/// JSON text.
pub struct Body(pub Vec<u8>);

impl Body {
    pub fn of(value: &impl Serialize) -> Body {
        Body(serde_json::to_vec(value).expect("answers have only string keys"))
    }
}

impl IntoResponse for Body {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))], self.0).into_response()
    }
}

#[derive(Clone, Serialize)]
pub struct Refusal {
    #[serde(skip)]
    pub status: StatusCode,
    error: String,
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
        Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "the server is busy solving other positions; try again shortly")
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        let status = match error.kind() {
            ErrorKind::BadInput => StatusCode::BAD_REQUEST,
            ErrorKind::NotInTables => StatusCode::NOT_FOUND,
            // The message names the server's files, which are no business of the caller's.
            _ => {
                let message = "the server's tables are damaged or unreadable; `chomp verify` there names the cause";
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
