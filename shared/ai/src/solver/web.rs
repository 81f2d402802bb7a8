//! A position as the search sees it: the strings-and-coins graph, with its chains collapsed.

use dots_rules::{Board, Grid};

use super::key;
use super::strand::{EDGE, ENDS, End, NOWHERE, Strand};
use super::value::{Deal, Value};

/// Two isolated chains of one box cancel out, as do two of two boxes: whoever is given one hands
/// back the other. So each length has one slot, which such chains switch on and off.
const SHORT_CHAINS: usize = 62;

/// The most strands that a web holds, isolated chains of one or two boxes aside.
pub(crate) const MAX_STRANDS: usize = SHORT_CHAINS;

/// A position with no box on offer. Sets of strands are bit masks over the slots of `strands`.
#[derive(Clone)]
pub(crate) struct Web {
    strands: [Strand; 64],
    /// The strands at each end. Dead slots linger here.
    touching: [u64; ENDS],
    /// The strands whose two ends are the same: loops, isolated chains, and those that return to
    /// their joint.
    closed: u64,
    summary: Summary,
    pub grid: Grid,
    pub keyed_by_shape: bool,
    /// Flips with every cut.
    pub odd_turn: bool,
}

/// The part of a web that is enough to look it up.
#[derive(Clone, Copy, Default)]
pub(crate) struct Summary {
    live: u64,
    hash: u64,
    pub boxes: Value,
}

/// A move, worked out without making it: most are settled by looking up `rest`.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    pub deal: Deal,
    pub rest: Summary,
    /// How many joints it leaves with only two sides open.
    pub joints_lost: u8,
    /// The strands that form through those joints, by slot.
    formed: [Option<(u8, Strand)>; 2],
}

impl Web {
    /// Gives nothing if there are too many strands. No box may be on offer.
    pub fn new(board: &Board) -> Option<Self> {
        let mut web = Self {
            strands: [Strand::default(); 64],
            touching: [0; ENDS],
            closed: 0,
            summary: Summary::default(),
            grid: board.grid(),
            keyed_by_shape: key::shape_pays(board),
            odd_turn: false,
        };
        for boxes in 1..=2 {
            web.strands[short_chain_slot(boxes)] = Strand {
                ends: [EDGE; 2],
                boxes,
                name: 0,
            };
        }
        web.summary.boxes = board
            .grid()
            .cells()
            .filter(|&cell| board.sides_drawn(cell) < 4)
            .count() as Value;

        let mut traced = [false; Grid::MAX_LINES];
        let mut slots = 0..MAX_STRANDS;
        for line in board.open_lines() {
            if !traced[line.index()] {
                let strand = Strand::trace(board, line, &mut traced);
                if strand.is_short_chain() {
                    web.summary.toggle_short_chain(strand);
                } else {
                    let slot = slots.next()?;
                    web.summary.add(slot, strand);
                    web.place(slot, strand);
                }
            }
        }
        if web.keyed_by_shape {
            web.summary.hash = web.shape();
        }
        Some(web)
    }

    pub fn summary(&self) -> Summary {
        self.summary
    }

    pub fn strand(&self, slot: usize) -> Strand {
        self.strands[slot]
    }

    pub fn work_per_cut(&self) -> u64 {
        if self.keyed_by_shape {
            key::WORK_OF_SHAPE
        } else {
            1
        }
    }

    /// The strands worth cutting: one of each set of twins, and of isolated regions the smallest of
    /// each kind.
    pub fn moves(&self) -> Slots {
        let live = self.summary.live;
        let chains = live & self.closed & self.touching[usize::from(EDGE)];
        let loops = live & self.touching[usize::from(NOWHERE)];
        let short_chains = live >> SHORT_CHAINS << SHORT_CHAINS;

        let mut moves = 0;
        for slot in Slots(live & !(chains | loops | short_chains)) {
            let Strand {
                ends: [a, b],
                boxes,
                ..
            } = self.strands[slot];
            let parallel = moves & self.touching[usize::from(a)] & self.touching[usize::from(b)];
            if a == b || Slots(parallel).all(|other| self.strands[other].boxes != boxes) {
                moves |= 1 << slot;
            }
        }
        for kind in [chains, loops, short_chains] {
            moves |= Slots(kind)
                .min_by_key(|&slot| self.strands[slot].boxes)
                .map_or(0, |slot| 1 << slot);
        }
        Slots(moves)
    }

