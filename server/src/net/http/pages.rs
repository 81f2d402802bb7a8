//! The HTML pages: a shell drawn at build time, under a head that link previews read. A request
//! changes nothing.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST, LINK, VARY};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use dots_core::room::Room;
use dots_protocol::{Phase, Reason, Refusal};
use dots_rules::Game;
use dots_text::{Language, common, matching, preview, shell, study};
use html_escape::encode_double_quoted_attribute as escape;
use tower_http::compression::CompressionLayer;

use super::{ClientAddress, assets, language, replay, standings};
use crate::events::no_event;
use crate::limits::Rate;
use crate::net::Services;
use crate::players::queries;
use crate::rooms::no_room;

/// The HTML of each kind of screen in one language.
struct Shells {
    tag: &'static str,
    home: &'static str,
    room: &'static str,
    /// For every other screen.
    loading: &'static str,
}

static SHELLS: &[Shells] = include!(concat!(env!("OUT_DIR"), "/shells.rs"));

const POLICY: &str = concat!(
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval' ",
    env!("SCRIPT_SOURCES"),
    "; style-src ",
    env!("STYLE_SOURCES"),
    "; font-src data:; object-src 'none'; base-uri 'self'; form-action 'none'; frame-ancestors 'none'"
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
            description: preview::pitch().into(),
            image: None,
        }
    }
}

/// A request for a page.
struct Visit {
    uri: Uri,
    language: &'static Language,
    shells: &'static Shells,
}

impl<S: Sync> FromRequestParts<S> for Visit {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let language = language::choose(&request.uri, &request.headers);
        let shells = SHELLS.iter().find(|shells| shells.tag == language.tag);
        Ok(Self {
            uri: request.uri.clone(),
            language,
            shells: shells.expect("the build draws every language"),
        })
    }
}

/// The address of each screen.
pub fn routes() -> Router<Arc<Services>> {
    let screen = |name: fn() -> &'static str| {
        get(async move |visit: Visit| {
            page(&visit, visit.shells.loading, || {
                Ok(Head::titled(common::title(name())))
            })
        })
    };
    Router::new()
        .route("/", get(home))
        .route("/r/{code}", get(room))
        .route("/r/{code}/", get(room))
        .route("/events", screen(matching::host_event))
        .route("/e", get(event_page))
        .route("/e/", get(event_page))
        .route("/e/{code}", get(event))
        .route("/e/{code}/", get(event_page))
        .route("/e/{code}/screen", get(event_page))
        .route("/g/{id}", get(game))
        .route("/watch", screen(matching::live_games))
        .route("/leaderboard", screen(matching::leaderboard))
        .route("/me", screen(matching::my_games))
        .route("/learn", screen(common::learn))
        .route("/learn/{topic}", screen(common::learn))
        .route("/review", screen(common::review))
        .route("/retry", screen(study::try_again))
        .route("/analysis", screen(study::analysis))
        .layer(CompressionLayer::new())
}

async fn home(visit: Visit) -> Response {
    page(&visit, visit.shells.home, || {
        Ok(Head::titled(common::product()))
    })
}

async fn room(
    State(services): State<Arc<Services>>,
    Extension(ClientAddress(address)): Extension<ClientAddress>,
    Path(code): Path<String>,
    visit: Visit,
) -> Response {
    let found = async {
        let code = code.parse().map_err(|_| no_room())?;
        let look_up = async { services.store.room(code).await?.ok_or_else(no_room) };
        services
            .limits
            .look_up_code(address, async { Ok(false) }, look_up)
            .await
    };
    let found = found.await;
    page(&visit, visit.shells.room, || {
        Ok(Head::titled(room_title(&found?.room)))
    })
}

fn room_title(room: &Room) -> String {
    let size = dots_text::size(room.game().grid());
    match (room.phase(), room.people().next()) {
        (Phase::Waiting, None) => preview::invitation(&size),
        (Phase::Waiting, Some((_, host))) => preview::invitation_from(&host.name, &size),
        (Phase::Playing | Phase::Ended, _) => {
            let players = room.players();
            let names = players.iter().flatten().map(dots_text::name_of);
            preview::game_under_way(&dots_text::versus(names), &size)
        }
    }
}

