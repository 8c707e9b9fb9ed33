//! What a directory holds, from the names of its files alone.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Access, Volume, VolumeFiles, VolumeName,
    format::name::Role,
    listing::{FileId, Listing, WORK},
};
use crate::error::{Error, Result};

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

impl Catalog {
    /// Volumes in a later directory may continue the tables of an earlier one.
    pub fn scan(directories: &[&Path], access: &Access) -> Result<Catalog> {
        let mut catalog = Catalog::default();
        let mut found = Vec::new();
        for &directory in directories {
            let listing = Listing::of(directory)?;
            catalog.strays.extend(listing.strays);
            catalog.files.extend(listing.files);
            let directory = Arc::<Path>::from(directory);
            found.extend(
                listing.volumes.into_iter().map(|(name, roles)| (directory.clone(), VolumeFiles { name, roles })),
            );
        }
        found.sort_by(|(_, a), (_, b)| a.name.cmp(&b.name));
        let mut found = found.into_iter().peekable();
        while let Some((_, first)) = found.peek() {
            let table = first.name.table.clone();
            let mut accounted_for = 0;
            let mut volumes = Vec::new();
            while let Some((directory, files)) = found.next_if(|(_, files)| files.name.table == table) {
                let VolumeName { from, to, .. } = files.name;
                if files.roles.contains(&Role::Index) {
                    volumes.push(Arc::new(Volume::new(directory.clone(), files, access.clone())));
                } else {
                    catalog.note_missing(&directory, files.name);
                }
                if accounted_for < from {
                    catalog
                        .note_missing(&directory, VolumeName { table: table.clone(), from: accounted_for, to: from });
                }
                accounted_for = accounted_for.max(to);
            }
            catalog.choose_cover(table, volumes);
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
    fn choose_cover(&mut self, table: String, mut volumes: Vec<Arc<Volume>>) {
        let mut cover = Vec::new();
        let mut reach = 0;
        while let Some(best) = furthest_from(reach, &volumes) {
            reach = volumes[best].name().to;
            cover.push(volumes.remove(best));
        }
        self.usable.insert(table, cover);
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

    pub fn is_in_use(&self, name: &VolumeName) -> bool {
        self.volumes_of(&name.table).iter().any(|volume| volume.name() == name)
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

    /// Fails on the first index whose first bytes are damaged, foreign or of a newer format.
    pub fn check_headers(&self) -> Result<()> {
        for volume in self.volumes() {
            volume.check_header()?;
        }
        Ok(())
    }

    /// Like [`Catalog::check_headers`], but leaves damage to whoever reads or repairs the volume.
    pub fn refuse_newer_formats(&self) -> Result<()> {
        self.volumes().try_for_each(|volume| volume.refuse_newer_format())
    }

    /// Fails if other files show that a volume has gone.
    pub fn refuse_gaps(&self) -> Result<()> {
        match self.missing.first() {
            Some((_, error)) => Err(error.clone()),
            None => Ok(()),
        }
    }
}

/// The place of the volume that reaches furthest among those that go on from this length.
fn furthest_from(length: u32, volumes: &[Arc<Volume>]) -> Option<usize> {
    let names = volumes.iter().map(|volume| volume.name()).enumerate();
    let continuing = names.filter(|(_, name)| (name.from..name.to).contains(&length));
    continuing.min_by_key(|(_, name)| Reverse(name.to)).map(|(place, _)| place)
}
