//! Ranks for the positions of any poset, which are its down-closed sets or *ideals*.
//!
//! With x the first element of what remains, the ideals without x (and so without anything above it) come before
//! the ideals with x. Memoised on what remains, that rule is a small decision diagram.

use std::{
    cmp::Reverse,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use hashbrown::HashMap;

use crate::{
    budget::Budget,
    error::Result,
    position::{ElementSet, Poset},
};

pub type NodeId = u32;

/// A poset that remains once the fate of the earlier elements is fixed.
#[derive(Clone, Copy)]
pub struct Node {
    /// Its first element.
    pub element: u32,
    pub without: NodeId,
    pub with: NodeId,
    /// How many ideals it has.
    pub count: u64,
}

/// The consecutive ranks from `start` that differ only in the ideals of `node`.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub start: u64,
    pub node: NodeId,
}

/// A poset with too many ideals to rank.
#[derive(Debug)]
pub struct TooMany {
    pub at_least: f64,
    pub obstacle: Obstacle,
}

/// The limit that ranking ran into.
#[derive(Clone, Copy, Debug)]
pub enum Obstacle {
    Positions,
    /// It has more than this many.
    Cells(u64),
    /// The decision diagram grew too large.
    Effort,
}

/// When to give up ranking a poset.
#[derive(Clone, Copy)]
pub struct RankingLimits<'a> {
    pub most_positions: f64,
    /// Words of the decision diagram's keys that may be hashed.
    pub effort: usize,
    pub budget: Budget,
    /// Set once the caller wants the work to stop.
    pub is_stopped: &'a AtomicBool,
}

static NEVER: AtomicBool = AtomicBool::new(false);

impl RankingLimits<'_> {
    /// Counts that leave room for sums of ranks; a second or two and a few hundred megabytes.
    pub const FULL: RankingLimits<'static> =
        RankingLimits { most_positions: 4e18, effort: 60_000_000, budget: Budget::UNLIMITED, is_stopped: &NEVER };

    /// With this share of the effort.
    pub fn divided_by(self, divisor: usize) -> Self {
        RankingLimits { effort: self.effort / divisor, ..self }
    }

    /// Whether the time has run out, or the work was stopped.
    pub fn are_over(&self) -> bool {
        self.budget.is_late() || self.is_stopped.load(Relaxed)
    }
}

pub struct Ideals {
    nodes: Vec<Node>,
    root: NodeId,
}

impl Ideals {
    /// The node of the empty poset.
    pub const END: NodeId = 0;

    pub fn build(poset: &Poset, limits: RankingLimits) -> Result<Ideals, TooMany> {
        const BITS: usize = usize::BITS as usize;
        const NODES_BETWEEN_CHECKS: usize = 1024;
        let mut effort = 0;
        let levels = poset.levels();
        let mut widths = vec![0; poset.len()];
        for &level in &levels {
            widths[level] += 1;
        }
        // Every subset of one level generates its own ideal.
        let mut at_least = 2f64.powi(widths.into_iter().max().unwrap_or(0));

        let mut builder = Builder {
            nodes: vec![Node { element: u32::MAX, without: Self::END, with: Self::END, count: 1 }],
            paths: vec![0.0],
            waiting: vec![HashMap::new(); poset.len()],
            waiting_words: 0,
        };
        let root = builder.reach(poset.elements_where(|_| true).words().to_vec(), 0, 1.0);
        let mut order = Vec::new();
        let mut all_paths = 1.0;
        for element in 0..poset.len() {
            let first_word = element / BITS;
            let bitten = poset.upper(element).words();
            let mut level: Vec<_> = std::mem::take(&mut builder.waiting[element]).into_iter().collect();
            level.sort_unstable_by_key(|&(_, id)| id);
            for (mut remaining, id) in level {
                let paths = builder.paths[id as usize];
                all_paths += paths;
                at_least = at_least.max(all_paths);
                effort += effort_for(&remaining);
                builder.waiting_words -= remaining.len();
                if at_least > limits.most_positions {
                    return Err(TooMany { at_least, obstacle: Obstacle::Positions });
                }
                let words = effort.max(builder.waiting_words);
                let is_over_budget = words as u64 * size_of::<usize>() as u64 > limits.budget.bytes();
                let is_over = order.len() % NODES_BETWEEN_CHECKS == 0 && limits.are_over();
                if words > limits.effort || is_over_budget || is_over {
                    return Err(TooMany { at_least, obstacle: Obstacle::Effort });
                }
                let without = remaining.iter().zip(&bitten[first_word..]).map(|(word, bitten)| word & !bitten);
                builder.nodes[id as usize].without = builder.reach(without.collect(), first_word, paths);
                remaining[0] &= remaining[0] - 1;
                builder.nodes[id as usize].with = builder.reach(remaining, first_word, paths);
                order.push(id as usize);
            }
        }
        let mut nodes = builder.nodes;
        for id in order.into_iter().rev() {
            nodes[id].count = nodes[nodes[id].without as usize].count + nodes[nodes[id].with as usize].count;
        }
        Ok(Ideals { nodes, root })
    }

    #[inline(always)]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    #[inline(always)]
    pub fn count(&self, id: NodeId) -> u64 {
        self.node(id).count
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The elements of a node's poset, ascending.
    pub fn elements(&self, node: NodeId) -> impl Iterator<Item = u32> + '_ {
        let nodes = std::iter::successors(Some(node), |&id| Some(self.node(id).with));
        nodes.take_while(|&id| id != Self::END).map(|id| self.node(id).element)
    }

