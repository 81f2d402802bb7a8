//! The games that a projector shows. They are read from the store, so any node may be playing them.

use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use dots_core::event::Standings;
use dots_protocol::{Listing, RoomCode};
use tokio::time::Instant;

use crate::store::{Store, StoreError};

const SLOT_COUNT: usize = 6;
/// How long a finished game stays, so that its result is seen.
const RESULT_SHOWN_FOR: Duration = Duration::from_secs(2);

/// Which game is shown in each place on the screen.
#[derive(Default)]
pub struct Projector {
    slots: Vec<Slot>,
}

struct Slot {
    room: RoomCode,
    /// When its game was first seen to be over.
    ended_at: Option<Instant>,
}

impl Projector {
    /// The games to show now.
    pub async fn games(
        &mut self,
        store: &Store,
        standings: &Standings,
    ) -> Result<Vec<Listing>, StoreError> {
        let under_way: Vec<_> = standings.rows.iter().filter_map(|line| line.room).collect();
        let shown = self.choose(&under_way, Instant::now());
        let rooms = store.rooms_among(&shown).await?;
        let listing = |code| Some(rooms.get(&code)?.as_ref()?.listing(code, None));
        Ok(shown.into_iter().filter_map(listing).collect())
    }

    /// A game is followed to its end, and the best one not yet shown then takes its slot.
    /// `under_way` has the best first, and names each room once for each of its entrants.
    fn choose(&mut self, under_way: &[RoomCode], now: Instant) -> Vec<RoomCode> {
        let mut seen: HashSet<_> = self.slots.iter().map(|slot| slot.room).collect();
        let mut waiting = VecDeque::new();
        for &room in under_way {
            if seen.insert(room) {
                waiting.push_back(Slot {
                    room,
                    ended_at: None,
                });
            }
        }

        for mut slot in std::mem::take(&mut self.slots) {
            if !under_way.contains(&slot.room) {
                slot.ended_at.get_or_insert(now);
            }
            if slot.ended_at.is_some_and(|at| now >= at + RESULT_SHOWN_FOR) {
                self.slots.extend(waiting.pop_front());
            } else {
                self.slots.push(slot);
            }
        }

        // Some games are held back for the slots about to fall free, so that no board has to move.
        let held_back = self
            .slots
            .iter()
            .filter(|slot| slot.ended_at.is_some())
            .count();
        let free_slots = SLOT_COUNT - self.slots.len();
        self.slots
            .extend(waiting.into_iter().skip(held_back).take(free_slots));
        self.slots.iter().map(|slot| slot.room).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finished_game_stays_a_moment_and_its_successor_moves_no_other_board() {
        let [a, b, c, d] = [1, 2, 3, 4].map(RoomCode::from_random);
        let (mut projector, start) = (Projector::default(), Instant::now());
        assert_eq!(projector.choose(&[a, b, a, c], start), [a, b, c]);
        assert_eq!(projector.choose(&[d, c, a], start), [a, b, c]);
        assert_eq!(
            projector.choose(&[d, c, a], start + RESULT_SHOWN_FOR),
            [a, d, c]
        );
    }
}
