//! Read-only memory maps that survive the loss of their file.
//!
//! Whoever reads a mapping must ask whether it is intact before trusting any result.
#![allow(unsafe_code)]

use std::{fs, io, ops::Deref, path::Path};

use memmap2::{Mmap, MmapOptions};

use super::file::open_table_file;
use crate::{
    error::{Error, IoContext, Result},
    platform::{self, CAN_MAP_PAST_END, Watch},
};

pub struct Mapping {
    /// Comes first, so that it ends before the addresses can be used again.
    watch: Watch,
    bytes: Mmap,
    /// The file as it was when mapped.
    metadata: fs::Metadata,
}

impl Mapping {
    pub fn of_file(path: &Path) -> Result<Mapping> {
        Mapping::new(path, 0, None)
    }

    /// `offset` must be a multiple of the page size. The range may pass the end of a file that is still growing, and
    /// stops there unless [`CAN_MAP_PAST_END`].
    pub fn new(path: &Path, offset: u64, len: Option<u64>) -> Result<Mapping> {
        let (file, metadata) = open_table_file(path)?;
        let rest = metadata.len().saturating_sub(offset);
        let len = match len {
            Some(len) if CAN_MAP_PAST_END || len < rest => len,
            _ => rest,
        };
        // SAFETY: another program may change these bytes, but no reader's memory safety rests on their values, and the
        // watch keeps them readable. Results are thrown away unless `ensure_unchanged` passes afterwards.
        let bytes = unsafe { MmapOptions::new().offset(offset).len(len as usize).map(&file) }.or_cannot("map", path)?;
        let watch = Watch::over(&bytes).ok_or_else(|| Error::io("map", path, io::ErrorKind::OutOfMemory.into()))?;
        Ok(Mapping { watch, bytes, metadata })
    }

    pub fn ensure_uncut(&self, path: &Path) -> Result<()> {
        if self.watch.is_cut() { Err(Error::changed(path)) } else { Ok(()) }
    }

    /// A file that was removed, or replaced by renaming, lives on unchanged in its mapping.
    pub fn ensure_unchanged(&self, path: &Path) -> Result<()> {
        let then = &self.metadata;
        let state = |file: &fs::Metadata| (file.len(), file.modified().ok());
        match fs::metadata(path) {
            Ok(now) if platform::is_same_file(then, &now) && state(&now) != state(then) => Err(Error::changed(path)),
            _ => self.ensure_uncut(path),
        }
    }
}

impl Deref for Mapping {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}
