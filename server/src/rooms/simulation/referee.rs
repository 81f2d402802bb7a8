//! The rules of fair play, checked against each saved version of a room by what really happened on
//! the links.

use std::collections::HashSet;

use dots_core::player::PlayerId;
use dots_core::room::{Action, Command, Room, Situation};
use dots_protocol::{EndReason, Phase};
use dots_rules::{Seat, Seats};

/// What kind of room a run has.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Friends,
    Group,
    Match,
    Event,
}

pub struct Referee {
    kind: Kind,
    /// Who has had this round on screen, or has drawn a line in it.
    has_seen: HashSet<PlayerId>,
    /// Who has resigned this round of a group.
    has_resigned: HashSet<PlayerId>,
    /// How often each rule that needs rare luck has been put to the test.
    pub cases: Cases,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cases {
    pub timeouts: usize,
    pub forfeits: usize,
    pub stopped_clocks: usize,
    pub stand_ins: usize,
}

fn person(room: &Room, seat: Seat) -> Option<PlayerId> {
    room.people()
        .find(|&(held, _)| held == seat)
        .map(|(_, player)| player.id)
}

impl Referee {
    pub fn new(kind: Kind, cases: Cases) -> Self {
        Self {
            kind,
            has_seen: HashSet::new(),
            has_resigned: HashSet::new(),
            cases,
        }
    }

    fn is_paired(&self, room: &Room) -> bool {
        room.is_rated() || self.kind == Kind::Event
    }

    /// Judges one saved change, which `command` brought about.
    pub fn judge_change(
        &mut self,
        old: &Room,
        new: &Room,
        command: &Command,
        situation: &Situation,
    ) {
        if old.result().is_some() && new.result().is_none() {
            self.has_seen.clear();
            self.has_resigned.clear();
        }
        let looking = new
            .people()
            .filter(|(seat, _)| situation.looking[seat.index()]);
        self.has_seen.extend(
            looking
                .filter(|_| new.phase() == Phase::Playing)
                .map(|(_, player)| player.id),
        );
        if let Command::Action(id, Action::Move(..)) = command
            && new.game().ply() > old.game().ply()
            && new
                .result()
                .is_none_or(|result| result.reason == EndReason::Complete)
        {
            assert!(
                !self.has_resigned.contains(id),
                "someone who had resigned drew a line"
            );
            self.has_seen.insert(*id);
        }
        if old.result().is_none() {
            self.judge_ending(new, situation);
        }
        if self.kind == Kind::Group && old.round() == new.round() {
            self.judge_stand_ins(old, new, command);
        }
    }

    fn judge_ending(&mut self, room: &Room, situation: &Situation) {
        let Some((reason, Some(winner))) =
            room.result().map(|result| (result.reason, result.winner))
        else {
            return;
        };
        let loser = Seats::TWO.after(winner);
        let is_online = |seat: Seat| situation.online[seat.index()];
        if self.is_paired(room) {
            assert!(
                room.game().ply() >= 2,
                "a paired game counted before both had drawn a line"
            );
        }
        match reason {
            EndReason::Timeout if self.is_paired(room) => {
                self.cases.timeouts += 1;
                let present = if room.computer_in(winner).is_some() {
                    loser
                } else {
                    winner
                };
                assert!(
                    is_online(present),
                    "a game was lost on time to someone who had left, or in an outage"
                );
            }
            EndReason::Timeout => {
                let has_seen = person(room, loser).is_none_or(|id| self.has_seen.contains(&id));
                assert!(
                    has_seen,
                    "a friend lost on time without having seen the game"
                );
            }
            EndReason::Abandoned => {
                self.cases.forfeits += 1;
                assert!(
                    self.is_paired(room) && !is_online(loser),
                    "a friend, or someone present, lost by absence"
                );
                assert!(
                    room.computer_in(winner).is_none(),
                    "a computer won by absence"
                );
            }
            EndReason::Complete | EndReason::Resigned | EndReason::Aborted => {}
        }
    }

    fn judge_stand_ins(&mut self, old: &Room, new: &Room, command: &Command) {
        for (seat, player) in new
            .people()
            .filter(|&(seat, _)| new.has_stand_in(seat) && !old.has_stand_in(seat))
        {
            self.cases.stand_ins += 1;
            match command {
                Command::Action(
                    _,
                    Action::StandIn {
                        seat: asked_for, ..
                    },
                ) if *asked_for == seat => {}
                Command::Action(id, Action::Resign { .. })
                    if *id == player.id && new.time_control().is_none() =>
                {
                    self.has_resigned.insert(player.id);
                }
                Command::Action(id, Action::Resign { .. }) if *id == player.id => {}
                Command::Join(joiner) if joiner.id == player.id => {}
                _ => {
                    assert!(
                        new.time_control().is_some(),
                        "a computer stood in unasked in an untimed room"
                    );
                    let has_seen =
                        self.has_seen.contains(&player.id) || new.phase() == Phase::Ended;
                    assert!(
                        has_seen,
                        "a computer stood in unasked for someone who had not seen the game"
                    );
                }
            }
        }
    }

    /// Judges a room that has just been brought up to date with who is online.
    pub fn judge_clock(&mut self, room: &Room, situation: &Situation) {
        let Some(mover) = room
            .game()
            .turn()
            .filter(|_| self.is_paired(room) && room.result().is_none())
        else {
            return;
        };
        let opponent = Seats::TWO.after(mover);
        if person(room, opponent).is_some() && !situation.online[opponent.index()] {
            self.cases.stopped_clocks += 1;
            assert_eq!(
                room.running_clock(),
                None,
                "a clock runs against a player whose opponent is offline"
            );
        }
    }
}
