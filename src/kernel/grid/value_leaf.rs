//! The smallest boxes of the Grundy kernel, as straight-line code that the compiler derives from the rules.

use crate::{bits::Simd, kernel::value_sets::Set};

/// Height plus columns of a leaf.
pub const SPAN: usize = 8;
/// Positions in the largest leaf.
pub const MOST: usize = 70;

/// The set that a place in a window stands for.
pub static SET_OF_PLACE: [Set; 256] = {
    let (mut sets, mut place) = ([0; 256], 0);
    while place < Set::BITS as usize {
        sets[place] = 1 << place;
        place += 1;
    }
    sets
};

/// The values that one kind of bottom-row bite leads to, in the order in which the recursion meets them.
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

/// How many diagrams of `columns` columns are lower than `height`.
const fn below(height: usize, columns: usize) -> usize {
    match (height, columns) {
        (0, _) => 0,
        (_, 0) => 1,
        _ => below(height - 1, columns) + below(height, columns - 1),
    }
}

/// One position of a leaf.
struct Rule {
    /// The ranks that its bites lead to, those of the first column first.
    options: [usize; SPAN * SPAN / 4],
    option_count: usize,
    first_height: usize,
    /// The rank of its first `k` columns in the narrower leaf.
    cut_to: [usize; SPAN],
}

impl Rule {
    const fn of(columns: usize, mut rank: usize) -> Option<Rule> {
        if rank >= below(SPAN - columns + 1, columns) {
            return None;
        }
        let (mut heights, mut column) = ([0; SPAN], 0);
        while column < columns {
            while below(heights[column] + 1, columns - column) <= rank {
                heights[column] += 1;
            }
            rank -= below(heights[column], columns - column);
            column += 1;
        }
        let mut rule =
            Rule { options: [0; SPAN * SPAN / 4], option_count: 0, first_height: heights[0], cut_to: [0; SPAN] };
        while column > 0 {
            let bitten = columns - column;
            let mut left = 0;
            while left < heights[bitten] {
                rule.options[rule.option_count] = Rule::rank_after(&heights, columns, bitten, left);
                rule.option_count += 1;
                left += 1;
            }
            rule.cut_to[bitten] = Rule::rank_after(&heights, bitten, bitten, 0);
            column -= 1;
        }
        Some(rule)
    }

    /// The rank of the first `columns` columns once those from `bitten` on are clipped to `left`.
    const fn rank_after(heights: &[usize; SPAN], columns: usize, bitten: usize, left: usize) -> usize {
        let (mut rank, mut column) = (0, 0);
        while column < columns {
            let height = if column >= bitten && heights[column] > left { left } else { heights[column] };
            rank += below(height, columns - column);
            column += 1;
        }
        rank
    }
}

/// Turns each position's set of outside options into the set of its own value. `common` is an option of them all.
/// `carry` receives, for the tallest slab, the values that its bites in the first column reach.
#[inline(always)]
pub fn solve<S: Simd, const COLUMNS: usize>(
    simd: S,
    sets: &mut [Set; MOST],
    carry: &mut [Set; MOST],
    common: S::Set,
    streams: &mut [Stream],
) {
    let mut cuts: [&[u8; MOST]; COLUMNS] = [&[0; MOST]; COLUMNS];
    for (removed, stream) in streams[..COLUMNS].iter_mut().enumerate().skip(1) {
        let places = &stream.places[stream.next..];
        stream.next += const { counts(SPAN - COLUMNS) }[COLUMNS - removed];
        cuts[COLUMNS - removed] = places.first_chunk().expect("streams have slack");
    }
    seq_macro::seq!(RANK in 0..70 {
        solve_one::<S, COLUMNS, RANK>(simd, sets, carry, common, &cuts);
    });
}

/// The number of diagrams up to `height`, for each number of columns.
const fn counts(height: usize) -> [usize; SPAN] {
    let (mut counts, mut columns) = ([0; SPAN], 0);
    while columns < SPAN {
        counts[columns] = below(height + 1, columns);
        columns += 1;
    }
    counts
}

#[inline(always)]
fn solve_one<S: Simd, const COLUMNS: usize, const RANK: usize>(
    simd: S,
    sets: &mut [Set; MOST],
    carry: &mut [Set; MOST],
    common: S::Set,
    cuts: &[&[u8; MOST]; COLUMNS],
) {
    let Some(rule) = (const { Rule::of(COLUMNS, RANK) }) else { return };
    let (first_column, others) = rule.options[..rule.option_count].split_at(rule.first_height);
    let (mut carried, mut union) = (simd.load_set(&0), common);
    for &option in first_column {
        carried = simd.unite_sets(carried, simd.load_set(&sets[option]));
    }
    if rule.first_height == SPAN - COLUMNS {
        simd.store_set(carried, &mut carry[RANK - const { below(SPAN - COLUMNS, COLUMNS) }]);
    }
    for kept in 1..COLUMNS {
        let place = cuts[kept][rule.cut_to[kept]];
        union = simd.unite_sets(union, simd.load_set(&SET_OF_PLACE[usize::from(place)]));
    }
    union = simd.unite_sets(simd.unite_sets(union, simd.load_set(&sets[RANK])), carried);
    for &option in others {
        union = simd.unite_sets(union, simd.load_set(&sets[option]));
    }
    simd.store_set(simd.lowest_absent(union), &mut sets[RANK]);
}
