use std::collections::{HashMap, HashSet};

use dots_protocol::{EventCode, GameId, Move};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::room::{self, Action, Room, Situation, Timeouts};

const TEACHER: PlayerId = PlayerId(-1);
const HOUR: Duration = Duration::from_hours(1);
const TIMEOUTS: Timeouts = Timeouts {
    lifetime: Duration::MAX,
    first_move: HOUR,
    absence: HOUR,
    stand_in: HOUR,
    outage: HOUR,
};

/// An event that has started, with its rooms. Entrant number n is player n.
struct Class {
    event: Event,
    rooms: HashMap<RoomCode, Room>,
    online: HashSet<PlayerId>,
    wait_times: WaitTimes,
    now: Moment,
    rng: StdRng,
}

fn id(entrant: u32) -> PlayerId {
    PlayerId(entrant.into())
}

impl Class {
    fn of(size: u32, seed: u64) -> Self {
        let setup = EventSetup {
            title: Some("Room 4B".into()),
            cols: 1,
            rows: 1,
            clock: None,
            length_ms: 3_600_000,
            computer: None,
            request_id: None,
        };
        let mut class = Self {
            event: Event::create(&setup, TEACHER).unwrap(),
            rooms: HashMap::new(),
            online: HashSet::new(),
            wait_times: WaitTimes::default(),
            now: Moment(0),
            rng: StdRng::seed_from_u64(seed),
        };
        for number in 0..size {
            class.join(number, &format!("Pupil {number}")).unwrap();
        }
        class.as_teacher(Command::Start).unwrap();
        class
    }

    fn apply(&mut self, sender: PlayerId, command: Command) -> Result<(), Reason> {
        let before = self.event.clone();
        let outcome = self.event.apply(sender, &command, self.now);
        assert!(outcome.is_ok() || self.event == before);
        outcome.map_err(|refusal| refusal.code)
    }

    fn as_teacher(&mut self, command: Command) -> Result<(), Reason> {
        self.apply(TEACHER, command)
    }

    fn join(&mut self, number: u32, name: &str) -> Result<(), Reason> {
        self.online.insert(id(number));
        let name = name.into();
        self.apply(id(number), Command::Join { name, bot: false })
    }

    /// Runs a step of the event after this long, and returns the games that it starts.
    fn after(&mut self, seconds: u64) -> Vec<[Side; 2]> {
        self.now = self.now + Duration::from_secs(seconds);
        let if_ended = |room: &Room| room.result().is_some().then(|| room.clone());
        let rooms = self
            .event
            .open_rooms()
            .map(|code| (code, if_ended(&self.rooms[&code])))
            .collect();
        self.event.count_ended_games(&rooms);
        self.event.advance_time(self.now);
        let games = self
            .event
            .pair(&self.online, &mut self.wait_times, self.now, &mut self.rng);
        for &sides in &games {
            let code = RoomCode::from_random(self.rooms.len() as u64);
            let room = self
                .event
                .start_game(EventCode(code), code, sides, self.now);
            self.rooms.insert(code, room);
        }
        games
    }

    /// Gives a command, after a delay, to the room in which this entrant plays.
    fn tell_room(&mut self, entrant: u32, command: room::Command, delay: Duration) {
        let code = self.event.rooms_by_entrant()[&entrant];
        let situation = Situation::certain(self.now + delay, TIMEOUTS, [true; 4], GameId(0));
        let room = self.rooms.get_mut(&code).unwrap();
        room.decide(&command, &situation).unwrap();
    }

    fn act(&mut self, entrant: u32, action: Action) {
        self.tell_room(
            entrant,
            room::Command::Action(id(entrant), action),
            Duration::ZERO,
        );
    }

    /// Whoever is to move in this entrant's room draws the next line.
    fn draw(&mut self, entrant: u32) {
        let room = &self.rooms[&self.event.rooms_by_entrant()[&entrant]];
        let (seat, ply) = (room.game().turn().unwrap(), room.game().ply());
        let request = Move {
            round: 1,
            ply,
            line: ply as i64,
        };
        let command = match room.people().find(|&(held, _)| held == seat) {
            Some((_, player)) => {
                room::Command::Action(player.id, Action::Move(request, Duration::ZERO))
            }
            None => room::Command::ComputerMove(seat, request),
        };
        self.tell_room(entrant, command, Duration::ZERO);
    }

