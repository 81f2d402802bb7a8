//! Seeded runs of one room: the real room, cache and stored form, and the page's own model as
//! each client, between links that drop and repeat, a disk that fails and a server that crashes. A
//! referee checks that nobody loses unfairly meanwhile.

mod referee;
mod world;

use std::time::Duration;

use dots_core::player::{Player, PlayerId};
use dots_core::room::{Action, Command, Contestant, OfferKind, PauseCount, Room};
use dots_core::time::Moment;
use dots_page::{Effect, OnlineRoom};
use dots_protocol::{Claim, ClientMessage, Move, Phase, ServerMessage, Setup, TimeControl};
use dots_rules::{Grid, Level};
use fastrand::Rng;
use futures::FutureExt;
use referee::{Cases, Kind, Referee};
use world::{Link, Simulated};

use super::commit::{CachedRoom, Environment, Outcome};

const COMMANDS: usize = 1_000_000;
const STEPS_PER_RUN: usize = 3000;
/// Who sits at each client: two players, a second tab of the first, and a third, who plays only in
/// a group.
const PEOPLE: [i64; 4] = [1, 2, 1, 3];

fn player(id: i64) -> Player {
    Player {
        id: PlayerId(id),
        name: format!("Player {id}"),
        bot: false,
        rating: None,
    }
}

struct Run {
    world: Simulated,
    cache: CachedRoom,
    pages: [Option<OnlineRoom>; 4],
    /// What each client has ever sent, to be sent again.
    sent: [Vec<ClientMessage>; 4],
    commands: usize,
}

impl Run {
    fn new(seed: u64, cases: Cases) -> Self {
        let mut random = Rng::with_seed(seed);
        let kind = random
            .choice([Kind::Friends, Kind::Group, Kind::Match, Kind::Event])
            .unwrap();
        let grid = Grid::new(random.i64(1..=3), random.i64(1..=2)).unwrap();
        let control = TimeControl {
            base_ms: 12_000,
            increment_ms: 1000,
        };
        let (clock, computer) = (
            random.bool().then_some(control),
            (random.u8(..4) == 0).then_some(Level::Rookie),
        );
        let room = match kind {
            Kind::Friends | Kind::Group => {
                let seats = Some(if kind == Kind::Group { 3 } else { 2 });
                Room::create(
                    &Setup {
                        seats,
                        clock,
                        computer,
                        ..grid.into()
                    },
                    &player(1),
                    Moment(0),
                )
                .unwrap()
            }
            Kind::Match => Room::matched(grid, control, [1, 2].map(player), Moment(0)),
            Kind::Event => {
                let sides = [
                    Contestant::Entrant(player(1)),
                    computer.map_or(Contestant::Entrant(player(2)), Contestant::Computer),
                ];
                Room::in_event(
                    "EK7M2QX".parse().unwrap(),
                    PauseCount::default(),
                    grid,
                    clock,
                    sides,
                    Moment(0),
                )
            }
        };
        let world = Simulated::new(random, &room, Referee::new(kind, cases));
        Self {
            world,
            cache: CachedRoom::default(),
            pages: Default::default(),
            sent: Default::default(),
            commands: 0,
        }
    }

    fn step(&mut self) {
        let (client, dice) = (
            self.world.random.usize(..PEOPLE.len()),
            self.world.random.u16(..1000),
        );
        match dice {
            0..1 => self.restart(),
            1..4 => self.world.outage = self.world.random.u8(1..12),
            4..14 => self.drop_link(client),
            14..26 => self.wait(),
            26..29 => self.go_away(|person| person == PEOPLE[client]),
            29..30 => self.go_away(|_| true),
            30..64 => self.computer(),
            64..70 => self.switch_tab(client),
            70..250 => self.repeat(client),
            _ if self.world.links[client].is_none() => self.connect(client),
            250..500 => self.play(client),
            500..750 => self.serve(client),
            _ => self.hear(client),
        }
    }

    /// Returns whether it succeeded. `from` is the client to answer.
    fn execute(&mut self, from: Option<usize>, command: Command) -> bool {
        self.commands += 1;
        self.world.command = command.clone();
        let work = self.cache.execute(&command, &mut self.world);
        // A command that does not finish stands for a server that died during it.
        let Some(outcome) = work.now_or_never() else {
            self.restart();
            return false;
        };
        if let Some(row) = self.cache.row() {
            assert_eq!(
                row.room, self.world.stored,
                "memory and disk differ after {command:?}"
            );
        }
        let succeeded = outcome.is_ok();
        if succeeded && matches!(command, Command::Tick) {
            let situation = self.world.situation();
            self.world
                .referee
                .judge_clock(&self.world.stored, &situation);
        }
        let answer = match outcome {
            Ok(Outcome::Saved | Outcome::Unchanged) => None,
            Ok(Outcome::Repeated(moved)) => Some(ServerMessage::Moved(moved)),
            Err(refusal) => Some(ServerMessage::Error(refusal)),
        };
        if let Some(link) = from.and_then(|client| self.world.links[client].as_mut()) {
            link.down.extend(answer);
        }
        succeeded
    }

