//! The tests' way to drive a room: who is online, what they do, and how much time passes.

use super::*;

pub const DAY: Duration = Duration::from_hours(24);
pub const TIMEOUTS: Timeouts = Timeouts {
    lifetime: Duration::from_hours(30 * 24),
    first_move: secs(30),
    absence: secs(45),
    stand_in: secs(20),
    outage: secs(600),
};
pub const MINUTE_PLUS_2: TimeControl = TimeControl {
    base_ms: 60_000,
    increment_ms: 2000,
};
pub const REMATCH: Action = Action::Offer {
    kind: OfferKind::Rematch,
    round: None,
};
pub const ANN: Seat = Seat::FIRST;
pub const BOB: Seat = Seat::SECOND;

pub const fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

pub fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub fn seat(index: u8) -> Seat {
    index.try_into().unwrap()
}

pub fn all_seats() -> impl Iterator<Item = Seat> {
    (0..4).map(seat)
}

/// Ann, Bob, Cat or Dan, each named after the seat that they usually take.
pub fn player(seat: Seat) -> Player {
    Player {
        id: PlayerId(seat.index() as i64 + 1),
        name: ["Ann", "Bob", "Cat", "Dan"][seat.index()].into(),
        bot: false,
        rating: None,
    }
}

/// A room on a 2×2 board, and the world around it. Everyone starts out online.
pub struct Story {
    pub room: Room,
    pub situation: Situation,
    /// By seat, whether the page is out of sight.
    pub hidden: [bool; 4],
}

impl Story {
    pub fn of(room: Room) -> Self {
        Self {
            room,
            situation: Situation::certain(Moment(0), TIMEOUTS, [true; 4], GameId(255)),
            hidden: [false; 4],
        }
    }

    /// Ann has made a room.
    pub fn hosted(setup: Setup) -> Self {
        Self::of(Room::create(&setup, &player(ANN), Moment(0)).unwrap())
    }

    /// Ann has made a room with this many seats, and this many others have joined.
    pub fn group(seats: i64, guests: u8, clock: Option<TimeControl>) -> Self {
        let mut story = Self::hosted(Setup {
            seats: Some(seats),
            clock,
            ..Grid::square(2).into()
        });
        for guest in 1..=guests {
            story.run(Command::Join(player(seat(guest)))).unwrap();
        }
        story
    }

    /// Bob has joined Ann.
    pub fn friends(clock: Option<TimeControl>) -> Self {
        Self::group(2, 1, clock)
    }

    /// Quick match has paired Ann and Bob.
    pub fn strangers() -> Self {
        let players = [ANN, BOB].map(player);
        let grid = Grid::square(2);
        Self::of(Room::matched(grid, MINUTE_PLUS_2, players, Moment(0)))
    }

    /// The same, after each has drawn a line.
    pub fn strangers_under_way() -> Self {
        let mut story = Self::strangers();
        story.draw_all(&[0, 5]);
        story
    }

    /// An event has paired someone with Bob.
    pub fn in_event(clock: Option<TimeControl>, first: Contestant) -> Self {
        let code = "EK7M2QX".parse().unwrap();
        let sides = [first, Contestant::Entrant(player(BOB))];
        let (pauses, grid) = (PauseCount::default(), Grid::square(2));
        Self::of(Room::in_event(code, pauses, grid, clock, sides, Moment(0)))
    }

    /// Decides a command as the server would. It also checks that a change is stored whole, and
    /// that the room is otherwise untouched.
    pub fn run(&mut self, command: Command) -> Result<(), Reason> {
        let Situation { now, online, .. } = self.situation;
        self.situation.looking = std::array::from_fn(|seat| online[seat] && !self.hidden[seat]);
        self.situation.last_online = [now; 4];
        loop {
            let before = self.room.clone();
            match self.room.decide(&command, &self.situation) {
                Ok(Decision::ChangeAndRetry(changes)) => self.assert_stored(changes, &before),
                Ok(Decision::Change(changes)) => {
                    self.assert_stored(changes, &before);
                    return Ok(());
                }
                unchanged => {
                    assert_eq!(self.room, before);
                    return unchanged.map(drop).map_err(|refusal| refusal.code);
                }
            }
        }
    }

