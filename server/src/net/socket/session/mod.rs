//! A socket that has said hello: its player, what it follows, and what each message does.

mod account;
mod costs;
mod events;
mod rooms;
mod seeks;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use dots_core::event::Command as EventCommand;
use dots_core::player::{Player, PlayerId};
use dots_core::room::{Action, OfferKind};
use dots_protocol::{ClientMessage, Move, Reason, Refusal, ServerMessage};
use dots_text::refusal;

use crate::events::Subscription;
use crate::lobby::PendingSeek;
use crate::net::Services;
use crate::notify::{Outbox, SubscriptionId};
use crate::players::queries;
use crate::rooms::{Accepted, Entry, Membership, RequestId, SeatStatus};

/// The state of one signed-in socket. It must be ended with [`Session::end`].
#[must_use]
pub struct Session {
    services: Arc<Services>,
    address: IpAddr,
    outbox: Arc<Outbox>,
    player_id: PlayerId,
    following: Following,
    /// Apart from `following`, since an entrant goes from room to room.
    event: Option<Subscription>,
    seek: Option<PendingSeek>,
    /// Whether its page has said that it is out of sight.
    is_hidden: bool,
}

/// A socket follows one room, or the lobby, at a time.
enum Following {
    Nothing,
    Room(Membership),
    Lobby(SubscriptionId),
}

impl Session {
    /// Draws a line. `lag` is the socket's round trip, which the player's clock is not charged for.
    pub async fn play(&mut self, line: Move, lag: Duration) -> Result<Accepted, Refusal> {
        self.room()?.act(Action::Move(line, lag)).await
    }

    /// Handles any message. Whatever answers it has been sent when this returns.
    pub async fn handle(&mut self, message: ClientMessage, lag: Duration) -> Result<(), Refusal> {
        use ClientMessage as Message;
        self.check_cost(&message)?;
        let services = self.services.clone();
        let id = self.player_id;
        match message {
            Message::Hello { .. } | Message::Listen {} => {
                Err(Reason::BadMessage.untranslated("this socket has already said hello"))
            }
            Message::Ping {} => self.answer(ServerMessage::Pong {}),
            Message::Visibility { hidden } => self.set_hidden(hidden).await,

            // What to follow.
            Message::Create(setup) => self.create_room(&setup).await,
            Message::Join { code } => self.look_up_room(&code, Entry::Join).await,
            Message::Watch { code } => self.look_up_room(&code, Entry::Watch).await,
            Message::Visit { code } => self.look_up_room(&code, Entry::Visit).await,
            Message::Lobby {} => {
                let viewer = services.lobby.subscribe(&self.outbox).await;
                self.follow(Following::Lobby(viewer));
                Ok(())
            }
            Message::Unfollow {} => {
                self.unfollow();
                Ok(())
            }

            // In a room.
            Message::Move(line) => self.act(Action::Move(line, lag)).await,
            Message::Configure(setup) => {
                self.check_computer(setup.computer)?;
                self.act(Action::Configure(Box::new((setup, self.player()?))))
                    .await
            }
            Message::Start { computer } => {
                self.check_computer(computer)?;
                self.act(Action::Start(computer)).await
            }
            Message::Leave {} => self.act(Action::Leave).await,
            Message::FreeSeat { seat } => self.act(Action::FreeSeat(seat)).await,
            Message::Resign { round } => self.act(Action::Resign { round }).await,
            Message::Abort { round } => self.act(Action::Abort { round }).await,
            Message::StandIn { round, seat } => self.act(Action::StandIn { round, seat }).await,
            Message::Rematch { round } => {
                let kind = OfferKind::Rematch;
                self.act(Action::Offer { kind, round }).await
            }
            Message::Claim { round, choice } => self.act(Action::Claim { round, choice }).await,
            Message::React { reaction } => self.room()?.react(reaction).await,

            // Quick match.
            Message::Seek(seek) => self.start_seek(seek).await,
            Message::CancelSeek {} => self.cancel_seek().await,

            // Events.
            Message::CreateEvent(setup) => self.create_event(&setup).await,
            Message::JoinEvent { code, name } => {
                let join = EventCommand::Join {
                    name,
                    bot: self.player()?.bot,
                };
                self.look_up_event(&code, Some(id), Some(join)).await
            }
            Message::VisitEvent { code } => self.look_up_event(&code, Some(id), None).await,
            Message::WatchEvent { code } => self.look_up_event(&code, None, None).await,
            Message::StartEvent {} => self.command_event(EventCommand::Start).await,
            Message::PauseEvent {} => self.command_event(EventCommand::Pause).await,
            Message::EndEvent { now } => {
                self.command_event(EventCommand::End {
                    now: now == Some(true),
                })
                .await
            }
            Message::Rest { entrant, resting } => {
                self.command_event(EventCommand::Rest { entrant, resting })
                    .await
            }
            Message::RenameEntrant { entrant, name } => {
                self.command_event(EventCommand::Rename { entrant, name })
                    .await
            }
            Message::RemoveEntrant { entrant } => {
                self.command_event(EventCommand::Remove { entrant }).await
            }
            Message::VoidResult { room } => self.command_event(EventCommand::Void(room)).await,
            Message::EntrantResults { entrant } => {
                let games = self.event()?.results_of(id, entrant).await?;
                self.answer(ServerMessage::Results { entrant, games })
            }
            Message::FindEntrants { name } => {
                let entrants = self.event()?.find_entrants(&name).await?;
                self.answer(ServerMessage::Found { entrants })
            }

            // Looking things up.
            Message::Leaderboard {} => {
                let players = queries::leaderboard(&services.store).await?;
                self.answer(ServerMessage::Leaderboard { players })
            }
            Message::Replay { id } => {
                let replay = queries::replay(&services.store, &id).await?;
                self.answer(ServerMessage::Replay(Box::new(replay)))
            }
            Message::MyGames { before } => {
                let games = queries::my_games(&services.store, id, before.as_deref()).await?;
                self.answer(ServerMessage::MyGames(Box::new(games)))
            }
            Message::Whois { token } => {
                let player = queries::whois(&services.store, &token).await?;
                self.answer(ServerMessage::Player(player))
            }

            // The player's account.
            Message::Rename { name } => self.rename(&name).await,
            Message::NewToken {} => {
                let token = services.players.issue_next_token(id).await?;
                self.answer(ServerMessage::Token { token })
            }
            Message::Erase {} => {
                self.erase().await;
                Ok(())
            }
        }
    }

