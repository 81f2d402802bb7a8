//! The forms in which the browser stores values: format 1.
//!
//! Released pages have written these, and read them again after a rollback. So no name or meaning
//! here may change. A field may be added only if it has a default and an older page may drop it.
//! Anything else needs a new item, or a new version. The types taken from other crates are fixed by
//! the socket protocol.

use dots_protocol::RoomCode;
use dots_rules::{Game, Level, Record};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::progress::Solved;
use super::unfinished::SeatHeld;
use super::{
    GroupSeats, Identity, KnownPlayer, LocalGame, Mode, Prefs, Progress, Roster, Tally, Theme,
    Totals, Unfinished,
};

/// The version that every item of this format carries.
pub const VERSION: u32 = 1;

/// A value that has a stored form.
pub trait Storable: Clone + PartialEq {
    type Form: Serialize + DeserializeOwned;

    fn into_form(self) -> Self::Form;

    /// Gives nothing for a form that breaks the value's rules.
    fn from_form(form: Self::Form) -> Option<Self>;
}

impl Storable for String {
    type Form = Self;

    fn into_form(self) -> Self {
        self
    }

    fn from_form(form: Self) -> Option<Self> {
        Some(form)
    }
}

/// The item `identity`.
#[derive(Serialize, Deserialize)]
pub struct IdentityV1 {
    token: Option<String>,
    former: Option<String>,
    revoking: Option<String>,
    #[serde(default)]
    erasing: bool,
}

impl Storable for Identity {
    type Form = IdentityV1;

    fn into_form(self) -> IdentityV1 {
        let Self {
            token,
            former,
            revoking,
            erasing,
        } = self;
        IdentityV1 {
            token,
            former,
            revoking,
            erasing,
        }
    }

    fn from_form(
        IdentityV1 {
            token,
            former,
            revoking,
            erasing,
        }: IdentityV1,
    ) -> Option<Self> {
        Some(Self {
            token,
            former,
            revoking,
            erasing,
        })
    }
}

/// The item `players`. It is apart from `identity`, which the first release rewrites without what
/// it does not know.
#[derive(Serialize, Deserialize)]
pub struct RosterV1 {
    players: Vec<KnownPlayerV1>,
    asked_to_persist: bool,
}

#[derive(Serialize, Deserialize)]
struct KnownPlayerV1 {
    token: String,
    name: Option<String>,
    refused: bool,
    first: bool,
}

impl Storable for Roster {
    type Form = RosterV1;

    fn into_form(self) -> RosterV1 {
        let player = |KnownPlayer {
                          token,
                          name,
                          refused,
                          first,
                      }| KnownPlayerV1 {
            token,
            name,
            refused,
            first,
        };
        RosterV1 {
            players: self.players.into_iter().map(player).collect(),
            asked_to_persist: self.asked_to_persist,
        }
    }

    fn from_form(
        RosterV1 {
            players,
            asked_to_persist,
        }: RosterV1,
    ) -> Option<Self> {
        let player = |KnownPlayerV1 {
                          token,
                          name,
                          refused,
                          first,
                      }| KnownPlayer {
            token,
            name,
            refused,
            first,
        };
        Some(Self {
            players: players.into_iter().map(player).collect(),
            asked_to_persist,
        })
    }
}

/// The item `prefs`. The loader reads its theme too.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PrefsV1 {
    confirm: Option<bool>,
    confirm_in_classic: bool,
    theme: ThemeV1,
    sound: bool,
    mute_reactions: bool,
    outlook: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ThemeV1 {
    #[default]
    Auto,
    Light,
    Dark,
}

impl Storable for Prefs {
    type Form = PrefsV1;

    fn into_form(self) -> PrefsV1 {
        let Self {
            confirm,
            confirm_in_classic,
            theme,
            sound,
            mute_reactions,
            outlook,
        } = self;
        let theme = match theme {
            Theme::Auto => ThemeV1::Auto,
            Theme::Light => ThemeV1::Light,
            Theme::Dark => ThemeV1::Dark,
        };
        PrefsV1 {
            confirm,
            confirm_in_classic,
            theme,
            sound,
            mute_reactions,
            outlook,
        }
    }

    fn from_form(form: PrefsV1) -> Option<Self> {
        let PrefsV1 {
            confirm,
            confirm_in_classic,
            theme,
            sound,
            mute_reactions,
            outlook,
        } = form;
        let theme = match theme {
            ThemeV1::Auto => Theme::Auto,
            ThemeV1::Light => Theme::Light,
            ThemeV1::Dark => Theme::Dark,
        };
        Some(Self {
            confirm,
            confirm_in_classic,
            theme,
            sound,
            mute_reactions,
            outlook,
        })
    }
}

/// Who plays, within a round or a tally.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModeV1 {
    Computer(Level),
    TwoPlayers,
    Classic,
    /// Each seat's computer, or null for a person.
    Group(Vec<Option<Level>>),
}

