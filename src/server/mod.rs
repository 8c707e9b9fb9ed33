//! `chomp serve`: the library's answers as JSON over HTTP, and one page that uses them.

mod api;
mod connections;
mod game;
mod queues;
mod reply;

use std::{net::SocketAddr, sync::Arc};

use axum::{
    Router,
    http::{StatusCode, header},
    routing::{MethodRouter, get},
};

use self::{queues::Service, reply::Refusal};
use crate::{Database, Error, ErrorKind, Result};

/// Runs until the process ends. `announce` hears the address once connections are accepted.
pub fn serve(database: Database, address: SocketAddr, announce: impl FnOnce(SocketAddr)) -> Result<()> {
    let failure = |cause| {
        Error::new(ErrorKind::Io, format!("cannot serve on {address}: {cause}; choose another --port or --host"))
    };
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build().map_err(failure)?;
    runtime.block_on(connections::listen(address, router(database), announce)).map_err(failure)
}

fn router(database: Database) -> Router {
    let refuse = |status, message: &'static str| move || async move { Refusal::new(status, message) };
    let script = |content| embedded("text/javascript; charset=utf-8", content);
    Router::new()
        .route("/v1/query", get(api::query).post(api::batch))
        .route("/v1/openings", get(api::openings))
        .route("/v1/info", get(api::info))
        .route("/openapi.json", embedded("application/json", include_str!("openapi.json")))
        .route("/", embedded("text/html; charset=utf-8", include_str!("page/index.html")))
        .route("/page/style.css", embedded("text/css; charset=utf-8", include_str!("page/style.css")))
        .route("/page/app.js", script(include_str!("page/app.js")))
        .route("/page/board.js", script(include_str!("page/board.js")))
        .route("/page/game.js", script(include_str!("page/game.js")))
        .route("/page/openings.js", script(include_str!("page/openings.js")))
        .route("/page/server.js", script(include_str!("page/server.js")))
        .route("/page/words.js", script(include_str!("page/words.js")))
        .route("/page/turn", get(game::state))
        .route("/page/engine", get(game::engine))
        .route("/page/playable", get(game::playable))
        .route("/page/hints", get(game::hints))
        .route("/page/why", get(game::why))
        .route("/page/grid", get(game::grid))
        .route("/page/several", get(game::several))
        .fallback(refuse(StatusCode::NOT_FOUND, "there is no such route; /openapi.json lists them"))
        .method_not_allowed_fallback(refuse(
            StatusCode::METHOD_NOT_ALLOWED,
            "this route takes another method; see /openapi.json",
        ))
        .with_state(Arc::new(Service::new(database)))
}

fn embedded(content_type: &'static str, content: &'static str) -> MethodRouter<Arc<Service>> {
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_SECURITY_POLICY, "default-src 'self'; img-src data:"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    get(move || async move { (headers, content) })
}
