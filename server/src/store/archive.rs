//! Finished rounds: storing and rating them, and reading them back.

use std::collections::HashMap;
use std::time::{SystemTime, UNIX_EPOCH};

use dots_protocol::{EndReason, GameId, PlayerView, Rating, Replay, TimeControl};
use dots_rules::{Level, Record, Seat};
use serde::{Deserialize, Serialize};
use sqlx::{QueryBuilder, SqliteConnection, query, query_as};

use super::{Store, StoreError};
use crate::player::{self, PlayerId};
use crate::rating::{self, Skill};
use crate::room::{Room, distinguished};

/// A `games.record`: MessagePack with named fields, under the name of its format.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredGame {
    V1 {
        ended_at: u32,
        game: Record,
        /// By seat.
        computers: Vec<Option<Level>>,
        clock: Option<TimeControl>,
        winner: Option<Seat>,
        reason: EndReason,
    },
}

pub struct FinishedRound {
    pub id: GameId,
    record: Vec<u8>,
    people: Vec<(Seat, PlayerId)>,
    rated: bool,
    winner: Option<Seat>,
    ended_at: u32,
}

impl FinishedRound {
    /// None for a round that counts for nothing.
    pub fn of(room: &Room) -> Option<Self> {
        let result = room.result()?;
        let (id, winner, reason) = (result.game?, result.winner, result.reason);
        let ended_at = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() as u32;
        let computers = room.game().seats().iter().map(|seat| room.computer_in(seat)).collect();
        let (game, clock) = (room.game().clone().into(), room.time_control());
        let record = dots_protocol::pack(&StoredGame::V1 { ended_at, game, computers, clock, winner, reason });
        let people = room.people().map(|(seat, player)| (seat, player.id)).collect();
        Some(Self { id, record, people, rated: room.is_rated(), winner, ended_at })
    }

    async fn rate(&self, db: &mut SqliteConnection) -> sqlx::Result<Option<[Rating; 2]>> {
        let mut before = Vec::new();
        for (_, player) in &self.people {
            let select =
                query_as("SELECT rating, deviation, volatility, rated_games, rated_at FROM players WHERE id = $1");
            let row = select.bind(player.0).fetch_optional(&mut *db).await?;
            before.extend(row.map(|(rating, deviation, volatility, rated_games, rated_at)| Skill {
                rating,
                deviation,
                volatility,
                rated_games,
                rated_at,
            }));
        }
        let Ok(before) = <[Skill; 2]>::try_from(before) else { return Ok(None) };
        let after = rating::after_game(before, self.winner, self.ended_at.into());
        for ((_, player), skill) in self.people.iter().zip(after) {
            query("UPDATE players SET rating = $2, deviation = $3, volatility = $4, rated_games = $5, rated_at = $6, established = $7 WHERE id = $1")
                .bind(player.0)
                .bind(skill.rating)
                .bind(skill.deviation)
                .bind(skill.volatility)
                .bind(skill.rated_games)
                .bind(skill.rated_at)
                .bind(!skill.shown().provisional)
                .execute(&mut *db)
                .await?;
        }
        let moved = |seat: usize| Rating {
            change: Some(after[seat].shown().value - before[seat].shown().value),
            ..after[seat].shown()
        };
        Ok(Some([moved(0), moved(1)]))
    }
}

