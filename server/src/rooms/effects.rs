//! What follows from any use of a room: its timer, its computer's move, what its members may do,
//! presence, and its entry in the lobby. [`LiveRoom::run_effects`] brings all of them up to date.

use std::time::Duration;

use dots_core::room::{Changes, Command};
use dots_core::time::Moment;
use dots_protocol::{Move, ServerMessage};
use dots_rules::Seats;
use tokio::time::{Instant, sleep, sleep_until};

use super::commit::Environment;
use super::listings::ListingHandle;
use super::live_room::LiveRoom;
use super::presence::PRESENCE_INTERVAL;
use super::timers::{TaskHandle, Wake};

/// A change in only the size of a large crowd waits longer, since all of the crowd must be told.
const PRESENCE_INTERVAL_PER_WATCHER: Duration = Duration::from_micros(500);
/// While service time stands still, a deadline that is nearly due stays so. This keeps its timer
/// from spinning.
const SHORTEST_TIMER: Duration = Duration::from_millis(10);
/// How long a room waits before it tries again, after the store or its computer has failed.
const RETRY_PAUSE: Duration = Duration::from_millis(500);

/// What a room's effects remember from one run to the next.
#[derive(Default)]
pub struct Effects {
    /// Set when someone has come or gone since the last run.
    pub presence_changed: bool,
    deadline_timer: Option<(Moment, TaskHandle)>,
    computer_move: Option<TaskHandle>,
    presence_timer: Option<(Instant, TaskHandle)>,
    has_unsent_presence: bool,
    /// When presence was last sent, and who was online then.
    last_presence: Option<(Instant, [bool; Seats::MAX])>,
    listing: Option<ListingHandle>,
}

impl LiveRoom {
    /// Runs before the room's lock is released.
    pub fn run_effects(&mut self) {
        let changes = std::mem::replace(&mut self.io.announced, Changes::empty());
        let presence_changed = std::mem::take(&mut self.effects.presence_changed);
        self.effects.has_unsent_presence |= presence_changed || changes.contains(Changes::SNAPSHOT);

        self.set_deadline_timer();
        self.start_computer_move(changes);
        if presence_changed || !changes.is_empty() {
            self.send_allowed();
        }
        self.send_presence();
        self.report_presence_to_other_nodes();
        self.update_listing(changes);
    }

    /// Does what a task from `timers.rs` has woken the room for.
    pub async fn handle_wake(&mut self, wake: Wake) {
        let command = match wake {
            Wake::Deadline => {
                self.effects.deadline_timer = None;
                Some(Command::Tick)
            }
            Wake::Presence => {
                self.effects.presence_timer = None;
                None
            }
            Wake::Computer(command) => {
                self.effects.computer_move = None;
                command
            }
        };
        if let Some(command) = command
            && !self.io.rooms.health.is_stopping()
        {
            self.execute(command).await.ok();
        }
    }

    /// A timer that is set too early is left to fire, so most moves touch no timer.
    fn set_deadline_timer(&mut self) {
        let rooms = &self.io.rooms;
        let deadline = match self.cache.room() {
            Some(room) => room.deadline(&rooms.timeouts),
            None if self.cache.is_valid() => return,
            None => rooms.clock.now() + RETRY_PAUSE,
        };
        if self
            .effects
            .deadline_timer
            .as_ref()
            .is_some_and(|(set_for, _)| *set_for <= deadline)
        {
            return;
        }
        let wait = deadline.since(rooms.clock.now()).max(SHORTEST_TIMER);
        let timer = self.wake_after(async move {
            sleep(wait).await;
            Wake::Deadline
        });
        self.effects.deadline_timer = Some((deadline, timer));
    }

