//! A room in use, and what its members can ask of it.

use std::sync::{Arc, Weak};
use std::time::Duration;

use dots_protocol::{Phase, Reaction, Reason, Refusal, RoomCode, ServerMessage};
use dots_rules::Seats;
use tokio::sync::Mutex;
use tokio::time::Instant;

use super::Stay;
use super::chores::Chores;
use super::hall::Hall;
use super::ledger::{Ledger, Verdict, World};
use super::members::{Member, MemberId, Members};
use super::remote::{Remote, RoomWord};
use crate::App;
use crate::cluster::Cluster;
use crate::lobby::Post;
use crate::store::{StoreError, Write};
use dots_core::room::{Action, Changes, Command, not_seated};

const REACTION_SPACING: Duration = Duration::from_secs(1);

pub struct LiveRoom {
    pub ledger: Ledger,
    pub hall: Hall,
    pub chores: Chores,
    next_reaction: [Instant; Seats::MAX],
}

impl LiveRoom {
    pub fn new(app: Arc<App>, code: RoomCode, this: Weak<Mutex<Self>>) -> Self {
        let hall = Hall {
            app,
            code,
            members: Members::default(),
            remote: None,
            seen_online: [false; _],
            post: Post::default(),
            news: Changes::empty(),
        };
        Self {
            ledger: Ledger::default(),
            hall,
            chores: Chores::new(this),
            next_reaction: [Instant::now(); _],
        }
    }

    pub async fn run(&mut self, command: Command) -> Result<(), Refusal> {
        // In doubt, the room tries again by itself, and at a pace that a failing store can bear.
        self.hall
            .app
            .expect_to_save()
            .await
            .inspect_err(|_| self.ledger.doubt())?;
        self.ledger
            .execute(&command, None, &mut self.hall)
            .await
            .map(drop)
    }

    async fn listen_to_other_nodes(&mut self) -> Result<(), StoreError> {
        if let Some(cluster) = self
            .hall
            .app
            .cluster
            .as_ref()
            .filter(|_| self.hall.remote.is_none())
        {
            self.hall.remote = Some(
                Remote::listen(cluster, self.hall.code, self.chores.room.clone())
                    .await
                    .ok_or(StoreError)?,
            );
        }
        Ok(())
    }

    pub async fn enter(&mut self, member: Member, command: Command) -> Result<Stay, Refusal> {
        self.listen_to_other_nodes().await?;
        if let Command::Join(player) = &command {
            // This loads the room.
            self.run(Command::Tick).await?;
            if self
                .ledger
                .row()
                .is_some_and(|row| row.room.would_seat(player.id))
            {
                self.expect_no_other_clock(player.id).await?;
            }
        }
        self.run(command).await?;
        let (id, room) = (member.id, &self.ledger.row().ok_or(StoreError)?.room);
        let snapshot = room.snapshot(self.hall.code, member.player, &self.hall.situation());
        self.hall.members.admit(member, room, &snapshot);
        self.company_changed(Command::Tick).await;
        Ok(self.stay(id))
    }

    pub async fn leave(&mut self, member: MemberId) {
        // A node that was frozen finds its sockets closed long after their players have come back
        // elsewhere.
        let is_informed = self
            .hall
            .app
            .cluster
            .as_ref()
            .is_none_or(Cluster::hears_everyone);
        let left = self.hall.members.remove(member).filter(|_| is_informed);
        self.company_changed(left.map_or(Command::Tick, Command::Left))
            .await;
    }

    pub async fn set_answering(&mut self, member: MemberId, answering: bool) {
        self.hall.members.set_answering(member, answering);
        self.company_changed(Command::Tick).await;
    }

    pub async fn set_hidden(&mut self, member: MemberId, hidden: bool) {
        self.hall.members.set_hidden(member, hidden);
        self.company_changed(Command::Tick).await;
    }

    pub async fn company_changed(&mut self, command: Command) {
        self.chores.company_changed = true;
        self.run(command).await.ok();
    }

    pub fn stay(&self, member: MemberId) -> Stay {
        let timed = self
            .ledger
            .row()
            .is_some_and(|row| row.room.time_control().is_some());
        Stay {
            seated: self.hall.members.principal(member).is_some(),
            timed,
        }
    }

    /// Whether the member is in the middle of a round with another person.
    pub fn is_engaged(&self, member: MemberId) -> bool {
        self.hall
            .members
            .principal(member)
            .is_some_and(|member| member.seat.is_some())
            && self.ledger.row().is_some_and(|row| {
                row.room.phase() == Phase::Playing && row.room.people().count() > 1
            })
    }

    pub fn command(&self, member: MemberId, act: Action) -> Result<Command, Refusal> {
        let player = self
            .hall
            .members
            .principal(member)
            .and_then(|member| member.player)
            .ok_or_else(not_seated)?;
        Ok(Command::Action(player, act))
    }

    pub async fn act(
        &mut self,
        member: MemberId,
        command: &Command,
        begun: Option<Verdict>,
    ) -> Result<(), Refusal> {
        if let Some(repeat) = self.ledger.execute(command, begun, &mut self.hall).await?
            && let Some(sender) = self.hall.members.principal(member)
        {
            sender.tell(&[ServerMessage::Moved(repeat)]);
        }
        Ok(())
    }

    pub fn react(&mut self, member: MemberId, reaction: Reaction) -> Result<(), Refusal> {
        let seat = self
            .hall
            .members
            .principal(member)
            .and_then(|member| member.seat)
            .ok_or_else(not_seated)?;
        let (now, allowed_from) = (Instant::now(), &mut self.next_reaction[seat.index()]);
        if now < *allowed_from {
            return Err(Reason::RateLimited.because("one reaction a second is the most"));
        }
        *allowed_from = now + REACTION_SPACING;
        self.hall
            .members
            .tell_all(&[ServerMessage::Reacted { seat, reaction }]);
        self.hall
            .tell_other_nodes(|| RoomWord::Reacted { seat, reaction });
        Ok(())
    }

    fn is_overdue(&self) -> bool {
        let app = &self.hall.app;
        self.ledger
            .row()
            .is_some_and(|row| row.room.deadline(&app.settings.timeouts()) <= app.clock.now())
    }

    /// Acts on the deadline, and books the sweeper's next visit.
    pub async fn sweep(&mut self) -> Result<(), Refusal> {
        // Whoever was thinking for the computer may have died.
        self.hall
            .remote
            .iter_mut()
            .for_each(|remote| remote.thinks = true);
        self.run(Command::Tick).await?;
        if self.hall.remote.is_none() && self.is_overdue() {
            // What comes of this deadline depends on who is online, which only the other nodes can
            // say.
            self.listen_to_other_nodes().await?;
            self.finish_roll_call().await;
            self.run(Command::Tick).await?;
        }
        let (app, row) = (&self.hall.app, self.ledger.row_mut().ok_or(StoreError)?);
        let at = row.room.wake_at(&app.settings.timeouts(), app.clock.now());
        // Assumed done even if that is in doubt: erring late makes the next save write it again.
        row.wake_at = row.wake_at.max(at);
        app.store
            .write(Write::WakeAt {
                id: row.id,
                version: row.version,
                at,
            })
            .await?;
        Ok(())
    }
}

impl Drop for LiveRoom {
    fn drop(&mut self) {
        let Hall {
            app, code, post, ..
        } = &mut self.hall;
        app.lobby.listings.take_down(post);
        app.rooms
            .0
            .remove_if(code, |_, room| room.strong_count() == 0);
    }
}
