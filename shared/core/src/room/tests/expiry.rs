//! A room is deleted once it has been idle for its lifetime, but never while a timer runs.

use super::*;

const SHORT_LIFETIME: Duration = secs(5);

impl Story {
    fn with_short_lifetime(mut self) -> Self {
        self.situation.timeouts.lifetime = SHORT_LIFETIME;
        self
    }

    /// Wakes the room when it asks to be woken, and at no other time.
    fn wake(&mut self) {
        self.situation.now = self.room.deadline(&self.situation.timeouts);
        self.wait(Duration::ZERO);
    }

    fn has_expired(&self) -> bool {
        self.room.clone().decide(&Command::Tick, &self.situation) == Ok(Decision::Delete)
    }

    fn assert_expires_in(&mut self, time: Duration) {
        let deadline = self.room.deadline(&self.situation.timeouts);
        assert_eq!(deadline, self.situation.now + time);
        self.skip(time - ms(1));
        assert!(!self.has_expired());
        self.skip(ms(1));
        assert!(self.has_expired());
    }
}

#[test]
fn a_friends_room_waits_for_its_lifetime_after_each_move() {
    let mut story = Story::friends(None);
    story.set_online(BOB, false);
    story.wait(29 * DAY);
    story.draw_all(&[0]);
    story.wait(29 * DAY);
    assert_eq!((story.ending(), story.countdown()), (None, None));
    assert_eq!(story.claim(Claim::Win), Err(Reason::NotAllowed));
    story.assert_expires_in(DAY);
}

#[test]
fn a_clock_that_outlasts_the_lifetime_runs_out_and_the_result_is_kept_for_a_lifetime() {
    let mut story = Story::friends(Some(MINUTE_PLUS_2)).with_short_lifetime();
    story.wait(secs(30));
    story.draw_all(&[0]);
    story.wake();
    assert_eq!(story.ending(), Some((Some(ANN), EndReason::Timeout)));
    story.assert_expires_in(SHORT_LIFETIME);
}

#[test]
fn a_room_that_is_woken_after_both_its_clock_and_its_lifetime_gets_its_result() {
    let mut story = Story::friends(Some(MINUTE_PLUS_2));
    story.wait(40 * DAY);
    assert_eq!(story.ending(), Some((Some(BOB), EndReason::Timeout)));
}

#[test]
fn a_no_show_and_an_outage_end_their_rounds_before_the_room_expires() {
    let no_show = Story::strangers();
    let mut outage = Story::strangers_under_way();
    outage.set_online(ANN, false);
    outage.set_online(BOB, false);
    for (story, cause) in [(no_show, AbortCause::NoShow), (outage, AbortCause::Outage)] {
        let mut story = story.with_short_lifetime();
        story.wake();
        assert_eq!(story.room.result().unwrap().cause, Some(cause));
    }
}

#[test]
fn whoever_waits_out_a_countdown_has_a_lifetime_in_which_to_claim() {
    let mut story = Story::strangers_under_way().with_short_lifetime();
    story.set_online(BOB, false);
    story.assert_expires_in(TIMEOUTS.absence + SHORT_LIFETIME);
}

#[test]
fn a_clock_that_never_starts_keeps_no_room() {
    let mut story = Story::hosted(Setup {
        clock: Some(MINUTE_PLUS_2),
        ..Grid::square(2).into()
    });
    story.set_online(ANN, false);
    story.run(Command::Join(player(BOB))).unwrap();
    story.assert_expires_in(TIMEOUTS.lifetime);
}