    /// Leaves everything, because the socket is closing. The player keeps their seats.
    pub fn end(mut self) {
        self.services
            .connections
            .remove(self.player_id, &self.outbox);
        self.unfollow();
        if let Some(seek) = self.seek {
            seek.abandon();
        }
    }

    /// Whose socket this is.
    pub fn player_id(&self) -> PlayerId {
        self.player_id
    }

    /// How closely the socket's heartbeat must be watched.
    pub fn seat_status(&self) -> SeatStatus {
        let mut status = match &self.following {
            Following::Room(room) => room.status(),
            Following::Nothing | Following::Lobby(_) => SeatStatus::default(),
        };
        // Seekers and entrants count as players, so that nobody is paired with a dead phone.
        let is_entrant = self.event.as_ref().is_some_and(Subscription::is_player);
        status.is_player |= self.seek.is_some() || is_entrant;
        status
    }

    /// Tells whatever the socket follows whether it answers pings. If not, its seek ends.
    pub async fn set_responsive(&self, is_responsive: bool) {
        if let Following::Room(room) = &self.following {
            room.set_responsive(is_responsive).await;
        }
        if let Some(event) = &self.event {
            event.set_responsive(is_responsive);
        }
        if !is_responsive && let Some(seek) = &self.seek {
            seek.withdraw();
        }
    }

    /// Leaves the present room or the lobby, now that the socket has been let into the next.
    fn follow(&mut self, next: Following) {
        match std::mem::replace(&mut self.following, next) {
            Following::Nothing => {}
            Following::Room(room) => room.leave(),
            Following::Lobby(viewer) => self.services.lobby.unsubscribe(viewer),
        }
    }

    fn follow_event(&mut self, next: Option<Subscription>) {
        if let Some(previous) = std::mem::replace(&mut self.event, next) {
            previous.end();
        }
    }

    fn unfollow(&mut self) {
        self.outbox.follow(None);
        self.follow(Following::Nothing);
        self.follow_event(None);
    }

    fn answer(&self, message: ServerMessage) -> Result<(), Refusal> {
        self.outbox.send(&[message]);
        Ok(())
    }

    fn player(&self) -> Result<Player, Refusal> {
        self.services.players.signed_in(self.player_id)
    }

    fn request_id(&self, number: Option<u32>) -> Option<RequestId> {
        number.map(|number| RequestId {
            player: self.player_id,
            number,
        })
    }

    fn room(&mut self) -> Result<&mut Membership, Refusal> {
        match &mut self.following {
            Following::Room(room) => Ok(room),
            Following::Nothing | Following::Lobby(_) => {
                Err(Reason::NotSeated.because(refusal::in_no_room()))
            }
        }
    }

    async fn act(&mut self, action: Action) -> Result<(), Refusal> {
        self.room()?.act(action).await?;
        Ok(())
    }
}
