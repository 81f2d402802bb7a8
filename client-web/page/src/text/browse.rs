//! Live games, the leaderboard, replays and a player's own page.

use dots_protocol::{EventListing, Listing, Lobby, Replay};

use super::{counted, isolated};

pub const LOADING: &str = "Loading…";
pub const NO_GAMES: &str =
    "Nobody is playing a public game just now. This page will show the next one as it starts.";
pub const START_ONE: &str = "Play a game";

pub const NO_LEADERS: &str = "Nobody is here yet.";
pub const LEADERBOARD_HINT: &str =
    "Glicko-2 ratings from quick matches. It takes 10 rated games to be listed.";
pub const COLUMNS: [&str; 4] = ["#", "Player", "Rating", "Games"];

pub const IN_PROGRESS: &str = "In progress";
pub const NONE_IN_PROGRESS: &str = "No game is waiting for you.";
pub const EVENTS: &str = "Events";
pub const HISTORY: &str = "History";
pub const NO_HISTORY: &str = "Your finished online games will be listed here.";
pub const OLDER: &str = "Older games";
pub const YOUR_DATA: &str = "Your data";
pub const BACKUP_HINT: &str = "There is no account: this browser is your key. The private link carries you to another device, and is your backup.";
pub const NOT_KEPT: &str = "This browser blocks storage, so it may forget you when you leave the page. Save your private link to come back.";
pub const OPEN_LINK: &str = "Open a private link";
pub const FORMER: &str = "Go back to the previous player";
pub const SHOW_LINK: &str = "Show private link";
pub const REVOKE: &str = "Revoke this link";
pub const REVOKE_HINT: &str = "Revoking signs out every other device, and gives you a new link.";
pub const REVOKED: &str = "The old link no longer works.";
pub const ERASE: &str = "Erase my data";
pub const ERASE_QUESTION: &str = "Erase your data?";
pub const ERASE_WARNING: &str = "Your name, rating and history are deleted for good, and you resign any game in progress. Your opponents keep their replays, without your name.";
pub const ERASE_YES: &str = "Erase for good";
pub const FAILED: &str = "That did not get through. Please try again.";
pub const EARLIER: &str = "Earlier players";
pub const EARLIER_HINT: &str = "Anyone who uses this browser can continue as these players.";
pub const NAMELESS: &str = "Earlier player";
pub const REFUSED: &str = "signed out";
pub const FORGET: &str = "Forget this player";
pub const FORGET_QUESTION: &str = "Forget this player?";
pub const FORGET_YES: &str = "Forget";

pub const NO_GAME: &str = "There is no finished game at this address.";
pub const STEPS: [&str; 4] = ["To the start", "Previous line", "Next line", "To the end"];
pub const POSITION: &str = "Position";
pub const EXPORT: &str = "Export";
pub const SHARE_REPLAY: &str = "Share";
pub const REPLAY_LINK: &str = "Replay link";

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
