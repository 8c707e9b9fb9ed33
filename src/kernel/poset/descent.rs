//! The walk from a piece down to its leaves, shared by marks and by sets of values.

use std::sync::OnceLock;

use crate::{
    bits::Simd,
    ranking::{Ideals, NodeId, Range, Space},
};

/// Memory that holds one item for each position of each trace. The piece's own results lie at offset 0.
pub trait Arena {
    type Leaf: Send + Sync;

    fn make_leaf(space: &Space, node: NodeId, traces: &[NodeId]) -> Self::Leaf;

    /// Writes the union of two ranges at or after `free`, which it advances, and returns where.
    fn merge(&mut self, starts: [usize; 2], len: usize, free: &mut usize) -> usize;

    /// Whether the item at `offset`, as an option of a whole node, leaves nothing there to find.
    fn decides_all(&self, offset: usize) -> bool;

    /// `offsets` locates each trace, and is not needed afterwards.
    fn solve_leaf(&mut self, leaf: &Self::Leaf, offsets: &mut [usize], place: Place);
}

/// A part of one of the parent's traces.
#[derive(Clone, Copy)]
struct Part {
    trace: u32,
    skip: u32,
}

/// How a child's traces come from its parent's.
struct Edge {
    child: NodeId,
    /// The first part of each of the child's traces.
    parts: Box<[Part]>,
    /// Further parts: the child's trace, the part and its length.
    merges: Box<[(u32, Part, u32)]>,
}

enum Step<L> {
    Leaf(L),
    Split { without: Edge, without_len: usize, with: Edge, key: u64 },
}

struct Plan<L> {
    /// Whether the first trace is the empty poset.
    has_empty_trace: bool,
    step: Step<L>,
}

pub struct Descent<'a, L> {
    space: &'a Space,
    most_in_leaf: u64,
    /// A node's traces, itself included, sorted. They are the same whichever way the node is reached, since every
    /// element below one of its own must have been taken.
    traces: Vec<OnceLock<Vec<NodeId>>>,
    plans: Vec<OnceLock<Plan<L>>>,
}

/// Where a walk stands.
#[derive(Clone, Copy)]
pub struct Place {
    pub node: NodeId,
    /// Where the node starts in the piece.
    pub rank: usize,
    /// The digest key of the elements taken inside the piece.
    pub key: u64,
    /// The first unused offset of the arena.
    pub free: usize,
}

impl<'a, L> Descent<'a, L> {
    pub fn new(space: &'a Space, most_in_leaf: u64) -> Self {
        let nodes = 0..space.ideals.node_count();
        let traces = nodes.clone().map(|_| OnceLock::new()).collect();
        let plans = nodes.map(|_| OnceLock::new()).collect();
        Descent { space, most_in_leaf, traces, plans }
    }

    /// The traces of `node`, given ranges that lie over all of them but, perhaps, the node itself.
    pub fn traces(&self, node: NodeId, sources: &[Range]) -> &[NodeId] {
        self.traces[node as usize].get_or_init(|| {
            let mut traces: Vec<NodeId> = sources.iter().map(|source| source.node).chain([node]).collect();
            traces.sort_unstable();
            traces.dedup();
            traces
        })
    }

    fn edge(&self, child: NodeId, sources: &[Range]) -> Edge {
        let mut parts = Vec::new();
        let mut merges = Vec::new();
        for (slot, &trace) in (0..).zip(self.traces(child, sources)) {
            let matching = (0..).zip(sources).filter(|(_, source)| source.node == trace);
            let mut matching = matching.map(|(trace, source)| Part { trace, skip: source.start as u32 });
            parts.extend(matching.next());
            merges.extend(matching.map(|part| (slot, part, self.space.ideals.count(trace) as u32)));
        }
        Edge { child, parts: parts.into(), merges: merges.into() }
    }

    #[cold]
    fn plan<A: Arena<Leaf = L>>(&self, id: NodeId) -> Plan<L> {
        let ideals = &self.space.ideals;
        let traces = self.traces(id, &[]);
        let node = ideals.node(id);
        let narrowed = |taken| {
            traces.iter().map(move |&trace| ideals.narrow(Range { start: 0, node: trace }, node.element, taken))
        };
        let step = if node.count <= self.most_in_leaf {
            Step::Leaf(A::make_leaf(self.space, id, traces))
        } else {
            // Once the element is taken, a bite at it leads into the part without it.
            let with: Vec<Range> = narrowed(true).chain([Range { start: 0, node: node.without }]).collect();
            Step::Split {
                without: self.edge(node.without, &narrowed(false).collect::<Vec<_>>()),
                without_len: ideals.count(node.without) as usize,
                with: self.edge(node.with, &with),
                key: self.space.poset.key(node.element as usize),
            }
        };
        Plan { has_empty_trace: traces[0] == Ideals::END, step }
    }