    fn restart(&mut self) {
        (self.cache, self.world.links) = Default::default();
    }

    fn connect(&mut self, client: usize) {
        let person = player(PEOPLE[client]);
        let is_group = self.world.stored.game().seats().is_group();
        let wants_a_seat =
            (is_group || person.id == PlayerId(2)) && self.world.stored.would_seat(person.id);
        let command = if wants_a_seat {
            Command::Join(person.clone())
        } else {
            Command::UpdatePlayer(person.clone())
        };
        if self.execute(None, command)
            && let Some(row) = self.cache.row()
        {
            let down = self
                .world
                .snapshot(&row.room, person.id)
                .into_iter()
                .collect();
            self.world.links[client] = Some(Link {
                player: person.id,
                hidden: self.world.random.u8(..4) == 0,
                up: Default::default(),
                down,
            });
            self.execute(None, Command::Tick);
        }
    }

    fn wait(&mut self) {
        self.world.now = self.world.now + Duration::from_millis(self.world.random.u64(..12_000));
        self.execute(None, Command::Tick);
    }

    /// These people lose every link, and stay away while time passes. Whoever is left may then
    /// claim the game.
    fn go_away(&mut self, is_leaving: impl Fn(i64) -> bool) {
        let (leavers, stayers): (Vec<_>, Vec<_>) =
            (0..PEOPLE.len()).partition(|&client| is_leaving(PEOPLE[client]));
        leavers
            .into_iter()
            .for_each(|client| self.drop_link(client));
        for _ in 0..self.world.random.u8(1..10) {
            self.wait();
        }
        for client in stayers {
            self.send(
                client,
                ClientMessage::Claim {
                    round: None,
                    choice: Claim::Win,
                },
            );
            self.serve(client);
        }
    }

    fn switch_tab(&mut self, client: usize) {
        if let Some(link) = &mut self.world.links[client] {
            link.hidden = !link.hidden;
            self.execute(None, Command::Tick);
        }
    }

    /// All that was on its way is lost, in both directions.
    fn drop_link(&mut self, client: usize) {
        if let Some(seat) = self.world.links[client]
            .take()
            .and_then(|link| self.world.stored.seat_of(link.player))
        {
            self.execute(None, Command::Disconnected(seat));
        }
    }

    fn send(&mut self, client: usize, message: ClientMessage) {
        self.world.links[client]
            .iter_mut()
            .for_each(|link| link.up.push_back(message.clone()));
        self.sent[client].push(message);
    }

    fn play(&mut self, client: usize) {
        let (Some(page), random) = (&mut self.pages[client], &mut self.world.random) else {
            return;
        };
        let round = Some(page.view.round);
        let message = match (page.view.phase, random.u8(..60)) {
            (_, 2) if page.is_group() => Some(ClientMessage::Leave {}),
            (_, 3..20) if page.holdup().is_some() => page
                .holdup()
                .map(|seat| ClientMessage::StandIn { round, seat }),
            (_, 3) => Some(ClientMessage::Abort { round }),
            (Phase::Ended, _) => Some(page.offer_rematch()),
            (_, 0) => Some(ClientMessage::Resign { round }),
            (_, 1) => Some(ClientMessage::Claim {
                round,
                choice: if random.u8(..8) == 0 {
                    Claim::Computer
                } else {
                    Claim::Win
                },
            }),
            _ => random
                .choice(Vec::from_iter(page.game().board().open_lines()))
                .and_then(|line| page.draw(line)),
        };
        message
            .into_iter()
            .for_each(|message| self.send(client, message));
    }

    /// Mostly something recent, and now and then something from rounds ago.
    fn repeat(&mut self, client: usize) {
        let (sent, random) = (&self.sent[client], &mut self.world.random);
        let reach = if random.bool() { 2 } else { 50 };
        let message = sent.iter().rev().nth(random.usize(..reach)).cloned();
        self.world.links[client]
            .iter_mut()
            .for_each(|link| link.up.extend(message.clone()));
        self.serve(client);
    }

