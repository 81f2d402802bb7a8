//! One room's driver: the room decides, the store commits, and only then is anyone told.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use dots_protocol::{Move, Moved, Reason, Refusal, RoomCode, ServerMessage};
use dots_rules::Seat;
use futures::channel::mpsc;
use futures::future::{BoxFuture, OptionFuture};
use futures::{FutureExt, StreamExt};
use tokio::time::{Instant, sleep_until};

use super::members::{self, Member, MemberId, Members};
use super::{Request, no_room};
use crate::App;
use crate::player::Player;
use crate::room::{Act, Command, Decision, News, Room, Situation};
use crate::store::{RoomRow, RoomSave, StoreError, Write};

/// However fast people come and go, a room hears of it at most this often.
const PRESENCE_SPACING: Duration = Duration::from_millis(250);
/// How long a room leaves a failing store alone before it tries its own commands again.
const RETRY_PAUSE: Duration = Duration::from_millis(500);
const SAVE_ATTEMPTS: usize = 3;

pub(super) fn spawn(app: Arc<App>, code: RoomCode) -> mpsc::UnboundedSender<Request> {
    let (sender, inbox) = mpsc::unbounded();
    let now = Instant::now();
    let room = LiveRoom {
        app,
        code,
        row: None,
        in_doubt: true,
        members: Members::default(),
        presence_changed: false,
        next_presence: now,
        next_retry: now,
        thinking: None,
    };
    tokio::spawn(room.run(inbox));
    sender
}

struct LiveRoom {
    app: Arc<App>,
    code: RoomCode,
    /// The committed state that the members know. None if there is no such room.
    row: Option<RoomRow>,
    /// Whether the store may hold something else.
    in_doubt: bool,
    members: Members,
    presence_changed: bool,
    next_presence: Instant,
    next_retry: Instant,
    thinking: Option<BoxFuture<'static, Option<Command>>>,
}

impl LiveRoom {
    async fn run(mut self, mut inbox: mpsc::UnboundedReceiver<Request>) {
        let mut alarm = pin!(sleep_until(Instant::now()));
        loop {
            let alarm_at = self.next_alarm();
            alarm_at.inspect(|&at| alarm.as_mut().reset(at));
            let own_command = tokio::select! {
                biased;
                () = &mut alarm, if alarm_at.is_some() => Some(Command::Tick),
                Some(request) = inbox.next() => {
                    self.serve(request).await;
                    None
                }
                Some(reply) = OptionFuture::from(self.thinking.as_mut()) => {
                    self.thinking = None;
                    reply
                }
            };
            if let Some(command) = own_command {
                self.execute(&command).await.ok();
            }
            self.tell_presence();
            self.start_thinking();

            let unneeded = self.members.is_empty() && self.thinking.is_none();
            if unneeded && self.app.rooms.0.remove_if(&self.code, |_, inbox| inbox.is_empty()).is_some() {
                return;
            }
        }
    }

    fn next_alarm(&self) -> Option<Instant> {
        let deadline = self.row.as_ref()?.room.deadline(self.app.settings.room_lifetime);
        let wait = if self.in_doubt { Duration::ZERO } else { deadline.since(self.app.clock.now()) };
        let tick = self.next_retry.max(Instant::now() + wait);
        Some(if self.presence_changed { tick.min(self.next_presence) } else { tick })
    }

    async fn serve(&mut self, request: Request) {
        let presence_command = match request {
            Request::Act(member, act, reply) => return drop(reply.send(self.act(member, act).await)),
            Request::Sweep(reply) => return drop(reply.send(Box::pin(self.sweep()).await)),
            Request::Enter(member, joiner, reply) => {
                let seat = Box::pin(self.enter(member, joiner)).await;
                let arrived = matches!(seat, Ok(Some(_))).then_some(Command::Arrived);
                reply.send(seat).ok();
                arrived
            }
            Request::Answering(member, answering) => {
                self.members.set_answering(member, answering);
                answering.then_some(Command::Arrived)
            }
            Request::Leave(member) => self.members.remove(member).map(Command::Left),
        };
        self.presence_changed = true;
        if let Some(command) = presence_command {
            Box::pin(self.execute(&command)).await.ok();
        }
    }

    async fn enter(&mut self, member: Member, joiner: Option<Player>) -> Result<Option<Seat>, Refusal> {
        self.execute(&joiner.map_or(Command::Tick, Command::Join)).await?;
        Ok(self.members.admit(member, self.code, &self.row.as_ref().ok_or_else(no_room)?.room))
    }

    async fn act(&mut self, member: MemberId, act: Act) -> Result<(), Refusal> {
        let not_seated = || Reason::NotSeated.because("you have no seat in this room");
        let (seat, _) = self.members.seated(member).ok_or_else(not_seated)?;
        if let Some(repeat) = self.execute(&Command::Act(seat, act)).await?
            && let Some((_, sender)) = self.members.seated(member)
        {
            sender.tell(&mut ServerMessage::Moved(repeat).into());
        }
        Ok(())
    }

