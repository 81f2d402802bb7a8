//! A socket's messages about events.

use dots_protocol::{EventCode, EventSetup, Reason, Refusal};

use super::Session;
use crate::hosting::{self, Attendance};
use crate::limits::Costly;
use dots_core::event::{Command as Order, Event};
use dots_core::player::PlayerId;

impl Session {
    pub(super) async fn create_event(&mut self, setup: &EventSetup) -> Result<(), Refusal> {
        let event = Event::create(setup, self.player()?.id)?;
        self.app.limits.spend(Costly::NewRoom, self.address)?;
        self.attend(
            hosting::create(&self.app, &event, self.request_id(setup.request_id)).await?,
            Some(self.id),
            None,
        )
        .await
    }

    /// `player` is none for a watcher.
    pub(super) async fn look_up_event(
        &mut self,
        typed: &str,
        player: Option<PlayerId>,
        order: Option<Order>,
    ) -> Result<(), Refusal> {
        let code = typed
            .parse()
            .map_err(|cause| Reason::NoEvent.because(cause))?;
        // As with rooms, no limit that others at the same address have used up keeps a player from
        // their own.
        if self
            .attendance
            .as_ref()
            .is_none_or(|attendance| attendance.code() != code)
            && let Err(refusal) = self.app.limits.try_code(self.address)
            && !self.app.store.attends(self.id, Some(code)).await?
        {
            return Err(refusal);
        }
        self.attend(code, player, order)
            .await
            .inspect_err(|refusal| self.app.limits.note_miss(refusal, self.address))
    }

    async fn attend(
        &mut self,
        code: EventCode,
        player: Option<PlayerId>,
        order: Option<Order>,
    ) -> Result<(), Refusal> {
        self.attendance = Some(
            Attendance::begin(&self.app, code, player, order, self.address, &self.outbox).await?,
        );
        Ok(())
    }

    pub(super) fn attendance(&self) -> Result<&Attendance, Refusal> {
        self.attendance
            .as_ref()
            .ok_or_else(|| Reason::NotSeated.because("you are at no event"))
    }

    pub(super) async fn order(&self, order: Order) -> Result<(), Refusal> {
        self.attendance()?.order(self.player()?.id, order).await
    }
}
