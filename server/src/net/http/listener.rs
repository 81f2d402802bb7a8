//! Accepting connections, and giving each a bounded time to make its requests.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::Request;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};
use tower::ServiceExt;

use crate::base::logs::log_allowed;
use crate::base::settings::Settings;
use crate::limits::{ConnectionPermit, Limits};

/// Connections that may wait to be accepted. After a restart, everyone connects at once.
const BACKLOG: u32 = 8192;
/// How long a new connection has to send the head of its first request.
const FIRST_REQUEST_TIMEOUT: Duration = Duration::from_secs(15);
/// A connection is dropped this long after its latest request, however slowly it reads or writes.
///
/// A proxy must be the one to close an idle connection, or it may send a request just as this end
/// closes. Most do so within two minutes.
const KEEP_ALIVE: Duration = Duration::from_secs(125);
/// The same for a trusted proxy. Some cloud load balancers keep idle connections for ten minutes.
const PROXY_KEEP_ALIVE: Duration = Duration::from_secs(620);
const MAX_HEAD: usize = 32 * 1024;
/// Accepting fails when the process is out of files; trying again at once would only spin.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// A burst of new connections lets other tasks run after this many.
const ACCEPTS_BEFORE_YIELD: u32 = 16;
/// With this many on their way in, the rest are let in more slowly: waiting in the backlog costs no
/// memory here.
const ACCEPT_SLOWDOWN_AT: usize = 1024;
const SLOWDOWN_PAUSE: Duration = Duration::from_millis(1);

/// Opens a port.
pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() {
        TcpSocket::new_v4()?
    } else {
        TcpSocket::new_v6()?
    };
    // On Unix this lets a restart take the port at once; on Windows it would let two servers share
    // it.
    socket.set_reuseaddr(cfg!(unix))?;
    // Every connection inherits this. Without it, Linux holds megabytes for each one that stops
    // reading.
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(&socket).set_tcp_notsent_lowat(16 * 1024)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Serves the router for ever. Each request carries its [`ConnectionPermit`].
pub async fn listen(
    listener: TcpListener,
    router: Router,
    limits: &Arc<Limits>,
    settings: &Settings,
) {
    loop {
        for _ in 0..ACCEPTS_BEFORE_YIELD {
            let (stream, peer) = match listener.accept().await {
                Ok((stream, peer)) => (stream, peer.ip().to_canonical()),
                Err(error) => {
                    if log_allowed("accept") {
                        tracing::warn!(%error, "cannot accept a connection");
                    }
                    sleep(ACCEPT_PAUSE).await;
                    continue;
                }
            };
            let is_trusted_proxy = settings.trusts(peer);
            match limits.admit_connection(peer, is_trusted_proxy) {
                Ok(permit) => {
                    let keep_alive = if is_trusted_proxy {
                        PROXY_KEEP_ALIVE
                    } else {
                        KEEP_ALIVE
                    };
                    tokio::spawn(serve(stream, Arc::new(permit), router.clone(), keep_alive));
                }
                Err(refusal) => {
                    turn_away(stream, &refusal.message).ok();
                }
            }
        }
        if limits.pending_connection_count() > ACCEPT_SLOWDOWN_AT {
            sleep(SLOWDOWN_PAUSE).await;
        } else {
            tokio::task::yield_now().await;
        }
    }
}

fn turn_away(stream: TcpStream, why: &str) -> io::Result<()> {
    stream
        .into_std()?
        .write_all(format!("HTTP/1.0 429 Too Many Requests\r\n\r\n{why}\n").as_bytes())
}

async fn serve(
    stream: TcpStream,
    permit: Arc<ConnectionPermit>,
    router: Router,
    keep_alive: Duration,
) {
    stream.set_nodelay(true).ok();
    let requested = Notify::new();
    let service = service_fn(|mut request: Request<_>| {
        requested.notify_one();
        request.extensions_mut().insert(permit.clone());
        router.clone().oneshot(request)
    });
    let connection = async {
        // Until it sends something, a connection needs none of hyper's buffers.
        let Ok(()) = stream.readable().await else {
            return;
        };
        let mut http = http1::Builder::new();
        http.header_read_timeout(None).max_buf_size(MAX_HEAD);
        Box::pin(
            http.serve_connection(TokioIo::new(stream), service)
                .with_upgrades(),
        )
        .await
        .ok();
    };
    let bounded = async {
        tokio::select! {
            () = connection => {}
            () = until_idle(&requested, keep_alive) => {}
        }
    };
    permit.run_until_evicted(bounded).await;
}

/// Resolves when the next request is overdue.
async fn until_idle(requested: &Notify, keep_alive: Duration) {
    let mut limit = FIRST_REQUEST_TIMEOUT;
    while timeout(limit, requested.notified()).await.is_ok() {
        limit = keep_alive;
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::Instant;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn only_a_connection_that_has_made_a_request_is_kept_alive() {
        let (requested, start) = (Notify::new(), Instant::now());
        until_idle(&requested, KEEP_ALIVE).await;
        assert_eq!(start.elapsed(), FIRST_REQUEST_TIMEOUT);
        requested.notify_one();
        until_idle(&requested, KEEP_ALIVE).await;
        assert_eq!(start.elapsed(), FIRST_REQUEST_TIMEOUT + KEEP_ALIVE);
    }
}
