//! What a room does by itself: its alarm, its computer's move, presence and its place in the lobby.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Weak};
use std::time::Duration;

use dots_protocol::{Move, ServerMessage};
use dots_rules::Seats;
use tokio::sync::{Mutex, OwnedMutexGuard, oneshot};
use tokio::time::{Instant, sleep, sleep_until};

use super::ledger::Ledger;
use super::members::Company;
use super::room::LiveRoom;
use dots_core::room::{Changes, Command};
use dots_core::time::Moment;

/// However fast people come and go, a room hears of it at most this often.
pub const PRESENCE_SPACING: Duration = Duration::from_millis(250);
/// A mere change in the size of a great crowd waits longer, since all of it must be told.
const SPACING_PER_WATCHER: Duration = Duration::from_micros(500);
/// While service time stands still, an alarm that is nearly due stays so. This keeps it from
/// spinning.
const SHORTEST_ALARM: Duration = Duration::from_millis(10);
/// How long a room leaves a failing store alone.
const RETRY_PAUSE: Duration = Duration::from_millis(500);

pub struct Chores {
    pub room: Weak<Mutex<LiveRoom>>,
    alarm: Option<(Moment, Errand)>,
    thinking: Option<Errand>,
    presence: Option<(Instant, Errand)>,
    pub company_changed: bool,
    presence_stale: bool,
    /// When presence was last told, and who was online.
    told: Option<(Instant, [bool; Seats::MAX])>,
}

/// A task that waits for something on a room's behalf. Dropping this ends the wait.
type Errand = oneshot::Sender<()>;

enum Due {
    Alarm,
    Presence,
    Thought(Option<Command>),
}

impl Chores {
    pub fn new(room: Weak<Mutex<LiveRoom>>) -> Self {
        Self {
            room,
            alarm: None,
            thinking: None,
            presence: None,
            company_changed: false,
            presence_stale: false,
            told: None,
        }
    }

    /// `keep` holds the room in memory until the errand is done.
    fn send_errand(&self, keep: bool, wait: impl Future<Output = Due> + Send + 'static) -> Errand {
        let (errand, recalled) = oneshot::channel();
        let (room, kept) = (self.room.clone(), self.room.upgrade().filter(|_| keep));
        tokio::spawn(async move {
            let due = tokio::select! {
                due = wait => due,
                _ = recalled => return,
            };
            if let Some(room) = kept.or_else(|| room.upgrade()) {
                Box::pin(async { Held::wait_for(&room).await.attend_to(due).await }).await;
            }
        });
        errand
    }
}

/// The sole use of a room, which lasts through a save, so that nobody sees what is not committed.
/// Letting go does the chores.
pub struct Held(OwnedMutexGuard<LiveRoom>);

impl Held {
    pub async fn wait_for(room: &Arc<Mutex<LiveRoom>>) -> Self {
        Self(room.clone().lock_owned().await)
    }

    pub fn if_free(room: &Arc<Mutex<LiveRoom>>) -> Option<Self> {
        room.clone().try_lock_owned().ok().map(Self)
    }
}

impl Deref for Held {
    type Target = LiveRoom;

    fn deref(&self) -> &LiveRoom {
        &self.0
    }
}

impl DerefMut for Held {
    fn deref_mut(&mut self) -> &mut LiveRoom {
        &mut self.0
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        if std::thread::panicking() {
            // The members reconnect, and find the room loaded afresh.
            self.ledger = Ledger::default();
            return self.hall.members.disconnect();
        }
        let news = std::mem::replace(&mut self.hall.news, Changes::empty());
        let company_changed = std::mem::take(&mut self.chores.company_changed);
        self.chores.presence_stale |= company_changed || news.contains(Changes::SNAPSHOT);
        self.set_alarm();
        self.think(news);
        self.tell_presence();
        self.report_company();
        self.update_lobby(news);
    }
}

impl LiveRoom {
    async fn attend_to(&mut self, due: Due) {
        let command = match due {
            Due::Alarm => {
                self.chores.alarm = None;
                Some(Command::Tick)
            }
            Due::Presence => {
                self.chores.presence = None;
                None
            }
            Due::Thought(command) => {
                self.chores.thinking = None;
                command
            }
        };
        if let Some(command) = command.filter(|_| !self.hall.app.is_stopping()) {
            self.run(command).await.ok();
        }
    }

