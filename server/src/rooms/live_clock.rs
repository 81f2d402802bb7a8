//! A player is on one live clock at a time, so that no game is lost unseen while another is played.

use dots_core::player::PlayerId;
use dots_core::room::OfferKind;
use dots_protocol::{Reason, Refusal, RoomCode};
use dots_text::refusal;

use super::Rooms;
use super::commit::Environment;
use super::live_room::LiveRoom;

impl Rooms {
    /// Refuses a player who is on a live clock in any room.
    pub async fn check_no_live_clock(&self, player: PlayerId) -> Result<(), Refusal> {
        let on_clock = self.store.live_clocks(&[player], self.clock.now()).await?;
        match on_clock.get(&player) {
            Some(&room) => Err(finish_first(room)),
            None => Ok(()),
        }
    }
}

impl LiveRoom {
    /// Call this before an action that may start a round here. It refuses if the asker is on a live
    /// clock in another room, or if someone else is whose clock would start here at once.
    pub async fn check_no_other_live_clock(&mut self, asker: PlayerId) -> Result<(), Refusal> {
        let Some(room) = self.cache.room().filter(|room| room.has_live_clock()) else {
            return Ok(());
        };
        let situation = self.io.situation();
        let ready: Vec<_> = room
            .people()
            .filter(|&(seat, _)| {
                situation.looking[seat.index()] || room.has_offered(seat, OfferKind::Rematch)
            })
            .map(|(_, player)| player)
            .collect();

        let ids: Vec<_> = ready
            .iter()
            .map(|player| player.id)
            .chain([asker])
            .collect();
        let mut on_clock = self.io.rooms.store.live_clocks(&ids, situation.now).await?;
        on_clock.retain(|_, code| *code != self.io.code);
        if let Some(&code) = on_clock.get(&asker) {
            return Err(finish_first(code));
        }
        match ready
            .iter()
            .find(|player| on_clock.contains_key(&player.id))
        {
            Some(busy) => Err(Reason::NotAllowed.because(refusal::other_in_timed_game(&busy.name))),
            None => Ok(()),
        }
    }
}

fn finish_first(room: RoomCode) -> Refusal {
    Refusal {
        room: Some(room),
        ..Reason::NotAllowed.because(refusal::finish_timed_game())
    }
}
