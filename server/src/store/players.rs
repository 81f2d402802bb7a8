//! Queries about players.

use dots_core::player::{Player, PlayerId};
use dots_core::time::Moment;
use dots_protocol::{Rating, Standing};

use super::sql::sql;
use super::tables::{self, ReasonsToKeep};
use super::tokens::IS_ISSUED_TOKEN;
use super::{Store, StoreError, TokenHash};

/// A player, with the facts about them that other players never see.
pub struct Account {
    /// Their id, name and rating.
    pub player: Player,
    /// Whether the operator has banned them.
    pub banned: bool,
    /// Whether the operator chose their name, so that they cannot change it.
    pub name_locked: bool,
    /// Roughly when they last visited, or `None` if they are kept permanently.
    pub seen_at: Option<Moment>,
    token_hash: Vec<u8>,
}

/// A player who has not visited for a long time, and so may be deleted.
pub struct Guest {
    /// The player's id.
    pub id: PlayerId,
    /// Roughly when they last visited.
    pub seen_at: Moment,
    /// Whether they have a finished game or a ban. If so, they must be kept permanently.
    pub has_history: bool,
    /// Whether they are in a room or an event. If so, they must be kept for now.
    pub has_membership: bool,
}

const SELECT_ACCOUNTS: &str = "SELECT id, name, bot, rating, established, banned, name_locked, \
    seen_at, token_hash FROM players";

#[derive(sqlx::FromRow)]
struct AccountRow {
    id: i64,
    name: String,
    bot: bool,
    rating: f64,
    established: bool,
    banned: bool,
    name_locked: bool,
    seen_at: Option<i64>,
    token_hash: Vec<u8>,
}

impl From<AccountRow> for Account {
    fn from(row: AccountRow) -> Self {
        let rating = Rating {
            value: row.rating.round() as i32,
            provisional: !row.established,
            change: None,
        };
        Self {
            player: Player {
                id: PlayerId(row.id),
                name: row.name,
                bot: row.bot,
                rating: Some(rating),
            },
            banned: row.banned,
            name_locked: row.name_locked,
            seen_at: row.seen_at.map(Moment),
            token_hash: row.token_hash,
        }
    }
}

impl Account {
    /// Whether this is the player's current token, as opposed to one that is only issued.
    pub fn is_current_token(&self, token: &TokenHash) -> bool {
        self.token_hash == token.0
    }
}

impl Store {
    /// The player with this id.
    pub async fn player(&self, id: PlayerId) -> Result<Option<Player>, StoreError> {
        let select = sql!(format!("{SELECT_ACCOUNTS} WHERE id = $1"), id);
        let row: Option<AccountRow> = self.main_pool.row(select).await?;
        Ok(row.map(|row| Account::from(row).player))
    }

    /// The account that has this token, either as its current one or as an issued one.
    pub async fn account(&self, token: &TokenHash) -> Result<Option<Account>, StoreError> {
        let select = format!("{SELECT_ACCOUNTS} WHERE token_hash = $1 OR {IS_ISSUED_TOKEN}");
        let row: Option<AccountRow> = self.main_pool.row(sql!(select, *token)).await?;
        Ok(row.map(Account::from))
    }

    /// The accounts whose names contain `part`, with the shortest names first.
    ///
    /// This scans every player, so only the operator may use it.
    pub async fn accounts_named(
        &self,
        part: &str,
        limit: usize,
    ) -> Result<Vec<Account>, StoreError> {
        // Unlike LIKE, `replace` gives no special meaning to any character in `part`.
        let select = format!(
            "{SELECT_ACCOUNTS} WHERE replace(lower(name), lower($1), '') <> lower(name) \
             ORDER BY length(name), rated_games DESC LIMIT $2"
        );
        let rows: Vec<AccountRow> = self.browsing_pool.rows(sql!(select, part, limit)).await?;
        Ok(rows.into_iter().map(Account::from).collect())
    }

    /// The players whose last visit was at or before `moment`, longest ago first.
    pub async fn guests_unseen_since(
        &self,
        moment: Moment,
        limit: usize,
    ) -> Result<Vec<Guest>, StoreError> {
        let ReasonsToKeep {
            has_history,
            has_membership,
        } = tables::reasons_to_keep();
        let select = format!(
            "SELECT id, seen_at, banned OR {has_history}, {has_membership} FROM players \
             WHERE seen_at <= $1 ORDER BY seen_at LIMIT $2"
        );
        let rows = self.main_pool.rows(sql!(select, moment, limit)).await?;
        let guest = |(id, seen_at, has_history, has_membership)| Guest {
            id: PlayerId(id),
            seen_at: Moment(seen_at),
            has_history,
            has_membership,
        };
        Ok(rows.into_iter().map(guest).collect())
    }

    /// The erased or banned players whom a restore has put back into rooms and events. Each comes
    /// with `true` if they are erased, and `false` if they are only banned.
    pub async fn pending_removals(&self) -> Result<Vec<(PlayerId, bool)>, StoreError> {
        let select = "SELECT player_id, player_id IN (SELECT player_id FROM erased_players) \
            FROM pending_removals";
        let rows = self.main_pool.rows(sql!(select)).await?;
        let removal = |(id, is_erased)| (PlayerId(id), is_erased);
        Ok(rows.into_iter().map(removal).collect())
    }

    /// The highest-rated players, without bots, banned players or provisional ratings.
    pub async fn leaderboard(&self, limit: usize) -> Result<Vec<Standing>, StoreError> {
        let select = "SELECT name, rating, rated_games FROM players \
            WHERE established AND NOT bot AND NOT banned ORDER BY rating DESC LIMIT $1";
        let rows = self.browsing_pool.rows(sql!(select, limit)).await?;
        let standing = |(name, rating, games): (String, f64, i64)| Standing {
            name,
            rating: rating.round() as i32,
            games: games as u32,
        };
        Ok(rows.into_iter().map(standing).collect())
    }
}