    /// An alarm that is too early is left to ring, so most moves touch no timer.
    fn set_alarm(&mut self) {
        let app = &self.hall.app;
        let at = match self.ledger.row() {
            Some(row) => row.room.deadline(&app.settings.timeouts()),
            None if self.ledger.is_certain() => return,
            None => app.clock.now() + RETRY_PAUSE,
        };
        if self
            .chores
            .alarm
            .as_ref()
            .is_none_or(|(set_for, _)| at < *set_for)
        {
            let wait = at.since(app.clock.now()).max(SHORTEST_ALARM);
            let ring = async move {
                sleep(wait).await;
                Due::Alarm
            };
            self.chores.alarm = Some((at, self.chores.send_errand(false, ring)));
        }
    }

    fn think(&mut self, news: Changes) {
        if news.intersects(Changes::MOVED | Changes::ENDED | Changes::SNAPSHOT) {
            self.chores.thinking = None;
        }
        let Some(room) = self
            .ledger
            .row()
            .map(|row| &row.room)
            .filter(|_| self.chores.thinking.is_none())
        else {
            return;
        };
        let Some((seat, level)) = room.computer_to_move() else {
            return;
        };
        if self.hall.app.is_stopping()
            || self
                .hall
                .remote
                .as_ref()
                .is_some_and(|remote| !remote.thinks)
        {
            return;
        }
        let (app, game, round) = (self.hall.app.clone(), room.game().clone(), room.round());
        let time_left = room
            .running_clock()
            .map(|(_, at)| at.since(app.clock.now()));
        let think = async move {
            let ply = game.ply();
            let line = app.computers.choose(level, game, time_left).await;
            if line.is_none() {
                sleep(RETRY_PAUSE).await;
            }
            Due::Thought(line.map(|line| {
                Command::ComputerMove(
                    seat,
                    Move {
                        round,
                        ply,
                        line: line.number().into(),
                    },
                )
            }))
        };
        self.chores.thinking = Some(self.chores.send_errand(true, think));
    }

    fn tell_presence(&mut self) {
        let (chores, hall) = (&mut self.chores, &self.hall);
        let Some(row) = self
            .ledger
            .row()
            .filter(|_| chores.presence_stale && !hall.members.is_empty())
        else {
            return;
        };
        let (
            now,
            Company {
                online, watchers, ..
            },
        ) = (Instant::now(), hall.company());
        if hall.remote.is_some() {
            // Not before other nodes have had time to say who is with them.
            chores.told.get_or_insert((now, online));
        }
        let at = chores.told.map_or(now, |(told_at, was_online)| {
            let crowd = if online == was_online {
                watchers as u32
            } else {
                0
            };
            told_at + PRESENCE_SPACING.max(SPACING_PER_WATCHER * crowd)
        });
        if at <= now {
            (chores.presence_stale, chores.presence, chores.told) =
                (false, None, Some((now, online)));
            hall.members
                .tell_all(&[ServerMessage::Presence(hall.presence(&row.room))]);
        } else if chores
            .presence
            .as_ref()
            .is_none_or(|(set_for, _)| at < *set_for)
        {
            let wait = async move {
                sleep_until(at).await;
                Due::Presence
            };
            chores.presence = Some((at, chores.send_errand(false, wait)));
        }
    }

    fn report_company(&mut self) {
        let hall = &mut self.hall;
        if let Some(word) = hall
            .remote
            .as_mut()
            .and_then(|remote| remote.report(hall.members.company()))
        {
            hall.tell_other_nodes(|| word);
        }
    }

    /// A room that all its players have left is no longer worth showing.
    fn update_lobby(&mut self, news: Changes) {
        let hall = &mut self.hall;
        let is_ours = || {
            let elsewhere = hall.remote.as_ref().zip(hall.app.cluster.as_ref());
            hall.members.company().attended
                && !elsewhere.is_some_and(|(remote, cluster)| {
                    remote.leaves_listing_to_others(cluster.bus.node)
                })
        };
        match self
            .ledger
            .row()
            .filter(|row| row.room.is_listed() && is_ours())
        {
            Some(row) => hall
                .app
                .lobby
                .listings
                .post(&mut hall.post, hall.code, row, news),
            None => hall.app.lobby.listings.take_down(&mut hall.post),
        }
    }
}