    #[inline(always)]
    fn prefetch<S: Simd>(&self, simd: S, edge: &Edge) {
        simd.prefetch(&self.plans[edge.child as usize..], 0);
        simd.prefetch(&self.plans[edge.child as usize..], 64);
        simd.prefetch(&edge.parts, 0);
        simd.prefetch(&edge.merges, 0);
    }

    /// Solves the node at `place`, whose traces are located by the entries of `offsets` from `frame` on.
    ///
    /// Invariant of the loop: the piece's ranks before `place` are solved, and the traces hold what every bite at an
    /// element already taken leads to.
    pub fn solve<S: Simd, A: Arena<Leaf = L>>(
        &self,
        simd: S,
        arena: &mut A,
        mut place: Place,
        offsets: &mut Vec<usize>,
        mut frame: usize,
    ) {
        simd.run(
            #[inline(always)]
            || loop {
                let plan = self.plans[place.node as usize].get_or_init(|| self.plan::<A>(place.node));
                if plan.has_empty_trace && arena.decides_all(offsets[frame]) {
                    return;
                }
                let (without, without_len, with, key) = match &plan.step {
                    Step::Leaf(leaf) => return arena.solve_leaf(leaf, &mut offsets[frame..], place),
                    Step::Split { without, without_len, with, key } => (without, without_len, with, key),
                };
                self.prefetch(simd, without);
                self.prefetch(simd, with);

                // The part without the element is at most half, so this recursion is shallow.
                let frame_end = offsets.len();
                let mut inner = place;
                follow(without, arena, &mut inner, offsets, frame);
                self.solve(simd, arena, inner, offsets, frame_end);
                offsets.truncate(frame_end);

                // The part just solved becomes one more trace of the frame, for the part with the element.
                offsets.push(place.rank);
                follow(with, arena, &mut place, offsets, frame);
                frame = frame_end + 1;
                place.rank += without_len;
                place.key = place.key.wrapping_add(*key);
            },
        )
    }
}

/// Appends the offsets of the child's traces.
#[inline(always)]
fn follow<A: Arena>(edge: &Edge, arena: &mut A, place: &mut Place, offsets: &mut Vec<usize>, frame: usize) {
    let end = offsets.len();
    offsets.resize(end + edge.parts.len(), 0);
    let (parents, children) = offsets.split_at_mut(end);
    let locate = |part: Part| parents[frame + part.trace as usize] + part.skip as usize;
    children.iter_mut().zip(&edge.parts).for_each(|(offset, &part)| *offset = locate(part));
    for &(slot, part, len) in &edge.merges {
        let offset = &mut children[slot as usize];
        *offset = arena.merge([*offset, locate(part)], len as usize, &mut place.free);
    }
    place.node = edge.child;
}

/// For each position of a leaf: the ranks of its options, and its digest key.
pub fn options_and_keys(space: &Space, leaf: NodeId) -> (Vec<Vec<u8>>, Vec<u64>) {
    let len = space.ideals.count(leaf) as usize;
    let mut options = vec![Vec::new(); len];
    let mut keys = vec![0u64; len];
    for_each_bite(&space.ideals, leaf, 0, &mut |position, element, option| {
        options[position].push(option as u8);
        keys[position] = keys[position].wrapping_add(space.poset.key(element));
    });
    (options, keys)
}

/// Calls `visit(position, element, option)` for every bite in every position of `node`, whose ranks begin at `base`.
fn for_each_bite(ideals: &Ideals, mut node: NodeId, mut base: usize, visit: &mut impl FnMut(usize, usize, usize)) {
    while node != Ideals::END {
        let split = ideals.node(node);
        let with_base = base + ideals.count(split.without) as usize;
        for_each_bite(ideals, split.without, base, visit);
        for (position, option) in (with_base..).zip(ideals.restriction(split.without, split.with)) {
            visit(position, split.element as usize, base + usize::from(option));
        }
        (node, base) = (split.with, with_base);
    }
}
