//! Choosing the code of a new room or event.

use dots_protocol::RoomCode;
use sha2::{Digest, Sha256};

use dots_core::player::PlayerId;

/// Names one request to make a room or an event, which its sender may repeat after a lost answer.
#[derive(Clone, Copy)]
pub struct RequestId {
    pub player: PlayerId,
    pub number: u32,
}

/// The codes to try, until one is free. A repeated request tries the same codes on any node, and so
/// finds what it made before. Nobody can predict them, since a player's id is random and never
/// leaves the server.
pub struct Codes([u8; 32]);

impl Codes {
    pub fn new(request: Option<RequestId>) -> Self {
        Self(
            request.map_or_else(rand::random, |RequestId { player, number }| {
                Sha256::new()
                    .chain_update(player.0.to_be_bytes())
                    .chain_update(number.to_be_bytes())
                    .finalize()
                    .into()
            }),
        )
    }

    pub fn next(&mut self) -> RoomCode {
        self.0 = Sha256::digest(self.0).into();
        RoomCode::from_random(u64::from_be_bytes(
            *self.0.first_chunk().expect("a hash has 32 bytes"),
        ))
    }
}
