//! Ranks of Young diagrams.
//!
//! A diagram here is a falling list of heights `d₀ ≥ d₁ ≥ …`, zeros allowed. Its rank among the diagrams with as many
//! columns is its place in lexicographic order, so every bite lowers the rank and a fixed prefix is a contiguous range.

/// Binomial coefficients, laid out for ranking. Entries too large for 64 bits saturate.
pub struct Ranks {
    counts: Vec<u64>,
    stride: usize,
}

impl Ranks {
    /// For diagrams of at most `columns` columns, each at most `height` tall.
    pub fn new(height: usize, columns: usize) -> Ranks {
        let stride = columns + 1;
        let mut counts = vec![0u64; (height + 2) * stride];
        for at in stride..counts.len() {
            counts[at] = if at % stride == 0 { 1 } else { counts[at - stride].saturating_add(counts[at - 1]) };
        }
        Ranks { counts, stride }
    }

    /// How many diagrams of `columns` columns are lower than `height`.
    #[inline(always)]
    pub fn below(&self, height: usize, columns: usize) -> u64 {
        self.counts[height * self.stride + columns]
    }

    /// How many diagrams of `columns` columns are at most `height` tall.
    #[inline(always)]
    pub fn within(&self, height: usize, columns: usize) -> u64 {
        self.below(height + 1, columns)
    }

    /// `below(height, c)` for each `c` under `columns`. Clipped to `height - 1`, the diagrams that are exactly `height`
    /// tall run through the suffixes of these lengths of the lower diagrams, longest first.
    #[inline(always)]
    pub fn clipped_suffixes(&self, height: usize, columns: usize) -> &[u64] {
        &self.counts[height * self.stride..][..columns]
    }

    /// The greatest height up to `cap` at which `columns` columns make at most `limit` diagrams.
    pub fn tallest(&self, columns: usize, cap: usize, limit: u64) -> usize {
        (1..=cap).take_while(|&height| self.within(height, columns) <= limit).count()
    }

    /// The rank of the diagram of `columns` columns that starts with `prefix` and is 0 after it.
    #[inline]
    pub fn rank(&self, prefix: &[usize], columns: usize) -> u64 {
        prefix.iter().enumerate().map(|(column, &height)| self.below(height, columns - column)).sum()
    }

    /// The heights of the diagram of `columns` columns that has this rank.
    pub fn unrank(&self, rank: u64, columns: usize) -> impl Iterator<Item = usize> + '_ {
        self.unrank_up_to(self.counts.len() / self.stride - 2, rank, columns)
    }

    /// The same, for a diagram that is known to be at most `height` tall.
    #[inline]
    pub fn unrank_up_to(&self, mut height: usize, mut rank: u64, columns: usize) -> impl Iterator<Item = usize> + '_ {
        const SHORT_WALK: usize = 24;
        (1..=columns).rev().map(move |left| {
            let mut low = 0;
            while low + SHORT_WALK < height {
                let middle = (low + height).div_ceil(2);
                (low, height) = if self.below(middle, left) <= rank { (middle, height) } else { (low, middle - 1) };
            }
            while self.below(height, left) > rank {
                height -= 1;
            }
            rank -= self.below(height, left);
            height
        })
    }

    /// Steps to the diagram of the next rank.
    pub fn advance(heights: &mut [usize]) {
        if let Some(column) = (0..heights.len()).rfind(|&j| j == 0 || heights[j] < heights[j - 1]) {
            heights[column] += 1;
            heights[column + 1..].fill(0);
        }
    }

    /// `measure` of each of the first `count` diagrams of `columns` columns.
    pub fn tabulate<T>(count: u64, columns: usize, mut measure: impl FnMut(&[usize]) -> T) -> Vec<T> {
        let mut heights = vec![0; columns];
        let mut next = |_| {
            let result = measure(&heights);
            Ranks::advance(&mut heights);
            result
        };
        (0..count).map(&mut next).collect()
    }
}
