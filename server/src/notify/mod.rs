//! Sending messages to sockets: to one, to many, or to all of a player's.

mod connections;
mod frames;
mod notice;
mod outbox;

pub use connections::{Connections, SignedOut};
pub use frames::{Encoding, Frames};
pub use notice::Notice;
pub use outbox::{Outbox, SubscriptionId, broadcast};
pub use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
