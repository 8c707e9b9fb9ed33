//! The rules inside a 2D shape that is ranked by its rows, with ranks from the formula in `docs/format.md`.

use super::rules::Rules;
use crate::{
    error::Result,
    position::{Diagram, digest, joined},
    table::Table,
};

pub struct ShapeRows<'a> {
    pub table: &'a Table,
    /// For each row and length, the ways to fill that row and those after it with less than that length.
    shorter: Vec<Vec<u64>>,
    keys: Vec<Vec<u64>>,
}

impl<'a> ShapeRows<'a> {
    pub fn new(table: &'a Table, shape: &Diagram) -> Self {
        let bounds: Vec<usize> = shape.row_lengths().map(|length| length as usize).collect();
        let mut shorter: Vec<Vec<u64>> = Vec::new();
        for &bound in bounds.iter().rev() {
            let mut counts = vec![0];
            for length in 0..=bound {
                let under = shorter.last().map_or(1, |next| next[(length + 1).min(next.len() - 1)]);
                counts.push(counts[length] + under);
            }
            shorter.push(counts);
        }
        shorter.reverse();
        let keys = bounds.iter().enumerate().map(|(row, &bound)| digest::row_keys(row, bound)).collect();
        ShapeRows { table, shorter, keys }
    }

    pub fn rank(&self, lengths: impl Iterator<Item = u32>) -> u64 {
        self.shorter.iter().zip(lengths).map(|(counts, length)| counts[length as usize]).sum()
    }

    fn lengths(&self, mut rank: u64) -> Vec<u32> {
        let mut lengths = Vec::new();
        for counts in &self.shorter {
            if rank == 0 {
                break;
            }
            let length = counts.partition_point(|&count| count <= rank) - 1;
            rank -= counts[length];
            lengths.push(length as u32);
        }
        lengths
    }
}

impl Rules for ShapeRows<'_> {
    fn options(&self, rank: u64, visit: &mut dyn FnMut(&Table, u64) -> Result<bool>) -> Result<()> {
        let lengths = self.lengths(rank);
        for (row, &own) in lengths.iter().enumerate() {
            for column in u32::from(row == 0)..own {
                let clipped = lengths[row..].iter().map(|&length| length.min(column));
                if !visit(self.table, self.rank(lengths[..row].iter().copied().chain(clipped)))? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn digester(&self) -> Box<dyn FnMut(u64) -> u64 + '_> {
        Box::new(|rank| {
            let keys = self.keys.iter().zip(self.lengths(rank)).map(|(keys, length)| keys[length as usize]);
            digest::of_loss(keys.fold(0, u64::wrapping_add))
        })
    }

    fn describe(&self, rank: u64) -> String {
        joined(self.lengths(rank), ",")
    }
}
