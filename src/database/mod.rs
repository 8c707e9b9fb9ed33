//! The library's face: open, solve, ask, list and keep up.

mod advice;
#[cfg(feature = "cli")]
pub(crate) mod explain;
#[cfg(feature = "cli")]
pub(crate) mod growing;
#[cfg(feature = "cli")]
pub(crate) mod hunting;
mod info;
mod listing;
mod periods;
mod play;
mod query;
mod solving;
mod sum;
mod upkeep;

use std::path::Path;

pub use self::{
    info::{CoveredBoard, Info, TableInfo},
    listing::{CellCounts, Export, ExportOptions, Openings, Sample, SampleOptions, Stats, StatsByLength},
    sum::{Sum, SumMove},
};
use crate::{
    bits::Backend,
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
    /// Whether the commands that errors advise need `--db`.
    pub(crate) is_named_in_advice: bool,
    kept: Kept,
}

impl Database {
    /// Opens a database directory. It need not exist yet: only [`Database::solve`] and [`Database::prune`] change it.
    ///
    /// Opening reads no table through; each block is checked as it is read.
    pub fn open(directory: impl AsRef<Path>) -> Result<Database> {
        let database = Database::unread(directory.as_ref())?;
        database.tables.reload()?.catalog().refuse_newer_formats()?;
        Ok(database)
    }

    /// Does not look at the directory yet.
    pub(crate) fn unread(directory: &Path) -> Result<Database> {
        Ok(Database { tables: LiveTables::in_directory(directory), ..Database::without_tables()? })
    }

    /// A database with no directory, which answers from theorems, bundled results and searches alone.
    pub fn without_tables() -> Result<Database> {
        let tuning = Tuning::standard(Backend::chosen()?);
        Ok(Database { tables: LiveTables::default(), tuning, is_named_in_advice: false, kept: Kept::default() })
    }

    /// The directory that it was opened on.
    pub fn directory(&self) -> Option<&Path> {
        self.tables.directory()
    }

    fn means(&self) -> Means<'_> {
        Means { tables: &self.tables, kept: &self.kept, tuning: &self.tuning }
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

/// Where the front ends look when they are given no directory.
#[cfg(any(feature = "cli", feature = "python"))]
pub fn default_directory() -> Option<std::path::PathBuf> {
    match std::env::var_os("CHOMP_DB") {
        Some(named) if !named.is_empty() => Some(named.into()),
        _ => Some(dirs::data_dir()?.join("chompdb")),
    }
}

impl std::fmt::Debug for Database {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Database").field("directory", &self.directory()).finish_non_exhaustive()
    }
}
