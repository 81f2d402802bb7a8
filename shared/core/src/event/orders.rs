//! What entrants and the organiser can ask of an event. An order that is given twice does no more
//! than once.

use dots_protocol::{Reason, Refusal, RoomCode};

use super::{Entrant, Event, Stage};
use crate::name;
use crate::player::{self, PlayerId};
use crate::time::Moment;

const MOST_ENTRANTS: usize = 5000;

#[derive(Clone, Debug)]
pub enum Command {
    Join {
        name: String,
        bot: bool,
    },
    Rest {
        entrant: Option<u32>,
        resting: bool,
    },
    /// The asker is erasing their data, or has been banned.
    Erase,
    Start,
    Pause,
    End {
        now: bool,
    },
    Rename {
        entrant: u32,
        name: String,
    },
    Remove {
        entrant: u32,
    },
    /// Takes the game that was played in this room out of the standings.
    Void(RoomCode),
}

impl Event {
    /// A refusal changes nothing.
    pub fn apply(&mut self, asker: PlayerId, order: &Command, now: Moment) -> Result<(), Refusal> {
        let own = (0..)
            .zip(&self.entrants)
            .find(|(_, entrant)| entrant.player == Some(asker))
            .map(|(own, _)| own);
        let is_for_anyone = match *order {
            Command::Rest { entrant, .. } => entrant.is_none() || entrant == own,
            ref other => matches!(other, Command::Join { .. } | Command::Erase),
        };
        if !is_for_anyone && self.organiser != Some(asker) {
            return Err(Reason::NotAllowed.because("only the event's organiser may do that"));
        }

        match (order, self.stage) {
            (Command::Join { .. } | Command::Start | Command::Pause, Stage::Closed { .. }) => {
                return Err(Reason::Stale.because("this event is over"));
            }
            (Command::Pause, Stage::Waiting) => {
                return Err(Reason::Stale.because("this event has not started"));
            }
            (Command::Start, _) => self.run_from(now),
            (Command::Pause, _) => {
                self.stage = Stage::Paused {
                    left_ms: self.left_ms(now),
                }
            }
            (&Command::End { now }, _) => self.close(now),
            (&Command::Join { ref name, bot }, _) => {
                self.join(
                    Entrant {
                        player: Some(asker),
                        bot,
                        ..Entrant::default()
                    },
                    own,
                    name,
                )?;
            }
            (&Command::Rest { entrant, resting }, _) => {
                let number = entrant
                    .or(own)
                    .ok_or_else(|| Reason::NotSeated.because("you have not entered this event"))?;
                self.still_in(number)?.resting = resting;
            }
            (&Command::Rename { entrant, ref name }, _) => {
                let (name, look) = self.check_name(name, Some(entrant))?;
                let entrant = self.still_in(entrant)?;
                (entrant.name, entrant.look, entrant.name_locked) = (name, look, true);
            }
            (&Command::Remove { entrant }, _) => self
                .entrants
                .get_mut(entrant as usize)
                .ok_or_else(no_entrant)?
                .remove(),
            (&Command::Void(room), _) => self.void_result(room)?,
            (Command::Erase, _) => self.erase(asker, own),
        }
        // Games that are called off during a pause must not have their clocks started on the way.
        if !matches!(self.stage, Stage::Closed { .. }) {
            self.pauses.set(matches!(self.stage, Stage::Paused { .. }));
        }
        Ok(())
    }

    /// An end during a pause calls off the games under way, since their players are not at their
    /// boards.
    fn close(&mut self, call_off: bool) {
        let is_stopped = matches!(
            self.stage,
            Stage::Paused { .. } | Stage::Closed { called_off: true }
        );
        self.stage = Stage::Closed {
            called_off: call_off || is_stopped,
        };
    }

    fn join(&mut self, newcomer: Entrant, own: Option<u32>, typed: &str) -> Result<(), Refusal> {
        match own.map(|own| self.entrant(own)) {
            Some(known) if known.removed => {
                return Err(
                    Reason::NotAllowed.because("the organiser has removed you from this event")
                );
            }
            Some(known)
                if known.name_locked && name::clean(typed).as_ref() != Some(&known.name) =>
            {
                return Err(Reason::NotAllowed.because("your name was set by the organiser"));
            }
            None if self.size() >= MOST_ENTRANTS => {
                return Err(Reason::RoomFull
                    .because(format!("an event takes at most {MOST_ENTRANTS} entrants")));
            }
            _ => {}
        }
        let (name, look) = self.check_name(typed, own)?;
        match own.map(|own| &mut self.entrants[own as usize]) {
            Some(known) => (known.name, known.look) = (name, look),
            None => self.entrants.push(Entrant {
                name,
                look,
                ..newcomer
            }),
        }
        Ok(())
    }

    /// Returns the name and its look. In the standings there is nothing else to tell two people
    /// apart.
    fn check_name(&self, typed: &str, owner: Option<u32>) -> Result<(String, String), Refusal> {
        let name = player::check_name(typed)?;
        let look = name::look(&name);
        if self
            .field()
            .any(|(number, entrant)| entrant.look == look && Some(number) != owner)
        {
            return Err(
                Reason::BadName.because("someone here already has that name; add an initial")
            );
        }
        Ok((name, look))
    }

    fn still_in(&mut self, number: u32) -> Result<&mut Entrant, Refusal> {
        self.entrants
            .get_mut(number as usize)
            .filter(|entrant| !entrant.removed)
            .ok_or_else(no_entrant)
    }

    fn erase(&mut self, player: PlayerId, own: Option<u32>) {
        if let Some(entrant) = own.map(|own| &mut self.entrants[own as usize]) {
            entrant.remove();
            entrant.player = None;
        }
        if self
            .organiser
            .take_if(|organiser| *organiser == player)
            .is_some()
        {
            self.title = None;
            self.close(false);
        }
    }
}

impl Entrant {
    /// Only the player is kept, to keep them out.
    fn remove(&mut self) {
        *self = Self {
            player: self.player,
            removed: true,
            ..Self::default()
        };
    }
}

fn no_entrant() -> Refusal {
    Reason::Stale.because("there is no such entrant in this event")
}
