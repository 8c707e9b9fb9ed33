//! Lets the pages of other sites call the server, where its owner has named them.

use std::time::Duration;

use axum::http::{HeaderValue, Method, Uri, header};
use tower_http::cors::{AllowOrigin, CorsLayer};

use crate::{Error, Result};

const ANY: &str = "*";
/// What a browser sends for a page that it has opened from a file.
const OF_FILES: &str = "null";
const PREFLIGHT_LIFE: Duration = Duration::from_secs(600);

/// As a browser spells it, from how a person might.
pub fn parse_origin(text: &str) -> Result<HeaderValue> {
    let text = text.trim().to_ascii_lowercase();
    let origin =
        if text == ANY || text == OF_FILES { Some(text) } else { text.parse().ok().and_then(|uri| origin_of(&uri)) };
    let remedy = "an origin is a scheme, a host and perhaps a port; write it like https://example.org:8000";
    origin.and_then(|origin| origin.parse().ok()).ok_or_else(|| Error::bad_input(remedy))
}

fn origin_of(uri: &Uri) -> Option<String> {
    let (scheme, host) = (uri.scheme_str()?, uri.host()?);
    let port = match (scheme, uri.port_u16()) {
        ("http", Some(80)) | ("https", Some(443)) | (_, None) => String::new(),
        (_, Some(port)) => format!(":{port}"),
    };
    let is_bare = uri.path() == "/" && uri.query().is_none() && !host.contains('*');
    is_bare.then(|| format!("{scheme}://{host}{port}"))
}

pub(super) fn allowing(origins: Vec<HeaderValue>) -> CorsLayer {
    let allowed =
        if origins.iter().any(|origin| origin == ANY) { AllowOrigin::any() } else { AllowOrigin::list(origins) };
    CorsLayer::new()
        .allow_origin(allowed)
        .allow_methods([Method::GET, Method::POST])
        .allow_headers([header::CONTENT_TYPE])
        .expose_headers([header::RETRY_AFTER])
        .allow_private_network(true)
        .max_age(PREFLIGHT_LIFE)
}
