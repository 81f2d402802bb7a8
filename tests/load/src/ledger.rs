//! What was really played in each room, against which all that the server says is checked.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::rc::{Rc, Weak};
use std::time::Duration;

use dots_protocol::{EndReason, Ended, Move, Moved, RoomCode, RoomView};
use dots_rules::{Board, Game, Line};
use tokio::time::Instant;

/// A watcher who is further behind than this goes unchecked until it catches up.
const ROUNDS_KEPT: usize = 8;

/// A moment in a room: a round, and the number of lines drawn in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub round: u32,
    pub ply: usize,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("moves were lost: expected round {} at ply {}, got round {} at ply {}", .expected.round, .expected.ply, .got.round, .got.ply)]
    Lost { expected: Position, got: Position },
    #[error("ply {} of round {} is not what was played", .0.ply, .0.round)]
    Altered(Position),
    #[error("round {0} has the wrong result")]
    WrongResult(u32),
    #[error("the room was lost")]
    RoomLost,
    #[error("the player's identity was lost")]
    IdentityLost,
    #[error("the server sent an unreadable message")]
    Unreadable,
}

/// When a line set out: when one of ours sent it, or when it became another's turn.
#[derive(Clone, Copy)]
pub enum Departure {
    Ours(Instant),
    Theirs(Instant),
}

struct Round {
    number: u32,
    /// With the line that is sent but not yet announced, if there is one.
    game: Game,
    /// By ply. None for a line that was first seen in a snapshot.
    departures: Vec<Option<Departure>>,
    last_change: Instant,
}

/// One room's recent rounds, shared by all our clients in it.
#[derive(Default)]
pub struct Ledger {
    rounds: VecDeque<Round>,
    /// The furthest that any client has been told.
    announced: Position,
    /// Where in each interval between moves this room moves, as a fraction.
    phase: f64,
}

#[derive(Default)]
pub struct Ledgers {
    by_room: HashMap<RoomCode, Weak<RefCell<Ledger>>>,
    last_phase: f64,
}

impl Ledgers {
    pub fn of(&mut self, code: RoomCode) -> Rc<RefCell<Ledger>> {
        self.by_room
            .get(&code)
            .and_then(Weak::upgrade)
            .unwrap_or_else(|| {
                if self.by_room.len() == self.by_room.capacity() {
                    self.by_room.retain(|_, ledger| ledger.strong_count() > 0);
                }
                // Steps of the golden ratio spread any number of rooms evenly.
                self.last_phase = (self.last_phase + 5_f64.sqrt().midpoint(1.0)).fract();
                let ledger = Rc::new(RefCell::new(Ledger {
                    phase: self.last_phase,
                    ..Ledger::default()
                }));
                self.by_room.insert(code, Rc::downgrade(&ledger));
                ledger
            })
    }
}

impl Ledger {
    pub fn announced(&self) -> Position {
        self.announced
    }

    /// The position after the last line that was sent or announced.
    pub fn head(&self) -> Position {
        self.rounds
            .back()
            .map_or_else(Position::default, |round| Position {
                round: round.number,
                ply: round.game.ply(),
            })
    }

    /// This room's next moment to move, on a beat that has been kept since `epoch`.
    pub fn next_beat(&self, epoch: Instant, pace: Duration, now: Instant) -> Instant {
        if pace.is_zero() {
            return now;
        }
        let beats = ((now - epoch).div_duration_f64(pace) - self.phase).floor() + 1.0;
        epoch + pace.mul_f64(beats + self.phase)
    }

    /// Picks the move to send at a position: the same one again, if the first try went unanswered.
    pub fn choose(&mut self, at: Position, now: Instant) -> Option<Move> {
        let round = self.round(at.round)?;
        if round.game.ply() == at.ply {
            round.game.play(plausible_line(round.game.board())?).ok()?;
            round.departures.push(None);
        }
        *round.departures.get_mut(at.ply)? = Some(Departure::Ours(now));
        round.last_change = now;
        Some(Move {
            round: at.round,
            ply: at.ply,
            line: round.game.plies()[at.ply].line.number().into(),
        })
    }

    /// Checks an announced move, and says when it set out.
    pub fn moved(&mut self, moved: Moved, now: Instant) -> Result<Option<Departure>, Fault> {
        let at = Position {
            round: moved.round,
            ply: moved.ply,
        };
        self.announced = self.announced.max(Position {
            ply: at.ply + 1,
            ..at
        });
        let Some(round) = self.round(at.round) else {
            return Ok(None);
        };
        if round.game.ply() == at.ply {
            round
                .game
                .play_number(moved.line.into())
                .map_err(|_| Fault::Altered(at))?;
            round
                .departures
                .push(Some(Departure::Theirs(std::mem::replace(
                    &mut round.last_change,
                    now,
                ))));
        }
        match round.game.plies().get(at.ply) {
            Some(ply)
                if (ply.line.number(), ply.seat, ply.next)
                    == (moved.line, moved.seat, moved.next) =>
            {
                Ok(round.departures[at.ply])
            }
            _ => Err(Fault::Altered(at)),
        }
    }

