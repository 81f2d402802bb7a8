//! HTTP and WebSockets: bytes come in, and calls to the layers below go out.

pub mod http;
pub mod lan;
mod socket;

use std::net::SocketAddr;
use std::sync::Arc;

#[cfg(feature = "fuzzing")]
pub use socket::decode;

use crate::base::settings::Settings;
use crate::cluster::Cluster;
use crate::events::Events;
use crate::limits::Limits;
use crate::lobby::{Lobby, Matchmaker};
use crate::notify::{Connections, Notice};
use crate::players::Players;
use crate::removal::Removal;
use crate::rooms::Rooms;
use crate::service::{Health, ServiceClock};
use crate::store::Store;

/// What requests and the operator can reach. The layers below never see this: each is handed only
/// the parts that it uses.
pub struct Services {
    pub settings: Settings,
    /// The address really bound, which differs from the setting when that asks for port 0.
    pub listening: SocketAddr,
    pub store: Arc<Store>,
    pub cluster: Arc<Cluster>,
    pub clock: Arc<ServiceClock>,
    pub health: Arc<Health>,
    pub limits: Arc<Limits>,
    pub connections: Arc<Connections>,
    pub notice: Arc<Notice>,
    pub players: Arc<Players>,
    pub rooms: Arc<Rooms>,
    pub lobby: Arc<Lobby>,
    pub matchmaker: Arc<Matchmaker>,
    pub events: Arc<Events>,
    pub removal: Arc<Removal>,
}
