//! A request's headers: nothing that a client writes can change whose request it is, or which site
//! it came from.
#![no_main]

use std::net::{IpAddr, Ipv4Addr};

use dots_and_boxes::fuzzing::headers::{FORWARDED_FOR, accepts, client_address, is_own_origin};
use tungstenite::http::{HeaderMap, HeaderValue};

const PROXY: IpAddr = IpAddr::V4(Ipv4Addr::new(10, 0, 0, 1));
const CLIENT: IpAddr = IpAddr::V4(Ipv4Addr::new(192, 0, 2, 1));

libfuzzer_sys::fuzz_target!(|claim: &[u8]| {
    if HeaderValue::from_bytes(claim).is_ok() {
        check_forwarding(claim);
        check_origin(claim);
        check_encodings(claim);
    }
});

fn headers(fields: &[(&'static str, &[u8])]) -> HeaderMap {
    fields
        .iter()
        .map(|(name, value)| {
            (
                name.parse().unwrap(),
                HeaderValue::from_bytes(value).unwrap(),
            )
        })
        .collect()
}

fn check_forwarding(claim: &[u8]) {
    let client = |peer, values: &[&[u8]]| {
        let fields: Vec<_> = values.iter().map(|&value| (FORWARDED_FOR, value)).collect();
        client_address(peer, &headers(&fields), |hop| hop == PROXY)
    };
    assert_eq!(client(CLIENT, &[claim]), CLIENT);
    // A proxy adds the true address to the client's header, or in one of its own.
    assert_eq!(client(PROXY, &[&[claim, b", 192.0.2.1"].concat()]), CLIENT);
    assert_eq!(client(PROXY, &[claim, b"192.0.2.1"]), CLIENT);
    let believed = client(PROXY, &[claim]);
    assert_eq!(client(PROXY, &[believed.to_string().as_bytes()]), believed);
}

fn check_origin(claim: &[u8]) {
    let is_own = |origin: &[u8], host: &[u8]| {
        is_own_origin(&headers(&[("origin", origin), ("host", host)]), None)
    };
    assert!(!is_own(b"null", claim));
    // Origins as browsers write them: the scheme, and a plain host with any port.
    if claim
        .iter()
        .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-' | b':'))
    {
        let origin = [b"https://", claim].concat();
        assert!(
            !is_own(&origin, b"dots.test")
                || claim.split(|&byte| byte == b':').next() == Some(b"dots.test")
        );
    }
    assert!(!(is_own(claim, b"dots.test") && is_own(claim, b"other.test")));
}

fn check_encodings(claim: &[u8]) {
    let takes_gzip = |offers: &[u8]| accepts(&headers(&[("accept-encoding", offers)]), "gzip");
    assert!(
        !takes_gzip(claim)
            || claim
                .to_ascii_lowercase()
                .windows(4)
                .any(|name| name == b"gzip")
    );
    assert_eq!(takes_gzip(&claim.to_ascii_uppercase()), takes_gzip(claim));
    assert_eq!(takes_gzip(&[claim, b", br"].concat()), takes_gzip(claim));
}
