//! A load generator: it simulates many users against a running server. `docs/load.md` is its
//! manual.
//!
//! [`run`] goes through the phases of a test. [`crowd`] creates the simulated users. Each [`user`]
//! decides what to send, and its [`client`] keeps it connected. [`history`] checks the server's
//! answers, [`stats`] collects the measurements, and [`report`] prints them.
//!
//! Everything runs on one thread, so all the clients share their state without locks.

mod client;
mod connector;
mod crowd;
mod history;
mod options;
mod report;
mod run;
mod stats;
mod user;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
use options::Options;

fn main() -> ExitCode {
    load(Options::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

#[tokio::main(flavor = "current_thread")]
async fn load(options: Options) -> anyhow::Result<ExitCode> {
    let json = options.json;
    let clients = tokio::task::LocalSet::new();
    let report = clients.run_until(run::run(options)).await?;
    let text = if json {
        serde_json::to_string_pretty(&report)?
    } else {
        report.to_string()
    };
    writeln!(std::io::stdout(), "{}", text.trim_end())?;
    Ok(if report.faults == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
