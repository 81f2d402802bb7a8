//! A socket's way into an event.

use dots_core::event::{Command, Event};
use dots_core::player::PlayerId;
use dots_protocol::{EventCode, EventSetup, Reason, Refusal};
use dots_text::refusal;

use super::Session;
use crate::events::Subscription;
use crate::limits::Rate;

impl Session {
    pub(super) async fn create_event(&mut self, setup: &EventSetup) -> Result<(), Refusal> {
        let event = Event::create(setup, self.player()?.id)?;
        self.services.limits.spend(Rate::NewRoom, self.address)?;
        let code = self
            .services
            .events
            .create(&event, self.request_id(setup.request_id))
            .await?;
        self.enter_event(code, Some(self.player_id), None).await
    }

    /// Follows an event by a code that the client has given. `player` is none for a watcher.
    pub(super) async fn look_up_event(
        &mut self,
        typed: &str,
        player: Option<PlayerId>,
        command: Option<Command>,
    ) -> Result<(), Refusal> {
        let code = typed
            .parse()
            .map_err(|_| Reason::NoEvent.because(refusal::bad_event_code()))?;
        if self.event.as_ref().map(Subscription::code) == Some(code) {
            // They follow it already, so it is no guess.
            return self.enter_event(code, player, command).await;
        }
        let (services, id) = (self.services.clone(), self.player_id);
        let is_own = async { Ok(services.store.is_in_event(id, Some(code)).await?) };
        services
            .limits
            .look_up_code(
                self.address,
                is_own,
                self.enter_event(code, player, command),
            )
            .await
    }

    async fn enter_event(
        &mut self,
        code: EventCode,
        player: Option<PlayerId>,
        command: Option<Command>,
    ) -> Result<(), Refusal> {
        let events = &self.services.events;
        let event =
            Subscription::begin(events, code, player, command, self.address, &self.outbox).await?;
        self.follow_event(Some(event));
        Ok(())
    }

    pub(super) fn event(&self) -> Result<&Subscription, Refusal> {
        self.event
            .as_ref()
            .ok_or_else(|| Reason::NotSeated.because(refusal::at_no_event()))
    }

    pub(super) async fn command_event(&self, command: Command) -> Result<(), Refusal> {
        self.event()?.execute(self.player()?.id, command).await
    }
}
