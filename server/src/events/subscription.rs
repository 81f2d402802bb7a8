//! A socket's side of following an event.

use std::net::IpAddr;
use std::sync::Arc;

use dots_core::event::Command;
use dots_core::player::PlayerId;
use dots_protocol::{EntrantResult, EntrantView, EventCode, Reason, Refusal, RoomCode};
use dots_text::refusal;

use super::Events;
use super::live_event::LiveEvent;
use super::snapshot::MAX_LIST_LENGTH;
use super::subscribers::Subscriber;
use crate::base::lock;
use crate::notify::{Outbox, SubscriptionId};

/// One socket that follows one event. It must be ended with [`Subscription::end`].
#[must_use]
pub struct Subscription {
    event: Arc<LiveEvent>,
    id: SubscriptionId,
    address: IpAddr,
    is_player: bool,
}

impl Subscription {
    /// Follows an event, and sends the socket its state. `player` is none for a watcher. The
    /// command, if there is one, must succeed first.
    pub async fn begin(
        events: &Arc<Events>,
        code: EventCode,
        player: Option<PlayerId>,
        command: Option<Command>,
        address: IpAddr,
        outbox: &Arc<Outbox>,
    ) -> Result<Self, Refusal> {
        let event = events.find(code);
        event.request(player.zip(command), Some(address)).await?;
        let id = lock(&event.subscribers).add(Subscriber::new(player, address, outbox.clone()));
        Ok(Self {
            event,
            id,
            address,
            is_player: player.is_some(),
        })
    }

    /// Stops the event's messages. An entrant keeps their place in the standings.
    pub fn end(self) {
        lock(&self.event.subscribers).remove(self.id);
    }

    /// The event's code.
    pub fn code(&self) -> EventCode {
        self.event.code
    }

    /// Whether following it can get this socket's player paired.
    pub fn is_player(&self) -> bool {
        self.is_player
    }

    /// Executes a command, and then sends the socket the event's state.
    pub async fn execute(&self, asker: PlayerId, command: Command) -> Result<(), Refusal> {
        self.event
            .request(Some((asker, command)), Some(self.address))
            .await?;
        lock(&self.event.subscribers).send_everything(self.id);
        Ok(())
    }

    /// The entrants whose name contains this text.
    pub async fn find_entrants(&self, name: &str) -> Result<Vec<EntrantView>, Refusal> {
        let snapshot = self.event.request(None, Some(self.address)).await?;
        Ok(snapshot
            .standings
            .search(name)
            .take(MAX_LIST_LENGTH)
            .cloned()
            .collect())
    }

    /// An entrant's latest results. Only the organiser may ask.
    pub async fn results_of(
        &self,
        asker: PlayerId,
        entrant: u32,
    ) -> Result<Vec<EntrantResult>, Refusal> {
        let snapshot = self.event.request(None, Some(self.address)).await?;
        if !snapshot.standings.role(Some(asker)).organiser {
            return Err(Reason::NotAllowed.because(refusal::organiser_only()));
        }
        Ok(snapshot
            .standings
            .results_of(entrant)
            .take(MAX_LIST_LENGTH)
            .collect())
    }

    /// The game that this entrant has been told to go to.
    pub fn room(&self) -> Option<RoomCode> {
        lock(&self.event.subscribers)
            .get_mut(self.id)?
            .role
            .entrant
            .as_ref()?
            .room
    }

    /// Notes whether the socket answers pings. Its player is paired only while it does.
    pub fn set_responsive(&self, is_responsive: bool) {
        if let Some(subscriber) = lock(&self.event.subscribers).get_mut(self.id) {
            subscriber.is_responsive = is_responsive;
        }
    }
}
