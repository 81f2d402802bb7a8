//! Taking a player out of everything, when they are banned or erase their data.

use std::sync::Arc;

use dots_core::player::PlayerId;
use dots_core::room::Command;
use dots_protocol::Refusal;

use crate::events::Events;
use crate::lobby::Matchmaker;
use crate::players::Players;
use crate::rooms::Rooms;
use crate::store::{Store, Write};

/// Everything that can hold a player.
pub struct Removal {
    pub store: Arc<Store>,
    pub players: Arc<Players>,
    pub rooms: Arc<Rooms>,
    pub matchmaker: Arc<Matchmaker>,
    pub events: Arc<Events>,
}

impl Removal {
    /// Ends the player's seek, and takes them out of every event and room. Any round in progress is
    /// resigned.
    pub async fn remove_from_games(&self, id: PlayerId) -> Result<(), Refusal> {
        self.matchmaker.cancel_seek_of(id);
        // Before the rooms, since an event may still be making one for them.
        self.events.erase_player(id).await?;
        let rooms = self.store.rooms_of(id).await?;
        self.rooms.execute_in(&rooms, Command::Erase(id)).await
    }

    /// Deletes the player. Their games come first, so that after a failure they can ask again.
    pub async fn erase(&self, id: PlayerId) -> Result<(), Refusal> {
        self.remove_from_games(id).await?;
        self.store.write(Write::ErasePlayer(id)).await?;
        // Another tab may have signed in again meanwhile.
        self.players.sign_out(id, None).close();
        Ok(())
    }
}
