//! The state of the page's connection to the server.

pub const CONNECTING: &str = "Connecting…";
pub const CONNECTED: &str = "Connected";
pub const NOT_CONNECTED: &str = "No connection";
pub const LINK_DOWN: &str = "You are offline. Reconnecting…";
pub const SOCKETS_BLOCKED: &str = "A proxy may be in the way";
pub const SOCKETS_BLOCKED_IN_FULL: &str = "The server answers, but not on its socket. A proxy or firewall may be blocking WebSocket upgrades. Still trying…";
pub const BANNED: &str = "You are banned here";
