//! Keeps other sites' pages from reaching a server on loopback, by a name of theirs that resolves to it.

use std::{net::IpAddr, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{StatusCode, header, uri::Authority},
    middleware::Next,
    response::Response,
};

use super::reply::Refusal;

/// The names that are allowed besides the local ones.
pub type Allowed = Arc<[String]>;

pub async fn refuse_foreign(State(allowed): State<Allowed>, request: Request, next: Next) -> Result<Response, Refusal> {
    // A browser always names the host, so a request without one comes from no page.
    for value in request.headers().get_all(header::HOST) {
        if !Authority::try_from(value.as_bytes()).is_ok_and(|authority| is_allowed(authority.host(), &allowed)) {
            let message = "this server answers only to local names; start it with --allow-host and a proxy's name";
            return Err(Refusal::new(StatusCode::FORBIDDEN, message));
        }
    }
    Ok(next.run(request).await)
}

fn is_allowed(host: &str, allowed: &[String]) -> bool {
    let host = host.trim_end_matches('.').to_ascii_lowercase();
    let is_loopback =
        host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.to_canonical().is_loopback());
    is_loopback
        || host == "localhost"
        || host.ends_with(".localhost")
        || allowed.iter().any(|name| name.trim_end_matches('.').eq_ignore_ascii_case(&host))
}
