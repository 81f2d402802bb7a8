mod events;
mod fairness;
mod formats;
mod groups;

use std::time::Duration;

use dots_protocol::{AbortCause, Awaited, Claim, EndReason, GameId, Move};

use super::*;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const PATIENCE: Timeouts = Timeouts {
    lifetime: Duration::from_secs(30 * 24 * 60 * 60),
    first_move: secs(30),
    absence: secs(45),
    stand_in: secs(20),
    outage: secs(600),
};
const MINUTE_PLUS_2: TimeControl = TimeControl {
    base_ms: 60_000,
    increment_ms: 2000,
};
const ANN: Seat = Seat::FIRST;
const BOB: Seat = Seat::SECOND;

const fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn player(seat: Seat) -> Player {
    Player {
        id: PlayerId(seat.index() as i64 + 1),
        name: ["Ann", "Bob", "Cat", "Dan"][seat.index()].into(),
        bot: false,
        rating: None,
    }
}

/// A room that is stored and loaded again after every change, as if each were followed by a crash.
struct Story {
    room: Room,
    situation: Situation,
    hidden: [bool; 4],
}

impl Story {
    fn of(room: Room) -> Self {
        Self {
            room,
            situation: Situation::certain(Moment(0), PATIENCE, [true; 4], GameId(255)),
            hidden: [false; 4],
        }
    }

    fn hosted(setup: Setup) -> Self {
        Self::of(Room::create(&setup, &player(ANN), Moment(0)).unwrap())
    }

    fn friends(clock: Option<TimeControl>) -> Self {
        let mut story = Self::hosted(Setup {
            clock,
            ..Grid::square(2).into()
        });
        story.run(Command::Join(player(BOB))).unwrap();
        story
    }

    fn strangers() -> Self {
        Self::of(Room::matched(
            Grid::square(2),
            MINUTE_PLUS_2,
            [ANN, BOB].map(player),
            Moment(0),
        ))
    }

    fn strangers_under_way() -> Self {
        let mut story = Self::strangers();
        story.draw_all(&[0, 5]);
        story
    }

    fn run(&mut self, command: Command) -> Result<(), Reason> {
        let (before, Situation { now, online, .. }) = (self.room.clone(), self.situation);
        self.situation.looking = std::array::from_fn(|seat| online[seat] && !self.hidden[seat]);
        self.situation.last_online = [now; 4];
        let again = match self.room.decide(&command, &self.situation) {
            Ok(Decision::Change(news)) => {
                assert!(
                    !news.is_only_progress() || self.room.encode_state() == before.encode_state(),
                    "not saved"
                );
                false
            }
            Ok(Decision::ChangeAndRetry(_)) => true,
            unchanged => {
                assert_eq!(self.room, before);
                return unchanged.map(drop).map_err(|refusal| refusal.code);
            }
        };
        assert_eq!(
            Room::decode(&self.room.encode_state(), &self.room.encode_progress()).unwrap(),
            self.room
        );
        if again { self.run(command) } else { Ok(()) }
    }

    fn act(&mut self, seat: Seat, act: Action) -> Result<(), Reason> {
        self.run(Command::Action(player(seat).id, act))
    }

    fn draw(&mut self, line: i64, lag: Duration) -> Result<(), Reason> {
        let (round, ply) = (self.room.round, self.room.game.ply());
        self.act(
            self.room.game.turn().unwrap(),
            Action::Move(Move { round, ply, line }, lag),
        )
    }

    fn draw_all(&mut self, lines: &[i64]) {
        lines
            .iter()
            .for_each(|&line| self.draw(line, Duration::ZERO).unwrap());
    }

    /// Lets time pass without the alarm going off.
    fn skip(&mut self, time: Duration) {
        self.situation.now = self.situation.now + time;
    }

    fn wait(&mut self, time: Duration) {
        self.skip(time);
        self.run(Command::Tick).unwrap();
    }

