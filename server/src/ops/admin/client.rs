//! The command line's end of the listeners.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::body::{Body, to_bytes};
use axum::http::{Request, header, request};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;

use super::Command;
use crate::base::settings::Settings;

/// As in the packaged settings, so that a packaged server can be given orders without naming its
/// file.
const USUAL_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 8081);
const ANSWER_TIMEOUT: Duration = Duration::from_secs(60);

/// Sends a command to the running server. Returns its answer, as text for a terminal.
pub async fn send(settings: &Settings, command: &Command) -> Result<String> {
    let address = settings.admin_listen.unwrap_or(USUAL_ADDRESS);
    let no_answer = || {
        format!(
            "no admin listener answers at {address}: is the server running, with admin_listen set?"
        )
    };
    let (is_done, answer) = ask(
        address,
        Request::post("/orders"),
        serde_json::to_vec(command)?,
    )
    .await
    .with_context(no_answer)?;
    ensure!(is_done, answer);
    Ok(answer)
}

/// Succeeds if the server answers `/readyz` with 200.
pub async fn check_health(settings: &Settings) -> Result<String> {
    let no_answer = || format!("no server answers at {}", settings.listen);
    let (ready, answer) = ask(settings.listen, Request::get("/readyz"), Vec::new())
        .await
        .with_context(no_answer)?;
    ensure!(ready, answer);
    Ok(answer)
}

/// Returns whether the answer is a success, and its text.
async fn ask(
    mut listener: SocketAddr,
    request: request::Builder,
    body: Vec<u8>,
) -> Result<(bool, String)> {
    if listener.ip().is_unspecified() {
        listener.set_ip(if listener.is_ipv4() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            Ipv6Addr::LOCALHOST.into()
        });
    }
    let exchange = async {
        let stream = TokioIo::new(TcpStream::connect(listener).await?);
        let (mut sender, connection) = hyper::client::conn::http1::handshake(stream).await?;
        tokio::spawn(connection);
        let response = sender
            .send_request(
                request
                    .header(header::HOST, listener.to_string())
                    .body(Body::from(body))?,
            )
            .await?;
        let success = response.status().is_success();
        let text = to_bytes(Body::new(response.into_body()), usize::MAX).await?;
        Ok((success, str::from_utf8(&text)?.trim_end().into()))
    };
    tokio::time::timeout(ANSWER_TIMEOUT, exchange).await?
}
