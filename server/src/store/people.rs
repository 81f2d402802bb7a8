//! Questions about players.

use dots_protocol::{Rating, Standing};
use sqlx::query_as;

use super::{Store, StoreError};
use crate::clock::Moment;
use crate::player::{Player, PlayerId, TokenHash};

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
    pub has_rooms: bool,
}

type AccountRow = (i64, String, bool, f64, bool, bool, bool, Option<i64>, Vec<u8>);

macro_rules! select_accounts {
    ($which:literal) => {
        query_as::<_, AccountRow>(concat!(
            "SELECT id, name, bot, rating, established, banned, name_locked, seen_at, token_hash FROM players WHERE ",
            $which
        ))
    };
}

impl From<AccountRow> for Account {
    fn from((id, name, bot, rating, established, banned, name_locked, seen_at, token_hash): AccountRow) -> Self {
        let rating = Some(Rating { value: rating.round() as i32, provisional: !established, change: None });
        let player = Player { id: PlayerId(id), name, bot, rating };
        Self { player, banned, name_locked, seen_at: seen_at.map(Moment), token_hash }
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
        let row = select_accounts!("id = $1").bind(id.0).fetch_optional(&self.readers).await?;
        Ok(row.map(|row| Account::from(row).player))
    }

    pub async fn account(&self, token: &TokenHash) -> Result<Option<Account>, StoreError> {
        let select = select_accounts!("token_hash = $1 OR next_token_hash = $1").bind(&token.0[..]);
        Ok(select.fetch_optional(&self.readers).await?.map(Account::from))
    }

    /// Reads every player, so it is for the operator alone. The shortest names, which match best, come first.
    pub async fn accounts_named(&self, part: &str, most: usize) -> Result<Vec<Account>, StoreError> {
        let select = select_accounts!("instr(lower(name), lower($1)) ORDER BY length(name), rated_games DESC LIMIT $2");
        let rows = select.bind(part).bind(most as i64).fetch_all(&self.browsers).await?;
        Ok(rows.into_iter().map(Account::from).collect())
    }

    pub async fn guests_unseen_since(&self, moment: Moment, most: usize) -> Result<Vec<Guest>, StoreError> {
        let select = query_as(
            "SELECT id, seen_at, banned OR EXISTS (SELECT 1 FROM game_players WHERE player_id = id), \
             EXISTS (SELECT 1 FROM room_players WHERE player_id = id) FROM players WHERE seen_at <= $1 LIMIT $2",
        );
        let rows = select.bind(moment.0).bind(most as i64).fetch_all(&self.readers).await?;
        let guest = |(id, seen_at, on_record, has_rooms)| Guest {
            id: PlayerId(id),
            seen_at: Moment(seen_at),
            on_record,
            has_rooms,
        };
        Ok(rows.into_iter().map(guest).collect())
    }

    pub async fn leaderboard(&self, most: usize) -> Result<Vec<Standing>, StoreError> {
        let select = query_as(
            "SELECT name, rating, rated_games FROM players WHERE established AND NOT bot AND NOT banned \
             ORDER BY rating DESC LIMIT $1",
        );
        let rows: Vec<(String, f64, u32)> = select.bind(most as i64).fetch_all(&self.browsers).await?;
        let standing = |(name, rating, games): (_, f64, _)| Standing { name, rating: rating.round() as i32, games };
        Ok(rows.into_iter().map(standing).collect())
    }
}
