//! Opens sockets to the server.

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

const PATIENCE: Duration = Duration::from_secs(10);
/// Clear of 127.0.0.1, which a server may trust as its proxy.
const FIRST_SOURCE: Ipv4Addr = Ipv4Addr::new(127, 1, 0, 1);
const SOURCES: u32 = 1 << 23;

pub trait Transport: AsyncRead + AsyncWrite + Unpin {}
impl<T: AsyncRead + AsyncWrite + Unpin> Transport for T {}

pub type Socket = WebSocketStream<Box<dyn Transport>>;

pub struct Dialler {
    url: Uri,
    address: SocketAddr,
    tls: Option<(TlsConnector, ServerName<'static>)>,
}

impl Dialler {
    /// Takes the address of the page, or of the socket itself.
    pub async fn new(page: &Uri) -> anyhow::Result<Self> {
        let (scheme, usual_port) = match page.scheme_str() {
            Some("http" | "ws") => ("ws", 80),
            Some("https" | "wss") => ("wss", 443),
            _ => bail!("the URL must start with http:// or https://"),
        };
        let authority = page.authority().context("the URL names no host")?;
        let folder = page.path().trim_end_matches("/ws").trim_end_matches('/');
        let host = authority.host().trim_matches(['[', ']']);
        let addresses =
            tokio::net::lookup_host((host, authority.port_u16().unwrap_or(usual_port))).await?;
        Ok(Self {
            url: format!("{scheme}://{authority}{folder}/ws").parse()?,
            address: addresses
                .min_by_key(SocketAddr::is_ipv6)
                .context("the host has no address")?,
            tls: if scheme == "wss" {
                Some((tls_connector()?, host.to_owned().try_into()?))
            } else {
                None
            },
        })
    }

    /// On loopback, each `network` has a source address of its own.
    pub async fn dial(&self, network: u32, read_buffer: usize) -> anyhow::Result<Socket> {
        tokio::time::timeout(PATIENCE, self.open(network, read_buffer))
            .await
            .context("no answer")?
    }

    async fn open(&self, network: u32, read_buffer: usize) -> anyhow::Result<Socket> {
        let tcp = if self.address.is_ipv4() {
            TcpSocket::new_v4()
        } else {
            TcpSocket::new_v6()
        }?;
        // Only Linux gives the whole of 127.0.0.0/8 to loopback.
        if cfg!(target_os = "linux") && self.address.is_ipv4() && self.address.ip().is_loopback() {
            tcp.bind(
                (
                    Ipv4Addr::from_bits(FIRST_SOURCE.to_bits() + network % SOURCES),
                    0,
                )
                    .into(),
            )?;
        }
        tcp.set_nodelay(true)?;
        let tcp = tcp.connect(self.address).await?;
        let transport: Box<dyn Transport> = match &self.tls {
            Some((connector, name)) => Box::new(connector.connect(name.clone(), tcp).await?),
            None => Box::new(tcp),
        };
        let config = WebSocketConfig::default().read_buffer_size(read_buffer);
        Ok(client_async_with_config(&self.url, transport, Some(config))
            .await?
            .0)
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
