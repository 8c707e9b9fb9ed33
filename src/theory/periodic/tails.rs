//! The patterns of all the tails inside one, and the winning moves that follow from them.

use super::pattern::{Pattern, Period};
use crate::{position::Move, ranking::Outline};

/// The patterns of a tail and of every tail inside it. A tail is its row lengths, padded with zeros.
pub struct Tails {
    largest: Vec<u32>,
    outline: Outline,
    /// In lexicographic order, so every option of a tail comes before it.
    pub(super) patterns: Vec<Pattern>,
}

impl Tails {
    /// About how many steps solving would take; infinite where that is out of the question.
    pub fn effort(tail: &[u32]) -> f64 {
        const MOST_CELLS: f64 = 1e5;
        /// A mex, against looking at one option.
        const STEPS_PER_SECOND_ROW: f64 = 16.0;
        let cells: f64 = tail.iter().map(|&length| f64::from(length)).sum();
        if cells > MOST_CELLS {
            return f64::INFINITY;
        }
        let tails = outline_of(tail).rank_end() as f64;
        let in_upper_rows = cells - f64::from(tail.last().copied().unwrap_or(0));
        tails * cells * (STEPS_PER_SECOND_ROW + in_upper_rows + tail.len() as f64) / 2.0
    }

    pub(super) fn unsolved(tail: &[u32]) -> Tails {
        let largest = if tail.is_empty() { vec![0] } else { tail.to_vec() };
        Tails { outline: outline_of(&largest), largest, patterns: Vec::new() }
    }

    /// How many tails lie inside the largest.
    pub(super) fn count(&self) -> usize {
        self.outline.rank_end() as usize
    }

    /// Every tail inside the largest, in order, starting with the empty one.
    pub(super) fn inside(&self) -> impl Iterator<Item = Vec<u32>> + use<> {
        let largest = self.largest.clone();
        std::iter::successors(Some(vec![0; largest.len()]), move |tail| {
            let row =
                (0..tail.len()).rfind(|&row| tail[row] < largest[row] && (row == 0 || tail[row] < tail[row - 1]))?;
            let mut next = tail.clone();
            next[row] += 1;
            next[row + 1..].fill(0);
            Some(next)
        })
    }

    pub fn contains(&self, tail: &[u32]) -> bool {
        tail.len() <= self.largest.len() && tail.iter().zip(&self.largest).all(|(length, most)| length <= most)
    }

    /// The number of `tail` once its rows from `row` on are clipped to `length`.
    fn number_after(&self, tail: &[u32], row: usize, length: u32) -> usize {
        let lengths = tail.iter().enumerate().map(|(at, &own)| if at < row { own } else { own.min(length) });
        self.outline.rank_of_rows(lengths.map(|length| length as usize)) as usize
    }

    pub(super) fn pattern_after(&self, tail: &[u32], row: usize, length: u32) -> &Pattern {
        &self.patterns[self.number_after(tail, row, length)]
    }

    /// The losing first row over a second row that may cut into the tail.
    pub(super) fn losing_first_row(&self, second: u32, tail: &[u32]) -> Option<u32> {
        self.pattern_after(tail, 0, second).first_row(second)
    }

    /// Every winning move of a position whose tail is among these.
    pub fn winning_moves(&self, first: u32, second: u32, tail: &[u32]) -> Vec<Move> {
        let own = self.pattern_after(tail, 0, u32::MAX);
        // Outside these, a second row neither equals its losing first row nor has this one.
        let mut seconds: Vec<u32> =
            (0..own.listed_end()).chain(own.cycle().iter().filter_map(|&excess| first.checked_sub(excess))).collect();
        seconds.retain(|&shorter| shorter < second);
        let mut cells = Vec::new();
        if let Some(length) = own.first_row(second)
            && length < first
        {
            cells.push([0, length]);
        }
        for shorter in seconds {
            let losing_first = self.losing_first_row(shorter, tail);
            if losing_first == Some(shorter) {
                cells.push([0, shorter]);
            }
            if losing_first == Some(first) {
                cells.push([1, shorter]);
            }
        }
        for (row, &length) in tail.iter().enumerate() {
            let wins = (0..length).filter(|&left| self.pattern_after(tail, row, left).first_row(second) == Some(first));
            cells.extend(wins.map(|left| [row as u32 + 2, left]));
        }
        cells.sort_unstable();
        cells.dedup();
        cells.iter().map(|cell| Move::from_cell(cell)).collect()
    }

    pub fn period(&self, tail: &[u32]) -> Period {
        self.pattern_after(tail, 0, u32::MAX).describe(tail)
    }
}

fn outline_of(tail: &[u32]) -> Outline {
    Outline::of_rows(tail.iter().map(|&length| length as usize).collect())
}
