//! A crowd of players, watchers and passers-by for a running server. `docs/load.md` is its manual.
//!
//! Everything runs on one thread, so all clients share one clock and one ledger of moves without locks.

mod client;
mod crowd;
mod dial;
mod ledger;
mod person;
mod plan;
mod report;
mod run;
mod tally;

use std::process::ExitCode;

use clap::Parser;
use plan::Plan;

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<ExitCode> {
    let plan = Plan::parse();
    let json = plan.json;
    let clients = tokio::task::LocalSet::new();
    let report = clients.run_until(run::run(plan)).await?;
    if json {
        println!("{}", serde_json::to_string_pretty(&report)?);
    } else {
        print!("{report}");
    }
    Ok(if report.faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
