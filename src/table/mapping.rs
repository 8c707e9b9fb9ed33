//! Read-only memory maps.
#![allow(unsafe_code)]

use std::{
    fs::File,
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use memmap2::{Mmap, MmapOptions};

use crate::error::{Error, IoContext, Result};

/// Maps `len` bytes from `offset` on, or all the rest of the file.
pub fn map(path: &Path, offset: u64, len: Option<u64>) -> Result<Mmap> {
    if !path.is_file() && path.exists() {
        return Err(Error::damaged(path, "it is not a regular file"));
    }
    let file = File::open(path).map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => Error::damaged(path, "it is missing"),
        _ => Error::io("open", path, cause),
    })?;
    let size = file.metadata().or_cannot("inspect", path)?.len();
    let end = len.map_or(size, |len| offset + len);
    if end > size {
        return Err(Error::damaged(path, format_args!("it has {size} bytes where {end} were expected")));
    }
    // SAFETY: the range lies inside the file, and this crate never changes or cuts bytes that it has finished
    // writing; a file is only ever replaced by renaming. Other programs must leave an open database alone.
    unsafe { MmapOptions::new().offset(offset).len((end - offset) as usize).map(&file) }.or_cannot("map", path)
}

/// Finished bytes of a volume that is still being written.
pub enum Segment {
    Memory(Vec<u8>),
    /// Mapped when first read, since many never are.
    File {
        path: PathBuf,
        offset: u64,
        len: u64,
        mapped: OnceLock<Result<Mmap>>,
    },
}

impl Segment {
    pub fn of_file(path: PathBuf, offset: u64, len: u64) -> Segment {
        Segment::File { path, offset, len, mapped: OnceLock::new() }
    }

    #[inline]
    pub fn bytes(&self) -> Result<&[u8]> {
        match self {
            Segment::Memory(bytes) => Ok(bytes),
            Segment::File { path, offset, len, mapped } => {
                mapped.get_or_init(|| map(path, *offset, Some(*len))).as_deref().map_err(Clone::clone)
            }
        }
    }

    pub(super) fn path(&self) -> &Path {
        match self {
            Segment::Memory(_) => Path::new("a table in memory"),
            Segment::File { path, .. } => path,
        }
    }
}
