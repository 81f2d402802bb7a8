//! Every word that a player reads or hears.
//!
//! The words are in the Fluent files of `locales/`. The build script checks those, and makes a
//! module here for each file and a function for each message. `docs/text.md` says how to add one.
//!
//! ```
//! use dots_text::{Person, round};
//!
//! assert_eq!(round::wins(Person::Reader), "You win");
//! assert_eq!(round::wins(Person::Named("Ann")), "Ann wins");
//! ```

#![warn(missing_docs)]

mod cause;
#[cfg_attr(target_arch = "wasm32", path = "platform/browser.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "platform/native.rs")]
mod platform;
mod shared;
mod template;
mod voice;

pub use cause::{bad_board, explain, illegal_move};
pub use platform::list;
#[cfg(target_arch = "wasm32")]
pub use platform::load;
#[cfg(not(target_arch = "wasm32"))]
pub use platform::{LANGUAGES, Language};
pub use shared::{credited_name, level, name_of, score, size, versus};
use template::Argument;
pub use template::Person;
pub use voice::Voice;

include!(concat!(env!("OUT_DIR"), "/messages.rs"));

/// Shown in place of a message whose bundle the page has not loaded. The browser tests look for it.
const NOT_LOADED: &str = "\u{fffd}";

/// A message's template. For a message without arguments, that is its text.
#[inline(never)]
fn message(number: usize) -> &'static str {
    platform::template(number).unwrap_or(NOT_LOADED)
}

#[inline(never)]
fn fill(number: usize, arguments: &[Argument]) -> String {
    template::fill(message(number), arguments)
}
