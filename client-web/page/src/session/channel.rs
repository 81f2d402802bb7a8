//! One part of the page's use of the connection: a screen's, a sheet's or the seek's.

use std::cell::Cell;

use dots_protocol::{ClientMessage, ServerMessage};

use super::{Connection, Trouble};
use crate::model::SenderId;
use crate::platform::Timer;
use crate::platform::prelude::*;

/// Sends requests, repeats them on each new socket, and hears what the server says from then on.
/// It closes with the scope that made it.
#[derive(Clone, Copy)]
pub struct Channel {
    connection: &'static Connection,
    pub(super) id: SenderId,
    pub(super) scope: NodeHandle,
    /// What is wrong, until fresh state has arrived on the present socket.
    pub(super) trouble: Signal<Option<Trouble>>,
    /// Repeats requests that the server has turned away for now.
    pub(super) retry: Timer,
}

/// An open channel, as the connection holds it.
pub(super) struct Subscriber {
    pub channel: Channel,
    pub requests: Box<dyn Fn() -> Vec<ClientMessage>>,
    pub on_message: Box<dyn Fn(ServerMessage)>,
    /// Whether the server must be told when it closes.
    pub follows: bool,
    pub state: Cell<Requests>,
}

/// What has become of a subscriber's requests on the present socket.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Requests {
    /// The server has not reached them. What it says meanwhile is about something earlier.
    Waiting,
    Reached,
    Refused,
}

impl Channel {
    /// Makes one that is not open yet.
    pub fn new(connection: &'static Connection) -> Self {
        let channel = Self {
            connection,
            id: connection.next_sender_id(),
            scope: use_current_scope(),
            trouble: create_signal(Some(Trouble::Connecting)),
            retry: Timer::new(),
        };
        on_cleanup(move || connection.unsubscribe(channel));
        channel
    }

    /// Opens it for a room, the lobby or an event, which the server keeps current until the channel
    /// closes. Only one channel at a time may follow.
    pub fn follow(
        self,
        requests: impl Fn() -> Vec<ClientMessage> + 'static,
        on_message: impl Fn(ServerMessage) + 'static,
    ) {
        self.open(true, Box::new(requests), Box::new(on_message));
    }

    /// Opens it for requests that leave what the tab follows as it is.
    pub fn ask(
        self,
        requests: impl Fn() -> Vec<ClientMessage> + 'static,
        on_message: impl Fn(ServerMessage) + 'static,
    ) {
        self.open(false, Box::new(requests), Box::new(on_message));
    }

    fn open(
        self,
        follows: bool,
        requests: Box<dyn Fn() -> Vec<ClientMessage>>,
        on_message: Box<dyn Fn(ServerMessage)>,
    ) {
        self.close();
        self.connection.subscribe(Subscriber {
            channel: self,
            requests,
            on_message,
            follows,
            state: Cell::new(Requests::Waiting),
        });
    }

    /// Stops listening. It may be opened again.
    pub fn close(self) {
        self.connection.unsubscribe(self);
        self.trouble.set(Some(Trouble::Connecting));
    }

    /// Closes a channel that has brought all that was wanted.
    pub fn finish(self) {
        self.connection.unsubscribe(self);
        self.trouble.set(None);
    }

    /// Sends its requests again, for fresh state.
    pub fn refresh(self) {
        self.connection.send_requests(self);
    }

    /// Sends a message, or drops it if the connection is down.
    pub fn send(self, message: &ClientMessage) {
        self.connection.send(self, message);
    }

    /// What is wrong, in words.
    pub fn trouble(self) -> Option<String> {
        self.trouble.get_clone().as_ref().map(Trouble::text)
    }

    /// Whether this is what is wrong.
    pub fn has(self, trouble: &Trouble) -> bool {
        self.trouble.get_clone().as_ref() == Some(trouble)
    }

    /// Whether what it has heard is current.
    pub fn is_up(self) -> bool {
        self.trouble.get_clone().is_none()
    }

    /// For disabling what needs the server.
    pub fn is_down(self) -> ReadSignal<bool> {
        create_selector(move || !self.is_up())
    }
}
