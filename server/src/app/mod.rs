//! Wiring: builds each layer from those below it, runs their tasks, and stops them.

mod banner;
mod node_messages;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail};
use metrics_exporter_prometheus::PrometheusHandle;
use tokio::net::TcpListener;
use tokio::time::{Instant, sleep, timeout};

use crate::base::settings::Settings;
use crate::base::{Registry, metrics};
use crate::cluster::{Cluster, Inbox, NodeMessage};
use crate::events::Events;
use crate::limits::Limits;
use crate::lobby::{Lobby, Matchmaker, RoomJobs};
use crate::net::{Services, http};
use crate::notify::{Connections, Notice};
use crate::ops::{admin, outage, sweeper};
use crate::players::Players;
use crate::removal::Removal;
use crate::rooms::Rooms;
use crate::service::{Health, ServiceClock};
use crate::store::{self, Store, Write};

/// When the server stops, how long sockets get to finish what they are doing.
const DRAIN_TIMEOUT: Duration = Duration::from_millis(200);
/// And how long the disk then gets for each of its last two jobs.
const DISK_TIMEOUT: Duration = Duration::from_secs(2);

/// A server that has its database and its ports, and is ready to run.
pub struct Server {
    services: Arc<Services>,
    inbox: Inbox<NodeMessage>,
    room_jobs: RoomJobs,
    listener: TcpListener,
    admin: Option<(TcpListener, PrometheusHandle)>,
}

impl Server {
    /// Opens the database and the ports.
    pub async fn bind(settings: Settings) -> anyhow::Result<Self> {
        // Every socket is a file, and the usual soft limit is only 1,024.
        let max_files = rlimit::increase_nofile_limit(u64::MAX)?
            .try_into()
            .unwrap_or(usize::MAX);
        let (store, cluster, inbox) = connect(&settings).await?;
        let (store, cluster) = (Arc::new(store), Arc::new(cluster));
        let listener = bind(settings.listen, "DOTS_LISTEN")?;
        let admin = match settings.admin_listen {
            Some(address) => Some((bind(address, "DOTS_ADMIN_LISTEN")?, metrics::start()?)),
            None => None,
        };

        let (service_time, notice_text) = store.time_and_notice().await?;
        let clock = Arc::new(ServiceClock::resume(service_time));
        clock.join(&store, &cluster).await?;
        let health = Arc::new(Health::new(store.clone(), cluster.clone(), clock.clone()));
        let limits = Arc::new(Limits::new(&settings.limits, max_files));
        let connections = Arc::new(Connections::default());
        let notice = Arc::new(Notice::new(connections.clone(), notice_text));
        let players = Arc::new(Players {
            store: store.clone(),
            cluster: cluster.clone(),
            clock: clock.clone(),
            limits: limits.clone(),
            connections: connections.clone(),
            guest_lifetime: settings.guest_lifetime,
        });
        let (matchmaker, room_jobs) = Matchmaker::new(cluster.clone());
        let matchmaker = Arc::new(matchmaker);
        let cancel_seek = {
            let matchmaker = matchmaker.clone();
            move |player| matchmaker.cancel_seek_of(player)
        };
        let rooms = Arc::new(Rooms::new(
            store.clone(),
            cluster.clone(),
            clock.clone(),
            health.clone(),
            settings.timeouts(),
            cancel_seek,
        ));
        let lobby = Arc::new(Lobby::new(
            cluster.clone(),
            clock.clone(),
            limits.clone(),
            rooms.clone(),
            matchmaker.clone(),
        ));
        let events = Arc::new(Events {
            store: store.clone(),
            cluster: cluster.clone(),
            clock: clock.clone(),
            health: health.clone(),
            limits: limits.clone(),
            rooms: rooms.clone(),
            matchmaker: matchmaker.clone(),
            lifetime: settings.room_lifetime,
            in_memory: Registry::new(),
        });
        let removal = Arc::new(Removal {
            store: store.clone(),
            players: players.clone(),
            rooms: rooms.clone(),
            matchmaker: matchmaker.clone(),
            events: events.clone(),
        });

        let services = Arc::new(Services {
            settings,
            listening: listener.local_addr()?,
            store,
            cluster,
            clock,
            health,
            limits,
            connections,
            notice,
            players,
            rooms,
            lobby,
            matchmaker,
            events,
            removal,
        });
        Ok(Self {
            services,
            inbox,
            room_jobs,
            listener,
            admin,
        })
    }