    fn set_online(&mut self, seat: Seat, online: bool) {
        self.situation.online[seat.index()] = online;
        self.wait(Duration::ZERO);
    }

    fn set_hidden(&mut self, seat: Seat, hidden: bool) {
        self.hidden[seat.index()] = hidden;
        self.wait(Duration::ZERO);
    }

    fn clocks(&self) -> Vec<u32> {
        self.room.clock_view(self.situation.now).unwrap().left_ms
    }

    fn countdown(&self) -> Option<(Seat, Awaited, u32)> {
        self.room
            .countdown(&PATIENCE, self.situation.now)
            .map(|wait| (wait.seat, wait.awaited, wait.left_ms))
    }

    fn ending(&self) -> Option<(Option<Seat>, EndReason)> {
        self.room
            .result()
            .map(|result| (result.winner, result.reason))
    }

    fn claim(&mut self, choice: Claim) -> Result<(), Reason> {
        self.act(
            ANN,
            Action::Claim {
                round: None,
                choice,
            },
        )
    }

    fn rematch(&mut self) {
        [ANN, BOB]
            .into_iter()
            .for_each(|seat| self.act(seat, Action::Rematch { round: None }).unwrap());
    }
}

#[test]
fn a_friends_room_waits_for_its_lifetime_after_each_move() {
    let mut story = Story::friends(None);
    story.set_online(BOB, false);
    story.wait(29 * DAY);
    story.draw_all(&[0]);
    story.wait(29 * DAY);
    assert_eq!((story.ending(), story.countdown()), (None, None));
    assert_eq!(story.claim(Claim::Win), Err(Reason::NotAllowed));
    story.skip(DAY);
    assert_eq!(
        story.room.decide(&Command::Tick, &story.situation),
        Ok(Decision::Delete)
    );
}

#[test]
fn a_room_is_woken_soon_only_while_its_computer_is_to_move() {
    let mut story = Story::hosted(Setup {
        computer: Some(Level::Steady),
        ..Grid::square(2).into()
    });
    assert_eq!(
        story.room.wake_at(&PATIENCE, Moment(0)),
        Moment(0) + PATIENCE.lifetime
    );
    story.draw_all(&[0]);
    assert_eq!(story.room.wake_at(&PATIENCE, Moment(0)), Moment(5000));
}

#[test]
fn no_clock_runs_until_both_friends_are_there() {
    let mut story = Story::hosted(Setup {
        clock: Some(MINUTE_PLUS_2),
        ..Grid::square(2).into()
    });
    story.set_online(ANN, false);
    story.run(Command::Join(player(BOB))).unwrap();
    story.wait(secs(300));
    story.set_online(ANN, true);
    story.wait(secs(10));
    assert_eq!(story.clocks(), [50_000, 60_000]);
}

#[test]
fn each_line_earns_the_increment_and_is_forgiven_a_bounded_lag() {
    let mut story = Story::friends(Some(MINUTE_PLUS_2));
    story.wait(secs(10));
    story.draw(0, ms(400)).unwrap();
    story.wait(secs(10));
    story.draw(1, secs(9)).unwrap();
    story.wait(ms(100));
    story.draw(2, ms(400)).unwrap();
    assert_eq!(story.clocks(), [54_400, 52_800]);
}

#[test]
fn a_move_counts_if_it_was_sent_in_time_and_a_late_alarm_rescues_none() {
    let mut story = Story::friends(Some(MINUTE_PLUS_2));
    story.wait(ms(60_300));
    story.draw(0, ms(400)).unwrap();
    story.skip(ms(60_300));
    assert_eq!(story.draw(1, ms(50)), Err(Reason::Stale));
    assert_eq!(
        (story.ending(), story.clocks()),
        (Some((Some(ANN), EndReason::Timeout)), vec![2100, 0])
    );

    story.rematch();
    assert_eq!(
        (story.room.round, story.clocks(), &story.room.series),
        (2, vec![60_000; 2], &vec![1, 0])
    );
    assert_eq!(
        story.room.deadline(&PATIENCE),
        story.situation.now + ms(60_800)
    );
    story.wait(ms(60_800));
    assert_eq!(story.ending(), Some((Some(ANN), EndReason::Timeout)));
}

