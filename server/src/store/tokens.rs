//! Players' tokens, and replacing them.
//!
//! A replacement is first *issued*, and the old token keeps working. When an issued token is first
//! used, it is *promoted*: it becomes the player's only token. So a lost answer cannot lock anyone
//! out.

use dots_core::player::PlayerId;
use sha2::{Digest, Sha256};

use super::sql::{Connection, sql};
use super::write::unix_millis;

/// The most issued but unused tokens that a player can have. Beyond this the oldest is dropped.
const MAX_UNUSED: i64 = 16;

/// An SQL condition on a row of `players`: the token `$1` has been issued to them but not yet used.
pub(super) const IS_ISSUED_TOKEN: &str = "next_token_hash = $1 \
    OR (id = (SELECT player_id FROM next_tokens WHERE token_hash = $1) \
        AND token_hash = (SELECT replaces FROM next_tokens WHERE token_hash = $1))";

/// The SHA-256 hash of a token. Tokens themselves are never stored.
#[derive(Clone, Copy, PartialEq)]
pub struct TokenHash(pub [u8; 32]);

impl TokenHash {
    /// Hashes a token as a client has sent it. Surrounding spaces are ignored.
    pub fn of(token: &str) -> Self {
        Self(Sha256::digest(token.trim()).into())
    }
}

/// Issues the token `next`. Returns false, and changes nothing, unless `current` is still the
/// player's token.
pub(super) async fn issue(
    db: &mut Connection,
    player: PlayerId,
    current: TokenHash,
    next: TokenHash,
) -> sqlx::Result<bool> {
    // The first release reads only this column, and not the `next_tokens` table.
    let update = "UPDATE players SET next_token_hash = $3, access_changed_at = $4 \
        WHERE id = $1 AND token_hash = $2";
    let update = sql!(update, player, current, next, unix_millis());
    if !db.changes_a_row(update).await? {
        return Ok(false);
    }
    let insert = "INSERT INTO next_tokens (player_id, replaces, token_hash, number) \
        SELECT $1, $2, $3, COALESCE(MAX(number), 0) + 1 FROM next_tokens WHERE player_id = $1";
    db.execute(sql!(insert, player, current, next)).await?;
    let drop_oldest = "DELETE FROM next_tokens WHERE player_id = $1 \
        AND number <= (SELECT MAX(number) FROM next_tokens WHERE player_id = $1) - $2";
    db.execute(sql!(drop_oldest, player, MAX_UNUSED)).await?;
    Ok(true)
}

/// Makes an issued token the player's only one. Returns false if it is not an issued token.
pub(super) async fn promote(db: &mut Connection, token: TokenHash) -> sqlx::Result<bool> {
    let update = format!(
        "UPDATE players SET token_hash = $1, next_token_hash = NULL, access_changed_at = $2 \
         WHERE {IS_ISSUED_TOKEN}"
    );
    if !db.changes_a_row(sql!(update, token, unix_millis())).await? {
        return Ok(false);
    }
    let drop_others =
        "DELETE FROM next_tokens WHERE player_id = (SELECT id FROM players WHERE token_hash = $1)";
    db.execute(sql!(drop_others, token)).await?;
    Ok(true)
}
