//! The smallest nodes of the win/loss kernel, as tables that are run for all lanes at once.

use std::{array::from_fn, ops::Range};

use wide::bytemuck::cast_slice;

use super::{
    descent::options_and_keys,
    lanes::{LANES, Lanes, MOST_WORDS, Precedence},
};
use crate::{
    bits::{Simd, low_bits, ones},
    ranking::{Ideals, NodeId, Space},
};

/// Passes the marks of a trace on to the smallest trace that contains it.
struct Spread {
    from: usize,
    into: usize,
    /// How many of the leaf's `places` are its own.
    eights: usize,
}

/// The options of one position.
struct Options {
    /// Repeated to fill the places, which is cheaper than a branch on their number.
    first: [u8; 12],
    /// The others, among the leaf's `more_options`.
    more: Range<u16>,
}

impl Options {
    fn pack(options: &[u8], more_options: &mut Vec<u8>) -> Options {
        let first = from_fn(|at| options.get(at).or(options.first()).copied().unwrap_or(0));
        let start = more_options.len() as u16;
        more_options.extend(options.iter().skip(first.len()));
        Options { first, more: start..more_options.len() as u16 }
    }
}

pub struct Leaf {
    /// Smallest first, so that each trace is complete before it is spread.
    spreads: Vec<Spread>,
    /// For each spread, then each position of the larger trace: where in the smaller it lies.
    places: Vec<[u8; 8]>,
    /// Which trace is the leaf itself.
    own_trace: usize,
    options: Vec<Options>,
    more_options: Vec<u8>,
    /// The digest key of each position.
    pub keys: Vec<u64>,
}

impl Leaf {
    pub fn new(space: &Space, node: NodeId, traces: &[NodeId]) -> Leaf {
        let (options, keys) = options_and_keys(space, node);
        let mut more_options = Vec::new();
        let options = options.iter().map(|options| Options::pack(options, &mut more_options)).collect();
        let (spreads, places) = spreads(&space.ideals, traces);
        let own_trace = traces.iter().take_while(|&&trace| trace != node).count();
        Leaf { spreads, places, own_trace, options, more_options, keys }
    }

    /// The words of scratch space that [`Leaf::solve`] needs.
    pub fn room(&self) -> usize {
        (self.spreads.len() + 1) * MOST_WORDS
    }

    /// Sets `losses` to the unmarked positions among the `alive` lanes. `offsets` locates each trace in `arena`, which
    /// has room from `free` on.
    #[inline(always)]
    pub fn solve<S: Simd>(
        &self,
        simd: S,
        arena: &mut [Lanes],
        offsets: &mut [usize],
        mut free: usize,
        (alive, precedence): (Lanes, &Precedence),
        losses: &mut [Lanes; MOST_WORDS],
    ) {
        // Each trace is read through a window of a whole leaf, which may reach past the last one.
        free += MOST_WORDS;
        let len = self.keys.len();
        let mut all_places = &self.places[..];
        // There are too many leaves for their tables to stay in the cache.
        (0..size_of_val(all_places)).step_by(64).for_each(|at| simd.prefetch(all_places, at));
        for at in (0..len).step_by(8) {
            simd.prefetch(&self.options, size_of::<Options>() * at);
            simd.prefetch(&self.options, size_of::<Options>() * at + 64);
            simd.prefetch(&self.keys, size_of::<u64>() * at);
        }
        for Spread { from, into, eights } in &self.spreads {
            let places;
            (places, all_places) = all_places.split_at(*eights);
            let (marks, room) = arena.split_at_mut(free);
            let window = |trace: usize| marks[offsets[trace]..].first_chunk().expect("the arena has slack");
            let smaller: &[Lanes; MOST_WORDS] = window(*from);
            let larger: &[Lanes; MOST_WORDS] = window(*into);
            let eights = room.as_chunks_mut::<8>().0.iter_mut().zip(larger.as_chunks::<8>().0);
            for ((united, own), places) in eights.zip(places) {
                *united = from_fn(
                    #[inline(always)]
                    |at| own[at] | smaller[usize::from(places[at])],
                );
            }
            (offsets[*into], free) = (free, free + MOST_WORDS);
        }
        let marks = &arena[offsets[self.own_trace]..][..len.next_multiple_of(LANES)];
        for (open, marks) in losses.as_chunks_mut::<LANES>().0.iter_mut().zip(marks.as_chunks::<LANES>().0) {
            *open = marks.map(|marks| alive & !marks);
        }
        losses[0] = precedence.losses(losses[0]);
        for first in (0..len).step_by(64) {
            let mut closed = u64::from(first == 0);
            for at in (0..64).step_by(S::LANES) {
                let words = simd.widen_u16(cast_slice(&losses[first + at..]));
                closed |= u64::from(simd.equal(words, simd.splat(0))) << at;
            }
            for position in ones(!closed & low_bits(len - first)).map(|at| first + at) {
                let union = |union: Lanes, &option: &u8| union | losses[usize::from(option)];
                let Options { first, more } = &self.options[position];
                let mut refuted = first.iter().fold(0, union);
                if !more.is_empty() {
                    refuted = self.more_options[more.start.into()..more.end.into()].iter().fold(refuted, union);
                }
                losses[position] = precedence.losses(losses[position] & !refuted);
            }
        }
    }
}

fn spreads(ideals: &Ideals, traces: &[NodeId]) -> (Vec<Spread>, Vec<[u8; 8]>) {
    let mut order: Vec<usize> = (0..traces.len()).collect();
    order.sort_by_key(|&trace| ideals.count(traces[trace]));
    let mut spreads = Vec::new();
    let mut places = Vec::new();
    for (at, &from) in order.iter().enumerate() {
        let mut larger = order[at + 1..].iter().copied();
        let Some(into) = larger.find(|&into| contains(ideals, traces[into], traces[from])) else { continue };
        let restriction = ideals.restriction(traces[from], traces[into]);
        places.extend(restriction.chunks(8).map(|some| from_fn(|at| some[at % some.len()] as u8)));
        spreads.push(Spread { from, into, eights: restriction.len().div_ceil(8) });
    }
    (spreads, places)
}

fn contains(ideals: &Ideals, outer: NodeId, inner: NodeId) -> bool {
    let mut outer = ideals.elements(outer);
    ideals.elements(inner).all(|element| outer.any(|other| other == element))
}
