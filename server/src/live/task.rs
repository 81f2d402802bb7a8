//! One room's task: its requests, its alarms and its computer, one at a time.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use dots_protocol::{Move, Phase, Reaction, Reason, Refusal, RoomCode, ServerMessage};
use dots_rules::Seats;
use futures::channel::mpsc;
use futures::future::{BoxFuture, OptionFuture};
use futures::{FutureExt, StreamExt};
use tokio::time::{Instant, sleep_until};

use super::commit::snapshot;
use super::members::{Member, MemberId, Members};
use super::{Reply, Request, Stay, no_room};
use crate::App;
use crate::lobby::Post;
use crate::room::{Act, Command};
use crate::store::{RoomRow, Write};

/// However fast people come and go, a room hears of it at most this often.
const PRESENCE_SPACING: Duration = Duration::from_millis(250);
const REACTION_SPACING: Duration = Duration::from_secs(1);
/// While service time stands still, an alarm that is nearly due stays so. This keeps it from spinning.
const SHORTEST_ALARM: Duration = Duration::from_millis(10);

pub(super) fn spawn(app: Arc<App>, code: RoomCode) -> mpsc::UnboundedSender<Request> {
    let (sender, inbox) = mpsc::unbounded();
    let now = Instant::now();
    let room = LiveRoom {
        app,
        code,
        row: None,
        in_doubt: true,
        members: Members::default(),
        post: Post::default(),
        presence_changed: false,
        next_presence: now,
        next_retry: now,
        next_reaction: [now; Seats::MAX],
        thinking: None,
    };
    tokio::spawn(room.run(inbox));
    sender
}

pub(super) struct LiveRoom {
    pub app: Arc<App>,
    pub code: RoomCode,
    /// The committed state that the members know. None if there is no such room.
    pub row: Option<RoomRow>,
    /// Whether the store may hold something else.
    pub in_doubt: bool,
    pub members: Members,
    post: Post,
    pub presence_changed: bool,
    next_presence: Instant,
    pub next_retry: Instant,
    next_reaction: [Instant; Seats::MAX],
    /// The computer's move, on its way.
    pub thinking: Option<BoxFuture<'static, Option<Command>>>,
}

impl LiveRoom {
    async fn run(mut self, mut inbox: mpsc::UnboundedReceiver<Request>) {
        let mut alarm = pin!(sleep_until(Instant::now()));
        loop {
            let alarm_at = self.next_alarm();
            alarm_at.inspect(|&at| alarm.as_mut().reset(at));
            let own_command = tokio::select! {
                biased;
                () = &mut alarm, if alarm_at.is_some() => {
                    self.next_retry = Instant::now() + SHORTEST_ALARM;
                    Some(Command::Tick)
                }
                Some(reply) = OptionFuture::from(self.thinking.as_mut()) => {
                    self.thinking = None;
                    reply
                }
                Some(request) = inbox.next() => self.serve(request).await,
            };
            if let Some(command) = own_command {
                Box::pin(self.execute(&command)).await.ok();
            }
            self.tell_presence();
            self.start_thinking();
            self.update_lobby();

            let unneeded = self.members.is_empty() && self.thinking.is_none();
            if unneeded && self.app.rooms.0.remove_if(&self.code, |_, inbox| inbox.is_empty()).is_some() {
                return;
            }
        }
    }

    fn next_alarm(&self) -> Option<Instant> {
        let deadline = self.row.as_ref()?.room.deadline(&self.app.settings.patience());
        let wait = if self.in_doubt { Duration::ZERO } else { deadline.since(self.app.clock.now()) };
        let tick = self.next_retry.max(Instant::now() + wait);
        Some(if self.presence_changed { tick.min(self.next_presence) } else { tick })
    }

    /// Returns what the room must be told if its company has changed.
    async fn serve(&mut self, request: Request) -> Option<Command> {
        let mut company = None;
        match request {
            Request::Act(member, act, reply) => answer(reply, self.act(member, act).await),
            Request::Look(member, reply) => answer(reply, Ok(self.stay(member))),
            Request::React(member, reaction, reply) => answer(reply, self.react(member, reaction)),
            Request::Run(command, reply) => answer(reply, Box::pin(self.execute(&command)).await.map(drop)),
            Request::Sweep(reply) => answer(reply, Box::pin(self.sweep()).await),
            Request::Enter(member, command, reply) => {
                answer(reply, Box::pin(self.enter(member, &command)).await);
                company = Some(Command::Tick);
            }
            Request::Answering(member, answering) => {
                self.members.set_answering(member, answering);
                company = Some(Command::Tick);
            }
            Request::Leave(member) => company = Some(self.members.remove(member).map_or(Command::Tick, Command::Left)),
        }
        self.presence_changed |= company.is_some();
        company.filter(|_| self.row.is_some())
    }

