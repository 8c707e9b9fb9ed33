//! The ranks of the positions that are one bite from a position, in either direction.

use super::{Ideals, Range, Space};
use crate::position::ElementSet;

pub struct Neighbours<'a> {
    space: &'a Space,
    rank: u64,
    position: ElementSet,
    /// For each node, where following the position from it leads, and the walk for which that holds.
    shortcuts: Vec<(Range, u64)>,
    walk: u64,
    trail: Vec<Range>,
}

impl<'a> Neighbours<'a> {
    pub fn new(space: &'a Space) -> Self {
        let shortcuts = vec![(space.ideals.whole(), 0); space.ideals.node_count()];
        Neighbours {
            space,
            rank: 0,
            position: ElementSet::empty(space.poset.len()),
            shortcuts,
            walk: 0,
            trail: Vec::new(),
        }
    }

    pub fn move_to(&mut self, rank: u64) {
        let ideals = &self.space.ideals;
        self.position.clear();
        self.position.extend(ideals.unrank(ideals.whole(), rank));
        self.rank = rank;
    }

    /// Follows the position from `range` to the end, or to the first element that is `free`. Within one walk, no node
    /// is passed twice.
    fn follow(&mut self, mut range: Range, free: Option<&ElementSet>) -> Range {
        let ideals = &self.space.ideals;
        while range.node != Ideals::END {
            let element = ideals.node(range.node).element;
            let (shortcut, walk) = self.shortcuts[range.node as usize];
            if walk == self.walk {
                range = Range { start: range.start + shortcut.start, node: shortcut.node };
                break;
            }
            if free.is_some_and(|free| free[element as usize]) {
                break;
            }
            self.trail.push(range);
            range = ideals.narrow(range, element, self.position[element as usize]);
        }
        for passed in self.trail.drain(..) {
            self.shortcuts[passed.node as usize] =
                (Range { start: range.start - passed.start, node: range.node }, self.walk);
        }
        range
    }

    /// Each element of the position, with the rank that biting it leads to.
    pub fn options(&mut self) -> impl Iterator<Item = (usize, u64)> {
        let ideals = &self.space.ideals;
        self.walk += 1;
        ideals.taken_on_path(ideals.whole(), self.rank).map(move |range| {
            let element = ideals.node(range.node).element;
            (element as usize, self.follow(ideals.without_first(range), None).start)
        })
    }

    /// Visits each position from which one bite leads here: this one, an element that could be added, and any of
    /// those above that.
    pub fn for_each_parent(&mut self, mut visit: impl FnMut(u64)) {
        let Space { ideals, poset, .. } = self.space;
        let mut stack = Vec::new();
        for (range, _) in ideals.path(ideals.whole(), self.rank).filter(|&(_, is_taken)| !is_taken) {
            let added = ideals.node(range.node).element;
            self.walk += 1;
            stack.push(ideals.with_first(range));
            while let Some(range) = stack.pop() {
                match self.follow(range, Some(poset.upper(added as usize))) {
                    Range { start, node: Ideals::END } => visit(start),
                    fork => stack.extend([ideals.without_first(fork), ideals.with_first(fork)]),
                }
            }
        }
    }
}
