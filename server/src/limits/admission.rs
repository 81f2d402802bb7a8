//! The limits on sockets that have said hello.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use dots_protocol::{Reason, Refusal};

use super::{Tally, full, note, too_many};
use crate::App;
use dots_core::player::PlayerId;

/// For the database, the logs and the listeners.
const OWN_FILES: usize = 64;
/// Of the other files, sockets may take this much. The rest is for the reserve, and for arrivals.
const PERCENT_FOR_SOCKETS: usize = 92;
const SOCKETS_PER_PLAYER: usize = 100;

pub struct Sockets {
    /// Newcomers are refused from here on.
    pub capacity: usize,
    files: usize,
    open: AtomicUsize,
    by_network: Tally,
}

impl Sockets {
    pub(super) fn new(wanted: usize, files: usize) -> Self {
        let files = files.saturating_sub(OWN_FILES);
        let capacity = wanted.min(files.saturating_mul(PERCENT_FOR_SOCKETS) / 100);
        Self {
            capacity,
            files,
            open: AtomicUsize::new(0),
            by_network: Tally::default(),
        }
    }

    pub fn count(&self) -> usize {
        self.open.load(Relaxed)
    }

    pub(super) fn spare_files(&self) -> usize {
        self.files.saturating_sub(self.count())
    }
}

/// The room beyond a limit that is kept for players on their way back to a game.
fn reserve(limit: usize) -> usize {
    (limit / 25).max(8)
}

/// A socket's place under the limits, given back when dropped.
pub struct Admission {
    app: Arc<App>,
    address: IpAddr,
}

impl Admission {
    pub async fn request(
        app: &Arc<App>,
        address: IpAddr,
        known: Option<PlayerId>,
    ) -> Result<Self, Refusal> {
        let (settings, sockets) = (&app.limits.settings, &app.limits.sockets);
        let own_sockets = known.map_or(0, |id| app.signed_in.socket_count(id));
        if settings.enabled && own_sockets >= SOCKETS_PER_PLAYER {
            note("sockets_per_player", address);
            return Err(Reason::RateLimited.because("you have too many tabs or sockets open"));
        }

        let admission = Self {
            app: app.clone(),
            address,
        };
        let (overall, from_there) = (
            sockets.open.fetch_add(1, Relaxed) + 1,
            sockets.by_network.add(address),
        );
        let is_over = |count: usize, limit: usize, playing| {
            count > limit.saturating_add(if playing { reserve(limit) } else { 0 })
        };
        let over = |playing| {
            let per_address =
                settings.enabled && is_over(from_there, settings.connections_per_address, playing);
            (is_over(overall, sockets.capacity, playing), per_address)
        };
        // The old socket may not be known dead yet, but one player cannot take up the reserve.
        let playing = match known.filter(|_| over(false) != (false, false) && own_sockets < 2) {
            Some(id) => app.store.belongs(id, None).await? || app.store.attends(id, None).await?,
            None => false,
        };
        match over(playing) {
            (true, _) => Err(full(
                "connections",
                "this server is full; try again in a minute",
                address,
            )),
            (_, true) => Err(too_many("connections_per_address", "connections", address)),
            _ => Ok(admission),
        }
    }
}

impl Drop for Admission {
    fn drop(&mut self) {
        self.app.limits.sockets.open.fetch_sub(1, Relaxed);
        self.app.limits.sockets.by_network.remove(self.address);
    }
}
