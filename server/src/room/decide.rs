//! What each command does to a room.

use std::time::Duration;

use dots_protocol::{EndReason, Ended, Move, Moved, Phase, Reason, Refusal, Setup};
use dots_rules::{Game, Seat, Seats};

use super::{Occupant, Room};
use crate::clock::Moment;
use crate::player::Player;

#[derive(Clone, Debug)]
pub enum Command {
    Join(Player),
    Act(Seat, Act),
    /// A seat's first socket came.
    Arrived,
    /// A seat's last socket went.
    Left(Seat),
    Tick,
}

/// What someone seated can ask for.
#[derive(Clone, Debug)]
pub enum Act {
    Configure(Setup),
    Move(Move),
    Resign { round: Option<u32> },
    Rematch { round: Option<u32> },
}

/// What a room is told of the world around it.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    pub now: Moment,
    pub lifetime: Duration,
    pub online: [bool; Seats::MAX],
}

#[derive(Debug, PartialEq)]
pub enum Decision {
    Nothing,
    /// This move was made before; its sender alone is told again.
    Repeat(Moved),
    /// To be saved, and only then told.
    Change(Room, Vec<News>),
    Expire,
}

/// What everyone in the room is told.
#[derive(Debug, PartialEq)]
pub enum News {
    Moved(Moved),
    Ended(Ended),
    Offers,
    Snapshot,
}

impl Room {
    pub fn decide(&self, command: &Command, situation: &Situation) -> Result<Decision, Refusal> {
        if situation.now >= self.deadline(situation.lifetime) {
            return Ok(Decision::Expire);
        }
        if let Command::Act(seat, Act::Move(retry)) = command
            && let Some(moved) = self.already_made(*seat, retry)
        {
            return Ok(Decision::Repeat(moved));
        }

        let mut next = Self { changed_at: situation.now, ..self.clone() };
        let news = match *command {
            Command::Join(ref player) => next.join(player)?,
            Command::Act(_, Act::Configure(ref setup)) => next.configure(setup)?,
            Command::Act(seat, Act::Move(line)) => next.draw(seat, line)?,
            Command::Act(seat, Act::Resign { round }) => next.resign(seat, round)?,
            Command::Act(seat, Act::Rematch { round }) => next.offer_rematch(seat, round, situation)?,
            Command::Arrived => next.start_agreed_rematch(situation),
            Command::Left(seat) => next.withdraw_offer(seat),
            Command::Tick => Vec::new(),
        };
        Ok(if news.is_empty() { Decision::Nothing } else { Decision::Change(next, news) })
    }

    fn join(&mut self, player: &Player) -> Result<Vec<News>, Refusal> {
        if self.seat_of(player.id).is_some() {
            return Ok(Vec::new());
        }
        let free = self.seats.iter_mut().find(|seat| seat.is_none());
        *free.ok_or_else(|| Reason::RoomFull.because("every seat is taken, but you can watch"))? =
            Some(Occupant::Person(player.clone()));
        Ok(vec![News::Snapshot])
    }

    fn configure(&mut self, setup: &Setup) -> Result<Vec<News>, Refusal> {
        let host = self.people().next().filter(|_| self.phase() == Phase::Waiting);
        let (_, host) = host.ok_or_else(|| Reason::Stale.because("the game has already started"))?;
        *self = Self::create(setup, host.clone(), self.changed_at)?;
        Ok(vec![News::Snapshot])
    }

    fn draw(&mut self, seat: Seat, Move { round, ply, line }: Move) -> Result<Vec<News>, Refusal> {
        self.expect(Some(round), Phase::Playing)?;
        if ply != self.game.ply() {
            return Err(Reason::Stale.because(format!("the next ply is {}, not {ply}", self.game.ply())));
        }
        if self.game.turn() != Some(seat) {
            return Err(Reason::NotYourTurn.because("it is not your turn"));
        }
        let next = self.game.play_number(line)?.next;
        let mut news = vec![News::Moved(self.moved(ply))];
        if next.is_none() {
            news.push(self.end(self.game.leader(), EndReason::Complete));
        }
        Ok(news)
    }

    fn already_made(&self, seat: Seat, retry: &Move) -> Option<Moved> {
        let made = self.game.plies().get(retry.ply).filter(|_| retry.round == self.round)?;
        (made.seat == seat && i64::from(made.line.number()) == retry.line).then(|| self.moved(retry.ply))
    }

    fn moved(&self, ply: usize) -> Moved {
        let made = self.game.plies()[ply];
        Moved { round: self.round, ply, line: made.line.number(), seat: made.seat, next: made.next }
    }

    fn resign(&mut self, seat: Seat, round: Option<u32>) -> Result<Vec<News>, Refusal> {
        self.expect(round, Phase::Playing)?;
        Ok(vec![self.end(Some(self.game.seats().after(seat)), EndReason::Resigned)])
    }

    fn end(&mut self, winner: Option<Seat>, reason: EndReason) -> News {
        let ended = Ended { round: self.round, scores: self.game.scores().into(), winner, reason };
        self.result = Some(ended.clone());
        News::Ended(ended)
    }

    fn offer_rematch(&mut self, seat: Seat, round: Option<u32>, situation: &Situation) -> Result<Vec<News>, Refusal> {
        self.expect(round, Phase::Ended)?;
        if self.rematch.contains(&seat) {
            return Ok(Vec::new());
        }
        self.rematch.push(seat);
        let started = self.start_agreed_rematch(situation);
        Ok(if started.is_empty() { vec![News::Offers] } else { started })
    }

    /// An offer can outlive its sender's socket through a crash, so everyone must also be here.
    fn start_agreed_rematch(&mut self, situation: &Situation) -> Vec<News> {
        if !self.people().all(|(seat, _)| self.rematch.contains(&seat) && situation.online[seat.index()]) {
            return Vec::new();
        }
        let seats = self.game.seats();
        self.round += 1;
        self.game = Game::new(self.game.grid(), seats, seats.opener(self.round));
        self.result = None;
        self.rematch.clear();
        vec![News::Snapshot]
    }

    fn withdraw_offer(&mut self, seat: Seat) -> Vec<News> {
        self.rematch.extract_if(.., |offered| *offered == seat).map(|_| News::Offers).collect()
    }

    fn expect(&self, round: Option<u32>, phase: Phase) -> Result<(), Refusal> {
        if let Some(round) = round.filter(|&round| round != self.round) {
            return Err(Reason::Stale.because(format!("this is round {}, not {round}", self.round)));
        }
        match self.phase() {
            actual if actual == phase => Ok(()),
            Phase::Waiting => Err(Reason::NotStarted.because("the game starts when every seat is taken")),
            Phase::Playing => Err(Reason::Stale.because("this round is still being played")),
            Phase::Ended => Err(Reason::Stale.because("this round is over")),
        }
    }
}
