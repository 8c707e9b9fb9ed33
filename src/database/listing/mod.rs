//! Questions about all the positions or boards inside one.

mod cell_counts;
mod export;
mod openings;
mod partial_openings;
mod sample;
mod shape_draws;
mod shape_stats;
mod stats;
#[cfg(feature = "cli")]
mod surveyed;

pub use self::{
    cell_counts::CellCounts,
    export::{Export, ExportOptions},
    openings::Openings,
    sample::{Sample, SampleOptions},
    stats::{Stats, StatsByLength},
};
use super::Database;
use crate::{
    answer::Detail,
    budget::Budget,
    error::{Error, ErrorKind, Result},
    position::Position,
    sources::in_memory::Search,
    store::{Region, Scope},
};

impl Database {
    /// Where the positions inside this one are stored, or have now been solved in memory.
    fn region(&self, position: &Position, detail: Detail) -> Result<Region> {
        if let Some(region) = self.tables.ask(|tables| Region::find(tables, position, detail))? {
            return Ok(region);
        }
        self.search(detail).region(position)?.ok_or_else(|| self.not_in_tables(position, detail))
    }

    fn search(&self, detail: Detail) -> Search<'_> {
        Search::new(&self.means(), detail, Budget::for_search())
    }

    /// Where a board inside `outer` is not in the tables, the advice is to solve `outer`.
    fn advise_outer(&self, error: Error, outer: &Position, detail: Detail) -> Error {
        match error.kind() {
            ErrorKind::NotInTables => self.advise_solving(outer, detail, Scope::Openings),
            _ => error,
        }
    }
}
