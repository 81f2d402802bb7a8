//! The rooms in use. Each has a task that takes its requests one at a time, and ends when nobody needs it.

mod members;
mod task;

use std::sync::Arc;

use dashmap::DashMap;
use dots_protocol::{Reason, Refusal, RoomCode, Setup};
use dots_rules::Seat;
use futures::channel::{mpsc, oneshot};
use members::Member;
pub use members::MemberId;

use crate::App;
use crate::player::Player;
use crate::room::{Act, Room};
use crate::socket::Outbox;
use crate::store::{StoreError, Write};

/// The inboxes are bounded by their senders: a socket waits for each answer before it reads on.
#[derive(Default)]
pub struct Rooms(DashMap<RoomCode, mpsc::UnboundedSender<Request>>);

type Reply<T> = oneshot::Sender<Result<T, Refusal>>;

enum Request {
    Enter(Member, Option<Player>, Reply<Option<Seat>>),
    Act(MemberId, Act, Reply<()>),
    Answering(MemberId, bool),
    Leave(MemberId),
    Sweep(Reply<()>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    Join,
    Watch,
    Visit,
}

impl Rooms {
    pub fn any_live(&self) -> bool {
        !self.0.is_empty()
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

pub async fn create(app: &App, setup: &Setup, host: &Player) -> Result<RoomCode, Refusal> {
    let now = app.clock.now();
    let room = Room::create(setup, host.clone(), now)?;
    let wake_at = room.wake_at(app.settings.room_lifetime, now);
    loop {
        let code = RoomCode::from_random(rand::random());
        if app.store.write(Write::NewRoom { code, wake_at, state: room.encode() }).await? {
            return Ok(code);
        }
    }
}

/// Lets a room act on its deadline.
pub async fn sweep(app: &Arc<App>, code: RoomCode) -> Result<(), Refusal> {
    ask(app, code, Request::Sweep).await
}

/// A socket's place in a room. Dropping it leaves the room, and keeps the seat.
pub struct Membership {
    app: Arc<App>,
    code: RoomCode,
    id: MemberId,
    seated: bool,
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
        let mut membership = Self { app: app.clone(), code, id: member.id, seated: false };
        let joiner = (entry == Entry::Join).then(|| player.clone());
        membership.seated = ask(app, code, |reply| Request::Enter(member, joiner, reply)).await?.is_some();
        Ok(membership)
    }

    pub fn entered_seated(&self) -> bool {
        self.seated
    }

    pub async fn act(&self, act: Act) -> Result<(), Refusal> {
        ask(&self.app, self.code, |reply| Request::Act(self.id, act, reply)).await
    }

    pub fn set_answering(&self, answering: bool) {
        send(&self.app, self.code, Request::Answering(self.id, answering));
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        send(&self.app, self.code, Request::Leave(self.id));
    }
}
