//! Which game an entrant is shown. The next pairing may come at once, but a result needs time to be
//! read.

use dots_protocol::RoomCode;

const RESULT_MS: f64 = 3500.0;

/// The game on an entrant's screen, and when it gives way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ShownGame {
    game: Option<RoomCode>,
    /// When that game, being over, gives way.
    until_ms: Option<f64>,
    /// The event may still name a game that has been seen to end.
    finished: Option<RoomCode>,
}

impl ShownGame {
    /// Its room, or none between games.
    pub fn game(self) -> Option<RoomCode> {
        self.game
    }

    /// `paired` is the event's word, and `is_over` the word of the game shown. Either may come
    /// first.
    pub fn advance(self, paired: Option<RoomCode>, is_over: bool, now_ms: f64) -> Self {
        let finished = if is_over { self.game } else { self.finished };
        let next = paired.filter(|&code| Some(code) != finished);
        let until_ms = self.until_ms.unwrap_or(now_ms + RESULT_MS);
        if self.game.is_some() && self.game != next && now_ms < until_ms {
            Self {
                until_ms: Some(until_ms),
                finished,
                ..self
            }
        } else {
            Self {
                game: next,
                until_ms: None,
                finished,
            }
        }
    }
}
