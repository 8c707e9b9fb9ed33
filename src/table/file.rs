//! Opening and reading the files of a volume. They may be missing, or change at any moment.

use std::{fs, fs::File, io, path::Path};

use super::{
    VolumeName,
    format::{index::Index, name::Role},
};
use crate::{
    error::{Error, IoContext, Result},
    platform,
};

/// The file, and its size and time of change when it was opened.
pub fn open_table_file(path: &Path) -> Result<(File, fs::Metadata)> {
    // Opening a named pipe would wait for a writer.
    if fs::metadata(path).is_ok_and(|file| !file.is_file()) {
        return Err(Error::damaged(path, "it is not a regular file"));
    }
    let file = platform::patiently(|| File::open(path)).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => Error::damaged(path, "it is missing"),
        _ => Error::io("open", path, cause),
    })?;
    let metadata = file.metadata().or_cannot("inspect", path)?;
    Ok((file, metadata))
}

/// Like [`open_table_file`], but the system reads no more than it is asked for.
pub fn open_without_read_ahead(path: &Path) -> Result<(File, u64)> {
    let (file, metadata) = open_table_file(path)?;
    platform::advise_random(&file);
    Ok((file, metadata.len()))
}

pub fn read_range(file: &File, path: &Path, offset: u64, len: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(len).map_err(io::Error::from).or_cannot("read", path)?;
    bytes.resize(len, 0);
    platform::read_exact_at(file, &mut bytes, offset).map_err(|cause| match cause.kind() {
        io::ErrorKind::UnexpectedEof => Error::damaged(path, "it has been cut short"),
        _ => Error::io("read", path, cause),
    })?;
    Ok(bytes)
}

/// The first `most` bytes, or all if there are fewer.
pub fn read_start(path: &Path, most: usize) -> Result<Vec<u8>> {
    let (file, size) = open_without_read_ahead(path)?;
    read_range(&file, path, 0, most.min(size as usize))
}

pub fn read_index(directory: &Path, name: &VolumeName) -> Result<Index> {
    let path = directory.join(name.file(Role::Index));
    let (file, metadata) = open_table_file(&path)?;
    Index::parse(read_range(&file, &path, 0, metadata.len() as usize)?, name, &path)
}
