//! What a request's headers say, as far as they can be believed.

use std::net::{IpAddr, SocketAddr};

use axum::http::HeaderMap;
use axum::http::header::{ACCEPT_ENCODING, HOST, ORIGIN};
use url::Url;

pub const FORWARDED_FOR: &str = "x-forwarded-for";

/// The peer or, if that is a trusted proxy, whoever it speaks for.
/// Reads from the right, since all to the left of the last trusted proxy is the client's own claim.
pub fn client_address(
    peer: IpAddr,
    headers: &HeaderMap,
    is_trusted: impl Fn(IpAddr) -> bool,
) -> IpAddr {
    let parse = |hop: &str| {
        hop.parse()
            .or_else(|_| hop.parse::<SocketAddr>().map(|with_port| with_port.ip()))
            .ok()
    };
    let headers = headers.get_all(FORWARDED_FOR).iter().rev();
    let hops = headers.flat_map(|header| header.as_bytes().rsplit(|&byte| byte == b','));
    let mut hops = hops.map_while(|hop| parse(str::from_utf8(hop).ok()?.trim()));
    let mut client = peer;
    while is_trusted(client)
        && let Some(hop) = hops.next()
    {
        client = hop.to_canonical();
    }
    client
}

/// Whether the request comes from one of our own pages, or from no page at all, as a bot's does.
pub fn is_own_origin(headers: &HeaderMap, public_url: Option<&Url>) -> bool {
    let Some(origin) = headers.get(ORIGIN) else {
        return true;
    };
    let Some(origin) = origin
        .to_str()
        .ok()
        .and_then(|origin| Url::parse(origin).ok())
    else {
        return false;
    };
    // A proxy hides the scheme, so the origin's own stands in for it.
    let as_asked = headers.get(HOST).and_then(|host| {
        Url::parse(&format!("{}://{}", origin.scheme(), host.to_str().ok()?)).ok()
    });
    as_asked
        .iter()
        .chain(public_url)
        .any(|ours| ours.origin() == origin.origin())
}

pub fn accepts(request: &HeaderMap, encoding: &str) -> bool {
    let offers = request
        .get(ACCEPT_ENCODING)
        .and_then(|offers| offers.to_str().ok())
        .unwrap_or_default();
    offers.split(',').any(|offer| {
        let (name, weight) = offer.split_once(';').unwrap_or((offer, ""));
        name.trim().eq_ignore_ascii_case(encoding)
            && weight.trim().trim_start_matches(['q', 'Q', '=']).parse() != Ok(0.0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn client(peer: &str, forwarded: &[&str]) -> String {
        let headers = forwarded
            .iter()
            .map(|value| (FORWARDED_FOR.parse().unwrap(), value.parse().unwrap()))
            .collect();
        client_address(peer.parse().unwrap(), &headers, |hop| {
            hop.to_string().starts_with("10.")
        })
        .to_string()
    }

    #[test]
    fn only_trusted_proxies_are_believed() {
        assert_eq!(client("192.0.2.1", &["192.0.2.9"]), "192.0.2.1");
        assert_eq!(
            client("10.0.0.1", &["192.0.2.9, 192.0.2.2", "10.0.0.2"]),
            "192.0.2.2"
        );
        assert_eq!(client("10.0.0.1", &["junk, 192.0.2.2"]), "192.0.2.2");
        assert_eq!(client("10.0.0.1", &["192.0.2.9, unknown"]), "10.0.0.1");
        assert_eq!(
            client("10.0.0.1", &["[2001:db8::1]:443, 10.0.0.2:80"]),
            "2001:db8::1"
        );
        assert_eq!(client("10.0.0.1", &[]), "10.0.0.1");
    }

    #[test]
    fn an_origin_is_the_host_asked_for_or_the_public_url() {
        let is_own = |origin: &str, host: &str| {
            let headers = [
                (ORIGIN, origin.parse().unwrap()),
                (HOST, host.parse().unwrap()),
            ]
            .into_iter()
            .collect();
            is_own_origin(
                &headers,
                Some(&"https://example.org:8443/dots/".parse().unwrap()),
            )
        };
        assert!(
            is_own("http://192.168.1.7:8080", "192.168.1.7:8080")
                && is_own("https://dots.test", "DOTS.test:443")
        );
        assert!(is_own("https://example.org:8443", "127.0.0.1:8080"));
        for origin in [
            "https://dots.test:444",
            "https://dots.test.example",
            "http://example.org:8443",
            "null",
            "file://",
        ] {
            assert!(!is_own(origin, "dots.test"), "{origin}");
        }
    }
}
