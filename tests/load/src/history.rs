//! Records what was really played in each room, and checks the server's messages against that.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::f64::consts::GOLDEN_RATIO;
use std::rc::{Rc, Weak};
use std::time::Duration;

use dots_protocol::{EndReason, Ended, Move, Moved, RoomCode, RoomView};
use dots_rules::{Board, Game, Line};
use tokio::time::Instant;

/// Older rounds are forgotten. A watcher who is further behind is not checked until it catches up.
const ROUNDS_KEPT: usize = 8;

/// How far play has got in a room: the round, and the number of lines drawn in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Progress {
    pub round: u32,
    pub ply: usize,
}

/// Something that a correct server would never do. Any fault fails the run.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error(
        "moves were lost: expected round {} at ply {}, got round {} at ply {}",
        .expected.round, .expected.ply, .got.round, .got.ply
    )]
    Lost { expected: Progress, got: Progress },
    #[error("ply {} of round {} is not what was played", .0.ply, .0.round)]
    Altered(Progress),
    #[error("round {0} has the wrong result")]
    WrongResult(u32),
    #[error("the room was lost")]
    RoomLost,
    #[error("the player's identity was lost")]
    IdentityLost,
    #[error("the server sent an unreadable message")]
    Unreadable,
}

/// The time from which a move's latency is measured.
#[derive(Clone, Copy)]
pub enum MoveStart {
    /// When one of this tool's users sent the move.
    Sent(Instant),
    /// When the turn began, for a move by a computer or by a player outside this tool.
    TurnBegan(Instant),
}

struct Round {
    number: u32,
    /// The moves so far, including one that has been sent but not yet announced by the server.
    game: Game,
    /// Indexed by ply. It is `None` for a move that was first seen in a snapshot.
    move_starts: Vec<Option<MoveStart>>,
    last_change: Instant,
}

/// One room's recent rounds. All of this tool's users in the room share it.
#[derive(Default)]
pub struct RoomHistory {
    rounds: VecDeque<Round>,
    /// The furthest progress that the server has announced to any of them.
    announced: Progress,
    /// When in each move interval this room moves, as a fraction of the interval.
    offset: f64,
}

/// The histories of all the rooms that have a user in them.
#[derive(Default)]
pub struct RoomHistories {
    by_room: HashMap<RoomCode, Weak<RefCell<RoomHistory>>>,
    last_offset: f64,
}

impl RoomHistories {
    /// The history of a room. It is created when first asked for, and dropped with its last user.
    pub fn get_or_create(&mut self, code: RoomCode) -> Rc<RefCell<RoomHistory>> {
        if let Some(history) = self.by_room.get(&code).and_then(Weak::upgrade) {
            return history;
        }
        // Before the map has to grow, drop the rooms that everyone has left.
        if self.by_room.len() == self.by_room.capacity() {
            self.by_room.retain(|_, history| history.strong_count() > 0);
        }
        // Steps of the golden ratio spread any number of offsets evenly between 0 and 1.
        self.last_offset = (self.last_offset + GOLDEN_RATIO).fract();
        let history = Rc::new(RefCell::new(RoomHistory {
            offset: self.last_offset,
            ..RoomHistory::default()
        }));
        self.by_room.insert(code, Rc::downgrade(&history));
        history
    }
}

impl RoomHistory {
    /// The furthest progress that the server has announced to any user in the room.
    pub fn announced(&self) -> Progress {
        self.announced
    }

    /// The progress after the last move that was sent or announced.
    pub fn latest(&self) -> Progress {
        self.rounds
            .back()
            .map_or_else(Progress::default, |round| Progress {
                round: round.number,
                ply: round.game.ply(),
            })
    }

    /// When this room's next move is due. Moves follow a fixed schedule, counted from `started`.
    pub fn next_move_time(&self, started: Instant, interval: Duration, now: Instant) -> Instant {
        if interval.is_zero() {
            return now;
        }
        let intervals_elapsed = (now - started).div_duration_f64(interval);
        let next_interval = (intervals_elapsed - self.offset).floor() + 1.0;
        started + interval.mul_f64(next_interval + self.offset)
    }

    /// Chooses the move to send at this point. If one was already sent and got no answer, it
    /// chooses the same move again.
    pub fn choose_move(&mut self, at: Progress, now: Instant) -> Option<Move> {
        let round = self.round(at.round)?;
        if round.game.ply() == at.ply {
            round.game.play(plausible_line(round.game.board())?).ok()?;
            round.move_starts.push(None);
        }
        *round.move_starts.get_mut(at.ply)? = Some(MoveStart::Sent(now));
        round.last_change = now;
        Some(Move {
            round: at.round,
            ply: at.ply,
            line: round.game.plies()[at.ply].line.number().into(),
        })
    }