#[test]
fn a_no_show_aborts_the_round_which_does_not_count() {
    let mut story = Story::strangers();
    story.wait(secs(29));
    story.draw_all(&[0]);
    story.wait(secs(29));
    assert_eq!(
        (story.countdown(), story.clocks()),
        (Some((BOB, Awaited::FirstMove, 1000)), vec![60_000; 2])
    );
    story.wait(secs(1));
    assert_eq!(
        (story.ending(), story.room.result().unwrap().game),
        (Some((None, EndReason::Aborted)), None)
    );
    story.rematch();
    assert_eq!(
        (
            story.room.round,
            story.room.game.first(),
            &story.room.series
        ),
        (1, ANN, &vec![0, 0])
    );
}

#[test]
fn a_stranger_who_vanishes_gets_a_countdown_that_a_return_cancels() {
    let mut story = Story::strangers_under_way();
    story.set_online(BOB, false);
    story.wait(secs(44));
    assert_eq!(
        (story.countdown(), story.claim(Claim::Win)),
        (Some((BOB, Awaited::Return, 1000)), Err(Reason::NotAllowed))
    );
    story.wait(secs(2));
    story.set_online(BOB, true);
    assert_eq!(
        (story.countdown(), story.claim(Claim::Win)),
        (None, Err(Reason::NotAllowed))
    );
}

#[test]
fn the_one_who_stayed_may_wait_claim_the_win_or_let_a_computer_finish() {
    let deserted = || {
        let mut story = Story::strangers_under_way();
        story.set_online(BOB, false);
        story.wait(secs(50));
        assert_eq!(story.ending(), None);
        story
    };
    let mut story = deserted();
    story.claim(Claim::Win).unwrap();
    assert_eq!(story.ending(), Some((Some(ANN), EndReason::Abandoned)));

    let mut story = deserted();
    story.claim(Claim::Computer).unwrap();
    assert_eq!(
        (
            story.room.computer_in(BOB),
            story.room.rated,
            story.countdown()
        ),
        (Some(Level::Steady), false, None)
    );
    assert_eq!(story.room.game.moves(), [0, 5]);
}

#[test]
fn only_the_host_frees_a_seat_and_only_an_offline_one_and_the_clock_stops() {
    let mut story = Story::friends(Some(MINUTE_PLUS_2));
    story.draw_all(&[0]);
    assert_eq!(
        story.act(ANN, Action::FreeSeat(BOB)),
        Err(Reason::NotAllowed)
    );
    story.set_online(ANN, false);
    assert_eq!(
        story.act(BOB, Action::FreeSeat(ANN)),
        Err(Reason::NotAllowed)
    );

    story.set_online(ANN, true);
    story.set_online(BOB, false);
    story.wait(secs(5));
    story.act(ANN, Action::FreeSeat(BOB)).unwrap();
    story.wait(DAY);
    story
        .run(Command::Join(Player {
            id: PlayerId(9),
            ..player(BOB)
        }))
        .unwrap();
    assert_eq!(
        (
            story.room.seat_of(PlayerId(9)),
            story.room.game.ply(),
            story.clocks()
        ),
        (Some(BOB), 1, vec![62_000, 55_000])
    );
}

#[test]
fn whoever_takes_a_freed_seat_inherits_no_result() {
    let mut story = Story::friends(None);
    story.act(ANN, Action::Resign { round: None }).unwrap();
    story.set_online(BOB, false);
    story.act(ANN, Action::FreeSeat(BOB)).unwrap();
    story
        .run(Command::Join(Player {
            id: PlayerId(9),
            ..player(BOB)
        }))
        .unwrap();
    assert_eq!(
        (story.room.phase(), story.room.round, &story.room.series),
        (Phase::Playing, 2, &vec![0, 0])
    );
}
