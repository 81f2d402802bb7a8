//! What one client says and when, given what it hears. It knows no socket.

mod event;

use std::cell::RefCell;
use std::rc::Rc;

use dots_protocol::{
    ClientMessage, Ended, EventCode, Moved, Phase, Reason, RoomCode, RoomView, Seek, ServerMessage,
    Setup, VERSION,
};
use dots_rules::{Level, Seat};
use tokio::sync::SetOnce;
use tokio::time::Instant;

use crate::ledger::{Departure, Fault, Ledger, Position};
use crate::run::Run;
use crate::tally::Kind;

/// Where a host leaves the room's code for friends and watchers, or an organiser the event's for
/// entrants.
pub type Invite = Rc<SetOnce<RoomCode>>;

pub enum Role {
    Host(Setup, Invite),
    Guest(RoomCode),
    Watcher(RoomCode),
    Seeker,
    LobbyViewer,
    Organiser(Invite),
    /// With a number that makes a name.
    Entrant(EventCode, u64),
}

/// How long someone stays.
#[derive(Clone, Copy, PartialEq)]
pub enum Stay {
    Throughout,
    OneRound,
    UntilSeated,
}

pub struct Person {
    run: Rc<Run>,
    role: Role,
    stay: Stay,
    token: Option<String>,
    table: Option<Table>,
    /// A seeker or an entrant still hears from this room until paired again.
    last_match: Option<RoomCode>,
    /// The game that an entrant's event says is theirs.
    assigned: Option<RoomCode>,
    /// The request for a place that awaits its answer, and likewise the query.
    entering: Option<(Kind, Instant)>,
    browsing: Option<(Kind, Instant)>,
    /// A first round is resigned at a random ply, so that the crowd's rounds do not all end
    /// together.
    resign_at: Option<usize>,
    /// What is yet to be sent.
    pub outbox: Vec<ClientMessage>,
    /// When to call [`Person::act`].
    pub due: Option<Instant>,
    pub has_left: bool,
}

/// The room as this client has been told it.
struct Table {
    code: RoomCode,
    ledger: Rc<RefCell<Ledger>>,
    seat: Option<Seat>,
    computer: Option<Level>,
    /// How far the next snapshot must reach, and where the next move must follow on.
    heard: Position,
    over: bool,
}

impl Person {
    pub fn new(run: Rc<Run>, role: Role, stay: Stay) -> Self {
        let staggers = stay == Stay::Throughout
            && matches!(role, Role::Host(..) | Role::Seeker | Role::Entrant(..));
        let resign_at = staggers.then(|| fastrand::usize(2..run.plan.board.line_count().into()));
        Self {
            run,
            role,
            stay,
            token: None,
            table: None,
            last_match: None,
            assigned: None,
            entering: None,
            browsing: None,
            resign_at,
            outbox: Vec::new(),
            due: None,
            has_left: false,
        }
    }

    pub fn views_lobby(&self) -> bool {
        matches!(self.role, Role::LobbyViewer)
    }

    /// Whether a line has been sent in this room that this client is yet to hear.
    pub fn is_behind(&self) -> bool {
        self.table
            .as_ref()
            .is_some_and(|table| !table.over && table.heard < table.ledger.borrow().head())
    }

    /// Starts afresh on a new socket.
    pub fn greet(&mut self) {
        let bot = Some(!self.run.plan.as_people);
        self.outbox = vec![ClientMessage::Hello {
            version: VERSION,
            token: self.token.clone(),
            name: None,
            bot,
        }];
        (self.entering, self.browsing, self.due) = (None, None, None);
    }

