//! A round as it is shown, whether it is played in this tab or on the server.

use dots_protocol::{EndReason, PlayerView};
use dots_rules::{Game, Grid, Level, Ply, Seat, Seats};

use crate::text::Voice;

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    pub winner: Option<Seat>,
    pub reason: EndReason,
}

impl Player {
    pub fn of(view: Option<&PlayerView>, is_me: bool) -> Self {
        let Some(view) = view else {
            return Self {
                name: crate::text::free_seat().into(),
                free: true,
                ..Self::default()
            };
        };
        Self {
            name: crate::text::name_of(view).into(),
            computer: view.computer,
            stand_in: view.stand_in,
            tag: crate::text::tag(view, is_me),
            ..Self::default()
        }
    }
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
            ..Self::still(Game::new(Grid::square(5), Seats::TWO, Seat::FIRST))
        }
    }

    pub fn turn(&self) -> Option<Seat> {
        self.game
            .turn()
            .filter(|_| self.outcome.is_none() && self.pause.is_none())
    }

    pub fn is_me(&self, seat: Seat) -> bool {
        self.viewer == Viewer::Seat(seat)
    }

    /// Whether someone at this screen draws that seat's lines.
    pub fn is_played_here(&self, seat: Seat) -> bool {
        (self.is_me(seat) || self.viewer == Viewer::Everyone)
            && self.player(seat).computer.is_none()
    }

    pub fn can_move(&self) -> bool {
        self.turn().is_some_and(|seat| self.is_played_here(seat))
    }

    /// Where a seat has finished, in a group.
    pub fn place(&self, seat: Seat) -> Option<usize> {
        (self.game.seats().is_group() && self.outcome.is_some()).then(|| self.game.place(seat))
    }

    pub fn player(&self, seat: Seat) -> &Player {
        &self.players[seat.index()]
    }

    /// How a review speaks of the two players.
    pub fn voice(&self) -> Voice {
        let names = [0, 1].map(|index| self.players[index].name.clone());
        Voice {
            names,
            you: self.game.seats().iter().find(|&seat| self.is_me(seat)),
        }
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
        let seen = plies
            .iter()
            .rposition(|ply| reader.map_or(ply.seat != last.seat, |reader| ply.seat == reader));
        &plies[seen.map_or(0, |seen| seen + 1)..]
    }
}
