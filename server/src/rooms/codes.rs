//! Choosing the code of a new room or event.

use dots_core::player::PlayerId;
use dots_protocol::RoomCode;
use sha2::{Digest, Sha256};

/// Names one request to make a room or an event, which its sender may repeat after a lost answer.
#[derive(Clone, Copy)]
pub struct RequestId {
    pub player: PlayerId,
    /// The `request_id` that the client chose.
    pub number: u32,
}

/// The codes to try, until one is free.
///
/// A repeated request tries the same codes on any node, and so finds what it made before. Nobody
/// can predict them, since a player's id is random and is never sent to a client.
pub struct Codes {
    seed: [u8; 32],
}

impl Codes {
    /// The codes for this request or, without one, random codes.
    pub fn new(request: Option<RequestId>) -> Self {
        let seed = match request {
            Some(RequestId { player, number }) => Sha256::new()
                .chain_update(player.0.to_be_bytes())
                .chain_update(number.to_be_bytes())
                .finalize()
                .into(),
            None => rand::random(),
        };
        Self { seed }
    }

    /// The next code to try.
    pub fn next(&mut self) -> RoomCode {
        self.seed = Sha256::digest(self.seed).into();
        let bits = *self.seed.first_chunk().expect("a hash has 32 bytes");
        RoomCode::from_random(u64::from_be_bytes(bits))
    }
}
