//! What one socket's messages mean.

mod events;
mod seeks;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use dots_protocol::{ClientMessage, Move, Reason, Refusal, RoomCode, ServerMessage, Welcome};
use dots_rules::Level;

use super::{Outbox, Visitor, queries};
use crate::hosting::Attendance;
use crate::limits::{Admission, Costly};
use crate::live::{self, Entry, Membership, RequestId, Stay};
use crate::lobby::Viewing;
use crate::matchmaker::Ticket;
use crate::player::{self, Hello, TokenHash};
use crate::store::StoreError;
use crate::{App, address, computer};
use dots_core::event::Command as Order;
use dots_core::player::{Player, PlayerId};
use dots_core::room::{Action, Room};
use dots_core::time::millis;

pub struct Session {
    app: Arc<App>,
    address: IpAddr,
    outbox: Arc<Outbox>,
    id: PlayerId,
    place: Place,
    ticket: Option<Ticket>,
    /// Beside the place, since an entrant goes from room to room.
    attendance: Option<Attendance>,
    /// Whether its page has said that it is out of sight.
    hidden: bool,
    /// The socket's round trip, as last measured.
    pub lag: Duration,
}

/// What the socket follows.
enum Place {
    Nowhere,
    Room(Membership),
    Lobby { _viewing: Viewing },
}

impl Place {
    fn room(&mut self) -> Result<&mut Membership, Refusal> {
        match self {
            Self::Room(room) => Ok(room),
            _ => Err(Reason::NotSeated.because("you are in no room")),
        }
    }
}

impl Session {
    pub async fn open(
        app: &Arc<App>,
        Visitor {
            address,
            on_localhost,
        }: Visitor,
        outbox: &Arc<Outbox>,
        hello: Hello,
    ) -> Result<(Self, Admission), Refusal> {
        app.expect_service()?;
        let orders_before = app.signed_in.orders();
        let known = player::recognise(app, &hello).await?;
        let admission = Admission::request(
            app,
            address,
            known.as_ref().map(|account| account.player.id),
        )
        .await?;
        let (player, token) = player::identify(app, address, known, hello).await?;
        let invite_base = match &app.settings.public_url {
            Some(url) => Some(url.to_string()),
            None => on_localhost
                .then(|| address::lan_url(app.listening))
                .flatten(),
        };
        let (id, name, paused_ms) = (
            player.id,
            player.name.clone(),
            millis(app.clock.pause_left()),
        );
        app.signed_in.add(player, TokenHash::of(&token), outbox);
        outbox.send(&[ServerMessage::Welcome(Welcome {
            token,
            name,
            invite_base,
            run: app.clock.run(),
            paused_ms,
        })]);
        app.notice.greet(outbox);
        if app.signed_in.orders() != orders_before {
            // A ban or a new name may have come between reading the account and now.
            tokio::spawn(player::recheck(app.clone(), id));
        }
        let (app, outbox) = (app.clone(), outbox.clone());
        Ok((
            Self {
                app,
                address,
                outbox,
                id,
                place: Place::Nowhere,
                ticket: None,
                attendance: None,
                hidden: false,
                lag: Duration::ZERO,
            },
            admission,
        ))
    }

    pub fn stay(&self) -> Stay {
        let stay = if let Place::Room(room) = &self.place {
            room.stay
        } else {
            Stay::default()
        };
        // Seekers and entrants are watched as closely as players, so that nobody is paired with a
        // dead phone.
        let may_be_paired =
            self.ticket.is_some() || self.attendance.as_ref().is_some_and(|at| at.is_player);
        Stay {
            seated: stay.seated || may_be_paired,
            ..stay
        }
    }

    pub async fn set_answering(&self, answering: bool) {
        if let Place::Room(room) = &self.place {
            room.set_answering(answering).await;
        }
        self.attendance
            .iter()
            .for_each(|attendance| attendance.set_answering(answering));
        self.ticket
            .iter()
            .filter(|_| !answering)
            .for_each(Ticket::withdraw);
    }

    /// Returns whether the line is new. If so it is answered later: see [`Session::settle`].
    pub async fn draw(&mut self, line: Move) -> Result<bool, Refusal> {
        self.place
            .room()?
            .act(&self.app, Action::Move(line, self.lag))
            .await
    }

