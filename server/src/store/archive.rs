//! Finished rounds: storing and rating them, and reading them back.

use std::time::{SystemTime, UNIX_EPOCH};

use dots_protocol::{GameId, PlayerView, Rating, Replay};
use dots_rules::Seat;

use super::sql::{Connection, Sql, sql};
use super::{ROWS_PER_STATEMENT, RowKey, Store, StoreError};
use dots_core::format::{GameRecord, Unreadable};
use dots_core::player::{self, PlayerId};
use dots_core::rating::{self, Skill};
use dots_core::room::{Room, number_namesakes};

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
        let ended_at = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default()
            .as_secs() as u32;
        let computers = room
            .game()
            .seats()
            .iter()
            .map(|seat| room.computer_in(seat))
            .collect();
        let (game, clock) = (room.game().clone().into(), room.time_control());
        let record = GameRecord {
            ended_at,
            game,
            computers,
            clock,
            winner,
            reason,
        }
        .encode();
        let people = room
            .people()
            .map(|(seat, player)| (seat, player.id))
            .collect();
        Some(Self {
            id,
            record,
            people,
            rated: room.is_rated(),
            winner,
            ended_at,
        })
    }

    async fn rate(&self, db: &mut Connection) -> sqlx::Result<Option<[Rating; 2]>> {
        let mut before = Vec::new();
        for &(_, player) in &self.people {
            let select = "SELECT rating, deviation, volatility, rated_games, rated_at FROM players WHERE id = $1";
            let row = db.rows(sql!(select, player)).await?.pop();
            before.extend(
                row.map(
                    |(rating, deviation, volatility, rated_games, rated_at)| Skill {
                        rating,
                        deviation,
                        volatility,
                        rated_games,
                        rated_at,
                    },
                ),
            );
        }
        let Ok(before) = <[Skill; 2]>::try_from(before) else {
            return Ok(None);
        };
        let after = rating::after_game(before, self.winner, self.ended_at.into());
        for (&(_, player), skill) in self.people.iter().zip(after) {
            let update = "UPDATE players SET rating = $2, deviation = $3, volatility = $4, rated_games = $5, \
                rated_at = $6, established = $7 WHERE id = $1";
            let Skill {
                rating,
                deviation,
                volatility,
                rated_games,
                rated_at,
            } = skill;
            let established = !skill.shown().provisional;
            db.execute(sql!(
                update,
                player,
                rating,
                deviation,
                volatility,
                rated_games,
                rated_at,
                established
            ))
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
pub(super) async fn insert(db: &mut Connection, rounds: &[&FinishedRound]) -> sqlx::Result<()> {
    let rated: Vec<_> = rounds
        .iter()
        .filter(|round| round.rated)
        .flat_map(|round| &round.people)
        .collect();
    if db.is_shared() && !rated.is_empty() {
        // All at once and in order, so that no two nodes can each wait for the other.
        let lock = "SELECT id FROM players WHERE id IN (ROWS) ORDER BY id FOR NO KEY UPDATE";
        db.execute(Sql::with_rows(
            lock,
            "?",
            rated.iter().map(|&&(_, player)| [player.into()]),
        ))
        .await?;
    }
    for rounds in rounds.chunks(ROWS_PER_STATEMENT) {
        let games = rounds
            .iter()
            .map(|round| [round.id.0.into(), round.record.clone().into()]);
        db.execute(Sql::with_rows(
            "INSERT INTO games (id, record) VALUES ROWS",
            "(?,?)",
            games,
        ))
        .await?;

        let mut people = Vec::new();
        for round in rounds {
            let ratings = if round.rated {
                round.rate(db).await?
            } else {
                None
            };
            people.extend(round.people.iter().map(|&(seat, player)| {
                let rating = ratings.map(|ratings| ratings[seat.index()]);
                let [value, change] = [
                    rating.map(|rating| rating.value),
                    rating.and_then(|rating| rating.change),
                ]
                .map(|points| points.map(i64::from).into());
                let provisional = rating.map(|rating| rating.provisional);
                [
                    round.id.0.into(),
                    seat.index().into(),
                    player.into(),
                    value,
                    change,
                    provisional.into(),
                ]
            }));
        }
        if !people.is_empty() {
            let insert = "INSERT INTO game_players (game, seat, player_id, rating, rating_change, provisional) VALUES ROWS";
            let row = "((SELECT number FROM games WHERE id = ?),?,?,?,?,?)";
            db.execute(Sql::with_rows(insert, row, people.into_iter()))
                .await?;
        }
    }
    Ok(())
}

/// A game with one of its people, or with none if all have been erased.
type GameRow = (
    i64,
    Vec<u8>,
    Option<i64>,
    Option<i64>,
    Option<String>,
    Option<bool>,
    Option<i64>,
    Option<i64>,
    Option<bool>,
);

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
        let rows: Vec<GameRow> = self
            .browsers
            .rows(sql!(select_games!("games.id = $1"), id.0))
            .await?;
        let Some((_, record, ..)) = rows.first() else {
            return Ok(None);
        };
        self.accept(RowKey::Game(id.0), record, replay(&rows, None))
            .await
    }

    /// The player's latest games before the one named. Those that cannot be read are passed over.
    pub async fn history(
        &self,
        player: PlayerId,
        mut before: Option<GameId>,
        most: usize,
    ) -> Result<Vec<Replay>, StoreError> {
        let select = select_games!(
            "number IN (SELECT game FROM game_players WHERE player_id = $1 \
             AND game < COALESCE((SELECT number FROM games WHERE id = $2), 9223372036854775807) ORDER BY game DESC LIMIT $3)"
        );
        let mut replays = Vec::new();
        loop {
            let wanted = most - replays.len();
            let rows: Vec<GameRow> = self
                .browsers
                .rows(sql!(select, player, before.map(|id| id.0), wanted))
                .await?;
            let games = Vec::from_iter(rows.chunk_by(|one, other| one.0 == other.0));
            for rows in &games {
                let (id, record, ..) = &rows[0];
                before = Some(GameId(*id));
                replays.extend(
                    self.accept_or_skip(RowKey::Game(*id), record, replay(rows, Some(player)))
                        .await,
                );
            }
            if games.len() < wanted || replays.len() == most {
                return Ok(replays);
            }
        }
    }
}