    pub fn hear(&mut self, message: ServerMessage, now: Instant) -> Result<(), Fault> {
        match message {
            ServerMessage::Welcome(welcome) => {
                if self
                    .token
                    .replace(welcome.token.clone())
                    .is_some_and(|token| token != welcome.token)
                {
                    return Err(Fault::IdentityLost);
                }
                self.attend(now);
                self.enter(now);
            }
            ServerMessage::Event(event) => self.see_event(&event),
            ServerMessage::Role(role) => self.see_role(&role, now),
            ServerMessage::Room(room) => self.see_room(&room, now)?,
            ServerMessage::Moved(moved) => self.see_move(moved, now)?,
            ServerMessage::Ended(ended) => self.see_result(&ended, now)?,
            ServerMessage::Lobby(_) => self.entered(now),
            ServerMessage::Replay(_) => {
                self.browse(
                    Some((Kind::MyGames, ClientMessage::MyGames { before: None })),
                    now,
                );
            }
            ServerMessage::MyGames(_) => self.browse(
                Some((Kind::Leaderboard, ClientMessage::Leaderboard {})),
                now,
            ),
            ServerMessage::Leaderboard { .. } => self.browse(None, now),
            ServerMessage::Error(refusal)
                if matches!(refusal.code, Reason::NoRoom | Reason::NoEvent) =>
            {
                return Err(Fault::RoomLost);
            }
            _ => {}
        }
        Ok(())
    }

    /// Moves, now that it is due.
    pub fn act(&mut self, now: Instant) {
        let (Some(due), Some(table)) = (self.due.take(), &self.table) else {
            return;
        };
        let mut ledger = table.ledger.borrow_mut();
        let is_retry = table.heard < ledger.head();
        if !is_retry && self.run.is_ending.get() {
            return;
        }
        self.run.tally().time(Kind::OwnDelay, due, now);
        if !is_retry
            && self
                .resign_at
                .take_if(|ply| table.heard.ply >= *ply)
                .is_some()
        {
            self.outbox.push(ClientMessage::Resign {
                round: Some(table.heard.round),
            });
        } else {
            self.outbox
                .extend(ledger.choose(table.heard, now).map(ClientMessage::Move));
        }
    }

    pub fn describe(&self, fault: Fault) -> String {
        self.table.as_ref().map_or_else(
            || fault.to_string(),
            |table| format!("room {}: {fault}", table.code),
        )
    }

    fn enter(&mut self, now: Instant) {
        let (kind, request) = match (&mut self.table, &self.role) {
            (Some(table), _) => {
                table.heard = table.ledger.borrow().announced();
                (
                    Kind::Visit,
                    ClientMessage::Visit {
                        code: table.code.into(),
                    },
                )
            }
            (None, Role::Host(setup, _)) => (Kind::Create, ClientMessage::Create(*setup)),
            (None, &Role::Guest(code)) => (Kind::Join, ClientMessage::Join { code: code.into() }),
            (None, &Role::Watcher(code)) => {
                (Kind::Watch, ClientMessage::Watch { code: code.into() })
            }
            (None, Role::LobbyViewer) => (Kind::Lobby, ClientMessage::Lobby {}),
            (None, Role::Organiser(_) | Role::Entrant(..)) => return,
            (None, Role::Seeker) => {
                let Setup {
                    cols, rows, clock, ..
                } = self.run.plan.board.into();
                (
                    Kind::Pairing,
                    ClientMessage::Seek(Seek { cols, rows, clock }),
                )
            }
        };
        self.outbox.push(request);
        if kind == Kind::Pairing {
            // A seek has no answer until it is paired; the pong shows that it is queued.
            self.outbox.push(ClientMessage::Ping {});
        }
        self.entering = Some((kind, now));
    }

    fn entered(&mut self, now: Instant) {
        if let Some((kind, asked)) = self.entering.take() {
            self.run.tally().time(kind, asked, now);
        }
    }

    /// Ends the present query, if any, and asks the next.
    fn browse(&mut self, next: Option<(Kind, ClientMessage)>, now: Instant) {
        if let Some((kind, asked)) = self.browsing.take() {
            self.run.tally().time(kind, asked, now);
        }
        if let Some((kind, query)) = next {
            self.outbox.push(query);
            self.browsing = Some((kind, now));
        }
    }

