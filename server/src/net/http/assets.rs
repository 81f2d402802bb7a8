//! The web client's files, compressed when the server was built.

use axum::http::header::{CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, VARY};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use dots_text::{Language, shell};

use super::headers::accepts;
use super::language;

struct Asset {
    path: &'static str,
    plain: &'static [u8],
    brotli: &'static [u8],
    /// Browsers offer Brotli on secure origins only, so a LAN address needs this too.
    gzip: &'static [u8],
}

static ASSETS: &[Asset] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

pub async fn serve(uri: Uri, request: HeaderMap) -> Response {
    let Some(asset) = ASSETS
        .iter()
        .find(|asset| uri.path().strip_prefix('/') == Some(asset.path))
    else {
        return not_found(language::choose(&uri, &request), shell::not_found);
    };
    let caching = if asset.path.starts_with("assets/") {
        "public, max-age=31536000, immutable"
    } else {
        "no-cache"
    };
    let headers = [
        (CONTENT_TYPE, media_type(asset.path)),
        (CACHE_CONTROL, caching),
        (VARY, "accept-encoding"),
    ];
    let mut encodings = [("br", asset.brotli), ("gzip", asset.gzip)].into_iter();
    match encodings
        .find(|(encoding, body)| accepts(&request, encoding) && body.len() < asset.plain.len())
    {
        Some((encoding, body)) => (headers, [(CONTENT_ENCODING, encoding)], body).into_response(),
        None => (headers, asset.plain).into_response(),
    }
}

/// Answers 404 with a sentence in plain text.
pub fn not_found(language: &'static Language, why: fn() -> &'static str) -> Response {
    (StatusCode::NOT_FOUND, format!("{}\n", language.scope(why))).into_response()
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("png") => "image/png",
        Some("svg") => "image/svg+xml",
        Some("txt") => "text/plain; charset=utf-8",
        Some("wasm") => "application/wasm",
        Some("webmanifest") => "application/manifest+json",
        _ => "application/octet-stream",
    }
}
