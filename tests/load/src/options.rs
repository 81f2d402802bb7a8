//! The command line.

use std::num::{NonZeroU32, NonZeroUsize};
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::{ArgGroup, Parser};
use dots_rules::{Grid, Level};
use humantime::parse_duration;
use tokio_tungstenite::tungstenite::http::Uri;

// The rates on the command line are stored as the interval between two events.
#[derive(Parser)]
#[command(version, about, group(ArgGroup::new("crowd").required(true).multiple(true)))]
pub struct Options {
    /// Your server's address, such as http://127.0.0.1:8080. With several, the clients are spread
    /// over them
    #[arg(value_name = "URL", required = true)]
    pub urls: Vec<Uri>,

    /// Games between two friends, who keep asking for rematches
    #[arg(long, value_name = "N", default_value_t = 0, group = "crowd")]
    pub games: usize,
    /// Games against a computer, such as master=200; may be repeated
    #[arg(long, value_name = "LEVEL=N", value_parser = parse_computer_games, group = "crowd")]
    pub computer: Vec<(Level, usize)>,
    /// Players who ask for a quick match, play it and ask again
    #[arg(long, value_name = "N", default_value_t = 0, group = "crowd")]
    pub seekers: usize,
    /// Entrants of one event, which starts once they have all joined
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
    #[arg(long = "churn", value_name = "RATE", value_parser = parse_finite_rate, group = "crowd")]
    pub churn_interval: Option<Duration>,
    /// Sockets dropped and reopened a second, over the whole crowd
    #[arg(long = "reconnects", value_name = "RATE", value_parser = parse_finite_rate)]
    pub reconnect_interval: Option<Duration>,
    /// After each round, its players fetch the replay, their games and the leaderboard
    #[arg(long)]
    pub browse: bool,

    /// Moves a second in each game; with `inf`, each move is sent as soon as possible
    #[arg(long = "rate", value_name = "RATE", default_value = "1")]
    #[arg(value_parser = parse_rate)]
    pub move_interval: Duration,
    /// The board, in boxes
    #[arg(long, value_name = "COLSxROWS", default_value = "5x5")]
    pub board: Grid,
    /// Do not declare the players as bots, so that they can be paired with people and enter the
    /// leaderboard
    #[arg(long)]
    pub as_people: bool,

    /// Sockets opened a second at the start
    #[arg(long = "arrivals", value_name = "RATE", default_value = "2000")]
    #[arg(value_parser = parse_rate)]
    pub arrival_interval: Duration,
    /// How many clients share each source address, if the server is on loopback
    #[arg(long, value_name = "N", default_value = "50")]
    pub per_address: NonZeroU32,
    /// How long to play before measuring, once every client has connected
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "3s")]
    pub warm_up: Duration,
    /// How long to measure
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "30s")]
    pub duration: Duration,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
}

impl Options {
    /// The number of clients that stay for the whole run.
    pub fn sockets(&self) -> usize {
        let against_computers: usize = self.computer.iter().map(|(_, games)| games).sum();
        let organisers = usize::from(self.entrants > 0);
        let in_the_event = self.entrants + organisers;
        2 * self.games
            + against_computers
            + in_the_event
            + self.seekers
            + self.watchers
            + self.lobby
    }
}

/// Parses a number of events a second, and returns the time between two events. `inf` gives zero.
fn parse_rate(rate: &str) -> anyhow::Result<Duration> {
    let rate: f64 = rate.parse()?;
    ensure!(rate >= 0.001, "a rate is at least 0.001");
    Ok(Duration::from_secs_f64(rate.recip()))
}

fn parse_finite_rate(rate: &str) -> anyhow::Result<Duration> {
    let interval = parse_rate(rate)?;
    ensure!(!interval.is_zero(), "this rate must be finite");
    Ok(interval)
}

fn parse_computer_games(text: &str) -> anyhow::Result<(Level, usize)> {
    let (level, games) = text
        .split_once('=')
        .context("expected LEVEL=N, such as master=200")?;
    let level = serde_json::from_value(level.to_lowercase().into())?;
    Ok((level, games.parse()?))
}
