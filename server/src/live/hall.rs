//! A room's world on this server: the store, and everyone who must hear its news.

use std::sync::Arc;

use dots_protocol::{GameId, Phase, Rating, RoomCode, ServerMessage};
use metrics::counter;

use super::ledger::World;
use super::members::Members;
use super::no_room;
use crate::App;
use crate::lobby::Post;
use crate::room::{News, Situation};
use crate::store::{RoomRow, RoomSave, StoreError, Write};

pub struct Hall {
    pub app: Arc<App>,
    pub code: RoomCode,
    pub members: Members,
    pub post: Post,
    /// All that has been announced since the room was last settled.
    pub news: News,
}

impl World for Hall {
    fn situation(&mut self) -> Situation {
        let (now, patience) = (self.app.clock.now(), self.app.settings.patience());
        Situation { now, patience, online: self.members.online(), game_id: GameId(rand::random()) }
    }

    async fn load(&mut self) -> Result<Option<RoomRow>, StoreError> {
        self.app.store.room(self.code).await
    }

    async fn save(&mut self, save: RoomSave) -> Result<bool, StoreError> {
        self.app.store.save(save).await
    }

    async fn delete(&mut self, id: i64, version: i64) {
        self.app.store.write(Write::DeleteRoom { id, version }).await.ok();
    }

    async fn ratings(&mut self, game: GameId) -> Option<Vec<Option<Rating>>> {
        Some(self.app.store.replay(game).await.ok()??.players.iter().map(|player| player.rating).collect())
    }

    fn announce(&mut self, RoomRow { room, .. }: &RoomRow, news: News) {
        self.news |= news;
        let (now, patience) = (self.app.clock.now(), &self.app.settings.patience());
        if news.contains(News::SNAPSHOT) {
            self.members.tell_snapshot(room, |reader| room.snapshot(self.code, reader, patience, now));
            // Whoever sees a round begin here must not be pulled out of it by a seek in another tab.
            let online = self.members.online();
            let players = room.people().filter(|(seat, _)| online[seat.index()] && room.phase() == Phase::Playing);
            players.for_each(|(_, player)| self.app.matchmaker.cancel_player(player.id));
        } else {
            self.members.tell_all(&room.tell(news, patience, now));
        }

        if news.contains(News::MOVED) {
            counter!("dots_moves_total").increment(1);
        }
        if let Some(result) = news.contains(News::ENDED).then(|| room.result()).flatten() {
            counter!("dots_rounds_total", "reason" => crate::metrics::label(result.reason)).increment(1);
        }
    }

    fn announce_gone(&mut self) {
        self.news |= News::SEATS;
        std::mem::take(&mut self.members).tell_all(&[ServerMessage::Error(no_room())]);
    }
}
