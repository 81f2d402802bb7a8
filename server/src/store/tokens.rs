//! Replacing a player's token. Every token that has been issued stays good until one of them is
//! used.

use super::sql::{Connection, sql};
use super::write::unix_millis;
use dots_core::player::PlayerId;
use sha2::{Digest, Sha256};

/// For each player. Beyond this the oldest is forgotten.
const MOST_UNUSED: i64 = 16;

/// All that is stored of a token, so that a copy of the database lets nobody in.
#[derive(Clone, Copy, PartialEq)]
pub struct TokenHash(pub [u8; 32]);

impl TokenHash {
    /// The hash of a token as a client has sent it.
    pub fn of(token: &str) -> Self {
        Self(Sha256::digest(token.trim()).into())
    }
}

/// Returns false, and changes nothing, unless `current` is still the player's token.
pub(super) async fn issue(
    db: &mut Connection,
    player: PlayerId,
    current: TokenHash,
    next: TokenHash,
) -> sqlx::Result<bool> {
    // An older release knows only this column.
    let update = "UPDATE players SET next_token_hash = $3, access_changed_at = $4 WHERE id = $1 AND token_hash = $2";
    if db
        .execute(sql!(update, player, current, next, unix_millis()))
        .await?
        == 0
    {
        return Ok(false);
    }
    let insert = "INSERT INTO next_tokens (player_id, replaces, token_hash, number) \
        SELECT $1, $2, $3, COALESCE(MAX(number), 0) + 1 FROM next_tokens WHERE player_id = $1";
    db.execute(sql!(insert, player, current, next)).await?;
    let forget = "DELETE FROM next_tokens \
        WHERE player_id = $1 AND number <= (SELECT MAX(number) FROM next_tokens WHERE player_id = $1) - $2";
    db.execute(sql!(forget, player, MOST_UNUSED)).await?;
    Ok(true)
}

/// Makes an unused token the player's only one. Returns false if it is not such a token.
pub(super) async fn promote(db: &mut Connection, token: TokenHash) -> sqlx::Result<bool> {
    let update = "UPDATE players SET token_hash = $1, next_token_hash = NULL, access_changed_at = $2 \
        WHERE next_token_hash = $1 OR (id = (SELECT player_id FROM next_tokens WHERE token_hash = $1) \
        AND token_hash = (SELECT replaces FROM next_tokens WHERE token_hash = $1))";
    if db.execute(sql!(update, token, unix_millis())).await? == 0 {
        return Ok(false);
    }
    db.execute(sql!(
        "DELETE FROM next_tokens WHERE player_id = (SELECT id FROM players WHERE token_hash = $1)",
        token
    ))
    .await?;
    Ok(true)
}