    /// Checks a `moved` message. Returns when the move started, if that is known.
    pub fn check_moved(&mut self, moved: Moved, now: Instant) -> Result<Option<MoveStart>, Fault> {
        let at = Progress {
            round: moved.round,
            ply: moved.ply,
        };
        self.announced = self.announced.max(Progress {
            ply: at.ply + 1,
            ..at
        });
        let Some(round) = self.round(at.round) else {
            return Ok(None);
        };
        let is_from_someone_else = round.game.ply() == at.ply;
        if is_from_someone_else {
            round
                .game
                .play_number(moved.line.into())
                .map_err(|_| Fault::Altered(at))?;
            let start = MoveStart::TurnBegan(round.last_change);
            round.move_starts.push(Some(start));
            round.last_change = now;
        }
        let is_as_played = round.game.plies().get(at.ply).is_some_and(|ply| {
            ply.line.number() == moved.line && ply.seat == moved.seat && ply.next == moved.next
        });
        if is_as_played {
            Ok(round.move_starts[at.ply])
        } else {
            Err(Fault::Altered(at))
        }
    }

    /// Checks a `room` message, which must have got at least as far as `expected`. Returns its
    /// progress.
    pub fn check_snapshot(
        &mut self,
        room: &RoomView,
        expected: Progress,
        now: Instant,
    ) -> Result<Progress, Fault> {
        let got = Progress {
            round: room.round,
            ply: room.moves.len(),
        };
        if got < expected {
            return Err(Fault::Lost { expected, got });
        }
        let game = room.game().ok_or(Fault::Altered(got))?;
        self.announced = self.announced.max(got);
        if got.round > self.latest().round {
            if self.rounds.len() == ROUNDS_KEPT {
                self.rounds.pop_front();
            }
            self.rounds.push_back(Round {
                number: got.round,
                game,
                move_starts: vec![None; got.ply],
                last_change: now,
            });
        } else if let Some(round) = self.round(got.round) {
            let mut pairs = round.game.plies().iter().zip(game.plies());
            if let Some(ply) = pairs.position(|(ours, theirs)| ours != theirs) {
                return Err(Fault::Altered(Progress { ply, ..got }));
            }
            if got.ply > round.game.ply() {
                round.move_starts.resize(got.ply, None);
                round.game = game;
                round.last_change = now;
            }
        }
        Ok(got)
    }

    /// Checks an `ended` message, for a user who has `received` the moves up to this point.
    pub fn check_ended(&mut self, ended: &Ended, received: Progress) -> Result<(), Fault> {
        let Some(Round { game, .. }) = self.round(ended.round) else {
            return Ok(());
        };
        let played_out = game.turn().is_none() && received.ply == game.ply();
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

/// A random line that takes a box or, failing that, gives none away. This makes the positions that
/// the computer opponents face realistic.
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
            "code": "K7M2QX", "cols": 1, "rows": 1, "round": 1, "first": 0, "moves": moves,
            "phase": "playing", "players": [null, null], "series": [0, 0],
            "host": false, "listed": false, "rated": false, "vacancy": false,
        });
        serde_json::from_value(room).unwrap()
    }

    fn at(ply: usize) -> Progress {
        Progress { round: 1, ply }
    }

    fn history(moves: &[u8]) -> RoomHistory {
        let mut history = RoomHistory::default();
        history
            .check_snapshot(&room(moves), Progress::default(), Instant::now())
            .unwrap();
        history
    }

    #[test]
    fn a_snapshot_may_add_lines_but_not_lose_or_change_one() {
        let check = |moves| history(&[0, 1]).check_snapshot(&room(moves), at(2), Instant::now());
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
        let (mut history, now) = (history(&[]), Instant::now());
        let line = history.choose_move(at(0), now).unwrap().line as u8;
        let moved = Moved {
            round: 1,
            ply: 0,
            line,
            seat: Seat::FIRST,
            next: Some(Seat::SECOND),
        };
        assert!(matches!(
            history.check_moved(moved, now),
            Ok(Some(MoveStart::Sent(_)))
        ));
        assert_eq!(
            history
                .check_moved(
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
        let mut history = history(&[0, 1, 2, 3]);
        assert_eq!(history.check_ended(&ended, at(4)), Ok(()));
        assert_eq!(
            history.check_ended(&ended, at(3)),
            Err(Fault::WrongResult(1))
        );
        assert_eq!(
            history.check_ended(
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
