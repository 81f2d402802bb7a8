//! What a finished game adds to the standings, and how the organiser takes it out again.

use dots_protocol::{EndReason, Ended, Reason, Refusal, RoomCode};
use dots_rules::{Seat, Seats};
use dots_text::refusal;

use super::{Entrant, Event, OpenGame, Side};
use crate::push_bounded;

pub(super) const WIN_POINTS: u32 = 2;
pub(super) const TIE_POINTS: u32 = 1;
/// A class plays a few hundred games. An event is saved whole, so a far larger one cannot keep
/// them all.
const MAX_RESULTS: usize = 2000;

/// A game as the standings count it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct CountedGame {
    pub room: RoomCode,
    pub sides: [Side; 2],
    pub winner: Option<Seat>,
    /// By seat, for the tie-break.
    pub boxes: [u8; 2],
    pub reason: EndReason,
    /// Whether the organiser has taken it out of the standings.
    pub void: bool,
}

impl CountedGame {
    pub fn points(&self, seat: Seat) -> u32 {
        match self.winner {
            Some(winner) if winner == seat => WIN_POINTS,
            Some(_) => 0,
            None => TIE_POINTS,
        }
    }

    /// The entrants who played, with their seats.
    pub fn entrants(&self) -> impl Iterator<Item = (Seat, u32)> + use<> {
        Seats::TWO
            .iter()
            .zip(self.sides)
            .filter_map(|(seat, side)| Some((seat, side?)))
    }

    /// The entrant's count of wins, ties or losses, whichever this game adds to.
    fn tally<'a>(&self, seat: Seat, entrant: &'a mut Entrant) -> &'a mut u32 {
        match self.winner {
            Some(winner) if winner == seat => &mut entrant.wins,
            Some(_) => &mut entrant.losses,
            None => &mut entrant.ties,
        }
    }
}

impl Event {
    pub(super) fn add_result(&mut self, game: OpenGame, result: &Ended) {
        let OpenGame { room, sides } = game;
        let boxes = self.boxes_counted(result);
        let game = CountedGame {
            room,
            sides,
            winner: result.winner,
            boxes,
            reason: result.reason,
            void: false,
        };
        for (seat, number) in game.entrants() {
            let entrant = &mut self.entrants[number as usize];
            *game.tally(seat, entrant) += 1;
            entrant.boxes += u32::from(boxes[seat.index()]);
        }
        self.played += 1;
        push_bounded(&mut self.results, game, MAX_RESULTS);
    }

    /// Whoever wins a game that was not played out gets every box that the loser does not hold, and
    /// at least a majority. Otherwise a quitter would push the winner down the tie-break.
    fn boxes_counted(&self, result: &Ended) -> [u8; 2] {
        let mut boxes = [result.scores[0], result.scores[1]];
        if let Some(winner) = result.winner {
            let all = self.grid.cell_count();
            let held_by_loser = boxes[Seats::TWO.after(winner).index()];
            boxes[winner.index()] = all.saturating_sub(held_by_loser).max(all / 2 + 1);
        }
        boxes
    }

    /// Takes a game out of the standings. Doing so again changes nothing.
    pub(super) fn void_result(&mut self, room: RoomCode) -> Result<(), Refusal> {
        let game = self.results.iter_mut().rfind(|game| game.room == room);
        let game = game.ok_or_else(|| Reason::NoGame.because(refusal::no_result()))?;
        if game.void {
            return Ok(());
        }
        game.void = true;
        // Saturating, since the scores of an entrant who has been removed are already gone.
        for (seat, number) in game.entrants() {
            let entrant = &mut self.entrants[number as usize];
            let tally = game.tally(seat, entrant);
            *tally = tally.saturating_sub(1);
            entrant.boxes = entrant
                .boxes
                .saturating_sub(game.boxes[seat.index()].into());
        }
        self.played = self.played.saturating_sub(1);
        Ok(())
    }
}
