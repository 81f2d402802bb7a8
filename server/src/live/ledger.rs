//! The way of a command: the room decides, the store commits, and only then is anyone told.

use dots_protocol::{GameId, Moved, Rating, Refusal};

use super::no_room;
use crate::room::{Command, Decision, News, Situation};
use crate::store::{RoomRow, RoomSave, StoreError};

const ATTEMPTS: usize = 4;

/// All that a ledger knows of the outside: the server, or a simulation of one.
pub trait World {
    fn situation(&mut self) -> Situation;
    async fn load(&mut self) -> Result<Option<RoomRow>, StoreError>;
    /// Anything but `Ok(true)` leaves the outcome in doubt.
    fn save(&mut self, save: RoomSave) -> impl Future<Output = Result<bool, StoreError>>;
    async fn delete(&mut self, id: i64, version: i64);
    /// By seat, after that game.
    async fn ratings(&mut self, game: GameId) -> Option<Vec<Option<Rating>>>;
    fn announce(&mut self, row: &RoomRow, news: News, situation: &Situation);
    fn announce_gone(&mut self);
}

/// One room's copy in memory, kept in step with the store.
#[derive(Default)]
pub struct Ledger {
    /// Its version is the last one announced. None if there is no such room.
    row: Option<RoomRow>,
    /// Whether `row` is what the store holds. It is not before the first load, or once a save has failed.
    certain: bool,
}

impl Ledger {
    /// The committed state, if that is known.
    pub fn row(&self) -> Option<&RoomRow> {
        self.row.as_ref().filter(|_| self.certain)
    }

    pub fn row_mut(&mut self) -> Option<&mut RoomRow> {
        self.row.as_mut().filter(|_| self.certain)
    }

    pub fn is_certain(&self) -> bool {
        self.certain
    }

    /// Returns the move, if the command only repeats one.
    pub async fn execute(&mut self, command: &Command, world: &mut impl World) -> Result<Option<Moved>, Refusal> {
        let outcome = self.commit(command, world).await;
        // The ratings were counted with the round's end. This only copies them to where the room shows them.
        if let Some(game) = self.row().and_then(|row| row.room.awaited_ratings()) {
            let show = async {
                let ratings = world.ratings(game).await?;
                self.commit(&Command::Rated(game, ratings), world).await.ok()
            };
            Box::pin(show).await;
        }
        outcome
    }

    // What is rare is boxed, since every socket holds room for this future.
    async fn commit(&mut self, command: &Command, world: &mut impl World) -> Result<Option<Moved>, Refusal> {
        for _ in 0..ATTEMPTS {
            if !self.certain {
                Box::pin(self.reload(world)).await?;
            }
            let (row, situation) = (self.row.as_mut().ok_or_else(no_room)?, world.situation());
            let (news, done) = match row.room.decide(command, &situation)? {
                Decision::Nothing => return Ok(None),
                Decision::Repeat(moved) => return Ok(Some(moved)),
                Decision::Change(news) => (news, true),
                Decision::First(news) => (news, false),
                Decision::Delete => {
                    self.certain = false;
                    Box::pin(world.delete(row.id, row.version)).await;
                    continue;
                }
            };

            self.certain = false;
            let wake_at = row.wake_at.min(row.room.wake_at(&situation.patience, situation.now));
            let won = matches!(world.save(RoomSave::new(row, news, wake_at)).await, Ok(true));
            if won || Box::pin(was_saved_anyway(row, world)).await {
                (row.version, row.wake_at, self.certain) = (row.version + 1, wake_at, true);
                world.announce(row, news, &situation);
                if done {
                    return Ok(None);
                }
            }
        }
        Err(StoreError.into())
    }

    async fn reload(&mut self, world: &mut impl World) -> Result<(), StoreError> {
        let stored = world.load().await?;
        let situation = world.situation();
        match &stored {
            Some(row) if self.row.as_ref().is_some_and(|told| told.version == row.version) => {}
            Some(row) => world.announce(row, News::SEATS, &situation),
            None => world.announce_gone(),
        }
        (self.row, self.certain) = (stored, true);
        Ok(())
    }
}

async fn was_saved_anyway(row: &RoomRow, world: &mut impl World) -> bool {
    matches!(world.load().await, Ok(Some(stored)) if stored.version == row.version + 1 && stored.room == row.room)
}
