//! The library's face: open, solve, probe. It picks a table, a theorem, a bundled result or a search.

mod advice;
#[cfg(feature = "cli")]
pub(crate) mod explain;
#[cfg(feature = "cli")]
pub(crate) mod growing;
mod info;
mod listing;
mod play;
mod query;
mod search;
mod solving;
mod sum;
mod upkeep;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, PoisonError, RwLock},
    time::{Duration, SystemTime},
};

pub(crate) use self::search::Effort;
use self::search::SearchMemory;
pub use self::{
    info::{CoveredBoard, Info, TableInfo},
    listing::{CellCounts, Export, ExportOptions, Openings, Sample, SampleOptions, Stats, StatsByLength},
    sum::{Sum, SumMove},
};
use crate::{
    bits::Backend,
    error::{Result, refuse},
    kernel::Tuning,
    store::Tables,
    table::{Access, Cache},
};

/// A directory of tables, and the fallbacks for positions that they do not cover.
///
/// Every method takes `&self`, and the handle may be shared among threads. Tables that another process finishes are
/// noticed without reopening.
pub struct Database {
    directory: Option<PathBuf>,
    pub(crate) tuning: Tuning,
    /// Overrides the size of the block cache.
    pub(crate) cache_bytes: Option<usize>,
    snapshot: RwLock<Snapshot>,
    memory: SearchMemory,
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
    /// Opens a database directory. It need not exist yet: only [`Database::solve`] and [`Database::prune`] change it.
    ///
    /// Opening reads no table through; each block is checked as it is read.
    pub fn open(directory: impl AsRef<Path>) -> Result<Database> {
        let database = Database::unread(directory.as_ref())?;
        database.reload()?.catalog().check_formats(true)?;
        Ok(database)
    }

    /// Does not look at the directory yet.
    pub(crate) fn unread(directory: &Path) -> Result<Database> {
        Ok(Database { directory: Some(directory.to_owned()), ..Database::without_tables()? })
    }

    /// A database with no directory, which answers from theorems, bundled results and searches alone.
    pub fn without_tables() -> Result<Database> {
        let tuning = Tuning::standard(Backend::chosen()?);
        Ok(Database {
            directory: None,
            tuning,
            cache_bytes: None,
            snapshot: RwLock::default(),
            memory: SearchMemory::default(),
        })
    }

    /// The directory that it was opened on.
    pub fn directory(&self) -> Option<&Path> {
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

    fn read_anew(&self) -> Result<Snapshot> {
        let read = Some((self.modified(), SystemTime::now()));
        let tables = Tables::on_disk(self.directory().as_slice(), Access::Copied(Cache::new(self.cache_bytes)))?;
        Ok(Snapshot { tables: Arc::new(tables), read })
    }

    fn reload(&self) -> Result<Arc<Tables>> {
        let Snapshot { tables, read } = self.read_anew()?;
        let mut snapshot = self.snapshot.write().unwrap_or_else(PoisonError::into_inner);
        let known = &snapshot.tables;
        let catalog = tables.catalog();
        if known.catalog().files() != catalog.files() || !catalog.strays().is_empty() || known.is_worn_out() {
            snapshot.tables = tables;
        }
        snapshot.read = read;
        Ok(snapshot.tables.clone())
    }

    /// Asks the tables, and asks again if they had no answer and have changed since.
    #[inline]
    fn ask_tables<T>(&self, ask: impl Fn(&Tables) -> Result<Option<T>>) -> Result<Option<T>> {
        let known = Some(self.tables()).filter(|known| !known.is_worn_out()).map_or_else(|| self.reload(), Ok)?;
        let answer = match ask(&known) {
            Ok(None) => Some(self.current_tables()?)
                .filter(|current| !Arc::ptr_eq(&known, current))
                .map_or(Ok(None), |current| ask(&current)),
            other => other,
        };
        answer.or_else(|_| {
            // A file may have been rewritten in place since its index was read. If that does not explain the failure,
            // the cache is kept, since it still serves other questions.
            let fresh = self.read_anew()?;
            let answer = ask(&fresh.tables)?;
            *self.snapshot.write().unwrap_or_else(PoisonError::into_inner) = fresh;
            Ok(answer)
        })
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
pub fn default_directory() -> Option<PathBuf> {
    let named = std::env::var_os("CHOMP_DB").filter(|path| !path.is_empty());
    named.map(PathBuf::from).or_else(|| Some(dirs::data_dir()?.join("chompdb")))
}

impl std::fmt::Debug for Database {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Database").field("directory", &self.directory).finish_non_exhaustive()
    }
}
