//! One user's connection. It reconnects after a failure in the same way as the web page.

use std::cell::RefCell;
use std::convert::Infallible;
use std::pin::pin;
use std::rc::Rc;
use std::time::Duration;

use dots_protocol::{Reason, ServerMessage, pack, unpack};
use futures::{SinkExt, StreamExt};
use tokio::time::{Instant, sleep, sleep_until};
use tokio_tungstenite::tungstenite::Message;

use crate::connector::Socket;
use crate::history::Fault;
use crate::run::Run;
use crate::stats::LatencyKind;
use crate::user::User;

const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(4);

/// The size of a socket's read buffer, in bytes. It is small because there are so many sockets.
pub const READ_BUFFER: usize = 512;
const LOBBY_READ_BUFFER: usize = 8192;
/// The first bytes of a `lobby` message in MessagePack. These messages are large, so only a sample
/// of them is decoded.
const LOBBY_PREFIX: &[u8] = b"\x81\xa5lobby";
const LOBBY_DECODE_ONE_IN: u32 = 100;

/// Carries one [`User`]'s messages to and from the server.
pub struct Client {
    run: Rc<Run>,
    user: Rc<RefCell<User>>,
    /// Selects the source address, on loopback.
    source_index: u32,
    /// Selects the server for the next connection. Opponents start on different servers.
    next_connector: usize,
    /// Whether the user stays for the whole run.
    is_permanent: bool,
    status: Status,
    /// Failed connections in a row.
    failures: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    /// It has not received its first state yet.
    Connecting,
    Connected,
    /// It dropped its socket on purpose, for `--reconnects`, and is opening a new one.
    Reconnecting,
    /// It lost its connection at this time, and has not received fresh state since.
    CutOffSince(Instant),
}

/// Why a connection ended.
enum Disconnect {
    /// The user has finished.
    UserLeft,
    /// The client dropped the socket on purpose, for `--reconnects`.
    Deliberate,
    /// The connection failed, or the server refused a request.
    CutOff,
    /// The server sent something wrong.
    Fault(Fault),
}

impl Client {
    /// `number` counts the clients in the order in which they were created.
    pub fn new(run: Rc<Run>, user: Rc<RefCell<User>>, number: u32, is_permanent: bool) -> Self {
        Self {
            source_index: number / run.options.per_address,
            next_connector: number as usize,
            run,
            user,
            is_permanent,
            status: Status::Connecting,
            failures: 0,
        }
    }

    /// Connects, and reconnects as often as necessary, until the user leaves or a fault is found.
    pub async fn keep_connected(mut self) {
        loop {
            match self.connect_once().await {
                Disconnect::UserLeft => return,
                Disconnect::Deliberate => self.status = Status::Reconnecting,
                Disconnect::CutOff => self.back_off().await,
                Disconnect::Fault(fault) => {
                    self.run
                        .stats()
                        .record_fault(self.user.borrow().describe(fault));
                    // The run must not wait for this client any longer.
                    self.mark_connected(Instant::now());
                    return;
                }
            }
        }
    }

    /// Waits before the next attempt, with exponential backoff.
    async fn back_off(&mut self) {
        if matches!(self.status, Status::Connected | Status::Reconnecting) {
            let now = Instant::now();
            self.status = Status::CutOffSince(now);
            self.run.stats().record_cut_off(now);
        }
        let longest = LONGEST_RETRY.min(FIRST_RETRY * (1 << self.failures.min(8)));
        self.failures += 1;
        let jitter = 0.5 + fastrand::f64() / 2.0;
        sleep(longest.mul_f64(jitter)).await;
    }

    /// Records that fresh state has arrived.
    fn mark_connected(&mut self, now: Instant) {
        match std::mem::replace(&mut self.status, Status::Connected) {
            Status::Connecting if self.is_permanent => self.run.stats().arrived += 1,
            Status::CutOffSince(since) => self.run.stats().record_return(since, now),
            _ => {}
        }
        self.failures = 0;
    }

