//! Ranks of Young diagrams.
//!
//! A diagram here is a falling list of lengths `d₀ ≥ d₁ ≥ …`, zeros allowed. Its rank among the diagrams with as many
//! rows is its place in lexicographic order, so every bite lowers the rank and a fixed prefix is a contiguous range.

use super::Outline;

/// The counts of an `Outline`, laid out by length and counted from the last row, as the grid kernels read them.
pub struct Ranks {
    counts: Vec<u64>,
    stride: usize,
    /// For each number of rows, how long the first of them may be.
    bounds: Vec<usize>,
    /// For each length, how many of the last rows cannot reach it.
    rows_too_short: Vec<usize>,
}

impl Ranks {
    /// For diagrams of at most `rows` rows, each at most `length` long.
    pub fn new(length: usize, rows: usize) -> Ranks {
        Ranks::bounded(length, &vec![usize::MAX; rows])
    }

    /// The same where each row has a bound of its own. Diagrams of fewer rows have the bounds of the last ones.
    pub fn bounded(length: usize, row_bounds: &[usize]) -> Ranks {
        let stride = row_bounds.len() + 1;
        let bounds: Vec<usize> = [usize::MAX].into_iter().chain(row_bounds.iter().rev().copied()).collect();
        let outline = Outline::of_rows(row_bounds.iter().map(|&bound| bound.min(length)).collect());
        let mut counts = Vec::with_capacity((length + 2) * stride);
        for length in 0..length + 2 {
            counts.extend((0..stride).rev().map(|row| outline.below(row, length)));
        }
        let rows_too_short =
            (0..length + 2).map(|length| bounds[1..].partition_point(|&bound| bound < length)).collect();
        Ranks { counts, stride, bounds, rows_too_short }
    }

    /// How long the first of the last `rows` rows may be.
    #[inline(always)]
    pub fn bound(&self, rows: usize) -> usize {
        self.bounds[rows]
    }

    /// How many diagrams of `rows` rows are shorter than `length`.
    #[inline(always)]
    pub fn below(&self, length: usize, rows: usize) -> u64 {
        self.counts[length * self.stride + rows]
    }

    /// How many diagrams of `rows` rows are at most `length` long.
    #[inline(always)]
    pub fn within(&self, length: usize, rows: usize) -> u64 {
        self.below(length + 1, rows)
    }

    /// `below(length, c)` for each `c` under `rows` that leaves only rows above it that can be so long.
    /// Clipped to `length - 1`, the diagrams that are exactly `length`
    /// long run through the suffixes of these lengths of the lower diagrams, longest first.
    #[inline(always)]
    pub fn clipped_suffixes(&self, length: usize, rows: usize) -> &[u64] {
        &self.counts[length * self.stride..][self.rows_too_short[length].min(rows)..rows]
    }

    /// The greatest length up to `cap` at which `rows` rows make at most `limit` diagrams.
    pub fn longest(&self, rows: usize, cap: usize, limit: u64) -> usize {
        (1..=cap.min(self.bound(rows))).take_while(|&length| self.within(length, rows) <= limit).count()
    }

    /// The rank of the diagram of `rows` rows that starts with `prefix` and is 0 after it.
    #[inline]
    pub fn rank(&self, prefix: &[usize], rows: usize) -> u64 {
        prefix.iter().enumerate().map(|(row, &length)| self.below(length, rows - row)).sum()
    }

    /// The lengths of the diagram of `rows` rows that has this rank.
    pub fn unrank(&self, rank: u64, rows: usize) -> impl Iterator<Item = usize> + '_ {
        self.unrank_up_to(self.counts.len() / self.stride - 2, rank, rows)
    }

    /// The same, for a diagram that is known to be at most `length` long.
    #[inline]
    pub fn unrank_up_to(&self, mut length: usize, mut rank: u64, rows: usize) -> impl Iterator<Item = usize> + '_ {
        /// Up to about this many steps, walking down beats the mispredictions of bisecting.
        const SHORT_WALK: usize = 24;
        (1..=rows).rev().map(move |left| {
            let mut low = 0;
            while low + SHORT_WALK < length {
                let middle = (low + length).div_ceil(2);
                // Which half it is cannot be foreseen, so both bounds are picked without a branch.
                let is_reached = self.below(middle, left) <= rank;
                low = if is_reached { middle } else { low };
                length = if is_reached { length } else { middle - 1 };
            }
            while self.below(length, left) > rank {
                length -= 1;
            }
            rank -= self.below(length, left);
            length
        })
    }

    /// Steps to the diagram of the next rank.
    pub fn advance(&self, lengths: &mut [usize]) {
        let rows = lengths.len();
        let mut unbounded = (0..rows).filter(|&row| lengths[row] < self.bound(rows - row));
        if let Some(row) = unbounded.rfind(|&row| row == 0 || lengths[row] < lengths[row - 1]) {
            lengths[row] += 1;
            lengths[row + 1..].fill(0);
        }
    }

    /// `measure` of each of the first `count` diagrams of `rows` rows.
    pub fn tabulate<T>(&self, count: u64, rows: usize, mut measure: impl FnMut(&[usize]) -> T) -> Vec<T> {
        let mut lengths = vec![0; rows];
        let mut results = Vec::with_capacity(count as usize);
        for _ in 0..count {
            results.push(measure(&lengths));
            self.advance(&mut lengths);
        }
        results
    }
}
