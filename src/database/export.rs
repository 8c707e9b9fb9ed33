//! Streams the positions inside a position.

use super::{Database, inside::Inside};
use crate::{
    answer::Detail,
    error::{Result, refuse},
    position::{Position, excerpt},
    store::{Entries, Filter},
    theory::few_cells::FewCells,
};

/// Which positions to export. The default is every loss.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ExportOptions {
    detail: Detail,
    containing: Option<Position>,
    max_cells: Option<u64>,
}

impl ExportOptions {
    /// With [`Detail::Grundy`], every position and not only the losses.
    pub fn detail(self, detail: Detail) -> Self {
        ExportOptions { detail, ..self }
    }

    /// Only the positions that contain this one, which must be of the same game.
    pub fn containing(self, position: Position) -> Self {
        ExportOptions { containing: Some(position), ..self }
    }

    /// Only the positions with at most this many cells, poison included.
    pub fn max_cells(self, cells: u64) -> Self {
        ExportOptions { max_cells: Some(cells), ..self }
    }
}

impl From<Detail> for ExportOptions {
    fn from(detail: Detail) -> Self {
        ExportOptions::default().detail(detail)
    }
}

/// The iterator that [`Database::export`] returns: positions with their Grundy values, which are 0 for losses.
///
/// It holds its tables open, so it may outlive the database.
pub struct Export(Entries);

impl Iterator for Export {
    type Item = Result<(Position, u64)>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

impl Database {
    /// Every losing position inside a position or, with [`Detail::Grundy`], every position. What is stored is streamed
    /// in constant memory.
    ///
    /// ```
    /// # use chompdb::{Database, ExportOptions};
    /// let database = Database::without_tables()?;
    /// let losses = database.export(&"30x30".parse()?, ExportOptions::default().max_cells(4))?;
    /// let losses = losses.map(|entry| Ok(entry?.0.to_string())).collect::<chompdb::Result<Vec<_>>>()?;
    /// assert_eq!(losses, ["1", "2,1"]);
    /// # Ok::<(), chompdb::Error>(())
    /// ```
    pub fn export(&self, position: &Position, options: impl Into<ExportOptions>) -> Result<Export> {
        let ExportOptions { detail, containing, max_cells } = options.into();
        if let Some(part) = containing.as_ref().filter(|part| !part.is_same_game(position)) {
            refuse!(
                "{} is no position of the same game as {}; write both the same way",
                excerpt(&part.to_string()),
                excerpt(&position.to_string())
            );
        }
        let filter = Filter { containing: containing.as_ref(), most_cells: max_cells.unwrap_or(u64::MAX) };
        Ok(Export(match self.inside(position, max_cells, detail)? {
            Inside::Region(region) => region.entries(filter, detail)?,
            Inside::FewCells(few) => entries_of(few, filter, detail),
        }))
    }
}

fn entries_of(mut few: FewCells, filter: Filter, detail: Detail) -> Entries {
    let mut wanted = std::mem::take(&mut few.positions);
    wanted.retain(|small| detail.has_values() || small.value == 0);
    if let Some(part) = filter.containing {
        wanted.retain(few.containing(part));
    }
    Box::new(wanted.into_iter().map(move |small| Ok((few.position(&small)?, small.value.into()))))
}