    /// The range of all ranks.
    pub fn whole(&self) -> Range {
        Range { start: 0, node: self.root }
    }

    pub fn len(&self) -> u64 {
        self.count(self.root)
    }

    /// The part of `range` that has, or lacks, `element`. A range whose poset lacks the element stays whole.
    #[inline(always)]
    pub fn narrow(&self, range: Range, element: u32, present: bool) -> Range {
        let node = self.node(range.node);
        match (node.element == element, present) {
            (false, _) => range,
            (true, false) => Range { start: range.start, node: node.without },
            (true, true) => Range { start: range.start + self.count(node.without), node: node.with },
        }
    }

    /// The part of a range that has its first element.
    #[inline(always)]
    pub fn with_first(&self, range: Range) -> Range {
        let node = self.node(range.node);
        Range { start: range.start + self.count(node.without), node: node.with }
    }

    /// The part of a range that lacks its first element.
    #[inline(always)]
    pub fn without_first(&self, range: Range) -> Range {
        Range { start: range.start, node: self.node(range.node).without }
    }

    /// Follows `has` from `range` down to one rank.
    fn settle(&self, mut range: Range, has: impl Fn(usize) -> bool) -> u64 {
        while range.node != Self::END {
            let element = self.node(range.node).element;
            range = self.narrow(range, element, has(element as usize));
        }
        range.start
    }

    pub fn rank(&self, position: &ElementSet) -> u64 {
        self.settle(self.whole(), |element| position[element])
    }

    /// Each element of the position, with the rank that biting it leads to.
    pub fn options<'a>(&'a self, position: &'a ElementSet) -> impl Iterator<Item = (usize, u64)> + 'a {
        let rank = self.rank(position);
        self.taken_on_path(self.whole(), rank).map(|range| {
            let element = self.node(range.node).element;
            (element as usize, self.settle(self.without_first(range), |element| position[element]))
        })
    }

    /// The ranges on the way from `from` down to `rank`, each with whether the position has its first element.
    pub fn path(&self, from: Range, rank: u64) -> impl Iterator<Item = (Range, bool)> + '_ {
        let mut range = from;
        std::iter::from_fn(move || {
            let node = (range.node != Self::END).then(|| self.node(range.node))?;
            let present = rank - range.start >= self.count(node.without);
            let next = self.narrow(range, node.element, present);
            Some((std::mem::replace(&mut range, next), present))
        })
    }

    /// The elements of the position with this rank, ascending, from the first element of `from` on.
    pub fn unrank(&self, from: Range, rank: u64) -> impl Iterator<Item = usize> + '_ {
        self.taken_on_path(from, rank).map(|range| self.node(range.node).element as usize)
    }

    /// The ranges on that way whose first element the position has.
    pub fn taken_on_path(&self, from: Range, rank: u64) -> impl Iterator<Item = Range> + '_ {
        self.path(from, rank).filter(|&(_, is_taken)| is_taken).map(|(range, _)| range)
    }

    /// For each ideal of `outer`, the rank in `inner` of its part there. `inner` must be an ideal of `outer`.
    pub fn restriction(&self, inner: NodeId, outer: NodeId) -> Vec<u16> {
        let mut ranks = Vec::with_capacity(self.count(outer) as usize);
        self.extend_restriction(Range { start: 0, node: inner }, outer, &mut ranks);
        ranks
    }

    /// Every node but the end, each after those below it.
    pub fn bottom_up(&self) -> Vec<NodeId> {
        let mut nodes: Vec<NodeId> = (1..self.nodes.len() as NodeId).collect();
        nodes.sort_unstable_by_key(|&id| Reverse(self.node(id).element));
        nodes
    }

    fn extend_restriction(&self, mut inner: Range, mut outer: NodeId, ranks: &mut Vec<u16>) {
        while inner.node != outer && inner.node != Self::END {
            let node = self.node(outer);
            self.extend_restriction(self.narrow(inner, node.element, false), node.without, ranks);
            inner = self.narrow(inner, node.element, true);
            outer = node.with;
        }
        let step = u64::from(inner.node == outer);
        ranks.extend((0..self.count(outer)).map(|i| (inner.start + step * i) as u16));
    }
}

/// What splitting a node costs. A long key is copied and hashed in vectors, so its later words count for little.
fn effort_for(key: &[usize]) -> usize {
    const NODE_OVERHEAD: usize = 16;
    const WORDS_IN_VECTOR: usize = 8;
    NODE_OVERHEAD + key.len().min(WORDS_IN_VECTOR) + key.len() / WORDS_IN_VECTOR
}

struct Builder {
    nodes: Vec<Node>,
    /// How many ways lead from the root to each node.
    paths: Vec<f64>,
    /// Nodes still to be split, by first element. A key is the remaining set, from that element's word on.
    waiting: Vec<HashMap<Vec<usize>, NodeId>>,
    /// The size of those keys.
    waiting_words: usize,
}

impl Builder {
    fn reach(&mut self, mut remaining: Vec<usize>, first_word: usize, paths: f64) -> NodeId {
        let Some(skipped) = remaining.iter().position(|&word| word != 0) else { return Ideals::END };
        remaining.drain(..skipped);
        let element = (first_word + skipped) as u32 * usize::BITS + remaining[0].trailing_zeros();
        let id = *self.waiting[element as usize].entry(remaining).or_insert_with_key(|key| {
            self.waiting_words += key.len();
            self.nodes.push(Node { element, without: Ideals::END, with: Ideals::END, count: 0 });
            self.paths.push(0.0);
            self.nodes.len() as NodeId - 1
        });
        self.paths[id as usize] += paths;
        id
    }
}
