//! Creates the simulated users, at the rates that the options ask for.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use dots_protocol::{EventCode, RoomCode, Setup};
use dots_rules::Grid;
use tokio::task::spawn_local;
use tokio::time::{Instant, interval, sleep_until};

use crate::client::Client;
use crate::options::Options;
use crate::run::Run;
use crate::user::{Lifetime, Role, SharedCode, User};

/// The board of the short-lived rooms that `--churn` creates.
const CHURN_BOARD: Grid = Grid::square(2);

/// All the simulated users of a run.
pub struct Crowd {
    run: Rc<Run>,
    users: RefCell<Vec<Weak<RefCell<User>>>>,
    spawned: Cell<u32>,
}

/// A user who has not connected yet.
enum NewUser {
    /// Can connect at once.
    Ready(Role),
    /// Must first wait for another user to create a room or an event, and share its code.
    AwaitingCode(SharedCode, fn(RoomCode) -> Role),
}

impl Crowd {
    /// A crowd with no users yet.
    pub fn new(run: Rc<Run>) -> Rc<Self> {
        Rc::new(Self {
            run,
            users: RefCell::default(),
            spawned: Cell::default(),
        })
    }

    /// How many users have not yet received a move that was sent in their room.
    pub fn count_behind(&self) -> usize {
        self.users
            .borrow()
            .iter()
            .filter_map(Weak::upgrade)
            .filter(|user| user.borrow().is_behind())
            .count()
    }

    /// Starts the users who stay for the whole run. With `--churn`, it then keeps starting
    /// short-lived users until the run ends.
    pub async fn spawn_all(self: Rc<Self>) {
        let options = &self.run.options;
        let mut next_arrival = Instant::now();
        for user in permanent_users(options) {
            self.spawn(user, Lifetime::WholeRun);
            next_arrival += options.arrival_interval;
            sleep_until(next_arrival).await;
        }
        if let Some(period) = options.churn_interval {
            self.churn(period).await;
        }
    }

    async fn churn(self: &Rc<Self>, period: Duration) {
        let mut ticks = interval(period);
        while !self.run.is_ending.get() {
            let [host, guest] = host_and_guest(CHURN_BOARD.into(), &SharedCode::default());
            if fastrand::bool() {
                self.spawn(host, Lifetime::OneRound);
                self.spawn(guest, Lifetime::OneRound);
            } else {
                self.spawn(host, Lifetime::UntilSeated);
            }
            ticks.tick().await;
        }
    }

    fn spawn(self: &Rc<Self>, user: NewUser, lifetime: Lifetime) {
        let number = self.spawned.get();
        self.spawned.set(number + 1);
        let crowd = self.clone();
        spawn_local(async move {
            let role = match user {
                NewUser::Ready(role) => role,
                NewUser::AwaitingCode(code, make_role) => make_role(*code.wait().await),
            };
            let user = crowd.register(User::new(crowd.run.clone(), role, lifetime));
            let is_permanent = lifetime == Lifetime::WholeRun;
            let client = Client::new(crowd.run.clone(), user, number, is_permanent);
            client.keep_connected().await;
        });
    }

    fn register(&self, user: User) -> Rc<RefCell<User>> {
        let user = Rc::new(RefCell::new(user));
        let mut users = self.users.borrow_mut();
        // Before the list has to grow, drop the users who have left.
        if users.len() == users.capacity() {
            users.retain(|user| user.strong_count() > 0);
        }
        users.push(Rc::downgrade(&user));
        user
    }
}

/// The users who stay for the whole run, in the order in which they connect.
fn permanent_users(options: &Options) -> Vec<NewUser> {
    let mut users = Vec::new();

    let codes: Vec<_> = (0..options.games).map(|_| SharedCode::default()).collect();
    let between_friends = Setup {
        listed: Some(options.lobby > 0),
        ..options.board.into()
    };
    for code in &codes {
        users.extend(host_and_guest(between_friends, code));
    }

    for &(level, games) in &options.computer {
        let setup = Setup {
            computer: Some(level),
            ..options.board.into()
        };
        for _ in 0..games {
            users.push(NewUser::Ready(Role::Host(setup, SharedCode::default())));
        }
    }

    let watched_games = options.watched.map_or(options.games, usize::from);
    let watched_codes = codes.iter().take(watched_games);
    for code in watched_codes.cycle().take(options.watchers) {
        users.push(NewUser::AwaitingCode(code.clone(), Role::Watcher));
    }

    users.extend((0..options.seekers).map(|_| NewUser::Ready(Role::Seeker)));
    users.extend((0..options.lobby).map(|_| NewUser::Ready(Role::LobbyViewer)));

    if options.entrants > 0 {
        let event_code = SharedCode::default();
        users.push(NewUser::Ready(Role::Organiser(event_code.clone())));
        let entrant = |code| Role::Entrant(EventCode(code), fastrand::u64(..));
        for _ in 0..options.entrants {
            users.push(NewUser::AwaitingCode(event_code.clone(), entrant));
        }
    }
    users
}

fn host_and_guest(setup: Setup, code: &SharedCode) -> [NewUser; 2] {
    [
        NewUser::Ready(Role::Host(setup, code.clone())),
        NewUser::AwaitingCode(code.clone(), Role::Guest),
    ]
}
