//! Copying the database out of the data folder, and back in.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use sqlx::{ConnectOptions, Connection, query, query_scalar};
use tempfile::NamedTempFile;

use super::file::{self, FILE_NAME};

/// Safe beside a running server. The file appears only once it is whole.
pub async fn backup(folder: &Path, to: &Path) -> anyhow::Result<()> {
    ensure!(!to.exists(), "{} already exists", to.display());
    let to = std::path::absolute(to)?;
    copy(&folder.join(FILE_NAME), to.parent().context("that is no file's name")?).await?.persist_noclobber(&to)?;
    Ok(())
}

/// Returns where the database that was in the folder has been put aside, if there was one.
pub async fn restore(folder: &Path, from: &Path) -> anyhow::Result<Option<PathBuf>> {
    let _sole_user = file::claim(folder).with_context(|| format!("cannot use the data folder {}", folder.display()))?;
    let copy = copy(from, folder).await?;

    let present = ["", "-wal", "-shm"].map(|suffix| format!("{FILE_NAME}{suffix}"));
    let present: Vec<_> = present.into_iter().filter(|name| folder.join(name).exists()).collect();
    let mut aside = None;
    if !present.is_empty() {
        let aside = aside.insert(tempfile::Builder::new().prefix("replaced-").tempdir_in(folder)?.keep());
        present.iter().try_for_each(|name| fs::rename(folder.join(name), aside.join(name)))?;
    }
    copy.persist(folder.join(FILE_NAME))?;

    // Root may be restoring for the service's own user.
    #[cfg(unix)]
    for name in [FILE_NAME, file::LOCK_NAME] {
        use std::os::unix::fs::{MetadataExt, chown};
        chown(folder.join(name), Some(folder.metadata()?.uid()), None)?;
    }
    Ok(aside)
}

/// One moment of a database, checked and on disk, in a file that only its owner can read.
async fn copy(database: &Path, folder: &Path) -> anyhow::Result<NamedTempFile> {
    let copy = NamedTempFile::new_in(folder).with_context(|| format!("cannot write in {}", folder.display()))?;
    let fill = async {
        let mut source = file::options(database).read_only(true).connect().await?;
        let ours: bool = query_scalar("SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'room_progress')")
            .fetch_one(&mut source)
            .await?;
        ensure!(file::format(&mut source).await? > 0 && ours, "it is not a Dots and Boxes database");
        query("VACUUM INTO $1").bind(copy.path().to_str()).execute(&mut source).await?;
        source.close().await?;

        let mut copied = file::options(copy.path()).read_only(true).connect().await?;
        let verdict: String = query_scalar("PRAGMA integrity_check(1)").fetch_one(&mut copied).await?;
        ensure!(verdict == "ok", "it is damaged: {verdict}");
        copied.close().await?;
        Ok(copy.as_file().sync_all()?)
    };
    fill.await.with_context(|| format!("cannot copy {}", database.display()))?;
    Ok(copy)
}
