//! A socket's wait for a quick match.

use dots_protocol::{Reason, Refusal, RoomCode, Seek, ServerMessage};
use futures::future::OptionFuture;

use super::{Place, Session};
use crate::limits::Costly;
use crate::live::{self, Entry};
use crate::matchmaker::{self, Ticket};
use crate::player::no_player;

/// How a seek ended: with a room, a failure to make one, or no game at all.
pub type Pairing = Option<Result<RoomCode, Refusal>>;

impl Session {
    /// Ready once a seek has ended; none at once if there is no seek.
    pub async fn pairing(&mut self) -> Option<Pairing> {
        let pairing =
            OptionFuture::from(self.ticket.as_mut().map(|ticket| &mut ticket.paired)).await?;
        self.ticket = None;
        Some(pairing.ok())
    }

    pub async fn paired(&mut self, pairing: Pairing) -> Result<(), Refusal> {
        match pairing {
            Some(code) => self.enter(code?, Entry::Visit).await,
            None => self.answer(ServerMessage::SeekEnded {}),
        }
    }

    pub(super) async fn seek(&mut self, seek: Seek) -> Result<(), Refusal> {
        if let Place::Room(room) = &self.place
            && room.is_engaged().await
        {
            return Err(Reason::NotAllowed.because("finish or resign this round first"));
        }
        // Read afresh, for the rating.
        let player = self
            .app
            .store
            .player(self.id)
            .await?
            .ok_or_else(no_player)?;
        let terms = matchmaker::Terms::of(&player, seek)?;
        self.app.limits.spend(Costly::NewRoom, self.address)?;
        self.leave_queue().await?;
        live::expect_no_live_clock(&self.app, self.id).await?;
        self.ticket = Some(matchmaker::seek(&self.app, player, terms).await);
        Ok(())
    }

    pub(super) async fn cancel_seek(&mut self) -> Result<(), Refusal> {
        if self.ticket.is_none() {
            return Err(Reason::Stale.because("you are not waiting for a match"));
        }
        self.leave_queue().await?;
        self.answer(ServerMessage::SeekEnded {})
    }

    /// A pairing that came first stands, so that both sides agree that there is a game.
    async fn leave_queue(&mut self) -> Result<(), Refusal> {
        self.ticket.iter().for_each(Ticket::withdraw);
        let Some(Some(code)) = self.pairing().await else {
            return Ok(());
        };
        self.enter(code?, Entry::Visit).await?;
        Err(Reason::Stale.because("you have already been paired"))
    }

    /// Sitting down ends the player's seek, whichever socket made it, and any match that it has
    /// just found.
    pub(super) async fn abandon_seek(&mut self) {
        matchmaker::cancel_player(&self.app, self.id);
        self.ticket.iter().for_each(Ticket::withdraw);
        if let Some(pairing) = self.pairing().await {
            pairing
                .into_iter()
                .flatten()
                .for_each(|code| live::abort(&self.app, code));
            self.outbox.send(&[ServerMessage::SeekEnded {}]);
        }
    }
}
