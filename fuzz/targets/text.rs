//! What people type and paste: whatever is accepted reads back as itself, and names come out fit to
//! show.
#![no_main]

use std::fmt::{Debug, Display};
use std::str::FromStr;

use dots_core::name;
use dots_core::player::PlayerId;
use dots_protocol::{EventCode, GameId, RoomCode};
use dots_rules::{Grid, Transcript};

libfuzzer_sys::fuzz_target!(|text: &str| {
    reads_back::<RoomCode>(text);
    reads_back::<EventCode>(text);
    reads_back::<GameId>(text);
    reads_back::<PlayerId>(text);
    reads_back::<Grid>(text);
    check_name(text);
    check_transcript(text);
});

fn reads_back<T: FromStr + Display + Debug + PartialEq>(text: &str) {
    if let Ok(value) = text.parse::<T>() {
        assert_eq!(value.to_string().parse().ok(), Some(value));
    }
}

fn check_name(typed: &str) {
    let Some(name) = name::clean(typed) else {
        return;
    };
    assert!(
        name.chars().count() <= 200 && name.trim() == name && is_inert(&name),
        "{name:?}"
    );
    assert!(
        !name::skeleton(&name).is_empty(),
        "{name:?} looks like nothing"
    );
    assert_eq!(
        name::clean(&name),
        Some(name),
        "saving a name again must not change it"
    );
}

fn check_transcript(text: &str) {
    match text.parse::<Transcript>() {
        Ok(Transcript { game, names, .. }) => {
            assert!(
                names.iter().flatten().all(|name| is_inert(name)),
                "{names:?}"
            );
            let export = format!("[Board \"{}\"]\n{}", game.grid(), game.notation());
            assert_eq!(export.parse().map(|read: Transcript| read.game), Ok(game));
        }
        Err(cause) => assert!(is_inert(&cause.to_string()), "{cause:?}"),
    }
}

/// Nothing in it can steer a terminal, or turn the text around it.
fn is_inert(text: &str) -> bool {
    !text
        .chars()
        .any(|c| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'))
}
