//! The state of the page's connection to the server.

pub fn connecting() -> &'static str {
    "Connecting…"
}
pub fn connected() -> &'static str {
    "Connected"
}
pub fn not_connected() -> &'static str {
    "No connection"
}
pub fn link_down() -> &'static str {
    "You are offline. Reconnecting…"
}
pub fn sockets_blocked() -> &'static str {
    "A proxy may be in the way"
}
pub fn sockets_blocked_in_full() -> &'static str {
    "The server answers, but not on its socket. A proxy or firewall may be blocking WebSocket upgrades. Still trying…"
}
pub fn banned() -> &'static str {
    "You are banned here"
}
