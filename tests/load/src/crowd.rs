//! Who comes, and when.

use std::cell::{Cell, RefCell};
use std::iter::repeat_with;
use std::rc::{Rc, Weak};
use std::time::Duration;

use dots_protocol::{EventCode, RoomCode, Setup};
use dots_rules::Grid;
use tokio::task::spawn_local;
use tokio::time::{Instant, interval, sleep_until};

use crate::client::Client;
use crate::person::{Invite, Person, Role, Stay};
use crate::run::Run;

const PASSERS_BOARD: Grid = Grid::square(2);

pub struct Crowd {
    run: Rc<Run>,
    people: RefCell<Vec<Weak<RefCell<Person>>>>,
    admitted: Cell<u32>,
}

/// Someone who can set out, or who first needs an invitation.
enum Arrival {
    Alone(Role),
    Invited(Invite, fn(RoomCode) -> Role),
}

impl Crowd {
    pub fn new(run: Rc<Run>) -> Rc<Self> {
        Rc::new(Self {
            run,
            people: RefCell::default(),
            admitted: Cell::default(),
        })
    }

    /// How many have yet to hear a line that was sent in their room.
    pub fn behind(&self) -> usize {
        self.people
            .borrow()
            .iter()
            .filter_map(Weak::upgrade)
            .filter(|person| person.borrow().is_behind())
            .count()
    }

    /// Brings in those who stay, and then the passers-by until the run ends.
    pub async fn gather(self: Rc<Self>) {
        let mut due = Instant::now();
        for arrival in self.regulars() {
            self.admit(arrival, Stay::Throughout);
            due += self.run.plan.arrivals;
            sleep_until(due).await;
        }
        if let Some(period) = self.run.plan.churn {
            self.churn(period).await;
        }
    }

    fn regulars(&self) -> Vec<Arrival> {
        let plan = &self.run.plan;
        let invites: Vec<_> = repeat_with(Invite::default).take(plan.games).collect();
        let friendly = Setup {
            listed: Some(plan.lobby > 0),
            ..plan.board.into()
        };
        let mut arrivals: Vec<_> = invites
            .iter()
            .flat_map(|invite| friends(friendly, invite))
            .collect();
        for &(level, games) in &plan.computer {
            let setup = Setup {
                computer: Some(level),
                ..plan.board.into()
            };
            arrivals.extend(
                repeat_with(|| Arrival::Alone(Role::Host(setup, Invite::default()))).take(games),
            );
        }
        let watched = invites
            .iter()
            .take(plan.watched.map_or(plan.games, usize::from));
        arrivals.extend(
            watched
                .cycle()
                .take(plan.watchers)
                .map(|game| Arrival::Invited(game.clone(), Role::Watcher)),
        );
        arrivals.extend(repeat_with(|| Arrival::Alone(Role::Seeker)).take(plan.seekers));
        arrivals.extend(repeat_with(|| Arrival::Alone(Role::LobbyViewer)).take(plan.lobby));
        if plan.entrants > 0 {
            let (invite, entrant) = (Invite::default(), |code| {
                Role::Entrant(EventCode(code), fastrand::u64(..))
            });
            arrivals.push(Arrival::Alone(Role::Organiser(invite.clone())));
            arrivals.extend(
                repeat_with(|| Arrival::Invited(invite.clone(), entrant)).take(plan.entrants),
            );
        }
        arrivals
    }

    async fn churn(self: &Rc<Self>, period: Duration) {
        let mut ticks = interval(period);
        while !self.run.is_ending.get() {
            let [host, guest] = friends(PASSERS_BOARD.into(), &Invite::default());
            if fastrand::bool() {
                self.admit(host, Stay::OneRound);
                self.admit(guest, Stay::OneRound);
            } else {
                self.admit(host, Stay::UntilSeated);
            }
            ticks.tick().await;
        }
    }

    fn admit(self: &Rc<Self>, arrival: Arrival, stay: Stay) {
        let number = self.admitted.replace(self.admitted.get() + 1);
        let crowd = self.clone();
        spawn_local(async move {
            let role = match arrival {
                Arrival::Alone(role) => role,
                Arrival::Invited(invite, role) => role(*invite.wait().await),
            };
            let person = crowd.enrol(Person::new(crowd.run.clone(), role, stay));
            Client::new(crowd.run.clone(), person, number, stay == Stay::Throughout)
                .stay()
                .await;
        });
    }

    fn enrol(&self, person: Person) -> Rc<RefCell<Person>> {
        let (mut people, person) = (self.people.borrow_mut(), Rc::new(RefCell::new(person)));
        if people.len() == people.capacity() {
            people.retain(|person| person.strong_count() > 0);
        }
        people.push(Rc::downgrade(&person));
        person
    }
}

fn friends(setup: Setup, invite: &Invite) -> [Arrival; 2] {
    [
        Arrival::Alone(Role::Host(setup, invite.clone())),
        Arrival::Invited(invite.clone(), Role::Guest),
    ]
}
