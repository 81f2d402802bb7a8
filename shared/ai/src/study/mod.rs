//! Review and analysis of two-player games.
//!
//! Only the [`Oracle`] searches. Everything else is worked out from its [`Findings`], and names the
//! [`Question`] that it wants answered next. So the oracle can sit in a worker, and results can be
//! shown as they arrive.
//!
//! ```
//! use dots_ai::study::{Findings, Oracle, Review};
//! use dots_rules::Transcript;
//!
//! let game = "2x1 b3 b1 a2 c2 d3 d1 e2".parse::<Transcript>()?.game;
//! let (oracle, mut findings) = (Oracle::default(), Findings::default());
//! while let Some(question) = Review::next_question(&game, &findings) {
//!     findings.record(question, oracle.answer(question));
//! }
//! assert_eq!(Review::new(&game, &findings).proven_from(), Some(0));
//! # Ok::<(), dots_rules::BadTranscript>(())
//! ```

mod analysis;
mod findings;
mod oracle;
mod reason;
mod review;
mod verdict;

pub use analysis::Analysis;
pub use findings::{Attempts, Findings};
pub use oracle::{Answer, Oracle, Question, Task};
pub use reason::{Gift, Reason};
pub use review::{Mistake, Review};
pub use verdict::Verdict;
