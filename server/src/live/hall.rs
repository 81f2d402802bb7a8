//! A room's world on this server: the store, and everyone who must hear its news.

use std::sync::Arc;
use std::time::Duration;

use dots_protocol::{GameId, Phase, Presence, Rating, RoomCode, ServerMessage};
use dots_rules::Seats;
use metrics::counter;

use super::ledger::World;
use super::members::{Company, Members};
use super::no_room;
use super::remote::{Remote, RoomWord};
use crate::lobby::Post;
use crate::store::{RoomRow, RoomSave, StoreError, Write};
use crate::{App, matchmaker};
use dots_core::room::{Changes, Room, Situation};

/// How long a save that has lost leaves the winner to commit.
const RACE_PAUSE: Duration = Duration::from_millis(15);

pub struct Hall {
    pub app: Arc<App>,
    pub code: RoomCode,
    pub members: Members,
    /// In a cluster, from the moment a socket enters.
    pub remote: Option<Box<Remote>>,
    /// By seat, whether this node has known it to be online since loading the room.
    pub seen_online: [bool; Seats::MAX],
    pub post: Post,
    /// All that has been announced since the room's chores were last done.
    pub news: Changes,
}

impl Hall {
    /// Who is in the room, on any node.
    pub fn company(&self) -> Company {
        self.remote
            .iter()
            .flat_map(|remote| remote.others())
            .fold(self.members.company(), Company::with)
    }

    pub fn presence(&self, room: &Room) -> Presence {
        let Company {
            online, watchers, ..
        } = self.company();
        let is_computer = |seat| room.computer_in(seat).is_some() && !room.has_stand_in(seat);
        let online = room
            .game()
            .seats()
            .iter()
            .map(|seat| online[seat.index()] || is_computer(seat));
        Presence {
            online: online.collect(),
            watchers,
        }
    }

    pub fn tell_other_nodes(&self, word: impl FnOnce() -> RoomWord) {
        if let Some(cluster) = &self.app.cluster {
            cluster.bus.tell_room(self.code, &word());
        }
    }
}

impl World for Hall {
    fn situation(&mut self) -> Situation {
        let (now, timeouts) = (self.app.clock.now(), self.app.settings.timeouts());
        let company = self
            .remote
            .iter()
            .map(|remote| remote.unread())
            .fold(self.company(), Company::with);
        let (online, looking) = (
            company.online,
            std::array::from_fn(|seat| company.is_looking(seat)),
        );
        self.seen_online = std::array::from_fn(|seat| self.seen_online[seat] || online[seat]);
        // A room hears at once when someone leaves. Whoever it has never seen was lost in a
        // restart.
        let last_online = self.seen_online.map(|seen| {
            if seen {
                now
            } else {
                self.app.clock.started_at()
            }
        });
        let has_called_roll = self.remote.as_ref().is_some_and(|remote| remote.is_known);
        let presence_known = self
            .app
            .cluster
            .as_ref()
            .is_none_or(|cluster| has_called_roll && cluster.hears_everyone());
        Situation {
            now,
            timeouts,
            online,
            looking,
            last_online,
            presence_known,
            game_id: GameId(rand::random()),
        }
    }

    async fn load(&mut self) -> Result<Option<RoomRow>, StoreError> {
        self.remote
            .iter_mut()
            .for_each(|remote| remote.thinks = true);
        self.app.store.room(self.code).await
    }

    async fn save(&mut self, save: RoomSave) -> Result<bool, StoreError> {
        self.app.expect_bus()?;
        let won = self.app.store.save(save).await?;
        if !won {
            tokio::time::sleep(RACE_PAUSE).await;
        }
        Ok(won)
    }

    async fn delete(&mut self, id: i64, version: i64) {
        if let Ok(true) = self
            .app
            .store
            .write(Write::DeleteRoom { id, version })
            .await
        {
            self.tell_other_nodes(|| RoomWord::Gone);
        }
    }

    async fn ratings(&mut self, game: GameId) -> Option<Vec<Option<Rating>>> {
        Some(
            self.app
                .store
                .replay(game)
                .await
                .ok()??
                .players
                .iter()
                .map(|player| player.rating)
                .collect(),
        )
    }

    fn is_shared(&self) -> bool {
        self.app.cluster.is_some()
    }

    fn overheard(&mut self) -> Option<RoomRow> {
        self.remote.as_mut()?.next_row()
    }

    async fn await_stragglers(&mut self) {
        if self.remote.is_some() {
            tokio::time::sleep(2 * RACE_PAUSE).await;
        }
    }

    fn publish(&mut self, row: &RoomRow) {
        self.remote
            .iter_mut()
            .for_each(|remote| remote.thinks = true);
        self.tell_other_nodes(|| RoomWord::Saved(row.pack()));
        if row.news.contains(Changes::MOVED) {
            counter!("dots_moves_total").increment(1);
        }
        if let Some(result) = row
            .news
            .contains(Changes::ENDED)
            .then(|| row.room.result())
            .flatten()
        {
            counter!("dots_rounds_total", "reason" => crate::metrics::label(result.reason))
                .increment(1);
        }
    }

    fn announce(&mut self, RoomRow { room, .. }: &RoomRow, news: Changes) {
        self.news |= news;
        let (now, timeouts) = (self.app.clock.now(), &self.app.settings.timeouts());
        if news.contains(Changes::SNAPSHOT) {
            let situation = self.situation();
            self.members
                .tell_snapshot(room, |reader| room.snapshot(self.code, reader, &situation));
            // Whoever sees a round begin here must not be pulled out of it by a seek in another
            // tab.
            let online = self.members.company().online;
            let players = room
                .people()
                .filter(|(seat, _)| online[seat.index()] && room.phase() == Phase::Playing);
            players.for_each(|(_, player)| matchmaker::cancel_player(&self.app, player.id));
        } else {
            self.members.tell_all(&room.updates(news, timeouts, now));
        }
    }

    fn announce_gone(&mut self) {
        self.news |= Changes::SEATS;
        std::mem::take(&mut self.members).tell_all(&[ServerMessage::Error(no_room())]);
    }
}
