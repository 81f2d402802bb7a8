//! Where phones can reach this server.

use std::net::{IpAddr, SocketAddr};

use if_addrs::Interface;
use qrcodegen::{QrCode, QrCodeEcc};
use url::{Host, Url};

use crate::Settings;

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
pub fn lan_url(listening: SocketAddr) -> Option<String> {
    let ip = match listening.ip() {
        ip if ip.is_loopback() => return None,
        ip if ip.is_unspecified() => likeliest_lan(if_addrs::get_if_addrs().ok()?)?,
        ip => ip,
    };
    Some(format!("http://{}/", SocketAddr::new(ip, listening.port())))
}

fn likeliest_lan(interfaces: Vec<Interface>) -> Option<IpAddr> {
    let ranked = interfaces.into_iter().filter_map(|interface| {
        let IpAddr::V4(ip) = interface.ip() else {
            return None;
        };
        let is_virtual = VIRTUAL_NETWORKS
            .iter()
            .any(|prefix| interface.name.starts_with(prefix));
        let doubts = (
            !interface.is_oper_up(),
            is_virtual,
            ip.is_link_local(),
            !ip.is_private(),
        );
        (!ip.is_loopback()).then_some((doubts, ip))
    });
    ranked
        .min_by_key(|&(doubts, _)| doubts)
        .map(|(_, ip)| ip.into())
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

pub fn banner(settings: &Settings, listening: SocketAddr) -> String {
    let here = if listening.ip().is_unspecified() {
        format!("localhost:{}", listening.port())
    } else {
        listening.to_string()
    };
    let phones = match settings
        .public_url
        .as_ref()
        .map(Url::to_string)
        .or_else(|| lan_url(listening))
    {
        // A public server's output goes to a log, where a QR code would be noise.
        Some(url) if settings.trusted_proxies.is_empty() => format!("{url}\n\n{}", qr_text(&url)),
        Some(url) => url,
        None if settings.trusted_proxies.is_empty() => {
            "not reachable; that needs a network, and DOTS_LISTEN=0.0.0.0:PORT".into()
        }
        None => "through your proxy".into(),
    };
    format!(
        "\nDots and Boxes is running.\n\n  On this computer:  http://{here}/\n  On phones:         {phones}"
    )
}

/// Two rows of modules to a line, black on white whatever the terminal's own colours.
fn qr_text(url: &str) -> String {
    let Ok(code) = QrCode::encode_text(url, QrCodeEcc::Low) else {
        return String::new();
    };
    let with_margin = -3..code.size() + 3;
    let line = |y| {
        let glyph = |x| {
            [' ', '▀', '▄', '█']
                [usize::from(code.get_module(x, y)) + 2 * usize::from(code.get_module(x, y + 1))]
        };
        format!(
            "  \x1b[30;107m{}\x1b[0m\n",
            with_margin.clone().map(glyph).collect::<String>()
        )
    };
    with_margin.clone().step_by(2).map(line).collect()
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
        assert_eq!(lan_url("127.0.0.1:80".parse().unwrap()), None);
        assert_eq!(
            lan_url("192.168.1.7:81".parse().unwrap()).unwrap(),
            "http://192.168.1.7:81/"
        );
    }
}
