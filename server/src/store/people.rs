//! Questions about players.

use dots_protocol::{Rating, Standing};

use super::TokenHash;
use super::sql::sql;
use super::{Store, StoreError};
use dots_core::player::{Player, PlayerId};
use dots_core::time::Moment;

/// A player, with what only the server knows of them.
pub struct Account {
    pub player: Player,
    pub banned: bool,
    pub name_locked: bool,
    pub seen_at: Option<Moment>,
    token_hash: Vec<u8>,
}

/// Someone who has not come for a long time.
pub struct Guest {
    pub id: PlayerId,
    pub seen_at: Moment,
    /// Whether a finished game or a ban still refers to them.
    pub on_record: bool,
    /// Or events.
    pub has_rooms: bool,
}

type AccountRow = (
    i64,
    String,
    bool,
    f64,
    bool,
    bool,
    bool,
    Option<i64>,
    Vec<u8>,
);

macro_rules! select_accounts {
    ($which:literal) => {
        concat!(
            "SELECT id, name, bot, rating, established, banned, name_locked, seen_at, token_hash FROM players WHERE ",
            $which
        )
    };
}

impl From<AccountRow> for Account {
    fn from(
        (id, name, bot, rating, established, banned, name_locked, seen_at, token_hash): AccountRow,
    ) -> Self {
        let rating = Some(Rating {
            value: rating.round() as i32,
            provisional: !established,
            change: None,
        });
        let player = Player {
            id: PlayerId(id),
            name,
            bot,
            rating,
        };
        Self {
            player,
            banned,
            name_locked,
            seen_at: seen_at.map(Moment),
            token_hash,
        }
    }
}

impl Account {
    /// False for the player's next token, which is not yet in use.
    pub fn uses(&self, token: &TokenHash) -> bool {
        self.token_hash == token.0
    }
}

impl Store {
    pub async fn player(&self, id: PlayerId) -> Result<Option<Player>, StoreError> {
        let row: Option<AccountRow> = self
            .readers
            .row(sql!(select_accounts!("id = $1"), id))
            .await?;
        Ok(row.map(|row| Account::from(row).player))
    }

    pub async fn account(&self, token: &TokenHash) -> Result<Option<Account>, StoreError> {
        let select = select_accounts!(
            "token_hash = $1 OR next_token_hash = $1 OR (id = (SELECT player_id FROM next_tokens WHERE token_hash = $1) \
             AND token_hash = (SELECT replaces FROM next_tokens WHERE token_hash = $1))"
        );
        Ok(self
            .readers
            .row::<AccountRow>(sql!(select, *token))
            .await?
            .map(Account::from))
    }

    /// Reads every player, so it is for the operator alone. The shortest names, which match best,
    /// come first.
    pub async fn accounts_named(
        &self,
        part: &str,
        most: usize,
    ) -> Result<Vec<Account>, StoreError> {
        let select = select_accounts!(
            "replace(lower(name), lower($1), '') <> lower(name) ORDER BY length(name), rated_games DESC LIMIT $2"
        );
        Ok(self
            .browsers
            .rows::<AccountRow>(sql!(select, part, most))
            .await?
            .into_iter()
            .map(Account::from)
            .collect())
    }

    pub async fn guests_unseen_since(
        &self,
        moment: Moment,
        most: usize,
    ) -> Result<Vec<Guest>, StoreError> {
        let select = "SELECT id, seen_at, banned OR EXISTS (SELECT 1 FROM game_players WHERE player_id = id), \
            EXISTS (SELECT 1 FROM room_players WHERE player_id = id) \
            OR EXISTS (SELECT 1 FROM event_players WHERE player_id = id) FROM players WHERE seen_at <= $1 \
            ORDER BY seen_at LIMIT $2";
        let guest = |(id, seen_at, on_record, has_rooms)| Guest {
            id: PlayerId(id),
            seen_at: Moment(seen_at),
            on_record,
            has_rooms,
        };
        Ok(self
            .readers
            .rows(sql!(select, moment, most))
            .await?
            .into_iter()
            .map(guest)
            .collect())
    }

    /// Those whom a restore has left in rooms and events, each with whether they are erased and not
    /// just banned.
    pub async fn pending_removals(&self) -> Result<Vec<(PlayerId, bool)>, StoreError> {
        let select = "SELECT player_id, player_id IN (SELECT player_id FROM erased_players) FROM pending_removals";
        Ok(self
            .readers
            .rows(sql!(select))
            .await?
            .into_iter()
            .map(|(id, erased)| (PlayerId(id), erased))
            .collect())
    }

    pub async fn leaderboard(&self, most: usize) -> Result<Vec<Standing>, StoreError> {
        let select = "SELECT name, rating, rated_games FROM players WHERE established AND NOT bot AND NOT banned \
            ORDER BY rating DESC LIMIT $1";
        let standing = |(name, rating, games): (_, f64, i64)| Standing {
            name,
            rating: rating.round() as i32,
            games: games as u32,
        };
        Ok(self
            .browsers
            .rows(sql!(select, most))
            .await?
            .into_iter()
            .map(standing)
            .collect())
    }
}
