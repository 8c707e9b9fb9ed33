//! Which request goes where.

use hyper::{Method, Request, StatusCode, body::Incoming, header, header::HeaderValue};

use super::{
    api, game,
    queues::Service,
    reply::{Body, Parameters, Refusal, Response, response},
};

const SCRIPT: &str = "text/javascript; charset=utf-8";

/// The route, the content type and the content.
const EMBEDDED: [(&str, &str, &str); 10] = [
    ("/openapi.json", "application/json", include_str!("openapi.json")),
    ("/", "text/html; charset=utf-8", include_str!("page/index.html")),
    ("/page/style.css", "text/css; charset=utf-8", include_str!("page/style.css")),
    ("/page/app.js", SCRIPT, include_str!("page/app.js")),
    ("/page/board.js", SCRIPT, include_str!("page/board.js")),
    ("/page/elements.js", SCRIPT, include_str!("page/elements.js")),
    ("/page/game.js", SCRIPT, include_str!("page/game.js")),
    ("/page/openings.js", SCRIPT, include_str!("page/openings.js")),
    ("/page/server.js", SCRIPT, include_str!("page/server.js")),
    ("/page/words.js", SCRIPT, include_str!("page/words.js")),
];

pub(super) async fn respond(service: &Service, request: Request<Incoming>) -> Response {
    let (head, body) = request.into_parts();
    let path = head.uri.path();
    let parameters = Parameters::parse(head.uri.query().unwrap_or_default());
    let file = EMBEDDED.iter().find(|file| file.0 == path);
    let is_get = matches!(head.method, Method::GET | Method::HEAD);
    let reply = match (path, file) {
        ("/v1/query", _) if head.method == Method::POST => api::batch(service, parameters, body).await,
        _ if !is_get && (file.is_some() || matches!(path, "/v1/query" | "/v1/openings" | "/v1/info")) => {
            return wrong_method(path);
        }
        (_, Some(&(_, content_type, content))) => return embedded(content_type, content),
        ("/v1/query", _) => api::query(service, parameters).await,
        ("/v1/openings", _) => api::openings(service, parameters).await,
        ("/v1/info", _) => api::info(service).await,
        ("/page/turn", _) => game::state(service, parameters).await,
        ("/page/engine", _) => game::engine(service, parameters).await,
        ("/page/playable", _) => game::playable(service, parameters).await,
        ("/page/hints", _) => game::hints(service, parameters).await,
        ("/page/why", _) => game::why(service, parameters).await,
        ("/page/grid", _) => game::grid(service, parameters).await,
        ("/page/several", _) => game::several(service).await,
        _ => Err(Refusal::new(StatusCode::NOT_FOUND, "there is no such route; /openapi.json lists them")),
    };
    reply.map_or_else(Refusal::into_response, Body::into_response)
}

fn wrong_method(path: &str) -> Response {
    let mut refusal =
        Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "this route takes another method; see /openapi.json")
            .into_response();
    let allowed = if path == "/v1/query" { "GET,HEAD,POST" } else { "GET,HEAD" };
    refusal.headers_mut().insert(header::ALLOW, HeaderValue::from_static(allowed));
    refusal
}

fn embedded(content_type: &'static str, content: &'static str) -> Response {
    let mut file = response(content_type, content.into());
    file.headers_mut().extend([
        (header::CONTENT_SECURITY_POLICY, HeaderValue::from_static("default-src 'self'; img-src data:")),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
    ]);
    file
}
