//! What each table holds about players.
//!
//! Erasure and guest clean-up build their SQL from [`TABLES`], and a test compares it with the
//! migrations. So a new table cannot be added without deciding what those two do with it. The
//! transfer to PostgreSQL needs no list, because it reads the tables from the database.

use dots_core::player::PlayerId;

use super::sql::{Sql, sql};

/// How a table's rows relate to players. A field names the column that holds the player's id.
#[derive(Clone, Copy, Debug, PartialEq)]
enum PlayerRows {
    /// No row belongs to a player.
    None,
    /// A permanent record. A guest with such a row is kept permanently. Erasure deletes the rows.
    History(&'static str),
    /// A link to something that expires. A guest is kept while they have such a row. Erasure
    /// deletes the rows.
    Membership(&'static str),
    /// Like `Membership`, but the rows are rewritten whenever their room is saved. So they go when
    /// erasure takes the player out of that room.
    RoomMembership(&'static str),
    /// The rows do not keep a guest. A foreign key deletes them together with the player.
    Cascade(&'static str),
    /// The rows hold nothing but a player's id, and must outlive the player.
    Tombstone(&'static str),
}

/// Every table except `players` itself.
const TABLES: &[(&str, PlayerRows)] = &[
    ("erased_players", PlayerRows::Tombstone("player_id")),
    ("event_players", PlayerRows::Membership("player_id")),
    // Its `organiser` column is rewritten when erasure takes the player out of the event.
    ("events", PlayerRows::None),
    ("game_players", PlayerRows::History("player_id")),
    ("games", PlayerRows::None),
    ("next_tokens", PlayerRows::Cascade("player_id")),
    ("pending_removals", PlayerRows::Tombstone("player_id")),
    ("room_players", PlayerRows::RoomMembership("player_id")),
    ("room_progress", PlayerRows::None),
    ("rooms", PlayerRows::None),
    ("service", PlayerRows::None),
    ("set_aside", PlayerRows::None),
];

/// The statements that delete a player's rows, to be run before their row in `players` is deleted.
pub(super) fn erasure_statements(player: PlayerId) -> Vec<Sql> {
    let mut statements = Vec::new();
    for (table, rows) in TABLES {
        match rows {
            PlayerRows::History(column) | PlayerRows::Membership(column) => {
                let delete = format!("DELETE FROM {table} WHERE {column} = $1");
                statements.push(sql!(delete, player));
            }
            PlayerRows::None
            | PlayerRows::RoomMembership(_)
            | PlayerRows::Cascade(_)
            | PlayerRows::Tombstone(_) => {}
        }
    }
    statements
}

/// Two SQL conditions on a row of `players`, which say why guest clean-up must keep that player.
pub(super) struct ReasonsToKeep {
    /// The player is part of a permanent record.
    pub has_history: String,
    /// The player is in something that has not expired yet.
    pub has_membership: String,
}

/// The conditions under which guest clean-up must keep a player.
pub(super) fn reasons_to_keep() -> ReasonsToKeep {
    let mut history = Vec::new();
    let mut membership = Vec::new();
    for (table, rows) in TABLES {
        let has_row =
            |column| format!("EXISTS (SELECT 1 FROM {table} WHERE {table}.{column} = players.id)");
        match rows {
            PlayerRows::History(column) => history.push(has_row(column)),
            PlayerRows::Membership(column) | PlayerRows::RoomMembership(column) => {
                membership.push(has_row(column));
            }
            PlayerRows::None | PlayerRows::Cascade(_) | PlayerRows::Tombstone(_) => {}
        }
    }
    ReasonsToKeep {
        has_history: history.join(" OR "),
        has_membership: membership.join(" OR "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::sql::Connection;
    use crate::store::{schema, sqlite};

    /// Migrates a new database, runs `change` on it, and lists how it disagrees with [`TABLES`].
    async fn mismatches_after(change: &str) -> Vec<String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        let pool = sqlite::open_migrated(file.path()).await.unwrap();
        let db = &mut pool.connection().await.unwrap();
        db.script(change.into()).await.unwrap();

        let mut undeclared = schema::sqlite_tables(db).await.unwrap();
        undeclared.retain(|table| table != "players");
        let mut mismatches = Vec::new();
        for &(table, rows) in TABLES {
            if !undeclared.iter().any(|name| name == table) {
                mismatches.push(format!("{table} does not exist"));
            } else if !has_declared_shape(db, table, rows).await {
                mismatches.push(format!("{table} does not match {rows:?}"));
            }
            undeclared.retain(|name| name != table);
        }
        mismatches.extend(
            undeclared
                .iter()
                .map(|table| format!("add {table} to TABLES")),
        );
        mismatches
    }

    async fn has_declared_shape(db: &mut Connection, table: &str, rows: PlayerRows) -> bool {
        let mut names = async |select: &'static str| {
            let names: Vec<(String,)> = db.rows(sql!(select, table)).await.unwrap();
            Vec::from_iter(names.into_iter().map(|(name,)| name))
        };
        let columns = names("SELECT name FROM pragma_table_info($1)").await;
        let player_columns = names(
            "SELECT name FROM pragma_table_info($1) WHERE name GLOB '*player_id' \
             UNION SELECT [from] FROM pragma_foreign_key_list($1) WHERE [table] = 'players'",
        )
        .await;
        let cascading = names(
            "SELECT [from] FROM pragma_foreign_key_list($1) \
             WHERE [table] = 'players' AND on_delete = 'CASCADE'",
        )
        .await;

        let is_the_player_column = |column: &str| {
            columns.iter().any(|name| name == column)
                && player_columns.iter().all(|name| name == column)
        };
        match rows {
            PlayerRows::None => player_columns.is_empty(),
            PlayerRows::History(column)
            | PlayerRows::Membership(column)
            | PlayerRows::RoomMembership(column) => is_the_player_column(column),
            PlayerRows::Cascade(column) => is_the_player_column(column) && cascading == [column],
            PlayerRows::Tombstone(column) => columns == [column],
        }
    }

    #[tokio::test]
    async fn every_table_is_declared_for_erasure_and_guest_clean_up() {
        assert_eq!(mismatches_after("").await, [""; 0]);
    }

    #[tokio::test]
    async fn a_migration_that_is_not_reflected_in_the_list_is_noticed() {
        for (change, mismatch) in [
            (
                "CREATE TABLE friends (one BIGINT, other BIGINT)",
                "add friends to TABLES",
            ),
            ("DROP TABLE set_aside", "set_aside does not exist"),
            (
                "ALTER TABLE games ADD COLUMN winner BIGINT REFERENCES players",
                "games does not match None",
            ),
            (
                "ALTER TABLE erased_players ADD COLUMN name TEXT",
                r#"erased_players does not match Tombstone("player_id")"#,
            ),
            (
                "DROP TABLE next_tokens; CREATE TABLE next_tokens (player_id BIGINT)",
                r#"next_tokens does not match Cascade("player_id")"#,
            ),
        ] {
            assert_eq!(mismatches_after(change).await, [mismatch]);
        }
    }
}
