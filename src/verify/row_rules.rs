//! The rules on plain lists of row lengths, with ranks that are counted here from the words of `docs/format.md`.

use super::rules::Rules;
use crate::{
    error::Result,
    position::{Solid, digest, joined},
    table::Table,
};

/// The positions of a shape, or those of a family, which all have their first column.
pub struct Rows<'a> {
    /// The table is the last. Before it come the narrower families, if it is a family.
    pub tables: Vec<&'a Table>,
    /// The cells of each row that the ranks leave out.
    margin: usize,
    /// For each row and length past the margin: the ways to fill that row and those after it with less than that.
    shorter: Vec<Vec<u64>>,
    /// For each row, the digest key of its first `n` cells.
    keys: Vec<Vec<u64>>,
}

impl<'a> Rows<'a> {
    pub fn of_family(tables: Vec<&'a Table>, longest: usize) -> Self {
        let bounds = vec![longest; tables.len()];
        Rows::new(tables, &bounds, 1)
    }

    pub fn of_shape(table: &'a Table, bounds: &[usize]) -> Self {
        Rows::new(vec![table], bounds, 0)
    }

    fn new(tables: Vec<&'a Table>, bounds: &[usize], margin: usize) -> Self {
        let mut shorter: Vec<Vec<u64>> = Vec::new();
        for &bound in bounds.iter().rev() {
            let mut counts = vec![0u64];
            for length in 0..=bound - margin {
                let under = shorter.last().map_or(1, |next| next[(length + 1).min(next.len() - 1)]);
                counts.push(counts[length].saturating_add(under));
            }
            shorter.push(counts);
        }
        shorter.reverse();
        let keys = bounds.iter().enumerate().map(|(row, &bound)| digest::row_keys(row, bound)).collect();
        Rows { tables, margin, shorter, keys }
    }

    /// For the lengths of the rows that have cells. Fewer rows are those of a narrower family, if there are families.
    pub fn rank(&self, lengths: &[usize]) -> u64 {
        let rows = &self.shorter[self.margin * (self.shorter.len() - lengths.len())..];
        rows.iter().zip(lengths).map(|(counts, length)| counts[length - self.margin]).sum()
    }

    fn table_of(&self, lengths: &[usize]) -> &Table {
        self.tables[self.margin * (lengths.len() - 1)]
    }

    /// The rank, in their own family, of `rows` rows of this length.
    pub fn rectangle(&self, rows: usize, length: usize) -> u64 {
        self.shorter[self.shorter.len() - rows][length] - 1
    }

    /// The least length at which a rectangle of `rows` rows has at least this rank in its family.
    pub fn shortest_rectangle_from(&self, rows: usize, rank: u64) -> usize {
        self.shorter[self.shorter.len() - rows].partition_point(|&count| count <= rank)
    }

    pub fn is_rectangle_a_loss(&self, rows: usize, length: usize) -> Result<bool> {
        self.tables[rows - 1].is_loss(self.rectangle(rows, length))
    }

    /// Those of the rows that have cells.
    fn lengths(&self, rank: u64) -> Vec<usize> {
        let mut lengths = vec![self.margin; self.shorter.len()];
        self.move_to(rank, &mut lengths);
        lengths.retain(|&length| length > 0);
        lengths
    }

    /// Changes the row lengths of any position to those of this rank, and searches only for those that differ.
    fn move_to(&self, mut rank: u64, lengths: &mut [usize]) {
        for (length, counts) in lengths.iter_mut().zip(&self.shorter) {
            let mut counted = *length - self.margin;
            if counts[counted] > rank || counts.get(counted + 1).is_some_and(|&next| next <= rank) {
                counted = counts.partition_point(|&count| count <= rank) - 1;
            }
            rank -= counts[counted];
            *length = counted + self.margin;
        }
    }

    /// Calls `visit` with each cell but the poison and what biting it leaves, until it returns `false`.
    fn for_each_bite<E>(
        &self,
        rank: u64,
        mut visit: impl FnMut([usize; 2], &[usize]) -> Result<bool, E>,
    ) -> Result<(), E> {
        let lengths = self.lengths(rank);
        let cells = (0..lengths.len()).flat_map(|row| (0..lengths[row]).map(move |column| [row, column]));
        let mut left = Vec::new();
        for [row, column] in cells.skip(1) {
            left.clear();
            left.extend(&lengths[..row]);
            left.extend(lengths[row..].iter().map(|&length| length.min(column)).filter(|&length| length > 0));
            if !visit([row, column], &left)? {
                break;
            }
        }
        Ok(())
    }
}

impl Rules for Rows<'_> {
    fn options(&self, rank: u64, visit: &mut dyn FnMut(&Table, u64) -> Result<bool>) -> Result<()> {
        self.for_each_bite(rank, |_, left| visit(self.table_of(left), self.rank(left)))
    }

    fn digester(&self) -> Box<dyn FnMut(u64) -> u64 + '_> {
        let mut lengths = vec![self.margin; self.shorter.len()];
        Box::new(move |rank| {
            self.move_to(rank, &mut lengths);
            let keys = self.keys.iter().zip(&lengths).map(|(keys, &length)| keys[length]);
            digest::of_loss(keys.fold(0, u64::wrapping_add))
        })
    }

    fn describe(&self, rank: u64) -> String {
        joined(self.lengths(rank), ",")
    }

    fn rank_of(&self, cells: Option<&Solid>) -> u64 {
        let lengths: Vec<usize> = match cells.and_then(Solid::as_diagram) {
            Some(diagram) => diagram.row_lengths().map(|length| length as usize).collect(),
            None => self.keys.iter().map(|keys| keys.len() - 1).collect(),
        };
        self.rank(&lengths)
    }

    fn bites(&self, rank: u64) -> Vec<(Vec<u32>, u64)> {
        let mut bites = Vec::new();
        let Ok(()) = self.for_each_bite::<std::convert::Infallible>(rank, |cell, left| {
            bites.push((cell.map(|x| x as u32).to_vec(), self.rank(left)));
            Ok(true)
        });
        bites
    }
}
