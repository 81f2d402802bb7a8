//! A round as it is shown, whether it is played in this tab or on the server.

use dots_protocol::EndReason;
use dots_rules::{Game, Grid, Level, Ply, Seat, Seats};

/// All that a screen shows of a round: the board, the players and the result.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// Tells one round from the next.
    pub id: u32,
    pub round: u32,
    pub game: Game,
    /// How many of the game's lines are certain. The rest are on their way to the server.
    pub confirmed: usize,
    pub players: Vec<Player>,
    pub viewer: Viewer,
    pub outcome: Option<Outcome>,
    /// Why nobody can move here just now.
    pub pause: Option<String>,
    pub classic: bool,
}

/// What a score card shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Player {
    pub name: String,
    pub computer: Option<Level>,
    /// Whether that computer only plays in place of the person named.
    pub stand_in: bool,
    pub offline: bool,
    pub free: bool,
    /// A few words under the name.
    pub tag: String,
}

/// Who sits at this screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Viewer {
    Seat(Seat),
    Everyone,
    Watcher,
}

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    pub winner: Option<Seat>,
    pub reason: EndReason,
}

impl Table {
    /// A position to look at, with nobody at the table.
    pub fn still(game: Game) -> Self {
        Self {
            id: 0,
            round: 0,
            confirmed: game.ply(),
            players: vec![Player::default(); game.seats().count()],
            game,
            viewer: Viewer::Watcher,
            outcome: None,
            pause: None,
            classic: false,
        }
    }

    /// An empty board, until there is a round to show.
    pub fn blank(why: String) -> Self {
        Self {
            pause: Some(why),
            ..Self::still(Game::new(Grid::square(3), Seats::TWO, Seat::FIRST))
        }
    }

    /// The seat to move, unless the round is over or paused.
    pub fn turn(&self) -> Option<Seat> {
        self.game
            .turn()
            .filter(|_| self.outcome.is_none() && self.pause.is_none())
    }

    /// Whether this is the reader's own seat.
    pub fn is_me(&self, seat: Seat) -> bool {
        self.viewer == Viewer::Seat(seat)
    }

    /// The reader's seat, if they have one.
    pub fn own_seat(&self) -> Option<Seat> {
        match self.viewer {
            Viewer::Seat(seat) => Some(seat),
            Viewer::Everyone | Viewer::Watcher => None,
        }
    }

    /// Whether someone at this screen draws that seat's lines.
    pub fn is_played_here(&self, seat: Seat) -> bool {
        (self.is_me(seat) || self.viewer == Viewer::Everyone)
            && self.player(seat).computer.is_none()
    }

    /// Whether someone at this screen may draw a line now.
    pub fn can_move(&self) -> bool {
        self.turn().is_some_and(|seat| self.is_played_here(seat))
    }

    /// Where a seat has finished, in a group.
    pub fn place(&self, seat: Seat) -> Option<usize> {
        (self.game.seats().is_group() && self.outcome.is_some()).then(|| self.game.place(seat))
    }

    /// Who is shown in a seat.
    pub fn player(&self, seat: Seat) -> &Player {
        &self.players[seat.index()]
    }

    /// Every line since the last one of whoever moves next at this screen. For a watcher, the
    /// latest turn.
    pub fn highlighted(&self) -> &[Ply] {
        let (plies, seats) = (self.game.plies(), self.game.seats());
        let Some(last) = plies.last() else { return &[] };
        let mut coming =
            std::iter::successors(last.next, |&seat| Some(seats.after(seat))).take(seats.count());
        let reader = match self.viewer {
            Viewer::Seat(seat) => Some(seat),
            _ => coming.find(|&seat| self.is_played_here(seat)),
        };
        let last_seen = match reader {
            Some(reader) => plies.iter().rposition(|ply| ply.seat == reader),
            None => plies.iter().rposition(|ply| ply.seat != last.seat),
        };
        &plies[last_seen.map_or(0, |seen| seen + 1)..]
    }
}