    fn serve(&mut self, client: usize) {
        let act = match self.world.links[client]
            .as_mut()
            .and_then(|link| link.up.pop_front())
        {
            Some(ClientMessage::Move(line)) => Action::Move(line, Duration::ZERO),
            Some(ClientMessage::Resign { round }) => Action::Resign { round },
            Some(ClientMessage::Rematch { round }) => Action::Offer {
                kind: OfferKind::Rematch,
                round,
            },
            Some(ClientMessage::Claim { round, choice }) => Action::Claim { round, choice },
            Some(ClientMessage::Abort { round }) => Action::Abort { round },
            Some(ClientMessage::StandIn { round, seat }) => Action::StandIn { round, seat },
            Some(ClientMessage::Leave {}) if self.world.stored.phase() != Phase::Waiting => {
                Action::Leave
            }
            _ => return,
        };
        self.execute(Some(client), Command::Action(PlayerId(PEOPLE[client]), act));
    }

    fn hear(&mut self, client: usize) {
        for _ in 0..4 {
            let Some(message) = self.world.links[client]
                .as_mut()
                .and_then(|link| link.down.pop_front())
            else {
                return;
            };
            match (&mut self.pages[client], message) {
                (Some(page), message) => {
                    for effect in page.apply(message, 0.0) {
                        assert_ne!(effect, Effect::Resync, "a link that never broke left a gap");
                        if let Effect::Send(message) = effect {
                            self.send(client, message);
                        }
                    }
                }
                (page, ServerMessage::Room(view)) => *page = OnlineRoom::new(*view, 0.0),
                (_, other) => panic!("{other:?} came before the room"),
            }
        }
    }

    fn computer(&mut self) {
        let Some(room) = self.cache.row().map(|row| &row.room) else {
            return;
        };
        if let Some((seat, _)) = room.computer_to_move() {
            let line = self
                .world
                .random
                .choice(Vec::from_iter(room.game().board().open_lines()))
                .unwrap();
            let line = Move {
                round: room.round(),
                ply: room.game().ply(),
                line: line.number().into(),
            };
            self.execute(None, Command::ComputerMove(seat, line));
        }
    }

    /// An event's room has one round.
    fn is_over(&self) -> bool {
        self.pages
            .iter()
            .flatten()
            .any(|page| page.view.event.is_some() && page.view.phase == Phase::Ended)
    }

    /// Once the faults stop, every page shows what is on disk. Only those who had lost their link
    /// call again.
    fn converge(&mut self) {
        (self.world.is_reliable, self.world.outage) = (true, 0);
        self.execute(None, Command::Tick);
        let is_busy = |link: &Option<Link>| {
            link.as_ref()
                .is_none_or(|link| link.up.len() + link.down.len() > 0)
        };
        while let Some(client) = self.world.links.iter().position(is_busy) {
            if self.world.links[client].is_none() {
                self.connect(client);
            }
            self.serve(client);
            self.hear(client);
        }
        for (page, id) in self.pages.iter().flatten().zip(PEOPLE) {
            let ServerMessage::Room(truth) = self
                .world
                .snapshot(&self.world.stored, PlayerId(id))
                .remove(0)
            else {
                panic!()
            };
            let shown = &page.view;
            assert_eq!(
                (page.game().moves(), shown.round, shown.phase),
                (truth.moves, truth.round, truth.phase)
            );
            assert_eq!(
                (&shown.result, &shown.players, shown.seat),
                (&truth.result, &truth.players, truth.seat)
            );
            assert_eq!(
                (&shown.series, &shown.played_by),
                (&truth.series, &truth.played_by)
            );
            // In a group, a seat's wins go with its player.
            assert!(page.is_group() || self.world.wins.starts_with(&truth.series));
        }
        self.world.is_reliable = false;
    }
}

#[test]
fn pages_converge_no_announced_move_is_lost_and_every_result_is_fair_and_counts_once() {
    let (mut commands, mut rounds, mut faults, mut cases) = (0, 0, 0, Cases::default());
    for seed in 0.. {
        let mut run = Run::new(seed, cases);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            for step in 1..=STEPS_PER_RUN {
                run.step();
                if step % 200 == 0 {
                    run.converge();
                    if run.is_over() {
                        break;
                    }
                }
            }
        }));
        assert!(outcome.is_ok(), "seed {seed}");
        (commands, rounds, faults) = (
            commands + run.commands,
            rounds + run.world.results.len(),
            faults + run.world.faults,
        );
        cases = run.world.referee.cases;
        if commands > COMMANDS {
            break;
        }
    }
    println!("{commands} commands, {rounds} results, {faults} store faults, {cases:?}");
    assert!(rounds > 10_000 && faults > 10_000);
    assert!(
        cases
            .timeouts
            .min(cases.forfeits)
            .min(cases.stopped_clocks)
            .min(cases.stand_ins)
            > 20
    );
}
