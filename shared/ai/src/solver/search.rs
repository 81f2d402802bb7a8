//! Fail-soft alpha-beta search with a null window.
//!
//! Each search tests whether a value is at least some `target`, and returns a *bound*. A result at
//! or above the target is a lower bound on the value. A result below the target is an upper bound.

use super::graph::{Graph, Summary};
use super::order::{HistoryIndex, MoveOrder};
use super::table::TranspositionTable;
use super::value::{Bounds, Exchange, Value, round_up_to_parity};
use crate::limit::{Budget, Stopped};

/// Threads avoid searching the same position only if it has at least this many edges. Smaller
/// positions are solved too quickly for that to pay.
const MIN_EDGES_TO_MARK_BUSY: u32 = 14;

/// The most moves that are searched in each position. Any width but `FULL` gives only an estimate.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Width(pub u8);

impl Width {
    /// Searches every move, which gives an exact result.
    pub const FULL: Self = Self(u8::MAX);
}

/// One thread's search.
pub(crate) struct Search<'a> {
    pub width: Width,
    table: &'a TranspositionTable,
    budget: Budget<'a>,
    order: MoveOrder,
    /// The move lists of all the positions on the path from the root, one after another.
    stack: Vec<Candidate>,
}

/// A move that is waiting to be searched.
#[derive(Clone, Copy)]
struct Candidate {
    rank: i32,
    history_index: HistoryIndex,
    /// The slot of the edge to cut.
    slot: u8,
    /// Whether it has already been put off once, because another thread was searching it.
    postponed: bool,
}

impl<'a> Search<'a> {
    /// A search at full width.
    pub fn new(table: &'a TranspositionTable, budget: Budget<'a>) -> Self {
        Self {
            width: Width::FULL,
            table,
            budget,
            order: MoveOrder::new(),
            stack: Vec::new(),
        }
    }

    /// The work done so far.
    pub fn work(&self) -> u64 {
        self.budget.spent()
    }

    /// Tests the value of a move that makes this `exchange` and leaves the position `rest`.
    pub fn test_move(
        &mut self,
        exchange: Exchange,
        rest: &Graph,
        target: Value,
    ) -> Result<Value, Stopped> {
        match exchange {
            Exchange::Take { boxes } => Ok(boxes + self.test_position(rest, target - boxes)?),
            Exchange::Give { boxes } => {
                // The move fails if the opponent's value exceeds `-boxes - target`. Values are two
                // apart, so the opponent's target is two above that.
                let opponents_target = 2 - boxes - target;
                Ok(-boxes - self.test_position(rest, opponents_target)?)
            }
            Exchange::Open { boxes, cost } => {
                // The move must reach the target whichever option the opponent picks. If they
                // decline, they get `boxes - cost`, and the mover takes `cost` and moves again.
                let net_gain = 2 * cost - boxes;
                let if_declined =
                    self.test_move(Exchange::Take { boxes: net_gain }, rest, target)?;
                if if_declined < target {
                    return Ok(if_declined);
                }
                let if_taken = self.test_move(Exchange::Give { boxes }, rest, target)?;
                Ok(if_declined.min(if_taken))
            }
        }
    }

    /// Tests the value of a position, and stores the result in the table.
    fn test_position(&mut self, graph: &Graph, target: Value) -> Result<Value, Stopped> {
        let summary = graph.summary();
        let known = self.probe(summary);
        if let Some(bound) = known.cutoff(target) {
            return Ok(bound);
        }
        let key = self.key(summary);
        let work_before = self.work();
        let first_move = self.stack.len();

        let marks_busy = summary.edge_count() >= MIN_EDGES_TO_MARK_BUSY;
        if marks_busy {
            self.table.set_busy(key, true);
        }
        let result = self
            .list_moves(graph, target)
            .and_then(|best| self.search_moves(graph, target, first_move, best));
        self.stack.truncate(first_move);
        if marks_busy {
            self.table.set_busy(key, false);
        }

        let bound = result?;
        let work = self.work() - work_before;
        self.table.store(key, known.tightened(target, bound), work);
        Ok(bound)
    }

    /// Pushes the moves that need a search onto the stack. Returns the best bound among the other
    /// moves, and returns early if one of those reaches the target.
    fn list_moves(&mut self, graph: &Graph, target: Value) -> Result<Value, Stopped> {
        let mut best = -graph.summary().boxes;
        for slot in graph.moves() {
            self.budget.spend(graph.work_per_cut())?;
            let edge = graph.edge(slot);
            // Opening a long chain or a loop is worth at most this, whatever else is on the board.
            let ceiling = edge.cost_of_declining() - Value::from(edge.boxes);
            if edge.boxes > 2 && ceiling < target {
                let highest_possible = round_up_to_parity(ceiling - 1, target);
                best = best.max(highest_possible);
                continue;
            }
            let cut = graph.cut(slot);
            let known = cut.exchange.bounds(self.probe(cut.rest));
            match known.cutoff(target) {
                Some(bound) if bound >= target => return Ok(bound),
                Some(bound) => best = best.max(bound),
                None => {
                    let history_index = HistoryIndex::new(graph, edge);
                    let rank = self.order.rank(graph, edge, &cut, history_index);
                    self.stack.push(Candidate {
                        rank,
                        history_index,
                        slot: slot as u8,
                        postponed: false,
                    });
                }
            }
        }
        Ok(best)
    }

    /// Searches the moves on the stack from the index `first_move`, until one reaches the target.
    /// `best` is the best bound so far.
    fn search_moves(
        &mut self,
        graph: &Graph,
        target: Value,
        first_move: usize,
        mut best: Value,
    ) -> Result<Value, Stopped> {
        if best >= target {
            return Ok(best);
        }
        insertion_sort(&mut self.stack[first_move..]);
        self.stack.truncate(first_move + usize::from(self.width.0));

        let mut next = first_move;
        while let Some(&candidate) = self.stack.get(next) {
            let cut = graph.cut(candidate.slot.into());
            let may_postpone = next > first_move && !candidate.postponed;
            if may_postpone && self.table.is_busy(self.key(cut.rest)) {
                // Another thread is searching this move. Try it last, when its result will probably
                // be in the table.
                self.stack.push(Candidate {
                    postponed: true,
                    ..candidate
                });
            } else {
                best = best.max(self.test_move(cut.exchange, &graph.after(&cut), target)?);
            }
            if best >= target {
                for failed in &self.stack[first_move..next] {
                    self.order.record(failed.history_index, false);
                }
                self.order.record(candidate.history_index, true);
                break;
            }
            next += 1;
        }
        Ok(best)
    }

    /// The bounds that the table has for a position, or the widest possible if it has none.
    fn probe(&self, position: Summary) -> Bounds {
        let unknown = Bounds::widest(position.boxes);
        self.table.get_or(self.key(position), unknown)
    }

    /// A position's key in the table. It depends on the width, so that an estimate is never
    /// mistaken for an exact result.
    fn key(&self, position: Summary) -> u64 {
        let width_in_every_byte = u64::from(!self.width.0).wrapping_mul(0x0101_0101_0101_0101);
        position.key() ^ width_in_every_byte
    }
}

/// Sorts by rank. The lists are short, and the standard sorts would enlarge the WebAssembly module.
fn insertion_sort(moves: &mut [Candidate]) {
    for sorted in 1..moves.len() {
        let candidate = moves[sorted];
        let mut index = sorted;
        while index > 0 && moves[index - 1].rank > candidate.rank {
            moves[index] = moves[index - 1];
            index -= 1;
        }
        moves[index] = candidate;
    }
}
