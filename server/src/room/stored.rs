//! A room's form on disk: MessagePack with named fields, under the name of its format.

use serde::{Deserialize, Serialize};

use super::Room;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Format<R> {
    V1(R),
}

impl Room {
    pub fn encode(&self) -> Vec<u8> {
        let mut state = Vec::with_capacity(512);
        rmp_serde::encode::write_named(&mut state, &Format::V1(self)).expect("a room is plain data");
        state
    }

    pub fn decode(state: &[u8]) -> Result<Self, rmp_serde::decode::Error> {
        rmp_serde::from_slice(state).map(|Format::V1(room)| room)
    }
}
