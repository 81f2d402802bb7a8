//! The listed rooms of this node, kept in the lobby's order. So the lobby costs the same however
//! many rooms there are.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dots_core::room::Changes;
use dots_core::time::Moment;
use dots_protocol::{Listing, Phase, RoomCode};
use tokio::time::Instant;

use crate::base::lock;
use crate::cluster::{LobbyPart, Rank};
use crate::store::RoomRow;

/// How long a finished game stays featured, so that its result is seen.
const RESULT_SHOWN_FOR: Duration = Duration::from_secs(4);
/// Where an unrated game stands among the rated.
const UNRATED: i32 = 1400;

/// Shared with its room, so that a move need not lock the whole index.
type SharedListing = Arc<Mutex<Listing>>;

/// The index of listed rooms.
#[derive(Default)]
pub struct Listings(Mutex<Index>);

#[derive(Default)]
struct Index {
    playing: BTreeMap<Rank, SharedListing>,
    open: BTreeMap<Rank, SharedListing>,
    featured: Option<Featured>,
}

/// The game that the lobby shows first. It keeps that place to its end, and for a moment after.
struct Featured {
    rank: Rank,
    listing: SharedListing,
    since: Moment,
    /// None while it is still being played.
    until: Option<Instant>,
}

/// A room's hold on its own listing.
pub struct ListingHandle {
    rank: Rank,
    listing: SharedListing,
}

impl Listings {
    /// Lists a room as it is after these changes. `handle` is the room's present listing, if any.
    pub(super) fn update(
        &self,
        handle: &mut Option<ListingHandle>,
        code: RoomCode,
        RoomRow { id, room, .. }: &RoomRow,
        changes: Changes,
    ) {
        if let Some(handle) = handle
            && changes.is_only_progress()
        {
            lock(&handle.listing).game.moves = room.game().moves();
            return;
        }

        let mut index = lock(&self.0);
        let content = room.listing(code, None);
        let listing = match handle.take().map(|handle| index.remove(handle)) {
            // The same listing is kept, since it may be the featured one.
            Some(listing) if !lock(&listing).over => {
                *lock(&listing) = content;
                listing
            }
            // A finished round's listing is left as it is, since its result may still be on show.
            _ => Arc::new(Mutex::new(content)),
        };

        let ratings = room.people().filter_map(|(_, player)| player.rating);
        let lowest_rating = ratings.map(|rating| rating.value).min();
        let rank = (Reverse(lowest_rating.unwrap_or(UNRATED)), *id);
        *handle = Some(ListingHandle {
            rank,
            listing: listing.clone(),
        });
        match room.phase() {
            Phase::Waiting => index.open.insert(rank, listing),
            Phase::Playing => index.playing.insert(rank, listing),
            Phase::Ended => None,
        };
    }

    pub(super) fn remove(&self, handle: ListingHandle) {
        lock(&self.0).remove(handle);
    }

    /// The featured game, and the first `count` of each list. The caller fills in the rest.
    pub fn best(&self, count: usize, now: Moment) -> LobbyPart {
        let first_of = |list: &BTreeMap<Rank, SharedListing>| {
            let first = list.iter().take(count);
            first
                .map(|(&rank, listing)| (rank, lock(listing).clone()))
                .collect()
        };
        let mut index = lock(&self.0);
        index.update_featured(now);
        let featured = index.featured.as_ref();
        LobbyPart {
            featured: featured.map(|featured| (featured.since, lock(&featured.listing).clone())),
            games: first_of(&index.playing),
            open: first_of(&index.open),
            playing: index.playing.len(),
            ..LobbyPart::default()
        }
    }
}

impl Index {
    fn remove(&mut self, handle: ListingHandle) -> SharedListing {
        self.playing.remove(&handle.rank);
        self.open.remove(&handle.rank);
        handle.listing
    }

    /// Features the best game under way, unless the present one is to stay.
    fn update_featured(&mut self, now: Moment) {
        if let Some(featured) = &mut self.featured {
            let at_its_rank = self.playing.get(&featured.rank);
            let is_playing = at_its_rank.is_some_and(|other| Arc::ptr_eq(other, &featured.listing));
            if !is_playing && featured.until.is_none() {
                let has_result = lock(&featured.listing).over;
                let stays_for = if has_result {
                    RESULT_SHOWN_FOR
                } else {
                    Duration::ZERO
                };
                featured.until = Some(Instant::now() + stays_for);
            }
            if featured.until.is_none_or(|until| Instant::now() < until) {
                return;
            }
        }
        self.featured = self
            .playing
            .first_key_value()
            .map(|(&rank, listing)| Featured {
                rank,
                listing: listing.clone(),
                since: now,
                until: None,
            });
    }
}
