//! Messages as WebSocket frames: text for JSON, binary for MessagePack.

use dots_protocol::{ClientMessage, Reason, Refusal, ServerMessage};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Control, Data, OpCode};

/// Messages that leave together, encoded at most once in each encoding however many read them.
pub struct Frames<'a> {
    messages: &'a [ServerMessage],
    encoded: [Option<Vec<u8>>; 2],
}

impl<'a> Frames<'a> {
    pub fn new(messages: &'a [ServerMessage]) -> Self {
        Self {
            messages,
            encoded: [None, None],
        }
    }

    pub(super) fn bytes(&mut self, json: bool) -> &[u8] {
        self.encoded[usize::from(json)].get_or_insert_with(|| {
            let mut bytes = Vec::with_capacity(128);
            for message in self.messages {
                append(
                    &mut bytes,
                    OpCode::Data(if json { Data::Text } else { Data::Binary }),
                    |payload| {
                        let written = match json {
                            true => serde_json::to_writer(payload, message).is_ok(),
                            false => rmp_serde::encode::write_named(payload, message).is_ok(),
                        };
                        assert!(written, "messages are plain data");
                    },
                );
            }
            bytes
        })
    }
}

pub(super) fn control(kind: Control, payload: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    append(&mut bytes, OpCode::Control(kind), |bytes| {
        bytes.extend(payload)
    });
    bytes
}

/// The header names the payload's length, so it is written second and then moved in front.
fn append(bytes: &mut Vec<u8>, opcode: OpCode, write_payload: impl FnOnce(&mut Vec<u8>)) {
    let start = bytes.len();
    write_payload(bytes);
    let (header, length) = (
        FrameHeader {
            opcode,
            ..FrameHeader::default()
        },
        (bytes.len() - start) as u64,
    );
    header
        .format(length, bytes)
        .expect("a vector takes any length");
    bytes[start..].rotate_right(header.len(length));
}

/// None for control frames.
pub fn decode(frame: &Message) -> Option<Result<ClientMessage, Refusal>> {
    let unreadable =
        |cause: String| Reason::BadMessage.because(format!("unreadable message: {cause:.300}"));
    match frame {
        Message::Binary(bytes) => {
            Some(dots_protocol::unpack(bytes).map_err(|cause| unreadable(cause.to_string())))
        }
        Message::Text(text) => Some(from_json(text).map_err(|cause| unreadable(cause.to_string()))),
        _ => None,
    }
}

/// serde_json skips an unknown field at any depth, but limits a `Value` to 128 levels. A short text
/// cannot have more.
fn from_json(text: &str) -> serde_json::Result<ClientMessage> {
    if text.len() <= 2 * 128 {
        serde_json::from_str(text)
    } else {
        serde_json::from_value(text.parse()?)
    }
}
