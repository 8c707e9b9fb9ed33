//! The smallest boxes of the Grundy kernel, as straight-line code that the compiler derives from the rules.

use crate::{bits::Simd, kernel::value_sets::Set};

/// Length plus rows of a leaf.
pub const SPAN: usize = 8;
/// Positions in the largest leaf.
pub const MOST: usize = 70;

/// The set that a place in a window stands for.
pub static SET_OF_PLACE: [Set; 256] = {
    let mut sets = [0; 256];
    let mut place = 0;
    while place < Set::BITS as usize {
        sets[place] = 1 << place;
        place += 1;
    }
    sets
};

/// The values that one kind of first-column bite leads to, in the order in which the recursion meets them.
#[derive(Clone, Default)]
pub struct Stream {
    /// Places in the current window, with [`MOST`] to spare.
    pub places: Vec<u8>,
    pub next: usize,
}

impl Stream {
    #[inline(always)]
    pub fn take(&mut self) -> &'static Set {
        self.next += 1;
        &SET_OF_PLACE[usize::from(self.places[self.next - 1])]
    }
}

/// How many diagrams of `free_rows` rows are shorter than `length`.
const fn below(length: usize, free_rows: usize) -> usize {
    match (length, free_rows) {
        (0, _) => 0,
        (_, 0) => 1,
        _ => below(length - 1, free_rows) + below(length, free_rows - 1),
    }
}

/// One position of a leaf.
struct Rule {
    /// The ranks that its bites lead to, those of the first row first.
    options: [usize; SPAN * SPAN / 4],
    option_count: usize,
    first_length: usize,
    /// The rank of its first `k` rows in the narrower leaf.
    cut_to: [usize; SPAN],
}

impl Rule {
    const fn of(free_rows: usize, mut rank: usize) -> Option<Rule> {
        if rank >= below(SPAN - free_rows + 1, free_rows) {
            return None;
        }
        let mut lengths = [0; SPAN];
        let mut row = 0;
        while row < free_rows {
            while below(lengths[row] + 1, free_rows - row) <= rank {
                lengths[row] += 1;
            }
            rank -= below(lengths[row], free_rows - row);
            row += 1;
        }
        let mut rule =
            Rule { options: [0; SPAN * SPAN / 4], option_count: 0, first_length: lengths[0], cut_to: [0; SPAN] };
        while row > 0 {
            let bitten = free_rows - row;
            let mut left = 0;
            while left < lengths[bitten] {
                rule.options[rule.option_count] = Rule::rank_after(&lengths, free_rows, bitten, left);
                rule.option_count += 1;
                left += 1;
            }
            rule.cut_to[bitten] = Rule::rank_after(&lengths, bitten, bitten, 0);
            row -= 1;
        }
        Some(rule)
    }

    /// The rank of the first `free_rows` rows once those from `bitten` on are clipped to `left`.
    const fn rank_after(lengths: &[usize; SPAN], free_rows: usize, bitten: usize, left: usize) -> usize {
        let mut rank = 0;
        let mut row = 0;
        while row < free_rows {
            let length = if row >= bitten && lengths[row] > left { left } else { lengths[row] };
            rank += below(length, free_rows - row);
            row += 1;
        }
        rank
    }
}

/// Turns each position's set of outside options into the set of its own value. `common` is an option of them all.
/// `carry` receives, for the longest slab, the values that its bites in the first row reach.
#[inline(always)]
pub fn solve<S: Simd, const ROWS: usize>(
    simd: S,
    sets: &mut [Set; MOST],
    carry: &mut [Set; MOST],
    common: S::Set,
    streams: &mut [Stream],
) {
    let mut cuts: [&[u8; MOST]; ROWS] = [&[0; MOST]; ROWS];
    for (removed, stream) in streams[..ROWS].iter_mut().enumerate().skip(1) {
        let places = &stream.places[stream.next..];
        stream.next += const { counts(SPAN - ROWS) }[ROWS - removed];
        cuts[ROWS - removed] = places.first_chunk().expect("streams have slack");
    }
    seq_macro::seq!(RANK in 0..70 {
        solve_one::<S, ROWS, RANK>(simd, sets, carry, common, &cuts);
    });
}

/// The number of diagrams up to `length`, for each number of rows.
const fn counts(length: usize) -> [usize; SPAN] {
    let mut counts = [0; SPAN];
    let mut free_rows = 0;
    while free_rows < SPAN {
        counts[free_rows] = below(length + 1, free_rows);
        free_rows += 1;
    }
    counts
}

#[inline(always)]
fn solve_one<S: Simd, const ROWS: usize, const RANK: usize>(
    simd: S,
    sets: &mut [Set; MOST],
    carry: &mut [Set; MOST],
    common: S::Set,
    cuts: &[&[u8; MOST]; ROWS],
) {
    let Some(rule) = (const { Rule::of(ROWS, RANK) }) else { return };
    let (first_row, others) = rule.options[..rule.option_count].split_at(rule.first_length);
    let mut carried = simd.load_set(&0);
    let mut union = common;
    for &option in first_row {
        carried = simd.unite_sets(carried, simd.load_set(&sets[option]));
    }
    if rule.first_length == SPAN - ROWS {
        simd.store_set(carried, &mut carry[RANK - const { below(SPAN - ROWS, ROWS) }]);
    }
    for kept in 1..ROWS {
        let place = cuts[kept][rule.cut_to[kept]];
        union = simd.unite_sets(union, simd.load_set(&SET_OF_PLACE[usize::from(place)]));
    }
    union = simd.unite_sets(simd.unite_sets(union, simd.load_set(&sets[RANK])), carried);
    for &option in others {
        union = simd.unite_sets(union, simd.load_set(&sets[option]));
    }
    simd.store_set(simd.lowest_absent(union), &mut sets[RANK]);
}
