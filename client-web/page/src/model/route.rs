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
}

impl Route {
    /// Reads a path that is relative to the site's base.
    pub fn parse(path: &str) -> Self {
        match path.trim_end_matches('/').split_once('/').unwrap_or((path, "")) {
            ("r", code) => Self::Room(code.into()),
            ("g", id) => Self::Replay(id.into()),
            ("watch", _) => Self::Watch,
            ("leaderboard", _) => Self::Leaderboard,
            ("me", _) => Self::Me,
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
        }
    }

    /// Which of the page's two modules has this screen.
    pub fn is_for_playing(&self) -> bool {
        matches!(self, Self::Home | Self::NewRoom(_) | Self::Room(_))
    }
}
