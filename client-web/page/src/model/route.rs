//! The page's screens and their addresses.

use dots_protocol::Setup;

#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    Home,
    /// A room that has no code yet.
    NewRoom(Setup),
    /// A room, by its code as typed.
    Room(String),
}

impl Route {
    /// Reads a path that is relative to the site's base.
    pub fn parse(path: &str) -> Self {
        match path.trim_end_matches('/').split_once('/') {
            Some(("r", code)) => Self::Room(code.into()),
            _ => Self::Home,
        }
    }

    pub fn path(&self) -> String {
        match self {
            Self::Home | Self::NewRoom(_) => "./".into(),
            Self::Room(code) => format!("r/{code}"),
        }
    }
}
