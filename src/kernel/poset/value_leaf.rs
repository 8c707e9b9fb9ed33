//! The smallest nodes of the Grundy kernel, as tables.

use std::array::from_fn;

use super::descent::options_and_keys;
use crate::{
    bits::Simd,
    kernel::value_sets::Set,
    ranking::{NodeId, Space},
};

/// Each position visits its options one by one, so small leaves do best.
pub const MOST_POSITIONS: usize = 64;
/// Options go so many at a time, repeated to fill the places. That leaves fewer branches on their number.
const GROUP: usize = 4;

pub struct ValueLeaf {
    /// For each trace, then each position: where in the trace it lies.
    restrictions: Vec<[u8; GROUP]>,
    /// The options of all positions, one position after another.
    options: Vec<[u8; GROUP]>,
    group_counts: Vec<u8>,
    /// The digest key of each position.
    pub keys: Vec<u64>,
}

fn groups<T: Copy + Into<u16>>(places: &[T]) -> impl Iterator<Item = [u8; GROUP]> {
    places.chunks(GROUP).map(|some| from_fn(|at| some[at % some.len()].into() as u8))
}

impl ValueLeaf {
    pub fn new(space: &Space, node: NodeId, traces: &[NodeId]) -> ValueLeaf {
        let (options, keys) = options_and_keys(space, node);
        let mut restrictions = Vec::new();
        for &trace in traces {
            restrictions.extend(groups(&space.ideals.restriction(trace, node)));
        }
        ValueLeaf {
            restrictions,
            group_counts: options.iter().map(|options| options.len().div_ceil(GROUP) as u8).collect(),
            options: options.iter().flat_map(|options| groups(options)).collect(),
            keys,
        }
    }

    /// Writes the set of each position's value from `rank` on, and returns which have the window's lowest. `offsets`
    /// locates each trace in `arena`.
    #[inline(always)]
    pub fn solve<S: Simd>(&self, simd: S, arena: &mut [Set], offsets: &[usize], rank: usize) -> u64 {
        let group_count = self.keys.len().div_ceil(GROUP);
        let mut sets = [0; MOST_POSITIONS];
        for (group, sets) in sets.as_chunks_mut::<GROUP>().0[..group_count].iter_mut().enumerate() {
            let mut unions = [simd.load_set(&0); GROUP];
            for (places, &offset) in self.restrictions[group..].iter().step_by(group_count).zip(offsets) {
                let trace: &[Set; MOST_POSITIONS] = arena[offset..].first_chunk().expect("the arena has slack");
                for (union, &place) in unions.iter_mut().zip(places) {
                    *union = simd.unite_sets(*union, simd.load_set(&trace[usize::from(place) % MOST_POSITIONS]));
                }
            }
            sets.iter_mut().zip(unions).for_each(|(set, union)| simd.store_set(union, set));
        }
        let mut later_options = &self.options[..];
        let mut lowest = 0;
        for (position, (&count, result)) in self.group_counts.iter().zip(&mut arena[rank..]).enumerate() {
            let options;
            (options, later_options) = later_options.split_at(count.into());
            let mut union = simd.load_set(&sets[position % MOST_POSITIONS]);
            for group in options {
                let [a, b, c, d] = group.map(|option| &sets[usize::from(option) % MOST_POSITIONS]);
                let first = simd.unite_sets(simd.load_set(a), simd.load_set(b));
                union =
                    simd.unite_sets(union, simd.unite_sets(first, simd.unite_sets(simd.load_set(c), simd.load_set(d))));
            }
            let value = simd.lowest_absent(union);
            simd.store_set(value, &mut sets[position % MOST_POSITIONS]);
            simd.store_set(value, result);
            lowest |= (*result as u64 & 1) << position;
        }
        lowest
    }
}
