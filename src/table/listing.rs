//! The table files in one directory.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
};

use super::format::name::{Role, VolumeName};
use crate::{
    error::{IoContext, Result},
    platform,
};

/// The subdirectory for volumes that are not finished. Readers ignore it.
pub const WORK: &str = "unfinished";

#[derive(Default)]
pub struct Listing {
    pub volumes: BTreeMap<VolumeName, BTreeSet<Role>>,
    /// Files with a table's extension and a name that fits no volume.
    pub strays: Vec<PathBuf>,
    pub files: Vec<FileId>,
}

/// A file that is replaced keeps its name and changes its stamp.
#[derive(PartialEq)]
pub struct FileId {
    name: OsString,
    stamp: u64,
}

impl Listing {
    pub fn of(directory: &Path) -> Result<Listing> {
        let mut listing = Listing::default();
        let entries = match platform::patiently(|| fs::read_dir(directory)) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(listing),
            other => other.or_cannot("open the database directory", directory)?,
        };
        for entry in entries {
            let entry = entry.or_cannot("list", directory)?;
            let file_name = entry.file_name();
            let file = file_name.to_string_lossy();
            if let Some((name, role)) = VolumeName::parse(&file) {
                listing.volumes.entry(name).or_default().insert(role);
                listing.files.push(FileId { name: file_name, stamp: platform::stamp_of(&entry) });
            } else if VolumeName::has_our_extension(&file) && !file.starts_with('.') {
                listing.strays.push(entry.path());
            }
        }
        Ok(listing)
    }

    /// The files that one volume has in a directory: its parts, then its index.
    pub fn roles_of(name: &VolumeName, directory: &Path) -> Result<BTreeSet<Role>> {
        Ok(Listing::of(directory)?.volumes.remove(name).unwrap_or_default())
    }
}
