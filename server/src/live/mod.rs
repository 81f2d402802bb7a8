//! The rooms in use. Each has a task that takes its requests one at a time, and ends when nobody needs it.

mod commit;
mod members;
mod task;

use std::sync::Arc;

use dashmap::DashMap;
use dots_protocol::{Reaction, Reason, Refusal, RoomCode};
use futures::channel::{mpsc, oneshot};
use members::Member;
pub use members::MemberId;

use crate::App;
use crate::player::{Player, PlayerId};
use crate::room::{Act, Command, Room};
use crate::socket::Outbox;
use crate::store::{StoreError, Write};

/// The inboxes are bounded by their senders: a socket waits for each answer before it reads on.
#[derive(Default)]
pub struct Rooms(DashMap<RoomCode, mpsc::UnboundedSender<Request>>);

type Reply<T> = oneshot::Sender<Result<T, Refusal>>;

enum Request {
    Enter(Member, Box<Command>, Reply<Stay>),
    Act(MemberId, Act, Reply<Stay>),
    Look(MemberId, Reply<Stay>),
    React(MemberId, Reaction, Reply<()>),
    Answering(MemberId, bool),
    Leave(MemberId),
    /// A command from no member.
    Run(Box<Command>, Reply<()>),
    Sweep(Reply<()>),
}

/// What a socket needs to know of its room.
#[derive(Clone, Copy, Default)]
pub struct Stay {
    pub seated: bool,
    pub timed: bool,
    /// Whether it is in the middle of a round with another person.
    pub engaged: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    Join,
    Watch,
    Visit,
}

impl Rooms {
    pub fn count(&self) -> usize {
        self.0.len()
    }
}

fn send(app: &Arc<App>, code: RoomCode, request: Request) {
    // Sent under the map's lock, which a task needs in order to retire, so no request is left behind.
    let mut inbox = app.rooms.0.entry(code).or_insert_with(|| task::spawn(app.clone(), code));
    if let Err(dead) = inbox.unbounded_send(request) {
        *inbox = task::spawn(app.clone(), code);
        inbox.unbounded_send(dead.into_inner()).ok();
    }
}

async fn ask<T>(app: &Arc<App>, code: RoomCode, request: impl FnOnce(Reply<T>) -> Request) -> Result<T, Refusal> {
    let (reply, answer) = oneshot::channel();
    send(app, code, request(reply));
    answer.await.map_err(|_| StoreError)?
}

pub fn no_room() -> Refusal {
    Reason::NoRoom.because("there is no room with this code; it may have expired")
}

pub async fn create(app: &App, room: &Room) -> Result<RoomCode, Refusal> {
    let wake_at = room.wake_at(&app.settings.patience(), app.clock.now());
    loop {
        let code = RoomCode::from_random(rand::random());
        if app
            .store
            .write(Write::NewRoom { code, wake_at, state: room.encode(), players: room.stakeholders().collect() })
            .await?
        {
            return Ok(code);
        }
    }
}

/// Lets a room act on its deadline.
pub async fn sweep(app: &Arc<App>, code: RoomCode) -> Result<(), Refusal> {
    ask(app, code, Request::Sweep).await
}

pub fn abort(app: &Arc<App>, code: RoomCode) {
    send(app, code, Request::Run(Box::new(Command::Abort), oneshot::channel().0));
}

pub async fn erase(app: &Arc<App>, code: RoomCode, player: PlayerId) -> Result<(), Refusal> {
    let outcome = ask(app, code, |reply| Request::Run(Box::new(Command::Erase(player)), reply)).await;
    outcome.or_else(|refusal| if refusal.code == Reason::NoRoom { Ok(()) } else { Err(refusal) })
}

/// A socket's place in a room. Dropping it leaves the room, and keeps the seat.
pub struct Membership {
    app: Arc<App>,
    code: RoomCode,
    id: MemberId,
    pub stay: Stay,
}

impl Membership {
    /// On success the outbox has the room's state, and follows this room instead of any other.
    pub async fn enter(
        app: &Arc<App>,
        code: RoomCode,
        entry: Entry,
        player: &Player,
        outbox: &Arc<Outbox>,
    ) -> Result<Self, Refusal> {
        let member = Member::new((entry != Entry::Watch).then_some(player.id), outbox.clone());
        // Made first, so that the room is left even if this future is dropped halfway.
        let mut membership = Self { app: app.clone(), code, id: member.id, stay: Stay::default() };
        let command = if entry == Entry::Join { Command::Join(player.clone()) } else { Command::Greet(player.clone()) };
        membership.stay = ask(app, code, |reply| Request::Enter(member, Box::new(command), reply)).await?;
        Ok(membership)
    }

    pub async fn act(&mut self, act: Act) -> Result<(), Refusal> {
        self.stay = ask(&self.app, self.code, |reply| Request::Act(self.id, act, reply)).await?;
        Ok(())
    }

    pub async fn is_engaged(&self) -> Result<bool, Refusal> {
        Ok(ask(&self.app, self.code, |reply| Request::Look(self.id, reply)).await?.engaged)
    }

    pub async fn react(&self, reaction: Reaction) -> Result<(), Refusal> {
        ask(&self.app, self.code, |reply| Request::React(self.id, reaction, reply)).await
    }

    pub async fn rename(&self, player: Player) -> Result<(), Refusal> {
        ask(&self.app, self.code, |reply| Request::Run(Box::new(Command::Greet(player)), reply)).await
    }

    pub fn set_answering(&self, answering: bool) {
        if self.stay.seated {
            send(&self.app, self.code, Request::Answering(self.id, answering));
        }
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        send(&self.app, self.code, Request::Leave(self.id));
    }
}
