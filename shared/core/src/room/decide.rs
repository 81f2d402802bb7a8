//! The one way in which a room changes.

use std::time::Duration;

use dots_protocol::{AbortCause, Move, Refusal};
use dots_rules::Seat;

use super::{Action, Changes, Command, Decision, Denial, Room, Situation};
use crate::player::PlayerId;

/// A move, whether a person's or a computer's.
#[derive(Clone, Copy)]
struct Attempt {
    seat: Seat,
    request: Move,
    lag: Duration,
}

impl Room {
    /// Carries out a command. Only [`Decision::Change`] and [`Decision::ChangeAndRetry`] leave the
    /// room changed; a refusal never does.
    pub fn decide(
        &mut self,
        command: &Command,
        situation: &Situation,
    ) -> Result<Decision, Refusal> {
        if self.has_expired(situation) || self.is_deleted_by(command) {
            return Ok(Decision::Delete);
        }

        let mut movers_lag = None;
        if let Some(Attempt { seat, request, lag }) = self.attempted_move(command)? {
            if let Some(moved) = self.already_made(seat, request) {
                return Ok(Decision::Repeat(moved));
            }
            movers_lag = (self.turn() == Some(seat)).then_some(lag);
        }

        // Deadlines come before the command, so that a late timer cannot rescue a late move.
        let forced = self
            .enforce_deadlines(movers_lag, situation)
            .or_else(|| self.end_before_erasure(command, situation));
        if let Some(changes) = forced {
            return Ok(Decision::ChangeAndRetry(changes | Changes::TIMERS));
        }

        let changes = self.apply(command, situation)?;
        let changes = self.follow_presence(changes, situation);
        Ok(if changes.is_empty() {
            Decision::Nothing
        } else {
            Decision::Change(changes)
        })
    }

    fn is_deleted_by(&self, command: &Command) -> bool {
        match *command {
            Command::Delete => true,
            // The room names nobody else.
            Command::Erase(id) => self.player_ids().eq([id]),
            _ => false,
        }
    }

    fn attempted_move(&self, command: &Command) -> Result<Option<Attempt>, Denial> {
        let (seat, request, lag) = match *command {
            Command::Action(id, Action::Move(request, lag)) => {
                (self.check_seated(id)?, request, lag)
            }
            Command::ComputerMove(seat, request) => (seat, request, Duration::ZERO),
            _ => return Ok(None),
        };
        Ok(Some(Attempt { seat, request, lag }))
    }

    fn apply(&mut self, command: &Command, situation: &Situation) -> Result<Changes, Refusal> {
        let now = situation.now;
        Ok(match *command {
            Command::Action(id, ref action) => self.apply_action(id, action, situation)?,
            Command::Join(ref player) if self.seat_of(player.id).is_none() => {
                let vacancy = self.check_join()?;
                self.join(player, vacancy, now)
            }
            Command::Join(ref player) | Command::UpdatePlayer(ref player) => {
                self.update_player(player)
            }
            Command::ComputerMove(seat, request) => match self.computer_to_move() {
                Some((mover, _)) if mover == seat => {
                    self.check_round(Some(request.round))?;
                    self.draw(seat, request, Duration::ZERO, situation)?
                }
                _ => Changes::empty(),
            },
            // They may still have a socket on another node.
            Command::Disconnected(seat) if situation.is_online(seat) => Changes::empty(),
            Command::Disconnected(seat) => self.withdraw_offers(seat),
            Command::ShowRatings(game, ref ratings) => self.show_ratings(game, ratings),
            Command::Erase(id) => self.erase(id, situation),
            Command::SetPauses(pauses) => self.set_pauses(pauses, now),
            Command::Rename(id, ref name) => self.rename(id, name),
            Command::CancelMatch if self.is_abortable() => {
                self.abort(AbortCause::CalledOff, None, now)
            }
            Command::CallOff if self.turn().is_some() => {
                self.abort(AbortCause::CalledOff, None, now)
            }
            Command::EventClosed => self
                .end_outage_after(situation.timeouts.absence, situation)
                .unwrap_or(Changes::empty()),
            Command::CancelMatch | Command::CallOff | Command::Delete | Command::Tick => {
                Changes::empty()
            }
        })
    }

    /// Each arm begins with the check that [`Room::allowed`] makes for the same action.
    fn apply_action(
        &mut self,
        id: PlayerId,
        action: &Action,
        situation: &Situation,
    ) -> Result<Changes, Refusal> {
        let now = situation.now;
        Ok(match *action {
            Action::Configure(ref request) => {
                self.check_configure(id)?;
                let (setup, host) = &**request;
                self.configure(setup, host, now)?
            }
            Action::Start(None) => {
                let seats = self.check_start(id)?;
                self.remove_free_seats(seats, now)
            }
            Action::Start(Some(level)) => {
                self.check_start_with_computer(id)?;
                self.fill_free_seats(level, now)?
            }
            Action::Leave => {
                let seat = self.check_leave(id)?;
                self.vacate(seat, situation)
            }
            Action::FreeSeat(seat) => {
                self.check_free_seat(id, seat, situation)?;
                self.vacate(seat, situation)
            }
            Action::Move(request, lag) => {
                let seat = self.check_playing(id, Some(request.round))?;
                self.draw(seat, request, lag, situation)?
            }
            Action::Resign { round } => {
                let seat = self.check_playing(id, round)?;
                self.resign(seat, situation)
            }
            Action::Abort { round } => {
                let seat = self.check_abort(id, round)?;
                self.abort(AbortCause::Requested, Some(seat), now)
            }
            Action::Claim { round, choice } => {
                let countdown = self.check_claim(id, round, situation)?;
                if countdown.left_ms > 0 {
                    return Err(Denial::TooSoonToClaim.into());
                }
                self.claim(countdown.seat, choice, situation)
            }
            Action::StandIn { round, seat } => {
                self.check_stand_in(id, round, seat, situation)?;
                self.request_stand_in(seat, now)
            }
            Action::Offer { kind, round } => {
                let seat = self.check_offer(id, round, kind)?;
                self.make_offer(seat, kind)
            }
        })
    }

    /// Adds to a command's changes whatever follows from who is online.
    fn follow_presence(&mut self, mut changes: Changes, situation: &Situation) -> Changes {
        changes |= self.return_seats_from_stand_ins(situation);
        changes |= self.carry_out_agreed_offer(situation);
        changes |= self.update_clocks(situation);
        changes |= self.update_absence(situation);
        // In a timed room, every change comes with a fresh reading of the clocks.
        if self.clocks.is_some() && !changes.is_empty() {
            changes |= Changes::TIMERS;
        }
        changes
    }
}
