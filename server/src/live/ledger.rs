//! The way of a command: the room decides, the store commits, and only then is anyone told.

use dots_protocol::{GameId, Moved, Rating, Refusal};

use super::no_room;
use crate::store::{RoomRow, RoomSave, StoreError};
use dots_core::room::{Changes, Command, Decision, Situation};
use dots_core::time::Moment;

/// How often a command is tried against a store that fails, and how often against other nodes that
/// win.
const ATTEMPTS: usize = 4;
const RACES: usize = 100;

/// All that a ledger knows of the outside: the server, or a simulation of one.
pub trait World {
    fn situation(&mut self) -> Situation;
    async fn load(&mut self) -> Result<Option<RoomRow>, StoreError>;
    /// Anything but `Ok(true)` leaves the outcome in doubt.
    async fn save(&mut self, save: RoomSave) -> Result<bool, StoreError>;
    async fn delete(&mut self, id: i64, version: i64);
    /// By seat, after that game.
    async fn ratings(&mut self, game: GameId) -> Option<Vec<Option<Rating>>>;
    /// Whether other nodes save this room too.
    fn is_shared(&self) -> bool;
    /// The next version that another node has sent, if one is waiting.
    fn overheard(&mut self) -> Option<RoomRow>;
    /// Gives versions that are on their way from other nodes a moment to arrive.
    async fn await_stragglers(&mut self);
    /// For a version that was saved here, before it is announced.
    fn publish(&mut self, row: &RoomRow);
    fn announce(&mut self, row: &RoomRow, news: Changes);
    fn announce_gone(&mut self);
}

/// One room's copy in memory, kept in step with the store.
#[derive(Default)]
pub struct Ledger {
    /// Its version is the last one announced. None if there is no such room.
    row: Option<RoomRow>,
    /// Whether `row` is a committed version: not before the first load, during a save, or after one
    /// has failed.
    certain: bool,
}

/// A change that has been decided, and is on its way to the store.
pub struct Proposal {
    news: Changes,
    wake_at: Option<Moment>,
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

    /// Returns the move, if the command only repeats one. `begun` is what [`Ledger::finish`] gave
    /// back, if anything.
    pub async fn execute(
        &mut self,
        command: &Command,
        begun: Option<Verdict>,
        world: &mut impl World,
    ) -> Result<Option<Moved>, Refusal> {
        let outcome = self.commit(command, begun, world).await;
        // The ratings were counted with the round's end. This only copies them to where the room
        // shows them.
        if let Some(game) = self.row().and_then(|row| row.room.awaited_ratings())
            && let Some(ratings) = world.ratings(game).await
        {
            self.commit(&Command::Rated(game, ratings), None, world)
                .await
                .ok();
        }
        outcome
    }

    /// The first step of [`Ledger::execute`], for a caller who saves the change and then calls
    /// [`Ledger::finish`]. None, with nothing done, unless the command gives something to save.
    pub fn begin(
        &mut self,
        command: &Command,
        world: &mut impl World,
    ) -> Option<(RoomSave, Proposal)> {
        match self.certain.then(|| self.decide(command, world))? {
            Ok(Step::Save(save, proposal)) => Some((save, proposal)),
            _ => None,
        }
    }

