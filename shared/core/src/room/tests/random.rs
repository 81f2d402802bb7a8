//! Seeded random play in rooms of every kind, for tests of what must always hold.

use fastrand::Rng;

use super::*;

pub struct RandomPlay {
    pub story: Story,
    rng: Rng,
    pauses: PauseCount,
}

impl RandomPlay {
    /// A room of a random kind.
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let clock = rng.bool().then_some(MINUTE_PLUS_2);
        let story = match rng.u8(..6) {
            0 => Story::strangers(),
            1 => Story::in_event(clock, Contestant::Entrant(player(ANN))),
            2 => Story::in_event(clock, Contestant::Computer(Level::Classic)),
            _ => Story::hosted(Setup {
                seats: Some(rng.i64(2..=4)),
                sit: Some(rng.u8(..4) > 0),
                clock,
                ..Grid::square(2).into()
            }),
        };
        Self::starting_at(story, rng)
    }

    pub fn starting_at(story: Story, rng: Rng) -> Self {
        let pauses = PauseCount::default();
        Self { story, rng, pauses }
    }

    /// Time passes, someone comes or goes, and a command arrives. Then every timer that is due
    /// fires.
    pub fn step(&mut self) {
        let seat = self.rng.usize(..Seats::MAX);
        self.story.situation.online[seat] = self.rng.u8(..4) > 0;
        self.story.hidden[seat] = self.rng.u8(..8) == 0;
        self.story.skip(secs(self.rng.u64(..15)));
        let command = self.command();
        self.story.run(command).ok();
        // One change can lead to another, as when a new round has no stand-in to wait for.
        let mut settled = None;
        while settled.as_ref() != Some(&self.story.room) {
            settled = Some(self.story.room.clone());
            self.story.wait(Duration::ZERO);
        }
    }

    fn command(&mut self) -> Command {
        let (room, round) = (&self.story.room, None);
        let [who, seat] = [(); 2].map(|()| seat(self.rng.u8(..4)));
        let by_anyone = |action| Command::Action(player(who).id, action);
        match self.rng.u8(..32) {
            0 | 1 => by_anyone(Action::Leave),
            2 | 3 => by_anyone(Action::FreeSeat(seat)),
            4 | 5 => by_anyone(Action::Resign { round }),
            6 => by_anyone(Action::Start(self.rng.bool().then_some(Level::Rookie))),
            7 => by_anyone(Action::StandIn { round, seat }),
            8 => {
                let choice = self.rng.choice([Claim::Win, Claim::Computer]).unwrap();
                by_anyone(Action::Claim { round, choice })
            }
            9 if room.person_in(who).is_some() && self.rng.u8(..4) == 0 => {
                Command::Erase(player(who).id)
            }
            10 if room.kind.event().is_some() => {
                self.pauses.set(self.rng.bool());
                Command::SetPauses(self.pauses)
            }
            11 => Command::Rename(player(who).id, "Zed".into()),
            12 => Command::Disconnected(who),
            13..17 => by_anyone(REMATCH),
            17..21 => Command::Join(player(who)),
            _ => self.story.next_move().unwrap_or(Command::Tick),
        }
    }
}

/// Every state of random play is checked to be stored whole, and to allow what it accepts. So a new
/// kind of room or offer must be added to it, and does not compile here until it is.
#[test]
fn random_play_reaches_every_kind_of_room_and_of_offer() {
    let (mut rooms, mut offers) = ([false; 4], [false; 1]);
    for seed in 0..50 {
        let mut play = RandomPlay::new(seed);
        for _ in 0..40 {
            play.step();
            match play.story.room.kind {
                Kind::Friends => rooms[0] = true,
                Kind::Group => rooms[1] = true,
                Kind::QuickMatch => rooms[2] = true,
                Kind::Event(_) => rooms[3] = true,
            }
            for offer in &play.story.room.offers {
                match offer.kind {
                    OfferKind::Rematch => offers[0] = true,
                }
            }
        }
    }
    assert!(!rooms.contains(&false), "{rooms:?}");
    assert!(!offers.contains(&false), "{offers:?}");
}
