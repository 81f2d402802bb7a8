//! The command line.

use std::num::{NonZeroU32, NonZeroUsize};
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::{ArgGroup, Parser};
use dots_rules::{Grid, Level};
use tokio_tungstenite::tungstenite::http::Uri;

#[derive(Parser)]
#[command(version, about, group(ArgGroup::new("crowd").required(true).multiple(true)))]
pub struct Plan {
    /// Your server, as a browser reaches it, such as http://127.0.0.1:8080. Clients take several in
    /// turn
    #[arg(value_name = "URL", required = true)]
    pub urls: Vec<Uri>,

    /// Games between two friends, who ask for rematch after rematch
    #[arg(long, value_name = "N", default_value_t = 0, group = "crowd")]
    pub games: usize,
    /// Games against a computer, such as master=200; may be repeated
    #[arg(long, value_name = "LEVEL=N", value_parser = computer_games, group = "crowd")]
    pub computer: Vec<(Level, usize)>,
    /// Players who ask for a quick match, play it and ask again
    #[arg(long, value_name = "N", default_value_t = 0, group = "crowd")]
    pub seekers: usize,
    /// Entrants of one event, which starts once they are all in
    #[arg(long, value_name = "N", default_value_t = 0, group = "crowd")]
    pub entrants: usize,
    /// Watchers of the games between friends
    #[arg(long, value_name = "N", default_value_t = 0, requires = "games")]
    pub watchers: usize,
    /// How many of those games the watchers share [default: all]
    #[arg(long, value_name = "N", requires = "watchers")]
    pub watched: Option<NonZeroUsize>,
    /// Viewers of the lobby; the games between friends are then listed in it
    #[arg(long, value_name = "N", default_value_t = 0, group = "crowd")]
    pub lobby: usize,
    /// New rooms a second, by new players: half play one short game, half leave at once
    #[arg(long, value_name = "RATE", value_parser = period, group = "crowd")]
    pub churn: Option<Duration>,
    /// Sockets dropped and reopened a second, over the whole crowd
    #[arg(long, value_name = "RATE", value_parser = period)]
    pub reconnects: Option<Duration>,
    /// After each round, its players fetch the replay, their games and the leaderboard
    #[arg(long)]
    pub browse: bool,

    /// Moves a second in each game; `inf` moves as soon as it may
    #[arg(long = "rate", value_name = "RATE", value_parser = period_or_zero, default_value = "1")]
    pub pace: Duration,
    /// The board, in boxes
    #[arg(long, value_name = "COLSxROWS", default_value = "5x5")]
    pub board: Grid,
    /// Do not declare the players as bots, so that they meet people and enter the leaderboard
    #[arg(long)]
    pub as_people: bool,

    /// Sockets opened a second at the start
    #[arg(long, value_name = "RATE", value_parser = period_or_zero, default_value = "2000")]
    pub arrivals: Duration,
    /// Clients to a source address, where the server is on loopback
    #[arg(long, value_name = "N", default_value = "50")]
    pub per_address: NonZeroU32,
    /// How long to play unmeasured once everyone is in
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration, default_value = "3s")]
    pub warm_up: Duration,
    /// How long to measure
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration, default_value = "30s")]
    pub duration: Duration,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
}

impl Plan {
    /// The clients that stay for the whole run.
    pub fn sockets(&self) -> usize {
        let against_computers: usize = self.computer.iter().map(|(_, games)| games).sum();
        let at_the_event = self.entrants + usize::from(self.entrants > 0);
        2 * self.games
            + against_computers
            + at_the_event
            + self.seekers
            + self.watchers
            + self.lobby
    }
}

/// Reads a rate a second as the time from one event to the next.
fn period_or_zero(rate: &str) -> anyhow::Result<Duration> {
    let rate: f64 = rate.parse()?;
    ensure!(rate >= 0.001, "a rate is at least 0.001");
    Ok(Duration::from_secs_f64(rate.recip()))
}

fn period(rate: &str) -> anyhow::Result<Duration> {
    Some(period_or_zero(rate)?)
        .filter(|period| !period.is_zero())
        .context("this rate must be finite")
}

fn computer_games(text: &str) -> anyhow::Result<(Level, usize)> {
    let (level, games) = text
        .split_once('=')
        .context("expected LEVEL=N, such as master=200")?;
    Ok((
        serde_json::from_value(level.to_lowercase().into())?,
        games.parse()?,
    ))
}
