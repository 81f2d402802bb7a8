//! What the build script accepts, and what it refuses.

// The build script's own modules, of which these tests need only a part.
#![allow(dead_code)]

#[path = "../build/catalogue.rs"]
mod catalogue;
#[path = "../build/parameter.rs"]
mod parameter;
#[path = "../build/template.rs"]
mod template;

use catalogue::Catalogue;

const ENGLISH: &str = "
# $player (Person) - Who.
# $boxes (Number) - How many.
# $side (Side: top, bottom) - Where.
round-took = whatever
";
const CORRECT: &str = "round-took = { $player ->
    [you] Du
   *[other] { $player }
} { $boxes } { $side ->
    [top] oben
   *[bottom] unten
}
";

/// Compiles a translation of [`ENGLISH`].
fn compile(round: &str, phrases: &str) -> Result<Vec<String>, String> {
    let attempt = || {
        let (mut english, mut translation) = (Catalogue::default(), Catalogue::default());
        english.add_file("round", ENGLISH)?;
        translation.add_file("round", round)?;
        translation.add_file("phrases", phrases)?;
        template::compile(&translation, &english.declarations()?, str::to_owned)
    };
    attempt().map_err(|error| format!("{error:#}"))
}

#[test]
fn a_translation_may_have_phrases_and_terms_of_its_own() {
    let phrases = "-box = Feld
boxes = { $boxes ->
   *[other] { $boxes } { -box }er
    [one] ein { -box }
}";
    assert_eq!(
        compile(&CORRECT.replace("{ $boxes }", "{ boxes }"), phrases).unwrap(),
        ["{t0|you:Du|:{t0}} {n1|one:ein Feld|:{n1} Felder} {t2|top:oben|:unten}"]
    );
}

#[test]
fn each_mistake_in_a_translation_stops_the_build() {
    let mistakes = [
        ("round-took", "round-taken", "round-took is missing"),
        (
            "round-took",
            "round-extra = x\nround-took",
            "nothing uses round-extra",
        ),
        ("round-took", "round-took = x\nround-took", "defined twice"),
        ("{ $boxes }", "", "$boxes is not used"),
        (
            "{ $boxes }",
            "{ $boxes } { $count }",
            "does not declare $count",
        ),
        (
            "{ $boxes }",
            "{ $boxes } { $side }",
            "can only be selected on",
        ),
        ("{ $boxes }", "{ $boxes } { $player }", "may be the reader"),
        (
            "{ $boxes }",
            "{ $boxes } { round-took }",
            "refers to itself",
        ),
        ("{ $boxes }", "{ DATETIME($boxes) }", "may stand in braces"),
        ("[top]", "[left]", "never [left]"),
        ("[top] oben", "", "[top] is missing"),
        ("[you] Du", "", "[you] is missing"),
        ("oben", "</script>", "cannot hold"),
        ("*[bottom]", "[bottom]", "line 7"),
    ];
    for (right, wrong, complaint) in mistakes {
        let error = compile(&CORRECT.replace(right, wrong), "").unwrap_err();
        assert!(error.contains(complaint), "{wrong}: {error}");
    }
}
