//! The HTML pages: a shell drawn at build time, under a head that link previews read. A request changes nothing.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY};
use axum::http::{StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use dots_protocol::{Phase, RoomView};
use html_escape::encode_double_quoted_attribute as escape;
use tower_http::compression::CompressionLayer;

use super::peer::ClientAddress;
use crate::App;
use crate::limits::Costly;

const HOME: &str = include_str!(concat!(env!("OUT_DIR"), "/home.html"));
const ROOM: &str = include_str!(concat!(env!("OUT_DIR"), "/room.html"));

const PRODUCT: &str = "Dots and Boxes";
const PITCH: &str = "Play Dots and Boxes with a friend or the computer. Free, with no sign-up.";
const POLICY: &str = concat!(
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval' 'sha256-",
    env!("LOADER_HASH"),
    "'; object-src 'none'; base-uri 'self'; form-action 'none'; frame-ancestors 'none'"
);

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/", get(async |uri: Uri| page(HOME, &uri, PRODUCT)))
        .route("/r/{code}", get(room))
        .route("/r/{code}/", get(room))
        .layer(CompressionLayer::new())
}

async fn room(
    State(app): State<Arc<App>>,
    ClientAddress(address): ClientAddress,
    Path(code): Path<String>,
    uri: Uri,
) -> Response {
    let missing = || (StatusCode::NOT_FOUND, page(ROOM, &uri, PRODUCT)).into_response();
    let Ok(code) = code.parse() else { return missing() };
    if app.limits.spend(Costly::Lookup, address).is_err() {
        return (StatusCode::TOO_MANY_REQUESTS, page(ROOM, &uri, PRODUCT)).into_response();
    }
    match app.store.room(code).await {
        Ok(Some(row)) => page(ROOM, &uri, &room_title(&row.room.view(code, None))),
        Ok(None) => missing(),
        Err(_) => (StatusCode::SERVICE_UNAVAILABLE, page(ROOM, &uri, PRODUCT)).into_response(),
    }
}

fn room_title(room: &RoomView) -> String {
    let names: Vec<_> = room.players.iter().flatten().map(|player| player.name.as_str()).collect();
    let (names, cols, rows) = (names.join(" vs "), room.cols, room.rows);
    match room.phase {
        Phase::Waiting => format!("{names} invites you to {cols}×{rows} {PRODUCT}"),
        Phase::Playing | Phase::Ended => format!("{names} at {cols}×{rows} {PRODUCT}"),
    }
}

fn page(shell: &str, uri: &Uri, title: &str) -> Response {
    // Relative, so that the site works under whatever prefix a proxy puts it.
    let base = format!("./{}", "../".repeat(uri.path().matches('/').count() - 1));
    let title = escape(title);
    let head = format!(
        r#"<base href="{base}"><title>{title}</title><meta property="og:title" content="{title}"><meta property="og:site_name" content="{PRODUCT}"><meta name="description" property="og:description" content="{PITCH}">"#
    );
    let headers = [(CACHE_CONTROL, "no-cache"), (CONTENT_SECURITY_POLICY, POLICY), (REFERRER_POLICY, "same-origin")];
    (headers, Html(shell.replacen("<!--head-->", &head, 1))).into_response()
}
