//! The `restore` command, which replaces the database with a backup.
//!
//! Erasures, bans and revoked tokens must not be undone. So they are copied into the backup from
//! the database that it replaces. In the SQL here, `main` is the backup and `replaced` is that
//! database.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use url::Url;

use super::backup;
use super::check::{self, CheckReport};
use crate::store::folder::DataFolder;
use crate::store::sql::{Connection, Pool, sql};
use crate::store::{schema, sqlite};

/// What a restore did. Display it for the operator.
pub struct RestoreReport {
    /// The folder to which the previous database was moved, if there was one.
    replaced: Option<PathBuf>,
    /// The changes that were copied from the previous database, or why none could be.
    kept: anyhow::Result<KeptChanges>,
    unreadable_rows: CheckReport,
}

/// How many players had each kind of change copied from the replaced database.
struct KeptChanges {
    erased: u64,
    banned: i64,
    unbanned: i64,
    new_tokens: i64,
    /// Players in the backup who are not in the replaced database.
    unknown: i64,
}

/// Replaces the database in a data folder with a backup. The server must be stopped.
///
/// If this is interrupted, the folder ends up with either its old database or the new one.
pub async fn restore(folder: &Path, from: &Path) -> anyhow::Result<RestoreReport> {
    let folder = DataFolder::lock(folder)
        .with_context(|| format!("cannot use the data folder {}", folder.display()))?;
    let file = folder.begin_restore()?;
    backup::copy(from, file.path()).await?;

    let copy = sqlite::open_migrated(file.path()).await?;
    let kept = keep_changes(&copy, &folder.database()).await;
    let unreadable_rows = check::check_rows(&copy).await?;
    copy.close().await;
    Ok(RestoreReport {
        replaced: folder.finish_restore(file)?,
        kept,
        unreadable_rows,
    })
}

/// Applies the erasures, bans and token changes of the `replaced` database to the `copy` of the
/// backup, in one transaction.
async fn keep_changes(copy: &Pool, replaced: &Path) -> anyhow::Result<KeptChanges> {
    anyhow::ensure!(replaced.exists(), "there was no database to replace");
    let unreadable = "the replaced database cannot be read";
    let source = sqlite::open_existing(replaced).await.context(unreadable)?;
    let has_change_log =
        schema::has_table(&mut source.connection().await?, "erased_players").await?;
    source.close().await;

    let mut url =
        Url::from_file_path(std::path::absolute(replaced)?).map_err(|()| anyhow!(unreadable))?;
    url.set_query(Some("mode=ro"));
    let mut db = copy.connection().await?;
    db.execute(sql!("ATTACH $1 AS replaced", url.as_str()))
        .await
        .context(unreadable)?;
    let kept = merge_changes(&mut db, has_change_log).await;
    if kept.is_err() {
        db.release_after_error().await;
    }
    kept.context(unreadable)
}