    async fn connect_once(&mut self) -> Disconnect {
        let connect_started = Instant::now();
        let read_buffer = if self.user.borrow().views_lobby() {
            LOBBY_READ_BUFFER
        } else {
            READ_BUFFER
        };
        let connector = &self.run.connectors[self.next_connector % self.run.connectors.len()];
        self.next_connector += 1;
        // Boxed, so that an open socket does not hold the memory of a handshake.
        let mut socket = match Box::pin(connector.connect(self.source_index, read_buffer)).await {
            Ok(socket) => socket,
            Err(error) => {
                self.run.stats().record_failed_connect(&error);
                return Disconnect::CutOff;
            }
        };
        self.user.borrow_mut().start_session();
        let Err(disconnect) = self.exchange_messages(&mut socket, connect_started).await;
        disconnect
    }

    async fn exchange_messages(
        &mut self,
        socket: &mut Socket,
        connect_started: Instant,
    ) -> Result<Infallible, Disconnect> {
        let planned_drop = self
            .run
            .next_planned_drop(connect_started)
            .filter(|_| self.is_permanent);
        let mut timer = pin!(sleep_until(connect_started));
        loop {
            self.send(socket).await?;
            let move_due = self.user.borrow().move_due;
            let drop_due = planned_drop.filter(|_| self.may_drop());
            let wake = [move_due, drop_due].into_iter().flatten().min();
            if let Some(wake) = wake.filter(|&wake| wake != timer.deadline()) {
                timer.as_mut().reset(wake);
            }
            tokio::select! {
                biased;
                frame = socket.next() => match frame {
                    Some(Ok(Message::Binary(frame))) => self.receive(&frame, connect_started)?,
                    // The library answers pings as it reads.
                    Some(Ok(_)) => {}
                    Some(Err(_)) | None => return Err(Disconnect::CutOff),
                },
                () = &mut timer, if wake.is_some() => if wake == planned_drop && self.may_drop() {
                    return Err(Disconnect::Deliberate);
                },
            }
            let mut user = self.user.borrow_mut();
            let now = Instant::now();
            if user.has_left {
                return Err(Disconnect::UserLeft);
            }
            if user.move_due.is_some_and(|due| due <= now) {
                user.make_move(now);
            }
        }
    }

    fn may_drop(&self) -> bool {
        self.status == Status::Connected && !self.run.is_ending.get()
    }

    async fn send(&self, socket: &mut Socket) -> Result<(), Disconnect> {
        let outgoing = std::mem::take(&mut self.user.borrow_mut().outgoing);
        if outgoing.is_empty() {
            return Ok(());
        }
        for message in outgoing {
            socket
                .feed(Message::binary(pack(&message)))
                .await
                .or(Err(Disconnect::CutOff))?;
        }
        socket.flush().await.or(Err(Disconnect::CutOff))
    }

    fn receive(&mut self, frame: &[u8], connect_started: Instant) -> Result<(), Disconnect> {
        let now = Instant::now();
        if frame.starts_with(LOBBY_PREFIX) {
            self.run.stats().record_lobby_update();
            if self.status == Status::Connected && fastrand::u32(..LOBBY_DECODE_ONE_IN) != 0 {
                return Ok(());
            }
        }
        let message = unpack(frame).or(Err(Disconnect::Fault(Fault::Unreadable)))?;
        // A `stale` refusal means that a newer state is already on its way. After any other
        // refusal, the client tries again on a new socket.
        let must_reconnect =
            matches!(&message, ServerMessage::Error(refusal) if refusal.code != Reason::Stale);
        match &message {
            ServerMessage::Welcome(welcome) => {
                let mut stats = self.run.stats();
                stats.record_latency(LatencyKind::Connect, connect_started, now);
                stats.record_welcome(welcome.run, now);
            }
            ServerMessage::Error(refusal) => self.run.stats().record_refusal(refusal.code),
            _ => self.mark_connected(now),
        }
        self.user
            .borrow_mut()
            .handle(message, now)
            .map_err(Disconnect::Fault)?;
        if must_reconnect {
            Err(Disconnect::CutOff)
        } else {
            Ok(())
        }
    }
}
