//! Whose request this is.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::request::Parts;
use ipnet::IpNet;

use crate::App;

pub const FORWARDED_FOR: &str = "x-forwarded-for";

/// The other end of the TCP connection.
#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

/// The peer or, if that is a trusted proxy, whoever it speaks for.
pub struct ClientAddress(pub IpAddr);

impl FromRequestParts<Arc<App>> for ClientAddress {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, app: &Arc<App>) -> Result<Self, Infallible> {
        let Peer(peer) = *request.extensions.get().expect("set for every request");
        Ok(Self(client_address(peer, &request.headers, &app.settings.trusted_proxies)))
    }
}

/// Reads from the right, since all to the left of the last trusted proxy is the client's own claim.
fn client_address(peer: IpAddr, headers: &HeaderMap, trusted: &[IpNet]) -> IpAddr {
    let headers = headers.get_all(FORWARDED_FOR).iter().rev();
    let hops = headers.flat_map(|header| header.as_bytes().rsplit(|&byte| byte == b','));
    let mut hops = hops.map_while(|hop| str::from_utf8(hop).ok()?.trim().parse::<IpAddr>().ok());
    let mut client = peer;
    while trusted.iter().any(|proxies| proxies.contains(&client))
        && let Some(hop) = hops.next()
    {
        client = hop.to_canonical();
    }
    client
}

#[cfg(test)]
mod tests {
    use super::*;

    fn client(peer: &str, forwarded: &[&str]) -> String {
        let headers = forwarded.iter().map(|value| (FORWARDED_FOR.parse().unwrap(), value.parse().unwrap())).collect();
        client_address(peer.parse().unwrap(), &headers, &["10.0.0.0/8".parse().unwrap()]).to_string()
    }

    #[test]
    fn only_trusted_proxies_are_believed() {
        assert_eq!(client("192.0.2.1", &["192.0.2.9"]), "192.0.2.1");
        assert_eq!(client("10.0.0.1", &["192.0.2.9, 192.0.2.2", "10.0.0.2"]), "192.0.2.2");
        assert_eq!(client("10.0.0.1", &["junk, 192.0.2.2"]), "192.0.2.2");
        assert_eq!(client("10.0.0.1", &["192.0.2.9, unknown"]), "10.0.0.1");
        assert_eq!(client("10.0.0.1", &[]), "10.0.0.1");
    }
}
