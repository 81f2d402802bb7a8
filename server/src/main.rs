use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};
use clap::{Parser, Subcommand};
use dots_and_boxes::{Server, Settings, admin, backup, logs, move_to_postgres, restore};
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
    /// Copy the database to a new file, even while the server runs
    Backup { file: PathBuf },
    /// Replace the database of a stopped server with a backup
    Restore { file: PathBuf },
    /// Copy all that a stopped server has in data_dir into the empty database at database_url
    MoveToPostgres,
    /// Moderate the running server, through its admin listener
    #[command(subcommand)]
    Admin(admin::Order),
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
    if alone { Builder::new_current_thread() } else { Builder::new_multi_thread() }.enable_all().build()
}

async fn run(command: ServerCommand, settings: Settings) -> anyhow::Result<()> {
    let report = match command {
        ServerCommand::Serve => return serve(settings).await,
        ServerCommand::Settings => settings.to_toml()?,
        ServerCommand::Health => admin::check_health(&settings).await?,
        ServerCommand::Admin(order) => admin::give(&settings, &order).await?,
        ServerCommand::MoveToPostgres => {
            let counts =
                move_to_postgres(&settings.data_dir, &settings.database_url.context("set database_url first")?).await?;
            counts.iter().map(|(table, rows)| format!("{rows:>10} rows of {table}\n")).collect()
        }
        ServerCommand::Backup { .. } | ServerCommand::Restore { .. } if settings.database_url.is_some() => {
            bail!("with database_url set, use PostgreSQL's own pg_dump and pg_restore")
        }
        ServerCommand::Backup { file } => {
            backup(&settings.data_dir, &file).await?;
            format!("Backed up to {}.", file.display())
        }
        ServerCommand::Restore { file } => match restore(&settings.data_dir, &file).await? {
            Some(aside) => format!("Restored. The database that it replaces is in {}.", aside.display()),
            None => "Restored.".into(),
        },
    };
    print(report.trim_end());
    Ok(())
}

/// Whether anyone is reading changes nothing.
fn print(text: &str) {
    writeln!(std::io::stdout(), "{text}").ok();
}

async fn serve(settings: Settings) -> anyhow::Result<()> {
    logs::start(&settings);
    let stop = stop_signal()?;
    let server = Server::bind(settings).await?;
    print(&server.banner());
    // A task like any other, so that it takes turns with them.
    Ok(tokio::spawn(server.run(stop)).await?)
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    // With this caught, a limit on the size of files fails a write instead of killing the process.
    drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { tokio::signal::ctrl_c().await.unwrap_or_default() })
}