    /// Checks a snapshot, which must reach as far as `expected`, and returns its position.
    pub fn snapshot(
        &mut self,
        room: &RoomView,
        expected: Position,
        now: Instant,
    ) -> Result<Position, Fault> {
        let got = Position {
            round: room.round,
            ply: room.moves.len(),
        };
        if got < expected {
            return Err(Fault::Lost { expected, got });
        }
        let game = room.game().ok_or(Fault::Altered(got))?;
        self.announced = self.announced.max(got);
        if got.round > self.head().round {
            if self.rounds.len() == ROUNDS_KEPT {
                self.rounds.pop_front();
            }
            self.rounds.push_back(Round {
                number: got.round,
                game,
                departures: vec![None; got.ply],
                last_change: now,
            });
        } else if let Some(round) = self.round(got.round) {
            if let Some(ply) = round
                .game
                .plies()
                .iter()
                .zip(game.plies())
                .position(|(ours, theirs)| ours != theirs)
            {
                return Err(Fault::Altered(Position { ply, ..got }));
            }
            if got.ply > round.game.ply() {
                round.departures.resize(got.ply, None);
                (round.game, round.last_change) = (game, now);
            }
        }
        Ok(got)
    }

    /// Checks the result that a client at `heard` was told.
    pub fn ended(&mut self, ended: &Ended, heard: Position) -> Result<(), Fault> {
        let Some(Round { game, .. }) = self.round(ended.round) else {
            return Ok(());
        };
        let played_out = game.turn().is_none() && heard.ply == game.ply();
        let agrees = played_out && ended.scores == game.scores() && ended.winner == game.leader();
        if agrees || ended.reason != EndReason::Complete {
            Ok(())
        } else {
            Err(Fault::WrongResult(ended.round))
        }
    }

    fn round(&mut self, number: u32) -> Option<&mut Round> {
        self.rounds.iter_mut().rfind(|round| round.number == number)
    }
}

/// Takes a box, or else gives none away, so that computers face the positions that people give
/// them.
fn plausible_line(board: &Board) -> Option<Line> {
    let gives_a_box = |line| {
        board
            .grid()
            .cells_beside(line)
            .any(|cell| board.sides_drawn(cell) == 2)
    };
    board.open_lines().min_by_key(|&line| {
        (
            !board.closes_a_box(line),
            gives_a_box(line),
            fastrand::u16(..),
        )
    })
}

#[cfg(test)]
mod tests {
    use dots_rules::Seat;
    use serde_json::json;

    use super::*;

    fn room(moves: &[u8]) -> RoomView {
        let room = json!({
            "code": "K7M2QX", "cols": 1, "rows": 1, "round": 1, "first": 0, "moves": moves, "phase": "playing",
            "players": [null, null], "series": [0, 0], "host": false, "listed": false, "rated": false, "vacancy": false,
        });
        serde_json::from_value(room).unwrap()
    }

    fn at(ply: usize) -> Position {
        Position { round: 1, ply }
    }

    fn ledger(moves: &[u8]) -> Ledger {
        let mut ledger = Ledger::default();
        ledger
            .snapshot(&room(moves), Position::default(), Instant::now())
            .unwrap();
        ledger
    }

    #[test]
    fn a_snapshot_may_add_lines_but_not_lose_or_change_one() {
        let check = |moves| ledger(&[0, 1]).snapshot(&room(moves), at(2), Instant::now());
        assert_eq!(check(&[0, 1, 2]), Ok(at(3)));
        assert_eq!(
            check(&[0]),
            Err(Fault::Lost {
                expected: at(2),
                got: at(1)
            })
        );
        assert_eq!(check(&[0, 2]), Err(Fault::Altered(at(1))));
    }

    #[test]
    fn only_the_line_that_was_sent_may_be_announced() {
        let (mut ledger, now) = (ledger(&[]), Instant::now());
        let line = ledger.choose(at(0), now).unwrap().line as u8;
        let moved = Moved {
            round: 1,
            ply: 0,
            line,
            seat: Seat::FIRST,
            next: Some(Seat::SECOND),
        };
        assert!(matches!(
            ledger.moved(moved, now),
            Ok(Some(Departure::Ours(_)))
        ));
        assert_eq!(
            ledger
                .moved(
                    Moved {
                        line: line ^ 1,
                        ..moved
                    },
                    now
                )
                .err(),
            Some(Fault::Altered(at(0)))
        );
    }

    #[test]
    fn a_result_must_follow_from_the_lines_heard() {
        let (winner, reason) = (Some(Seat::SECOND), EndReason::Complete);
        let ended = Ended {
            round: 1,
            scores: vec![0, 1],
            winner,
            reason,
            game: None,
            cause: None,
            by: None,
        };
        let mut ledger = ledger(&[0, 1, 2, 3]);
        assert_eq!(ledger.ended(&ended, at(4)), Ok(()));
        assert_eq!(ledger.ended(&ended, at(3)), Err(Fault::WrongResult(1)));
        assert_eq!(
            ledger.ended(
                &Ended {
                    scores: vec![1, 0],
                    ..ended
                },
                at(4)
            ),
            Err(Fault::WrongResult(1))
        );
    }
}
