//! A wait for a stranger. It goes on from screen to screen.

use dots_protocol::{ClientMessage, Phase, Reason, Refusal, RoomCode, Seek, ServerMessage};

use super::{Channel, Connection};
use crate::platform::Timer;
use crate::platform::prelude::*;
use crate::text;

/// After this long with no opponent, a computer is offered.
const OFFER_COMPUTER_MS: u32 = 6000;
/// How long a cancellation waits for the server's answer.
const CANCEL_MS: u32 = 3000;

/// The tab's seek, if it has one.
#[derive(Clone, Copy)]
pub struct Seeking {
    /// Up while the server holds the seek.
    pub channel: Channel,
    /// The game that is sought.
    pub wanted: Signal<Option<Seek>>,
    /// Whether the wait has been long enough to offer a computer.
    pub is_long: Signal<bool>,
    /// Why it ended without a game. It stays on screen until dismissed, so that the board does not
    /// move.
    pub ended: Signal<Option<String>>,
    timer: Timer,
    is_cancelling: Signal<bool>,
    /// Whether the player has chosen another game, so that the end of the seek needs no words.
    has_sat_down: Signal<bool>,
}

/// The room that a seek leads to.
pub enum Found {
    /// A game against a new opponent.
    Match(RoomCode),
    /// A timed game that the player must finish first.
    Unfinished(RoomCode),
}

impl Seeking {
    /// Starts with no seek.
    pub fn new(connection: &'static Connection) -> Self {
        Self {
            channel: Channel::new(connection),
            wanted: create_signal(None),
            is_long: create_signal(false),
            ended: create_signal(None),
            timer: Timer::new(),
            is_cancelling: create_signal(false),
            has_sat_down: create_signal(false),
        }
    }

    /// Seeks a game, in place of any other.
    pub fn start(self, seek: Seek, on_found: impl Fn(Found) + 'static) {
        self.stop();
        self.wanted.set(Some(seek));
        self.timer
            .set(OFFER_COMPUTER_MS, move || self.is_long.set(true));
        let requests = move || {
            if self.is_cancelling.get() {
                return Vec::new();
            }
            // A seek has no answer until it ends, so the pong shows that it was taken.
            vec![ClientMessage::Seek(seek), ClientMessage::Ping {}]
        };
        self.channel.ask(requests, move |message| {
            if let Some(found) = self.receive(message) {
                on_found(found);
            }
        });
    }

    /// Asks the server, since a game may already have been found; then that stands.
    pub fn cancel(self) {
        self.channel.send(&ClientMessage::CancelSeek {});
        if self.channel.is_up() {
            self.is_cancelling.set(true);
            self.timer.set(CANCEL_MS, move || self.stop());
        } else {
            self.stop();
        }
    }

    /// Takes the seek off the screen.
    pub fn stop(self) {
        self.channel.close();
        self.timer.cancel();
        self.wanted.set(None);
        self.is_cancelling.set(false);
        self.has_sat_down.set(false);
        self.is_long.set(false);
        self.ended.set(None);
    }

    fn receive(self, message: ServerMessage) -> Option<Found> {
        match message {
            ServerMessage::Room(room) if room.seat.is_some() && room.phase != Phase::Ended => {
                if room.rated {
                    self.stop();
                    return Some(Found::Match(room.code));
                }
                self.has_sat_down.set(true);
            }
            ServerMessage::Error(Refusal {
                room: Some(code), ..
            }) => {
                self.stop();
                return Some(Found::Unfinished(code));
            }
            // These are about what the screen follows.
            ServerMessage::Error(Refusal {
                code: Reason::NoRoom | Reason::NoEvent,
                ..
            }) => {}
            ServerMessage::SeekEnded {} | ServerMessage::Error(_) if self.is_cancelling.get() => {
                self.stop();
            }
            ServerMessage::SeekEnded {} if self.has_sat_down.get() => self.stop(),
            ServerMessage::SeekEnded {} => self.end(text::seek_ended().into()),
            ServerMessage::Error(refusal) => self.end(text::refusal(&refusal)),
            _ => {}
        }
        None
    }

    fn end(self, why: String) {
        self.channel.close();
        self.ended.set(Some(why));
    }
}
