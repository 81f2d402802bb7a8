//! The HTML pages: a shell drawn at build time, under a head that link previews read. A request
//! changes nothing.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use dots_protocol::{Phase, Reason, Refusal};
use dots_rules::Game;
use html_escape::encode_double_quoted_attribute as escape;
use tower_http::compression::CompressionLayer;

use super::{ClientAddress, replay, standings};
use crate::events::no_event;
use crate::limits::Rate;
use crate::net::Services;
use crate::players::queries;
use crate::rooms::no_room;
use dots_core::room::Room;

const HOME: &str = include_str!(concat!(env!("OUT_DIR"), "/home.html"));
const ROOM: &str = include_str!(concat!(env!("OUT_DIR"), "/room.html"));
/// For every other screen.
const LOADING: &str = include_str!(concat!(env!("OUT_DIR"), "/loading.html"));

const PRODUCT: &str = "Dots and Boxes";
const PITCH: &str = "Play Dots and Boxes with a friend or the computer. Free, with no sign-up.";
const POLICY: &str = concat!(
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval' ",
    env!("SCRIPT_SOURCES"),
    "; style-src ",
    env!("STYLE_SOURCES"),
    "; object-src 'none'; base-uri 'self'; form-action 'none'; frame-ancestors 'none'"
);

/// What a link to a page shows.
struct Head {
    title: String,
    description: String,
    image: Option<String>,
}

impl Head {
    fn titled(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            description: PITCH.into(),
            image: None,
        }
    }
}

pub fn routes() -> Router<Arc<Services>> {
    let browse = |title: &'static str| {
        get(async move |uri: Uri| {
            page(
                LOADING,
                &uri,
                Ok(Head::titled(format!("{title} · {PRODUCT}"))),
            )
        })
    };
    Router::new()
        .route(
            "/",
            get(async |uri: Uri| page(HOME, &uri, Ok(Head::titled(PRODUCT)))),
        )
        .route("/r/{code}", get(room))
        .route("/r/{code}/", get(room))
        .route(
            "/events",
            get(async |uri: Uri| {
                page(
                    LOADING,
                    &uri,
                    Ok(Head::titled(format!("Host an event · {PRODUCT}"))),
                )
            }),
        )
        .route("/e", get(event_page))
        .route("/e/", get(event_page))
        .route("/e/{code}", get(event))
        .route("/e/{code}/", get(event_page))
        .route("/e/{code}/screen", get(event_page))
        .route("/g/{id}", get(game))
        .route("/watch", browse("Live games"))
        .route("/leaderboard", browse("Leaderboard"))
        .route("/me", browse("My games"))
        .route("/learn", browse("Learn"))
        .route("/learn/{topic}", browse("Learn"))
        .route("/review", browse("Review"))
        .route("/retry", browse("Try again"))
        .route("/analysis", browse("Analysis board"))
        .layer(CompressionLayer::new())
}

async fn room(
    State(services): State<Arc<Services>>,
    Extension(ClientAddress(address)): Extension<ClientAddress>,
    Path(code): Path<String>,
    uri: Uri,
) -> Response {
    let head = async {
        let code = code.parse().map_err(|_| no_room())?;
        let look_up = async { services.store.room(code).await?.ok_or_else(no_room) };
        let row = services
            .limits
            .look_up_code(address, async { Ok(false) }, look_up)
            .await?;
        Ok(Head::titled(room_title(&row.room)))
    };
    page(ROOM, &uri, head.await)
}

fn room_title(room: &Room) -> String {
    let names = Vec::from_iter(
        room.players()
            .into_iter()
            .flatten()
            .map(|player| player.name),
    )
    .join(" vs ");
    let (cols, rows) = (room.game().grid().cols(), room.game().grid().rows());
    match (room.phase(), room.people().next()) {
        (Phase::Waiting, None) => format!("You are invited to {cols}×{rows} {PRODUCT}"),
        (Phase::Waiting, Some((_, first))) => {
            format!("{} invites you to {cols}×{rows} {PRODUCT}", first.name)
        }
        (Phase::Playing | Phase::Ended, _) => format!("{names} at {cols}×{rows} {PRODUCT}"),
    }
}

