//! What an operator can have a running server do.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use dots_protocol::{GameId, Presence, Reason, Refusal, RoomCode};
use serde::{Deserialize, Serialize};

use crate::cluster::{Answer, Question};
use crate::metrics::label;
use crate::player::{self};
use crate::store::{Account, RowKey, StoreError, Write};
use crate::{App, hosting, live, notice};
use dots_core::player::PlayerId;
use dots_core::room::{Command, Room};

const MOST_PLAYERS: usize = 50;
/// From each node, to keep within what NATS takes in one message.
const MOST_ROOMS: usize = 1000;
const LONGEST_NOTICE: usize = 300;

#[derive(Debug, clap::Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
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

impl Order {
    /// Returns what to print.
    pub(super) async fn carry_out(self, app: Arc<App>) -> Result<String, Refusal> {
        let found = |changed: bool| {
            changed
                .then_some(())
                .ok_or_else(|| Reason::NoPlayer.because("no player has this id"))
        };
        app.expect_bus()?;
        match self {
            Self::Rooms => {
                let mut rooms = room_lines(&app).await;
                for answer in app.ask_other_nodes(Question::Rooms).await {
                    let Answer::Rooms(theirs) = answer else {
                        continue;
                    };
                    rooms.extend(theirs);
                }
                rooms.sort();
                let mut listed = HashSet::new();
                let lines = rooms
                    .into_iter()
                    .filter(|room| listed.insert(room.code.clone()))
                    .map(|room| room.text);
                Ok(table(
                    "CODE    BOARD  PHASE    WATCHERS  PLAYERS",
                    lines,
                    "No room is in use.",
                ))
            }
            Self::Close { code } => close(&app, &code).await,
            Self::Discard { name } => {
                let key =
                    row_key(&name).or_else(|_| name.parse().map(|GameId(id)| RowKey::Game(id)));
                match key {
                    Ok(key) if app.store.write(Write::Discard(key)).await? => {
                        Ok(format!("The {key} is deleted."))
                    }
                    _ => Err(Reason::BadMessage
                        .because("nothing of this name is set aside; `check` lists what is")),
                }
            }
            Self::Players { name } => {
                let accounts = app.store.accounts_named(name.trim(), MOST_PLAYERS).await?;
                let lines = accounts.iter().map(player_line);
                Ok(table(
                    "ID                RATING  NAME",
                    lines,
                    "No player has such a name.",
                ))
            }
            Self::Rename { id, name } => {
                let name = dots_core::player::check_name(&name)?;
                found(app.store.write(Write::LockName(id, name.clone())).await?)?;
                let player = app
                    .store
                    .player(id)
                    .await?
                    .ok_or_else(player::no_player)?
                    .unrated();
                player::spread(&app, player.clone()).await;
                live::tell(
                    &app,
                    &app.store.rooms_of(id).await?,
                    Command::UpdatePlayer(player),
                )
                .await?;
                Ok(format!("Player {id} is now {name}."))
            }
            Self::Ban { id } => {
                found(app.store.write(Write::Ban(id, true)).await?)?;
                drop(player::sign_out(&app, id, Some(player::banned())));
                player::unseat(&app, id).await?;
                Ok(format!("Player {id} is banned."))
            }
            Self::Unban { id } => {
                found(app.store.write(Write::Ban(id, false)).await?)?;
                Ok(format!(
                    "Player {id} may play, under a name of their choice."
                ))
            }
            Self::Notice { text } => {
                let text = Vec::from_iter(text.iter().flat_map(|words| words.split_whitespace()))
                    .join(" ");
                if text.chars().count() > LONGEST_NOTICE {
                    return Err(Reason::BadMessage
                        .because(format!("a notice is at most {LONGEST_NOTICE} characters")));
                }
                let done = if text.is_empty() {
                    "The notice is down."
                } else {
                    "The notice is up."
                };
                notice::post(&app, text).await?;
                Ok(done.into())
            }
        }
    }
}

/// Reads the code of an event or of a room.
fn row_key(code: &str) -> Result<RowKey, Refusal> {
    let room = |_| {
        code.parse()
            .map(RowKey::Room)
            .map_err(|cause| Reason::NoRoom.because(cause))
    };
    code.parse().map(RowKey::Event).or_else(room)
}

async fn close(app: &Arc<App>, code: &str) -> Result<String, Refusal> {
    let key = row_key(code)?;
    let explain = |error: StoreError| match app.store.is_newer(key) {
        true => Reason::Unavailable.because(format!(
            "the {key} is from a newer release, and only that can close it"
        )),
        false => error.into(),
    };
    let missing = match key {
        RowKey::Event(code) if app.store.event(code).await.map_err(explain)?.is_some() => {
            hosting::close(app, code).await?;
            return Ok(format!("Event {code} is closed."));
        }
        RowKey::Room(code) if app.store.room(code).await.map_err(explain)?.is_some() => {
            live::tell(app, &[code], Command::Close).await?;
            return Ok(format!("Room {code} is closed."));
        }
        RowKey::Event(_) => hosting::no_event(),
        _ => live::no_room(),
    };
    if app.store.is_set_aside(key).await? {
        return Ok(format!(
            "The {key} is closed: it was damaged, and has been set aside."
        ));
    }
    Err(missing)
}

fn table(heading: &str, lines: impl Iterator<Item = String>, if_empty: &str) -> String {
    let lines = Vec::from_iter(lines).join("\n");
    if lines.is_empty() {
        if_empty.into()
    } else {
        format!("{heading}\n{lines}")
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RoomLine {
    watchers: Reverse<usize>,
    code: String,
    text: String,
}

/// This node's rooms.
pub(crate) async fn room_lines(app: &App) -> Vec<RoomLine> {
    let line = |room: &(RoomCode, Room, Presence)| RoomLine {
        watchers: Reverse(room.2.watchers),
        code: room.0.into(),
        text: room_line(room),
    };
    let mut lines = Vec::from_iter(app.rooms.census().await.iter().map(line));
    lines.sort();
    lines.truncate(MOST_ROOMS);
    lines
}

fn room_line((code, room, presence): &(RoomCode, Room, Presence)) -> String {
    let people = room.people().map(|(seat, player)| {
        let away = if presence.online[seat.index()] {
            ""
        } else {
            ", away"
        };
        format!("{} ({}{away})", player.name, player.id)
    });
    let computers = room
        .game()
        .seats()
        .iter()
        .filter(|&seat| !room.has_stand_in(seat))
        .filter_map(|seat| room.computer_in(seat));
    let players =
        Vec::from_iter(people.chain(computers.map(|level| format!("{} (computer)", level.name()))))
            .join(", ");
    format!(
        "{code}  {:<5}  {:<7}  {:>8}  {players}",
        room.game().grid().to_string(),
        label(room.phase()),
        presence.watchers
    )
}

fn player_line(Account { player, banned, .. }: &Account) -> String {
    let (rating, remark) = (
        player.rating.map_or(0, |rating| rating.value),
        if *banned { " (banned)" } else { "" },
    );
    format!("{}  {rating:>6}  {}{remark}", player.id, player.name)
}