/// `has_change_log` is false if the replaced database was last used by the first release, which did
/// not record erasures or the times of changes.
async fn merge_changes(db: &mut Connection, has_change_log: bool) -> sqlx::Result<KeptChanges> {
    db.execute(sql!("BEGIN")).await?;
    let erased = erase_again(db, has_change_log).await?;

    // The table `later` gets the players whose access differs, and is more recent in the replaced
    // database. That one is not always the more recent, since an operator may restore a newer
    // backup. If neither has the time of a change, the one with the later service time wins.
    let changed_at = if has_change_log {
        "theirs.access_changed_at"
    } else {
        "0"
    };
    db.script(format!(
        "CREATE TEMP TABLE later AS
            SELECT id, theirs.token_hash, theirs.next_token_hash, theirs.banned,
                theirs.name_locked, theirs.name, {changed_at} AS changed_at,
                ours.banned AS was_banned, ours.token_hash <> theirs.token_hash AS has_new_token
            FROM main.players ours JOIN replaced.players theirs USING (id)
            WHERE ({changed_at}, (SELECT now FROM replaced.service))
                >= (ours.access_changed_at, (SELECT now FROM main.service))
            AND (ours.token_hash, ours.next_token_hash, ours.banned, ours.name_locked,
                    ours.access_changed_at)
                IS NOT (theirs.token_hash, theirs.next_token_hash, theirs.banned,
                    theirs.name_locked, {changed_at});

        UPDATE main.players
            SET token_hash = later.token_hash, next_token_hash = later.next_token_hash,
                banned = later.banned, name_locked = later.name_locked,
                access_changed_at = later.changed_at,
                name = CASE WHEN later.name_locked THEN later.name ELSE players.name END
            FROM later WHERE later.id = players.id;

        INSERT OR IGNORE INTO main.pending_removals
            SELECT id FROM later WHERE banned AND NOT was_banned;
        DELETE FROM main.pending_removals
            WHERE player_id IN (SELECT id FROM later WHERE NOT banned);
        DELETE FROM main.next_tokens WHERE player_id IN (SELECT id FROM later)"
    ))
    .await?;
    if has_change_log {
        let copy_issued_tokens = "INSERT INTO main.next_tokens \
            (token_hash, player_id, replaces, number) \
            SELECT token_hash, player_id, replaces, number FROM replaced.next_tokens \
            WHERE player_id IN (SELECT id FROM later)";
        db.execute(sql!(copy_issued_tokens)).await?;
    }

    let count = "SELECT COUNT(*) FILTER (WHERE banned AND NOT was_banned), \
        COUNT(*) FILTER (WHERE was_banned AND NOT banned), \
        COUNT(*) FILTER (WHERE has_new_token), \
        (SELECT COUNT(*) FROM main.players WHERE id NOT IN (SELECT id FROM replaced.players)) \
        FROM later";
    let (banned, unbanned, new_tokens, unknown) = db.rows(sql!(count)).await?[0];
    db.execute(sql!("COMMIT")).await?;
    Ok(KeptChanges {
        erased,
        banned,
        unbanned,
        new_tokens,
        unknown,
    })
}

/// Erases the players whom the replaced database had erased, and returns how many there were.
///
/// A player who is merely missing from the replaced database is kept, because that may be an older
/// database, or another server's.
async fn erase_again(db: &mut Connection, has_change_log: bool) -> sqlx::Result<u64> {
    if has_change_log {
        let recorded = "INSERT OR IGNORE INTO main.erased_players \
            SELECT player_id FROM replaced.erased_players";
        db.execute(sql!(recorded)).await?;
    }
    // The first release did not record erasures. But only an erasure deletes a player who has a
    // finished game, so those can still be recognised.
    let unrecorded = "INSERT OR IGNORE INTO main.erased_players \
        SELECT player_id FROM main.game_players JOIN main.games ours ON ours.number = game \
        JOIN replaced.games theirs ON theirs.id = ours.id \
        WHERE player_id NOT IN (SELECT id FROM replaced.players)";
    db.execute(sql!(unrecorded)).await?;

    // When the server starts, it runs the full erasure for each pending removal. That covers their
    // rooms, their events and every other table.
    let is_erased = "IN (SELECT player_id FROM main.erased_players)";
    db.script(format!(
        "INSERT OR IGNORE INTO main.pending_removals
            SELECT id FROM main.players WHERE id {is_erased};
        DELETE FROM main.game_players WHERE player_id {is_erased}"
    ))
    .await?;
    let delete = format!("DELETE FROM main.players WHERE id {is_erased}");
    db.execute(sql!(delete)).await
}

impl fmt::Display for RestoreReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.replaced {
            Some(folder) => writeln!(
                f,
                "Restored. The database that it replaces is in {}.",
                folder.display()
            )?,
            None => writeln!(f, "Restored.")?,
        }
        match &self.kept {
            Ok(kept) => write!(f, "{kept}")?,
            Err(cause) => writeln!(
                f,
                "What has changed since the backup cannot be known: {cause:#}.\n\
                 Players erased since are back, tokens revoked since work again, \
                 and bans are as they were then."
            )?,
        }
        write!(f, "{}", self.unreadable_rows)
    }
}

impl fmt::Display for KeptChanges {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "These changes since the backup still hold:")?;
        writeln!(f, "  players erased: {}", self.erased)?;
        writeln!(f, "  tokens revoked: {}", self.new_tokens)?;
        writeln!(f, "  bans made: {}", self.banned)?;
        writeln!(f, "  bans lifted: {}", self.unbanned)?;
        if self.unknown > 0 {
            writeln!(
                f,
                "Players in the backup whom the replaced database does not know: {}. \
                 Whether they were erased, banned or given a new token since cannot be known.",
                self.unknown
            )?;
        }
        Ok(())
    }
}
