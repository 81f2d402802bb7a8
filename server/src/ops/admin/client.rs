//! The HTTP client with which the `admin` and `health` commands contact the running server.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::body::{Body, to_bytes};
use axum::http::{Request, header, request};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;

use super::Command;
use crate::base::settings::Settings;

/// The same as in the Debian package's settings, so that `admin` works there without `--config`.
const DEFAULT_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 8081);
const ANSWER_TIMEOUT: Duration = Duration::from_secs(60);

/// Sends a command to the running server. Returns its answer, as text for a terminal.
pub async fn send(settings: &Settings, command: &Command) -> Result<String> {
    let address = settings.admin_listen.unwrap_or(DEFAULT_ADDRESS);
    let no_answer = || {
        format!(
            "no admin listener answers at {address}: is the server running, with admin_listen set?"
        )
    };
    let body = serde_json::to_vec(command)?;
    let (succeeded, answer) = fetch(address, Request::post("/orders"), body)
        .await
        .with_context(no_answer)?;
    ensure!(succeeded, answer);
    Ok(answer)
}

/// Succeeds if the server answers `/readyz` with 200.
pub async fn check_health(settings: &Settings) -> Result<String> {
    let no_answer = || format!("no server answers at {}", settings.listen);
    let (ready, answer) = fetch(settings.listen, Request::get("/readyz"), Vec::new())
        .await
        .with_context(no_answer)?;
    ensure!(ready, answer);
    Ok(answer)
}

/// Sends one HTTP request. Returns whether the status is a success, and the body.
async fn fetch(
    mut address: SocketAddr,
    request: request::Builder,
    body: Vec<u8>,
) -> Result<(bool, String)> {
    // A server that listens on every address is reached through loopback.
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            Ipv6Addr::LOCALHOST.into()
        });
    }
    let exchange = async {
        let stream = TokioIo::new(TcpStream::connect(address).await?);
        let (mut sender, connection) = hyper::client::conn::http1::handshake(stream).await?;
        tokio::spawn(connection);
        let request = request
            .header(header::HOST, address.to_string())
            .body(Body::from(body))?;
        let response = sender.send_request(request).await?;
        let success = response.status().is_success();
        let text = to_bytes(Body::new(response.into_body()), usize::MAX).await?;
        Ok((success, str::from_utf8(&text)?.trim_end().into()))
    };
    tokio::time::timeout(ANSWER_TIMEOUT, exchange).await?
}
