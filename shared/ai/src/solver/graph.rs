//! A position as the search sees it: the strings-and-coins graph, with each chain contracted to one
//! edge. [`super::edge`] defines its vertices and edges.
//!
//! The edges are stored in 64 numbered *slots*, so a set of edges is a `u64` with one bit for each.

use dots_rules::{Board, Grid};

use super::edge::{Edge, GROUND, NO_VERTEX, VERTEX_COUNT, Vertex, is_joint};
use super::hash;
use super::value::{Exchange, Value, boxes_left};

/// The most edges that a graph can hold, not counting isolated chains of one or two boxes.
pub(crate) const MAX_EDGES: usize = 62;

/// The last two slots are for isolated chains of one box, and of two boxes.
///
/// Two such chains of the same length do not affect the value, because a player who is given one
/// gives back the other. So the slot is in use exactly when there is an odd number of them.
const SHORT_CHAIN_SLOTS: u64 = u64::MAX << MAX_EDGES;

/// A position in which no box can be taken.
#[derive(Clone)]
pub(crate) struct Graph {
    edges: [Edge; 64],
    /// The set of edges at each vertex. Removed edges are not cleared from it, so mask it with
    /// [`Summary::in_use`].
    edges_at: [u64; VERTEX_COUNT],
    /// The set of edges whose two ends are the same: loops, isolated chains, and edges that return
    /// to their joint. Removed edges are not cleared from this either.
    same_ends: u64,
    summary: Summary,
    pub grid: Grid,
    /// Whether [`Summary::key`] comes from [`hash::structural`] instead of [`hash::positional`].
    pub uses_structural_hash: bool,
    /// Whether an odd number of cuts have been made since [`Graph::new`].
    pub is_odd_depth: bool,
}

/// The small part of a graph that is enough to look it up in the transposition table.
#[derive(Clone, Copy, Default)]
pub(crate) struct Summary {
    /// The set of slots that hold an edge.
    in_use: u64,
    hash: u64,
    /// The number of boxes left, without those in pairs of short chains that cancel out.
    pub boxes: Value,
}

/// The effect of cutting an edge.
///
/// It is computed without building the new graph, because looking up `rest` settles most moves.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    /// Who gets the boxes that the cut makes capturable.
    pub exchange: Exchange,
    /// The position once those boxes are gone.
    pub rest: Summary,
    /// How many joints are left with only two open sides, and so stop being joints.
    pub joints_removed: u8,
    /// The new edges that run through those former joints, each with its slot.
    merged: [Option<(u8, Edge)>; 2],
}

impl Graph {
    /// The graph of a board on which no box can be taken. Returns `None` if it has too many edges.
    pub fn new(board: &Board) -> Option<Self> {
        let mut graph = Self {
            edges: [Edge::default(); 64],
            edges_at: [0; VERTEX_COUNT],
            same_ends: 0,
            summary: Summary::default(),
            grid: board.grid(),
            uses_structural_hash: hash::should_use_structural(board),
            is_odd_depth: false,
        };
        for boxes in 1..=2 {
            graph.edges[short_chain_slot(boxes)] = Edge {
                ends: [GROUND; 2],
                boxes,
                line_number: 0,
            };
        }
        graph.summary.boxes = boxes_left(board);

        let mut visited = [false; Grid::MAX_LINES];
        let mut free_slots = 0..MAX_EDGES;
        for line in board.open_lines() {
            if visited[line.index()] {
                continue;
            }
            let edge = Edge::trace(board, line, &mut visited);
            if edge.is_short_chain() {
                graph.summary.toggle_short_chain(edge);
            } else {
                let slot = free_slots.next()?;
                graph.summary.add(slot, edge);
                graph.set_edge(slot, edge);
            }
        }
        if graph.uses_structural_hash {
            graph.summary.hash = graph.structural_hash();
        }
        Some(graph)
    }

    /// The part of the graph that identifies it in the transposition table.
    pub fn summary(&self) -> Summary {
        self.summary
    }

    /// The edge in a slot.
    pub fn edge(&self, slot: usize) -> Edge {
        self.edges[slot]
    }

    /// The units of work that one call of [`Graph::cut`] costs.
    pub fn work_per_cut(&self) -> u64 {
        if self.uses_structural_hash {
            hash::STRUCTURAL_WORK
        } else {
            1
        }
    }

