//! A socket's place at an event.

use std::net::IpAddr;
use std::sync::Arc;

use dots_protocol::{EventCode, Reason, Refusal, RoomCode, ServerMessage};

use super::Venue;
use super::audience::Attendee;
use super::scene::LONGEST_LIST;
use crate::App;
use crate::live::MemberId;
use crate::net::socket::Outbox;
use dots_core::event::Command as Order;
use dots_core::player::PlayerId;

/// Dropping it stops the news, and keeps an entrant's place in the standings.
pub struct Attendance {
    venue: Arc<Venue>,
    id: MemberId,
    address: IpAddr,
    /// Whether being there can get this socket's player paired.
    pub is_player: bool,
}

impl Attendance {
    /// `player` is none for a watcher. The order, if any, must succeed first.
    pub async fn begin(
        app: &Arc<App>,
        code: EventCode,
        player: Option<PlayerId>,
        order: Option<Order>,
        address: IpAddr,
        outbox: &Arc<Outbox>,
    ) -> Result<Self, Refusal> {
        let (venue, id) = (Venue::find(app, code), MemberId::next());
        venue.ask(player.zip(order), Some(address)).await?;
        let mut audience = venue.audience();
        audience.admit(id, Attendee::new(player, address, outbox.clone()));
        audience.brief(id);
        drop(audience);
        Ok(Self {
            venue,
            id,
            address,
            is_player: player.is_some(),
        })
    }

    pub async fn order(&self, asker: PlayerId, order: Order) -> Result<(), Refusal> {
        self.venue
            .ask(Some((asker, order)), Some(self.address))
            .await?;
        self.venue.audience().brief(self.id);
        Ok(())
    }

    pub async fn find(&self, name: &str) -> Result<ServerMessage, Refusal> {
        let scene = self.venue.ask(None, Some(self.address)).await?;
        Ok(ServerMessage::Found {
            entrants: scene
                .standings
                .named(name)
                .take(LONGEST_LIST)
                .cloned()
                .collect(),
        })
    }

    /// For the organiser alone.
    pub async fn results(&self, asker: PlayerId, entrant: u32) -> Result<ServerMessage, Refusal> {
        let scene = self.venue.ask(None, Some(self.address)).await?;
        if !scene.standings.role(Some(asker)).organiser {
            return Err(Reason::NotAllowed.because("only the event's organiser may do that"));
        }
        Ok(ServerMessage::Results {
            entrant,
            games: scene
                .standings
                .results_of(entrant)
                .take(LONGEST_LIST)
                .collect(),
        })
    }

    pub fn code(&self) -> EventCode {
        self.venue.code
    }

    /// The game that this entrant has been told to go to.
    pub fn room(&self) -> Option<RoomCode> {
        self.venue
            .audience()
            .attendee(self.id)?
            .role
            .entrant
            .as_ref()?
            .room
    }

    pub fn set_answering(&self, answering: bool) {
        if let Some(attendee) = self.venue.audience().attendee(self.id) {
            attendee.answering = answering;
        }
    }
}

impl Drop for Attendance {
    fn drop(&mut self) {
        self.venue.audience().remove(self.id);
    }
}