    /// Where to play, as text for a terminal.
    pub fn banner(&self) -> String {
        banner::text(&self.services.settings, self.services.listening)
    }

    /// Serves until `stop` is ready, and then stops cleanly.
    pub async fn run(self, stop: impl Future<Output = ()>) {
        let Self {
            services,
            inbox,
            room_jobs,
            listener,
            admin,
        } = self;
        let Services {
            store,
            cluster,
            clock,
            limits,
            rooms,
            matchmaker,
            events,
            ..
        } = &*services;
        if let Some(Ok(address)) = admin.as_ref().map(|(listener, _)| listener.local_addr()) {
            tracing::info!(%address, "admin listener open");
        }
        let version = env!("CARGO_PKG_VERSION");
        tracing::info!(version, most_sockets = limits.socket_capacity(), "started");
        tracing::info!(address = %services.listening, "listening");

        // A task of its own, since sockets that close during the shutdown still give it jobs.
        tokio::spawn(room_jobs.run(
            matchmaker.clone(),
            rooms.clone(),
            store.clone(),
            clock.clone(),
        ));
        let serve_admin = async {
            if let Some((listener, recorder)) = admin {
                admin::serve(&services, listener, recorder).await;
            }
        };
        let tasks = async {
            tokio::join!(
                http::listen(listener, http::site(&services), limits, &services.settings),
                serve_admin,
                node_messages::run(&services, inbox),
                outage::watch(&services),
                clock.run(store, cluster, || rooms.count() + events.count() > 0),
                sweeper::run(&services),
                services.lobby.run(),
                matchmaker.run(),
            )
        };
        tokio::select! {
            _ = tasks => {}
            () = stop => {}
        }
        shut_down(&services).await;
    }
}

fn bind(address: SocketAddr, setting: &str) -> anyhow::Result<TcpListener> {
    http::bind(address)
        .with_context(|| format!("cannot listen on {address} ({setting} picks another address)"))
}

/// Opens SQLite for a server on its own, or PostgreSQL and NATS for one node of several.
async fn connect(settings: &Settings) -> anyhow::Result<(Store, Cluster, Inbox<NodeMessage>)> {
    let (store, (cluster, inbox)) = match (&settings.database_url, settings.nats_url.is_empty()) {
        (None, true) => {
            let folder = &settings.data_dir;
            let unusable = || format!("cannot use the data folder {}", folder.display());
            (
                Store::open_sqlite(folder).await.with_context(unusable)?,
                Cluster::single(),
            )
        }
        (Some(database), false) => {
            let store = Store::open_postgres(database)
                .await
                .context("cannot use database_url")?;
            let joined = Cluster::join(&settings.nats_url, &store.cluster_name().await?).await;
            (store, joined.context("cannot use nats_url")?)
        }
        _ => bail!("bad settings: database_url and nats_url must be set together"),
    };
    Ok((store, cluster, inbox))
}

/// Nothing is lost without this. It tells clients at once to reconnect, and leaves SQLite's
/// database in one file.
async fn shut_down(services: &Services) {
    let Services {
        settings,
        store,
        cluster,
        limits,
        ..
    } = services;
    tracing::info!(sockets = limits.socket_count(), "stopping");
    services.health.stop();
    let stopped_at = services.clock.now();
    limits.evict_pending_connections();
    services.connections.close_all();
    let give_up_at = Instant::now() + DRAIN_TIMEOUT;
    while limits.socket_count() > 0 && Instant::now() < give_up_at {
        sleep(DRAIN_TIMEOUT / 20).await;
    }

    if cluster.is_shared() {
        cluster.leave().await;
    } else {
        timeout(DISK_TIMEOUT, store.write(Write::ServiceTime(stopped_at)))
            .await
            .ok();
        timeout(DISK_TIMEOUT, store::checkpoint(&settings.data_dir))
            .await
            .ok();
    }
    tracing::info!("stopped");
}
