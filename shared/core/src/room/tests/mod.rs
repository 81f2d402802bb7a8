mod allowed;
mod changes;
mod events;
mod expiry;
mod fairness;
mod formats;
mod groups;
mod one_on_one;
mod random;
mod story;

use std::time::Duration;

use dots_protocol::{AbortCause, Awaited, Claim, EndReason, GameId, Move, Reason};

use self::story::*;
use super::*;
