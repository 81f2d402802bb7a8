//! A socket's way into a room.

use dots_core::room::Room;
use dots_protocol::{Reason, Refusal, RoomCode, Setup};
use dots_rules::Level;
use dots_text::refusal;

use super::{Following, Session};
use crate::events::Subscription;
use crate::limits::Rate;
use crate::rooms::{self, Entry, Membership};

impl Session {
    pub(super) async fn create_room(&mut self, setup: &Setup) -> Result<(), Refusal> {
        self.check_computer(setup.computer)?;
        let room = Room::create(setup, &self.player()?, self.services.clock.now())?;
        self.services.limits.spend(Rate::NewRoom, self.address)?;
        let code = self
            .services
            .rooms
            .create(&room, self.request_id(setup.request_id))
            .await?;
        self.enter_room(code, Entry::Visit).await
    }

    /// Enters a room by a code that the client has given.
    pub(super) async fn look_up_room(&mut self, typed: &str, entry: Entry) -> Result<(), Refusal> {
        let code = typed
            .parse()
            .map_err(|_| Reason::NoRoom.because(refusal::bad_room_code()))?;
        if self.event.as_ref().and_then(Subscription::room) == Some(code) {
            // The event gave them this code, so it is no guess.
            return self.enter_room(code, entry).await;
        }
        let (services, player) = (self.services.clone(), self.player_id);
        let is_own = async { Ok(services.store.is_in_room(player, Some(code)).await?) };
        services
            .limits
            .look_up_code(self.address, is_own, self.enter_room(code, entry))
            .await
    }

    /// The old room is left only once the new one has let the socket in.
    pub(super) async fn enter_room(&mut self, code: RoomCode, entry: Entry) -> Result<(), Refusal> {
        let (rooms, player) = (&self.services.rooms, self.player()?);
        let room =
            Membership::enter(rooms, code, entry, player, self.is_hidden, &self.outbox).await?;
        let status = room.status();
        self.follow(Following::Room(room));
        // Watching, or looking back at a finished round, leaves a seek as it is.
        if status.is_player && !status.is_over {
            self.end_seek_on_sitting_down().await;
        }
        Ok(())
    }

    pub(super) async fn set_hidden(&mut self, is_hidden: bool) -> Result<(), Refusal> {
        if is_hidden != self.is_hidden {
            self.is_hidden = is_hidden;
            if let Following::Room(room) = &self.following {
                room.set_hidden(is_hidden).await;
            }
        }
        Ok(())
    }

    /// Refuses a computer seat that would need a search, if the server has no time for one.
    pub(super) fn check_computer(&self, level: Option<Level>) -> Result<(), Refusal> {
        if level.is_some_and(rooms::searches) {
            let busy = self.services.rooms.computers.busy();
            self.services.limits.check_computers(busy, self.address)?;
        }
        Ok(())
    }
}
