//! What a player can look up: finished games, their own lists and the leaderboard. Each answer has
//! a bounded size.

use dots_core::player::PlayerId;
use dots_protocol::{GameId, MyGames, PlayerView, Reason, Refusal, Replay, Standing};
use dots_text::refusal;

use super::no_player;
use crate::store::{Store, TokenHash};

const MAX_LEADERS: usize = 50;
const MAX_IN_PROGRESS: usize = 100;
const MAX_EVENTS: usize = 50;
const GAMES_PER_PAGE: usize = 20;

/// The best rated players.
pub async fn leaderboard(store: &Store) -> Result<Vec<Standing>, Refusal> {
    Ok(store.leaderboard(MAX_LEADERS).await?)
}

/// A finished game, by its id as typed.
pub async fn replay(store: &Store, id: &str) -> Result<Replay, Refusal> {
    store.replay(game_id(id)?).await?.ok_or_else(no_game)
}

/// A player's rooms and events, and one page of their finished games: those `before` that id.
pub async fn my_games(
    store: &Store,
    id: PlayerId,
    before: Option<&str>,
) -> Result<MyGames, Refusal> {
    let before = before.map(game_id).transpose()?;
    let player = store.player(id).await?.ok_or_else(no_player)?.view();
    let in_progress = store.unfinished_rooms(id, MAX_IN_PROGRESS).await?;
    let events = store.events_of(id, MAX_EVENTS).await?;
    let mut history = store.history(id, before, GAMES_PER_PAGE + 1).await?;
    let more = history.len() > GAMES_PER_PAGE;
    history.truncate(GAMES_PER_PAGE);
    Ok(MyGames {
        player,
        in_progress,
        events,
        history,
        more,
    })
}

/// The player whom a token stands for.
pub async fn whois(store: &Store, token: &str) -> Result<PlayerView, Refusal> {
    let account = store.account(&TokenHash::of(token)).await?;
    Ok(account.ok_or_else(no_player)?.player.unrated().view())
}

fn game_id(typed: &str) -> Result<GameId, Refusal> {
    typed.parse().map_err(|_| no_game())
}

fn no_game() -> Refusal {
    Reason::NoGame.because(refusal::no_game())
}
