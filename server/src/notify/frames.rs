//! Encoding messages as WebSocket frames.

use dots_protocol::ServerMessage;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Control, Data, OpCode};

/// How a socket's messages are encoded. Its `hello` chooses.
#[derive(Clone, Copy, Default)]
pub enum Encoding {
    /// In binary frames.
    #[default]
    MessagePack,
    /// In text frames.
    Json,
}

/// Messages that leave together. They are encoded at most once in each encoding, however many
/// sockets get them.
pub struct Frames<'a> {
    messages: &'a [ServerMessage],
    /// By [`Encoding`].
    encoded: [Option<Vec<u8>>; 2],
}

impl<'a> Frames<'a> {
    /// Encodes nothing yet.
    pub fn new(messages: &'a [ServerMessage]) -> Self {
        Self {
            messages,
            encoded: [None, None],
        }
    }

    pub(super) fn bytes(&mut self, encoding: Encoding) -> &[u8] {
        self.encoded[encoding as usize].get_or_insert_with(|| encode(self.messages, encoding))
    }
}

fn encode(messages: &[ServerMessage], encoding: Encoding) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(128);
    for message in messages {
        let start = bytes.len();
        let kind = match encoding {
            Encoding::MessagePack => {
                rmp_serde::encode::write_named(&mut bytes, message).expect("it is plain data");
                Data::Binary
            }
            Encoding::Json => {
                serde_json::to_writer(&mut bytes, message).expect("it is plain data");
                Data::Text
            }
        };
        insert_header(&mut bytes, start, OpCode::Data(kind));
    }
    bytes
}

pub(super) fn control(kind: Control, payload: &[u8]) -> Vec<u8> {
    let mut bytes = payload.to_vec();
    insert_header(&mut bytes, 0, OpCode::Control(kind));
    bytes
}

/// Turns the payload from `start` on into a frame. The header gives the payload's length, so it is
/// written last and then moved in front.
fn insert_header(bytes: &mut Vec<u8>, start: usize, opcode: OpCode) {
    let header = FrameHeader {
        opcode,
        ..FrameHeader::default()
    };
    let length = (bytes.len() - start) as u64;
    header
        .format(length, bytes)
        .expect("a vector takes any length");
    bytes[start..].rotate_right(header.len(length));
}