/// Runs in the transaction that saves the rooms' ends, and so exactly once.
pub(super) async fn insert(db: &mut SqliteConnection, rounds: &[&FinishedRound]) -> sqlx::Result<()> {
    if rounds.is_empty() {
        return Ok(());
    }
    let mut sql = QueryBuilder::new("INSERT INTO games (id, record) ");
    sql.push_values(rounds, |mut row, round| {
        row.push_bind(round.id.0).push_bind(&round.record);
    });
    let numbers = sql.push(" RETURNING id, number").build_query_as::<(i64, i64)>().fetch_all(&mut *db).await?;
    let numbers: HashMap<_, _> = numbers.into_iter().collect();

    let mut people = Vec::new();
    for round in rounds {
        let ratings = if round.rated { round.rate(db).await? } else { None };
        let person = |&(seat, player): &(Seat, PlayerId)| {
            (numbers[&round.id.0], seat, player, ratings.map(|ratings| ratings[seat.index()]))
        };
        people.extend(round.people.iter().map(person));
    }
    let mut sql =
        QueryBuilder::new("INSERT INTO game_players (game, seat, player_id, rating, rating_change, provisional) ");
    sql.push_values(&people, |mut row, &(number, seat, player, rating)| {
        row.push_bind(number).push_bind(seat.index() as i64).push_bind(player.0);
        row.push_bind(rating.map(|rating| rating.value));
        row.push_bind(rating.and_then(|rating| rating.change)).push_bind(rating.map(|rating| rating.provisional));
    });
    if !people.is_empty() {
        sql.build().execute(db).await?;
    }
    Ok(())
}

/// A game with one of its people, or with none if all have been erased.
type GameRow =
    (i64, Vec<u8>, Option<i64>, Option<i64>, Option<String>, Option<bool>, Option<i32>, Option<i32>, Option<bool>);

macro_rules! select_games {
    ($which:literal) => {
        concat!(
            "SELECT games.id, record, seat, player_id, name, bot, game_players.rating, rating_change, provisional FROM games \
             LEFT JOIN game_players ON game = number LEFT JOIN players ON players.id = player_id WHERE ",
            $which,
            " ORDER BY number DESC"
        )
    };
}

impl Store {
    pub async fn replay(&self, id: GameId) -> Result<Option<Replay>, StoreError> {
        let rows: Vec<GameRow> = query_as(select_games!("games.id = $1")).bind(id.0).fetch_all(&self.browsers).await?;
        (!rows.is_empty()).then(|| replay(&rows, None)).transpose()
    }

    /// The player's latest games before the one named.
    pub async fn history(
        &self,
        player: PlayerId,
        before: Option<GameId>,
        most: usize,
    ) -> Result<Vec<Replay>, StoreError> {
        let select = query_as(select_games!(
            "number IN (SELECT game FROM game_players WHERE player_id = $1 \
             AND game < COALESCE((SELECT number FROM games WHERE id = $2), 9223372036854775807) ORDER BY game DESC LIMIT $3)"
        ));
        let rows: Vec<GameRow> =
            select.bind(player.0).bind(before.map(|id| id.0)).bind(most as i64).fetch_all(&self.browsers).await?;
        rows.chunk_by(|one, other| one.0 == other.0).map(|rows| replay(rows, Some(player))).collect()
    }
}

/// Takes the rows of one game.
fn replay(rows: &[GameRow], reader: Option<PlayerId>) -> Result<Replay, StoreError> {
    let (id, record, ..) = &rows[0];
    let StoredGame::V1 { ended_at, game, computers, clock, winner, reason } = rmp_serde::from_slice(record)?;
    let mut players: Vec<_> =
        computers.into_iter().map(|level| level.map_or_else(player::erased, PlayerView::from)).collect();
    let mut own_seat = None;
    for (_, _, seat, player, name, bot, value, change, provisional) in rows {
        let (Some(seat), Some(name)) = (game.seats.iter().find(|held| Some(held.index() as i64) == *seat), name) else {
            continue;
        };
        let rating = value.map(|value| Rating { value, change: *change, provisional: *provisional == Some(true) });
        players[seat.index()] = PlayerView { name: name.clone(), computer: None, bot: *bot == Some(true), rating };
        own_seat = own_seat.or((player.map(PlayerId) == reader).then_some(seat));
    }
    distinguished(players.iter_mut());
    Ok(Replay { id: GameId(*id), ended_at, game, players, clock, winner, reason, seat: own_seat })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_stored_in_format_1_opens_whole() {
        let fixture: serde_json::Value = serde_json::from_str(include_str!("game-format-1.json")).unwrap();
        let stored: StoredGame = rmp_serde::from_slice(&dots_protocol::pack(&fixture)).unwrap();
        assert_eq!(serde_json::to_value(stored).unwrap(), fixture);
    }
}
