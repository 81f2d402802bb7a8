//! Storing finished rounds, and updating their players' ratings.

use dots_core::format::GameRecord;
use dots_core::player::PlayerId;
use dots_core::rating::{self, Skill};
use dots_core::room::Room;
use dots_protocol::{GameId, Rating};
use dots_rules::Seat;

use super::ROWS_PER_STATEMENT;
use super::sql::{Connection, Sql, Value, sql};
use super::write::unix_millis;

/// A round that has just ended with a result, encoded for storing.
pub struct FinishedRound {
    /// The id of its replay.
    pub id: GameId,
    record: Vec<u8>,
    /// The seats that people, and not computers, held.
    people: Vec<(Seat, PlayerId)>,
    rated: bool,
    winner: Option<Seat>,
    /// Unix time, in seconds.
    ended_at: u32,
}

impl FinishedRound {
    /// The room's finished round, or `None` if it has not ended or was aborted.
    pub fn of(room: &Room) -> Option<Self> {
        let result = room.result()?;
        let id = result.game?;
        let ended_at = (unix_millis() / 1000) as u32;
        let seats = room.game().seats().iter();
        let record = GameRecord {
            ended_at,
            game: room.game().clone().into(),
            computers: seats.map(|seat| room.computer_in(seat)).collect(),
            clock: room.time_control(),
            winner: result.winner,
            reason: result.reason,
        };
        let people = room.people().map(|(seat, player)| (seat, player.id));
        Some(Self {
            id,
            record: record.encode(),
            people: people.collect(),
            rated: room.is_rated(),
            winner: result.winner,
            ended_at,
        })
    }

    /// Updates both players' ratings, and returns the new ones by seat. Returns `None` if the round
    /// is not rated, or one of its players no longer exists.
    async fn update_ratings(&self, db: &mut Connection) -> sqlx::Result<Option<[Rating; 2]>> {
        if !self.rated {
            return Ok(None);
        }
        let mut before = Vec::new();
        for &(_, player) in &self.people {
            before.extend(load_skill(db, player).await?);
        }
        let Ok(before) = <[Skill; 2]>::try_from(before) else {
            return Ok(None);
        };
        let after = rating::after_game(before, self.winner, self.ended_at.into());
        for (&(_, player), skill) in self.people.iter().zip(after) {
            store_skill(db, player, skill).await?;
        }
        Ok(Some([0, 1].map(|seat| Rating {
            change: Some(after[seat].shown().value - before[seat].shown().value),
            ..after[seat].shown()
        })))
    }
}

/// Stores rounds and their rating changes. This runs in the transaction that saves the rounds'
/// ends, so each round is counted exactly once.
pub(super) async fn insert(db: &mut Connection, rounds: &[&FinishedRound]) -> sqlx::Result<()> {
    if db.is_postgres() {
        lock_rated_players(db, rounds).await?;
    }
    for chunk in rounds.chunks(ROWS_PER_STATEMENT) {
        let insert = "INSERT INTO games (id, record) VALUES ROWS";
        let games = chunk
            .iter()
            .map(|round| [round.id.0.into(), round.record.clone().into()]);
        db.execute(Sql::with_rows(insert, "(?,?)", games)).await?;

        let mut players = Vec::new();
        for round in chunk {
            let ratings = round.update_ratings(db).await?;
            for &(seat, player) in &round.people {
                let rating = ratings.map(|ratings| ratings[seat.index()]);
                players.push(game_player_row(round.id, seat, player, rating));
            }
        }
        if !players.is_empty() {
            let insert = "INSERT INTO game_players \
                (game, seat, player_id, rating, rating_change, provisional) VALUES ROWS";
            let row = "((SELECT number FROM games WHERE id = ?),?,?,?,?,?)";
            db.execute(Sql::with_rows(insert, row, players)).await?;
        }
    }
    Ok(())
}

/// Locks all the rows at once and in order of id, so that two nodes cannot deadlock.
async fn lock_rated_players(db: &mut Connection, rounds: &[&FinishedRound]) -> sqlx::Result<()> {
    let ids: Vec<[Value; 1]> = rounds
        .iter()
        .filter(|round| round.rated)
        .flat_map(|round| &round.people)
        .map(|&(_, player)| [player.into()])
        .collect();
    if !ids.is_empty() {
        let lock = "SELECT id FROM players WHERE id IN (ROWS) ORDER BY id FOR NO KEY UPDATE";
        db.execute(Sql::with_rows(lock, "?", ids)).await?;
    }
    Ok(())
}

fn game_player_row(
    game: GameId,
    seat: Seat,
    player: PlayerId,
    rating: Option<Rating>,
) -> [Value; 6] {
    let value = rating.map(|rating| i64::from(rating.value));
    let change = rating.and_then(|rating| rating.change).map(i64::from);
    let provisional = rating.map(|rating| rating.provisional);
    [
        game.0.into(),
        seat.index().into(),
        player.into(),
        value.into(),
        change.into(),
        provisional.into(),
    ]
}

async fn load_skill(db: &mut Connection, player: PlayerId) -> sqlx::Result<Option<Skill>> {
    let select =
        "SELECT rating, deviation, volatility, rated_games, rated_at FROM players WHERE id = $1";
    let skill = |(rating, deviation, volatility, rated_games, rated_at)| Skill {
        rating,
        deviation,
        volatility,
        rated_games,
        rated_at,
    };
    Ok(db.row(sql!(select, player)).await?.map(skill))
}

async fn store_skill(db: &mut Connection, player: PlayerId, skill: Skill) -> sqlx::Result<()> {
    let established = !skill.shown().provisional;
    let update = sql!(
        "UPDATE players SET rating = $2, deviation = $3, volatility = $4, rated_games = $5, \
         rated_at = $6, established = $7 WHERE id = $1",
        player,
        skill.rating,
        skill.deviation,
        skill.volatility,
        skill.rated_games,
        skill.rated_at,
        established,
    );
    db.execute(update).await?;
    Ok(())
}
