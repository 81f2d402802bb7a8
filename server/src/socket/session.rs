//! What one socket's messages mean.

use std::sync::Arc;

use dots_protocol::{ClientMessage, Reason, Refusal, RoomCode, ServerMessage, VERSION, Welcome};

use super::{Outbox, Visitor};
use crate::limits::Costly;
use crate::live::{self, Entry, Membership};
use crate::player::{self, Player};
use crate::room::Act;
use crate::{App, address};

pub struct Session {
    app: Arc<App>,
    visitor: Visitor,
    outbox: Arc<Outbox>,
    player: Option<Player>,
    room: Option<Membership>,
}

impl Session {
    pub fn new(app: Arc<App>, visitor: Visitor, outbox: Arc<Outbox>) -> Self {
        Self { app, visitor, outbox, player: None, room: None }
    }

    pub fn is_greeted(&self) -> bool {
        self.player.is_some()
    }

    pub fn is_seated(&self) -> bool {
        self.room.as_ref().is_some_and(Membership::entered_seated)
    }

    pub fn set_answering(&self, answering: bool) {
        self.room.iter().for_each(|room| room.set_answering(answering));
    }

    pub async fn serve(&mut self, message: ClientMessage) -> Result<(), Refusal> {
        match message {
            ClientMessage::Move(line) => self.act(Act::Move(line)).await,
            // Boxed, so that an idle socket does not hold the memory that a query needs.
            rare => Box::pin(self.serve_any(rare)).await,
        }
    }

    async fn serve_any(&mut self, message: ClientMessage) -> Result<(), Refusal> {
        match message {
            ClientMessage::Hello { version, token, name } => self.greet(version, token, name).await,
            ClientMessage::Create(setup) => {
                let host = self.player()?;
                self.app.limits.spend(Costly::NewRoom, self.visitor.address)?;
                self.enter(live::create(&self.app, &setup, host).await?, Entry::Visit).await
            }
            ClientMessage::Join { code } => self.look_up(&code, Entry::Join).await,
            ClientMessage::Watch { code } => self.look_up(&code, Entry::Watch).await,
            ClientMessage::Visit { code } => self.look_up(&code, Entry::Visit).await,
            ClientMessage::Configure(setup) => self.act(Act::Configure(setup)).await,
            ClientMessage::Move(line) => self.act(Act::Move(line)).await,
            ClientMessage::Resign { round } => self.act(Act::Resign { round }).await,
            ClientMessage::Rematch { round } => self.act(Act::Rematch { round }).await,
            ClientMessage::Ping {} => {
                self.outbox.send(ServerMessage::Pong {});
                Ok(())
            }
        }
    }

    fn player(&self) -> Result<&Player, Refusal> {
        self.player.as_ref().ok_or_else(|| Reason::BadMessage.because("send hello first"))
    }

    async fn greet(&mut self, version: u32, token: Option<String>, name: Option<String>) -> Result<(), Refusal> {
        if self.is_greeted() {
            return Err(Reason::BadMessage.because("this socket has already said hello"));
        }
        if version != VERSION {
            return Err(Reason::BadVersion.because(format!("this server speaks version {VERSION}, not {version}")));
        }
        let (player, token) = player::identify(&self.app, self.visitor.address, token, name).await?;
        let invite_base = match &self.app.settings.public_url {
            Some(url) => Some(url.to_string()),
            None => self.visitor.on_localhost.then(|| address::lan_url(self.app.listening)).flatten(),
        };
        self.outbox.send(ServerMessage::Welcome(Welcome { token, name: player.name.clone(), invite_base }));
        self.player = Some(player);
        Ok(())
    }

    async fn look_up(&mut self, typed: &str, entry: Entry) -> Result<(), Refusal> {
        self.player()?;
        self.app.limits.spend(Costly::Lookup, self.visitor.address)?;
        self.enter(typed.parse().map_err(|cause| Reason::NoRoom.because(cause))?, entry).await
    }

    /// The old room is left only once the new one has let the socket in.
    async fn enter(&mut self, code: RoomCode, entry: Entry) -> Result<(), Refusal> {
        self.room = Some(Membership::enter(&self.app, code, entry, self.player()?, &self.outbox).await?);
        Ok(())
    }

    async fn act(&self, act: Act) -> Result<(), Refusal> {
        self.player()?;
        self.room.as_ref().ok_or_else(|| Reason::NotSeated.because("you are in no room"))?.act(act).await
    }
}