    fn assert_stored(&self, changes: Changes, before: &Room) {
        let saved_state = if changes.is_only_progress() {
            before.encode_state()
        } else {
            self.room.encode_state()
        };
        let loaded = Room::decode(&saved_state, &self.room.encode_progress());
        assert_eq!(loaded.unwrap(), self.room, "after {changes:?}");
    }

    pub fn act(&mut self, seat: Seat, action: Action) -> Result<(), Reason> {
        self.run(Command::Action(player(seat).id, action))
    }

    /// A request for this line, at the present ply.
    pub fn request(&self, line: i64) -> Move {
        let (round, ply) = (self.room.round, self.room.game.ply());
        Move { round, ply, line }
    }

    pub fn first_open_line(&self) -> Option<Move> {
        let line = self.room.game.board().open_lines().next()?;
        Some(self.request(line.number().into()))
    }

    /// The command by which whoever is to move, person or computer, makes this move.
    pub fn by_mover(&self, request: Move) -> Option<Command> {
        let seat = self.room.turn()?;
        if self.room.computer_in(seat).is_some() {
            return Some(Command::ComputerMove(seat, request));
        }
        let action = Action::Move(request, Duration::ZERO);
        Some(Command::Action(self.room.person_in(seat)?.id, action))
    }

    pub fn next_move(&self) -> Option<Command> {
        self.by_mover(self.first_open_line()?)
    }

    /// Draws the first open line until the round ends.
    pub fn play_out(&mut self) {
        while let Some(command) = self.next_move() {
            self.run(command).unwrap();
        }
    }

    /// The person whose turn it is asks for a line, even if a computer is playing for them.
    pub fn draw(&mut self, line: i64, lag: Duration) -> Result<(), Reason> {
        let mover = self.room.game.turn().unwrap();
        self.act(mover, Action::Move(self.request(line), lag))
    }

    pub fn draw_all(&mut self, lines: &[i64]) {
        for &line in lines {
            self.run(self.by_mover(self.request(line)).unwrap())
                .unwrap();
        }
    }

    /// Lets time pass without waking the room.
    pub fn skip(&mut self, time: Duration) {
        self.situation.now = self.situation.now + time;
    }

    /// Lets time pass, and then wakes the room.
    pub fn wait(&mut self, time: Duration) {
        self.skip(time);
        self.run(Command::Tick).unwrap();
    }

    pub fn set_online(&mut self, seat: Seat, online: bool) {
        self.situation.online[seat.index()] = online;
        self.wait(Duration::ZERO);
    }

    pub fn set_hidden(&mut self, seat: Seat, hidden: bool) {
        self.hidden[seat.index()] = hidden;
        self.wait(Duration::ZERO);
    }

    /// Ann claims against Bob.
    pub fn claim(&mut self, choice: Claim) -> Result<(), Reason> {
        let round = None;
        self.act(ANN, Action::Claim { round, choice })
    }

    pub fn offer_rematch(&mut self, seats: &[u8]) {
        for &index in seats {
            self.act(seat(index), REMATCH).unwrap();
        }
    }

    pub fn snapshot(&self, reader: Option<Seat>) -> Messages {
        let reader = reader.map(|seat| player(seat).id);
        let code = "K7M2QX".parse().unwrap();
        self.room.snapshot(code, reader, &self.situation)
    }

    /// The milliseconds left, by seat.
    pub fn clocks(&self) -> Vec<u32> {
        self.room.clock_view(self.situation.now).unwrap().left_ms
    }

    /// Who is awaited, for what, and for how many more milliseconds.
    pub fn countdown(&self) -> Option<(Seat, Awaited, u32)> {
        let countdown = self.room.countdown(&TIMEOUTS, self.situation.now)?;
        Some((countdown.seat, countdown.awaited, countdown.left_ms))
    }

    /// The winner, and how the round ended.
    pub fn ending(&self) -> Option<(Option<Seat>, EndReason)> {
        let result = self.room.result()?;
        Some((result.winner, result.reason))
    }
}
