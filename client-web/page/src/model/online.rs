//! A room on the server as this page knows it, with the player's own lines shown before they are
//! confirmed.

use dots_protocol::{
    ClientMessage, Lineup, Move, Moved, Phase, Presence, Refusal, RoomView, ServerMessage,
    TimeControl,
};
use dots_rules::{Game, Line, Seat};

use super::{Outcome, Player, Table, Timers, Viewer};
use crate::text;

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
    /// Outlasts a lost link, which withdraws the offer on the server.
    pub wants_rematch: bool,
}

/// What the screen must do after a message.
#[derive(Debug, PartialEq)]
pub enum Effect {
    Send(ClientMessage),
    Notify(String),
    /// A message was missed; only a fresh snapshot can mend that.
    Resync,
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

    pub fn offer_rematch(&mut self) -> ClientMessage {
        self.wants_rematch = true;
        ClientMessage::Rematch {
            round: Some(self.view.round),
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn has_line_in_flight(&self) -> bool {
        self.game.ply() > self.confirmed
    }

    /// Whether the server paired the players, and one of them has drawn no line yet.
    pub fn is_abortable(&self) -> bool {
        let is_paired = self.view.rated || self.view.event.is_some();
        is_paired && self.view.phase == Phase::Playing && self.confirmed < 2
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

    pub fn time_control(&self) -> Option<TimeControl> {
        self.view.clock.as_ref().map(|clock| TimeControl {
            base_ms: clock.base_ms,
            increment_ms: clock.increment_ms,
        })
    }

    pub fn apply(&mut self, message: ServerMessage, now_ms: f64) -> Vec<Effect> {
        match message {
            ServerMessage::Room(view) => return self.resume(*view, now_ms),
            ServerMessage::Moved(moved) => return Vec::from_iter(self.confirm(moved)),
            ServerMessage::Error(refusal) => return vec![self.refused(&refusal)],
            ServerMessage::Ended(ended) => {
                self.withdraw();
                let winner = ended
                    .winner
                    .filter(|&seat| self.player(seat).is_some_and(|player| !player.stand_in));
                if let Some(won) =
                    winner.and_then(|winner| self.view.series.get_mut(winner.index()))
                {
                    *won += 1;
                }
                let players = self.view.players.iter().flatten().cloned().collect();
                self.view.played_by = self.is_group().then_some(Lineup {
                    players,
                    seat: self.view.seat,
                });
                (self.view.phase, self.view.result) = (Phase::Ended, Some(ended));
            }
            ServerMessage::Offers { rematch } => {
                let challenger = self.challenger().map(|player| player.name.clone());
                let own =
                    |offers: &[Seat]| self.view.seat.is_some_and(|seat| offers.contains(&seat));
                // The server may learn only now that an earlier socket has gone, and withdraw the
                // offer for it.
                let was_withdrawn = self.wants_rematch && own(&self.offers) && !own(&rematch);
                self.offers = rematch;
                if was_withdrawn {
                    return vec![Effect::Send(self.offer_rematch())];
                }
                let gone = challenger.filter(|_| self.challenger().is_none());
                return Vec::from_iter(
                    gone.map(|name| Effect::Notify(text::offer_withdrawn(&name))),
                );
            }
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
            let Some(retry) = (same_round && index == self.game.ply())
                .then(|| self.draw(own.line))
                .flatten()
            else {
                effects.push(Effect::Notify(text::line_withdrawn().into()));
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
        overtaken.then(|| Effect::Notify(text::line_withdrawn().into()))
    }

    fn refused(&mut self, refusal: &Refusal) -> Effect {
        self.wants_rematch &= self
            .view
            .seat
            .is_some_and(|seat| self.offers.contains(&seat));
        let cause = text::refusal(refusal);
        Effect::Notify(if self.withdraw() {
            text::line_withdrawn_because(&cause)
        } else {
            cause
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

    /// A seat's score card. After a round it shows who finished that round, whoever sits there now.
    fn card(&self, seat: Seat, is_connected: bool) -> Player {
        let (seated, is_me) = (self.player(seat), self.seat_in_round() == Some(seat));
        let shown = self
            .view
            .played_by
            .as_ref()
            .map_or(seated, |lineup| lineup.players.get(seat.index()));
        let mut card = Player::of(shown, is_me);
        if shown.map(|player| &player.name) == seated.map(|player| &player.name) {
            let plays = seated.is_some_and(|player| !player.stand_in);
            card.offline = plays
                && if is_connected {
                    self.is_offline(seat)
                } else {
                    is_me
                };
            if self.is_group() && self.offers.contains(&seat) {
                card.tag = text::ready_tag().into();
            }
        }
        card
    }

    /// `trouble` says what is wrong with this page's own link. Then nothing is known of anyone
    /// else's.
    pub fn table(&self, trouble: Option<String>) -> Table {
        Table {
            id: self.view.round,
            round: self.view.round,
            game: self.game.clone(),
            confirmed: self.confirmed,
            players: self
                .game
                .seats()
                .iter()
                .map(|seat| self.card(seat, trouble.is_none()))
                .collect(),
            viewer: self.seat_in_round().map_or(Viewer::Watcher, Viewer::Seat),
            outcome: self.view.result.as_ref().map(|ended| Outcome {
                winner: ended.winner,
                reason: ended.reason,
            }),
            pause: trouble.or_else(|| {
                (self.view.phase == Phase::Waiting)
                    .then(|| text::waiting_for_players(self.free_seats()))
            }),
            classic: false,
        }
    }
}
