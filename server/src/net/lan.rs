//! Where phones can reach this server.

use std::net::{IpAddr, SocketAddr};

use if_addrs::Interface;
use url::{Host, Url};

/// The names that containers, virtual machines and VPNs give to networks that no phone is on.
const VIRTUAL_NETWORKS: [&str; 10] = [
    "docker",
    "br-",
    "bridge",
    "veth",
    "virbr",
    "vmnet",
    "vboxnet",
    "tun",
    "utun",
    "tailscale",
];

/// The page's address on the local network, if the server listens on one.
pub fn url(listening: SocketAddr) -> Option<String> {
    let ip = match listening.ip() {
        ip if ip.is_loopback() => return None,
        ip if ip.is_unspecified() => likeliest_lan(if_addrs::get_if_addrs().ok()?)?,
        ip => ip,
    };
    Some(format!("http://{}/", SocketAddr::new(ip, listening.port())))
}

/// The IPv4 address that is most likely to be on the same network as the phones.
fn likeliest_lan(interfaces: Vec<Interface>) -> Option<IpAddr> {
    let mut candidates = Vec::new();
    for interface in interfaces {
        if let IpAddr::V4(ip) = interface.ip()
            && !ip.is_loopback()
        {
            let is_virtual = VIRTUAL_NETWORKS
                .iter()
                .any(|prefix| interface.name.starts_with(prefix));
            // Reasons against it, the weightiest first.
            let drawbacks = [
                !interface.is_oper_up(),
                is_virtual,
                ip.is_link_local(),
                !ip.is_private(),
            ];
            candidates.push((drawbacks, ip));
        }
    }
    let (_, best) = candidates
        .into_iter()
        .min_by_key(|&(drawbacks, _)| drawbacks)?;
    Some(best.into())
}

/// Whether a page's origin means "this machine", and so would mean nothing on a friend's phone.
pub fn is_local_origin(origin: &str) -> bool {
    Url::parse(origin).is_ok_and(|url| match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(ip)) => ip.is_loopback() || ip.is_unspecified(),
        Some(Host::Ipv6(ip)) => ip.is_loopback() || ip.is_unspecified(),
        None => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machines_names_are_local_origins() {
        for origin in [
            "http://localhost:8080",
            "http://127.0.0.1",
            "http://[::1]:80",
            "http://0.0.0.0:8080",
        ] {
            assert!(is_local_origin(origin), "{origin}");
        }
        for origin in [
            "http://192.168.1.7:8080",
            "https://localhost.example",
            "null",
        ] {
            assert!(!is_local_origin(origin), "{origin}");
        }
    }

    #[test]
    fn the_lan_address_is_one_that_is_listened_on() {
        assert_eq!(url("127.0.0.1:80".parse().unwrap()), None);
        assert_eq!(
            url("192.168.1.7:81".parse().unwrap()).unwrap(),
            "http://192.168.1.7:81/"
        );
    }
}
