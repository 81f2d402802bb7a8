//! Which addresses count as one visitor.
//!
//! A "network" is an IPv4 address, or an IPv6 /64, since one home has a whole /64. A "site" is an
//! IPv6 /48, which one customer may also hold.

use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;

use dashmap::DashMap;

/// A site gets the allowance of this many networks, instead of the 65,536 that it contains.
pub const NETWORKS_PER_SITE: NonZeroU32 = NonZeroU32::new(4).unwrap();

/// The key of an address's network: its first address.
pub fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() & !(u128::MAX >> 64)).into(),
        ip => ip,
    }
}

/// The key of an IPv6 address's site: its last address, which is never the key of a network.
pub fn site(address: IpAddr) -> Option<IpAddr> {
    match address.to_canonical() {
        IpAddr::V6(ip) => Some(Ipv6Addr::from_bits(ip.to_bits() | u128::MAX >> 48).into()),
        IpAddr::V4(_) => None,
    }
}

/// The keys under which an address is counted: its network's and, for IPv6, its site's.
pub fn keys(address: IpAddr) -> impl Iterator<Item = IpAddr> {
    std::iter::once(network(address)).chain(site(address))
}

/// How many connections each network and site has open.
#[derive(Default)]
pub struct OpenCounts(DashMap<IpAddr, usize>);

impl OpenCounts {
    /// Counts one more. Returns the count for the address's network or, if that is more, a
    /// network's share of the count for its site.
    pub fn add(&self, address: IpAddr) -> usize {
        let in_network = self.increment(network(address));
        let in_site = site(address).map_or(0, |site| self.increment(site));
        in_network.max(in_site.div_ceil(NETWORKS_PER_SITE.get() as usize))
    }

    fn increment(&self, key: IpAddr) -> usize {
        let mut count = self.0.entry(key).or_default();
        *count += 1;
        *count
    }

    /// Undoes one [`OpenCounts::add`].
    pub fn remove(&self, address: IpAddr) {
        for key in keys(address) {
            self.0.remove_if_mut(&key, |_, count| {
                *count -= 1;
                *count == 0
            });
        }
    }
}
