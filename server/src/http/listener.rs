//! Accepting connections, and giving each a bounded time to make its requests.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::Request;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::{sleep, timeout};
use tower::ServiceExt;

use crate::App;
use crate::limits::Arrival;
use crate::logs::seldom;

/// Connections that may wait to be accepted. After a restart, everyone calls at once.
const BACKLOG: u32 = 8192;
/// How long a request's head may take to arrive, and a connection may idle between requests.
const HEADER_TIMEOUT: Duration = Duration::from_secs(15);
/// After this a connection is asked to close, and after as long again it is dropped, however slowly it reads.
const KEEP_ALIVE: Duration = Duration::from_secs(60);
const MAX_HEAD: usize = 32 * 1024;
/// Accepting fails when the process is out of files; trying again at once would only spin.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// A burst of new connections lets the games have a turn after this many.
const ACCEPTS_PER_TURN: u32 = 16;
/// With this many on their way in, the rest are let in more slowly: waiting in the backlog costs no memory here.
const THRONG: usize = 1024;
const THRONG_PAUSE: Duration = Duration::from_millis(1);

pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    // On Unix this lets a restart take the port at once; on Windows it would let two servers share it.
    socket.set_reuseaddr(cfg!(unix))?;
    // Every connection inherits this. Without it, Linux holds megabytes for each one that stops reading.
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(&socket).set_tcp_notsent_lowat(16 * 1024)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Each request carries its connection's [`Arrival`].
pub async fn listen(app: &Arc<App>, listener: TcpListener, router: Router) {
    loop {
        for _ in 0..ACCEPTS_PER_TURN {
            match listener.accept().await {
                Ok((stream, peer)) => match Arrival::request(app, peer.ip().to_canonical()) {
                    Ok(arrival) => drop(tokio::spawn(serve(stream, Arc::new(arrival), router.clone()))),
                    Err(refusal) => turn_away(stream, &refusal.message).unwrap_or_default(),
                },
                Err(error) => {
                    if seldom("accept") {
                        tracing::warn!(%error, "cannot accept a connection");
                    }
                    sleep(ACCEPT_PAUSE).await;
                }
            }
        }
        if Arrival::count(app) > THRONG { sleep(THRONG_PAUSE).await } else { tokio::task::yield_now().await }
    }
}

fn turn_away(stream: TcpStream, why: &str) -> io::Result<()> {
    stream.into_std()?.write_all(format!("HTTP/1.0 429 Too Many Requests\r\n\r\n{why}\n").as_bytes())
}

async fn serve(stream: TcpStream, arrival: Arc<Arrival>, router: Router) {
    stream.set_nodelay(true).ok();
    let service = service_fn(|mut request: Request<_>| {
        request.extensions_mut().insert(arrival.clone());
        router.clone().oneshot(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT).max_buf_size(MAX_HEAD);
    let bounded = async {
        // Until it speaks, a connection needs none of hyper's buffers.
        let Ok(Ok(())) = timeout(HEADER_TIMEOUT, stream.readable()).await else { return };
        let mut connection = Box::pin(http.serve_connection(TokioIo::new(stream), service).with_upgrades());
        if timeout(KEEP_ALIVE, connection.as_mut()).await.is_err() {
            connection.as_mut().graceful_shutdown();
            timeout(KEEP_ALIVE, connection).await.ok();
        }
    };
    arrival.unless_evicted(bounded).await;
}