    /// Resigns after a line each, since before that it would be an abort.
    fn resign(&mut self, entrant: u32) {
        self.draw(entrant);
        self.draw(entrant);
        self.act(entrant, Action::Resign { round: None });
    }

    /// Name, place, points and boxes.
    fn standings(&self) -> Vec<(String, u32, u32, u32)> {
        let rows = self.event.standings(&self.online).rows;
        rows.into_iter()
            .map(|row| (row.name, row.place, row.points, row.boxes))
            .collect()
    }
}

fn people(game: [Side; 2]) -> [u32; 2] {
    game.map(Option::unwrap)
}

#[test]
fn a_class_meets_fresh_opponents_and_shares_the_openings() {
    for seed in 0..4 {
        let (mut class, mut ends) = (Class::of(35, seed), Vec::new());
        let (mut games, mut repeats, mut with_computer, mut met) = (0, 0, 0, HashSet::new());
        for second in 0..1200 {
            for sides in class.after(1) {
                // The lower number is the better player.
                let loser = sides.into_iter().flatten().max().unwrap();
                ends.push((second + class.rng.random_range(60..120), loser));
                games += 1;
                with_computer += u32::from(sides.contains(&None));
                if let [Some(one), Some(other)] = sides {
                    let is_first_meeting = met.insert((one.min(other), loser));
                    repeats += u32::from(!is_first_meeting);
                }
            }
            for (_, loser) in ends.extract_if(.., |&mut (at, _)| at == second) {
                class.resign(loser);
            }
            let open_games = class.event.open_games.iter();
            let playing = open_games.flat_map(OpenGame::entrants).count();
            assert_eq!(
                playing,
                class.event.rooms_by_entrant().len(),
                "someone is in two games"
            );
        }
        assert!(
            games > 180 && repeats * 6 < games && with_computer * 10 < games,
            "{games} {repeats} {with_computer}"
        );
        assert!(
            class
                .event
                .entrants
                .iter()
                .all(|entrant| entrant.opening_balance.abs() <= 3)
        );
        assert_eq!(Event::decode(&class.event.encode()).unwrap(), class.event);
    }
}

#[test]
fn winners_meet_winners_and_whoever_opened_now_follows() {
    for seed in 0..20 {
        let mut class = Class::of(8, seed);
        let first: Vec<_> = class.after(0).into_iter().map(people).collect();
        // Two openers win, and two followers.
        let losers = [first[0][0], first[1][0], first[2][1], first[3][1]];
        for loser in losers {
            class.resign(loser);
        }
        let second: Vec<_> = class.after(0).into_iter().map(people).collect();
        assert_eq!(second.len(), 4);
        for [opener, follower] in second {
            assert_eq!(losers.contains(&opener), losers.contains(&follower));
            assert!(
                first.iter().any(|game| game[1] == opener)
                    && first.iter().any(|game| game[0] == follower)
            );
        }
    }
}

#[test]
fn nobody_meets_the_same_opponent_twice_running_while_others_are_free() {
    for seed in 0..50 {
        let (mut class, mut last) = (Class::of(6, seed), Vec::new());
        for _ in 0..10 {
            let games: Vec<_> = class
                .after(0)
                .into_iter()
                .map(people)
                .map(HashSet::from)
                .collect();
            assert!(games.len() == 3 && games.iter().all(|game| !last.contains(game)));
            for game in &games {
                class.resign(*game.iter().min().unwrap());
            }
            last = games;
        }
    }
}

#[test]
fn two_who_finish_alone_wait_a_while_for_others_unless_there_are_none() {
    let mut class = Class::of(4, 0);
    let [opener, follower] = class.after(0)[0];
    class.resign(opener.unwrap());
    assert_eq!(
        [class.after(0), class.after(19), class.after(1)],
        [vec![], vec![], vec![[follower, opener]]]
    );

    let mut class = Class::of(2, 0);
    let [opener, follower] = class.after(0)[0];
    class.resign(0);
    assert_eq!(class.after(0), [[follower, opener]]);
}

#[test]
fn the_computer_takes_the_odd_one_out_and_then_someone_else() {
    for seed in 0..20 {
        let mut class = Class::of(3, seed);
        let games = class.after(0);
        let [Some(odd), None] = games[1] else {
            panic!("{games:?}")
        };
        class.resign(odd);
        assert!(class.after(0).is_empty() && class.after(59).is_empty());
        class.resign(games[0][0].unwrap());
        let games = class.after(0);
        assert!(people(games[0]).contains(&odd) && games[1].contains(&None));
    }
}

