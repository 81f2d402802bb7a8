//! The page's screens and their addresses.

use dots_protocol::Setup;

/// A screen, with what its address says.
#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    Home,
    /// A room that has no code yet.
    NewRoom(Setup),
    /// A room, by its code as typed.
    Room(String),
    /// The form that makes an event.
    NewEvent,
    /// An event for its entrants and its organiser, by its code as typed.
    Event(String),
    /// The same, for a whole room to read.
    Projector(String),
    Watch,
    Leaderboard,
    Me,
    Replay(String),
    /// A lesson or a puzzle by its name; with none, the list of them.
    Learn(String),
    /// A game, as [`super::Study::query`] writes it.
    Study(StudyMode, String),
}

/// What is done with a game under study.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StudyMode {
    Review,
    Retry,
    Analysis,
}

impl Route {
    /// The list of lessons and puzzles.
    pub const LEARN: Self = Self::Learn(String::new());

    /// Reads an address that is relative to the site's base.
    pub fn parse(address: &str) -> Self {
        let (path, query) = address.split_once('?').unwrap_or((address, ""));
        let path = path.trim_end_matches('/');
        match path.split_once('/').unwrap_or((path, "")) {
            ("r", code) => Self::Room(code.into()),
            ("e", rest) => rest.strip_suffix("/screen").map_or_else(
                || Self::Event(rest.into()),
                |code| Self::Projector(code.into()),
            ),
            ("events", _) => Self::NewEvent,
            ("g", id) => Self::Replay(id.into()),
            ("watch", _) => Self::Watch,
            ("leaderboard", _) => Self::Leaderboard,
            ("me", _) => Self::Me,
            ("learn", topic) => Self::Learn(topic.into()),
            ("review", _) => Self::Study(StudyMode::Review, query.into()),
            ("retry", _) => Self::Study(StudyMode::Retry, query.into()),
            ("analysis", _) => Self::Study(StudyMode::Analysis, query.into()),
            _ => Self::Home,
        }
    }

    /// Its address, relative to the site's base.
    pub fn path(&self) -> String {
        match self {
            Self::Home | Self::NewRoom(_) => "./".into(),
            Self::Room(code) => format!("r/{code}"),
            Self::NewEvent => "events".into(),
            Self::Event(code) => format!("e/{code}"),
            Self::Projector(code) => format!("e/{code}/screen"),
            Self::Replay(id) => format!("g/{id}"),
            Self::Watch => "watch".into(),
            Self::Leaderboard => "leaderboard".into(),
            Self::Me => "me".into(),
            Self::Learn(topic) if topic.is_empty() => "learn".into(),
            Self::Learn(topic) => format!("learn/{topic}"),
            Self::Study(StudyMode::Review, query) => format!("review?{query}"),
            Self::Study(StudyMode::Retry, query) => format!("retry?{query}"),
            Self::Study(StudyMode::Analysis, query) => format!("analysis?{query}"),
        }
    }
}
