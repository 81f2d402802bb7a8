//! The connection to NATS, which carries messages between nodes. It may drop or reorder any.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use async_nats::connection::State;
use async_nats::{Client, ConnectErrorKind, ConnectOptions, Event, ServerAddr};
use dots_protocol::RoomCode;
use futures::stream::BoxStream;
use futures::{FutureExt, StreamExt};
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::base::logs::log_allowed;

/// Two missed pings end the connection. The default would take minutes to notice a dead server.
const PING_EVERY: Duration = Duration::from_secs(1);
const RECONNECT_EVERY: Duration = Duration::from_millis(250);
const MAX_UNSENT_MESSAGES: usize = 65_536;

/// Names one run of one node. An older node has a lower id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(u64);

impl NodeId {
    /// The time in milliseconds, followed by random bits for nodes that start together.
    pub(super) fn generate() -> Self {
        const RANDOM_BITS: u32 = 20;
        let now = SystemTime::now().duration_since(UNIX_EPOCH);
        let millis = now.unwrap_or_default().as_millis() as u64;
        Self(millis << RANDOM_BITS | rand::random_range(..1u64 << RANDOM_BITS))
    }
}

/// Messages from other nodes, each with its sender.
pub type Inbox<Message> = BoxStream<'static, (NodeId, Message)>;

/// Who a message is for.
pub(super) enum Subject {
    AllNodes,
    Node(NodeId),
    Room(RoomCode),
}

pub(super) struct Bus {
    client: Client,
    /// Keeps this service's subjects apart from those of any other on the same NATS.
    prefix: String,
    sender: NodeId,
}

impl Bus {
    /// If NATS cannot be reached, the bus is disconnected until it can. Being refused by NATS is
    /// an error. The first URL's credentials are used for all.
    pub async fn connect(urls: &[Url], service: &str, sender: NodeId) -> anyhow::Result<Self> {
        let servers = urls.iter().cloned().map(ServerAddr::from_url);
        let servers = servers.collect::<Result<Vec<_>, _>>()?;
        let client = match options(&urls[0]).connect(&servers).await {
            Err(error) if is_unreachable(error.kind()) => {
                tracing::warn!(%error, "cannot reach NATS; this node is not ready until it can");
                let options = options(&urls[0]).retry_on_initial_connect();
                options.connect(&servers).await?
            }
            outcome => outcome?,
        };
        Ok(Self {
            client,
            prefix: format!("dots.{service}"),
            sender,
        })
    }

    pub fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// Never waits. A message that cannot leave now is dropped, as it would be out of date later.
    pub fn publish(&self, subject: Subject, message: &impl Serialize) {
        if self.is_connected() {
            let payload = dots_protocol::pack(&(self.sender, message));
            let publish = self.client.publish(self.name_of(subject), payload.into());
            tokio::task::unconstrained(publish).now_or_never();
        }
    }

    /// Passes over messages that it cannot read, which a later release may have sent.
    pub async fn subscribe<Message: DeserializeOwned + Send + 'static>(
        &self,
        subject: Subject,
    ) -> anyhow::Result<Inbox<Message>> {
        let messages = self.client.subscribe(self.name_of(subject)).await?;
        let decoded = messages
            .filter_map(|message| std::future::ready(rmp_serde::from_slice(&message.payload).ok()));
        Ok(decoded.boxed())
    }

    /// Waits, briefly, until all that has been published has left.
    pub async fn flush(&self) {
        tokio::time::timeout(PING_EVERY, self.client.flush())
            .await
            .ok();
    }

    fn name_of(&self, subject: Subject) -> String {
        let prefix = &self.prefix;
        match subject {
            Subject::AllNodes => format!("{prefix}.all"),
            Subject::Node(NodeId(node)) => format!("{prefix}.node.{node:x}"),
            Subject::Room(code) => format!("{prefix}.room.{code}"),
        }
    }
}

fn is_unreachable(kind: ConnectErrorKind) -> bool {
    use ConnectErrorKind::{Dns, Io, TimedOut};
    matches!(kind, Io | TimedOut | Dns)
}

fn options(url: &Url) -> ConnectOptions {
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let options = match (url.username(), url.password()) {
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
    let reconnect_delay = |attempt| match attempt {
        0 | 1 => Duration::ZERO,
        _ => RECONNECT_EVERY,
    };
    options
        .name("dots-and-boxes")
        .no_echo()
        .client_capacity(MAX_UNSENT_MESSAGES)
        .event_callback(log)
        .ping_interval(PING_EVERY)
        .reconnect_delay_callback(reconnect_delay)
}