#[test]
fn only_those_who_are_there_and_willing_are_paired_and_a_no_show_sits_out() {
    let mut class = Class::of(4, 0);
    class.online.remove(&PlayerId(2));
    class
        .apply(
            PlayerId(3),
            Command::Rest {
                entrant: None,
                resting: true,
            },
        )
        .unwrap();
    let [[opener, follower]] = Vec::from_iter(class.after(0).into_iter().map(people))[..] else {
        panic!()
    };
    assert_eq!(opener + follower, 1);

    class.draw(opener);
    class.tell_room(opener, room::Command::Tick, HOUR);
    class
        .as_teacher(Command::Rest {
            entrant: Some(3),
            resting: false,
        })
        .unwrap();
    assert_eq!(
        Vec::from_iter(class.after(0).into_iter().map(people).map(HashSet::from)),
        [[opener, 3].into()]
    );
    assert_eq!(
        (class.event.played, class.event.entrant(follower).resting),
        (0, true)
    );
}

#[test]
fn equals_share_a_place_and_boxes_break_a_tie_on_points() {
    let mut class = Class::of(4, 0);
    let scores = [(0, 1, 9), (1, 0, 4), (0, 2, 4), (1, 0, 5)];
    for (entrant, score) in class.event.entrants.iter_mut().zip(scores) {
        (entrant.wins, entrant.ties, entrant.boxes) = score;
    }
    let expected = [
        ("Pupil 3", 1, 2, 5),
        ("Pupil 1", 2, 2, 4),
        ("Pupil 2", 2, 2, 4),
        ("Pupil 0", 4, 1, 9),
    ];
    assert_eq!(
        class.standings(),
        expected.map(|(name, place, points, boxes)| (name.into(), place, points, boxes))
    );
}

#[test]
fn a_pause_stops_the_time_and_the_last_games_still_count() {
    let mut class = Class::of(2, 0);
    class.after(600);
    class.as_teacher(Command::Pause).unwrap();
    class.resign(0);
    assert!(class.after(9000).is_empty());
    class.as_teacher(Command::Start).unwrap();
    assert_eq!(
        (class.after(2999).len(), class.event.left_ms(class.now)),
        (1, 1000)
    );

    class.after(1);
    assert_eq!(
        (class.event.phase(), class.event.rooms_to_call_off().count()),
        (EventPhase::Finishing, 0)
    );
    assert_eq!(
        [class.join(2, "Late"), class.as_teacher(Command::Start)],
        [Err(Reason::Stale); 2]
    );
    class.resign(0);
    assert!(class.after(0).is_empty());
    assert_eq!(
        (class.event.phase(), &class.standings()[0]),
        (EventPhase::Ended, &("Pupil 1".into(), 1, 4, 2))
    );
}

#[test]
fn a_game_that_is_called_off_counts_only_if_it_had_already_ended() {
    let mut class = Class::of(4, 0);
    let games: Vec<_> = class.after(0).into_iter().map(people).collect();
    class.as_teacher(Command::End { now: true }).unwrap();
    class.as_teacher(Command::End { now: false }).unwrap();
    assert_eq!(class.event.rooms_to_call_off().count(), 2);
    class.resign(games[0][0]);
    for game in &games {
        class.tell_room(game[0], room::Command::CallOff, Duration::ZERO);
    }
    class.after(0);
    assert_eq!(
        (class.event.phase(), class.event.played),
        (EventPhase::Ended, 1)
    );
    assert!(class.event.entrants.iter().all(|entrant| !entrant.resting));
}

