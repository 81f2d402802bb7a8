//! Turns each kind of game into a [`Table`], with its players named.

use dots_protocol::{EndReason, Listing, Phase, PlayerView};
use dots_rules::{Game, Record, Seat, Seats};

use crate::model::{LocalGame, Mode, OnlineRoom, Outcome, Player, Study, Table, Viewer};
use crate::text::{self, Voice};

/// The round on the home screen.
pub fn of_local(local: &LocalGame) -> Table {
    let (mode, game) = (local.mode, local.game());
    let player = |seat| Player {
        name: text::local_name(mode, seat).into(),
        computer: mode.computer_in(seat),
        tag: text::local_tag(mode, seat).into(),
        ..Player::default()
    };
    Table {
        id: local.seed,
        round: local.round(),
        game: game.clone(),
        confirmed: game.ply(),
        players: game.seats().iter().map(player).collect(),
        viewer: mode.lone_person().map_or(Viewer::Everyone, Viewer::Seat),
        outcome: played_out(game),
        pause: None,
        classic: mode == Mode::Classic,
    }
}

/// A room's round. `trouble` says what is wrong with this page's own connection. Then nothing is
/// known of anyone else's.
pub fn of_room(room: &OnlineRoom, trouble: Option<String>) -> Table {
    let (view, game) = (&room.view, room.game());
    let is_connected = trouble.is_none();
    let waiting =
        (view.phase == Phase::Waiting).then(|| text::waiting_for_players(room.free_seats()));
    let player = |seat| room_player(room, seat, is_connected);
    Table {
        id: view.round,
        round: view.round,
        game: game.clone(),
        confirmed: room.confirmed(),
        players: game.seats().iter().map(player).collect(),
        viewer: room.seat_in_round().map_or(Viewer::Watcher, Viewer::Seat),
        outcome: view.result.as_ref().map(|ended| Outcome {
            winner: ended.winner,
            reason: ended.reason,
        }),
        pause: trouble.or(waiting),
        classic: false,
    }
}

/// The position that is shown of a game under study.
pub fn of_study(study: &Study) -> Table {
    let game = study.position();
    let player = |seat: Seat| {
        let colour = text::local_name(Mode::TwoPlayers, seat);
        Player {
            name: study.names[seat.index()]
                .as_deref()
                .unwrap_or(colour)
                .into(),
            ..Player::default()
        }
    };
    Table {
        outcome: played_out(&game),
        players: Seats::TWO.iter().map(player).collect(),
        viewer: study.you.map_or(Viewer::Watcher, Viewer::Seat),
        ..Table::still(game)
    }
}

/// A record, with nobody playing. One that breaks the rules shows as an empty board.
pub fn of_record<'a>(
    record: &Record,
    players: impl Iterator<Item = Option<&'a PlayerView>>,
    own: Option<Seat>,
) -> Table {
    let game = Game::try_from(record.clone())
        .unwrap_or_else(|_| Game::new(record.grid, record.seats, Seat::FIRST));
    let mut table = Table::still(game);
    for (seat, player) in record.seats.iter().zip(players) {
        table.players[seat.index()] = online_player(player, own == Some(seat));
    }
    table
}

/// A room in a list.
pub fn of_listing(listing: &Listing) -> Table {
    let players = listing.players.iter().map(Option::as_ref);
    of_record(&listing.game, players, listing.seat)
}

/// A table's round, to be reviewed.
pub fn to_study(table: &Table) -> Study {
    let name = |seat| Some(text::study::player_name(table.player(seat)));
    Study::of(table, [name(Seat::FIRST), name(Seat::SECOND)])
}

/// How a review speaks of the two players.
pub fn voice(table: &Table) -> Voice {
    let name = |seat| table.player(seat).name.clone();
    Voice {
        names: [name(Seat::FIRST), name(Seat::SECOND)],
        you: table.own_seat(),
    }
}

/// The result of a game whose board is full.
fn played_out(game: &Game) -> Option<Outcome> {
    game.board().is_full().then(|| Outcome {
        winner: game.leader(),
        reason: EndReason::Complete,
    })
}

/// After a round this is who finished it, whoever sits there now.
fn room_player(room: &OnlineRoom, seat: Seat, is_connected: bool) -> Player {
    let seated = room.player(seat);
    let shown = match &room.view.played_by {
        Some(lineup) => lineup.players.get(seat.index()),
        None => seated,
    };
    let is_me = room.seat_in_round() == Some(seat);
    let mut player = online_player(shown, is_me);
    let Some(seated) = seated else {
        return player;
    };
    if shown.is_some_and(|shown| shown.name == seated.name) {
        let is_offline = if is_connected {
            room.is_offline(seat)
        } else {
            is_me
        };
        player.offline = is_offline && !seated.stand_in;
        if room.is_group() && room.wants_rematch_at(seat) {
            player.tag = text::ready_tag().into();
        }
    }
    player
}

/// Someone that the server has described, or a free seat.
fn online_player(view: Option<&PlayerView>, is_me: bool) -> Player {
    let Some(view) = view else {
        return Player {
            name: text::free_seat().into(),
            free: true,
            ..Player::default()
        };
    };
    Player {
        name: text::name_of(view).into(),
        computer: view.computer,
        stand_in: view.stand_in,
        tag: text::tag(view, is_me),
        ..Player::default()
    }
}
