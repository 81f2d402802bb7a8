//! A socket's side of being in a room: entering, acting and leaving.

use std::sync::Arc;
use std::time::Duration;

use dots_core::player::Player;
use dots_core::room::{Action, Command, OfferKind, not_seated};
use dots_protocol::{Phase, Reaction, Reason, Refusal, RoomCode, ServerMessage};
use dots_text::refusal;
use tokio::time::Instant;

use super::Rooms;
use super::commit::{Environment, Outcome};
use super::live_room::{LiveRoom, RoomHandle};
use super::members::Member;
use super::remote::RoomMessage;
use crate::notify::{Outbox, SubscriptionId};
use crate::store::StoreError;

const REACTION_INTERVAL: Duration = Duration::from_secs(1);

/// The ways into a room.
#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    /// Takes a free seat, or returns to the player's own.
    Join,
    /// Returns to the player's own seat, or else watches.
    Visit,
    /// Watches, even if the player has a seat.
    Watch,
}

/// What a socket needs to know of its place in a room.
#[derive(Clone, Copy, Default)]
pub struct SeatStatus {
    /// Whether its player has a seat, or is the host.
    pub is_player: bool,
    /// Whether the room has a clock.
    pub is_timed: bool,
    /// Whether the round has ended.
    pub is_over: bool,
}

/// What came of an action that was not refused.
#[derive(PartialEq)]
pub enum Accepted {
    /// It changed the room.
    Saved,
    /// It had been done before.
    Repeated,
}

/// One socket's place in one room. It must be ended with [`Membership::leave`].
#[must_use]
pub struct Membership {
    rooms: Arc<Rooms>,
    room: RoomHandle,
    id: SubscriptionId,
    status: SeatStatus,
}

impl Membership {
    /// Enters a room. The socket is sent its state, and from then on follows it instead of any
    /// other. `is_hidden` says whether the socket's page is out of sight.
    pub async fn enter(
        rooms: &Arc<Rooms>,
        code: RoomCode,
        entry: Entry,
        player: Player,
        is_hidden: bool,
        outbox: &Arc<Outbox>,
    ) -> Result<Self, Refusal> {
        rooms.health.check_can_save().await?;
        let player_id = (entry != Entry::Watch).then_some(player.id);
        let member = Member::new(player_id, is_hidden, outbox.clone());
        let id = member.id;
        let room = rooms.find(code);
        let status = room
            .update(async |room| room.enter(member, entry, player).await)
            .await?;
        Ok(Self {
            rooms: rooms.clone(),
            room,
            id,
            status,
        })
    }

    /// Leaves the room, in the background. The player keeps their seat.
    pub fn leave(self) {
        let Self { room, id, .. } = self;
        tokio::spawn(async move { room.update(async |room| room.leave(id).await).await });
    }

    /// As it was after this socket's last action.
    pub fn status(&self) -> SeatStatus {
        self.status
    }

    /// Does something as this socket's player. When it returns, any change is on disk and has been
    /// announced.
    pub async fn act(&mut self, action: Action) -> Result<Accepted, Refusal> {
        // Before the lock, which a save that is stuck may be holding.
        self.rooms.health.check_can_save().await?;
        let Self {
            room, id, status, ..
        } = self;
        room.update(async |room| {
            let accepted = room.act(*id, action).await;
            *status = room.seat_status(*id);
            accepted
        })
        .await
    }

    /// Shows a reaction to everyone in the room.
    pub async fn react(&self, reaction: Reaction) -> Result<(), Refusal> {
        self.room
            .update(async |room| room.react(self.id, reaction))
            .await
    }

    /// Gives the room the player's new name.
    pub async fn update_player(&self, player: Player) -> Result<(), Refusal> {
        self.room
            .update(async |room| room.execute(Command::UpdatePlayer(player)).await)
            .await
    }

    /// Notes whether the socket's page is out of sight.
    pub async fn set_hidden(&self, is_hidden: bool) {
        self.change_member(|member| member.is_hidden = is_hidden)
            .await;
    }

    /// Notes whether the socket answers pings. That matters only for a player.
    pub async fn set_responsive(&self, is_responsive: bool) {
        if self.status.is_player {
            self.change_member(|member| member.is_responsive = is_responsive)
                .await;
        }
    }

    async fn change_member(&self, change: impl FnOnce(&mut Member)) {
        let work = async |room: &mut LiveRoom| {
            if let Some(member) = room.io.members.get_mut(self.id) {
                change(member);
            }
            room.presence_changed(Command::Tick).await;
        };
        self.room.update(work).await;
    }