    /// Acts on the deadline, and books the next visit.
    async fn sweep(&mut self) -> Result<(), Refusal> {
        self.execute(&Command::Tick).await?;
        let row = self.row.as_mut().ok_or_else(no_room)?;
        let at = row.room.wake_at(self.app.settings.room_lifetime, self.app.clock.now());
        // Assumed done even if that is in doubt: erring late makes the next save write it again.
        row.wake_at = row.wake_at.max(at);
        self.app.store.write(Write::WakeAt { id: row.id, version: row.version, at }).await?;
        Ok(())
    }

    /// Returns the move, if the command only repeats one.
    async fn execute(&mut self, command: &Command) -> Result<Option<Moved>, Refusal> {
        for _ in 0..SAVE_ATTEMPTS {
            if self.in_doubt && Box::pin(self.reload()).await.is_err() {
                break;
            }
            let row = self.row.as_ref().ok_or_else(no_room)?;
            let lifetime = self.app.settings.room_lifetime;
            let situation = Situation { now: self.app.clock.now(), lifetime, online: self.members.online() };
            match row.room.decide(command, &situation)? {
                Decision::Nothing => return Ok(None),
                Decision::Repeat(moved) => return Ok(Some(moved)),
                Decision::Change(room, news) => {
                    if let Some(saved) = save(&self.app, self.code, row, room).await {
                        self.announce(saved, news);
                        return Ok(None);
                    }
                }
                Decision::Expire => {
                    self.app.store.write(Write::DeleteRoom { id: row.id, version: row.version }).await.ok();
                }
            }
            self.in_doubt = true;
        }
        self.next_retry = Instant::now() + RETRY_PAUSE;
        Err(StoreError.into())
    }

    async fn reload(&mut self) -> Result<(), StoreError> {
        let stored = self.app.store.room(self.code).await?;
        self.in_doubt = false;
        match stored {
            Some(row) if self.row.as_ref().is_some_and(|known| known.version == row.version) => {}
            Some(row) => self.announce(row, vec![News::Snapshot]),
            None => {
                (self.row, self.thinking) = (None, None);
                std::mem::take(&mut self.members).tell_all(ServerMessage::Error(no_room()));
            }
        }
        Ok(())
    }

    fn announce(&mut self, committed: RoomRow, news: Vec<News>) {
        let room = &self.row.insert(committed).room;
        self.thinking = None;
        for news in news {
            match news {
                News::Moved(moved) => self.members.tell_all(ServerMessage::Moved(moved)),
                News::Ended(ended) => self.members.tell_all(ServerMessage::Ended(ended)),
                News::Offers => self.members.tell_all(members::offers(room)),
                News::Snapshot => {
                    self.members.tell_snapshot(self.code, room);
                    self.presence_changed = true;
                }
            }
        }
    }

    fn tell_presence(&mut self) {
        let Some(row) = self.row.as_ref().filter(|_| self.presence_changed && Instant::now() >= self.next_presence)
        else {
            return;
        };
        self.presence_changed = false;
        self.next_presence = Instant::now() + PRESENCE_SPACING;
        self.members.tell_all(ServerMessage::Presence(self.members.presence(&row.room)));
    }

    fn start_thinking(&mut self) {
        let Some(RoomRow { room, .. }) = self.row.as_ref().filter(|_| self.thinking.is_none() && !self.in_doubt) else {
            return;
        };
        let Some((seat, level)) = room.computer_to_move() else { return };
        let (app, game, round) = (self.app.clone(), room.game().clone(), room.round());
        let think = async move {
            let ply = game.ply();
            let line = app.computers.choose(level, game).await?;
            Some(Command::Act(seat, Act::Move(Move { round, ply, line: line.number().into() })))
        };
        self.thinking = Some(think.boxed());
    }
}

impl Drop for LiveRoom {
    /// Only a panic ends a room that has members. They reconnect, and find it loaded afresh.
    fn drop(&mut self) {
        self.members.disconnect();
    }
}

/// Saves `room` as the version after `previous`, and returns it if it is certainly committed.
async fn save(app: &App, code: RoomCode, previous: &RoomRow, room: Room) -> Option<RoomRow> {
    let (id, version) = (previous.id, previous.version + 1);
    let wake_at = previous.wake_at.min(room.wake_at(app.settings.room_lifetime, app.clock.now()));
    let further = Vec::from_iter((wake_at < previous.wake_at).then_some(Write::WakeAt { id, version, at: wake_at }));
    if let Ok(true) = app.store.save(RoomSave { id, version, state: room.encode() }, further).await {
        return Some(RoomRow { id, version, wake_at, room });
    }
    Box::pin(app.store.room(code)).await.ok()?.filter(|stored| stored.version == version && stored.room == room)
}
