//! Runs the engine's commands without building the server:
//!
//! ```sh
//! cargo run --release -p dots-engine --example driver -- engine
//! ```

use clap::Parser;

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: dots_engine::Command,
}

fn main() -> anyhow::Result<()> {
    Arguments::parse().command.run()
}
