//! What each message costs. A new message does not compile until it is listed here.

use dots_protocol::{ClientMessage, Refusal};

use super::Session;
use crate::limits::Rate;

impl Session {
    /// Refuses a message that is over a limit, or that other nodes could not be told of.
    pub(super) fn check_cost(&self, message: &ClientMessage) -> Result<(), Refusal> {
        use ClientMessage as Message;
        let Self {
            services, address, ..
        } = self;
        let spend = |rate| services.limits.spend(rate, *address);
        match message {
            Message::Lobby {}
            | Message::Leaderboard {}
            | Message::Replay { .. }
            | Message::MyGames { .. }
            | Message::Whois { .. }
            | Message::NewToken {}
            | Message::FindEntrants { .. }
            | Message::EntrantResults { .. }
            | Message::Configure(_) => spend(Rate::Lookup),

            Message::Rename { .. } => {
                spend(Rate::Lookup)?;
                Ok(services.health.check_can_publish()?)
            }

            Message::Rematch { .. } | Message::FreeSeat { .. } | Message::Leave {} => {
                spend(Rate::Rematch)
            }

            // The first three spend a new room, but only once they are known to be valid.
            Message::Create(_) | Message::CreateEvent(_) | Message::Seek(_) | Message::Erase {} => {
                Ok(services.health.check_can_publish()?)
            }

            // `Limits::look_up_code` charges these.
            Message::Join { .. }
            | Message::Watch { .. }
            | Message::Visit { .. }
            | Message::JoinEvent { .. }
            | Message::VisitEvent { .. }
            | Message::WatchEvent { .. } => Ok(()),

            // The event's task charges these.
            Message::StartEvent {}
            | Message::PauseEvent {}
            | Message::EndEvent { .. }
            | Message::Rest { .. }
            | Message::RenameEntrant { .. }
            | Message::RemoveEntrant { .. }
            | Message::VoidResult { .. } => Ok(()),

            // The limit on each socket's frames is enough for these.
            Message::Hello { .. }
            | Message::Listen {}
            | Message::Ping {}
            | Message::Visibility { .. }
            | Message::Unfollow {}
            | Message::CancelSeek {}
            | Message::Move(_)
            | Message::Start { .. }
            | Message::Resign { .. }
            | Message::Abort { .. }
            | Message::StandIn { .. }
            | Message::Claim { .. }
            | Message::React { .. } => Ok(()),
        }
    }
}
