//! A 2D position as its boundary path, the form that table probes use.

use smallvec::{SmallVec, smallvec};

use super::Ranks;
use crate::{
    bits::{low_bits, ones},
    position::Diagram,
};

/// The boundary of a position, walked from the far end of the first column to the far end of the first row.
/// A 0 is a step along a row and a 1 ends a row, so a path begins with 0, ends with 1 and has any length.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitboard {
    words: SmallVec<[u64; 2]>,
    steps: usize,
}

impl Bitboard {
    fn from_row_ends(steps: usize, ends: impl Iterator<Item = usize>) -> Bitboard {
        let mut words = smallvec![0; steps.div_ceil(64)];
        for end in ends {
            words[end / 64] |= 1 << (end % 64);
        }
        Bitboard { words, steps }
    }

    fn row_ends(&self) -> impl Iterator<Item = usize> + '_ {
        self.words.iter().enumerate().flat_map(|(index, &word)| ones(word).map(move |bit| 64 * index + bit))
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Row lengths, shortest first.
    pub fn lengths(&self) -> impl Iterator<Item = usize> + '_ {
        self.row_ends().enumerate().map(|(shorter, end)| end - shorter)
    }

    /// Swaps rows and columns, which reverses and inverts the path.
    pub fn mirror(&self) -> Bitboard {
        let mut words: SmallVec<[u64; 2]> = self.words.iter().rev().map(|word| !word.reverse_bits()).collect();
        let padding = (64 * words.len() - self.steps) as u32;
        for index in 0..words.len() {
            let next = words.get(index + 1).map_or(0, |word| word.unbounded_shl(64 - padding));
            words[index] = words[index] >> padding | next;
        }
        Bitboard { words, steps: self.steps }
    }

    /// The rank among the positions with as many rows: that of the diagram left when the first column is taken away.
    #[inline]
    pub fn rank(&self, ranks: &Ranks) -> u64 {
        let mut rank = 0;
        let mut rows = 0;
        for (index, &word) in self.words.iter().enumerate() {
            for bit in ones(word & low_bits(self.steps - 64 * index)) {
                rows += 1;
                rank += ranks.below(64 * index + bit - rows, rows);
            }
        }
        rank
    }

    /// The position of exactly `rows` rows that has this rank.
    pub fn unrank(ranks: &Ranks, rows: usize, rank: u64) -> Bitboard {
        let mut ends = ranks.unrank(rank, rows).enumerate().map(|(row, extra)| extra + rows - row).peekable();
        Bitboard::from_row_ends(ends.peek().map_or(0, |end| end + 1), ends)
    }
}

impl From<&Diagram> for Bitboard {
    fn from(diagram: &Diagram) -> Bitboard {
        let rows = diagram.rows() as usize;
        let ends = diagram.row_lengths().enumerate().map(|(row, length)| length as usize + rows - 1 - row);
        Bitboard::from_row_ends(rows + diagram.columns() as usize, ends)
    }
}

impl From<&Bitboard> for Diagram {
    fn from(path: &Bitboard) -> Diagram {
        let lengths: SmallVec<[u32; 32]> = path.lengths().map(|length| length as u32).collect();
        Diagram::from_rows(lengths.into_iter().rev())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_of_several_words_mirror_and_rank_like_row_lists() {
        let mut rng = fastrand::Rng::with_seed(2);
        let ranks = Ranks::new(300, 8);
        for _ in 0..2000 {
            let mut rows: Vec<u32> = (0..rng.usize(1..=8)).map(|_| rng.u32(2..300)).collect();
            rows.sort_by(|a, b| b.cmp(a));
            let diagram = Diagram::from_rows(rows.iter().copied());
            let path = Bitboard::from(&diagram);
            assert_eq!(Diagram::from(&path), diagram);
            assert_eq!(Bitboard::unrank(&ranks, rows.len(), path.rank(&ranks)), path);

            let columns = (0..rows[0]).map(|column| rows.iter().filter(|&&length| length > column).count() as u32);
            assert_eq!(diagram.mirror(), Diagram::from_rows(columns));
            assert_eq!(path.mirror(), Bitboard::from(&diagram.mirror()));

            let row = rng.usize(..rows.len());
            let column = (rng.u32(..rows[row]) * rng.u32(..2)).max(u32::from(row == 0));
            for length in rows[row..].iter_mut() {
                *length = column.min(*length);
            }
            assert_eq!(diagram.bite(row as u32, column), Diagram::from_rows(rows.iter().copied()));
        }
    }

    #[test]
    fn ranks_count_diagrams_in_lexicographic_order() {
        let ranks = Ranks::new(5, 4);
        let all = ranks.tabulate(ranks.within(5, 4), 4, <[usize]>::to_vec);
        assert_eq!((all.len(), all.last()), (126, Some(&vec![5; 4])));
        assert!(all.is_sorted());
        assert!(all.iter().zip(0..).all(|(heights, rank)| ranks.rank(heights, 4) == rank));
    }
}
