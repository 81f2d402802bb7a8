//! Core NATS, between the nodes of one service. It may drop or reorder anything.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use async_nats::connection::State;
use async_nats::{Client, ConnectErrorKind, ConnectOptions, Event, ServerAddr};
use dots_protocol::RoomCode;
use futures::{FutureExt, Stream, StreamExt};
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::base::logs::log_allowed;

/// Two missed pings end the connection. The default would take minutes to notice a dead server.
const PING_EVERY: Duration = Duration::from_secs(1);
const RECONNECT_EVERY: Duration = Duration::from_millis(250);
const MOST_UNSENT: usize = 65_536;

/// An older node has a lower id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(u64);

pub struct Bus {
    client: Client,
    prefix: String,
    pub node: NodeId,
}

impl Bus {
    /// `service` keeps this cluster's subjects apart from any other's. The first URL's credentials
    /// serve for all.
    ///
    /// If NATS cannot be reached, the bus is down until it can. Being refused by NATS is an error.
    pub async fn connect(urls: &[Url], service: &str) -> anyhow::Result<Self> {
        let servers = urls
            .iter()
            .map(|url| ServerAddr::from_url(url.clone()))
            .collect::<Result<Vec<_>, _>>()?;
        let is_unreachable = |kind| {
            matches!(
                kind,
                ConnectErrorKind::Io | ConnectErrorKind::TimedOut | ConnectErrorKind::Dns
            )
        };
        let client = match Self::options(urls).connect(&servers).await {
            Err(error) if is_unreachable(error.kind()) => {
                tracing::warn!(%error, "cannot reach NATS; this node is not ready until it can");
                Self::options(urls)
                    .retry_on_initial_connect()
                    .connect(&servers)
                    .await?
            }
            outcome => outcome?,
        };
        let born = SystemTime::now().duration_since(UNIX_EPOCH)?.as_millis() as u64;
        let node = NodeId(born << 20 | rand::random_range(..1u64 << 20));
        Ok(Self {
            client,
            prefix: format!("dots.{service}"),
            node,
        })
    }

    fn options(urls: &[Url]) -> ConnectOptions {
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let options = match (urls[0].username(), urls[0].password()) {
            ("", _) => ConnectOptions::new(),
            (token, None) => ConnectOptions::with_token(decode(token)),
            (user, Some(password)) => {
                ConnectOptions::with_user_and_password(decode(user), decode(password))
            }
        };
        let log = async |event: Event| {
            if log_allowed("nats") {
                tracing::info!(%event, "NATS");
            }
        };
        let options = options
            .name("dots-and-boxes")
            .no_echo()
            .client_capacity(MOST_UNSENT)
            .event_callback(log);
        options
            .ping_interval(PING_EVERY)
            .reconnect_delay_callback(|failures| RECONNECT_EVERY * (failures > 1).into())
    }

    pub fn is_up(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    pub fn tell_room(&self, code: RoomCode, word: &impl Serialize) {
        self.tell(format!("{}.room.{code}", self.prefix), word);
    }

    /// Without a node, tells all the others.
    pub fn tell_node(&self, node: Option<NodeId>, word: &impl Serialize) {
        self.tell(self.node_subject(node), word);
    }

    fn node_subject(&self, node: Option<NodeId>) -> String {
        node.map_or_else(
            || format!("{}.all", self.prefix),
            |NodeId(node)| format!("{}.node.{node:x}", self.prefix),
        )
    }

    /// Never waits. What cannot leave now is dropped, since it would be out of date when it could.
    fn tell(&self, subject: String, word: &impl Serialize) {
        if self.is_up() {
            let payload = dots_protocol::pack(&(self.node, word));
            tokio::task::unconstrained(self.client.publish(subject, payload.into())).now_or_never();
        }
    }

    /// Waits, briefly, until all that has been told has left.
    pub async fn flush(&self) {
        tokio::time::timeout(PING_EVERY, self.client.flush())
            .await
            .ok();
    }

    pub async fn hear_room<T: DeserializeOwned>(
        &self,
        code: RoomCode,
    ) -> anyhow::Result<impl Stream<Item = (NodeId, T)> + use<T>> {
        self.hear(format!("{}.room.{code}", self.prefix)).await
    }

    pub async fn hear_nodes<T: DeserializeOwned>(
        &self,
        node: Option<NodeId>,
    ) -> anyhow::Result<impl Stream<Item = (NodeId, T)> + use<T>> {
        self.hear(self.node_subject(node)).await
    }

    /// Passes over what it cannot read, which a later release may have sent.
    async fn hear<T: DeserializeOwned>(
        &self,
        subject: String,
    ) -> anyhow::Result<impl Stream<Item = (NodeId, T)> + use<T>> {
        let messages = self.client.subscribe(subject).await?;
        Ok(messages
            .filter_map(|message| std::future::ready(rmp_serde::from_slice(&message.payload).ok())))
    }
}
