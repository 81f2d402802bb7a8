//! A simulated user: what it sends, and when, in response to what it receives. It does no I/O.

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

use crate::history::{Fault, MoveStart, Progress, RoomHistory};
use crate::run::Run;
use crate::stats::LatencyKind;

/// Passes a room's code from its host to the guest and the watchers, or an event's code from its
/// organiser to the entrants.
pub type SharedCode = Rc<SetOnce<RoomCode>>;

/// What a user does.
pub enum Role {
    /// Creates a room, shares its code, and plays.
    Host(Setup, SharedCode),
    /// Joins a host's room, and plays.
    Guest(RoomCode),
    /// Watches a host's room.
    Watcher(RoomCode),
    /// Plays one quick match after another.
    Seeker,
    /// Follows the lobby.
    LobbyViewer,
    /// Creates an event, shares its code, and starts it.
    Organiser(SharedCode),
    /// Plays in an event. The random number is used as the entrant's name.
    Entrant(EventCode, u64),
}

/// When a user leaves.
#[derive(Clone, Copy, PartialEq)]
pub enum Lifetime {
    /// At the end of the run.
    WholeRun,
    /// After playing one round.
    OneRound,
    /// As soon as its room has been created.
    UntilSeated,
}

/// The state of one simulated user, which outlasts its sockets.
pub struct User {
    run: Rc<Run>,
    role: Role,
    lifetime: Lifetime,
    token: Option<String>,
    room: Option<RoomState>,
    /// The room of a seeker's or entrant's last game. Its messages still arrive until the next
    /// pairing, and are ignored.
    previous_room: Option<RoomCode>,
    /// The room in which the event has told an entrant to play.
    assigned_room: Option<RoomCode>,
    /// The unanswered request to enter a room, an event or the lobby, and when it was sent.
    pending_entry: Option<(LatencyKind, Instant)>,
    /// The unanswered `--browse` query, and when it was sent.
    pending_query: Option<(LatencyKind, Instant)>,
    /// A user resigns its first round at a random ply, so that the rooms' rounds do not all end at
    /// the same time.
    resign_at_ply: Option<usize>,
    /// Messages that are waiting to be sent.
    pub outgoing: Vec<ClientMessage>,
    /// When to call [`User::make_move`].
    pub move_due: Option<Instant>,
    /// Whether the user has finished, so that its socket can be closed.
    pub has_left: bool,
}

/// What a user knows about the room that it is in.
struct RoomState {
    code: RoomCode,
    history: Rc<RefCell<RoomHistory>>,
    seat: Option<Seat>,
    computer: Option<Level>,
    /// The moves that this user has received. The next `moved` must follow on from here, and a
    /// snapshot must not be behind it.
    received: Progress,
    is_over: bool,
}

impl User {
    /// A user who has not connected yet.
    pub fn new(run: Rc<Run>, role: Role, lifetime: Lifetime) -> Self {
        let resigns_early = lifetime == Lifetime::WholeRun
            && matches!(role, Role::Host(..) | Role::Seeker | Role::Entrant(..));
        let resign_at_ply =
            resigns_early.then(|| fastrand::usize(2..run.options.board.line_count().into()));
        Self {
            run,
            role,
            lifetime,
            token: None,
            room: None,
            previous_room: None,
            assigned_room: None,
            pending_entry: None,
            pending_query: None,
            resign_at_ply,
            outgoing: Vec::new(),
            move_due: None,
            has_left: false,
        }
    }

    /// Whether this user follows the lobby.
    pub fn views_lobby(&self) -> bool {
        matches!(self.role, Role::LobbyViewer)
    }

    /// Whether a move has been sent in this user's room that the user has not received yet.
    pub fn is_behind(&self) -> bool {
        self.room
            .as_ref()
            .is_some_and(|room| !room.is_over && room.received < room.history.borrow().latest())
    }

    /// Prepares for a new socket: forgets the unanswered requests, and queues a `hello`.
    pub fn start_session(&mut self) {
        let bot = Some(!self.run.options.as_people);
        self.outgoing = vec![ClientMessage::Hello {
            version: VERSION,
            token: self.token.clone(),
            name: None,
            bot,
        }];
        self.pending_entry = None;
        self.pending_query = None;
        self.move_due = None;
    }