    /// The slots of the edges that are worth cutting. The other edges can be no better.
    pub fn moves(&self) -> Slots {
        let in_use = self.summary.in_use;
        let long_chains = in_use & self.same_ends & self.edges_at[usize::from(GROUND)];
        let loops = in_use & self.edges_at[usize::from(NO_VERTEX)];
        let short_chains = in_use & SHORT_CHAIN_SLOTS;
        let isolated = long_chains | loops | short_chains;

        // Of several edges with the same ends and the same length, one is enough.
        let mut moves = 0;
        for slot in Slots(in_use & !isolated) {
            let [a, b] = self.edges[slot].ends;
            let boxes = self.edges[slot].boxes;
            let parallel = moves & self.edges_at[usize::from(a)] & self.edges_at[usize::from(b)];
            if a == b || Slots(parallel).all(|other| self.edges[other].boxes != boxes) {
                moves |= 1 << slot;
            }
        }
        // Of each kind of isolated edge, the shortest is enough.
        for kind in [long_chains, loops, short_chains] {
            let shortest = Slots(kind).min_by_key(|&slot| self.edges[slot].boxes);
            moves |= shortest.map_or(0, |slot| 1 << slot);
        }
        Slots(moves)
    }

    /// Computes which boxes cutting an edge gives away, and which edges merge as a result.
    #[inline(always)]
    pub fn cut(&self, slot: usize) -> Cut {
        let edge = self.edges[slot];
        let [mut a, mut b] = edge.ends;
        let mut boxes = Value::from(edge.boxes);
        let mut rest = self.summary;
        rest.remove(slot, edge);

        if a == b && is_joint(a) {
            let others = rest.in_use & self.edges_at[usize::from(a)];
            let has_one_open_side = others.is_power_of_two() && others & self.same_ends == 0;
            if has_one_open_side {
                // The joint can now be taken too, and so can the boxes of its last edge.
                let last_slot = others.trailing_zeros() as usize;
                let last = self.edges[last_slot];
                rest.remove(last_slot, last);
                boxes += 1 + Value::from(last.boxes);
                a = last.other_end(a);
            }
            // Only one joint is affected. The steps below do nothing for the ground.
            b = GROUND;
        }
        rest.boxes -= boxes;

        let at_a = self.edges_to_merge(a, rest.in_use);
        let at_b = self.edges_to_merge(b, rest.in_use);
        let merged = if at_a & at_b == 0 {
            [
                self.merge_at_joint(a, at_a, &mut rest),
                self.merge_at_joint(b, at_b, &mut rest),
            ]
        } else {
            let edge = self.merge_at_adjacent_joints([a, b], [at_a, at_b], &mut rest);
            [edge, None]
        };
        // A chain of two is opened in the middle, which leaves no double-cross.
        let exchange = if boxes <= 2 {
            Exchange::Give { boxes }
        } else {
            let cost = edge.cost_of_declining();
            Exchange::Open { boxes, cost }
        };
        let mut cut = Cut {
            exchange,
            rest,
            joints_removed: u8::from(at_a != 0) + u8::from(at_b != 0),
            merged,
        };
        if self.uses_structural_hash {
            cut.rest.hash = self.after(&cut).structural_hash();
        }
        cut
    }

    /// The graph that remains after a cut.
    pub fn after(&self, cut: &Cut) -> Self {
        let mut graph = self.clone();
        graph.summary = cut.rest;
        graph.is_odd_depth = !graph.is_odd_depth;
        for (slot, edge) in cut.merged.into_iter().flatten() {
            graph.set_edge(slot.into(), edge);
        }
        graph
    }

    #[inline(never)]
    fn structural_hash(&self) -> u64 {
        hash::structural(Slots(self.summary.in_use).map(|slot| self.edges[slot]))
    }

    /// Puts an edge in a slot.
    ///
    /// The slot's old bits in `edges_at` need no clearing. A merged edge reuses the slot of one of
    /// its parts, whose old ends are either still its ends or no longer joints.
    fn set_edge(&mut self, slot: usize, edge: Edge) {
        let [a, b] = edge.ends;
        self.edges[slot] = edge;
        self.edges_at[usize::from(a)] |= 1 << slot;
        self.edges_at[usize::from(b)] |= 1 << slot;
        self.same_ends |= u64::from(a == b) << slot;
    }