    /// Whether the player is in the middle of a round with another person.
    pub async fn is_playing_a_person(&self) -> bool {
        let work = async |live: &mut LiveRoom| {
            let member = live.io.members.player(self.id);
            let has_seat = member.is_some_and(|member| member.seat.is_some());
            let room = live
                .cache
                .room()
                .filter(|room| room.phase() == Phase::Playing);
            has_seat && room.is_some_and(|room| room.people().count() > 1)
        };
        self.room.update(work).await
    }
}

impl LiveRoom {
    async fn enter(
        &mut self,
        mut member: Member,
        entry: Entry,
        player: Player,
    ) -> Result<SeatStatus, Refusal> {
        self.subscribe_to_other_nodes().await?;
        if entry == Entry::Join {
            // This loads the room.
            self.execute(Command::Tick).await?;
            if self
                .cache
                .room()
                .is_some_and(|room| room.would_seat(player.id))
            {
                self.check_no_other_live_clock(player.id).await?;
            }
            self.execute(Command::Join(player)).await?;
        } else {
            self.execute(Command::UpdatePlayer(player)).await?;
        }

        let id = member.id;
        let room = self.cache.room().ok_or(StoreError)?;
        member.outbox.follow(Some(id));
        member.send_snapshot(room, self.io.code, &self.io.situation());
        self.io.members.add(member, room);
        self.presence_changed(Command::Tick).await;
        Ok(self.seat_status(id))
    }

    async fn leave(&mut self, id: SubscriptionId) {
        // Nobody is absent, and no offer is withdrawn, just because the server is stopping.
        if self.io.rooms.health.is_stopping() {
            return;
        }
        let command = match self.io.members.remove(id) {
            // A node that was frozen finds its sockets closed long after their players have come
            // back elsewhere.
            Some(seat) if self.io.rooms.cluster.hears_all_nodes() => Command::Disconnected(seat),
            _ => Command::Tick,
        };
        self.presence_changed(command).await;
    }

    async fn act(&mut self, id: SubscriptionId, action: Action) -> Result<Accepted, Refusal> {
        let member = self.io.members.player(id);
        let player = member
            .and_then(|member| member.player)
            .ok_or_else(not_seated)?;
        match action {
            // These depend on someone's absence, which a node may not know of yet.
            Action::Claim { .. } | Action::FreeSeat(_) | Action::StandIn { .. } => {
                Box::pin(self.wait_for_remote_presence()).await;
            }
            // These may start a clock.
            Action::Offer {
                kind: OfferKind::Rematch,
                ..
            }
            | Action::Start(_) => {
                Box::pin(self.check_no_other_live_clock(player)).await?;
            }
            Action::Move(..)
            | Action::Configure(_)
            | Action::Leave
            | Action::Resign { .. }
            | Action::Abort { .. } => {}
        }

        let command = Command::Action(player, action);
        match self.cache.execute(&command, &mut self.io).await? {
            Outcome::Saved => Ok(Accepted::Saved),
            Outcome::Unchanged => Ok(Accepted::Repeated),
            Outcome::Repeated(moved) => {
                if let Some(sender) = self.io.members.player(id) {
                    sender.send(&[ServerMessage::Moved(moved)]);
                }
                Ok(Accepted::Repeated)
            }
        }
    }

    fn react(&mut self, id: SubscriptionId, reaction: Reaction) -> Result<(), Refusal> {
        let member = self.io.members.player(id);
        let seat = member
            .and_then(|member| member.seat)
            .ok_or_else(not_seated)?;
        let now = Instant::now();
        if now < self.next_reaction_at[seat.index()] {
            return Err(Reason::RateLimited.because(refusal::too_many_reactions()));
        }
        self.next_reaction_at[seat.index()] = now + REACTION_INTERVAL;
        self.io
            .send_to_all(&[ServerMessage::Reacted { seat, reaction }]);
        let cluster = &self.io.rooms.cluster;
        cluster.publish_to_room(self.io.code, || RoomMessage::Reacted { seat, reaction });
        Ok(())
    }

    fn seat_status(&self, id: SubscriptionId) -> SeatStatus {
        let room = self.cache.room();
        SeatStatus {
            is_player: self.io.members.player(id).is_some(),
            is_timed: room.is_some_and(|room| room.time_control().is_some()),
            is_over: room.is_some_and(|room| room.phase() == Phase::Ended),
        }
    }
}
