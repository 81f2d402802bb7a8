//! How hard a player may think.

/// Work between two looks at the stop check: a fraction of a millisecond.
const WORK_PER_CHECK: u64 = 4096;

/// A limit on thinking. The default is the level's own fixed amount of work; for a solver, no
/// limit.
///
/// A unit of work is about one move examined. The count is the same on every machine.
#[derive(Clone, Copy)]
pub struct Effort<'a> {
    work: Work,
    stop: &'a dyn Fn() -> bool,
}

#[derive(Clone, Copy)]
enum Work {
    Percent(u32),
    Exactly(u64),
}

impl Default for Effort<'_> {
    fn default() -> Self {
        Self {
            work: Work::Percent(100),
            stop: &|| false,
        }
    }
}

impl<'a> Effort<'a> {
    /// Allows this percentage of the level's own amount of work.
    pub fn percent(self, percent: u32) -> Self {
        Self {
            work: Work::Percent(percent),
            ..self
        }
    }

    /// Allows this much work in place of the level's own amount.
    pub fn work(self, work: u64) -> Self {
        Self {
            work: Work::Exactly(work),
            ..self
        }
    }

    /// Ends the thinking once `stop` returns true; a player then gives its best line so far.
    /// It is asked a few thousand times a second.
    pub fn stop_when(self, stop: &'a dyn Fn() -> bool) -> Self {
        Self { stop, ..self }
    }

    pub(crate) fn budget(self, own_work: u64) -> Budget<'a> {
        let limit = match self.work {
            Work::Percent(percent) => (own_work / 100).saturating_mul(percent.into()),
            Work::Exactly(work) => work,
        };
        Budget {
            spent: 0,
            next_check: 0,
            limit,
            stop: self.stop,
        }
    }
}

/// The account of one search's work.
pub(crate) struct Budget<'a> {
    spent: u64,
    next_check: u64,
    limit: u64,
    stop: &'a dyn Fn() -> bool,
}

/// The budget ran out, or the stop check said so.
#[derive(Debug)]
pub(crate) struct Stopped;

impl Budget<'_> {
    pub fn limit(&self) -> u64 {
        self.limit
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn spend(&mut self, work: u64) -> Result<(), Stopped> {
        self.spent += work;
        if self.spent > self.next_check {
            if self.spent > self.limit || (self.stop)() {
                return Err(Stopped);
            }
            self.next_check = self.limit.min(self.spent + WORK_PER_CHECK);
        }
        Ok(())
    }
}
