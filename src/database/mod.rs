//! The library's face: open, solve, probe. It picks a table, a theorem, a bundled result or a search.

mod advice;
pub(crate) mod explain;
mod export;
mod growing;
pub(crate) mod info;
mod openings;
mod query;
mod search;
mod solving;
mod stats;
mod sum;
mod verification;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, PoisonError, RwLock},
    time::{Duration, SystemTime},
};

use self::search::Search;
pub use self::{export::Export, openings::Openings, stats::Stats};
use crate::{bits::Backend, error::Result, kernel::Tuning, store::Tables, table::Catalog};

/// A directory of tables, and the fallbacks for positions that they do not cover.
///
/// Every method takes `&self`, and the handle may be shared among threads. Tables that another process finishes are
/// noticed without reopening.
pub struct Database {
    directory: Option<PathBuf>,
    pub(crate) tuning: Tuning,
    snapshot: RwLock<Snapshot>,
    search: Search,
}

#[derive(Default)]
struct Snapshot {
    tables: Arc<Tables>,
    /// The directory's modification time when it was read, and when that was.
    read: Option<(Option<SystemTime>, SystemTime)>,
}

impl Snapshot {
    fn is_current(&self, modified: Option<SystemTime>) -> bool {
        // File times are coarse, so a change just after a reading may leave the time as it was.
        const COARSEST_CLOCK: Duration = Duration::from_secs(2);
        const LEAST_PAUSE: Duration = Duration::from_millis(20);
        self.read.is_some_and(|(then, read_at)| {
            let had_settled =
                then.is_none_or(|then| read_at.duration_since(then).is_ok_and(|age| age > COARSEST_CLOCK));
            then == modified && (had_settled || read_at.elapsed().is_ok_and(|pause| pause < LEAST_PAUSE))
        })
    }
}

impl Database {
    /// Opens a database directory. It need not exist yet: only [`Database::solve`] creates or changes it.
    ///
    /// Opening reads no table through; each block is checked when it is first used.
    pub fn open(directory: impl AsRef<Path>) -> Result<Database> {
        let database = Database { directory: Some(directory.as_ref().to_owned()), ..Database::without_tables()? };
        database.reload()?.catalog().check_formats(true)?;
        Ok(database)
    }

    /// A database with no directory, which answers from theorems, bundled results and searches alone.
    pub fn without_tables() -> Result<Database> {
        let tuning = Tuning::standard(Backend::chosen()?);
        Ok(Database { directory: None, tuning, snapshot: RwLock::default(), search: Search::default() })
    }

    pub(crate) fn directory(&self) -> Option<&Path> {
        self.directory.as_deref()
    }

    /// The tables as they were last seen.
    fn tables(&self) -> Arc<Tables> {
        self.snapshot.read().unwrap_or_else(PoisonError::into_inner).tables.clone()
    }

    fn modified(&self) -> Option<SystemTime> {
        self.directory()?.metadata().and_then(|directory| directory.modified()).ok()
    }

    fn current_tables(&self) -> Result<Arc<Tables>> {
        let is_current = self.snapshot.read().unwrap_or_else(PoisonError::into_inner).is_current(self.modified());
        if is_current { Ok(self.tables()) } else { self.reload() }
    }

    fn reload(&self) -> Result<Arc<Tables>> {
        let read = Some((self.modified(), SystemTime::now()));
        let catalog = Catalog::scan(self.directory().as_slice())?;
        let mut snapshot = self.snapshot.write().unwrap_or_else(PoisonError::into_inner);
        if snapshot.tables.catalog().files() != catalog.files() || !catalog.strays().is_empty() {
            snapshot.tables = Arc::new(Tables::on_disk(catalog));
        }
        snapshot.read = read;
        Ok(snapshot.tables.clone())
    }

    /// Asks the tables, and asks again if they had no answer and have changed since.
    #[inline]
    fn ask_tables<T>(&self, ask: impl Fn(&Tables) -> Result<Option<T>>) -> Result<Option<T>> {
        let known = self.tables();
        let first = ask(&known);
        if matches!(first, Ok(Some(_))) {
            return first;
        }
        let current = self.current_tables()?;
        if Arc::ptr_eq(&known, &current) { first } else { ask(&current) }
    }
}

/// Where the front ends look when they are given no directory.
#[cfg(any(feature = "cli", feature = "python"))]
pub fn default_directory() -> Option<PathBuf> {
    let named = std::env::var_os("CHOMP_DB").filter(|path| !path.is_empty());
    named.map(PathBuf::from).or_else(|| Some(dirs::data_dir()?.join("chompdb")))
}

impl std::fmt::Debug for Database {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Database").field("directory", &self.directory).finish_non_exhaustive()
    }
}
