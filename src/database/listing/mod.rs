//! Questions about all the positions or boards inside one.

mod cell_counts;
mod export;
mod openings;
mod sample;
mod stats;

pub use self::{
    cell_counts::CellCounts,
    export::{Export, ExportOptions},
    openings::Openings,
    sample::{Sample, SampleOptions},
    stats::{Stats, StatsByLength},
};
use super::{Database, Effort};
use crate::{answer::Detail, error::Result, position::Position, store::Region};

impl Database {
    /// Where the positions inside this one are stored, or have now been solved in memory.
    fn region(&self, position: &Position, detail: Detail) -> Result<Region> {
        let region = match self.ask_tables(|tables| Region::find(tables, position, detail))? {
            None => self.memory.attempt(detail, Effort::Solve, &self.tuning).region(position)?,
            stored => stored,
        };
        region.ok_or_else(|| self.not_in_tables(position, detail))
    }
}
