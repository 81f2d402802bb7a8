//! Queries about finished rounds.

use dots_core::format::{GameRecord, Unreadable};
use dots_core::player::{self, PlayerId};
use dots_core::room::number_namesakes;
use dots_protocol::{GameId, PlayerView, Rating, Replay};

use super::sql::sql;
use super::{RowKey, Store, StoreError};

const SELECT_GAMES: &str = "SELECT games.id AS id, record, seat, player_id, name, bot, \
    game_players.rating AS rating, rating_change, provisional FROM games \
    LEFT JOIN game_players ON game = number LEFT JOIN players ON players.id = player_id";

/// A game joined with one of its players. If all its players have been erased, it has a single row
/// in which their columns are null.
#[derive(sqlx::FromRow)]
struct GameRow {
    id: i64,
    record: Vec<u8>,
    seat: Option<i64>,
    player_id: Option<i64>,
    name: Option<String>,
    bot: Option<bool>,
    rating: Option<i64>,
    rating_change: Option<i64>,
    provisional: Option<bool>,
}

impl Store {
    /// The replay of a finished round.
    pub async fn replay(&self, id: GameId) -> Result<Option<Replay>, StoreError> {
        let select = sql!(format!("{SELECT_GAMES} WHERE games.id = $1"), id.0);
        let rows: Vec<GameRow> = self.browsing_pool.rows(select).await?;
        let Some(game) = rows.first() else {
            return Ok(None);
        };
        let decoded = decode_replay(&rows, None);
        self.check_decoded(RowKey::Game(id.0), &game.record, decoded)
            .await
    }

    /// A player's finished rounds, newest first, starting with the one that ended just `before`
    /// this one. Unreadable rounds are skipped.
    pub async fn history(
        &self,
        player: PlayerId,
        mut before: Option<GameId>,
        limit: usize,
    ) -> Result<Vec<Replay>, StoreError> {
        let select = format!(
            "{SELECT_GAMES} WHERE number IN (SELECT game FROM game_players WHERE player_id = $1 \
                 AND game < COALESCE((SELECT number FROM games WHERE id = $2), {no_bound}) \
                 ORDER BY game DESC LIMIT $3) \
             ORDER BY number DESC",
            no_bound = i64::MAX
        );
        let mut replays = Vec::new();
        // This repeats only if some rounds were skipped.
        loop {
            let wanted = limit - replays.len();
            let page = sql!(select.clone(), player, before.map(|id| id.0), wanted);
            let rows: Vec<GameRow> = self.browsing_pool.rows(page).await?;
            let games: Vec<_> = rows.chunk_by(|one, other| one.id == other.id).collect();
            for game_rows in &games {
                let GameRow { id, record, .. } = &game_rows[0];
                before = Some(GameId(*id));
                let decoded = decode_replay(game_rows, Some(player));
                replays.extend(
                    self.skip_unreadable(RowKey::Game(*id), record, decoded)
                        .await,
                );
            }
            if games.len() < wanted || replays.len() == limit {
                return Ok(replays);
            }
        }
    }
}

/// Builds a replay from all the rows of one game. It gives the seat of the `reader`, if they
/// played.
fn decode_replay(rows: &[GameRow], reader: Option<PlayerId>) -> Result<Replay, Unreadable> {
    let record = GameRecord::decode(&rows[0].record)?;
    // A seat that has neither a computer nor a row belonged to a player who has been erased.
    let mut players: Vec<_> = record
        .computers
        .iter()
        .map(|level| level.map_or_else(player::erased, PlayerView::from))
        .collect();
    let mut readers_seat = None;
    for row in rows {
        let mut seats = record.game.seats.iter();
        let seat = seats.find(|seat| row.seat == Some(seat.index() as i64));
        let (Some(seat), Some(name)) = (seat, &row.name) else {
            continue;
        };
        let computer = players[seat.index()].computer;
        players[seat.index()] = PlayerView {
            name: name.clone(),
            computer,
            stand_in: computer.is_some(),
            bot: row.bot == Some(true),
            erased: false,
            rating: row.rating.map(|value| Rating {
                value: value as i32,
                change: row.rating_change.map(|change| change as i32),
                provisional: row.provisional == Some(true),
            }),
        };
        if row.player_id.map(PlayerId) == reader {
            readers_seat.get_or_insert(seat);
        }
    }
    number_namesakes(players.iter_mut());
    Ok(Replay {
        id: GameId(rows[0].id),
        ended_at: record.ended_at,
        game: record.game,
        players,
        clock: record.clock,
        winner: record.winner,
        reason: record.reason,
        seat: readers_seat,
    })
}
