//! One file of a sealed volume's blocks.

use std::{
    fs::File,
    path::PathBuf,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use once_cell::sync::OnceCell;

use super::{
    Cache,
    block::Block,
    file::{open_without_read_ahead, read_range},
    format::{
        header::{PART_MAGIC, read_version},
        index::PART_HEADER_BYTES,
        record::Entry,
    },
    mapping::Mapping,
};
use crate::{
    error::{Error, Result},
    platform::read_ahead,
};

/// The bytes that are read ahead at a time: enough for a disk to stream them.
const WINDOW_BYTES: u64 = 2 << 20;

pub struct Part {
    pub path: PathBuf,
    size: u64,
    header: Vec<u8>,
    mapping: OnceCell<Mapping>,
    file: OnceCell<File>,
    /// Which windows have been read ahead.
    fetched: OnceCell<Vec<AtomicBool>>,
}

impl Part {
    pub fn new(path: PathBuf, size: u64, header: Vec<u8>) -> Part {
        Part { path, size, header, mapping: OnceCell::new(), file: OnceCell::new(), fetched: OnceCell::new() }
    }

    fn ensure_matches(&self, start: &[u8], size: u64) -> Result<()> {
        read_version(start, PART_MAGIC, &self.path)?;
        if size != self.size {
            return Err(Error::wrong_size(&self.path, size, self.size.into()));
        }
        if !start.starts_with(&self.header) {
            return Err(Error::damaged(&self.path, "its header is corrupt or belongs to another volume"));
        }
        Ok(())
    }

    #[inline(always)]
    pub fn mapped(&self) -> Result<&[u8]> {
        Ok(self.mapping.get_or_try_init(|| self.map())?)
    }

    fn map(&self) -> Result<Mapping> {
        let mapping = Mapping::of_file(&self.path)?;
        self.ensure_matches(&mapping, mapping.len() as u64)?;
        Ok(mapping)
    }

    pub fn ensure_unchanged(&self) -> Result<()> {
        self.mapping.get().map_or(Ok(()), |mapping| mapping.ensure_unchanged(&self.path))
    }

    pub fn open(&self) -> Result<File> {
        let (file, size) = open_without_read_ahead(&self.path)?;
        let start = read_range(&file, &self.path, 0, PART_HEADER_BYTES.min(size as usize))?;
        self.ensure_matches(&start, size)?;
        Ok(file)
    }

    pub fn with_file<T>(&self, cache: &Cache, read: impl FnOnce(&File) -> Result<T>) -> Result<T> {
        if let Some(file) = self.file.get() {
            return read(file);
        }
        let file = self.open()?;
        if cache.open_files.take(1) { read(self.file.get_or_init(|| file)) } else { read(&file) }
    }

    pub fn read_block(&self, entry: Entry, cache: &Cache) -> Result<Block<'_>> {
        self.with_file(cache, |file| {
            if entry.offset.saturating_add(entry.size.into()) > self.size {
                return Err(entry.bad_checksum(&self.path));
            }
            if cache.is_busy() {
                let fetched =
                    self.fetched.get_or_init(|| (0..=self.size / WINDOW_BYTES).map(|_| false.into()).collect());
                let window = entry.offset / WINDOW_BYTES;
                if !fetched[window as usize].swap(true, Relaxed) {
                    read_ahead(file, window * WINDOW_BYTES..(window + 1) * WINDOW_BYTES);
                }
            }
            Block::read(entry, file, &self.path, entry.offset)
        })
    }
}
