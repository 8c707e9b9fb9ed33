//! What a request's query string says.

use std::collections::HashMap;

use axum::{
    extract::{FromRequestParts, Query},
    http::request::Parts,
};

use super::reply::Refusal;
use crate::{Detail, Position};

/// The longest address that proxies commonly pass on.
const MAX_POSITION_BYTES: usize = 8192;

pub fn parse_position(text: &str) -> Result<Position, Refusal> {
    if text.len() > MAX_POSITION_BYTES {
        let remedy = "write equal rows as 5^100, or use the command line";
        return Err(Refusal::too_large(format!("a position may have at most {MAX_POSITION_BYTES} bytes; {remedy}")));
    }
    Ok(Position::parse_untrusted(text)?)
}

pub struct Parameters(HashMap<String, String>);

impl<S: Sync> FromRequestParts<S> for Parameters {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Refusal> {
        let Query(values) = Query::try_from_uri(&request.uri).map_err(|cause| Refusal::bad(cause.body_text()))?;
        Ok(Parameters(values))
    }
}

impl Parameters {
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn position(&self, name: &str) -> Result<Position, Refusal> {
        match self.text(name) {
            Some(text) => parse_position(text),
            None => Err(Refusal::bad(format!("`{name}` is missing; add ?{name}=8x10"))),
        }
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