    fn see_room(&mut self, room: &RoomView, now: Instant) -> Result<(), Fault> {
        if self.last_match == Some(room.code) {
            return Ok(());
        }
        self.entered(now);
        let table = self.table.get_or_insert_with(|| Table {
            code: room.code,
            ledger: self.run.ledgers.borrow_mut().of(room.code),
            seat: room.seat,
            computer: room
                .players
                .iter()
                .flatten()
                .find_map(|player| player.computer),
            heard: Position::default(),
            over: false,
        });
        table.heard = table.ledger.borrow_mut().snapshot(room, table.heard, now)?;
        table.over = false;
        if let Role::Host(_, invite) = &self.role {
            invite.set(room.code).ok();
        }
        self.has_left = self.stay == Stay::UntilSeated;
        self.await_turn(room.next.filter(|_| room.phase == Phase::Playing), now);
        if room.phase == Phase::Ended {
            self.play_on(now);
        }
        Ok(())
    }

    fn see_move(&mut self, moved: Moved, now: Instant) -> Result<(), Fault> {
        let Some(table) = &mut self.table else {
            return Ok(());
        };
        let departure = table.ledger.borrow_mut().moved(moved, now)?;
        let (expected, got) = (
            table.heard,
            Position {
                round: moved.round,
                ply: moved.ply,
            },
        );
        if got > expected {
            return Err(Fault::Lost { expected, got });
        } else if got < expected {
            // The answer to a retry of a move that had got through.
            return Ok(());
        }
        table.heard.ply += 1;
        match (departure, table.seat, table.computer) {
            (Some(Departure::Ours(sent)), None, _) => {
                self.run.tally().time(Kind::MoveToWatcher, sent, now)
            }
            (Some(Departure::Ours(sent)), Some(seat), _) => {
                let kind = if seat == moved.seat {
                    Kind::MoveToSelf
                } else {
                    Kind::MoveToOpponent
                };
                self.run.tally().time(kind, sent, now);
            }
            (Some(Departure::Theirs(since)), _, Some(level)) => {
                self.run.tally().time(Kind::Computer(level), since, now);
            }
            _ => {}
        }
        self.await_turn(moved.next, now);
        Ok(())
    }

    fn see_result(&mut self, ended: &Ended, now: Instant) -> Result<(), Fault> {
        let Some(table) = &self.table else {
            return Ok(());
        };
        table.ledger.borrow_mut().ended(ended, table.heard)?;
        let seat = table.seat;
        if seat == Some(Seat::FIRST) {
            self.run.tally().round(ended.reason);
        }
        self.play_on(now);
        if let Some(id) = ended
            .game
            .filter(|_| self.run.plan.browse && seat.is_some() && self.browsing.is_none())
        {
            self.browse(
                Some((Kind::Replay, ClientMessage::Replay { id: id.to_string() })),
                now,
            );
        }
        Ok(())
    }

    fn await_turn(&mut self, next: Option<Seat>, now: Instant) {
        let to_move = self
            .table
            .as_ref()
            .filter(|table| next.is_some() && next == table.seat);
        self.due = to_move.map(|table| {
            table
                .ledger
                .borrow()
                .next_beat(self.run.epoch, self.run.plan.pace, now)
        });
    }

    /// The round is over.
    fn play_on(&mut self, now: Instant) {
        let Some(table) = &mut self.table else { return };
        (table.over, self.due, self.resign_at) = (true, None, None);
        match self.role {
            _ if self.stay != Stay::Throughout => self.has_left = true,
            Role::Host(..) | Role::Guest(_) => {
                self.outbox.push(ClientMessage::Rematch {
                    round: Some(table.heard.round),
                });
            }
            Role::Seeker => {
                self.last_match = self.table.take().map(|table| table.code);
                self.enter(now);
            }
            Role::Entrant(..) => {
                self.last_match = self.table.take().map(|table| table.code);
                self.entering = Some((Kind::NextGame, now));
                self.go_to_game();
            }
            Role::Watcher(_) | Role::LobbyViewer | Role::Organiser(_) => {}
        }
    }
}
