//! The directories of a database.

use std::path::Path;

use super::{Scope, Tables};
use crate::{
    error::Result,
    table::{Access, Checkpoint, VolumeDirectory},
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

    /// Where a job puts its volumes.
    pub fn target(&self, scope: Scope) -> &VolumeDirectory {
        match scope {
            Scope::EveryPosition => &self.main,
            Scope::Openings => &self.scratch,
        }
    }

    /// The volumes that an interrupted or running solve has begun.
    pub fn unfinished(&self) -> Result<Vec<Checkpoint>> {
        Ok([self.main.unfinished()?, self.scratch.unfinished()?].concat())
    }
}

/// The size of the table files in a database directory and its own subdirectories.
pub fn bytes_under(directory: &Path) -> u64 {
    let size = |entry: std::fs::DirEntry| match (entry.metadata(), entry.file_name().to_str()) {
        (Ok(file), _) if file.is_file() => file.len(),
        (_, Some(SCRATCH | "unfinished")) => bytes_under(&entry.path()),
        _ => 0,
    };
    std::fs::read_dir(directory).into_iter().flatten().flatten().map(size).sum()
}
