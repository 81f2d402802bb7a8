//! The limits on connections that have not said hello: HTTP, and new sockets.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard};

use dots_protocol::Refusal;
use tokio_util::sync::CancellationToken;

use super::{Tally, note, too_many};
use crate::App;

/// Beyond this the oldest is dropped, so that those who dawdle cannot keep anyone out.
const MOST: usize = 10_000;
const FEWEST: usize = 16;
const FEWEST_PER_ADDRESS: usize = 3000;

#[derive(Default)]
pub struct Arrivals {
    line: Mutex<Line>,
    by_network: Tally,
}

#[derive(Default)]
struct Line {
    issued: u64,
    oldest_first: BTreeMap<u64, CancellationToken>,
}

impl Arrivals {
    fn line(&self) -> MutexGuard<'_, Line> {
        self.line.lock().expect("never poisoned")
    }
}

/// A connection's place under the limits, given back when dropped.
pub struct Arrival {
    app: Arc<App>,
    /// The other end of the TCP connection, which may be a proxy.
    pub peer: IpAddr,
    number: u64,
    evicted: CancellationToken,
}

impl Arrival {
    pub fn request(app: &Arc<App>, peer: IpAddr) -> Result<Self, Refusal> {
        let (limits, evicted) = (&app.limits, CancellationToken::new());
        let from_there = limits.arrivals.by_network.add(peer);
        let mut arrival = Self {
            app: app.clone(),
            peer,
            number: 0,
            evicted: evicted.clone(),
        };
        let allowed = limits
            .settings
            .connections_per_address
            .max(FEWEST_PER_ADDRESS);
        if limits.settings.enabled && from_there > allowed && !app.settings.trusts(peer) {
            return Err(too_many("arrivals_per_address", "connections", peer));
        }

        let mut line = limits.arrivals.line();
        line.issued += 1;
        arrival.number = line.issued;
        line.oldest_first.insert(arrival.number, evicted);
        if line.oldest_first.len() > limits.sockets.spare_files().clamp(FEWEST, MOST) {
            note("arrivals", peer);
            line.oldest_first
                .pop_first()
                .inspect(|(_, oldest)| oldest.cancel());
        }
        drop(line);
        Ok(arrival)
    }

    pub async fn unless_evicted(&self, work: impl Future) {
        self.evicted.run_until_cancelled(work).await;
    }

    pub fn count(app: &App) -> usize {
        app.limits.arrivals.line().oldest_first.len()
    }

    pub fn evict_all(app: &App) {
        app.limits
            .arrivals
            .line()
            .oldest_first
            .values()
            .for_each(CancellationToken::cancel);
    }
}

impl Drop for Arrival {
    fn drop(&mut self) {
        self.app
            .limits
            .arrivals
            .line()
            .oldest_first
            .remove(&self.number);
        self.app.limits.arrivals.by_network.remove(self.peer);
    }
}
