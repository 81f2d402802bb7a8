//! Keeps one person connected, as the page does.

use std::cell::RefCell;
use std::convert::Infallible;
use std::pin::pin;
use std::rc::Rc;
use std::time::Duration;

use dots_protocol::{Reason, ServerMessage, pack, unpack};
use futures::{SinkExt, StreamExt};
use tokio::time::{Instant, sleep, sleep_until};
use tokio_tungstenite::tungstenite::Message;

use crate::dial::Socket;
use crate::ledger::Fault;
use crate::person::Person;
use crate::run::Run;
use crate::tally::Kind;

const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(4);

pub const READ_BUFFER: usize = 512;
const LOBBY_READ_BUFFER: usize = 8192;
/// How a `lobby` message begins in MessagePack. They are large, so only a sample is decoded.
const LOBBY_PREFIX: &[u8] = b"\x81\xa5lobby";
const LOBBY_SAMPLE: u32 = 100;

pub struct Client {
    run: Rc<Run>,
    person: Rc<RefCell<Person>>,
    network: u32,
    /// Picks the URL to dial next. Opponents start at different ones.
    turn: usize,
    /// Whether it is one of [`Plan::sockets`](crate::plan::Plan::sockets).
    is_regular: bool,
    standing: Standing,
    failures: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Arriving,
    Present,
    /// It hung up by itself, and is on its way back.
    Redialling,
    /// Cut off since then.
    Away(Instant),
}

/// Why a socket was given up.
enum Parting {
    Left,
    HungUp,
    CutOff,
    Fault(Fault),
}

impl Client {
    pub fn new(run: Rc<Run>, person: Rc<RefCell<Person>>, number: u32, is_regular: bool) -> Self {
        let (network, turn) = (number / run.plan.per_address, number as usize);
        Self {
            run,
            person,
            network,
            turn,
            is_regular,
            standing: Standing::Arriving,
            failures: 0,
        }
    }

    pub async fn stay(mut self) {
        loop {
            match self.visit().await {
                Parting::Left => return,
                Parting::HungUp => self.standing = Standing::Redialling,
                Parting::CutOff => self.back_off().await,
                Parting::Fault(fault) => {
                    self.run.tally().fault(self.person.borrow().describe(fault));
                    return self.settle(Instant::now());
                }
            }
        }
    }

    async fn back_off(&mut self) {
        if matches!(self.standing, Standing::Present | Standing::Redialling) {
            let now = Instant::now();
            self.standing = Standing::Away(now);
            self.run.tally().cut_off(now);
        }
        let longest = LONGEST_RETRY.min(FIRST_RETRY * (1 << self.failures.min(8)));
        self.failures += 1;
        sleep(longest.mul_f64(fastrand::f64().midpoint(1.0))).await;
    }

    /// Fresh state has arrived.
    fn settle(&mut self, now: Instant) {
        match std::mem::replace(&mut self.standing, Standing::Present) {
            Standing::Arriving if self.is_regular => self.run.tally().arrived += 1,
            Standing::Away(since) => self.run.tally().returned(since, now),
            _ => {}
        }
        self.failures = 0;
    }

    async fn visit(&mut self) -> Parting {
        let dialled = Instant::now();
        let read_buffer = if self.person.borrow().views_lobby() {
            LOBBY_READ_BUFFER
        } else {
            READ_BUFFER
        };
        let dialler = &self.run.diallers[self.turn % self.run.diallers.len()];
        self.turn += 1;
        // Boxed, so that an open socket does not hold the memory of a handshake.
        let mut socket = match Box::pin(dialler.dial(self.network, read_buffer)).await {
            Ok(socket) => socket,
            Err(error) => {
                self.run.tally().failed_dial(&error);
                return Parting::CutOff;
            }
        };
        self.person.borrow_mut().greet();
        let Err(parting) = self.converse(&mut socket, dialled).await;
        parting
    }

    async fn converse(
        &mut self,
        socket: &mut Socket,
        dialled: Instant,
    ) -> Result<Infallible, Parting> {
        let hang_up = self.run.next_hang_up(dialled).filter(|_| self.is_regular);
        let mut alarm = pin!(sleep_until(dialled));
        loop {
            self.send(socket).await?;
            let wake = self
                .person
                .borrow()
                .due
                .into_iter()
                .chain(hang_up.filter(|_| self.may_hang_up()))
                .min();
            if let Some(wake) = wake.filter(|&wake| wake != alarm.deadline()) {
                alarm.as_mut().reset(wake);
            }
            tokio::select! {
                biased;
                frame = socket.next() => match frame {
                    Some(Ok(Message::Binary(frame))) => self.receive(&frame, dialled)?,
                    // The library answers pings as it reads.
                    Some(Ok(_)) => {}
                    Some(Err(_)) | None => return Err(Parting::CutOff),
                },
                () = &mut alarm, if wake.is_some() => if wake == hang_up && self.may_hang_up() {
                    return Err(Parting::HungUp);
                },
            }
            let (mut person, now) = (self.person.borrow_mut(), Instant::now());
            if person.has_left {
                return Err(Parting::Left);
            }
            if person.due.is_some_and(|due| due <= now) {
                person.act(now);
            }
        }
    }

    fn may_hang_up(&self) -> bool {
        self.standing == Standing::Present && !self.run.is_ending.get()
    }

    async fn send(&self, socket: &mut Socket) -> Result<(), Parting> {
        let outbox = std::mem::take(&mut self.person.borrow_mut().outbox);
        if outbox.is_empty() {
            return Ok(());
        }
        for message in outbox {
            socket
                .feed(Message::binary(pack(&message)))
                .await
                .or(Err(Parting::CutOff))?;
        }
        socket.flush().await.or(Err(Parting::CutOff))
    }

    fn receive(&mut self, frame: &[u8], dialled: Instant) -> Result<(), Parting> {
        let now = Instant::now();
        if frame.starts_with(LOBBY_PREFIX) {
            self.run.tally().lobby_update();
            if self.standing == Standing::Present && fastrand::u32(..LOBBY_SAMPLE) != 0 {
                return Ok(());
            }
        }
        let message = unpack(frame).or(Err(Parting::Fault(Fault::Unreadable)))?;
        // After `stale`, the news is already on its way. After any other refusal, a new socket
        // tries again.
        let gives_up =
            matches!(&message, ServerMessage::Error(refusal) if refusal.code != Reason::Stale);
        match &message {
            ServerMessage::Welcome(welcome) => {
                let mut tally = self.run.tally();
                tally.time(Kind::Connect, dialled, now);
                tally.welcomed(welcome.run, now);
            }
            ServerMessage::Error(refusal) => self.run.tally().refusal(refusal.code),
            _ => self.settle(now),
        }
        self.person
            .borrow_mut()
            .hear(message, now)
            .map_err(Parting::Fault)?;
        if gives_up {
            Err(Parting::CutOff)
        } else {
            Ok(())
        }
    }
}
