//! Questions about what is stored. Each answer has a bounded size.

use dots_protocol::{MyGames, NoGame, Reason, Refusal, Replay, ServerMessage};

use crate::App;
use crate::player::{TokenHash, no_player};
use dots_core::player::PlayerId;

const LEADERS: usize = 50;
const IN_PROGRESS: usize = 100;
const EVENTS: usize = 50;
const HISTORY_PAGE: usize = 20;

fn no_game(cause: NoGame) -> Refusal {
    Reason::NoGame.because(cause)
}

pub async fn leaderboard(app: &App) -> Result<ServerMessage, Refusal> {
    Ok(ServerMessage::Leaderboard {
        players: app.store.leaderboard(LEADERS).await?,
    })
}

pub async fn replay(app: &App, id: &str) -> Result<Replay, Refusal> {
    app.store
        .replay(id.parse().map_err(no_game)?)
        .await?
        .ok_or_else(|| no_game(NoGame))
}

pub async fn my_games(
    app: &App,
    id: PlayerId,
    before: Option<String>,
) -> Result<ServerMessage, Refusal> {
    let before = before.map(|id| id.parse().map_err(no_game)).transpose()?;
    let player = app.store.player(id).await?.ok_or_else(no_player)?.view();
    let in_progress = app.store.unfinished(id, IN_PROGRESS).await?;
    let events = app.store.events_of(id, EVENTS).await?;
    let mut history = app.store.history(id, before, HISTORY_PAGE + 1).await?;
    let more = history.len() > HISTORY_PAGE;
    history.truncate(HISTORY_PAGE);
    Ok(ServerMessage::MyGames(Box::new(MyGames {
        player,
        in_progress,
        events,
        history,
        more,
    })))
}

pub async fn whois(app: &App, token: &str) -> Result<ServerMessage, Refusal> {
    let account = app
        .store
        .account(&TokenHash::of(token))
        .await?
        .ok_or_else(no_player)?;
    Ok(ServerMessage::Player(account.player.unrated().view()))
}
