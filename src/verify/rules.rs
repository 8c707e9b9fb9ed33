//! The rules of Chomp, one move at a time, and their form on sets of elements.
//!
//! Nothing here uses a kernel. Boxes and posets are ranked by the same decision diagram as in the kernels.

use crate::{
    error::Result,
    position::{ElementSet, Solid},
    ranking::Space,
    store::Stored,
    table::Table,
};

/// The rules, for the positions of one table.
pub trait Rules: Sync {
    /// Calls `visit` with the table and rank of each option, until it returns `false`.
    fn options(&self, rank: u64, visit: &mut dyn FnMut(&Table, u64) -> Result<bool>) -> Result<()>;

    /// A function from a loss's rank to its share of the digest. It is quickest on ranks that lie close together.
    fn digester(&self) -> Box<dyn FnMut(u64) -> u64 + '_>;

    fn describe(&self, rank: u64) -> String;

    /// For the table of a shape or a box: the rank of these cells on its axes, or else of all that it has.
    fn rank_of(&self, cells: Option<&Solid>) -> u64;

    /// For such a table: each bite of a position as a summary names it, with the rank that it leads to.
    fn bites(&self, rank: u64) -> Vec<(Vec<u32>, u64)>;
}

pub struct Elements<'a> {
    pub table: &'a Table,
    pub space: &'a Space,
}

impl<'a> Elements<'a> {
    pub fn of(stored: &'a Stored) -> Result<Self> {
        Ok(Elements { table: &stored.table, space: stored.space()? })
    }

    /// Each element of the position, with the rank of what biting it leaves.
    fn options_of(&self, position: &ElementSet) -> impl Iterator<Item = (usize, u64)> {
        let mut left = position.clone();
        position.ones().map(move |element| {
            left.clone_from(position);
            self.space.poset.bite(&mut left, element);
            (element, self.space.ideals.rank(&left))
        })
    }
}

impl Rules for Elements<'_> {
    fn options(&self, rank: u64, visit: &mut dyn FnMut(&Table, u64) -> Result<bool>) -> Result<()> {
        for (_, left) in self.options_of(&self.space.elements_at(rank)) {
            if !visit(self.table, left)? {
                break;
            }
        }
        Ok(())
    }

    fn digester(&self) -> Box<dyn FnMut(u64) -> u64 + '_> {
        Box::new(|rank| self.space.digest_of(rank))
    }

    fn describe(&self, rank: u64) -> String {
        format!("the position of rank {rank}")
    }

    fn rank_of(&self, cells: Option<&Solid>) -> u64 {
        match cells {
            Some(cells) => self.space.ideals.rank(&self.space.elements_of_placed(cells)),
            None => self.space.ideals.len() - 1,
        }
    }

    fn bites(&self, rank: u64) -> Vec<(Vec<u32>, u64)> {
        let position = self.space.elements_at(rank);
        self.options_of(&position).map(|(element, left)| (self.space.coordinates(element), left)).collect()
    }
}
