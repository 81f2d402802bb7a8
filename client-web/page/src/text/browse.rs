//! Live games, the leaderboard, replays and a player's own page.

use dots_protocol::{EventListing, Listing, Lobby, Replay};

use super::{counted, isolated};

pub fn loading() -> &'static str {
    "Loading…"
}
pub fn no_games() -> &'static str {
    "Nobody is playing a public game just now. This page will show the next one as it starts."
}
pub fn start_one() -> &'static str {
    "Play a game"
}

pub fn no_leaders() -> &'static str {
    "Nobody is here yet."
}
pub fn leaderboard_hint() -> &'static str {
    "Glicko-2 ratings from quick matches. It takes 10 rated games to be listed."
}
pub fn leaderboard_columns() -> [&'static str; 4] {
    ["#", "Player", "Rating", "Games"]
}

pub fn in_progress() -> &'static str {
    "In progress"
}
pub fn none_in_progress() -> &'static str {
    "No game is waiting for you."
}
pub fn events() -> &'static str {
    "Events"
}
pub fn history() -> &'static str {
    "History"
}
pub fn no_history() -> &'static str {
    "Your finished online games will be listed here."
}
pub fn older() -> &'static str {
    "Older games"
}
pub fn your_data() -> &'static str {
    "Your data"
}
pub fn backup_hint() -> &'static str {
    "There is no account: this browser is your key. The private link carries you to another device, and is your backup."
}
pub fn not_kept() -> &'static str {
    "This browser blocks storage, so it may forget you when you leave the page. Save your private link to come back."
}
pub fn open_link() -> &'static str {
    "Open a private link"
}
pub fn former() -> &'static str {
    "Go back to the previous player"
}
pub fn show_link() -> &'static str {
    "Show private link"
}
pub fn revoke() -> &'static str {
    "Revoke this link"
}
pub fn revoke_hint() -> &'static str {
    "Revoking signs out every other device, and gives you a new link."
}
pub fn revoked() -> &'static str {
    "The old link no longer works."
}
pub fn erase() -> &'static str {
    "Erase my data"
}
pub fn erase_question() -> &'static str {
    "Erase your data?"
}
pub fn erase_warning() -> &'static str {
    "Your name, rating and history are deleted for good, and you resign any game in progress. Your opponents keep their replays, without your name."
}
pub fn erase_yes() -> &'static str {
    "Erase for good"
}
pub fn failed() -> &'static str {
    "That did not get through. Please try again."
}
pub fn earlier() -> &'static str {
    "Earlier players"
}
pub fn earlier_hint() -> &'static str {
    "Anyone who uses this browser can continue as these players."
}
pub fn nameless() -> &'static str {
    "Earlier player"
}
pub fn refused() -> &'static str {
    "signed out"
}
pub fn forget() -> &'static str {
    "Forget this player"
}
pub fn forget_question() -> &'static str {
    "Forget this player?"
}
pub fn forget_yes() -> &'static str {
    "Forget"
}

pub fn no_game() -> &'static str {
    "There is no finished game at this address."
}
pub fn to_start() -> &'static str {
    "To the start"
}
pub fn previous_line() -> &'static str {
    "Previous line"
}
pub fn next_line() -> &'static str {
    "Next line"
}
pub fn to_end() -> &'static str {
    "To the end"
}
pub fn position() -> &'static str {
    "Position"
}
pub fn export() -> &'static str {
    "Export"
}
pub fn share_replay() -> &'static str {
    "Share"
}
pub fn replay_link() -> &'static str {
    "Replay link"
}

/// `now` is the earlier player that the browser has gone back to.
pub fn erased(now: Option<&String>) -> String {
    let player = now.map_or("a new player".into(), |name| isolated(name));
    format!("Your data is erased. You are now {player}.")
}

pub fn forget_warning(name: &str) -> String {
    format!(
        "Only a private link will then lead back to {}. Their games stay on the server.",
        isolated(name)
    )
}

pub fn activity(lobby: &Lobby) -> String {
    format!(
        "{} · {} online",
        counted(lobby.playing as u32, "game", "games"),
        lobby.sockets
    )
}

pub fn state(listing: &Listing, featured: bool) -> String {
    let terms = if listing.over {
        "Finished".into()
    } else {
        super::terms(listing.game.grid, listing.clock)
    };
    if featured {
        format!("Featured game · {terms}")
    } else {
        terms
    }
}

pub fn progress(ply: usize, of: usize) -> String {
    format!("Line {ply} of {of}")
}

pub fn own_rating(rating: &str, provisional: bool) -> String {
    format!(
        "Rating {rating}{}",
        if provisional {
            ", provisional until 10 rated games"
        } else {
            ""
        }
    )
}

pub fn versus(names: &[&str]) -> String {
    names
        .iter()
        .map(|name| isolated(name))
        .collect::<Vec<_>>()
        .join(" vs ")
}

pub fn whose_turn(listing: &Listing, yours: bool) -> &'static str {
    match listing.seat {
        _ if listing.players.contains(&None) => "Waiting for a player",
        None => "You are watching",
        Some(_) if yours => "Your turn",
        Some(_) => "Their turn",
    }
}

/// How a finished round went for the reader. What a stand-in achieved is not theirs.
pub fn verdict(replay: &Replay) -> String {
    let stood_in = replay
        .seat
        .and_then(|seat| replay.players.get(seat.index()))
        .is_some_and(|player| player.stand_in);
    let result = if let Some(seat) = replay.seat.filter(|_| replay.game.seats.is_group())
        && let Ok(game) = replay.game.clone().try_into()
    {
        format!("Came {}", super::placing(&game, seat))
    } else {
        let result = replay.winner.map_or("Tied", |winner| {
            if Some(winner) == replay.seat {
                "Won"
            } else {
                "Lost"
            }
        });
        format!("{result}{}", replay.reason.manner())
    };
    if stood_in {
        format!("Stand-in {}", result.to_ascii_lowercase())
    } else {
        result
    }
}

pub fn own_event(
    &EventListing {
        organiser, over, ..
    }: &EventListing,
) -> String {
    format!(
        "{} · {}",
        if organiser { "Organiser" } else { "Player" },
        if over { "finished" } else { "open" }
    )
}

#[cfg(test)]
mod tests {
    use dots_protocol::{EndReason, GameId, PlayerView};
    use dots_rules::{Grid, Record, Seat, Seats};

    use super::*;

    #[test]
    fn a_stand_ins_win_is_not_the_readers() {
        let replay = |seat| Replay {
            id: GameId(1),
            ended_at: 0,
            game: Record {
                grid: Grid::square(1),
                seats: Seats::TWO,
                first: Seat::FIRST,
                moves: vec![0, 1, 2, 3],
            },
            players: vec![
                PlayerView::default(),
                PlayerView {
                    stand_in: true,
                    ..PlayerView::default()
                },
            ],
            clock: None,
            winner: Some(Seat::SECOND),
            reason: EndReason::Complete,
            seat: Some(seat),
        };
        assert_eq!(
            [Seat::FIRST, Seat::SECOND].map(|seat| verdict(&replay(seat))),
            ["Lost", "Stand-in won"]
        );
    }
}
