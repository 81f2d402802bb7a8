//! Signing a socket in, and its messages about the player's account.

use std::sync::Arc;

use dots_core::player::PlayerId;
use dots_core::time::millis;
use dots_protocol::{Refusal, ServerMessage, Welcome};

use super::{Following, Session};
use crate::limits::SocketPermit;
use crate::net::socket::Client;
use crate::net::{Services, lan};
use crate::notify::Outbox;
use crate::players::Hello;
use crate::store::{Store, TokenHash};

impl Session {
    /// Signs in the player of a `hello`, and sends `welcome`. If the socket has no `permit` yet,
    /// it must get one here.
    pub async fn start(
        services: &Arc<Services>,
        client: Client,
        outbox: &Arc<Outbox>,
        hello: Hello,
        permit: &mut Option<SocketPermit>,
    ) -> Result<Self, Refusal> {
        let Services {
            store,
            clock,
            health,
            limits,
            connections,
            players,
            ..
        } = &**services;
        health.check_can_take_socket()?;
        let changes_before = connections.change_count();
        let account = match &hello.token {
            Some(token) => players.authenticate(token).await?,
            None => None,
        };
        let known_id = account.as_ref().map(|account| account.player.id);
        let own_sockets = known_id.map_or(0, |id| connections.socket_count(id));
        limits.check_sockets_of_player(own_sockets, client.address)?;
        if permit.is_none() {
            // The player's old socket may not be known dead yet. A third gets no extra room.
            let returning = known_id.filter(|_| own_sockets < 2);
            *permit = Some(
                limits
                    .admit_socket(client.address, has_game(store, returning))
                    .await?,
            );
        }
        let (player, token) = players.sign_in(account, hello, client.address).await?;

        let (player_id, name) = (player.id, player.name.clone());
        connections.add(player, TokenHash::of(&token), outbox);
        outbox.send(&[ServerMessage::Welcome(Welcome {
            token,
            name,
            invite_base: invite_base(services, client),
            run: clock.run_id(),
            paused_ms: millis(clock.pause_left()),
        })]);
        services.notice.send_to(outbox);
        if connections.change_count() != changes_before {
            // A ban or a new name may have come between reading the account and now.
            let players = players.clone();
            tokio::spawn(async move { players.reload(player_id).await });
        }

        Ok(Self {
            services: services.clone(),
            address: client.address,
            outbox: outbox.clone(),
            player_id,
            following: Following::Nothing,
            event: None,
            seek: None,
            is_hidden: false,
        })
    }

    pub(super) async fn rename(&mut self, typed: &str) -> Result<(), Refusal> {
        let player = self.services.players.rename(self.player_id, typed).await?;
        if let Following::Room(room) = &self.following {
            // If this fails, the room learns the name at the player's next visit.
            room.update_player(player.clone()).await.ok();
        }
        self.answer(ServerMessage::Player(player.view()))
    }

    /// Erases the player, answers, and closes all their sockets, this one included.
    pub(super) async fn erase(&mut self) {
        self.unfollow();
        let sockets = self.services.players.sign_out(self.player_id, None);
        match self.services.removal.erase(self.player_id).await {
            Ok(()) => self.outbox.send(&[ServerMessage::Erased {}]),
            Err(refusal) => self.outbox.refuse(refusal),
        }
        sockets.close();
    }
}

/// Whether the player belongs to any unfinished room or event.
async fn has_game(store: &Store, player: Option<PlayerId>) -> Result<bool, Refusal> {
    match player {
        Some(id) => Ok(store.is_in_room(id, None).await? || store.is_in_event(id, None).await?),
        None => Ok(false),
    }
}

/// Where invite links should point, if not to the address at which the page was opened.
fn invite_base(services: &Services, client: Client) -> Option<String> {
    match &services.settings.public_url {
        Some(url) => Some(url.to_string()),
        None if client.is_on_localhost => lan::url(services.listening),
        None => None,
    }
}
