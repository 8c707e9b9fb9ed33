use std::fmt;

use smallvec::SmallVec;

use super::Move;

/// A 2D position as runs of equal rows, so that a side of 10⁹ costs nothing. It is never empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagram {
    /// (length, number of rows), poisoned row first; lengths strictly fall and nothing is zero.
    runs: SmallVec<[(u32, u32); 10]>,
}

impl Diagram {
    /// From (length, count) pairs whose lengths never rise and whose first row has a cell.
    pub fn from_runs(pairs: impl IntoIterator<Item = (u32, u32)>) -> Diagram {
        let mut runs: SmallVec<[(u32, u32); 10]> = SmallVec::new();
        for (length, count) in pairs.into_iter().filter(|&(length, count)| length > 0 && count > 0) {
            match runs.last_mut() {
                Some(last) if last.0 == length => last.1 += count,
                _ => runs.push((length, count)),
            }
        }
        Diagram { runs }
    }

    pub fn from_rows(lengths: impl IntoIterator<Item = u32>) -> Diagram {
        Diagram::from_runs(lengths.into_iter().map(|length| (length, 1)))
    }

    pub fn rectangle(rows: u32, columns: u32) -> Diagram {
        Diagram::from_runs([(columns, rows)])
    }

    pub fn runs(&self) -> &[(u32, u32)] {
        &self.runs
    }

    pub fn rows(&self) -> u32 {
        self.runs.iter().map(|run| run.1).sum()
    }

    pub fn columns(&self) -> u32 {
        self.runs[0].0
    }

    pub fn area(&self) -> u64 {
        self.runs.iter().map(|&(length, count)| u64::from(length) * u64::from(count)).sum()
    }

    pub fn row_lengths(&self) -> impl Iterator<Item = u32> + '_ {
        self.runs.iter().flat_map(|&(length, count)| std::iter::repeat_n(length, count as usize))
    }

    /// The length of a row, counted from 0; 0 past the last.
    pub fn row_length(&self, row: u32) -> u32 {
        self.numbered_runs().find(|&(first, _, count)| row < first + count).map_or(0, |run| run.1)
    }

    /// (first row, length, number of rows) of each run.
    pub fn numbered_runs(&self) -> impl Iterator<Item = (u32, u32, u32)> + '_ {
        self.runs.iter().scan(0, |row, &(length, count)| Some((std::mem::replace(row, *row + count), length, count)))
    }

    pub fn cells(&self) -> impl Iterator<Item = [u32; 2]> + '_ {
        (0..).zip(self.row_lengths()).flat_map(|(row, length)| (0..length).map(move |column| [row, column]))
    }

    pub fn contains(&self, other: &Diagram) -> bool {
        let mut own = self.numbered_runs().peekable();
        other.numbered_runs().all(|(first, length, count)| {
            while own.next_if(|&(own_first, _, own_count)| own_first + own_count < first + count).is_some() {}
            own.peek().is_some_and(|&(_, own_length, _)| own_length >= length)
        })
    }

    pub fn is_rectangle(&self) -> bool {
        self.runs.len() == 1
    }

    /// Whether it has no cells outside the first row and the first column.
    pub fn is_hook(&self) -> bool {
        self.row_length(1) <= 1
    }

    pub fn mirror(&self) -> Diagram {
        let mut height = self.rows();
        let mut covered = 0;
        Diagram::from_runs(self.runs.iter().rev().map(|&(length, count)| {
            let run = (height, length - covered);
            height -= count;
            covered = length;
            run
        }))
    }

    /// What is left after biting any cell but the poison.
    pub fn bite(&self, row: u32, column: u32) -> Diagram {
        Diagram::from_runs(self.numbered_runs().flat_map(|(first, length, count)| {
            let spared = row.saturating_sub(first).min(count);
            [(length, spared), (length.min(column), count - spared)]
        }))
    }

    pub(super) fn play(&self, choice: &Move) -> Option<Diagram> {
        let [row, column] = *choice.to_cell()? else { return None };
        (column < self.row_length(row)).then(|| self.bite(row, column))
    }

    /// The same game as far as losses go: with an overlong first row and first column cut short.
    pub fn with_arms_capped(&self) -> Diagram {
        self.with_first_row_capped().mirror().with_first_row_capped().mirror()
    }

    /// The same position with an overlong first row cut short, which keeps its outcome and its winning moves.
    ///
    /// Over fixed other rows at most one length of the first row loses, and each move in the other rows rules out at
    /// most one length. So every length past the second row's plus the number of those moves, plus one, wins.
    fn with_first_row_capped(&self) -> Diagram {
        let other_cells = self.area() - u64::from(self.columns());
        let cap = u64::from(self.row_length(1)) + other_cells + 2;
        if u64::from(self.columns()) <= cap {
            return self.clone();
        }
        self.bite(0, cap as u32)
    }
}

/// The alternate form writes equal rows as one item, however few there are.
impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_ROWS_SPELLED_OUT: u32 = 1000;
        let abbreviate = f.alternate() || self.rows() > MOST_ROWS_SPELLED_OUT;
        // One write, since a serialiser escapes each apart.
        let mut text = String::with_capacity(64);
        let mut separator = "";
        for &(length, count) in &self.runs {
            let is_one_item = abbreviate && count > 1;
            for _ in 0..if is_one_item { 1 } else { count } {
                text += std::mem::replace(&mut separator, ",");
                text += itoa::Buffer::new().format(length);
            }
            if is_one_item {
                text.extend(["^", itoa::Buffer::new().format(count)]);
            }
        }
        f.write_str(&text)
    }
}