    /// Reacts to a message from the server. Fails if the message shows a fault.
    pub fn handle(&mut self, message: ServerMessage, now: Instant) -> Result<(), Fault> {
        match message {
            ServerMessage::Welcome(welcome) => {
                let previous = self.token.replace(welcome.token.clone());
                if previous.is_some_and(|token| token != welcome.token) {
                    return Err(Fault::IdentityLost);
                }
                self.enter_event(now);
                self.enter_room(now);
            }
            ServerMessage::Event(event) => self.on_event(&event),
            ServerMessage::Role(role) => self.on_role(&role, now),
            ServerMessage::Room(view) => self.on_room(&view, now)?,
            ServerMessage::Moved(moved) => self.on_moved(moved, now)?,
            ServerMessage::Ended(ended) => self.on_ended(&ended, now)?,
            ServerMessage::Lobby(_) => self.finish_entry(now),
            // With `--browse`, each answer leads to the next query.
            ServerMessage::Replay(_) => {
                self.finish_query(now);
                let query = ClientMessage::MyGames { before: None };
                self.start_query(LatencyKind::MyGames, query, now);
            }
            ServerMessage::MyGames(_) => {
                self.finish_query(now);
                self.start_query(LatencyKind::Leaderboard, ClientMessage::Leaderboard {}, now);
            }
            ServerMessage::Leaderboard { .. } => self.finish_query(now),
            ServerMessage::Error(refusal)
                if matches!(refusal.code, Reason::NoRoom | Reason::NoEvent) =>
            {
                return Err(Fault::RoomLost);
            }
            _ => {}
        }
        Ok(())
    }

    /// Queues the move that is due, or a resignation.
    pub fn make_move(&mut self, now: Instant) {
        let (Some(move_due), Some(room)) = (self.move_due.take(), &self.room) else {
            return;
        };
        let mut history = room.history.borrow_mut();
        let is_retry = room.received < history.latest();
        if !is_retry && self.run.is_ending.get() {
            return;
        }
        self.run
            .stats()
            .record_latency(LatencyKind::OwnDelay, move_due, now);
        let resigns = self
            .resign_at_ply
            .is_some_and(|ply| room.received.ply >= ply);
        if resigns && !is_retry {
            self.resign_at_ply = None;
            self.outgoing.push(ClientMessage::Resign {
                round: Some(room.received.round),
            });
        } else {
            self.outgoing.extend(
                history
                    .choose_move(room.received, now)
                    .map(ClientMessage::Move),
            );
        }
    }

    /// A fault as text, with the code of the room in which it happened.
    pub fn describe(&self, fault: Fault) -> String {
        match &self.room {
            Some(room) => format!("room {}: {fault}", room.code),
            None => fault.to_string(),
        }
    }

    /// Asks for the room or the lobby that this user's role calls for.
    fn enter_room(&mut self, now: Instant) {
        let (kind, request) = match (&mut self.room, &self.role) {
            (Some(room), _) => {
                // The snapshot must include every move that anyone has been told of.
                room.received = room.history.borrow().announced();
                let code = room.code.into();
                (LatencyKind::Visit, ClientMessage::Visit { code })
            }
            (None, Role::Host(setup, _)) => (LatencyKind::Create, ClientMessage::Create(*setup)),
            (None, &Role::Guest(code)) => {
                (LatencyKind::Join, ClientMessage::Join { code: code.into() })
            }
            (None, &Role::Watcher(code)) => (
                LatencyKind::Watch,
                ClientMessage::Watch { code: code.into() },
            ),
            (None, Role::LobbyViewer) => (LatencyKind::Lobby, ClientMessage::Lobby {}),
            (None, Role::Organiser(_) | Role::Entrant(..)) => return,
            (None, Role::Seeker) => {
                let Setup {
                    cols, rows, clock, ..
                } = self.run.options.board.into();
                (
                    LatencyKind::Pairing,
                    ClientMessage::Seek(Seek { cols, rows, clock }),
                )
            }
        };
        self.outgoing.push(request);
        if kind == LatencyKind::Pairing {
            // A seek gets no answer until it is paired. The pong shows that it has been queued.
            self.outgoing.push(ClientMessage::Ping {});
        }
        self.pending_entry = Some((kind, now));
    }

    fn finish_entry(&mut self, now: Instant) {
        if let Some((kind, asked)) = self.pending_entry.take() {
            self.run.stats().record_latency(kind, asked, now);
        }
    }

    fn start_query(&mut self, kind: LatencyKind, query: ClientMessage, now: Instant) {
        self.outgoing.push(query);
        self.pending_query = Some((kind, now));
    }

