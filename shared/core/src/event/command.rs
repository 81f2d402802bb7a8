//! What entrants and the organiser can ask of an event.

use dots_protocol::{Reason, Refusal, RoomCode};
use dots_text::refusal;

use super::{Entrant, Event, Stage};
use crate::name;
use crate::player::{self, PlayerId};
use crate::time::Moment;

const MAX_ENTRANTS: usize = 5000;

/// A request to an event. Giving one twice has the same effect as giving it once.
#[derive(Clone, Debug)]
pub enum Command {
    /// Enters the event, or changes one's name in it.
    Join {
        /// As it was typed.
        name: String,
        /// Whether the player is a bot.
        bot: bool,
    },
    /// Sits out, or comes back.
    Rest {
        /// The entrant's number, or none for oneself. Only the organiser may name someone else.
        entrant: Option<u32>,
        /// True to sit out.
        resting: bool,
    },
    /// The sender is erasing their data, or has been banned.
    Erase,
    /// The organiser starts the event, or resumes it.
    Start,
    /// The organiser pauses the event.
    Pause,
    /// The organiser has no more games start.
    End {
        /// Whether the open games are called off too.
        now: bool,
    },
    /// The organiser gives an entrant a name, which they cannot change.
    Rename {
        /// The entrant's number.
        entrant: u32,
        /// As it was typed.
        name: String,
    },
    /// The organiser removes an entrant, who cannot enter again.
    Remove {
        /// The entrant's number.
        entrant: u32,
    },
    /// The organiser takes the game that was played in this room out of the standings.
    Void(RoomCode),
}

impl Event {
    /// Carries out a command from this player. A refusal changes nothing.
    pub fn apply(
        &mut self,
        sender: PlayerId,
        command: &Command,
        now: Moment,
    ) -> Result<(), Refusal> {
        self.check_permission(sender, command)?;
        match *command {
            Command::Join { ref name, bot } => self.join(sender, name, bot)?,
            Command::Rest { entrant, resting } => {
                let Some(number) = entrant.or_else(|| self.number_of(sender)) else {
                    return Err(Reason::NotSeated.because(refusal::not_entered()));
                };
                self.current_entrant_mut(number)?.resting = resting;
            }
            Command::Erase => self.erase(sender),
            Command::Start => {
                self.check_not_closed()?;
                self.run_from(now);
                self.pauses.set(false);
            }
            Command::Pause => self.pause(now)?,
            Command::End { now: call_off } => self.close(call_off),
            Command::Rename { entrant, ref name } => {
                let name = self.check_name(name, Some(entrant))?;
                let entrant = self.current_entrant_mut(entrant)?;
                entrant.set_name(name);
                entrant.name_locked = true;
            }
            Command::Remove { entrant } => {
                let entrant = self.entrants.get_mut(entrant as usize);
                entrant.ok_or_else(no_such_entrant)?.remove();
            }
            Command::Void(room) => self.void_result(room)?,
        }
        Ok(())
    }

    fn check_permission(&self, sender: PlayerId, command: &Command) -> Result<(), Refusal> {
        let is_for_anyone = match *command {
            Command::Join { .. } | Command::Erase => true,
            Command::Rest { entrant, .. } => entrant.is_none() || entrant == self.number_of(sender),
            Command::Start
            | Command::Pause
            | Command::End { .. }
            | Command::Rename { .. }
            | Command::Remove { .. }
            | Command::Void(_) => false,
        };
        if !is_for_anyone && self.organiser != Some(sender) {
            return Err(Reason::NotAllowed.because(refusal::organiser_only()));
        }
        Ok(())
    }

    fn check_not_closed(&self) -> Result<(), Refusal> {
        match self.stage {
            Stage::Closed { .. } => Err(Reason::Stale.because(refusal::event_over())),
            _ => Ok(()),
        }
    }

    fn pause(&mut self, now: Moment) -> Result<(), Refusal> {
        self.check_not_closed()?;
        if self.stage == Stage::Waiting {
            return Err(Reason::Stale.because(refusal::event_not_started()));
        }
        let left_ms = self.left_ms(now);
        self.stage = Stage::Paused { left_ms };
        self.pauses.set(true);
        Ok(())
    }

    /// Closing during a pause calls off the open games, since their players are not at their
    /// boards. The rooms stay paused, so that no clock starts before they are called off.
    fn close(&mut self, call_off: bool) {
        let are_games_stopped = matches!(
            self.stage,
            Stage::Paused { .. } | Stage::Closed { called_off: true }
        );
        self.stage = Stage::Closed {
            called_off: call_off || are_games_stopped,
        };
    }

    fn join(&mut self, player: PlayerId, typed_name: &str, bot: bool) -> Result<(), Refusal> {
        self.check_not_closed()?;
        if let Some(number) = self.number_of(player) {
            return self.change_own_name(number, typed_name);
        }
        if self.entrants.len() >= MAX_ENTRANTS {
            return Err(Reason::RoomFull.because(refusal::event_full(MAX_ENTRANTS)));
        }
        let mut entrant = Entrant {
            player: Some(player),
            bot,
            ..Entrant::default()
        };
        entrant.set_name(self.check_name(typed_name, None)?);
        self.entrants.push(entrant);
        Ok(())
    }

    fn change_own_name(&mut self, number: u32, typed: &str) -> Result<(), Refusal> {
        let entrant = self.entrant(number);
        if entrant.removed {
            return Err(Reason::NotAllowed.because(refusal::removed()));
        }
        if entrant.name_locked && name::clean(typed).as_ref() != Some(&entrant.name) {
            return Err(Reason::NotAllowed.because(refusal::name_set_by_organiser()));
        }
        let name = self.check_name(typed, Some(number))?;
        self.entrant_mut(number).set_name(name);
        Ok(())
    }

    /// Returns the cleaned name, unless it looks like that of anyone but its `owner`. In the
    /// standings there is nothing else to tell two people apart.
    fn check_name(&self, typed: &str, owner: Option<u32>) -> Result<String, Refusal> {
        let name = player::check_name(typed)?;
        let skeleton = name::skeleton(&name);
        let is_taken = self
            .current_entrants()
            .any(|(number, entrant)| entrant.skeleton == skeleton && Some(number) != owner);
        if is_taken {
            return Err(Reason::BadName.because(refusal::name_taken()));
        }
        Ok(name)
    }

    /// The number under which this player entered, even if they have since been removed.
    fn number_of(&self, player: PlayerId) -> Option<u32> {
        (0..)
            .zip(&self.entrants)
            .find(|(_, entrant)| entrant.player == Some(player))
            .map(|(number, _)| number)
    }

    fn current_entrant_mut(&mut self, number: u32) -> Result<&mut Entrant, Refusal> {
        self.entrants
            .get_mut(number as usize)
            .filter(|entrant| !entrant.removed)
            .ok_or_else(no_such_entrant)
    }

    fn erase(&mut self, player: PlayerId) {
        if let Some(number) = self.number_of(player) {
            let entrant = self.entrant_mut(number);
            entrant.remove();
            entrant.player = None;
        }
        if self.organiser == Some(player) {
            self.organiser = None;
            self.title = None;
            self.close(false);
        }
    }
}

impl Entrant {
    fn set_name(&mut self, name: String) {
        self.skeleton = name::skeleton(&name);
        self.name = name;
    }

    /// Keeps only the player's id, so that they cannot enter again.
    fn remove(&mut self) {
        *self = Self {
            player: self.player,
            removed: true,
            ..Self::default()
        };
    }
}

fn no_such_entrant() -> Refusal {
    Reason::Stale.because(refusal::no_entrant())
}
