//! Two ways to hash a position for the transposition table.
//!
//! The *positional* hash identifies each joint by where it is on the board, and is cheap to update.
//! The *structural* hash identifies each joint by what it is connected to. It is slower, but nearly
//! always gives mirror images the same hash. Both describe the whole graph, so they can share one
//! table.

use dots_rules::Board;

use super::edge::{Edge, GROUND, NO_VERTEX, VERTEX_COUNT, Vertex};

/// The units of work that a move costs with the structural hash. With the positional hash it is 1.
pub(crate) const STRUCTURAL_WORK: u64 = 3;

/// How many edges away from a joint the structural hash looks, to tell it from the other joints.
const REFINEMENT_ROUNDS: usize = 2;

/// One edge's term of the positional hash. A position's hash is the wrapping sum of these terms.
pub(crate) fn positional(edge: Edge) -> u64 {
    let end_labels = edge.ends.map(|end| RANDOM[usize::from(end)]);
    edge_term(edge, end_labels)
}

/// Whether the structural hash is worth its cost. It is only while the board is nearly symmetric.
pub(crate) fn should_use_structural(board: &Board) -> bool {
    let lines_drawn = usize::from(board.grid().line_count()) - board.open_count();
    lines_drawn <= 2
}

/// The structural hash of the position that has these edges.
pub(crate) fn structural(edges: impl Iterator<Item = Edge> + Clone) -> u64 {
    let colours = refine_colours(edges.clone());

    // Each joint needs a label of its own, so joints of the same colour are numbered in the order
    // in which they are met. At worst, that gives two equivalent positions different hashes.
    let mut labels = [0; VERTEX_COUNT];
    let mut count_by_colour = [0_u8; 256];
    for vertex in [GROUND, NO_VERTEX].map(usize::from) {
        labels[vertex] = RANDOM[vertex];
    }
    let mut label = |vertex: Vertex| {
        let vertex = usize::from(vertex);
        if labels[vertex] == 0 {
            let colour = colours[vertex];
            let count = &mut count_by_colour[(colour >> 24) as usize];
            *count += 1;
            labels[vertex] = random_odd((u64::from(colour) << 8) | u64::from(*count));
        }
        labels[vertex]
    };
    edges.fold(0, |hash: u64, edge| {
        hash.wrapping_add(edge_term(edge, edge.ends.map(&mut label)))
    })
}

/// Colour refinement: gives each vertex a number that depends only on the graph around it.
#[inline(always)]
fn refine_colours(edges: impl Iterator<Item = Edge> + Clone) -> [u32; VERTEX_COUNT] {
    let mut colours = [1_u32; VERTEX_COUNT];
    for _ in 0..REFINEMENT_ROUNDS {
        // The ground's colour is fixed, because edges that end there do not affect each other.
        colours[usize::from(GROUND)] = RANDOM[usize::from(GROUND)] as u32;
        let previous = colours;
        for edge in edges.clone() {
            let [a, b] = edge.ends.map(usize::from);
            let along_edge = |neighbour: usize| {
                let colour = previous[neighbour];
                (colour ^ (colour >> 15)).wrapping_mul(length_factor(edge) as u32)
            };
            colours[a] = colours[a].wrapping_add(along_edge(b));
            colours[b] = colours[b].wrapping_add(along_edge(a));
        }
    }
    colours
}

/// Combines an edge's length with the labels of its ends, in a way that ignores its direction.
#[inline(always)]
fn edge_term(edge: Edge, [a, b]: [u64; 2]) -> u64 {
    a.wrapping_mul(b).wrapping_mul(length_factor(edge))
}

fn length_factor(edge: Edge) -> u64 {
    RANDOM[usize::from(u8::MAX - edge.boxes)]
}

/// Mixes the bits of a hash, so that each affects the whole result.
pub(crate) const fn mix(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits ^ (bits >> 29)
}

/// A pseudo-random odd number. Multiplying by an odd number loses no bits.
const fn random_odd(seed: u64) -> u64 {
    mix(mix(seed)) | 1
}

/// Fixed random numbers. Vertices index them from the front, and edge lengths from the back.
static RANDOM: [u64; 256] = {
    let mut numbers = [0; 256];
    let mut index = 0;
    while index < numbers.len() {
        numbers[index] = random_odd(index as u64 + 1);
        index += 1;
    }
    numbers
};
