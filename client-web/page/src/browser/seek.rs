//! A wait for a stranger. It goes on beside whatever is played meanwhile.

use dots_protocol::{ClientMessage, Refusal, RoomCode, Seek, ServerMessage};
use sycamore::prelude::*;

use super::{Link, Stored, Timer};
use crate::model::Identity;
use crate::text;

/// After this long alone, a computer is offered.
const LONELY_MS: u32 = 6000;

#[derive(Clone, Copy)]
pub struct Seeking {
    pub link: Link,
    pub wanted: Signal<Option<Seek>>,
    pub lonely: Signal<bool>,
    /// Why it ended without a game. It stays on screen until dismissed, so that the board does not
    /// move.
    pub ended: Signal<Option<String>>,
    timer: Timer,
    cancelling: Signal<bool>,
}

impl Seeking {
    pub fn new(identity: Stored<Identity>) -> Self {
        Self {
            link: Link::new(identity),
            wanted: create_signal(None),
            ended: create_signal(None),
            lonely: create_signal(false),
            timer: Timer::new(),
            cancelling: create_signal(false),
        }
    }

    /// `on_room` is given the player's game, and whether it is a new one or one that they must
    /// finish first.
    pub fn start(self, seek: Seek, on_room: impl Fn(RoomCode, bool) + 'static) {
        self.stop();
        self.wanted.set(Some(seek));
        self.timer.set(LONELY_MS, move || self.lonely.set(true));
        // A seek has no answer until it ends, so the ping proves the link.
        let requests = move || {
            if self.cancelling.get() {
                Vec::new()
            } else {
                vec![ClientMessage::Seek(seek), ClientMessage::Ping {}]
            }
        };
        self.link.open(requests, move |message| match message {
            ServerMessage::Room(room) => {
                self.stop();
                on_room(room.code, true);
            }
            ServerMessage::Error(Refusal {
                room: Some(code), ..
            }) => {
                self.stop();
                on_room(code, false);
            }
            ServerMessage::SeekEnded {} if self.cancelling.get() => self.stop(),
            ServerMessage::SeekEnded {} => self.end(text::seek_ended().into()),
            ServerMessage::Error(refusal) => self.end(text::refusal(&refusal)),
            _ => {}
        });
    }

    /// Asks the server, since a game may already have been found; then that stands.
    pub fn cancel(self) {
        if !self.link.is_up() {
            return self.stop();
        }
        self.cancelling.set(true);
        self.link.send(&ClientMessage::CancelSeek {});
        self.timer.set(LONELY_MS / 2, move || self.stop());
    }

    fn end(self, why: String) {
        self.link.close();
        self.ended.set(Some(why));
    }

    pub fn stop(self) {
        self.link.close();
        self.timer.cancel();
        self.wanted.set(None);
        self.cancelling.set(false);
        self.lonely.set(false);
        self.ended.set(None);
    }
}
