//! The tables of a directory that another process may be adding to.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard},
    time::{Duration, SystemTime},
};

use super::Tables;
use crate::{
    error::Result,
    table::{Access, Cache},
};

/// FAT's step of file times. A change within it of the last may leave the directory's time as it was.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);
/// Until then the directory is listed again at most this often, which a batch of misses hardly feels.
const LEAST_PAUSE: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct LiveTables {
    directory: Option<PathBuf>,
    /// Overrides the size of the block cache.
    pub cache_bytes: Option<usize>,
    snapshot: RwLock<Snapshot>,
}

#[derive(Default)]
struct Snapshot {
    tables: Arc<Tables>,
    reading: Option<Reading>,
}

#[derive(Clone, Copy)]
struct Reading {
    at: SystemTime,
    /// When the directory had last changed; `None` if there was none.
    modified: Option<SystemTime>,
}

impl Reading {
    fn is_current(self, modified: Option<SystemTime>) -> bool {
        if self.modified != modified {
            return false;
        }
        let Some(modified) = modified else { return true };
        let had_settled = self.at.duration_since(modified).is_ok_and(|age| age > COARSEST_CLOCK);
        had_settled || self.at.elapsed().is_ok_and(|pause| pause < LEAST_PAUSE)
    }
}

impl LiveTables {
    /// Does not look at the directory yet.
    pub fn in_directory(directory: &Path) -> LiveTables {
        LiveTables { directory: Some(directory.to_owned()), ..LiveTables::default() }
    }

    pub fn directory(&self) -> Option<&Path> {
        self.directory.as_deref()
    }

    /// Asks the tables, and asks again if they had no answer and have changed since.
    #[inline]
    pub fn ask<T>(&self, ask: impl Fn(&Tables) -> Result<Option<T>>) -> Result<Option<T>> {
        let mut tables = self.last_seen();
        if tables.has_stale_cache() {
            tables = self.reload()?;
        }
        let mut answer = ask(&tables);
        if let Ok(None) = answer {
            let current = self.current()?;
            if !Arc::ptr_eq(&tables, &current) {
                answer = ask(&current);
            }
        }
        if answer.is_ok() {
            return answer;
        }
        // A file may have been rewritten in place since its index was read. If that does not explain the failure,
        // the cache is kept, since it still serves other questions.
        let fresh = self.read_anew()?;
        let answer = ask(&fresh.tables)?;
        *self.snapshot_mut() = fresh;
        Ok(answer)
    }

    /// Lists the directory again only if it may have changed.
    pub fn current(&self) -> Result<Arc<Tables>> {
        let reading = self.snapshot().reading;
        if reading.is_some_and(|reading| reading.is_current(self.modified())) {
            return Ok(self.last_seen());
        }
        self.reload()
    }

    /// Lists the directory again. If it holds the same files, their cache is kept.
    pub fn reload(&self) -> Result<Arc<Tables>> {
        let fresh = self.read_anew()?;
        let catalog = fresh.tables.catalog();
        let mut snapshot = self.snapshot_mut();
        let has_changed = snapshot.tables.catalog().files() != catalog.files() || !catalog.strays().is_empty();
        if has_changed || snapshot.tables.has_stale_cache() {
            snapshot.tables = fresh.tables;
        }
        snapshot.reading = fresh.reading;
        Ok(snapshot.tables.clone())
    }

    fn read_anew(&self) -> Result<Snapshot> {
        let reading = Reading { modified: self.modified(), at: SystemTime::now() };
        let access = Access::Copied(Cache::new(self.cache_bytes));
        let tables = Tables::on_disk(self.directory().as_slice(), access)?;
        Ok(Snapshot { tables: Arc::new(tables), reading: Some(reading) })
    }

    fn modified(&self) -> Option<SystemTime> {
        self.directory()?.metadata().ok()?.modified().ok()
    }

    fn last_seen(&self) -> Arc<Tables> {
        self.snapshot().tables.clone()
    }

    fn snapshot(&self) -> RwLockReadGuard<'_, Snapshot> {
        self.snapshot.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn snapshot_mut(&self) -> RwLockWriteGuard<'_, Snapshot> {
        self.snapshot.write().unwrap_or_else(PoisonError::into_inner)
    }
}
