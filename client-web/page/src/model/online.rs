//! A room on the server as this page knows it, with the player's own lines shown before they are
//! confirmed.

use dots_protocol::{
    ClientMessage, Ended, Lineup, Move, Moved, Phase, Presence, Refusal, RoomView, ServerMessage,
    TimeControl,
};
use dots_rules::{Game, Line, Seat};

use super::Timers;

/// A room, from a snapshot and the messages since.
#[derive(Clone, Debug, PartialEq)]
pub struct OnlineRoom {
    /// The last snapshot, with the phase and result kept current. Its moves are in `game`.
    pub view: RoomView,
    /// The confirmed lines, then any that are still on their way.
    game: Game,
    confirmed: usize,
    pub presence: Presence,
    pub timers: Timers,
    pub(super) offers: Vec<Seat>,
    /// Outlasts a lost connection, which withdraws the offer on the server.
    pub wants_rematch: bool,
}

/// What the screen must do after a message.
#[derive(Debug, PartialEq)]
pub enum Effect {
    /// Send this to the server.
    Send(ClientMessage),
    /// Tell the player.
    Notify(RoomNews),
    /// A message was missed; only a fresh snapshot can mend that.
    Resync,
}

/// Something that a player must be told. A name is that of the person concerned.
#[derive(Debug, PartialEq)]
pub enum RoomNews {
    /// The player's own line did not count.
    LineWithdrawn,
    /// The same, because the server refused it.
    LineRefused(Refusal),
    /// The server refused something else.
    Refused(Refusal),
    /// Someone's offer of a rematch no longer stands.
    OfferWithdrawn(String),
    /// The player no longer has a seat.
    SeatLost,
    /// Someone has left a group, and a computer has their seat.
    SeatGivenUp(String),
    /// Someone has taken over a computer's seat.
    SeatTaken(String),
    /// A computer has begun to play for someone.
    StandInBegan(String),
    /// That person is back.
    StandInEnded(String),
}

impl OnlineRoom {
    /// `now_ms` is when the message came or, if the server's clocks are paused, when they will run
    /// again.
    pub fn new(view: RoomView, now_ms: f64) -> Option<Self> {
        let game = view.game()?;
        let timers = Timers {
            clock: view.clock.clone(),
            countdown: view.countdown,
            since_ms: now_ms,
        };
        let (presence, offers) = (Presence::default(), Vec::new());
        Some(Self {
            confirmed: game.ply(),
            game,
            view,
            presence,
            timers,
            offers,
            wants_rematch: false,
        })
    }

    /// Shows the line at once, and returns the message that asks for it.
    pub fn draw(&mut self, line: Line) -> Option<ClientMessage> {
        if self.view.phase != Phase::Playing
            || self.game.turn() != Some(self.view.seat?)
            || self.has_stand_in()
        {
            return None;
        }
        let ply = self.game.ply();
        self.game.play(line).ok()?;
        Some(ClientMessage::Move(Move {
            round: self.view.round,
            ply,
            line: line.number().into(),
        }))
    }

    /// Notes the wish, and returns the message that asks for it.
    pub fn offer_rematch(&mut self) -> ClientMessage {
        self.wants_rematch = true;
        ClientMessage::Rematch {
            round: Some(self.view.round),
        }
    }

    /// The round, with the player's own unconfirmed lines.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Whether a line of the player's awaits the server's answer.
    pub fn has_line_in_flight(&self) -> bool {
        self.game.ply() > self.confirmed
    }

    /// Between friends, the player to move if their clock has yet to start.
    pub fn unstarted_clock(&self) -> Option<Seat> {
        let is_stopped = self
            .timers
            .clock
            .as_ref()
            .is_some_and(|clock| clock.running.is_none());
        let is_between_friends =
            !self.view.rated && self.view.event.is_none() && self.view.phase == Phase::Playing;
        let mover = self
            .game
            .turn()
            .filter(|_| is_stopped && is_between_friends && !self.has_line_in_flight())?;
        self.player(mover)
            .filter(|player| player.computer.is_none())
            .map(|_| mover)
    }

    /// The room's clock, or none if it is untimed.
    pub fn time_control(&self) -> Option<TimeControl> {
        self.view.clock.as_ref().map(|clock| TimeControl {
            base_ms: clock.base_ms,
            increment_ms: clock.increment_ms,
        })
    }

    /// Takes in a message. `now_ms` is as for [`OnlineRoom::new`].
    pub fn apply(&mut self, message: ServerMessage, now_ms: f64) -> Vec<Effect> {
        match message {
            ServerMessage::Room(view) => return self.resume(*view, now_ms),
            ServerMessage::Moved(moved) => return Vec::from_iter(self.confirm(moved)),
            ServerMessage::Error(refusal) => return vec![self.refused(refusal)],
            ServerMessage::Ended(ended) => self.end(ended),
            ServerMessage::Offers { rematch } => return Vec::from_iter(self.take_offers(rematch)),
            ServerMessage::Allowed(allowed) => self.view.allowed = allowed,
            ServerMessage::Presence(presence) => self.presence = presence,
            ServerMessage::Timers { clock, countdown } => {
                self.timers = Timers {
                    clock,
                    countdown,
                    since_ms: now_ms,
                }
            }
            ServerMessage::Players { players } if players.len() == self.view.players.len() => {
                self.view.players = players;
            }
            _ => {}
        }
        Vec::new()
    }

