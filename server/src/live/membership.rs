//! A socket's place in a room.

use std::sync::Arc;

use dots_protocol::{Reaction, Refusal, RoomCode};
use tokio::sync::Mutex;

use super::chores::Held;
use super::find;
use super::ledger::Verdict;
use super::members::{Member, MemberId};
use super::room::LiveRoom;
use crate::App;
use crate::net::socket::Outbox;
use dots_core::player::Player;
use dots_core::room::{Action, Command};

/// What a socket needs to know of its room.
#[derive(Clone, Copy, Default)]
pub struct Stay {
    pub seated: bool,
    pub timed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    Join,
    Watch,
    Visit,
}

/// Dropping it leaves the room, and keeps the seat.
pub struct Membership {
    room: Arc<Mutex<LiveRoom>>,
    id: MemberId,
    pub stay: Stay,
}

impl Membership {
    /// On success the outbox has the room's state, and follows this room instead of any other.
    pub async fn enter(
        app: &Arc<App>,
        code: RoomCode,
        entry: Entry,
        player: Player,
        hidden: bool,
        outbox: &Arc<Outbox>,
    ) -> Result<Self, Refusal> {
        app.expect_to_save().await?;
        let member = Member::new(
            (entry != Entry::Watch).then_some(player.id),
            hidden,
            outbox.clone(),
        );
        let command = if entry == Entry::Join {
            Command::Join(player)
        } else {
            Command::UpdatePlayer(player)
        };
        let (room, id) = (find(app, code), member.id);
        let stay = Held::wait_for(&room).await.enter(member, command).await?;
        Ok(Self { room, id, stay })
    }

    /// Returns true as soon as a change is on its way to the store. The store then finishes the
    /// job, which spares waking this task again; until it has, the room is held, so the socket's
    /// next act waits its turn.
    pub async fn act(&mut self, app: &App, act: Action) -> Result<bool, Refusal> {
        app.expect_to_save().await?;
        let (mut room, id) = (Held::wait_for(&self.room).await, self.id);
        self.stay = room.stay(id);
        if matches!(
            act,
            Action::Claim { .. } | Action::FreeSeat(_) | Action::StandIn { .. }
        ) {
            Box::pin(room.finish_roll_call()).await;
        }
        let command = room.command(id, act)?;
        if let Command::Action(asker, Action::Rematch { .. } | Action::Start(_)) = command {
            Box::pin(room.expect_no_other_clock(asker)).await?;
        }
        let LiveRoom { ledger, hall, .. } = &mut *room;
        let Some((save, proposal)) = ledger.begin(&command, hall) else {
            return Box::pin(room.act(id, &command, None)).await.map(|()| false);
        };
        app.store.save_then(save, move |outcome| {
            finish(room, id, command, (proposal, outcome))
        });
        Ok(true)
    }

    /// Waits until the last act has been answered.
    pub async fn settle(&mut self) {
        self.stay = self.room.lock().await.stay(self.id);
    }

    pub async fn is_engaged(&self) -> bool {
        self.room.lock().await.is_engaged(self.id)
    }

    pub async fn react(&self, reaction: Reaction) -> Result<(), Refusal> {
        self.room.lock().await.react(self.id, reaction)
    }

    pub async fn rename(&self, player: Player) -> Result<(), Refusal> {
        Held::wait_for(&self.room)
            .await
            .run(Command::UpdatePlayer(player))
            .await
    }

    pub async fn set_hidden(&self, hidden: bool) {
        Held::wait_for(&self.room)
            .await
            .set_hidden(self.id, hidden)
            .await;
    }

    pub async fn set_answering(&self, answering: bool) {
        if self.stay.seated {
            Held::wait_for(&self.room)
                .await
                .set_answering(self.id, answering)
                .await;
        }
    }
}

fn finish(mut room: Held, id: MemberId, command: Command, verdict: Verdict) {
    let LiveRoom { ledger, hall, .. } = &mut *room;
    let Some(verdict) = ledger.finish(verdict, hall) else {
        return;
    };
    tokio::spawn(async move {
        if let Err(refusal) = room.act(id, &command, Some(verdict)).await {
            room.hall
                .members
                .principal(id)
                .inspect(|sender| sender.outbox.refuse(refusal));
        }
    });
}

impl Drop for Membership {
    fn drop(&mut self) {
        let (room, id) = (self.room.clone(), self.id);
        tokio::spawn(async move {
            let mut room = Held::wait_for(&room).await;
            // Nobody is absent, and no offer is withdrawn, just because the server is stopping.
            if !room.hall.app.is_stopping() {
                room.leave(id).await;
            }
        });
    }
}
