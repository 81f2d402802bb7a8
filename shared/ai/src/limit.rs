//! Limits on how long a search may run.

/// The work between two calls of the stop function. It takes a fraction of a millisecond.
const WORK_PER_CHECK: u64 = 4096;

/// How much work a search may do, and when it must stop early.
///
/// By default, a computer level does its own standard amount of work, and a solver has no limit.
/// One unit of work is about one move examined. The count is the same on every machine.
#[derive(Clone, Copy)]
pub struct SearchLimit<'a> {
    work: Work,
    should_stop: &'a dyn Fn() -> bool,
}

#[derive(Clone, Copy)]
enum Work {
    PercentOfStandard(u32),
    Exactly(u64),
}

impl Default for SearchLimit<'_> {
    fn default() -> Self {
        Self {
            work: Work::PercentOfStandard(100),
            should_stop: &|| false,
        }
    }
}

impl<'a> SearchLimit<'a> {
    /// Allows this percentage of the level's standard amount of work.
    pub fn percent(self, percent: u32) -> Self {
        Self {
            work: Work::PercentOfStandard(percent),
            ..self
        }
    }

    /// Allows this many units of work, instead of the level's standard amount.
    pub fn work(self, work: u64) -> Self {
        Self {
            work: Work::Exactly(work),
            ..self
        }
    }

    /// Stops the search once `should_stop` returns true. It is called a few thousand times a
    /// second. A computer level that is stopped plays the best line that it has found so far.
    pub fn stop_when(self, should_stop: &'a dyn Fn() -> bool) -> Self {
        Self {
            should_stop,
            ..self
        }
    }

    /// A new budget for one search, by a caller whose standard amount of work is `standard_work`.
    pub(crate) fn budget(self, standard_work: u64) -> Budget<'a> {
        let total = match self.work {
            Work::PercentOfStandard(percent) => {
                (standard_work / 100).saturating_mul(percent.into())
            }
            Work::Exactly(work) => work,
        };
        Budget {
            spent: 0,
            next_check: 0,
            total,
            should_stop: self.should_stop,
        }
    }
}

/// Counts one search's work against its limit.
pub(crate) struct Budget<'a> {
    spent: u64,
    /// When `spent` passes this, `total` and `should_stop` are checked.
    next_check: u64,
    total: u64,
    should_stop: &'a dyn Fn() -> bool,
}

/// The search ended early, because its budget ran out or its stop function returned true.
#[derive(Debug)]
pub(crate) struct Stopped;

impl Budget<'_> {
    /// The work allowed in all.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// The work done so far.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Counts more work. Fails if the search must stop.
    pub fn spend(&mut self, work: u64) -> Result<(), Stopped> {
        self.spent += work;
        if self.spent > self.next_check {
            if self.spent > self.total || (self.should_stop)() {
                return Err(Stopped);
            }
            self.next_check = self.total.min(self.spent + WORK_PER_CHECK);
        }
        Ok(())
    }
}
