//! Works out whose request the server is answering, when several senders share a socket.
//!
//! Replies name no request, but they come in order. So a `ping` goes before each change of sender,
//! and its `pong` marks the place where that sender's replies begin.

use std::collections::VecDeque;

/// Tells one sender from another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SenderId(pub u32);

/// The record of one socket's pings.
#[derive(Debug, Default)]
pub struct Replies {
    last_sender: Option<SenderId>,
    /// For each ping that has no pong yet, whose messages follow it.
    pings: VecDeque<Option<SenderId>>,
    recipient: Option<SenderId>,
}

impl Replies {
    /// Notes who sends next. If that is a change it returns true, and a ping must be sent first.
    pub fn switch_to(&mut self, sender: SenderId) -> bool {
        self.last_sender.replace(sender) != Some(sender)
    }

    /// Notes a ping, whatever it was sent for.
    pub fn ping_sent(&mut self) {
        self.pings.push_back(self.last_sender);
    }

    /// Notes a pong.
    pub fn pong_received(&mut self) {
        if let Some(sender) = self.pings.pop_front() {
            self.recipient = sender;
        }
    }

    /// Whether any ping is unanswered.
    pub fn awaits_pong(&self) -> bool {
        !self.pings.is_empty()
    }

    /// The sender that a reply arriving now is for.
    pub fn recipient(&self) -> Option<SenderId> {
        self.recipient
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROOM: SenderId = SenderId(1);
    const SHEET: SenderId = SenderId(2);

    /// Returns whether the message needed a ping.
    fn send(replies: &mut Replies, sender: SenderId) -> bool {
        let needs_ping = replies.switch_to(sender);
        if needs_ping {
            replies.ping_sent();
        }
        needs_ping
    }

    #[test]
    fn only_a_change_of_sender_costs_a_ping() {
        let mut replies = Replies::default();
        let pings = [ROOM, ROOM, SHEET, ROOM].map(|sender| send(&mut replies, sender));
        assert_eq!(pings, [true, false, true, true]);
    }

    #[test]
    fn replies_follow_their_senders_pong_whatever_other_pings_come_between() {
        let mut replies = Replies::default();
        replies.ping_sent();
        send(&mut replies, ROOM);
        replies.ping_sent();
        send(&mut replies, SHEET);

        let mut recipients = Vec::new();
        while replies.awaits_pong() {
            replies.pong_received();
            recipients.push(replies.recipient());
        }
        assert_eq!(recipients, [None, Some(ROOM), Some(ROOM), Some(SHEET)]);
    }
}