/// An event's page, or with `.csv` its standings.
async fn event(
    State(services): State<Arc<Services>>,
    Extension(ClientAddress(address)): Extension<ClientAddress>,
    Path(name): Path<String>,
    visit: Visit,
) -> Response {
    let Some(code) = name.strip_suffix(".csv") else {
        return event_page(visit).await;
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
        Ok(snapshot) => visit.language.scope(|| standings::download(&snapshot)),
        Err(refusal) => (status(&refusal), refusal.message).into_response(),
    }
}

/// It looks nothing up: a whole school opens it at once, and a link's preview has no need of a
/// class's name.
async fn event_page(visit: Visit) -> Response {
    page(&visit, visit.shells.loading, || {
        Ok(Head::titled(preview::event()))
    })
}

/// A finished game's page, or with `.txt` or `.png` its export or its picture.
async fn game(
    State(services): State<Arc<Services>>,
    Extension(ClientAddress(address)): Extension<ClientAddress>,
    Path(name): Path<String>,
    visit: Visit,
    request: HeaderMap,
) -> Response {
    let (id, format) = name.split_once('.').unwrap_or((&name, "html"));
    let found = async {
        services.limits.spend(Rate::Lookup, address)?;
        let found = queries::replay(&services.store, id).await?;
        let game = Game::try_from(found.game.clone())
            .map_err(|cause| Reason::Unavailable.untranslated(cause))?;
        Ok::<_, Refusal>((found, game))
    };
    match (format, found.await) {
        ("html", found) => page(&visit, visit.shells.loading, || {
            found.map(|(found, game)| Head {
                title: replay::title(&found, &game),
                description: replay::summary(&found, &game),
                image: Some(format!(
                    "{}g/{}.png",
                    site_url(&services, &request),
                    found.id
                )),
            })
        }),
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
        (_, Ok(_)) => assets::not_found(visit.language, shell::game_formats),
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

/// Puts a head, written in the visitor's language, into a shell.
fn page(visit: &Visit, shell: &str, head: impl FnOnce() -> Result<Head, Refusal>) -> Response {
    visit.language.scope(|| respond(shell, &visit.uri, head()))
}

/// A refusal still gets the page, which then explains it.
fn respond(shell: &str, uri: &Uri, head: Result<Head, Refusal>) -> Response {
    let status = head.as_ref().map_or_else(status, |_| StatusCode::OK);
    let Head {
        title,
        description,
        image,
    } = head.unwrap_or_else(|_| Head::titled(common::product()));
    // Relative, so that the site works under whatever prefix a proxy puts it.
    let base = format!("./{}", "../".repeat(uri.path().matches('/').count() - 1));
    let meta = |attribute: &str, content: &str| {
        format!(r#"<meta {attribute} content="{}">"#, escape(content))
    };
    let mut head = format!(r#"<base href="{base}"><title>{}</title>"#, escape(&title));
    head += &meta(r#"property="og:title""#, &title);
    head += &meta(r#"property="og:site_name""#, common::product());
    head += &meta(
        r#"name="description" property="og:description""#,
        &description,
    );
    if let Some(image) = image {
        head += &meta(r#"property="og:image""#, &image);
        head += &meta(r#"name="twitter:card""#, "summary_large_image");
    }
    // The browser starts on the page's code before it has read any HTML.
    let preload = format!("<{base}{}>; rel=preload; as=fetch", env!("FIRST_MODULE"));
    let headers = [
        (LINK, preload.as_str()),
        (CACHE_CONTROL, "no-cache"),
        (CONTENT_SECURITY_POLICY, POLICY),
        (VARY, "accept-language"),
    ];
    (
        status,
        headers,
        Html(shell.replacen("<!--head-->", &head, 1)),
    )
        .into_response()
}
