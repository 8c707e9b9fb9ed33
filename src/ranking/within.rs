//! The ranks of the positions inside one position of a poset.

use std::sync::Arc;

use super::{Ideals, Range};
use crate::position::ElementSet;

#[derive(Clone, Copy)]
struct NodeFacts {
    /// Its ideals that have only allowed elements.
    allowed_count: u64,
    elements: u32,
    required: u32,
}

/// A walk over those ranks.
#[derive(Clone)]
pub struct Within {
    allowed: ElementSet,
    required: ElementSet,
    facts: Arc<[NodeFacts]>,
    /// Ranges still to visit, each with the number of elements that may yet be taken.
    stack: Vec<(Range, u64)>,
}

impl Within {
    pub fn new(ideals: &Ideals, allowed: ElementSet) -> Within {
        Within::between(ideals, ElementSet::empty(allowed.words().len() * usize::BITS as usize), allowed, u64::MAX)
    }

    /// Only the positions that have the `required` elements, which are closed downwards, and at most `most` in all.
    pub fn between(ideals: &Ideals, required: ElementSet, allowed: ElementSet, most: u64) -> Within {
        let mut facts = vec![NodeFacts { allowed_count: 1, elements: 0, required: 0 }; ideals.node_count()];
        for id in ideals.bottom_up() {
            let node = ideals.node(id);
            let without = facts[node.without as usize];
            let with = facts[node.with as usize];
            let element = node.element as usize;
            facts[id as usize] = NodeFacts {
                allowed_count: without.allowed_count + if allowed[element] { with.allowed_count } else { 0 },
                elements: with.elements + 1,
                required: with.required + u32::from(required[element]),
            };
        }
        Within { allowed, required, facts: facts.into(), stack: vec![(ideals.whole(), most)] }
    }

    /// The next ranks, ascending, without those before `from`.
    pub fn next(&mut self, ideals: &Ideals, from: u64) -> Option<std::ops::Range<u64>> {
        loop {
            let (range, most) = self.stack.pop()?;
            let node = ideals.node(range.node);
            if range.start + node.count <= from {
                continue;
            }
            let facts = self.facts[range.node as usize];
            if facts.allowed_count == node.count && facts.required == 0 && u64::from(facts.elements) <= most {
                return Some(range.start.max(from)..range.start + node.count);
            }
            if u64::from(facts.required) <= most {
                let element = node.element as usize;
                if self.allowed[element] && most > 0 {
                    self.stack.push((ideals.with_first(range), most - 1));
                }
                if !self.required[element] {
                    self.stack.push((ideals.without_first(range), most));
                }
            }
        }
    }

    /// The number of positions that have only allowed elements.
    pub fn count(&self, ideals: &Ideals) -> u64 {
        self.facts[ideals.whole().node as usize].allowed_count
    }

    /// The rank of the one with this index among them.
    pub fn nth(&self, ideals: &Ideals, mut index: u64) -> u64 {
        let mut range = ideals.whole();
        while range.node != Ideals::END {
            let node = ideals.node(range.node);
            let without = self.facts[node.without as usize].allowed_count;
            if index < without {
                range = ideals.without_first(range);
            } else {
                range = ideals.with_first(range);
                index -= without;
            }
        }
        range.start
    }

    /// How many of them have each number of elements, up to `most`.
    pub fn counts_by_size(&self, ideals: &Ideals, most: usize) -> Vec<u64> {
        // The paths to each node, by the elements taken on them. A node's list is dropped once it is passed on.
        let mut paths = vec![Vec::new(); ideals.node_count()];
        paths[ideals.whole().node as usize] = vec![1];
        for id in ideals.bottom_up().into_iter().rev() {
            let node = ideals.node(id);
            let own = std::mem::take(&mut paths[id as usize]);
            add_shifted(&mut paths[node.without as usize], &own, 0);
            if self.allowed[node.element as usize] && !own.is_empty() {
                add_shifted(&mut paths[node.with as usize], &own[..own.len().min(most)], 1);
            }
        }
        paths.swap_remove(Ideals::END as usize)
    }
}

fn add_shifted(sums: &mut Vec<u64>, counts: &[u64], shift: usize) {
    sums.resize(sums.len().max(counts.len() + shift), 0);
    for (sum, count) in sums[shift..].iter_mut().zip(counts) {
        *sum += count;
    }
}
