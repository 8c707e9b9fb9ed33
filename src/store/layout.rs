//! The directories of a database.

use std::path::Path;

use super::{Scope, Tables};
use crate::{
    error::Result,
    table::{Access, Catalog, Checkpoint, VolumeDirectory, WriteLock},
};

/// Tables that are needed only until their openings are known go in this subdirectory.
const SCRATCH: &str = "scratch";

pub struct Layout {
    pub main: VolumeDirectory,
    pub scratch: VolumeDirectory,
}

impl Layout {
    pub fn new(directory: &Path) -> Layout {
        Layout {
            main: VolumeDirectory::new(directory.to_owned()),
            scratch: VolumeDirectory::new(directory.join(SCRATCH)),
        }
    }

    /// The tables that a job may build on, mapped.
    pub fn tables(&self, scope: Scope) -> Result<Tables> {
        let directories: &[&Path] = match scope {
            Scope::EveryPosition => &[self.main.directory()],
            Scope::Openings => &[self.main.directory(), self.scratch.directory()],
        };
        Tables::on_disk(directories, Access::Mapped)
    }

    /// The finished files, without the scratch ones.
    pub fn main_catalog(&self) -> Result<Catalog> {
        Catalog::scan(&[self.main.directory()], &Access::Mapped)
    }

    /// Where a job puts its volumes.
    pub fn target(&self, scope: Scope) -> &VolumeDirectory {
        match scope {
            Scope::EveryPosition => &self.main,
            Scope::Openings => &self.scratch,
        }
    }

    pub fn remove_empty_scratch(&self) {
        // This fails, as it should, while anything is left in it.
        let _ = std::fs::remove_dir(self.scratch.directory());
    }

    /// The volumes that an interrupted or running solve has begun.
    pub fn unfinished(&self) -> Result<Vec<Checkpoint>> {
        Ok([self.main.unfinished()?, self.scratch.unfinished()?].concat())
    }
}

/// The size of the table files in a database directory and its own subdirectories.
pub fn bytes_under(directory: &Path) -> u64 {
    let Ok(entries) = std::fs::read_dir(directory) else { return 0 };
    let mut bytes = 0;
    for entry in entries.flatten() {
        match (entry.metadata(), entry.file_name().to_str()) {
            (_, Some(WriteLock::FILE_NAME)) => {}
            (Ok(file), _) if file.is_file() => bytes += file.len(),
            (_, Some(SCRATCH | "unfinished")) => bytes += bytes_under(&entry.path()),
            _ => {}
        }
    }
    bytes
}
