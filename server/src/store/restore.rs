//! Replacing the database with a backup, without undoing erasures, bans or revoked tokens.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use url::Url;

use super::check::{self, Findings};
use super::folder::DataFolder;
use super::sql::{Connection, Pool, sql};
use super::{backup, schema, sqlite};

/// What a restore did. It is displayed for the operator.
pub struct Restored {
    /// Where the database that was in the folder has been put.
    replaced: Option<PathBuf>,
    /// Or why that database could not say what has changed.
    kept: anyhow::Result<KeptChanges>,
    findings: Findings,
}

/// Counts of players, for what was taken over from the replaced database.
struct KeptChanges {
    erased: u64,
    banned: i64,
    unbanned: i64,
    new_tokens: i64,
    /// Those in the backup of whom the replaced database knows nothing.
    unknown: i64,
}

/// The server must be stopped. If this is interrupted, the folder has either its old database or
/// the new one.
pub async fn restore(folder: &Path, from: &Path) -> anyhow::Result<Restored> {
    let folder = DataFolder::claim(folder)
        .with_context(|| format!("cannot use the data folder {}", folder.display()))?;
    let file = folder.begin_restore()?;
    backup::copy(from, file.path()).await?;

    let copy = sqlite::migrated(file.path()).await?;
    let kept = keep_changes(&copy, &folder.database()).await;
    let findings = check::rows(&copy).await?;
    copy.close().await;
    Ok(Restored {
        replaced: folder.finish_restore(file)?,
        kept,
        findings,
    })
}

/// Applies to the copy what the database at `replaced` knows of its players. All of it or none.
async fn keep_changes(copy: &Pool, replaced: &Path) -> anyhow::Result<KeptChanges> {
    anyhow::ensure!(replaced.exists(), "there was no database to replace");
    let unreadable = "the replaced database cannot be read";
    let source = sqlite::open_existing(replaced).await.context(unreadable)?;
    let records_changes =
        schema::has_table(&mut source.connection().await?, "erased_players").await?;
    source.close().await;

    let mut url =
        Url::from_file_path(std::path::absolute(replaced)?).map_err(|()| anyhow!(unreadable))?;
    url.set_query(Some("mode=ro"));
    let mut db = copy.connection().await?;
    db.execute(sql!("ATTACH $1 AS replaced", url.as_str()))
        .await
        .context(unreadable)?;
    let kept = merge(&mut db, records_changes).await;
    if kept.is_err() {
        db.abandon().await;
    }
    kept.context(unreadable)
}

/// `records_changes` is false if the replaced database was last used by a release that kept no such
/// record.
async fn merge(db: &mut Connection, records_changes: bool) -> sqlx::Result<KeptChanges> {
    db.execute(sql!("BEGIN")).await?;
    let erased = erase_again(db, records_changes).await?;

    // The replaced database is not always the later one. Where neither recorded a change, service
    // time decides.
    let changed_at = if records_changes {
        "theirs.access_changed_at"
    } else {
        "0"
    };
    db.script(format!(
        "CREATE TEMP TABLE later AS \
         SELECT id, theirs.token_hash, theirs.next_token_hash, theirs.banned, theirs.name_locked, theirs.name, \
             {changed_at} AS changed_at, ours.banned AS was_banned, ours.token_hash <> theirs.token_hash AS has_new_token \
         FROM main.players ours JOIN replaced.players theirs USING (id) \
         WHERE ({changed_at}, (SELECT now FROM replaced.service)) >= (ours.access_changed_at, (SELECT now FROM main.service)) \
         AND (ours.token_hash, ours.next_token_hash, ours.banned, ours.name_locked, ours.access_changed_at) \
             IS NOT (theirs.token_hash, theirs.next_token_hash, theirs.banned, theirs.name_locked, {changed_at}); \
         UPDATE main.players SET token_hash = later.token_hash, next_token_hash = later.next_token_hash, \
             banned = later.banned, name_locked = later.name_locked, access_changed_at = later.changed_at, \
             name = CASE WHEN later.name_locked THEN later.name ELSE players.name END \
         FROM later WHERE later.id = players.id; \
         INSERT OR IGNORE INTO main.pending_removals SELECT id FROM later WHERE banned AND NOT was_banned; \
         DELETE FROM main.pending_removals WHERE player_id IN (SELECT id FROM later WHERE NOT banned)"
    ))
    .await?;

    db.execute(sql!(
        "DELETE FROM main.next_tokens WHERE player_id IN (SELECT id FROM later)"
    ))
    .await?;
    if records_changes {
        let unused = "INSERT INTO main.next_tokens (token_hash, player_id, replaces, number) \
            SELECT token_hash, player_id, replaces, number FROM replaced.next_tokens WHERE player_id IN (SELECT id FROM later)";
        db.execute(sql!(unused)).await?;
    }

    let count = "SELECT COUNT(*) FILTER (WHERE banned AND NOT was_banned), COUNT(*) FILTER (WHERE was_banned AND NOT banned), \
        COUNT(*) FILTER (WHERE has_new_token), \
        (SELECT COUNT(*) FROM main.players WHERE id NOT IN (SELECT id FROM replaced.players)) FROM later";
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

/// Returns how many players it erased. To be missing from the replaced database is no proof of an
/// erasure: that may be another server's database, or an older one.
async fn erase_again(db: &mut Connection, records_changes: bool) -> sqlx::Result<u64> {
    if records_changes {
        db.execute(sql!("INSERT OR IGNORE INTO main.erased_players SELECT player_id FROM replaced.erased_players"))
            .await?;
    }
    // Only an erasure takes a player out of a finished game, so this finds those that were not
    // recorded.
    let unrecorded = "INSERT OR IGNORE INTO main.erased_players SELECT player_id FROM main.game_players \
        JOIN main.games ours ON ours.number = game JOIN replaced.games theirs ON theirs.id = ours.id \
        WHERE player_id NOT IN (SELECT id FROM replaced.players)";
    db.execute(sql!(unrecorded)).await?;

    let erased = "IN (SELECT player_id FROM main.erased_players)";
    db.script(format!(
        "INSERT OR IGNORE INTO main.pending_removals SELECT id FROM main.players WHERE id {erased}; \
         DELETE FROM main.game_players WHERE player_id {erased}"
    ))
    .await?;
    db.execute(sql!(format!("DELETE FROM main.players WHERE id {erased}")))
        .await
}

impl fmt::Display for Restored {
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
            Ok(KeptChanges {
                erased,
                banned,
                unbanned,
                new_tokens,
                unknown,
            }) => {
                writeln!(f, "These changes since the backup still hold:")?;
                writeln!(
                    f,
                    "  players erased: {erased}\n  tokens revoked: {new_tokens}"
                )?;
                writeln!(f, "  bans made: {banned}\n  bans lifted: {unbanned}")?;
                if *unknown > 0 {
                    writeln!(
                        f,
                        "Players in the backup whom the replaced database does not know: {unknown}. \
                         Whether they were erased, banned or given a new token since cannot be known."
                    )?;
                }
            }
            Err(cause) => writeln!(
                f,
                "What has changed since the backup cannot be known: {cause:#}.\n\
                 Players erased since are back, tokens revoked since work again, and bans are as they were then."
            )?,
        }
        write!(f, "{}", self.findings)
    }
}
