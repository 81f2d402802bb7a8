//! The page's screens and their addresses.

use dots_protocol::Setup;

#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    Home,
    /// A room that has no code yet.
    NewRoom(Setup),
    /// A room, by its code as typed.
    Room(String),
    Watch,
    Leaderboard,
    Me,
    Replay(String),
    /// A lesson or a puzzle by its name; with none, the list of them.
    Learn(String),
    /// A game, as [`super::Study::query`] writes it.
    Study(Desk, String),
}

/// What is done with a game under study.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Desk {
    Review,
    Retry,
    Analysis,
}

impl Route {
    pub const LEARN: Self = Self::Learn(String::new());

    /// Reads an address that is relative to the site's base.
    pub fn parse(address: &str) -> Self {
        let (path, query) = address.split_once('?').unwrap_or((address, ""));
        let path = path.trim_end_matches('/');
        match path.split_once('/').unwrap_or((path, "")) {
            ("r", code) => Self::Room(code.into()),
            ("g", id) => Self::Replay(id.into()),
            ("watch", _) => Self::Watch,
            ("leaderboard", _) => Self::Leaderboard,
            ("me", _) => Self::Me,
            ("learn", topic) => Self::Learn(topic.into()),
            ("review", _) => Self::Study(Desk::Review, query.into()),
            ("retry", _) => Self::Study(Desk::Retry, query.into()),
            ("analysis", _) => Self::Study(Desk::Analysis, query.into()),
            _ => Self::Home,
        }
    }

    pub fn path(&self) -> String {
        match self {
            Self::Home | Self::NewRoom(_) => "./".into(),
            Self::Room(code) => format!("r/{code}"),
            Self::Replay(id) => format!("g/{id}"),
            Self::Watch => "watch".into(),
            Self::Leaderboard => "leaderboard".into(),
            Self::Me => "me".into(),
            Self::Learn(topic) if topic.is_empty() => "learn".into(),
            Self::Learn(topic) => format!("learn/{topic}"),
            Self::Study(Desk::Review, query) => format!("review?{query}"),
            Self::Study(Desk::Retry, query) => format!("retry?{query}"),
            Self::Study(Desk::Analysis, query) => format!("analysis?{query}"),
        }
    }

    /// Which of the page's two modules has this screen.
    pub fn is_for_playing(&self) -> bool {
        matches!(self, Self::Home | Self::NewRoom(_) | Self::Room(_))
    }
}
