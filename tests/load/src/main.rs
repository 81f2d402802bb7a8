//! A crowd of players, watchers and passers-by for a running server. `docs/load.md` is its manual.
//!
//! Everything runs on one thread, so all clients share one clock and one ledger of moves without
//! locks.

mod client;
mod crowd;
mod dial;
mod ledger;
mod person;
mod plan;
mod report;
mod run;
mod tally;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
use plan::Plan;

fn main() -> ExitCode {
    load(Plan::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

#[tokio::main(flavor = "current_thread")]
async fn load(plan: Plan) -> anyhow::Result<ExitCode> {
    let json = plan.json;
    let clients = tokio::task::LocalSet::new();
    let report = clients.run_until(run::run(plan)).await?;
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
