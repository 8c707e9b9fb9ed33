//! The inner loop of the fibre kernel for Grundy values: the positions that differ only in their top and last lengths.

use smallvec::SmallVec;

use crate::bits::{Chunk, Simd, low_bits};

/// The most top lengths in a band.
pub const MOST_TOPS: usize = 8;

/// The chunks of a set that can hold the value of any position with this many cells.
pub fn chunks_for(cells: usize) -> usize {
    cells / Chunk::BITS + 1
}

#[inline(always)]
pub fn insert(set: &mut [Chunk], value: usize) {
    set[value / Chunk::BITS].0[value / 64 % 4] |= 1 << (value % 64);
}

/// What one top length of the band keeps.
#[derive(Default)]
pub struct Top {
    /// Entry `k` is for the row that has `k` rows below it. For each setting of those, it has the set of values that a
    /// bite in that row reaches.
    pub reached: Vec<Vec<Chunk>>,
    /// The values of the latest line.
    pub line: Vec<u32>,
}

pub struct ValueLine<'a> {
    /// For each last length, the values that a bite in the top row reaches.
    pub fibres: &'a mut [Chunk],
    pub fibre_stride: usize,
    /// The tops that are at least as long as the second row.
    pub tops: &'a mut [Top],
    pub stride: usize,
    /// Where the line starts in each entry of [`Top::reached`].
    pub starts: &'a [usize],
    pub len: usize,
    /// The most cells in a position, not counting the last row.
    pub cells: usize,
}

impl ValueLine<'_> {
    pub fn solve<S: Simd>(self, simd: S) {
        match self.starts.len() {
            1 => self.solve_rows::<S, 1>(simd),
            2 => self.solve_rows::<S, 2>(simd),
            3 => self.solve_rows::<S, 3>(simd),
            4 => self.solve_rows::<S, 4>(simd),
            _ => self.solve_rows::<S, 5>(simd),
        }
    }

    /// Each top runs one step behind the one before. So the positions of a step share no set, and none of them waits
    /// for another's value.
    ///
    /// Invariant: when a position's turn comes, its fibre's set and its sets in [`Top::reached`] hold the values of
    /// all its options.
    fn solve_rows<S: Simd, const LOWER_ROWS: usize>(self, simd: S) {
        let ValueLine { fibres, fibre_stride, tops, stride, starts, len, cells } = self;
        simd.run(
            #[inline(always)]
            || {
                type View<'a, const ROWS: usize> = ([&'a mut [Chunk]; ROWS], &'a mut [u32]);
                let mut views: SmallVec<[View<LOWER_ROWS>; MOST_TOPS]> = SmallVec::new();
                for Top { reached, line } in tops {
                    let mut rows = reached.iter_mut().zip(starts).map(|(sets, start)| &mut sets[start * stride..]);
                    views.push((std::array::from_fn(|_| rows.next().unwrap_or_default()), &mut line[..len]));
                }
                let count = views.len();
                let views = &mut views[..];
                // With many rows the sets are small, and a step is quick.
                let ahead = if LOWER_ROWS > 2 { 16 } else { 3 };
                for step in 0..len + count - 1 {
                    let chunks = chunks_for(cells + step.min(len - 1));
                    let first = (step + 1).saturating_sub(len);
                    prefetch_set(simd, fibres, (step + 2 * ahead + 2) * fibre_stride, chunks);
                    for (lag, (rows, line)) in (first..).zip(&mut views[first..count.min(step + 1)]) {
                        let last = step - lag;
                        let mut rows = rows.iter_mut().enumerate();
                        let sets: [&mut [Chunk]; LOWER_ROWS] = std::array::from_fn(
                            #[inline(always)]
                            |_| {
                                let (below, sets) = rows.next().expect("there is a view for each row");
                                &mut sets[if below == 0 { 0 } else { last * stride }..][..chunks]
                            },
                        );
                        prefetch_set(simd, sets[LOWER_ROWS - 1], ahead * stride, chunks);
                        line[last] = settle::<S, LOWER_ROWS>(simd, &mut fibres[last * fibre_stride..][..chunks], sets);
                    }
                }
            },
        )
    }
}

/// The sets of the two top rows are far larger than the cache, and the gaps between them defeat the CPU's own guesses.
#[inline(always)]
fn prefetch_set(simd: impl Simd, sets: &[Chunk], start: usize, chunks: usize) {
    (0..chunks.div_ceil(2)).for_each(|line| simd.prefetch(sets, size_of::<Chunk>() * (start + 2 * line)));
}

/// Adds to every set the least value that is in none of them, and returns it. The sets are equally long.
#[inline(always)]
fn settle<S: Simd, const N: usize>(simd: S, fibre: &mut [Chunk], mut others: [&mut [Chunk]; N]) -> u32 {
    /// Chunks that are scanned between two looks at the result, since each look is a branch that cannot be foreseen.
    const GROUP: usize = 12;
    static LANES: [Chunk; 4] = [Chunk([!0, 0, 0, 0]), Chunk([0, !0, 0, 0]), Chunk([0, 0, !0, 0]), Chunk([0, 0, 0, !0])];
    let mut start = 0;
    let len = fibre.len();
    let word = loop {
        let mut full = 0u64;
        for at in (start..len.min(start + GROUP)).rev() {
            full = full << 4 | u64::from(simd.full_words_of_union(&fibre[at], others.each_ref().map(|set| &set[at])));
        }
        if full != low_bits(4 * GROUP) {
            break 4 * start + full.trailing_ones() as usize;
        }
        start += GROUP;
    };
    let at = word / 4;
    let lane = word % 4;
    let union = others.iter().fold(fibre[at].0[lane], |union, set| union | set[at].0[lane]);
    let gap = !union & union.wrapping_add(1);
    // A whole chunk is written, since the next scan would stall on a narrower store.
    let gaps = LANES[lane].0.map(|mask| mask & gap);
    let add = |set: &mut [Chunk]| set[at].0 = std::array::from_fn(|word| set[at].0[word] | gaps[word]);
    add(fibre);
    others.iter_mut().for_each(|set| add(set));
    64 * word as u32 + gap.trailing_zeros()
}
