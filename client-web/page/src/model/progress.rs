//! The lessons done and the puzzles solved in this browser.

use dots_ai::Grade;

use super::Topic;
use super::lessons::LESSONS;

/// What the learner has done.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    /// By name.
    pub(super) lessons: Vec<String>,
    /// By grade.
    pub(super) puzzles: Vec<Solved>,
    /// Counted in days: the latest solved, and how many in a row up to it.
    pub(super) daily: Solved,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Solved {
    pub(super) latest: u32,
    pub(super) count: u32,
}

impl Progress {
    /// Solving the same thing again changes nothing.
    pub fn solve(&mut self, topic: Topic, today: u32) {
        match topic {
            Topic::Lesson { lesson, step }
                if step + 1 == LESSONS[lesson].steps.len() && !self.has_done(lesson) =>
            {
                self.lessons.push(LESSONS[lesson].name.into());
            }
            Topic::Puzzle(grade, number) if number > self.of(grade).latest => {
                let solved = Solved {
                    latest: number,
                    count: self.solved(grade).saturating_add(1),
                };
                self.puzzles.resize(Grade::ALL.len(), Solved::default());
                self.puzzles[grade as usize] = solved;
            }
            Topic::Daily if !self.has_solved_daily(today) => {
                self.daily = Solved {
                    latest: today,
                    count: self.streak(today).saturating_add(1),
                };
            }
            _ => {}
        }
    }

    /// Whether a lesson's last step has been solved.
    pub fn has_done(&self, lesson: usize) -> bool {
        self.lessons.iter().any(|name| name == LESSONS[lesson].name)
    }

    /// How many puzzles of a grade have been solved.
    pub fn solved(&self, grade: Grade) -> u32 {
        self.of(grade).count
    }

    /// The puzzle after the latest one solved.
    pub fn next_puzzle(&self, grade: Grade) -> Topic {
        Topic::Puzzle(grade, self.of(grade).latest % Topic::LAST_PUZZLE + 1)
    }

    /// Whether today's puzzle is solved.
    pub fn has_solved_daily(&self, today: u32) -> bool {
        self.daily.latest == today
    }

    /// Days in a row. It lasts until a whole day is missed.
    pub fn streak(&self, today: u32) -> u32 {
        if today.abs_diff(self.daily.latest) <= 1 {
            self.daily.count
        } else {
            0
        }
    }

    fn of(&self, grade: Grade) -> Solved {
        self.puzzles
            .get(grade as usize)
            .copied()
            .unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_streak_counts_each_day_once_and_ends_with_a_missed_day() {
        let mut progress = Progress::default();
        [100, 101, 101]
            .into_iter()
            .for_each(|day| progress.solve(Topic::Daily, day));
        assert_eq!([101, 102, 103].map(|day| progress.streak(day)), [2, 2, 0]);
        progress.solve(Topic::Daily, 103);
        assert_eq!(progress.streak(103), 1);
    }

    #[test]
    fn a_puzzle_counts_once_and_leads_to_the_next() {
        let mut progress = Progress::default();
        [1, 3, 3]
            .into_iter()
            .for_each(|number| progress.solve(Topic::Puzzle(Grade::Hard, number), 0));
        assert_eq!(
            (
                progress.solved(Grade::Hard),
                progress.next_puzzle(Grade::Hard)
            ),
            (2, Topic::Puzzle(Grade::Hard, 4))
        );
        assert_eq!(
            progress.next_puzzle(Grade::Easy),
            Topic::Puzzle(Grade::Easy, 1)
        );
    }
}