    /// Gives the verdict back if what remains to be done takes waiting.
    pub fn finish(&mut self, verdict: Verdict, world: &mut impl World) -> Option<Verdict> {
        match verdict {
            (proposal, Ok(true)) if proposal.is_last && proposal.news.is_only_progress() => {
                self.accept(&proposal, world);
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
        let (mut attempts, mut races) = (0, 0);
        while attempts < ATTEMPTS && races < RACES {
            let is_fresh = !self.certain && begun.is_none();
            if is_fresh {
                self.reload(world).await?;
            }
            let (proposal, outcome) = match begun.take() {
                Some(verdict) => verdict,
                None => match self.decide(command, world) {
                    // Only a save would find out that this copy is behind, so the store is asked.
                    Ok(Step::Done(None)) | Err(_)
                        if world.is_shared() && !is_fresh && !matches!(command, Command::Tick) =>
                    {
                        self.certain = false;
                        continue;
                    }
                    Ok(Step::Done(repeat)) => return Ok(repeat),
                    Ok(Step::Save(save, proposal)) => (proposal, world.save(save).await),
                    Ok(Step::Delete { id, version }) => {
                        (self.certain, attempts) = (false, attempts + 1);
                        world.delete(id, version).await;
                        continue;
                    }
                    Err(refusal) => return Err(refusal),
                },
            };
            // Among nodes a loss is routine, and certain. Alone, it only says that some save in the
            // commit lost.
            let is_in_doubt = outcome.is_err() || !world.is_shared();
            if matches!(outcome, Ok(true)) || is_in_doubt && self.was_saved_anyway(world).await {
                self.accept(&proposal, world);
                if proposal.is_last {
                    return Ok(None);
                }
            }
            *if outcome.is_ok() {
                &mut races
            } else {
                &mut attempts
            } += 1;
        }
        Err(StoreError.into())
    }

    fn decide(&mut self, command: &Command, world: &mut impl World) -> Result<Step, Refusal> {
        let (row, situation) = (self.row.as_mut().ok_or_else(no_room)?, world.situation());
        let (news, is_last) = match row.room.decide(command, &situation)? {
            Decision::Nothing => return Ok(Step::Done(None)),
            Decision::Repeat(moved) => return Ok(Step::Done(Some(moved))),
            Decision::Delete => {
                return Ok(Step::Delete {
                    id: row.id,
                    version: row.version,
                });
            }
            Decision::Change(news) => (news, true),
            Decision::ChangeAndRetry(news) => (news, false),
        };
        self.certain = false;
        // A time that has come may since have been put off, by the sweeper of another node.
        let wake_at = Some(row.room.wake_at(&situation.timeouts, situation.now))
            .filter(|&at| at < row.wake_at || row.wake_at <= situation.now);
        Ok(Step::Save(
            RoomSave::new(row, news, situation.now, wake_at),
            Proposal {
                news,
                wake_at,
                is_last,
            },
        ))
    }

    fn accept(&mut self, proposal: &Proposal, world: &mut impl World) {
        let row = self.row.as_mut().expect("it was decided on");
        (row.version, row.news, self.certain) = (row.version + 1, proposal.news, true);
        row.wake_at = proposal.wake_at.unwrap_or(row.wake_at);
        world.publish(row);
        world.announce(row, proposal.news);
    }

    async fn was_saved_anyway(&self, world: &mut impl World) -> bool {
        let stored = world.load().await.ok().flatten();
        stored.zip(self.row.as_ref()).is_some_and(|(stored, row)| {
            stored.version == row.version + 1 && stored.room == row.room
        })
    }

    /// Makes the next command load the room.
    pub fn doubt(&mut self) {
        self.certain = false;
    }

    /// Takes in the versions that other nodes have sent.
    pub fn catch_up(&mut self, world: &mut impl World) {
        while let Some(row) = world.overheard() {
            if self
                .row
                .as_ref()
                .map_or(!self.certain, |told| row.version > told.version)
            {
                self.adopt(row, world);
            }
        }
    }

    async fn reload(&mut self, world: &mut impl World) -> Result<(), StoreError> {
        let stored = world.load().await?;
        // First, since they may fill the gap up to what is stored, and so spare everyone a
        // snapshot.
        self.catch_up(world);
        if stored
            .as_ref()
            .zip(self.row.as_ref())
            .is_some_and(|(stored, told)| stored.version > told.version + 1)
        {
            world.await_stragglers().await;
            self.catch_up(world);
        }
        match stored {
            Some(row)
                if self.certain
                    && self
                        .row
                        .as_ref()
                        .is_some_and(|told| told.version >= row.version) => {}
            Some(row) => self.adopt(row, world),
            None => {
                (self.row, self.certain) = (None, true);
                world.announce_gone();
            }
        }
        Ok(())
    }

    /// The very next version is told as its news, and any other as a snapshot.
    fn adopt(&mut self, row: RoomRow, world: &mut impl World) {
        match self.row.as_ref().map(|told| row.version - told.version) {
            Some(0) => {}
            Some(1) => world.announce(&row, row.news),
            _ => world.announce(&row, Changes::SEATS),
        }
        (self.row, self.certain) = (Some(row), true);
    }
}