/// An event's page, or with `.csv` its standings.
async fn event(
    State(services): State<Arc<Services>>,
    Extension(ClientAddress(address)): Extension<ClientAddress>,
    Path(name): Path<String>,
    uri: Uri,
) -> Response {
    let Some(code) = name.strip_suffix(".csv") else {
        return event_page(uri).await;
    };
    let found = async {
        let code = code.parse().map_err(|_| no_event())?;
        let look_up = services.events.snapshot(code, address);
        services
            .limits
            .look_up_code(address, async { Ok(false) }, look_up)
            .await
    };
    match found.await {
        Ok(snapshot) => standings::download(&snapshot),
        Err(refusal) => (status(&refusal), refusal.message).into_response(),
    }
}

/// It looks nothing up: a whole school opens it at once, and a link's preview has no need of a
/// class's name.
async fn event_page(uri: Uri) -> Response {
    page(
        LOADING,
        &uri,
        Ok(Head::titled(format!("Join a {PRODUCT} event"))),
    )
}

/// A finished game's page, or with `.txt` or `.png` its export or its picture.
async fn game(
    State(services): State<Arc<Services>>,
    Extension(ClientAddress(address)): Extension<ClientAddress>,
    Path(name): Path<String>,
    uri: Uri,
    request: HeaderMap,
) -> Response {
    let (id, format) = name.split_once('.').unwrap_or((&name, "html"));
    let found = async {
        services.limits.spend(Rate::Lookup, address)?;
        let found = queries::replay(&services.store, id).await?;
        let game = Game::try_from(found.game.clone())
            .map_err(|cause| Reason::Unavailable.because(cause))?;
        Ok::<_, Refusal>((found, game))
    };
    match (format, found.await) {
        ("html", found) => page(
            LOADING,
            &uri,
            found.map(|(found, game)| Head {
                title: replay::title(&found, &game),
                description: replay::summary(&found, &game),
                image: Some(format!(
                    "{}g/{}.png",
                    site_url(&services, &request),
                    found.id
                )),
            }),
        ),
        ("txt", Ok((found, game))) => replay::export(&found, &game).into_response(),
        ("png", Ok((_, game))) => {
            match tokio::task::spawn_blocking(move || replay::picture(&game)).await {
                Ok(Ok(picture)) => (
                    [
                        (CONTENT_TYPE, "image/png"),
                        (CACHE_CONTROL, "public, max-age=31536000"),
                    ],
                    picture,
                )
                    .into_response(),
                _ => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
            }
        }
        (_, Ok(_)) => (
            StatusCode::NOT_FOUND,
            "A game comes as a page, .txt or .png.\n",
        )
            .into_response(),
        (_, Err(refusal)) => (status(&refusal), refusal.message).into_response(),
    }
}

/// Previews need absolute addresses.
fn site_url(services: &Services, request: &HeaderMap) -> String {
    let header = |name: &str| request.get(name).and_then(|value| value.to_str().ok());
    let scheme = if header("x-forwarded-proto") == Some("https") {
        "https"
    } else {
        "http"
    };
    let as_asked = || format!("{scheme}://{}/", header(HOST.as_str()).unwrap_or_default());
    services
        .settings
        .public_url
        .as_ref()
        .map_or_else(as_asked, ToString::to_string)
}

fn status(refusal: &Refusal) -> StatusCode {
    match refusal.code {
        Reason::RateLimited => StatusCode::TOO_MANY_REQUESTS,
        Reason::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::NOT_FOUND,
    }
}

/// A refusal still gets the page, which then explains it.
fn page(shell: &str, uri: &Uri, head: Result<Head, Refusal>) -> Response {
    let status = head.as_ref().map_or_else(status, |_| StatusCode::OK);
    let Head {
        title,
        description,
        image,
    } = head.unwrap_or_else(|_| Head::titled(PRODUCT));
    // Relative, so that the site works under whatever prefix a proxy puts it.
    let base = format!("./{}", "../".repeat(uri.path().matches('/').count() - 1));
    let meta = |attribute: &str, content: &str| {
        format!(r#"<meta {attribute} content="{}">"#, escape(content))
    };
    let mut head = format!(r#"<base href="{base}"><title>{}</title>"#, escape(&title));
    head += &meta(r#"property="og:title""#, &title);
    head += &meta(r#"property="og:site_name""#, PRODUCT);
    head += &meta(
        r#"name="description" property="og:description""#,
        &description,
    );
    if let Some(image) = image {
        head += &meta(r#"property="og:image""#, &image);
        head += &meta(r#"name="twitter:card""#, "summary_large_image");
    }
    let headers = [
        (CACHE_CONTROL, "no-cache"),
        (CONTENT_SECURITY_POLICY, POLICY),
    ];
    (
        status,
        headers,
        Html(shell.replacen("<!--head-->", &head, 1)),
    )
        .into_response()
}