    /// Works out what cutting a strand gives away, and which joints and strands merge as a result.
    #[inline(always)]
    pub fn cut(&self, slot: usize) -> Cut {
        let strand = self.strands[slot];
        let [mut a, mut b] = strand.ends;
        let mut boxes = Value::from(strand.boxes);
        let mut rest = self.summary;
        rest.remove(slot, strand);

        if a == b && a < EDGE {
            let others = rest.live & self.touching[usize::from(a)];
            if others.is_power_of_two() && others & self.closed == 0 {
                // The joint is left hanging by one strand, and both fall too.
                let slot = others.trailing_zeros() as usize;
                let stem = self.strands[slot];
                rest.remove(slot, stem);
                boxes += 1 + Value::from(stem.boxes);
                a = stem.far_from(a);
            }
            // Only one joint is affected, so the other end must count for nothing.
            b = EDGE;
        }
        rest.boxes -= boxes;

        let (at_a, at_b) = (
            self.last_two_sides(a, rest.live),
            self.last_two_sides(b, rest.live),
        );
        let formed = if at_a & at_b == 0 {
            [
                self.fuse_at(a, at_a, &mut rest),
                self.fuse_at(b, at_b, &mut rest),
            ]
        } else {
            [self.fuse_across([a, b], [at_a, at_b], &mut rest), None]
        };
        let deal = match boxes {
            ..=2 => Deal::Give { boxes },
            _ => Deal::Open {
                boxes,
                cost: strand.cost_of_declining(),
            },
        };
        let mut cut = Cut {
            deal,
            rest,
            joints_lost: u8::from(at_a != 0) + u8::from(at_b != 0),
            formed,
        };
        if self.keyed_by_shape {
            cut.rest.hash = self.after(&cut).shape();
        }
        cut
    }

    pub fn after(&self, cut: &Cut) -> Self {
        let mut web = self.clone();
        web.summary = cut.rest;
        web.odd_turn ^= true;
        for (slot, strand) in cut.formed.into_iter().flatten() {
            web.place(slot.into(), strand);
        }
        web
    }

    #[inline(never)]
    fn shape(&self) -> u64 {
        key::by_shape(Slots(self.summary.live).map(|slot| self.strands[slot]))
    }

    /// A reused slot keeps its surviving end, so no stale bit of `touching` ever comes back to
    /// life.
    fn place(&mut self, slot: usize, strand: Strand) {
        let [a, b] = strand.ends;
        self.strands[slot] = strand;
        self.touching[usize::from(a)] |= 1 << slot;
        self.touching[usize::from(b)] |= 1 << slot;
        self.closed |= u64::from(a == b) << slot;
    }

    /// The strands at a joint that has only two sides open, and so is a joint no more; otherwise
    /// none.
    #[inline(always)]
    fn last_two_sides(&self, end: End, live: u64) -> u64 {
        let strands = live & self.touching[usize::from(end)];
        let but_one = strands & strands.wrapping_sub(1);
        let two_plain = but_one & but_one.wrapping_sub(1) == 0 && strands & self.closed == 0;
        if end < EDGE && (but_one == 0 || two_plain) {
            strands
        } else {
            0
        }
    }

    /// Joins the strands, if any, that meet at one former joint.
    #[inline(always)]
    fn fuse_at(&self, joint: End, strands: u64, rest: &mut Summary) -> Option<(u8, Strand)> {
        let mut slots = Slots(strands);
        let slot = slots.next()?;
        let first = self.strands[slot];
        rest.remove(slot, first);
        let fused = match slots.next() {
            Some(other) => {
                rest.remove(other, self.strands[other]);
                first.joined(self.strands[other], joint)
            }
            None => first.looped(),
        };
        rest.form(slot, fused)
    }

    /// Joins the strands of two former joints that share one or both of them.
    fn fuse_across(
        &self,
        [a, b]: [End; 2],
        [at_a, at_b]: [u64; 2],
        rest: &mut Summary,
    ) -> Option<(u8, Strand)> {
        Slots(at_a | at_b).for_each(|slot| rest.remove(slot, self.strands[slot]));
        let slot = at_a.trailing_zeros() as usize;
        let through_a = self.strands[slot].joined(self.strands[at_a.ilog2() as usize], a);
        let beyond_b = Slots(at_b & !at_a).next();
        rest.form(
            slot,
            beyond_b.map_or(through_a.looped(), |last| {
                through_a.joined(self.strands[last], b)
            }),
        )
    }
}

impl Summary {
    pub fn key(self) -> u64 {
        key::scramble(self.hash)
    }

    pub fn strand_count(self) -> u32 {
        self.live.count_ones()
    }

    fn add(&mut self, slot: usize, strand: Strand) {
        self.live |= 1 << slot;
        self.hash = self.hash.wrapping_add(key::by_place(strand));
    }

    fn remove(&mut self, slot: usize, strand: Strand) {
        self.live &= !(1 << slot);
        self.hash = self.hash.wrapping_sub(key::by_place(strand));
    }

    /// Adds a fused strand, and returns it if it needs its slot.
    #[inline(always)]
    fn form(&mut self, slot: usize, strand: Strand) -> Option<(u8, Strand)> {
        if strand.is_short_chain() {
            self.toggle_short_chain(strand);
            return None;
        }
        self.add(slot, strand);
        Some((slot as u8, strand))
    }

    fn toggle_short_chain(&mut self, chain: Strand) {
        let slot = short_chain_slot(chain.boxes);
        if self.live >> slot & 1 == 0 {
            self.add(slot, chain);
        } else {
            self.remove(slot, chain);
            self.boxes -= 2 * Value::from(chain.boxes);
        }
    }
}

fn short_chain_slot(boxes: u8) -> usize {
    SHORT_CHAINS + usize::from(boxes) - 1
}

/// The members of a set of strands, lowest slot first.
#[derive(Clone, Copy)]
pub(crate) struct Slots(u64);

impl Iterator for Slots {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        (self.0 != 0).then(|| {
            let slot = self.0.trailing_zeros();
            self.0 &= self.0 - 1;
            slot as usize
        })
    }
}
