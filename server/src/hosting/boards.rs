//! The games that a projector shows. They are read from the store, so it is all one which node they
//! are played on.

use std::collections::HashSet;
use std::time::Duration;

use dots_protocol::{Listing, RoomCode};
use tokio::time::Instant;

use crate::App;
use crate::store::StoreError;
use dots_core::event::Standings;

const SHOWN: usize = 6;
/// How long a finished game stays, for its result to be seen.
const LINGER: Duration = Duration::from_secs(2);

/// Each room, with when its game was seen to be over.
#[derive(Default)]
pub struct Boards(Vec<(RoomCode, Option<Instant>)>);

impl Boards {
    pub async fn update(
        &mut self,
        app: &App,
        standings: &Standings,
    ) -> Result<Vec<Listing>, StoreError> {
        self.choose(
            &Vec::from_iter(standings.lines.iter().filter_map(|line| line.room)),
            Instant::now(),
        );
        let codes = Vec::from_iter(self.0.iter().map(|&(code, _)| code));
        let rooms = app.store.rooms_among(&codes).await?;
        Ok(codes
            .iter()
            .filter_map(|&code| Some(rooms.get(&code)?.as_ref()?.listing(code, None)))
            .collect())
    }

    /// A game is followed to its end, and the best one not yet shown then takes its place.
    fn choose(&mut self, best_first: &[RoomCode], now: Instant) {
        let mut shown: HashSet<_> = self.0.iter().map(|&(code, _)| code).collect();
        let mut waiting = best_first
            .iter()
            .filter(|&&code| shown.insert(code))
            .map(|&code| (code, None));
        self.0.retain_mut(|slot| {
            let is_spent =
                !best_first.contains(&slot.0) && now >= *slot.1.get_or_insert(now) + LINGER;
            !is_spent || waiting.next().map(|next| *slot = next).is_some()
        });
        // Some are left for the places about to fall free, so that the other boards stay where they
        // are.
        let (lingering, free) = (
            self.0.iter().filter(|(_, ended)| ended.is_some()).count(),
            SHOWN - self.0.len(),
        );
        self.0.extend(waiting.skip(lingering).take(free));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finished_game_lingers_and_its_successor_moves_no_other_board() {
        let [a, b, c, d] = [1, 2, 3, 4].map(RoomCode::from_random);
        let (mut boards, start) = (Boards::default(), Instant::now());
        let mut shown = |under_way: &[RoomCode], at| {
            boards.choose(under_way, at);
            Vec::from_iter(boards.0.iter().map(|&(code, _)| code))
        };
        assert_eq!(shown(&[a, b, a, c], start), [a, b, c]);
        assert_eq!(shown(&[d, c, a], start), [a, b, c]);
        assert_eq!(shown(&[d, c, a], start + LINGER), [a, d, c]);
    }
}