    fn start_computer_move(&mut self, changes: Changes) {
        if changes.intersects(Changes::MOVED | Changes::ENDED | Changes::SNAPSHOT) {
            // Any search under way is about a position that has gone.
            self.effects.computer_move = None;
        }
        let Some(room) = self.cache.room() else {
            return;
        };
        let Some((seat, level)) = room.computer_to_move() else {
            return;
        };
        let is_ours = self
            .io
            .remote
            .as_ref()
            .is_none_or(|remote| remote.runs_computers);
        if !is_ours || self.effects.computer_move.is_some() || self.io.rooms.health.is_stopping() {
            return;
        }

        let rooms = self.io.rooms.clone();
        let (game, round) = (room.game().clone(), room.round());
        let time_left = room
            .running_clock()
            .map(|(_, ends_at)| ends_at.since(rooms.clock.now()));
        let search = async move {
            let ply = game.ply();
            let Some(line) = rooms.computers.choose(level, game, time_left).await else {
                sleep(RETRY_PAUSE).await;
                return Wake::Computer(None);
            };
            let line = line.number().into();
            Wake::Computer(Some(Command::ComputerMove(seat, Move { round, ply, line })))
        };
        self.effects.computer_move = Some(self.keep_and_wake_after(search));
    }

    /// What a watcher may do changes only with the seats, and so comes with a snapshot.
    fn send_allowed(&mut self) {
        let Some(room) = self.cache.room() else {
            return;
        };
        let situation = self.io.situation();
        for member in self.io.members.players_mut() {
            member.update_allowed(room, &situation);
        }
    }

    /// Sends presence now or, if it was sent very recently, sets a timer for it.
    fn send_presence(&mut self) {
        if !self.effects.has_unsent_presence || self.io.members.is_empty() {
            return;
        }
        let Some(room) = self.cache.room() else {
            return;
        };
        let (now, presence) = (Instant::now(), self.io.presence());
        if self.io.remote.is_some() {
            // The first one waits too, until other nodes have had time to report theirs.
            self.effects
                .last_presence
                .get_or_insert((now, presence.online));
        }

        let due_at = match self.effects.last_presence {
            None => now,
            Some((sent_at, online)) if online != presence.online => sent_at + PRESENCE_INTERVAL,
            Some((sent_at, _)) => {
                let for_crowd = PRESENCE_INTERVAL_PER_WATCHER * presence.watchers as u32;
                sent_at + for_crowd.max(PRESENCE_INTERVAL)
            }
        };
        if due_at <= now {
            self.effects.has_unsent_presence = false;
            self.effects.presence_timer = None;
            self.effects.last_presence = Some((now, presence.online));
            self.io
                .send_to_all(&[ServerMessage::Presence(presence.view(room))]);
        } else if self
            .effects
            .presence_timer
            .as_ref()
            .is_none_or(|(set_for, _)| due_at < *set_for)
        {
            let timer = self.wake_after(async move {
                sleep_until(due_at).await;
                Wake::Presence
            });
            self.effects.presence_timer = Some((due_at, timer));
        }
    }

    fn report_presence_to_other_nodes(&mut self) {
        if let Some(remote) = &mut self.io.remote {
            remote.report(
                &self.io.rooms.cluster,
                self.io.code,
                self.io.members.presence(),
            );
        }
    }

    fn update_listing(&mut self, changes: Changes) {
        match self.cache.row() {
            Some(row) if row.room.is_listed() && self.is_listed_by_this_node() => {
                let listings = &self.io.rooms.listings;
                listings.update(&mut self.effects.listing, self.io.code, row, changes);
            }
            _ => self.remove_listing(),
        }
    }

    /// Of the nodes that have a room's players, the oldest lists it. So a room that all its players
    /// have left is not listed at all.
    fn is_listed_by_this_node(&self) -> bool {
        let this_node = self.io.rooms.cluster.id();
        let remote = self.io.remote.as_ref();
        self.io.members.presence().attended
            && !remote.is_some_and(|remote| remote.is_attended_on_node_older_than(this_node))
    }

    /// Takes the room out of the lobby, if it is there.
    pub fn remove_listing(&mut self) {
        if let Some(listing) = self.effects.listing.take() {
            self.io.rooms.listings.remove(listing);
        }
    }
}
