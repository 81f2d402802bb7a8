//! A socket's wait for a quick match.

use dots_protocol::{Reason, Refusal, Seek, ServerMessage};
use dots_text::refusal;

use super::{Following, Session};
use crate::limits::Rate;
use crate::lobby::{SeekOutcome, seek_terms};
use crate::players::no_player;
use crate::rooms::Entry;

impl Session {
    /// Waits for the seek to end. With no seek, it waits for ever.
    pub async fn seek_outcome(&mut self) -> SeekOutcome {
        let Some(seek) = &mut self.seek else {
            return std::future::pending().await;
        };
        let outcome = seek.outcome().await;
        self.seek = None;
        outcome
    }

    /// Enters the room that the seek has found. If there is none, says that the seek has ended.
    pub async fn handle_seek_outcome(&mut self, outcome: SeekOutcome) {
        let entered = match outcome {
            Some(Ok(code)) => self.enter_room(code, Entry::Visit).await,
            Some(Err(refusal)) => Err(refusal),
            None => return self.outbox.send(&[ServerMessage::SeekEnded {}]),
        };
        if let Err(refusal) = entered {
            self.outbox.refuse(refusal);
            // The refusal answers no request, so alone it would not show what has failed.
            self.outbox.send(&[ServerMessage::SeekEnded {}]);
        }
    }

    pub(super) async fn start_seek(&mut self, seek: Seek) -> Result<(), Refusal> {
        if let Following::Room(room) = &self.following
            && room.is_playing_a_person().await
        {
            return Err(Reason::NotAllowed.because(refusal::finish_round_first()));
        }
        // Read afresh, for the rating.
        let player = self
            .services
            .store
            .player(self.player_id)
            .await?
            .ok_or_else(no_player)?;
        let terms = seek_terms(&player, seek)?;
        self.services.limits.spend(Rate::NewRoom, self.address)?;
        self.leave_queue().await?;
        self.services
            .rooms
            .check_no_live_clock(self.player_id)
            .await?;
        self.seek = Some(self.services.matchmaker.seek(player, terms).await);
        Ok(())
    }

    pub(super) async fn cancel_seek(&mut self) -> Result<(), Refusal> {
        if self.seek.is_none() {
            return Err(Reason::Stale.because(refusal::not_seeking()));
        }
        self.leave_queue().await?;
        self.answer(ServerMessage::SeekEnded {})
    }

    /// Withdraws any seek. A pairing that came first stands, so both sides agree on the game.
    async fn leave_queue(&mut self) -> Result<(), Refusal> {
        let Some(mut seek) = self.seek.take() else {
            return Ok(());
        };
        seek.withdraw();
        let Some(room) = seek.outcome().await else {
            return Ok(());
        };
        self.enter_room(room?, Entry::Visit).await?;
        Err(Reason::Stale.because(refusal::already_paired()))
    }

    /// For a player who has sat down elsewhere. It ends their seek, whichever socket made it, and
    /// aborts any match that this socket's has just found.
    pub(super) async fn end_seek_on_sitting_down(&mut self) {
        self.services.matchmaker.cancel_seek_of(self.player_id);
        let Some(mut seek) = self.seek.take() else {
            return;
        };
        seek.withdraw();
        if let Some(Ok(code)) = seek.outcome().await {
            self.services.matchmaker.abort_match(code);
        }
        self.outbox.send(&[ServerMessage::SeekEnded {}]);
    }
}
