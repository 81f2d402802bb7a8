//! Keeps one room's state current over a link.

use dots_protocol::{ClientMessage, Phase, Reason, ServerMessage, Setup};
use sycamore::prelude::*;

use super::{Link, address};
use crate::app::App;
use crate::model::{Effect, OnlineRoom, Route};

#[derive(Clone)]
pub enum Entrance {
    Create(Setup),
    Visit(String),
}

#[derive(Clone, Copy)]
pub struct RoomLink {
    app: App,
    pub link: Link,
    pub room: Signal<Option<OnlineRoom>>,
    /// Set for good once the server says that there is no such room.
    pub missing: Signal<bool>,
    pub invite_base: Signal<String>,
    /// What to ask for on a new socket.
    request: Signal<ClientMessage>,
}

impl RoomLink {
    pub fn open(app: App, entrance: Entrance) -> Self {
        let this = Self {
            app,
            link: Link::new(app.token),
            room: create_signal(None),
            missing: create_signal(false),
            invite_base: create_signal(String::new()),
            request: create_signal(match entrance {
                Entrance::Create(setup) => ClientMessage::Create(setup),
                Entrance::Visit(code) => ClientMessage::Visit { code },
            }),
        };
        this.link.open(move || this.request.get_clone(), move |message| this.receive(message));
        this
    }

    /// Reads the room, once there is one.
    pub fn read<T>(self, read: impl FnOnce(&OnlineRoom) -> Option<T>) -> Option<T> {
        self.room.with(|room| read(room.as_ref()?))
    }

    pub fn is(self, test: impl FnOnce(&OnlineRoom) -> bool) -> bool {
        self.read(|room| Some(test(room))) == Some(true)
    }

    /// Changes the room, and sends the message that this yields.
    pub fn act(self, act: impl FnOnce(&mut OnlineRoom) -> Option<ClientMessage>) {
        if let Some(message) = self.room.update(|room| act(room.as_mut()?)) {
            self.link.send(&message);
        }
    }

    fn receive(self, message: ServerMessage) {
        match message {
            ServerMessage::Pong {} => {}
            ServerMessage::Welcome(welcome) => self.invite_base.set(welcome.invite_base.unwrap_or_else(address::base)),
            ServerMessage::Error(refusal) if refusal.code == Reason::NoRoom => self.give_up(),
            ServerMessage::Room(view) if self.room.with(Option::is_none) => {
                address::replace(&Route::Room(view.code.to_string()));
                self.request.set(ClientMessage::Visit { code: view.code.to_string() });
                self.room.set(OnlineRoom::new(*view));
                self.remember();
            }
            message => {
                let milestone = matches!(message, ServerMessage::Room(_) | ServerMessage::Ended(_));
                for effect in self.room.update(|room| room.as_mut().map(|room| room.apply(message))).unwrap_or_default()
                {
                    match effect {
                        Effect::Send(message) => self.link.send(&message),
                        Effect::Notify(words) => self.app.notify(words),
                        Effect::Resync => self.link.reconnect(),
                    }
                }
                if milestone {
                    self.remember();
                }
            }
        }
    }

    /// Keeps the way back to this seat for as long as there is something to finish.
    fn remember(self) {
        let Some(room) = self.room.get_clone() else { return };
        self.app.unfinished.update(|unfinished| match (room.view.seat, room.view.phase) {
            (None, _) | (_, Phase::Ended) => unfinished.forget(room.view.code),
            _ => unfinished.remember(room.view.code, room.opponent().map(|player| player.name.clone())),
        });
    }

    fn give_up(self) {
        self.link.close();
        if let ClientMessage::Visit { code } = self.request.get_clone()
            && let Ok(code) = code.parse()
        {
            self.app.unfinished.update(|unfinished| unfinished.forget(code));
        }
        self.missing.set(true);
    }
}
