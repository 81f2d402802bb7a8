//! A wait for a stranger. It goes on beside whatever is played meanwhile.

use dots_protocol::{ClientMessage, Phase, Reason, Seek, ServerMessage};
use sycamore::prelude::*;

use super::{Link, Stored, Timer};

/// After this long alone, a computer is offered.
const LONELY_MS: u32 = 6000;

#[derive(Clone, Copy)]
pub struct Seeking {
    pub link: Link,
    pub wanted: Signal<Option<Seek>>,
    pub lonely: Signal<bool>,
    loneliness: Timer,
    cancelling: Signal<bool>,
}

pub enum SeekNews {
    Paired(String),
    Ended,
    Refused(String),
}

impl Seeking {
    pub fn new(token: Stored<Option<String>>) -> Self {
        let (wanted, lonely, cancelling) = (create_signal(None), create_signal(false), create_signal(false));
        Self { link: Link::new(token), wanted, lonely, loneliness: Timer::new(), cancelling }
    }

    pub fn start(self, seek: Seek, on_news: impl Fn(SeekNews) + 'static) {
        self.stop();
        self.wanted.set(Some(seek));
        self.loneliness.set(LONELY_MS, move || self.lonely.set(true));
        // A seek has no answer until it ends, so the ping proves the link.
        self.link.open(
            move || vec![ClientMessage::Seek(seek), ClientMessage::Ping {}],
            move |message| {
                let news = match message {
                    ServerMessage::Room(room) if room.phase == Phase::Playing => {
                        Some(SeekNews::Paired(room.code.to_string()))
                    }
                    ServerMessage::SeekEnded {} => (!self.cancelling.get()).then_some(SeekNews::Ended),
                    ServerMessage::Error(refusal) if refusal.code != Reason::Stale => {
                        Some(SeekNews::Refused(crate::text::refusal(&refusal)))
                    }
                    _ => return,
                };
                self.stop();
                news.into_iter().for_each(&on_news);
            },
        );
    }

    /// Asks the server, since a game may already have been found; then that stands.
    pub fn cancel(self) {
        if !self.link.is_up() {
            return self.stop();
        }
        self.cancelling.set(true);
        self.link.send(&ClientMessage::CancelSeek {});
        self.loneliness.set(LONELY_MS / 2, move || self.stop());
    }

    pub fn stop(self) {
        self.link.close();
        self.loneliness.cancel();
        self.cancelling.set(false);
        self.lonely.set(false);
        self.wanted.set(None);
    }
}
