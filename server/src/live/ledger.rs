//! The way of a command: the room decides, the store commits, and only then is anyone told.

use dots_protocol::{GameId, Moved, Rating, Refusal};

use super::no_room;
use crate::clock::Moment;
use crate::room::{Command, Decision, News, Situation};
use crate::store::{RoomRow, RoomSave, StoreError};

const ATTEMPTS: usize = 4;

/// All that a ledger knows of the outside: the server, or a simulation of one.
pub trait World {
    fn situation(&mut self) -> Situation;
    async fn load(&mut self) -> Result<Option<RoomRow>, StoreError>;
    /// Anything but `Ok(true)` leaves the outcome in doubt.
    async fn save(&mut self, save: RoomSave) -> Result<bool, StoreError>;
    async fn delete(&mut self, id: i64, version: i64);
    /// By seat, after that game.
    async fn ratings(&mut self, game: GameId) -> Option<Vec<Option<Rating>>>;
    fn announce(&mut self, row: &RoomRow, news: News);
    fn announce_gone(&mut self);
}

/// One room's copy in memory, kept in step with the store.
#[derive(Default)]
pub struct Ledger {
    /// Its version is the last one announced. None if there is no such room.
    row: Option<RoomRow>,
    /// Whether `row` is what the store holds: not before the first load, during a save, or after one has failed.
    certain: bool,
}

/// A change that has been decided, and is on its way to the store.
pub struct Proposal {
    news: News,
    wake_at: Moment,
    /// False if the command must then be decided again.
    is_last: bool,
}

/// What the store said to a proposal.
pub type Verdict = (Proposal, Result<bool, StoreError>);

enum Step {
    Done(Option<Moved>),
    Save(RoomSave, Proposal),
    Delete { id: i64, version: i64 },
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

    /// Returns the move, if the command only repeats one. `begun` is what [`Ledger::finish`] gave back, if anything.
    pub async fn execute(
        &mut self,
        command: &Command,
        begun: Option<Verdict>,
        world: &mut impl World,
    ) -> Result<Option<Moved>, Refusal> {
        let outcome = self.commit(command, begun, world).await;
        // The ratings were counted with the round's end. This only copies them to where the room shows them.
        if let Some(game) = self.row().and_then(|row| row.room.awaited_ratings())
            && let Some(ratings) = world.ratings(game).await
        {
            self.commit(&Command::Rated(game, ratings), None, world).await.ok();
        }
        outcome
    }

    /// The first step of [`Ledger::execute`], for a caller who saves the change and then calls [`Ledger::finish`].
    /// None, with nothing done, unless the command gives something to save.
    pub fn begin(&mut self, command: &Command, world: &mut impl World) -> Option<(RoomSave, Proposal)> {
        match self.certain.then(|| self.decide(command, world))? {
            Ok(Step::Save(save, proposal)) => Some((save, proposal)),
            _ => None,
        }
    }

    /// Gives the verdict back if what remains to be done takes waiting.
    pub fn finish(&mut self, verdict: Verdict, world: &mut impl World) -> Option<Verdict> {
        match verdict {
            (proposal, Ok(true)) if proposal.is_last && proposal.news.is_only_progress() => {
                self.accept(&proposal, world)
            }
            _ => return Some(verdict),
        }
        None
    }

    async fn commit(
        &mut self,
        command: &Command,
        mut begun: Option<Verdict>,
        world: &mut impl World,
    ) -> Result<Option<Moved>, Refusal> {
        for _ in 0..ATTEMPTS {
            if !self.certain && begun.is_none() {
                self.reload(world).await?;
            }
            let (proposal, outcome) = match begun.take() {
                Some(verdict) => verdict,
                None => match self.decide(command, world)? {
                    Step::Done(repeat) => return Ok(repeat),
                    Step::Save(save, proposal) => (proposal, world.save(save).await),
                    Step::Delete { id, version } => {
                        self.certain = false;
                        world.delete(id, version).await;
                        continue;
                    }
                },
            };
            if matches!(outcome, Ok(true)) || self.was_saved_anyway(world).await {
                self.accept(&proposal, world);
                if proposal.is_last {
                    return Ok(None);
                }
            }
        }
        Err(StoreError.into())
    }

    fn decide(&mut self, command: &Command, world: &mut impl World) -> Result<Step, Refusal> {
        let (row, situation) = (self.row.as_mut().ok_or_else(no_room)?, world.situation());
        let (news, is_last) = match row.room.decide(command, &situation)? {
            Decision::Nothing => return Ok(Step::Done(None)),
            Decision::Repeat(moved) => return Ok(Step::Done(Some(moved))),
            Decision::Delete => return Ok(Step::Delete { id: row.id, version: row.version }),
            Decision::Change(news) => (news, true),
            Decision::First(news) => (news, false),
        };
        self.certain = false;
        let wake_at = row.wake_at.min(row.room.wake_at(&situation.patience, situation.now));
        Ok(Step::Save(RoomSave::new(row, news, wake_at), Proposal { news, wake_at, is_last }))
    }

    fn accept(&mut self, proposal: &Proposal, world: &mut impl World) {
        let row = self.row.as_mut().expect("it was decided on");
        (row.version, row.wake_at, self.certain) = (row.version + 1, proposal.wake_at, true);
        world.announce(row, proposal.news);
    }

    async fn was_saved_anyway(&self, world: &mut impl World) -> bool {
        let stored = world.load().await.ok().flatten();
        stored
            .zip(self.row.as_ref())
            .is_some_and(|(stored, row)| stored.version == row.version + 1 && stored.room == row.room)
    }

    async fn reload(&mut self, world: &mut impl World) -> Result<(), StoreError> {
        let stored = world.load().await?;
        match &stored {
            Some(row) if self.row.as_ref().is_some_and(|told| told.version == row.version) => {}
            Some(row) => world.announce(row, News::SEATS),
            None => world.announce_gone(),
        }
        (self.row, self.certain) = (stored, true);
        Ok(())
    }
}
