//! Copying the database out of the data folder, and back in.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::NamedTempFile;

use super::schema;
use super::sql::sql;
use super::sqlite::{self, FILE_NAME};

/// Safe beside a running server. The file appears only once it is whole.
pub async fn backup(folder: &Path, to: &Path) -> anyhow::Result<()> {
    ensure!(!to.exists(), "{} already exists", to.display());
    let to = std::path::absolute(to)?;
    let beside = to.parent().context("that is no file's name")?;
    copy(&folder.join(FILE_NAME), beside).await?.persist_noclobber(&to)?;
    Ok(sync_names(beside)?)
}

/// Returns where the database that was in the folder has been put aside, if there was one.
pub async fn restore(folder: &Path, from: &Path) -> anyhow::Result<Option<PathBuf>> {
    let _sole_user =
        sqlite::claim(folder).with_context(|| format!("cannot use the data folder {}", folder.display()))?;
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
    for name in [FILE_NAME, sqlite::LOCK_NAME] {
        use std::os::unix::fs::{MetadataExt, chown};
        chown(folder.join(name), Some(folder.metadata()?.uid()), None)?;
    }
    sync_names(folder)?;
    Ok(aside)
}

/// Makes a folder's renames outlast a power cut.
fn sync_names(folder: &Path) -> std::io::Result<()> {
    if cfg!(unix) { fs::File::open(folder)?.sync_all() } else { Ok(()) }
}

/// One moment of a database, checked and on disk, in a file that only its owner can read.
async fn copy(database: &Path, folder: &Path) -> anyhow::Result<NamedTempFile> {
    let copy = NamedTempFile::new_in(folder).with_context(|| format!("cannot write in {}", folder.display()))?;
    let fill = async {
        let mut source = sqlite::readers(database).connection().await?;
        let ours = source.rows::<(i64,)>(sql!("SELECT 1 FROM sqlite_schema WHERE name = 'room_progress'")).await?;
        ensure!(schema::format(&mut source).await? > 0 && !ours.is_empty(), "it is not a Dots and Boxes database");
        source.execute(sql!("VACUUM INTO $1", copy.path().to_str().context("the path is not UTF-8")?)).await?;

        let verdict: Vec<(String,)> = sqlite::readers(copy.path()).rows(sql!("PRAGMA integrity_check(1)")).await?;
        ensure!(verdict[0].0 == "ok", "it is damaged: {}", verdict[0].0);
        Ok(copy.as_file().sync_all()?)
    };
    fill.await.with_context(|| format!("cannot copy {}", database.display()))?;
    Ok(copy)
}
