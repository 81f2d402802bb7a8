//! An event as this page knows it: who the reader is there, what they wait for, and who has won.

mod shown_game;
#[cfg(test)]
mod tests;

use dots_protocol::{EndReason, EntrantView, EventPhase, EventView, PlayerView, Role, RoomCode};
pub use shown_game::ShownGame;

use super::OnlineRoom;

/// The most names that stand on one step of the podium.
const STEP_ROOM: usize = 3;

/// The event's time, this long after the view was heard.
pub fn left_ms(view: &EventView, elapsed_ms: f64) -> u32 {
    match view.phase {
        EventPhase::Waiting | EventPhase::Paused => view.left_ms,
        EventPhase::Running => view.left_ms.saturating_sub(elapsed_ms as u32),
        EventPhase::Finishing | EventPhase::Ended => 0,
    }
}

/// Whether a newcomer can still enter.
pub fn takes_entrants(phase: EventPhase) -> bool {
    !matches!(phase, EventPhase::Finishing | EventPhase::Ended)
}

/// Which screen the reader gets between games.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Participation {
    Organiser,
    Entrant,
    Newcomer,
    TooLate,
    Removed,
}

impl Participation {
    /// Works it out from what the server says of the reader.
    pub fn of(phase: EventPhase, role: &Role) -> Self {
        match role {
            Role {
                organiser: true, ..
            } => Self::Organiser,
            Role { removed: true, .. } => Self::Removed,
            Role {
                entrant: Some(_), ..
            } => Self::Entrant,
            _ if takes_entrants(phase) => Self::Newcomer,
            _ => Self::TooLate,
        }
    }
}

/// What comes next for an entrant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wait {
    Start,
    Opponent,
    /// Paired already.
    Game,
    Resumption,
    /// Sitting out.
    Return,
    /// Sitting out, for having let a game go by.
    Missed,
    LastGames,
    Nothing,
}

impl Wait {
    /// Works it out from the entrant's standing and their last game.
    pub fn of(phase: EventPhase, entrant: &EntrantView, last: Option<&LastGame>) -> Self {
        let missed = last.is_some_and(|last| last.result == GameResult::Missed);
        // The news of a game's end may come before the event's own.
        let is_paired = entrant.room.is_some() && entrant.room != last.map(|last| last.code);
        match phase {
            EventPhase::Ended => Self::Nothing,
            _ if is_paired => Self::Game,
            EventPhase::Finishing => Self::LastGames,
            _ if entrant.resting && missed => Self::Missed,
            _ if entrant.resting => Self::Return,
            EventPhase::Waiting => Self::Start,
            EventPhase::Paused => Self::Resumption,
            EventPhase::Running => Self::Opponent,
        }
    }
}

/// The entrant's game that has just ended.
#[derive(Clone, Debug, PartialEq)]
pub struct LastGame {
    code: RoomCode,
    pub result: GameResult,
    pub opponent: PlayerView,
}

/// How a game ended for the reader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GameResult {
    Won,
    Tied,
    Lost,
    /// The reader drew no first line.
    Missed,
    /// The opponent drew none, or the game was called off.
    Void,
}

impl LastGame {
    /// None until the game is over.
    pub fn of(online: &OnlineRoom) -> Option<Self> {
        let (room, game) = (&online.view, online.game());
        let (result, seat) = (room.result.as_ref()?, room.seat?);
        let result = match result.winner {
            _ if result.by == Some(seat) && game.turn() == Some(seat) => GameResult::Missed,
            _ if result.reason == EndReason::Aborted => GameResult::Void,
            None => GameResult::Tied,
            Some(winner) if winner == seat => GameResult::Won,
            Some(_) => GameResult::Lost,
        };
        let (_, opponent) = room
            .players
            .iter()
            .enumerate()
            .find(|&(index, _)| index != seat.index())?;
        Some(Self {
            code: room.code,
            result,
            opponent: opponent.clone()?,
        })
    }
}

/// Whether any game has counted for this entrant.
pub fn has_played(entrant: &EntrantView) -> bool {
    entrant.wins + entrant.ties + entrant.losses > 0
}

/// One of the first three places, and all who share it.
#[derive(Clone, Debug, PartialEq)]
pub struct PodiumStep {
    pub place: u32,
    pub points: u32,
    pub boxes: u32,
    pub names: Vec<String>,
    /// Whether more share it than there is room for.
    pub crowded: bool,
}

/// The best first. Two in first place leave no second, and nobody stands here without having
/// played.
pub fn podium(standings: &[EntrantView]) -> Vec<PodiumStep> {
    let placed: Vec<_> = standings
        .iter()
        .filter(|entrant| entrant.place <= 3 && has_played(entrant))
        .collect();
    let step = |equals: &[&EntrantView]| PodiumStep {
        place: equals[0].place,
        points: equals[0].points,
        boxes: equals[0].boxes,
        names: equals
            .iter()
            .take(STEP_ROOM)
            .map(|entrant| entrant.name.clone())
            .collect(),
        crowded: equals.len() > STEP_ROOM,
    };
    placed
        .chunk_by(|one, other| one.place == other.place)
        .map(step)
        .collect()
}

/// Those with this in their name, in any case.
pub fn named(standings: &[EntrantView], part: &str) -> Vec<EntrantView> {
    let part = part.trim().to_lowercase();
    standings
        .iter()
        .filter(|entrant| entrant.name.to_lowercase().contains(&part))
        .cloned()
        .collect()
}
