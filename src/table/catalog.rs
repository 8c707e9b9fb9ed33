//! What a directory holds, from the names of its files alone.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    fs, io,
    os::unix::fs::DirEntryExt,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Access, Volume, VolumeName,
    directory::WORK,
    file::read_start,
    format::{
        header::{INDEX_MAGIC, PREAMBLE_BYTES, read_version},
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
    /// For each table, the fewest volumes that reach furthest from length 0 without a gap.
    usable: BTreeMap<String, Vec<Arc<Volume>>>,
    /// Volumes that others cover, or that lie beyond a missing one.
    unused: Vec<Arc<Volume>>,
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
    pub fn scan(directories: &[&Path], access: &Access) -> Result<Catalog> {
        let mut catalog = Catalog::default();
        let mut found = Vec::new();
        for &directory in directories {
            let listing = Listing::of(directory)?;
            catalog.strays.extend(listing.strays);
            catalog.files.extend(listing.files);
            found.extend(
                listing.volumes.into_iter().map(|(name, roles)| (name, directory, roles.contains(&Role::Index))),
            );
        }
        found.sort_by(|a, b| a.0.cmp(&b.0));
        for table in found.chunk_by(|a, b| a.0.table == b.0.table) {
            let mut accounted_for = 0;
            let mut volumes = Vec::new();
            for &(ref name, directory, has_index) in table {
                if has_index {
                    volumes.push(Arc::new(Volume::new(directory, name.clone(), access.clone())));
                } else {
                    catalog.note_missing(directory, name.clone());
                }
                if accounted_for < name.from {
                    catalog.note_missing(
                        directory,
                        VolumeName { table: name.table.clone(), from: accounted_for, to: name.from },
                    );
                }
                accounted_for = accounted_for.max(name.to);
            }
            catalog.choose_cover(&table[0].0.table, volumes);
        }
        Ok(catalog)
    }

    fn note_missing(&mut self, directory: &Path, name: VolumeName) {
        let index = name.file(Role::Index);
        // A writer moves the parts into place just before the index.
        let is_arriving = directory.join(WORK).join(&index).exists() || directory.join(&index).exists();
        if !is_arriving {
            self.missing.push((name, Error::damaged(&directory.join(index), "it is missing")));
        }
    }

    /// Volumes overlap where databases were copied together.
    fn choose_cover(&mut self, table: &str, mut volumes: Vec<Arc<Volume>>) {
        let mut cover = Vec::new();
        let mut reach = 0;
        while let Some(best) = (0..volumes.len())
            .filter(|&at| (volumes[at].name().from..volumes[at].name().to).contains(&reach))
            .min_by_key(|&at| Reverse(volumes[at].name().to))
        {
            reach = volumes[best].name().to;
            cover.push(volumes.remove(best));
        }
        self.usable.insert(table.to_owned(), cover);
        self.unused.extend(volumes);
    }

    pub fn unused(&self) -> &[Arc<Volume>] {
        &self.unused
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
        self.usable.values().flatten().chain(&self.unused)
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
            match read_start(&path, PREAMBLE_BYTES).and_then(|bytes| read_version(&bytes, INDEX_MAGIC, &path)) {
                Err(error) if tolerate_damage && error.kind() == ErrorKind::Damaged => {}
                other => drop(other?),
            }
        }
        Ok(())
    }
}
