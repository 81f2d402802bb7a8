//! A player is on one live clock at a time, so that no game is lost unseen while another is played.

use dots_protocol::{Reason, Refusal, RoomCode};

use super::ledger::World;
use super::room::LiveRoom;
use crate::App;
use dots_core::player::PlayerId;

/// Refuses a player who is on a live clock.
pub async fn expect_no_live_clock(app: &App, player: PlayerId) -> Result<(), Refusal> {
    let live = app.store.live_clocks(&[player], app.clock.now()).await?;
    live.get(&player)
        .map_or(Ok(()), |&room| Err(finish_first(room)))
}

fn finish_first(room: RoomCode) -> Refusal {
    Refusal {
        room: Some(room),
        ..Reason::NotAllowed.because("finish your other timed game first")
    }
}

impl LiveRoom {
    /// Comes before an act that may start a round here. Refuses it if the asker is on a live clock
    /// in another room, or if someone else is whose clock would start here at once.
    pub async fn expect_no_other_clock(&mut self, asker: PlayerId) -> Result<(), Refusal> {
        let Some(room) = self
            .ledger
            .row()
            .map(|row| &row.room)
            .filter(|room| room.has_live_clock())
        else {
            return Ok(());
        };
        let situation = self.hall.situation();
        let ready = room
            .people()
            .filter(|&(seat, _)| situation.looking[seat.index()] || room.has_offered_rematch(seat));
        let others: Vec<_> = ready.map(|(_, player)| player).collect();

        let players: Vec<_> = others
            .iter()
            .map(|player| player.id)
            .chain([asker])
            .collect();
        let mut live = self
            .hall
            .app
            .store
            .live_clocks(&players, situation.now)
            .await?;
        live.retain(|_, code| *code != self.hall.code);
        if let Some(&code) = live.get(&asker) {
            return Err(finish_first(code));
        }
        match others.iter().find(|player| live.contains_key(&player.id)) {
            Some(busy) => Err(Reason::NotAllowed
                .because(format!("{} is in another timed game just now", busy.name))),
            None => Ok(()),
        }
    }
}
