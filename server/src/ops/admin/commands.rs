//! What an operator can have a running server do.

use dots_core::player::{PlayerId, check_name};
use dots_core::room;
use dots_protocol::{GameId, Reason, Refusal};
use serde::{Deserialize, Serialize};

use super::reports;
use crate::cluster::Question;
use crate::events::no_event;
use crate::net::Services;
use crate::players::{banned, no_player};
use crate::rooms::no_room;
use crate::store::{RowKey, Store, StoreError, Write};

const MAX_NOTICE_LENGTH: usize = 300;

/// A subcommand of `dots-and-boxes admin`.
#[derive(Debug, clap::Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// List the rooms in use, the most watched first
    Rooms,
    /// Delete a room, with no result for its round, or an event
    Close { code: String },
    /// Delete for good a damaged room, event or game that has been set aside
    Discard { name: String },
    /// Find players by any part of their name
    Players { name: String },
    /// Give a player a name that they cannot change
    Rename { id: PlayerId, name: String },
    /// Shut a player out, resign their games, and take them off the leaderboard
    Ban { id: PlayerId },
    /// Lift a player's ban, and let them choose their name again
    Unban { id: PlayerId },
    /// Show a line of text to everyone; without text, take it down
    Notice { text: Vec<String> },
}

impl Command {
    /// Returns what to print.
    pub(super) async fn execute(self, services: &Services) -> Result<String, Refusal> {
        let store = &services.store;
        services.health.check_can_publish()?;
        match self {
            Self::Rooms => Ok(reports::rooms(&services.rooms, &services.cluster).await),
            Self::Players { name } => reports::players(store, &name).await,
            Self::Close { code } => close(services, &code).await,
            Self::Discard { name } => discard(store, &name).await,
            Self::Rename { id, name } => rename(services, id, &name).await,
            Self::Ban { id } => {
                change_player(store, Write::Ban(id, true)).await?;
                services.players.sign_out(id, Some(banned())).close();
                services.removal.remove_from_games(id).await?;
                Ok(format!("Player {id} is banned."))
            }
            Self::Unban { id } => {
                change_player(store, Write::Ban(id, false)).await?;
                Ok(format!(
                    "Player {id} may play, under a name of their choice."
                ))
            }
            Self::Notice { text } => set_notice(services, &text).await,
        }
    }
}

async fn change_player(store: &Store, write: Write) -> Result<(), Refusal> {
    match store.write(write).await? {
        true => Ok(()),
        false => Err(Reason::NoPlayer.untranslated("no player has this id")),
    }
}

async fn rename(services: &Services, id: PlayerId, typed: &str) -> Result<String, Refusal> {
    let store = &services.store;
    let name = check_name(typed)?;
    change_player(store, Write::LockName(id, name.clone())).await?;
    let player = store.player(id).await?.ok_or_else(no_player)?.unrated();
    services.players.publish_update(player.clone()).await;
    let rooms = store.rooms_of(id).await?;
    services
        .rooms
        .execute_in(&rooms, room::Command::UpdatePlayer(player))
        .await?;
    Ok(format!("Player {id} is now {name}."))
}

async fn set_notice(services: &Services, arguments: &[String]) -> Result<String, Refusal> {
    let words: Vec<_> = arguments
        .iter()
        .flat_map(|text| text.split_whitespace())
        .collect();
    let text = words.join(" ");
    if text.chars().count() > MAX_NOTICE_LENGTH {
        return Err(Reason::BadMessage.untranslated(format!(
            "a notice is at most {MAX_NOTICE_LENGTH} characters"
        )));
    }
    let done = if text.is_empty() {
        "The notice is down."
    } else {
        "The notice is up."
    };
    services.store.write(Write::Notice(text.clone())).await?;
    services
        .cluster
        .ask(Question::SetNotice(text.clone()))
        .await;
    services.notice.set_text(text);
    Ok(done.into())
}

/// Reads the code of an event or of a room.
fn row_key(code: &str) -> Result<RowKey, Refusal> {
    if let Ok(event) = code.parse() {
        return Ok(RowKey::Event(event));
    }
    code.parse()
        .map(RowKey::Room)
        .map_err(|_| Reason::NoRoom.because(dots_text::refusal::bad_room_code()))
}

async fn discard(store: &Store, name: &str) -> Result<String, Refusal> {
    let game = name.parse().ok().map(|GameId(id)| RowKey::Game(id));
    match row_key(name).ok().or(game) {
        Some(key) if store.write(Write::Discard(key)).await? => {
            Ok(format!("The {key} is deleted."))
        }
        _ => Err(Reason::BadMessage
            .untranslated("nothing of this name is set aside; `check` lists what is")),
    }
}

async fn close(services: &Services, code: &str) -> Result<String, Refusal> {
    let store = &services.store;
    let key = row_key(code)?;
    let explain = |error: StoreError| match store.is_newer(key) {
        true => Reason::Unavailable.untranslated(format!(
            "the {key} is from a newer release, and only that can close it"
        )),
        false => error.into(),
    };
    // Reading a damaged row sets it aside, and then it counts as missing.
    match key {
        RowKey::Event(code) if store.event(code).await.map_err(explain)?.is_some() => {
            services.events.delete(code).await?;
            Ok(format!("Event {code} is closed."))
        }
        RowKey::Room(code) if store.room(code).await.map_err(explain)?.is_some() => {
            services
                .rooms
                .execute_in(&[code], room::Command::Delete)
                .await?;
            Ok(format!("Room {code} is closed."))
        }
        _ if store.is_set_aside(key).await? => Ok(format!(
            "The {key} is closed: it was damaged, and has been set aside."
        )),
        RowKey::Event(_) => Err(no_event()),
        RowKey::Room(_) | RowKey::Game(_) => Err(no_room()),
    }
}
