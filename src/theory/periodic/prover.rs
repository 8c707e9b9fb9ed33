//! Finds the pattern of one tail from those of its options, and proves its period by a repeated state.

use hashbrown::HashMap;

use super::{pattern::Pattern, tails::Tails};
use crate::{bits::low_bits, budget::Budget, error::Result};

/// Second rows between two looks at the clock.
const CHECK_INTERVAL: u32 = 1024;

/// A set of first-row lengths, from a whole word on.
#[derive(Default)]
struct Lengths {
    first_word: usize,
    words: Vec<u64>,
}

impl Lengths {
    fn from(least: u32) -> Lengths {
        Lengths { first_word: least as usize / 64, words: Vec::new() }
    }

    #[inline]
    fn insert(&mut self, length: u32) {
        let at = length as usize / 64 - self.first_word;
        self.words.resize(self.words.len().max(at + 1), 0);
        self.words[at] |= 1 << (length % 64);
    }

    #[inline]
    fn word(&self, index: usize) -> u64 {
        self.words.get(index - self.first_word).copied().unwrap_or(0)
    }

    /// The members from `least` on, less `least`.
    fn offsets_from(&self, least: u32) -> Vec<u64> {
        let mut words = Vec::new();
        for index in least as usize / 64..self.first_word + self.words.len() {
            words.push(self.word(index) >> (least % 64) | self.word(index + 1).unbounded_shl(64 - least % 64));
        }
        words.truncate(words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1));
        words
    }
}

pub type Listener<'a> = &'a mut dyn FnMut(&[u32], &Pattern) -> Result<()>;

impl Tails {
    pub fn solve(tail: &[u32], budget: Budget) -> Result<Tails> {
        Tails::solve_and_tell(tail, budget, &mut |_, _| Ok(()))
    }

    /// `tell` hears of each tail as soon as its pattern is proved, the empty one first, and may end the work.
    pub fn solve_and_tell(tail: &[u32], budget: Budget, tell: Listener) -> Result<Tails> {
        let mut tails = Tails::unsolved(tail);
        let mut prover = Prover { by_last_row: Vec::new(), budget };
        let count = tails.count();
        let mut bytes = count.saturating_mul(size_of::<Pattern>());
        budget.check(bytes)?;
        tails.patterns.reserve_exact(count);
        for tail in tails.inside() {
            budget.check(bytes)?;
            let pattern = prover.prove(&tails, &tail)?;
            bytes += pattern.bytes();
            tell(&tail, &pattern)?;
            tails.patterns.push(pattern);
        }
        Ok(tails)
    }
}

/// Tails must come in order. Those that differ only in their last row share most of the work.
struct Prover {
    budget: Budget,
    /// For each second row, the first rows that a bite in the tail's last row refutes; `None` until it is needed.
    by_last_row: Vec<Option<Lengths>>,
}

impl Prover {
    fn prove(&mut self, tails: &Tails, tail: &[u32]) -> Result<Pattern> {
        let least_second = tail[0];
        let last_row = tail.len() - 1;
        let along_last_row = &tails.patterns[tails.patterns.len() - tail[last_row] as usize..];
        match along_last_row.last() {
            None => self.by_last_row.clear(),
            Some(previous) => {
                for (second, refuted) in (0..).zip(&mut self.by_last_row).skip(least_second as usize) {
                    if let Some(refuted) = refuted
                        && let Some(length) = previous.first_row(second)
                    {
                        refuted.insert(length);
                    }
                }
            }
        }
        // The first rows that lose over a shorter second row. The empty board is no loss, so 0 counts as taken.
        let mut taken = Lengths::from(0);
        taken.insert(0);
        for second in 0..least_second {
            match tails.losing_first_row(second, tail) {
                Some(length) if length > second => taken.insert(length),
                // A bite in the first row reaches a loss, from every position over this tail.
                _ => return Ok(Pattern::new(least_second, Vec::new(), 0)),
            }
        }
        let upper_options =
            (0..last_row).flat_map(|row| (0..tail[row]).map(move |left| tails.pattern_after(tail, row, left)));
        let upper_options: Vec<&Pattern> =
            upper_options.filter(|option| !option.cycle().is_empty() || option.listed_end() > least_second).collect();
        let mut settled_from = least_second;
        let mut common_period = 1;
        for option in upper_options.iter().copied().chain(along_last_row) {
            settled_from = settled_from.max(option.settled_from());
            common_period = least_common_multiple(common_period, option.cycle().len().max(1));
        }

        let mut excesses = Vec::new();
        let mut states = HashMap::new();
        let mut by_upper_rows = Lengths::default();
        for second in least_second.. {
            // From here on the options repeat, so the taken lengths decide all that follows.
            if second >= settled_from
                && ((second - settled_from) as usize).is_multiple_of(common_period)
                && let Some(earlier) = states.insert(taken.offsets_from(second), second)
            {
                return Ok(Pattern::new(least_second, excesses, (second - earlier) as usize));
            }
            if second % CHECK_INTERVAL == 0 {
                self.budget.check(0)?;
            }
            by_upper_rows.first_word = second as usize / 64;
            by_upper_rows.words.clear();
            for length in upper_options.iter().filter_map(|option| option.first_row(second)) {
                by_upper_rows.insert(length);
            }
            let length =
                least_absent(second, [&taken, &by_upper_rows, self.refuted_by_last_row(along_last_row, second)]);
            excesses.push(length - second);
            if length == second {
                break;
            }
            taken.insert(length);
        }
        Ok(Pattern::new(least_second, excesses, 0))
    }

    fn refuted_by_last_row(&mut self, options: &[Pattern], second: u32) -> &Lengths {
        self.by_last_row.resize_with(self.by_last_row.len().max(second as usize + 1), || None);
        self.by_last_row[second as usize].get_or_insert_with(|| {
            let mut refuted = Lengths::from(second);
            for length in options.iter().filter_map(|option| option.first_row(second)) {
                refuted.insert(length);
            }
            refuted
        })
    }
}

fn least_absent(least: u32, sets: [&Lengths; 3]) -> u32 {
    let mut index = least as usize / 64;
    let mut union = low_bits(least as usize % 64);
    loop {
        union |= sets[0].word(index) | sets[1].word(index) | sets[2].word(index);
        if union != u64::MAX {
            return 64 * index as u32 + union.trailing_ones();
        }
        index += 1;
        union = 0;
    }
}

fn least_common_multiple(a: usize, b: usize) -> usize {
    (1..=b).map(|times| a.saturating_mul(times)).find(|multiple| multiple.is_multiple_of(b)).unwrap_or(usize::MAX)
}