/// Takes the rows of one game.
fn replay(rows: &[GameRow], reader: Option<PlayerId>) -> Result<Replay, Unreadable> {
    let (id, record, ..) = &rows[0];
    let GameRecord {
        ended_at,
        game,
        computers,
        clock,
        winner,
        reason,
    } = GameRecord::decode(record)?;
    let mut players: Vec<_> = computers
        .into_iter()
        .map(|level| level.map_or_else(player::erased, PlayerView::from))
        .collect();
    let mut own_seat = None;
    for (_, _, seat, player, name, bot, value, change, provisional) in rows {
        let (Some(seat), Some(name)) = (
            game.seats
                .iter()
                .find(|held| Some(held.index() as i64) == *seat),
            name,
        ) else {
            continue;
        };
        let rating = value.map(|value| Rating {
            value: value as i32,
            change: change.map(|change| change as i32),
            provisional: *provisional == Some(true),
        });
        let (name, computer, bot) = (
            name.clone(),
            players[seat.index()].computer,
            *bot == Some(true),
        );
        players[seat.index()] = PlayerView {
            name,
            computer,
            stand_in: computer.is_some(),
            bot,
            rating,
        };
        own_seat = own_seat.or((player.map(PlayerId) == reader).then_some(seat));
    }
    number_namesakes(players.iter_mut());
    Ok(Replay {
        id: GameId(*id),
        ended_at,
        game,
        players,
        clock,
        winner,
        reason,
        seat: own_seat,
    })
}
