//! Players: signing in with a token, names, and what a player can look up.

pub mod queries;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use dots_core::name;
use dots_core::player::{Player, PlayerId, check_name};
use dots_protocol::{Reason, Refusal};
use dots_text::refusal;

use crate::cluster::{Cluster, NodeMessage, Question};
use crate::limits::{Limits, Rate};
use crate::notify::{Connections, SignedOut};
use crate::service::ServiceClock;
use crate::store::{Account, Store, TokenHash, Write};

/// Who a client says that it is.
pub struct Hello {
    /// The secret that stands for a player. Without a known one, a new player is made.
    pub token: Option<String>,
    /// The name wanted, as typed.
    pub name: Option<String>,
    /// Whether the client is a program.
    pub bot: bool,
}

/// Signs players in and out, and keeps every node's copy of them up to date.
pub struct Players {
    pub store: Arc<Store>,
    pub cluster: Arc<Cluster>,
    pub clock: Arc<ServiceClock>,
    pub limits: Arc<Limits>,
    pub connections: Arc<Connections>,
    /// How long a player with no games is kept after their last visit.
    pub guest_lifetime: Duration,
}

impl Players {
    /// The account that a token belongs to. Using a player's next token revokes their old one.
    pub async fn authenticate(&self, token: &str) -> Result<Option<Account>, Refusal> {
        let token = TokenHash::of(token);
        let Some(account) = self.store.account(&token).await? else {
            return Ok(None);
        };
        if account.banned {
            return Err(banned());
        }
        if account.is_current_token(&token) {
            return Ok(Some(account));
        }
        if self.store.write(Write::PromoteToken(token)).await? {
            self.sign_out(account.player.id, None).close();
            return Ok(Some(account));
        }
        // Another socket was quicker, either with this token or with one that has revoked it.
        let account = self.store.account(&token).await?;
        Ok(account.filter(|account| account.is_current_token(&token)))
    }

    /// Resumes the player of `account`, or makes a new one. Returns their token too.
    pub async fn sign_in(
        &self,
        account: Option<Account>,
        hello: Hello,
        address: IpAddr,
    ) -> Result<(Player, String), Refusal> {
        let name = hello.name.as_deref().and_then(name::clean);
        if let (Some(account), Some(token)) = (account, hello.token) {
            return Ok((self.resume(account, name, hello.bot).await?, token));
        }

        self.limits.spend(Rate::NewPlayer, address)?;
        let player = Player {
            id: PlayerId(rand::random()),
            name: name.unwrap_or_else(|| name::generate(&mut rand::rng())),
            bot: hello.bot,
            rating: None,
        };
        let token = generate_token();
        let write = Write::NewPlayer(player.clone(), TokenHash::of(&token), self.clock.now());
        self.store.write(write).await?;
        Ok((player, token))
    }

    async fn resume(
        &self,
        account: Account,
        name: Option<String>,
        bot: bool,
    ) -> Result<Player, Refusal> {
        let mut player = account.player.clone();
        player.bot |= bot;
        if let Some(name) = name
            && !account.name_locked
        {
            player.name = name;
        }
        if player != account.player
            && self
                .store
                .write(Write::UpdatePlayer(player.clone()))
                .await?
        {
            self.publish_update(player.clone().unrated()).await;
        }

        // Noted only now and then, so that everyone coming back after a restart costs no writes.
        let now = self.clock.now();
        if account
            .seen_at
            .is_some_and(|seen_at| now.since(seen_at) > self.guest_lifetime / 100)
        {
            self.store
                .write(Write::LastSeen(player.id, Some(now)))
                .await
                .ok();
        }
        Ok(player.unrated())
    }

    /// A player who is signed in on this node, with their present name.
    pub fn signed_in(&self, id: PlayerId) -> Result<Player, Refusal> {
        self.connections.player(id).ok_or_else(no_player)
    }

    /// Changes a signed-in player's name, unless the operator has locked it.
    pub async fn rename(&self, id: PlayerId, typed: &str) -> Result<Player, Refusal> {
        let mut player = self.signed_in(id)?;
        player.name = check_name(typed)?;
        if !self
            .store
            .write(Write::UpdatePlayer(player.clone()))
            .await?
        {
            return Err(Reason::NotAllowed.because(refusal::name_set_by_operator()));
        }
        self.publish_update(player.clone()).await;
        Ok(player)
    }

    /// Gives the player's sockets, on every node, their new name or bot badge.
    pub async fn publish_update(&self, player: Player) {
        self.connections.update(player.clone());
        self.cluster.ask(Question::UpdatePlayer(player)).await;
    }

    /// Signs the player out on every node. Returns their sockets on this one, still open.
    pub fn sign_out(&self, player: PlayerId, why: Option<Refusal>) -> SignedOut {
        self.cluster.publish(&NodeMessage::SignOut {
            player,
            why: why.clone(),
        });
        self.connections.sign_out(player, why)
    }

    /// Reads a signed-in player's account again, in case this node has missed a change to it.
    pub async fn reload(&self, id: PlayerId) {
        let Some(token) = self.connections.token(id) else {
            return;
        };
        let Ok(account) = self.store.account(&token).await else {
            return;
        };
        if self.connections.token(id) != Some(token) {
            // A newer socket has brought another token meanwhile.
            return;
        }
        match account {
            None => self.connections.sign_out(id, None).close(),
            Some(account) if account.banned => {
                self.connections.sign_out(id, Some(banned())).close();
            }
            Some(account) => self.connections.refresh(account.player.unrated()),
        }
    }

    /// Issues a new token. The old one works until the new one is used, so an answer that is lost
    /// locks nobody out.
    pub async fn issue_next_token(&self, id: PlayerId) -> Result<String, Refusal> {
        let token = generate_token();
        let write = Write::IssueToken {
            player: id,
            current: self.connections.token(id).ok_or_else(no_player)?,
            next: TokenHash::of(&token),
        };
        if self.store.write(write).await? {
            Ok(token)
        } else {
            Err(no_player())
        }
    }
}

fn generate_token() -> String {
    hex::encode(rand::random::<[u8; 16]>())
}

/// The refusal for a token or an id that stands for nobody.
pub fn no_player() -> Refusal {
    Reason::NoPlayer.because(refusal::no_player())
}

/// The refusal for a player whom the operator has banned.
pub fn banned() -> Refusal {
    Reason::Banned.because(refusal::banned())
}
