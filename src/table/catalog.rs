//! What a directory holds, from the names of its files alone.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    os::unix::fs::DirEntryExt,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Volume, VolumeName,
    directory::WORK,
    format::{
        header::{INDEX_MAGIC, check_preamble},
        name::Role,
    },
};
use crate::error::{Error, ErrorKind, IoContext, Result};

/// The table files in one directory.
#[derive(Default)]
pub(super) struct Listing {
    pub volumes: BTreeMap<VolumeName, BTreeSet<Role>>,
    /// Files with a table's extension and a name that fits no volume.
    pub strays: Vec<PathBuf>,
    files: Vec<FileId>,
}

impl Listing {
    pub fn of(directory: &Path) -> Result<Listing> {
        let mut listing = Listing::default();
        let entries = match fs::read_dir(directory) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(listing),
            other => other.or_cannot("open the database directory", directory)?,
        };
        for entry in entries {
            let entry = entry.or_cannot("list", directory)?;
            let file = entry.file_name().to_string_lossy().into_owned();
            match VolumeName::parse(&file) {
                Some((name, role)) => {
                    listing.volumes.entry(name).or_default().insert(role);
                    listing.files.push(FileId { path: entry.path(), inode: entry.ino() });
                }
                None if VolumeName::has_our_extension(&file) && !file.starts_with('.') => {
                    listing.strays.push(entry.path())
                }
                None => {}
            }
        }
        Ok(listing)
    }
}

#[derive(Default)]
pub struct Catalog {
    /// For each table, the volumes that follow one another from length 0.
    usable: BTreeMap<String, Vec<Arc<Volume>>>,
    /// Volumes that lie beyond a missing one.
    stranded: Vec<Arc<Volume>>,
    /// Volumes that other files show to have existed, with the error to report.
    missing: Vec<(VolumeName, Error)>,
    strays: Vec<PathBuf>,
    files: Vec<FileId>,
}

/// A file that is replaced keeps its name and changes its inode.
#[derive(PartialEq)]
pub struct FileId {
    pub path: PathBuf,
    inode: u64,
}

impl Catalog {
    /// Volumes in a later directory may continue the tables of an earlier one.
    pub fn scan(directories: &[&Path]) -> Result<Catalog> {
        let mut catalog = Catalog::default();
        for &directory in directories {
            let listing = Listing::of(directory)?;
            catalog.strays.extend(listing.strays);
            catalog.files.extend(listing.files);
            for (name, roles) in listing.volumes {
                catalog.add(directory, name, roles.contains(&Role::Index));
            }
        }
        Ok(catalog)
    }

    fn add(&mut self, directory: &Path, name: VolumeName, has_index: bool) {
        let mut note_missing = |name: VolumeName| {
            let index = name.file(Role::Index);
            // A writer moves the parts into place just before the index.
            let is_arriving = directory.join(WORK).join(&index).exists() || directory.join(&index).exists();
            if !is_arriving {
                self.missing.push((name, Error::damaged(&directory.join(index), "it is missing")));
            }
        };
        if !has_index {
            return note_missing(name);
        }
        let volume = Arc::new(Volume::new(directory, name.clone()));
        let volumes = self.usable.entry(name.table.clone()).or_default();
        let length = volumes.last().map_or(0, |last| last.name().to);
        if name.from == length {
            return volumes.push(volume);
        }
        let others = self.stranded.iter().map(|volume| volume.name()).chain(self.missing.iter().map(|(name, _)| name));
        let accounted_for = others.filter(|other| other.table == name.table).fold(length, |to, other| to.max(other.to));
        if accounted_for < name.from {
            let gap = VolumeName { table: name.table, from: accounted_for, to: name.from };
            self.missing.push((gap.clone(), Error::damaged(&directory.join(gap.file(Role::Index)), "it is missing")));
        }
        self.stranded.push(volume);
    }

    pub fn tables(&self) -> impl Iterator<Item = &str> {
        self.usable.iter().filter(|(_, volumes)| !volumes.is_empty()).map(|(table, _)| table.as_str())
    }

    pub fn volumes_of(&self, table: &str) -> &[Arc<Volume>] {
        self.usable.get(table).map_or(&[], Vec::as_slice)
    }

    /// How far the table reaches without a gap.
    pub fn length(&self, table: &str) -> u32 {
        self.volumes_of(table).last().map_or(0, |volume| volume.name().to)
    }

    /// Every volume that has an index.
    pub fn volumes(&self) -> impl Iterator<Item = &Arc<Volume>> {
        self.usable.values().flatten().chain(&self.stranded)
    }

    pub fn missing(&self) -> &[(VolumeName, Error)] {
        &self.missing
    }

    /// Files that look like tables and are none that this release knows.
    pub fn strays(&self) -> &[PathBuf] {
        &self.strays
    }

    pub fn files(&self) -> &[FileId] {
        &self.files
    }

    /// Reads the first bytes of every index, and fails on the first that is foreign or of a newer format.
    pub fn check_formats(&self, tolerate_damage: bool) -> Result<()> {
        for path in self.volumes().map(|volume| volume.index_path()) {
            match super::mapping::map(&path, 0, None).and_then(|bytes| check_preamble(&bytes, INDEX_MAGIC, &path)) {
                Err(error) if tolerate_damage && error.kind() == ErrorKind::Damaged => {}
                other => other?,
            }
        }
        Ok(())
    }
}
