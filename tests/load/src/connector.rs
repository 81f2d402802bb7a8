//! Opens WebSocket connections to the server.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpSocket;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};
use tokio_tungstenite::tungstenite::http::Uri;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The first source address on loopback. It avoids 127.0.0.1, which a server may trust as its
/// proxy.
const FIRST_SOURCE: Ipv4Addr = Ipv4Addr::new(127, 1, 0, 1);
const SOURCE_COUNT: u32 = 1 << 23;

/// A TCP stream, with or without TLS.
pub trait Transport: AsyncRead + AsyncWrite + Unpin {}
impl<T: AsyncRead + AsyncWrite + Unpin> Transport for T {}

/// An open WebSocket.
pub type Socket = WebSocketStream<Box<dyn Transport>>;

/// Connects to one server.
pub struct Connector {
    url: Uri,
    address: SocketAddr,
    tls: Option<(TlsConnector, ServerName<'static>)>,
}

impl Connector {
    /// Resolves the server's address. `page` may be the URL of the web page or of its socket.
    pub async fn new(page: &Uri) -> anyhow::Result<Self> {
        let (scheme, default_port) = match page.scheme_str() {
            Some("http" | "ws") => ("ws", 80),
            Some("https" | "wss") => ("wss", 443),
            _ => bail!("the URL must start with http:// or https://"),
        };
        let authority = page.authority().context("the URL names no host")?;
        let folder = page.path().trim_end_matches("/ws").trim_end_matches('/');
        let host = authority.host().trim_matches(['[', ']']);
        let port = authority.port_u16().unwrap_or(default_port);
        let addresses = tokio::net::lookup_host((host, port)).await?;
        // `false` sorts first, so this prefers IPv4.
        let address = addresses
            .min_by_key(SocketAddr::is_ipv6)
            .context("the host has no address")?;
        let tls = if scheme == "wss" {
            Some((tls_connector()?, host.to_owned().try_into()?))
        } else {
            None
        };
        let url = format!("{scheme}://{authority}{folder}/ws").parse()?;
        Ok(Self { url, address, tls })
    }

    /// Opens a socket. If the server is on loopback, each `source_index` gets its own source
    /// address.
    pub async fn connect(&self, source_index: u32, read_buffer: usize) -> anyhow::Result<Socket> {
        tokio::time::timeout(CONNECT_TIMEOUT, self.open(source_index, read_buffer))
            .await
            .context("no answer")?
    }

    async fn open(&self, source_index: u32, read_buffer: usize) -> anyhow::Result<Socket> {
        let tcp = if self.address.is_ipv4() {
            TcpSocket::new_v4()
        } else {
            TcpSocket::new_v6()
        }?;
        // Only Linux gives the whole of 127.0.0.0/8 to loopback.
        if cfg!(target_os = "linux") && self.address.is_ipv4() && self.address.ip().is_loopback() {
            let source = Ipv4Addr::from_bits(FIRST_SOURCE.to_bits() + source_index % SOURCE_COUNT);
            tcp.bind((source, 0).into())?;
        }
        tcp.set_nodelay(true)?;
        let tcp = tcp.connect(self.address).await?;
        let transport: Box<dyn Transport> = match &self.tls {
            Some((connector, name)) => Box::new(connector.connect(name.clone(), tcp).await?),
            None => Box::new(tcp),
        };
        let config = WebSocketConfig::default().read_buffer_size(read_buffer);
        let (socket, _) = client_async_with_config(&self.url, transport, Some(config)).await?;
        Ok(socket)
    }
}

/// Trusts the system's certificates, or those in `SSL_CERT_FILE`.
#[expect(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but builds in seconds"
)]
fn tls_connector() -> anyhow::Result<TlsConnector> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let config = ClientConfig::builder_with_provider(ring::default_provider().into())
        .with_safe_default_protocol_versions()?;
    Ok(Arc::new(config.with_root_certificates(roots).with_no_client_auth()).into())
}
