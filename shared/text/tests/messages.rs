//! Messages as a player reads them.

use dots_protocol::Reason;
use dots_text::{Language, Person, common, event, online, refusal, round};

fn pseudo() -> &'static Language {
    Language::find("ar-xb").unwrap()
}

#[test]
fn numbers_select_by_exact_value_by_plural_and_by_ordinal() {
    assert_eq!([0, 1, 2].map(event::boxes), ["0 boxes", "1 box", "2 boxes"]);
    assert_eq!(
        event::wins_and_losses(2, 0, 1, 9),
        "2 won · 1 lost · 9 boxes"
    );
    assert_eq!(
        [1, 2, 3, 4, 11, 12, 13, 21, 111].map(round::ordinal),
        [
            "1st", "2nd", "3rd", "4th", "11th", "12th", "13th", "21st", "111th"
        ]
    );
}

#[test]
fn a_name_is_only_ever_a_name() {
    assert_eq!(round::wins(Person::Named("you")), "you wins");
    assert_eq!(round::wins(Person::Named("{t0|:}")), "{t0|:} wins");
}

#[test]
fn a_name_is_isolated_wherever_it_may_run_against_its_sentence() {
    assert_eq!(online::wants_rematch("Zoë"), "Zoë wants a rematch");
    assert_eq!(
        online::wants_rematch("ليلى"),
        "\u{2068}ليلى\u{2069} wants a rematch"
    );
    let right_to_left = pseudo().scope(|| online::wants_rematch("Ann"));
    assert!(right_to_left.starts_with("\u{2068}Ann\u{2069} "));
}

#[test]
fn the_pseudo_locale_is_longer_right_to_left_and_marks_every_letter() {
    let (english, disguised) = (common::in_brief(), pseudo().scope(common::in_brief));
    let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count();
    assert!(letters(disguised) * 10 > letters(english) * 13);
    assert_eq!(disguised.matches('\u{323}').count(), letters(disguised));
    assert_eq!(
        (pseudo().direction(), Language::english().direction()),
        ("rtl", "ltr")
    );
}

#[test]
fn a_refusal_is_english_for_bots_and_is_worded_afresh_for_each_reader() {
    let refused = pseudo().scope(|| Reason::RoomFull.because(refusal::event_full(1000)));
    assert_eq!(refused.message, "an event takes at most 1000 entrants");

    let cause = refused.cause.unwrap();
    assert_eq!(
        (&*cause.id, &cause.args[..]),
        ("event-full", &["1000".into()][..])
    );
    assert_eq!(dots_text::explain(&cause), Some(refused.message));
    let disguised = pseudo().scope(|| dots_text::explain(&cause)).unwrap();
    assert!(disguised.contains(" 1000 ") && !disguised.contains("event"));
}

#[test]
fn the_first_bundle_has_the_words_of_a_game_and_not_those_of_the_lessons() {
    let english = Language::english();
    let (first, rest) = (english.first_bundle(), english.rest_bundle());
    assert!(first.contains(round::rule()) && !rest.contains(round::rule()));
    let lesson = dots_text::learn::loops_gist();
    assert!(rest.contains(lesson) && !first.contains(lesson));
}