impl Storable for Mode {
    type Form = ModeV1;

    fn into_form(self) -> ModeV1 {
        match self {
            Self::Computer(level) => ModeV1::Computer(level),
            Self::TwoPlayers => ModeV1::TwoPlayers,
            Self::Classic => ModeV1::Classic,
            Self::Group(_) => ModeV1::Group(
                self.seats()
                    .iter()
                    .map(|seat| self.computer_in(seat))
                    .collect(),
            ),
        }
    }

    fn from_form(form: ModeV1) -> Option<Self> {
        Some(match form {
            ModeV1::Computer(level) => Self::Computer(level),
            ModeV1::TwoPlayers => Self::TwoPlayers,
            ModeV1::Classic => Self::Classic,
            ModeV1::Group(by_seat) => Self::Group(GroupSeats::new(&by_seat)?),
        })
    }
}

/// The items `round` and `cleared`.
#[derive(Serialize, Deserialize)]
pub struct RoundV1 {
    mode: ModeV1,
    seed: u32,
    round: u32,
    take_backs: u8,
    game: Record,
}

impl Storable for LocalGame {
    type Form = RoundV1;

    fn into_form(self) -> RoundV1 {
        let Self {
            mode,
            seed,
            round,
            take_backs,
            game,
        } = self;
        RoundV1 {
            mode: mode.into_form(),
            seed,
            round,
            take_backs,
            game: game.into(),
        }
    }

    fn from_form(
        RoundV1 {
            mode,
            seed,
            round,
            take_backs,
            game,
        }: RoundV1,
    ) -> Option<Self> {
        let (mode, game) = (Mode::from_form(mode)?, Game::try_from(game).ok()?);
        (mode.seats() == game.seats()).then_some(Self {
            mode,
            seed,
            round,
            take_backs,
            game,
        })
    }
}

/// The item `totals`.
#[derive(Serialize, Deserialize)]
pub struct TotalsV1 {
    tallies: Vec<TallyV1>,
    counted: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
struct TallyV1 {
    mode: ModeV1,
    wins: Vec<u32>,
    ties: u32,
}

impl Storable for Totals {
    type Form = TotalsV1;

    fn into_form(self) -> TotalsV1 {
        let tally = |Tally { mode, wins, ties }| TallyV1 {
            mode: mode.into_form(),
            wins,
            ties,
        };
        TotalsV1 {
            tallies: self.tallies.into_iter().map(tally).collect(),
            counted: self.counted,
        }
    }

    fn from_form(TotalsV1 { tallies, counted }: TotalsV1) -> Option<Self> {
        let tally = |TallyV1 { mode, wins, ties }| {
            Some(Tally {
                mode: Mode::from_form(mode)?,
                wins,
                ties,
            })
        };
        Some(Self {
            tallies: tallies.into_iter().filter_map(tally).collect(),
            counted,
        })
    }
}

/// One entry of the item `rooms`.
#[derive(Serialize, Deserialize)]
pub struct SeatHeldV1 {
    code: RoomCode,
    opponent: Option<String>,
    #[serde(default)]
    event: bool,
}

impl Storable for Unfinished {
    type Form = Vec<SeatHeldV1>;

    fn into_form(self) -> Self::Form {
        self.0
            .into_iter()
            .map(
                |SeatHeld {
                     code,
                     opponent,
                     event,
                 }| SeatHeldV1 {
                    code,
                    opponent,
                    event,
                },
            )
            .collect()
    }

    fn from_form(form: Self::Form) -> Option<Self> {
        let held = |SeatHeldV1 {
                        code,
                        opponent,
                        event,
                    }| SeatHeld {
            code,
            opponent,
            event,
        };
        Some(Self(form.into_iter().map(held).collect()))
    }
}

/// The item `learning`.
#[derive(Serialize, Deserialize)]
pub struct ProgressV1 {
    lessons: Vec<String>,
    puzzles: Vec<SolvedV1>,
    daily: SolvedV1,
}

#[derive(Serialize, Deserialize)]
struct SolvedV1 {
    latest: u32,
    count: u32,
}

impl Storable for Progress {
    type Form = ProgressV1;

    fn into_form(self) -> ProgressV1 {
        let solved = |Solved { latest, count }| SolvedV1 { latest, count };
        let puzzles = self.puzzles.into_iter().map(solved).collect();
        ProgressV1 {
            lessons: self.lessons,
            puzzles,
            daily: solved(self.daily),
        }
    }

    fn from_form(
        ProgressV1 {
            lessons,
            puzzles,
            daily,
        }: ProgressV1,
    ) -> Option<Self> {
        let solved = |SolvedV1 { latest, count }| Solved { latest, count };
        Some(Self {
            lessons,
            puzzles: puzzles.into_iter().map(solved).collect(),
            daily: solved(daily),
        })
    }
}