    /// Must come before any other answer, to keep the answers in order.
    pub async fn settle(&mut self) {
        if let Place::Room(room) = &mut self.place
            && room.stay.seated
            && !self.app.store.is_stalled()
        {
            room.settle().await;
        }
    }

    pub async fn serve(&mut self, message: ClientMessage) -> Result<(), Refusal> {
        use ClientMessage as Asked;
        let app = &self.app.clone();
        match message {
            Asked::Lobby {}
            | Asked::Leaderboard {}
            | Asked::Replay { .. }
            | Asked::MyGames { .. }
            | Asked::Whois { .. }
            | Asked::Rename { .. }
            | Asked::NewToken {}
            | Asked::FindEntrants { .. }
            | Asked::EntrantResults { .. }
            | Asked::Configure(_) => {
                app.limits.spend(Costly::Lookup, self.address)?;
            }
            Asked::Rematch { .. } | Asked::FreeSeat { .. } | Asked::Leave {} => {
                app.limits.spend(Costly::Rematch, self.address)?;
            }
            _ => {}
        }
        if let Asked::Create(_)
        | Asked::CreateEvent(_)
        | Asked::Seek(_)
        | Asked::Rename { .. }
        | Asked::Erase {} = message
        {
            app.expect_bus()?;
        }
        match message {
            Asked::Hello { .. } => {
                Err(Reason::BadMessage.because("this socket has already said hello"))
            }
            Asked::Ping {} => self.answer(ServerMessage::Pong {}),

            Asked::Create(setup) => {
                self.afford(setup.computer)?;
                let room = Room::create(&setup, &self.player()?, app.clock.now())?;
                app.limits.spend(Costly::NewRoom, self.address)?;
                self.enter(
                    live::create(app, &room, self.request_id(setup.request_id)).await?,
                    Entry::Visit,
                )
                .await
            }
            Asked::Join { code } => self.look_up(&code, Entry::Join).await,
            Asked::Watch { code } => self.look_up(&code, Entry::Watch).await,
            Asked::Visit { code } => self.look_up(&code, Entry::Visit).await,
            Asked::Seek(seek) => self.seek(seek).await,
            Asked::CancelSeek {} => self.cancel_seek().await,
            Asked::Unfollow {} => {
                self.outbox.follow(live::MemberId::next());
                (self.place, self.attendance) = (Place::Nowhere, None);
                Ok(())
            }
            Asked::Lobby {} => {
                self.place = Place::Lobby {
                    _viewing: Viewing::begin(app, &self.outbox).await,
                };
                Ok(())
            }

            Asked::Configure(setup) => {
                self.afford(setup.computer)?;
                self.act(Action::Configure(Box::new((setup, self.player()?))))
                    .await
            }
            Asked::Start { computer } => {
                self.afford(computer)?;
                self.act(Action::Start(computer)).await
            }
            Asked::Leave {} => self.act(Action::Leave).await,
            Asked::FreeSeat { seat } => self.act(Action::FreeSeat(seat)).await,
            Asked::Move(line) => self.act(Action::Move(line, self.lag)).await,
            Asked::Resign { round } => self.act(Action::Resign { round }).await,
            Asked::Abort { round } => self.act(Action::Abort { round }).await,
            Asked::StandIn { round, seat } => self.act(Action::StandIn { round, seat }).await,
            Asked::Visibility { hidden } => {
                self.set_hidden(hidden).await;
                Ok(())
            }
            Asked::Rematch { round } => self.act(Action::Rematch { round }).await,
            Asked::Claim { round, choice } => self.act(Action::Claim { round, choice }).await,
            Asked::React { reaction } => self.place.room()?.react(reaction).await,

            Asked::CreateEvent(setup) => self.create_event(&setup).await,
            Asked::JoinEvent { code, name } => {
                self.look_up_event(
                    &code,
                    Some(self.id),
                    Some(Order::Join {
                        name,
                        bot: self.player()?.bot,
                    }),
                )
                .await
            }
            Asked::VisitEvent { code } => self.look_up_event(&code, Some(self.id), None).await,
            Asked::WatchEvent { code } => self.look_up_event(&code, None, None).await,
            Asked::StartEvent {} => self.order(Order::Start).await,
            Asked::PauseEvent {} => self.order(Order::Pause).await,
            Asked::EndEvent { now } => {
                self.order(Order::End {
                    now: now == Some(true),
                })
                .await
            }
            Asked::Rest { entrant, resting } => self.order(Order::Rest { entrant, resting }).await,
            Asked::RenameEntrant { entrant, name } => {
                self.order(Order::Rename { entrant, name }).await
            }
            Asked::RemoveEntrant { entrant } => self.order(Order::Remove { entrant }).await,
            Asked::VoidResult { room } => self.order(Order::Void(room)).await,
            Asked::EntrantResults { entrant } => {
                self.answer(self.attendance()?.results(self.id, entrant).await?)
            }
            Asked::FindEntrants { name } => self.answer(self.attendance()?.find(&name).await?),

            Asked::Leaderboard {} => self.answer(queries::leaderboard(app).await?),
            Asked::Replay { id } => self.answer(ServerMessage::Replay(Box::new(
                queries::replay(app, &id).await?,
            ))),
            Asked::MyGames { before } => {
                self.answer(queries::my_games(app, self.id, before).await?)
            }
            Asked::Whois { token } => self.answer(queries::whois(app, &token).await?),
            Asked::Rename { name } => self.rename(&name).await,
            Asked::NewToken {} => self.answer(ServerMessage::Token {
                token: player::next_token(app, self.id).await?,
            }),
            Asked::Erase {} => {
                let id = self.id;
                (self.place, self.attendance) = (Place::Nowhere, None);
                let _closed_after_the_answer = player::sign_out(app, id, None);
                // A task of its own, so that it is finished even if this socket closes.
                let erased = tokio::spawn(player::erase(app.clone(), id))
                    .await
                    .unwrap_or(Err(StoreError.into()));
                self.answer(erased.map_or_else(ServerMessage::Error, |()| ServerMessage::Erased {}))
            }
        }
    }

