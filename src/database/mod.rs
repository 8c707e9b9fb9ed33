//! The library's face: open, solve, ask, list and keep up.

mod advice;
mod bites;
mod evidence;
mod explain;
mod export;
pub(crate) mod guess;
mod hunting;
mod info;
mod inside;
pub(crate) mod openings;
mod periods;
mod play;
mod query;
mod sample;
mod solving;
mod stats;
mod sum;
mod upkeep;

use std::path::Path;

pub use self::{
    bites::{Bite, BiteStatus, MOST_BITES},
    explain::{Exchange, Explanation, Stealing, TokenRow},
    export::{Export, ExportOptions},
    guess::Decision,
    hunting::{HuntEvent, HuntOptions, HuntStep, Hunted, HuntedBoard},
    info::{CoveredBoard, Info, TableInfo},
    openings::{Openings, OpeningsOptions},
    query::QueryOptions,
    sample::{Sample, SampleOptions},
    stats::{CellCounts, Stats, StatsByLength},
    sum::{Sum, SumMove},
};
use crate::{
    budget::SEARCH_SECONDS,
    error::{Result, refuse},
    kernel::Tuning,
    sources::{Kept, Means},
    store::LiveTables,
};

/// A directory of tables, and the fallbacks for positions that they do not cover.
///
/// Every method takes `&self`, and the handle may be shared among threads. Tables that another process finishes are
/// noticed without reopening.
pub struct Database {
    pub(crate) tables: LiveTables,
    pub(crate) tuning: Tuning,
    pub(crate) search_seconds: f64,
    kept: Kept,
}

impl Database {
    /// Opens a database directory. It need not exist yet: only [`Database::solve`], [`Database::hunt`] and
    /// [`Database::prune`] change it.
    ///
    /// Opening reads no table through; each block is checked as it is read.
    pub fn open(directory: impl AsRef<Path>) -> Result<Database> {
        let database = Database::unread(directory.as_ref())?;
        // A hunt leaves thousands of shapes. Each is checked when it is first read.
        for stored in database.tables.reload()?.iter().filter(|stored| !stored.key.domain.is_shape()) {
            stored.table.volumes().iter().try_for_each(|volume| volume.refuse_newer_format())?;
        }
        Ok(database)
    }

    /// Does not look at the directory yet.
    pub(crate) fn unread(directory: &Path) -> Result<Database> {
        Ok(Database { tables: LiveTables::in_directory(directory), ..Database::without_tables()? })
    }

    /// A database with no directory, which answers from theorems, bundled results and searches alone.
    pub fn without_tables() -> Result<Database> {
        let tuning = Tuning::chosen()?;
        Ok(Database { tables: LiveTables::default(), tuning, search_seconds: SEARCH_SECONDS, kept: Kept::default() })
    }

    /// The directory that it was opened on.
    pub fn directory(&self) -> Option<&Path> {
        self.tables.directory()
    }

    fn means(&self) -> Means<'_> {
        Means { tables: &self.tables, kept: &self.kept, tuning: &self.tuning, search_seconds: self.search_seconds }
    }

    /// For work on the files themselves, where a mistyped path must not pass for an empty database.
    fn existing_directory(&self) -> Result<Option<&Path>> {
        match self.directory() {
            Some(directory) if !directory.exists() => {
                refuse!("there is no database at {}; check the path", directory.display())
            }
            other => Ok(other),
        }
    }
}

impl std::fmt::Debug for Database {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Database").field("directory", &self.directory()).finish_non_exhaustive()
    }
}
