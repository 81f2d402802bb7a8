//! The tables that `admin rooms` and `admin players` print.

use std::cmp::Reverse;
use std::collections::HashSet;

use dots_protocol::Refusal;

use crate::base::metrics::label;
use crate::cluster::{Answer, Cluster, Question, RoomSummary};
use crate::rooms::{RoomInUse, Rooms};
use crate::store::{Account, Store};

const MAX_PLAYERS: usize = 50;
/// From each node, to keep within what NATS takes in one message.
const MAX_ROOMS: usize = 1000;

/// The rooms in use on any node.
pub async fn rooms(rooms: &Rooms, cluster: &Cluster) -> String {
    let mut summaries = room_summaries(rooms).await;
    for answer in cluster.ask(Question::Rooms).await {
        if let Answer::Rooms(theirs) = answer {
            summaries.extend(theirs);
        }
    }
    summaries.sort();
    // Several nodes may have the same room.
    let mut seen = HashSet::new();
    summaries.retain(|room| seen.insert(room.code.clone()));
    let lines = summaries.into_iter().map(|room| room.text).collect();
    table(
        "CODE    BOARD  PHASE    WATCHERS  PLAYERS",
        lines,
        "No room is in use.",
    )
}

/// This node's most watched rooms.
pub(crate) async fn room_summaries(rooms: &Rooms) -> Vec<RoomSummary> {
    let mut summaries: Vec<_> = rooms.in_use().await.iter().map(summarise).collect();
    summaries.sort();
    summaries.truncate(MAX_ROOMS);
    summaries
}

fn summarise(
    RoomInUse {
        code,
        room,
        presence,
    }: &RoomInUse,
) -> RoomSummary {
    let mut players = Vec::new();
    for (seat, player) in room.people() {
        let away = if presence.online[seat.index()] {
            ""
        } else {
            ", away"
        };
        players.push(format!("{} ({}{away})", player.name, player.id));
    }
    for seat in room
        .game()
        .seats()
        .iter()
        .filter(|&seat| !room.has_stand_in(seat))
    {
        if let Some(level) = room.computer_in(seat) {
            players.push(format!("{} (computer)", level.name()));
        }
    }
    let (board, phase) = (room.game().grid().to_string(), label(room.phase()));
    let (watchers, players) = (presence.watchers, players.join(", "));
    RoomSummary {
        watchers: Reverse(watchers),
        code: code.to_string(),
        text: format!("{code}  {board:<5}  {phase:<7}  {watchers:>8}  {players}"),
    }
}

/// The players whose name contains this text.
pub async fn players(store: &Store, name: &str) -> Result<String, Refusal> {
    let line = |Account { player, banned, .. }: &Account| {
        let rating = player.rating.map_or(0, |rating| rating.value);
        let remark = if *banned { " (banned)" } else { "" };
        format!("{}  {rating:>6}  {}{remark}", player.id, player.name)
    };
    let accounts = store.accounts_named(name.trim(), MAX_PLAYERS).await?;
    let lines = accounts.iter().map(line).collect();
    Ok(table(
        "ID                RATING  NAME",
        lines,
        "No player has such a name.",
    ))
}

fn table(heading: &str, lines: Vec<String>, if_empty: &str) -> String {
    if lines.is_empty() {
        if_empty.into()
    } else {
        format!("{heading}\n{}", lines.join("\n"))
    }
}
