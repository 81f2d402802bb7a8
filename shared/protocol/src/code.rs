//! The short names of rooms and events.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A room's code: six characters that are easy to read aloud, or to type from another screen.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct RoomCode([u8; 6]);

/// The text is not a room code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a room code")]
pub struct BadCode;

/// An event's code: an E and six more characters. No room code has an E, so one text field can take
/// either kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct EventCode(pub RoomCode);

/// The text is not an event code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not an event code")]
pub struct BadEventCode;

impl RoomCode {
    /// No 0, 1 or L, which are mistaken for letters, and no vowels, so that no code spells a word.
    const ALPHABET: &[u8] = b"23456789BCDFGHJKMNPQRSTVWXYZ";

    /// The code that these random bits spell.
    pub fn from_random(mut bits: u64) -> Self {
        let base = Self::ALPHABET.len() as u64;
        Self(std::array::from_fn(|_| {
            let digit = bits % base;
            bits /= base;
            Self::ALPHABET[digit as usize]
        }))
    }

    /// The code in capitals.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("codes are ASCII")
    }
}

impl FromStr for RoomCode {
    type Err = BadCode;

    /// Ignores letter case, spaces, and dashes of the kinds that keyboards put in.
    fn from_str(text: &str) -> Result<Self, BadCode> {
        let mut typed = text
            .chars()
            .filter(|&c| !c.is_whitespace() && !matches!(c, '-' | '‐'..='―' | '−'));
        let mut code = [0; 6];
        for byte in &mut code {
            *byte = typed
                .next()
                .filter(char::is_ascii_alphanumeric)
                .ok_or(BadCode)?
                .to_ascii_uppercase() as u8;
        }
        match typed.next() {
            None => Ok(Self(code)),
            Some(_) => Err(BadCode),
        }
    }
}

impl TryFrom<String> for RoomCode {
    type Error = BadCode;

    fn try_from(text: String) -> Result<Self, BadCode> {
        text.parse()
    }
}

impl From<RoomCode> for String {
    fn from(code: RoomCode) -> Self {
        code.as_str().into()
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl FromStr for EventCode {
    type Err = BadEventCode;

    fn from_str(text: &str) -> Result<Self, BadEventCode> {
        text.trim_start()
            .strip_prefix(['E', 'e'])
            .and_then(|rest| rest.parse().ok())
            .map(Self)
            .ok_or(BadEventCode)
    }
}

impl TryFrom<String> for EventCode {
    type Error = BadEventCode;

    fn try_from(text: String) -> Result<Self, BadEventCode> {
        text.parse()
    }
}

impl From<EventCode> for String {
    fn from(code: EventCode) -> Self {
        code.to_string()
    }
}

impl fmt::Display for EventCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "E{}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_as_people_type_it() {
        for typed in [
            "K7M2QX",
            "k7m2qx",
            " k7m 2qx\r\n",
            "K7M-2QX",
            "k7m\u{a0}–\u{a0}2qx",
        ] {
            assert_eq!(typed.parse::<RoomCode>().unwrap().as_str(), "K7M2QX");
        }
        for typed in ["", "K7M2Q", "K7M2QXX", "K7M2Q/", "K7M2Qé"] {
            assert_eq!(typed.parse::<RoomCode>(), Err(BadCode));
        }
    }

    #[test]
    fn no_text_is_both_an_event_code_and_a_room_code() {
        for typed in ["EK7M2QX", " ek7m-2qx\n", "e k7m 2qx"] {
            assert_eq!(typed.parse::<EventCode>().unwrap().to_string(), "EK7M2QX");
            assert_eq!(typed.parse::<RoomCode>(), Err(BadCode));
        }
        for typed in ["K7M2QX", "EK7M2Q", "KK7M2QX"] {
            assert_eq!(typed.parse::<EventCode>(), Err(BadEventCode));
        }
    }
}
