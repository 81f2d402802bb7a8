//! The way of a command: the room decides, the store commits, and only then is anyone told.

use std::time::Duration;

use dots_protocol::{GameId, Moved, Phase, Refusal, RoomCode, ServerMessage};
use tokio::time::Instant;

use super::no_room;
use super::task::LiveRoom;
use crate::App;
use crate::player::PlayerId;
use crate::room::{Command, Decision, News, Room, Situation};
use crate::store::{FinishedRound, RoomRow, RoomSave, StoreError, Write};

/// How long a room leaves a failing store alone before it tries its own commands again.
const RETRY_PAUSE: Duration = Duration::from_millis(500);
const ATTEMPTS: usize = 3;

impl LiveRoom {
    /// Returns the move, if the command only repeats one.
    pub(super) async fn execute(&mut self, command: &Command) -> Result<Option<Moved>, Refusal> {
        for _ in 0..ATTEMPTS {
            if self.in_doubt && Box::pin(self.reload()).await.is_err() {
                break;
            }
            let row = self.row.as_ref().ok_or_else(no_room)?;
            let (now, patience, online) = (self.app.clock.now(), self.app.settings.patience(), self.members.online());
            let situation = Situation { now, patience, online, game_id: GameId(rand::random()) };
            let (room, news, done) = match row.room.decide(command, &situation)? {
                Decision::Nothing => return Ok(None),
                Decision::Repeat(moved) => return Ok(Some(moved)),
                Decision::Change(room, news) => (room, news, true),
                Decision::Overdue(room, news) => (room, news, false),
                Decision::Expire => {
                    self.app.store.write(Write::DeleteRoom { id: row.id, version: row.version }).await.ok();
                    self.in_doubt = true;
                    continue;
                }
            };
            let Some(saved) = save(&self.app, self.code, row, room).await else {
                self.in_doubt = true;
                continue;
            };
            let rated = saved
                .room
                .result()
                .filter(|_| saved.room.is_rated() && row.room.result().is_none())
                .and_then(|result| result.game);
            self.announce(saved, news);
            if let Some(game) = rated {
                Box::pin(self.show_ratings(game)).await;
            }
            if done {
                return Ok(None);
            }
        }
        self.next_retry = Instant::now() + RETRY_PAUSE;
        Err(StoreError.into())
    }

    /// The ratings were counted with the round's end. This only copies them to where the room shows them.
    async fn show_ratings(&mut self, game: GameId) {
        if let Ok(Some(replay)) = self.app.store.replay(game).await {
            let ratings = replay.players.iter().map(|player| player.rating).collect();
            self.execute(&Command::Rated(game, ratings)).await.ok();
        }
    }

    async fn reload(&mut self) -> Result<(), StoreError> {
        let stored = self.app.store.room(self.code).await?;
        self.in_doubt = false;
        match stored {
            Some(row) if self.row.as_ref().is_some_and(|known| known.version == row.version) => {}
            Some(row) => self.announce(row, vec![News::Snapshot]),
            None => {
                (self.row, self.thinking) = (None, None);
                std::mem::take(&mut self.members).tell_all(ServerMessage::Error(no_room()));
            }
        }
        Ok(())
    }

    fn announce(&mut self, committed: RoomRow, news: Vec<News>) {
        let (app, room) = (&self.app, &self.row.insert(committed).room);
        self.thinking = None;
        for news in news {
            let message = match news {
                News::Moved(moved) => ServerMessage::Moved(moved),
                News::Ended(ended) => ServerMessage::Ended(ended),
                News::Offers => room.offers().unwrap_or(ServerMessage::Offers { rematch: Vec::new() }),
                News::Players => ServerMessage::Players { players: room.players() },
                News::Timers => {
                    let now = app.clock.now();
                    ServerMessage::Timers {
                        clock: room.clock_view(now),
                        countdown: room.countdown(&app.settings.patience(), now),
                    }
                }
                News::Snapshot => {
                    self.members.tell_snapshot(room, &|reader| snapshot(app, self.code, room, reader));
                    self.presence_changed = true;
                    // Whoever sees a round begin here must not be pulled out of it by a seek in another tab.
                    let online = self.members.online();
                    let players =
                        room.people().filter(|(seat, _)| online[seat.index()] && room.phase() == Phase::Playing);
                    players.for_each(|(_, player)| app.matchmaker.cancel_player(player.id));
                    continue;
                }
            };
            self.members.tell_all(message);
        }
    }
}

pub(super) fn snapshot(app: &App, code: RoomCode, room: &Room, reader: Option<PlayerId>) -> Vec<ServerMessage> {
    let view = room.view(code, reader, &app.settings.patience(), app.clock.now());
    [ServerMessage::Room(Box::new(view))].into_iter().chain(room.offers()).collect()
}

/// Saves `room` as the version after `previous`, with all that follows from it. Returns it if certainly committed.
async fn save(app: &App, code: RoomCode, previous: &RoomRow, room: Box<Room>) -> Option<RoomRow> {
    let (id, version) = (previous.id, previous.version + 1);
    let wake_at = previous.wake_at.min(room.wake_at(&app.settings.patience(), app.clock.now()));
    let mut further =
        Vec::from_iter((wake_at < previous.wake_at).then_some(Write::WakeAt { id, version, at: wake_at }));
    further.extend(FinishedRound::between(&previous.room, &room).map(Write::Finish));
    if room.stakeholders().ne(previous.room.stakeholders()) {
        further.push(Write::RoomPlayers { id, players: room.stakeholders().collect() });
    }
    if let Ok(true) = app.store.save(RoomSave::new(id, version, &room), further).await {
        return Some(RoomRow { id, version, wake_at, room: *room });
    }
    Box::pin(app.store.room(code)).await.ok()?.filter(|stored| stored.version == version && stored.room == *room)
}
