//! How hard a player may think.

/// A limit on thinking. The default is the level's own fixed amount of work.
#[derive(Clone, Copy)]
pub struct Effort<'a> {
    percent: u32,
    stop: &'a dyn Fn() -> bool,
}

impl Default for Effort<'_> {
    fn default() -> Self {
        Self { percent: 100, stop: &|| false }
    }
}

impl<'a> Effort<'a> {
    /// Allows this percentage of the level's own amount of work.
    pub fn percent(self, percent: u32) -> Self {
        Self { percent, ..self }
    }

    /// Ends the thinking once `stop` returns true, with the best line found so far.
    /// It is asked about a thousand times a second.
    pub fn stop_when(self, stop: &'a dyn Fn() -> bool) -> Self {
        Self { stop, ..self }
    }

    pub(crate) fn budget(self, own_work: u64) -> Budget<'a> {
        Budget { left: own_work.saturating_mul(self.percent.into()) / 100, stop: self.stop }
    }
}

/// The work that a search may still do, in positions visited.
pub(crate) struct Budget<'a> {
    left: u64,
    stop: &'a dyn Fn() -> bool,
}

impl Budget<'_> {
    /// Pays for one position, if it can.
    pub fn spend(&mut self) -> Option<()> {
        if self.left.is_multiple_of(1024) && (self.stop)() {
            self.left = 0;
        }
        self.left = self.left.checked_sub(1)?;
        Some(())
    }
}
