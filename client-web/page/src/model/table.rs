//! A round as it is shown, whether it is played in this tab or on the server.

use dots_ai::study::Voice;
use dots_protocol::{EndReason, PlayerView};
use dots_rules::{Game, Grid, Ply, Seat, Seats};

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
    pub computer: bool,
    pub offline: bool,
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
        let Some(view) = view else { return Self { name: crate::text::FREE_SEAT.into(), ..Self::default() } };
        Self {
            name: view.name.clone(),
            computer: view.computer.is_some(),
            offline: false,
            tag: crate::text::tag(view, is_me),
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
        Self { pause: Some(why), ..Self::still(Game::new(Grid::square(5), Seats::TWO, Seat::FIRST)) }
    }

    pub fn turn(&self) -> Option<Seat> {
        self.game.turn().filter(|_| self.outcome.is_none() && self.pause.is_none())
    }

    pub fn is_me(&self, seat: Seat) -> bool {
        self.viewer == Viewer::Seat(seat)
    }

    pub fn can_move(&self) -> bool {
        self.turn().is_some_and(|seat| self.is_me(seat) || self.viewer == Viewer::Everyone)
    }

    pub fn player(&self, seat: Seat) -> &Player {
        &self.players[seat.index()]
    }

    /// How a review speaks of the two players.
    pub fn voice(&self) -> Voice {
        let names = [0, 1].map(|index| crate::text::isolated(&self.players[index].name));
        Voice { names, you: self.game.seats().iter().find(|&seat| self.is_me(seat)) }
    }

    /// The opponent's latest lines, the whole turn's worth, until the viewer draws one.
    pub fn highlighted(&self) -> &[Ply] {
        let plies = self.game.plies();
        let Some(last) = plies.last() else { return &[] };
        let own = self.is_me(last.seat) || self.viewer == Viewer::Everyone && last.next == Some(last.seat);
        let turn_began = plies.iter().rposition(|ply| ply.seat != last.seat).map_or(0, |before| before + 1);
        if own { &[] } else { &plies[turn_began..] }
    }
}
