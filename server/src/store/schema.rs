//! Bringing a database up to the present format.

use anyhow::ensure;

use super::postgres;
use super::sql::{Connection, sql};

/// Each script takes the schema from one format to the next. Nodes are upgraded one at a time, so a script may only
/// add what the release before it can do without.
const MIGRATIONS: &[&str] = &[include_str!("schema.sql")];

/// Zero for a database that we have never written.
pub(super) async fn format(db: &mut Connection) -> anyhow::Result<usize> {
    let ask =
        if db.is_shared() { sql!("SELECT COALESCE(MAX(number), 0) FROM format") } else { sql!("PRAGMA user_version") };
    let (found, known) = (db.rows::<(i64,)>(ask).await?[0].0 as usize, MIGRATIONS.len());
    ensure!(found <= known, "the database is from a newer release (format {found}; this one reads up to {known})");
    Ok(found)
}

/// All of it or none. Of several nodes that start together, one does it while the others wait.
pub(super) async fn migrate(db: &mut Connection) -> anyhow::Result<()> {
    db.script(if db.is_shared() { postgres::BEGIN_UNHURRIED } else { "BEGIN" }.into()).await?;
    let found = format(db).await?;
    for (number, script) in (1..).zip(MIGRATIONS).skip(found) {
        let script = match db.is_shared() {
            true => format!("{}; INSERT INTO format VALUES ({number})", postgres::translate(script)),
            false => format!("{script}; PRAGMA user_version = {number}"),
        };
        db.script(script).await?;
    }
    Ok(db.script("COMMIT".into()).await?)
}
