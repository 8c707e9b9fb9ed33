//! Finds the positions inside one position: in the tables, or by solving no more than is asked for.

use super::Database;
use crate::{
    answer::Detail, budget::Budget, error::Result, position::Position, sources::in_memory::Search, store::Region,
    theory::few_cells::FewCells,
};

pub enum Inside {
    Region(Region),
    FewCells(FewCells),
}

impl Database {
    pub(super) fn search(&self, detail: Detail) -> Search<'_> {
        Search::new(&self.means(), detail, Budget::for_search())
    }

    fn stored_region(&self, position: &Position, detail: Detail) -> Result<Option<Region>> {
        self.tables.ask(|tables| Region::find(tables, position, detail))
    }

    /// Where all of them are stored, or have now been solved in memory.
    pub(super) fn region(&self, position: &Position, detail: Detail) -> Result<Region> {
        let region = match self.stored_region(position, detail)? {
            Some(region) => Some(region),
            None => searched_region(&self.search(detail), position, detail)?,
        };
        region.ok_or_else(|| self.not_in_tables(position, detail))
    }

    /// At least those of up to this many cells.
    pub(super) fn inside(&self, position: &Position, most_cells: Option<u64>, detail: Detail) -> Result<Inside> {
        let Some(most_cells) = most_cells else { return self.region(position, detail).map(Inside::Region) };
        let reach = position.reach(most_cells);
        let budget = Budget::for_search();
        let search = Search::new(&self.means(), detail, budget);
        let mut region = self.stored_region(&reach, detail)?;
        if region.is_none() {
            region = searched_region(&search.quick(), &reach, detail)?;
        }
        if region.is_none()
            && self.search_seconds > 0.0
            && let Some(few) = FewCells::solve(&reach, most_cells.saturating_sub(reach.poison_cells()), detail, budget)
        {
            return Ok(Inside::FewCells(few));
        }
        if region.is_none() {
            region = searched_region(&search, &reach, detail)?;
        }
        region.map(Inside::Region).ok_or_else(|| self.not_in_tables(&reach, detail))
    }
}

fn searched_region(search: &Search, position: &Position, detail: Detail) -> Result<Option<Region>> {
    let Some(tables) = search.tables(position)? else { return Ok(None) };
    Region::find(&tables, position, detail)
}