#[test]
fn no_two_names_look_alike_and_only_the_organiser_renames_or_removes_others() {
    let mut class = Class::of(1, 0);
    assert_eq!(
        ["pupil  O", " \u{200b}"].map(|name| class.join(1, name)),
        [Err(Reason::BadName); 2]
    );
    class.join(1, "Rude").unwrap();
    let commands = [
        Command::Rename {
            entrant: 0,
            name: "Rude too".into(),
        },
        Command::Remove { entrant: 0 },
        Command::Rest {
            entrant: Some(0),
            resting: true,
        },
        Command::Pause,
        Command::End { now: true },
    ];
    assert_eq!(
        commands.map(|command| class.apply(PlayerId(1), command)),
        [Err(Reason::NotAllowed); 5]
    );

    class
        .as_teacher(Command::Rename {
            entrant: 1,
            name: " Bob\n".into(),
        })
        .unwrap();
    assert_eq!(
        ["Rude", "Bob"].map(|name| class.join(1, name)),
        [Err(Reason::NotAllowed), Ok(())]
    );
    class.as_teacher(Command::Remove { entrant: 1 }).unwrap();
    assert_eq!(
        [class.join(1, "Back"), class.join(2, "Bob")],
        [Err(Reason::NotAllowed), Ok(())]
    );
    assert_eq!(
        class.as_teacher(Command::Remove { entrant: 3 }),
        Err(Reason::Stale)
    );
    assert_eq!(
        Vec::from_iter(class.standings().into_iter().map(|(name, ..)| name)),
        ["Pupil 0", "Bob"]
    );
}

#[test]
fn a_win_by_resignation_counts_every_box_that_the_loser_does_not_hold() {
    let mut class = Class::of(2, 0);
    class.event.grid = Grid::square(3);
    class.after(0);
    class.resign(0);
    class.after(0);
    assert_eq!(
        class.standings(),
        [("Pupil 1".into(), 1, 2, 9), ("Pupil 0".into(), 2, 0, 0)]
    );
}

#[test]
fn only_the_organiser_voids_a_result_and_doing_so_twice_takes_off_no_more() {
    let mut class = Class::of(2, 0);
    for _ in 0..2 {
        class.after(0);
        class.resign(0);
    }
    class.after(0);
    let room = class.event.results[0].room;
    assert_eq!(
        class.apply(PlayerId(0), Command::Void(room)),
        Err(Reason::NotAllowed)
    );
    assert_eq!(
        [
            class.as_teacher(Command::Void(room)),
            class.as_teacher(Command::Void(room))
        ],
        [Ok(()); 2]
    );
    assert_eq!(
        class.as_teacher(Command::Void(class.event.open_games[0].room)),
        Err(Reason::NoGame)
    );

    assert_eq!((class.event.played, class.event.entrant(0).losses), (1, 1));
    assert_eq!(class.standings()[0], ("Pupil 1".into(), 1, 2, 1));
    let standings = class.event.standings(&class.online);
    assert_eq!(
        Vec::from_iter(standings.results_of(1).map(|game| (game.points, game.void))),
        [(2, false), (2, true)]
    );
}

#[test]
fn an_end_during_a_pause_calls_off_the_games_and_starts_no_clock() {
    for command in [Command::End { now: false }, Command::Erase] {
        let mut class = Class::of(2, 0);
        class.after(0);
        class.as_teacher(Command::Pause).unwrap();
        let paused = class.event.pauses();
        class.as_teacher(command).unwrap();
        assert_eq!(
            (
                class.event.rooms_to_call_off().count(),
                class.event.pauses()
            ),
            (1, paused)
        );
    }
}

#[test]
fn an_abort_sits_out_only_someone_who_declines_their_own_first_line() {
    for (aborter, sits_out) in [(0, true), (1, false)] {
        let mut class = Class::of(2, 0);
        let game = people(class.after(0)[0]);
        class.act(game[aborter], Action::Abort { round: None });
        class.after(0);
        assert_eq!(
            game.map(|number| class.event.entrant(number).resting),
            [sits_out, false]
        );
    }
}

#[test]
fn an_event_stored_in_format_1_opens_whole_and_keeps_what_a_later_release_adds() {
    let mut fixture: serde_json::Value =
        serde_json::from_str(include_str!("../format/event-1.json")).unwrap();
    let mut class = Class::of(1, 0);
    class.after(0);
    class.resign(0);
    class.after(7);
    let expected = Event {
        results: Vec::new(),
        ..class.event
    };
    assert_eq!(
        Event::decode(&dots_protocol::pack(&fixture)).unwrap(),
        expected
    );

    fixture["v1"]["locked"] = true.into();
    let stored = Event::decode(&dots_protocol::pack(&fixture))
        .unwrap()
        .encode();
    crate::format::assert_keeps(&rmp_serde::from_slice(&stored).unwrap(), &fixture);
}
