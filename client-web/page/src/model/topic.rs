//! What can follow `/learn/` in an address.

use dots_ai::Grade;

use super::Route;
use super::lessons::LESSONS;

/// By [`Grade::ALL`].
const GRADES: [&str; 4] = ["easy", "medium", "hard", "expert"];
const DAILY: &str = "daily";

/// A step of a lesson, or a puzzle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    /// Both count from 0.
    Lesson {
        lesson: usize,
        step: usize,
    },
    Puzzle(Grade, u32),
    Daily,
}

impl Topic {
    /// The numbers above this are the daily puzzles'.
    pub const LAST_PUZZLE: u32 = 1_000_000_000;

    /// Reads a name, perhaps with a number from 1 after a dash.
    pub fn parse(topic: &str) -> Option<Self> {
        let topic = topic.to_ascii_lowercase();
        let numbered = topic
            .rsplit_once('-')
            .and_then(|(name, number)| Some((name, number.parse().ok()?)));
        let (name, number @ 1..=Self::LAST_PUZZLE) = numbered.unwrap_or((&topic, 1)) else {
            return None;
        };
        if let Some(grade) = GRADES.iter().position(|&grade| grade == name) {
            return Some(Self::Puzzle(Grade::ALL[grade], number));
        }
        let Some(lesson) = LESSONS.iter().position(|lesson| lesson.name == name) else {
            return (topic == DAILY).then_some(Self::Daily);
        };
        let step = number as usize - 1;
        (step < LESSONS[lesson].steps.len()).then_some(Self::Lesson { lesson, step })
    }

    /// The screen that shows it.
    pub fn route(self) -> Route {
        Route::Learn(match self {
            Self::Lesson { lesson, step: 0 } => LESSONS[lesson].name.into(),
            Self::Lesson { lesson, step } => format!("{}-{}", LESSONS[lesson].name, step + 1),
            Self::Puzzle(grade, number) => format!("{}-{number}", GRADES[grade as usize]),
            Self::Daily => DAILY.into(),
        })
    }

    /// The puzzle that everyone gets on this day.
    pub fn daily(day: u32) -> (Grade, u32) {
        (Grade::Medium, Self::LAST_PUZZLE + day)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_leads_back_to_its_topic() {
        let lessons = LESSONS.iter().enumerate();
        let steps = lessons.flat_map(|(lesson, it)| {
            (0..it.steps.len()).map(move |step| Topic::Lesson { lesson, step })
        });
        for topic in steps.chain([Topic::Daily, Topic::Puzzle(Grade::Hard, 12)]) {
            let Route::Learn(name) = topic.route() else {
                unreachable!()
            };
            assert_eq!(Topic::parse(&name.to_uppercase()), Some(topic));
        }
        assert_eq!(
            ["loops-9", "easy-0", "easy-1000000001", "daily-2", "chess"].map(Topic::parse),
            [None; 5]
        );
    }
}
