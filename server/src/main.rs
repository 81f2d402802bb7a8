//! The `dots-and-boxes` binary: its command line, and what each subcommand calls.

mod signals;

use std::io::Write;
use std::path::{Path, PathBuf};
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
        Command::Server(command) => load_settings_and_run(command, config.as_deref()),
        Command::Engine(command) => command.run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn load_settings_and_run(command: ServerCommand, config: Option<&Path>) -> anyhow::Result<()> {
    let settings = Settings::load(config)?;
    let runtime = build_runtime()?;
    let outcome = runtime.block_on(run(command, settings));
    // The process is about to exit. Dropping thousands of tasks first would only slow a restart.
    std::mem::forget(runtime);
    outcome
}

fn build_runtime() -> std::io::Result<Runtime> {
    let has_one_core = std::thread::available_parallelism().is_ok_and(|cores| cores.get() == 1);
    // On one core, the multi-threaded scheduler only adds overhead.
    let mut builder = if has_one_core {
        Builder::new_current_thread()
    } else {
        Builder::new_multi_thread()
    };
    builder.enable_all().build()
}

async fn run(command: ServerCommand, settings: Settings) -> anyhow::Result<()> {
    let output = match command {
        ServerCommand::Serve => return serve(settings).await,
        ServerCommand::Settings => settings.to_toml()?,
        ServerCommand::Health => admin::check_health(&settings).await?,
        ServerCommand::Admin(command) => admin::send(&settings, &command).await?,
        ServerCommand::Check => check(&settings).await?,
        ServerCommand::MoveToPostgres => transfer(&settings).await?,
        ServerCommand::Backup { .. } | ServerCommand::Restore { .. }
            if settings.database_url.is_some() =>
        {
            bail!("with database_url set, use PostgreSQL's own pg_dump and pg_restore")
        }
        ServerCommand::Backup { file } => {
            let report = unless_interrupted(backup(&settings.data_dir, &file)).await?;
            format!("Backed up to {}.\n{report}", file.display())
        }
        ServerCommand::Restore { file } => {
            let report = unless_interrupted(restore(&settings.data_dir, &file)).await?;
            report.to_string()
        }
    };
    print(output.trim_end());
    Ok(())
}

async fn check(settings: &Settings) -> anyhow::Result<String> {
    let report = match &settings.database_url {
        Some(url) => check_postgres(url).await?,
        None => check_folder(&settings.data_dir).await?,
    };
    ensure!(
        !report.has_damage(),
        "the database has damaged rows\n{}",
        report.to_string().trim_end()
    );
    Ok(format!("No damage was found.\n{report}"))
}

async fn transfer(settings: &Settings) -> anyhow::Result<String> {
    let url = settings
        .database_url
        .as_ref()
        .context("set database_url first")?;
    let counts = move_to_postgres(&settings.data_dir, url).await?;
    let line = |(table, rows)| format!("{rows:>10} rows of {table}\n");
    Ok(counts.into_iter().map(line).collect())
}

/// Runs `work` until it finishes or a stop signal arrives. Dropping it removes its temporary files.
async fn unless_interrupted<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let stop = signals::stop()?;
    tokio::select! {
        outcome = work => outcome,
        () = stop => bail!("interrupted; nothing has changed"),
    }
}

/// Like `println!`, but does not panic if stdout has been closed.
fn print(text: &str) {
    writeln!(std::io::stdout(), "{text}").ok();
}

async fn serve(settings: Settings) -> anyhow::Result<()> {
    logs::start(&settings);
    let mut stop = Box::pin(signals::stop()?);
    // Starting can take a long time, as when a dump delays a migration, so it can be stopped too.
    let server = tokio::select! {
        server = Server::bind(settings) => server?,
        () = &mut stop => return Ok(()),
    };
    print(&server.banner());
    // Spawned, so that the scheduler treats it like any other task.
    Ok(tokio::spawn(server.run(stop)).await?)
}