    /// If `vertex` is a joint that is left with only two open sides, returns the set of its edges.
    /// Otherwise returns the empty set.
    #[inline(always)]
    fn edges_to_merge(&self, vertex: Vertex, in_use: u64) -> u64 {
        let edges = in_use & self.edges_at[usize::from(vertex)];
        let after_first = without_lowest_bit(edges);
        // A single edge must start and end here, so it uses two sides.
        let is_one_edge = after_first == 0;
        let is_two_single_sides =
            without_lowest_bit(after_first) == 0 && edges & self.same_ends == 0;
        if is_joint(vertex) && (is_one_edge || is_two_single_sides) {
            edges
        } else {
            0
        }
    }

    /// Merges the set of `edges` at a former joint into one edge. An empty set changes nothing.
    #[inline(always)]
    fn merge_at_joint(&self, joint: Vertex, edges: u64, rest: &mut Summary) -> Option<(u8, Edge)> {
        let mut slots = Slots(edges);
        let slot = slots.next()?;
        let first = self.edges[slot];
        rest.remove(slot, first);
        let merged = match slots.next() {
            Some(other) => {
                rest.remove(other, self.edges[other]);
                first.merged_with(self.edges[other], joint)
            }
            None => first.closed_into_loop(),
        };
        rest.add_merged(slot, merged)
    }

    /// Merges the edges at two former joints that have one or both of their edges in common.
    fn merge_at_adjacent_joints(
        &self,
        [a, b]: [Vertex; 2],
        [at_a, at_b]: [u64; 2],
        rest: &mut Summary,
    ) -> Option<(u8, Edge)> {
        for slot in Slots(at_a | at_b) {
            rest.remove(slot, self.edges[slot]);
        }
        let first_slot = at_a.trailing_zeros() as usize;
        let second_slot = at_a.ilog2() as usize;
        let through_a = self.edges[first_slot].merged_with(self.edges[second_slot], a);
        let merged = match Slots(at_b & !at_a).next() {
            Some(beyond_b) => through_a.merged_with(self.edges[beyond_b], b),
            None => through_a.closed_into_loop(),
        };
        rest.add_merged(first_slot, merged)
    }
}

impl Summary {
    /// The position's hash, mixed for use as a table key.
    pub fn key(self) -> u64 {
        hash::mix(self.hash)
    }

    /// The number of edges in the position.
    pub fn edge_count(self) -> u32 {
        self.in_use.count_ones()
    }

    fn add(&mut self, slot: usize, edge: Edge) {
        self.in_use |= 1 << slot;
        self.hash = self.hash.wrapping_add(hash::positional(edge));
    }

    fn remove(&mut self, slot: usize, edge: Edge) {
        self.in_use &= !(1 << slot);
        self.hash = self.hash.wrapping_sub(hash::positional(edge));
    }

    /// Adds a merged edge, and returns it with its slot for [`Cut::merged`]. A short chain has a
    /// fixed slot instead, so it returns `None`.
    #[inline(always)]
    fn add_merged(&mut self, slot: usize, edge: Edge) -> Option<(u8, Edge)> {
        if edge.is_short_chain() {
            self.toggle_short_chain(edge);
            return None;
        }
        self.add(slot, edge);
        Some((slot as u8, edge))
    }

    /// Adds a short chain, or cancels it against one of the same length.
    fn toggle_short_chain(&mut self, chain: Edge) {
        let slot = short_chain_slot(chain.boxes);
        if (self.in_use >> slot) & 1 == 0 {
            self.add(slot, chain);
        } else {
            self.remove(slot, chain);
            self.boxes -= 2 * Value::from(chain.boxes);
        }
    }
}

fn short_chain_slot(boxes: u8) -> usize {
    MAX_EDGES + usize::from(boxes) - 1
}

#[inline(always)]
fn without_lowest_bit(set: u64) -> u64 {
    set & set.wrapping_sub(1)
}

/// Iterates over the slots in a set of edges, lowest first.
#[derive(Clone, Copy)]
pub(crate) struct Slots(u64);

impl Iterator for Slots {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let slot = self.0.trailing_zeros() as usize;
        self.0 = without_lowest_bit(self.0);
        Some(slot)
    }
}