    fn finish_query(&mut self, now: Instant) {
        if let Some((kind, asked)) = self.pending_query.take() {
            self.run.stats().record_latency(kind, asked, now);
        }
    }

    fn on_room(&mut self, view: &RoomView, now: Instant) -> Result<(), Fault> {
        if self.previous_room == Some(view.code) {
            return Ok(());
        }
        self.finish_entry(now);
        let room = self.room.get_or_insert_with(|| {
            let mut players = view.players.iter().flatten();
            RoomState {
                code: view.code,
                history: self.run.histories.borrow_mut().get_or_create(view.code),
                seat: view.seat,
                computer: players.find_map(|player| player.computer),
                received: Progress::default(),
                is_over: false,
            }
        });
        room.received = room
            .history
            .borrow_mut()
            .check_snapshot(view, room.received, now)?;
        room.is_over = false;
        if let Role::Host(_, shared_code) = &self.role {
            shared_code.set(view.code).ok();
        }
        self.has_left = self.lifetime == Lifetime::UntilSeated;
        self.schedule_move(view.next.filter(|_| view.phase == Phase::Playing), now);
        if view.phase == Phase::Ended {
            self.after_round(now);
        }
        Ok(())
    }

    fn on_moved(&mut self, moved: Moved, now: Instant) -> Result<(), Fault> {
        let Some(room) = &mut self.room else {
            return Ok(());
        };
        let start = room.history.borrow_mut().check_moved(moved, now)?;
        let expected = room.received;
        let got = Progress {
            round: moved.round,
            ply: moved.ply,
        };
        if got > expected {
            return Err(Fault::Lost { expected, got });
        }
        if got < expected {
            // This answers a retry of a move that the server had already accepted.
            return Ok(());
        }
        room.received.ply += 1;
        match (start, room.computer) {
            (Some(MoveStart::Sent(sent)), _) => {
                let kind = match room.seat {
                    None => LatencyKind::MoveToWatcher,
                    Some(seat) if seat == moved.seat => LatencyKind::MoveToSelf,
                    Some(_) => LatencyKind::MoveToOpponent,
                };
                self.run.stats().record_latency(kind, sent, now);
            }
            (Some(MoveStart::TurnBegan(since)), Some(level)) => {
                let kind = LatencyKind::Computer(level);
                self.run.stats().record_latency(kind, since, now);
            }
            _ => {}
        }
        self.schedule_move(moved.next, now);
        Ok(())
    }

    fn on_ended(&mut self, ended: &Ended, now: Instant) -> Result<(), Fault> {
        let Some(room) = &self.room else {
            return Ok(());
        };
        room.history
            .borrow_mut()
            .check_ended(ended, room.received)?;
        let seat = room.seat;
        // Only one user in each room counts the round.
        if seat == Some(Seat::FIRST) {
            self.run.stats().record_round(ended.reason);
        }
        self.after_round(now);
        let browses = self.run.options.browse && seat.is_some() && self.pending_query.is_none();
        if browses && let Some(id) = ended.game {
            let query = ClientMessage::Replay { id: id.to_string() };
            self.start_query(LatencyKind::Replay, query, now);
        }
        Ok(())
    }

    /// Sets the time of this user's next move if `next` is their seat, and clears it otherwise.
    fn schedule_move(&mut self, next: Option<Seat>, now: Instant) {
        self.move_due = match &self.room {
            Some(room) if next.is_some() && next == room.seat => {
                let interval = self.run.options.move_interval;
                let history = room.history.borrow();
                Some(history.next_move_time(self.run.started, interval, now))
            }
            _ => None,
        };
    }

    /// Leaves, asks for a rematch, or looks for the next game, depending on the role.
    fn after_round(&mut self, now: Instant) {
        let Some(room) = &mut self.room else { return };
        room.is_over = true;
        self.move_due = None;
        self.resign_at_ply = None;
        match self.role {
            _ if self.lifetime != Lifetime::WholeRun => self.has_left = true,
            Role::Host(..) | Role::Guest(_) => {
                self.outgoing.push(ClientMessage::Rematch {
                    round: Some(room.received.round),
                });
            }
            Role::Seeker => {
                self.previous_room = self.room.take().map(|room| room.code);
                self.enter_room(now);
            }
            Role::Entrant(..) => {
                self.previous_room = self.room.take().map(|room| room.code);
                self.pending_entry = Some((LatencyKind::NextGame, now));
                self.visit_assigned_room();
            }
            Role::Watcher(_) | Role::LobbyViewer | Role::Organiser(_) => {}
        }
    }
}
