mod signals;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use clap::{Parser, Subcommand};
use dots_and_boxes::{
    Server, Settings, admin, backup, check_folder, check_postgres, logs, move_to_postgres, restore,
};
use tokio::runtime::{Builder, Runtime};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    /// A TOML settings file; DOTS_* variables override it [default: dots.toml, if there is one]
    #[arg(long, value_name = "FILE", global = true)]
    config: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Server(ServerCommand),
    #[command(flatten)]
    Engine(dots_engine::Command),
}

#[derive(Subcommand)]
enum ServerCommand {
    /// Serve the game to browsers and bots
    Serve,
    /// Print the settings in effect
    Settings,
    /// Succeed if the server is running and can save
    Health,
    /// Look through the database for damage, even while the server runs
    Check,
    /// Copy the database to a new file, even while the server runs
    Backup { file: PathBuf },
    /// Replace the database of a stopped server with a backup
    Restore { file: PathBuf },
    /// Copy all that a stopped server has in data_dir into the empty database at database_url
    MoveToPostgres,
    /// Moderate the running server, through its admin listener
    #[command(subcommand)]
    Admin(admin::Command),
}

fn main() -> ExitCode {
    let Cli { config, command } = Cli::parse();
    let outcome = match command {
        Command::Server(command) => {
            Settings::load(config.as_deref()).and_then(|settings| {
                let runtime = runtime()?;
                let outcome = runtime.block_on(run(command, settings));
                // Taking thousands of tasks apart would only lengthen a restart.
                std::mem::forget(runtime);
                outcome
            })
        }
        Command::Engine(command) => command.run(),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// On one core, threads that share out tasks only cost time.
fn runtime() -> std::io::Result<Runtime> {
    let alone = std::thread::available_parallelism().is_ok_and(|cores| cores.get() == 1);
    if alone {
        Builder::new_current_thread()
    } else {
        Builder::new_multi_thread()
    }
    .enable_all()
    .build()
}

async fn run(command: ServerCommand, settings: Settings) -> anyhow::Result<()> {
    let report = match command {
        ServerCommand::Serve => return serve(settings).await,
        ServerCommand::Settings => settings.to_toml()?,
        ServerCommand::Health => admin::check_health(&settings).await?,
        ServerCommand::Admin(command) => admin::send(&settings, &command).await?,
        ServerCommand::Check => {
            let findings = match &settings.database_url {
                Some(url) => check_postgres(url).await?,
                None => check_folder(&settings.data_dir).await?,
            };
            ensure!(
                !findings.has_damage(),
                "the database has damaged rows\n{}",
                findings.to_string().trim_end()
            );
            format!("No damage was found.\n{findings}")
        }
        ServerCommand::MoveToPostgres => {
            let counts = move_to_postgres(
                &settings.data_dir,
                &settings.database_url.context("set database_url first")?,
            )
            .await?;
            counts
                .iter()
                .map(|(table, rows)| format!("{rows:>10} rows of {table}\n"))
                .collect()
        }
        ServerCommand::Backup { .. } | ServerCommand::Restore { .. }
            if settings.database_url.is_some() =>
        {
            bail!("with database_url set, use PostgreSQL's own pg_dump and pg_restore")
        }
        ServerCommand::Backup { file } => {
            let findings = unless_stopped(backup(&settings.data_dir, &file)).await?;
            format!("Backed up to {}.\n{findings}", file.display())
        }
        ServerCommand::Restore { file } => unless_stopped(restore(&settings.data_dir, &file))
            .await?
            .to_string(),
    };
    print(report.trim_end());
    Ok(())
}

/// A signal to stop drops the work, which then removes its unfinished files.
async fn unless_stopped<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let stop = signals::stop()?;
    tokio::select! {
        outcome = work => outcome,
        () = stop => bail!("interrupted; nothing has changed"),
    }
}

/// Whether anyone is reading changes nothing.
fn print(text: &str) {
    writeln!(std::io::stdout(), "{text}").ok();
}

async fn serve(settings: Settings) -> anyhow::Result<()> {
    logs::start(&settings);
    let mut stop = Box::pin(signals::stop()?);
    // A start can wait for long, as when a dump holds up a migration.
    let server = tokio::select! {
        server = Server::bind(settings) => server?,
        () = &mut stop => return Ok(()),
    };
    print(&server.banner());
    // A task like any other, so that it takes turns with them.
    Ok(tokio::spawn(server.run(stop)).await?)
}
