//! Live games, the leaderboard, replays and a player's own page.

use dots_protocol::{EventListing, Listing, Lobby, Replay};
use dots_rules::Game;
use dots_text::browse;
pub use dots_text::browse::*;

use super::round::shares_place;
use super::{facts, terms};

/// The headings of the leaderboard.
pub fn leaderboard_columns() -> [&'static str; 4] {
    [
        browse::place_column(),
        browse::player_column(),
        browse::rating_column(),
        browse::games_column(),
    ]
}

/// That the reader's data is erased. `now` is the earlier player that the browser has gone back to.
pub fn erased(now: Option<&String>) -> String {
    match now {
        Some(name) => browse::erased_now_earlier(name),
        None => browse::erased_now_new().into(),
    }
}

/// How busy the site is.
pub fn activity(lobby: &Lobby) -> String {
    browse::games_and_people(lobby.playing, lobby.sockets)
}

/// The line under a live game's board.
pub fn state(listing: &Listing, featured: bool) -> String {
    let state = if listing.over {
        browse::finished().into()
    } else {
        terms(listing.game.grid, listing.clock)
    };
    if featured {
        browse::featured(&state)
    } else {
        state
    }
}

/// Such as "Ann vs Bob".
pub fn versus(names: &[&str]) -> String {
    dots_text::versus(names.iter().copied())
}

/// What one of the reader's unfinished games is waiting for.
pub fn whose_turn(listing: &Listing, yours: bool) -> &'static str {
    match listing.seat {
        _ if listing.players.contains(&None) => browse::waiting_for_player(),
        None => browse::you_watch(),
        Some(_) if yours => browse::your_turn(),
        Some(_) => browse::their_turn(),
    }
}

/// How a finished round went for the reader. What a stand-in achieved is not theirs.
pub fn verdict(replay: &Replay) -> String {
    let own = replay
        .seat
        .and_then(|seat| replay.players.get(seat.index()));
    let stand_in = own.is_some_and(|player| player.stand_in);
    if replay.game.seats.is_group()
        && let Some(seat) = replay.seat
        && let Ok(game) = Game::try_from(replay.game.clone())
    {
        let shared = shares_place(&game, seat);
        return browse::came(stand_in, game.place(seat), shared, game.seats().count());
    }
    match replay.winner {
        None => browse::tied(stand_in),
        winner if winner == replay.seat => browse::won(stand_in, replay.reason.into()),
        Some(_) => browse::lost(stand_in, replay.reason.into()),
    }
}

/// The reader's part in an event, and whether it is over.
pub fn own_event(event: &EventListing) -> String {
    let role = if event.organiser {
        browse::organiser()
    } else {
        browse::entrant()
    };
    let state = if event.over {
        browse::event_finished()
    } else {
        browse::event_open()
    };
    facts(&[role, state])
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
