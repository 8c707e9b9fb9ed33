//! What a request's query string says.

use axum::{
    extract::{FromRequestParts, Query},
    http::request::Parts,
};

use itertools::Itertools;

use super::reply::Refusal;
use crate::{Detail, Position, position::excerpt};

/// The longest address that proxies commonly pass on.
const MAX_POSITION_BYTES: usize = 8192;

pub fn parse_position(text: &str) -> Result<Position, Refusal> {
    if text.len() > MAX_POSITION_BYTES {
        let remedy = "write equal rows as 5^100, or use the command line";
        return Err(Refusal::too_large(format!("a position may have at most {MAX_POSITION_BYTES} bytes; {remedy}")));
    }
    Ok(Position::parse_untrusted(text)?)
}

pub struct Parameters(Vec<(String, String)>);

impl<S: Sync> FromRequestParts<S> for Parameters {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Refusal> {
        let Query(values) = Query::try_from_uri(&request.uri).map_err(|cause| Refusal::bad(cause.body_text()))?;
        let parameters = Parameters(values);
        if let Some(name) = parameters.names().duplicates().next() {
            return Err(Refusal::bad(format!("`{}` is given twice; give it once", excerpt(name))));
        }
        Ok(parameters)
    }
}

impl Parameters {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// An answer that ignored a parameter would pass for one that heeds it.
    pub fn allow_only(&self, known: &[&str]) -> Result<(), Refusal> {
        match self.names().find(|name| !known.contains(name)) {
            Some(name) => Err(Refusal::bad(format!(
                "this route has no parameter `{}`; /openapi.json lists those that it has",
                excerpt(name)
            ))),
            None => Ok(()),
        }
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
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