    async fn enter(&mut self, member: Member, command: &Command) -> Result<Stay, Refusal> {
        self.execute(command).await?;
        let (id, room) = (member.id, &self.row.as_ref().ok_or_else(no_room)?.room);
        self.members.admit(member, room, &|reader| snapshot(&self.app, self.code, room, reader));
        Ok(self.stay(id))
    }

    fn stay(&self, member: MemberId) -> Stay {
        let (Some(RoomRow { room, .. }), Some(member)) = (&self.row, self.members.principal(member)) else {
            return Stay::default();
        };
        let engaged = member.seat.is_some() && room.phase() == Phase::Playing && room.people().count() > 1;
        Stay { seated: true, timed: room.time_control().is_some(), engaged }
    }

    async fn act(&mut self, member: MemberId, act: Act) -> Result<Stay, Refusal> {
        let player = self.members.principal(member).and_then(|member| member.player).ok_or_else(not_seated)?;
        if let Some(repeat) = self.execute(&Command::Act(player, act)).await?
            && let Some(sender) = self.members.principal(member)
        {
            sender.tell(&mut ServerMessage::Moved(repeat).into());
        }
        Ok(self.stay(member))
    }

    fn react(&mut self, member: MemberId, reaction: Reaction) -> Result<(), Refusal> {
        let seat = self.members.principal(member).and_then(|member| member.seat).ok_or_else(not_seated)?;
        let (now, allowed_from) = (Instant::now(), &mut self.next_reaction[seat.index()]);
        if now < *allowed_from {
            return Err(Reason::RateLimited.because("one reaction a second is the most"));
        }
        *allowed_from = now + REACTION_SPACING;
        self.members.tell_all(ServerMessage::Reacted { seat, reaction });
        Ok(())
    }

    /// Acts on the deadline, and books the next visit.
    async fn sweep(&mut self) -> Result<(), Refusal> {
        self.execute(&Command::Tick).await?;
        let row = self.row.as_mut().ok_or_else(no_room)?;
        let at = row.room.wake_at(&self.app.settings.patience(), self.app.clock.now());
        // Assumed done even if that is in doubt: erring late makes the next save write it again.
        row.wake_at = row.wake_at.max(at);
        self.app.store.write(Write::WakeAt { id: row.id, version: row.version, at }).await?;
        Ok(())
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

    /// A room that all its players have left is no longer worth showing.
    fn update_lobby(&mut self) {
        let shown = self.row.as_ref().filter(|_| self.members.any_principal_answers());
        self.app.lobby.post(&mut self.post, self.code, shown.map(|row| (row.id, &row.room)));
    }

    fn start_thinking(&mut self) {
        let Some(RoomRow { room, .. }) = self.row.as_ref().filter(|_| self.thinking.is_none() && !self.in_doubt) else {
            return;
        };
        let Some((seat, level)) = room.computer_to_move() else { return };
        let (app, game, round) = (self.app.clone(), room.game().clone(), room.round());
        let time_left = room.flag().map(|(_, at)| at.since(app.clock.now()));
        let think = async move {
            let ply = game.ply();
            let line = app.computers.choose(level, game, time_left).await?;
            Some(Command::ComputerMove(seat, Move { round, ply, line: line.number().into() }))
        };
        self.thinking = Some(think.boxed());
    }
}

/// The asker may have hung up meanwhile.
fn answer<T>(reply: Reply<T>, outcome: Result<T, Refusal>) {
    reply.send(outcome).ok();
}

fn not_seated() -> Refusal {
    Reason::NotSeated.because("you have no seat in this room")
}

impl Drop for LiveRoom {
    /// Only a panic ends a room that has members. They reconnect, and find it loaded afresh.
    fn drop(&mut self) {
        self.members.disconnect();
        self.app.lobby.post(&mut self.post, self.code, None);
    }
}
