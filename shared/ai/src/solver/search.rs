//! Alpha-beta with a null window: does the value reach a target?
//!
//! Every search returns a *verdict*: at or above the target it is a lower bound, and below it an
//! upper bound.

use super::order::{Order, Signature};
use super::table::Table;
use super::value::{Bounds, Deal, Value, round_up};
use super::web::{Summary, Web};
use crate::effort::{Budget, Stopped};

/// Smaller positions are solved too quickly for threads to gain by avoiding each other.
const SHARED_FROM_STRANDS: u32 = 14;

/// How many moves are tried in each position. Anything but `FULL` gives estimates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Width(pub u8);

impl Width {
    pub const FULL: Self = Self(u8::MAX);
}

pub(crate) struct Search<'a> {
    pub width: Width,
    table: &'a Table,
    budget: Budget<'a>,
    order: Order,
    /// The untried moves of every position on the path from the root.
    stack: Vec<Candidate>,
}

#[derive(Clone, Copy)]
struct Candidate {
    rank: i32,
    signature: Signature,
    slot: u8,
    postponed: bool,
}

impl<'a> Search<'a> {
    pub fn new(table: &'a Table, budget: Budget<'a>) -> Self {
        Self {
            width: Width::FULL,
            table,
            budget,
            order: Order::new(),
            stack: Vec::new(),
        }
    }

    pub fn work(&self) -> u64 {
        self.budget.spent()
    }

    /// The verdict on a move that makes `deal` and leaves `rest`.
    pub fn test_move(&mut self, deal: Deal, rest: &Web, target: Value) -> Result<Value, Stopped> {
        match deal {
            Deal::Take { boxes } => Ok(boxes + self.test(rest, target - boxes)?),
            Deal::Give { boxes } => Ok(-boxes - self.test(rest, 2 - boxes - target)?),
            Deal::Open { boxes, cost } => {
                // Both of the opponent's options must be good enough. After a decline, the mover is
                // on move again.
                let declined = self.test_move(
                    Deal::Take {
                        boxes: 2 * cost - boxes,
                    },
                    rest,
                    target,
                )?;
                if declined < target {
                    return Ok(declined);
                }
                Ok(declined.min(self.test_move(Deal::Give { boxes }, rest, target)?))
            }
        }
    }

    fn test(&mut self, web: &Web, target: Value) -> Result<Value, Stopped> {
        let summary = web.summary();
        let known = self.recall(summary);
        if let Some(verdict) = known.verdict(target) {
            return Ok(verdict);
        }
        let (key, work_before, base) = (self.key(summary), self.work(), self.stack.len());
        let shared = summary.strand_count() >= SHARED_FROM_STRANDS;
        if shared {
            self.table.set_busy(key, true);
        }
        let verdict = self
            .list_moves(web, target)
            .and_then(|best| self.try_moves(web, target, base, best));
        self.stack.truncate(base);
        if shared {
            self.table.set_busy(key, false);
        }
        let verdict = verdict?;
        self.table
            .set(key, known.learn(target, verdict), self.work() - work_before);
        Ok(verdict)
    }

    /// Stacks the moves that need a search, and returns the best verdict among those that do not.
    fn list_moves(&mut self, web: &Web, target: Value) -> Result<Value, Stopped> {
        let mut best = -web.summary().boxes;
        for slot in web.moves() {
            self.budget.spend(web.work_per_cut())?;
            let strand = web.strand(slot);
            // Opening a long strand loses all of it but the cost of declining, whatever else is
            // left.
            let ceiling = strand.cost_of_declining() - Value::from(strand.boxes);
            if strand.boxes > 2 && ceiling < target {
                best = best.max(round_up(ceiling - 1, target));
                continue;
            }
            let cut = web.cut(slot);
            match cut.deal.bounds(self.recall(cut.rest)).verdict(target) {
                Some(verdict) if verdict >= target => return Ok(verdict),
                Some(verdict) => best = best.max(verdict),
                None => {
                    let signature = Signature::new(web, strand);
                    let rank = self.order.rank(web, strand, &cut, signature);
                    self.stack.push(Candidate {
                        rank,
                        signature,
                        slot: slot as u8,
                        postponed: false,
                    });
                }
            }
        }
        Ok(best)
    }

    /// Searches the moves stacked from `base` up, until one reaches the target.
    fn try_moves(
        &mut self,
        web: &Web,
        target: Value,
        base: usize,
        mut best: Value,
    ) -> Result<Value, Stopped> {
        if best >= target {
            return Ok(best);
        }
        insertion_sort(&mut self.stack[base..]);
        self.stack.truncate(base + usize::from(self.width.0));

        let mut next = base;
        while let Some(&candidate) = self.stack.get(next) {
            let cut = web.cut(candidate.slot.into());
            if next > base && !candidate.postponed && self.table.is_busy(self.key(cut.rest)) {
                // Another thread is on it, and will probably have the answer by the time we come
                // back.
                self.stack.push(Candidate {
                    postponed: true,
                    ..candidate
                });
            } else {
                best = best.max(self.test_move(cut.deal, &web.after(&cut), target)?);
            }
            if best >= target {
                self.stack[base..next]
                    .iter()
                    .for_each(|failed| self.order.learn(failed.signature, false));
                self.order.learn(candidate.signature, true);
                break;
            }
            next += 1;
        }
        Ok(best)
    }

    fn recall(&self, position: Summary) -> Bounds {
        self.table
            .get_or(self.key(position), Bounds::of_boxes(position.boxes))
    }

    /// Each width has keys of its own, so an estimate is never taken for a proof.
    fn key(&self, position: Summary) -> u64 {
        position.key() ^ u64::from(!self.width.0).wrapping_mul(0x0101_0101_0101_0101)
    }
}

/// The lists are short, and this keeps the standard sorts out of the WebAssembly module.
fn insertion_sort(moves: &mut [Candidate]) {
    for sorted in 1..moves.len() {
        let candidate = moves[sorted];
        let mut place = sorted;
        while place > 0 && moves[place - 1].rank > candidate.rank {
            moves[place] = moves[place - 1];
            place -= 1;
        }
        moves[place] = candidate;
    }
}