    fn answer(&self, message: ServerMessage) -> Result<(), Refusal> {
        self.outbox.send(&[message]);
        Ok(())
    }

    fn player(&self) -> Result<Player, Refusal> {
        self.app.signed_in.get(self.id)
    }

    fn request_id(&self, number: Option<u32>) -> Option<RequestId> {
        number.map(|number| RequestId {
            player: self.id,
            number,
        })
    }

    async fn set_hidden(&mut self, hidden: bool) {
        if std::mem::replace(&mut self.hidden, hidden) != hidden
            && let Place::Room(room) = &self.place
        {
            room.set_hidden(hidden).await;
        }
    }

    fn afford(&self, computer: Option<Level>) -> Result<(), Refusal> {
        if computer.is_some_and(computer::searches) {
            self.app
                .limits
                .spare_computer(self.app.computers.busy(), self.address)?;
        }
        Ok(())
    }

    async fn rename(&mut self, typed: &str) -> Result<(), Refusal> {
        let player = player::rename(&self.app, self.player()?, typed).await?;
        if let Place::Room(room) = &self.place {
            // If this fails, the room learns the name at the next visit.
            room.rename(player.clone()).await.ok();
        }
        self.answer(ServerMessage::Player(player.view()))
    }

    async fn look_up(&mut self, typed: &str, entry: Entry) -> Result<(), Refusal> {
        let code = typed
            .parse()
            .map_err(|cause| Reason::NoRoom.because(cause))?;
        // No limit that others at the same address have used up keeps a player from their own room.
        if self.attendance.as_ref().and_then(Attendance::room) != Some(code)
            && let Err(refusal) = self.app.limits.try_code(self.address)
            && !self.app.store.belongs(self.id, Some(code)).await?
        {
            return Err(refusal);
        }
        self.enter(code, entry)
            .await
            .inspect_err(|refusal| self.app.limits.note_miss(refusal, self.address))
    }

    /// The old room is left only once the new one has let the socket in.
    async fn enter(&mut self, code: RoomCode, entry: Entry) -> Result<(), Refusal> {
        let room = Membership::enter(
            &self.app,
            code,
            entry,
            self.player()?,
            self.hidden,
            &self.outbox,
        )
        .await?;
        let seated = room.stay.seated;
        self.place = Place::Room(room);
        if seated {
            self.abandon_seek().await;
        }
        Ok(())
    }

    async fn act(&mut self, act: Action) -> Result<(), Refusal> {
        self.place.room()?.act(&self.app, act).await?;
        self.settle().await;
        Ok(())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.app.signed_in.remove(self.id, &self.outbox);
    }
}
