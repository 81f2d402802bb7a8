use dots_protocol::{EndReason, Move};

use super::*;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const ANN: Seat = Seat::FIRST;
const BOB: Seat = Seat::SECOND;

fn player(id: i64, name: &str) -> Player {
    Player { id: PlayerId(id), name: name.into() }
}

/// A room that is stored and loaded again after every change, as if each were followed by a crash.
struct Story {
    room: Room,
    situation: Situation,
}

impl Story {
    fn start(setup: Setup) -> Self {
        let situation = Situation { now: Moment(0), lifetime: 30 * DAY, online: [true; 4] };
        let mut story = Self { room: Room::create(&setup, player(1, "Ann"), situation.now).unwrap(), situation };
        story.run(Command::Join(player(2, "Bob")));
        story
    }

    fn decide(&self, command: Command) -> Result<Decision, Refusal> {
        self.room.decide(&command, &self.situation)
    }

    fn run(&mut self, command: Command) -> Vec<News> {
        let Decision::Change(room, news) = self.decide(command).unwrap() else { return Vec::new() };
        self.room = Room::decode(&room.encode()).unwrap();
        assert_eq!(self.room, room);
        news
    }

    fn draw(&mut self, seat: Seat, line: i64) -> Vec<News> {
        self.run(Command::Act(seat, Act::Move(Move { round: self.room.round, ply: self.room.game.ply(), line })))
    }

    fn wait(&mut self, time: Duration) {
        self.situation.now = self.situation.now + time;
    }
}

#[test]
fn a_room_lasts_for_its_lifetime_after_each_change() {
    let mut story = Story::start(Grid::square(2).into());
    story.wait(29 * DAY);
    story.draw(ANN, 0);
    story.wait(29 * DAY);
    assert_eq!(story.decide(Command::Tick), Ok(Decision::Nothing));
    story.wait(DAY);
    assert_eq!(story.decide(Command::Tick), Ok(Decision::Expire));
}

#[test]
fn the_leader_can_still_resign() {
    let mut story = Story::start(Grid::square(2).into());
    for (seat, line) in [(ANN, 0), (BOB, 2), (ANN, 6), (BOB, 7)] {
        story.draw(seat, line);
    }
    story.run(Command::Act(BOB, Act::Resign { round: None }));
    let result = story.room.result.unwrap();
    assert_eq!((result.scores, result.winner, result.reason), (vec![0, 1], Some(ANN), EndReason::Resigned));
}

#[test]
fn a_room_is_woken_soon_only_while_its_computer_is_to_move() {
    let setup = Setup { computer: Some(Level::Steady), ..Grid::square(2).into() };
    let mut story = Story::start(Grid::square(2).into());
    story.room = Room::create(&setup, player(1, "Ann"), Moment(0)).unwrap();
    assert_eq!(story.room.wake_at(DAY, Moment(0)), Moment(0) + DAY);
    story.draw(ANN, 0);
    assert_eq!(story.room.wake_at(DAY, Moment(0)), Moment(0) + COMPUTER_PATIENCE);
}

#[test]
fn a_room_stored_in_format_1_opens_whole() {
    let fixture: serde_json::Value = serde_json::from_str(include_str!("format-1.json")).unwrap();
    let mut story = Story::start(Grid::new(2, 1).unwrap().into());
    story.wait(Duration::from_secs(7));
    story.draw(ANN, 3);
    story.run(Command::Act(BOB, Act::Resign { round: None }));
    story.run(Command::Act(BOB, Act::Rematch { round: None }));
    assert_eq!(rmp_serde::from_slice::<serde_json::Value>(&story.room.encode()).unwrap(), fixture);
    assert_eq!(Room::decode(&rmp_serde::to_vec_named(&fixture).unwrap()).unwrap(), story.room);
}
