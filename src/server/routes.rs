//! Which request goes where.

use std::sync::Arc;

use axum::{
    Router,
    http::{StatusCode, header},
    response::IntoResponse,
    routing::get,
};

use super::{api, game, grid, listings, queues::Service, reply::Refusal, why};

const SCRIPT: &str = "text/javascript; charset=utf-8";

/// The route, the content type and the content.
const EMBEDDED: [(&str, &str, &str); 18] = [
    ("/openapi.json", "application/json", include_str!("openapi.json")),
    ("/", "text/html; charset=utf-8", include_str!("page/index.html")),
    ("/page/style.css", "text/css; charset=utf-8", include_str!("page/style.css")),
    ("/page/address.js", SCRIPT, include_str!("page/address.js")),
    ("/page/display.js", SCRIPT, include_str!("page/display.js")),
    ("/page/explanation.js", SCRIPT, include_str!("page/explanation.js")),
    ("/page/flow.js", SCRIPT, include_str!("page/flow.js")),
    ("/page/overview.js", SCRIPT, include_str!("page/overview.js")),
    ("/page/why.js", SCRIPT, include_str!("page/why.js")),
    ("/page/app.js", SCRIPT, include_str!("page/app.js")),
    ("/page/board.js", SCRIPT, include_str!("page/board.js")),
    ("/page/elements.js", SCRIPT, include_str!("page/elements.js")),
    ("/page/game.js", SCRIPT, include_str!("page/game.js")),
    ("/page/openings.js", SCRIPT, include_str!("page/openings.js")),
    ("/page/picked.js", SCRIPT, include_str!("page/picked.js")),
    ("/page/seats.js", SCRIPT, include_str!("page/seats.js")),
    ("/page/server.js", SCRIPT, include_str!("page/server.js")),
    ("/page/words.js", SCRIPT, include_str!("page/words.js")),
];

pub fn router(service: Arc<Service>) -> Router {
    let mut router = Router::new()
        .route("/v1/query", get(api::query).post(api::batch))
        .route("/v1/openings", get(listings::openings))
        .route("/v1/bites", get(listings::bites))
        .route("/v1/moves", get(listings::moves))
        .route("/v1/info", get(api::info))
        .route("/page/turn", get(game::state))
        .route("/page/engine", get(game::engine))
        .route("/page/move", get(game::typed_move))
        .route("/page/playable", get(game::playable))
        .route("/page/hints", get(game::hints))
        .route("/page/why", get(why::why))
        .route("/page/grid", get(grid::window))
        .route("/page/bites", get(grid::bites))
        .route("/page/overview", get(grid::overview))
        .route("/page/several", get(grid::several));
    for (path, content_type, content) in EMBEDDED {
        router = router.route(path, get(async move || embedded(content_type, content)));
    }
    router.fallback(no_such_route).method_not_allowed_fallback(wrong_method).with_state(service)
}

async fn no_such_route() -> Refusal {
    Refusal::new(StatusCode::NOT_FOUND, "there is no such route; /openapi.json lists them")
}

async fn wrong_method() -> Refusal {
    Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "this route takes another method; see /openapi.json")
}

fn embedded(content_type: &'static str, content: &'static str) -> impl IntoResponse {
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_SECURITY_POLICY, "default-src 'self'; img-src data:"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, content)
}