    /// Takes a snapshot as the truth, and asks again for whatever the gap may have swallowed.
    fn resume(&mut self, view: RoomView, now_ms: f64) -> Vec<Effect> {
        let Some(fresh) = Self::new(view, now_ms) else {
            return vec![Effect::Resync];
        };
        let mut effects = Vec::from_iter(fresh.changes_since(self).map(Effect::Notify));
        let old = std::mem::replace(self, fresh);
        self.presence = old.presence;
        let same_round = old.view.round == self.view.round;

        for (index, own) in old.game.plies().iter().enumerate().skip(old.confirmed) {
            if same_round && self.game.plies().get(index) == Some(own) {
                continue;
            }
            let is_next = same_round && index == self.game.ply();
            let retry = if is_next { self.draw(own.line) } else { None };
            let Some(retry) = retry else {
                effects.push(Effect::Notify(RoomNews::LineWithdrawn));
                break;
            };
            effects.push(Effect::Send(retry));
        }
        if same_round
            && old.wants_rematch
            && self.view.seat.is_some()
            && self.view.phase == Phase::Ended
        {
            effects.push(Effect::Send(self.offer_rematch()));
        }
        effects
    }

    fn confirm(&mut self, moved: Moved) -> Option<Effect> {
        if moved.round != self.view.round || moved.ply > self.confirmed {
            return Some(Effect::Resync);
        }
        if moved.ply < self.confirmed {
            return None;
        }
        let mut overtaken = false;
        if self
            .game
            .plies()
            .get(moved.ply)
            .is_none_or(|own| own.line.number() != moved.line)
        {
            overtaken = self.withdraw();
            if self.game.play_number(moved.line.into()).is_err() {
                return Some(Effect::Resync);
            }
        }
        self.confirmed += 1;
        overtaken.then_some(Effect::Notify(RoomNews::LineWithdrawn))
    }

    fn end(&mut self, ended: Ended) {
        self.withdraw();
        // A stand-in's win is not its person's.
        if let Some(winner) = ended.winner
            && self.player(winner).is_some_and(|player| !player.stand_in)
            && let Some(won) = self.view.series.get_mut(winner.index())
        {
            *won += 1;
        }
        let lineup = Lineup {
            players: self.view.players.iter().flatten().cloned().collect(),
            seat: self.view.seat,
        };
        self.view.played_by = self.is_group().then_some(lineup);
        self.view.phase = Phase::Ended;
        self.view.result = Some(ended);
    }

    fn take_offers(&mut self, offers: Vec<Seat>) -> Option<Effect> {
        let challenger = self.challenger().map(|player| player.name.clone());
        let had_offered = self.has_offered();
        self.offers = offers;
        // The server may learn only now that an earlier socket has gone, and withdraw the offer for
        // it.
        if self.wants_rematch && had_offered && !self.has_offered() {
            return Some(Effect::Send(self.offer_rematch()));
        }
        let gone = challenger.filter(|_| self.challenger().is_none())?;
        Some(Effect::Notify(RoomNews::OfferWithdrawn(gone)))
    }

    /// Whether the server holds the reader's own offer of a rematch.
    fn has_offered(&self) -> bool {
        self.view
            .seat
            .is_some_and(|seat| self.wants_rematch_at(seat))
    }

    /// Whether the player in this seat has asked for a rematch.
    pub fn wants_rematch_at(&self, seat: Seat) -> bool {
        self.offers.contains(&seat)
    }

    fn refused(&mut self, refusal: Refusal) -> Effect {
        if !self.has_offered() {
            self.wants_rematch = false;
        }
        Effect::Notify(if self.withdraw() {
            RoomNews::LineRefused(refusal)
        } else {
            RoomNews::Refused(refusal)
        })
    }

    /// Takes back the lines that are not confirmed, and returns whether there were any.
    fn withdraw(&mut self) -> bool {
        let any = self.has_line_in_flight();
        if any {
            self.game = self.game.rewound(self.confirmed);
        }
        any
    }

    /// The reader's seat in the round on the board. After its end, that need not be the seat that
    /// they hold now.
    pub fn seat_in_round(&self) -> Option<Seat> {
        self.view
            .played_by
            .as_ref()
            .map_or(self.view.seat, |lineup| lineup.seat)
    }

    /// How many of the game's lines the server has accepted.
    pub fn confirmed(&self) -> usize {
        self.confirmed
    }
}
