//! A sealed volume, and checked access to its blocks.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{Arc, atomic::AtomicBool},
};

use once_cell::sync::OnceCell;

use super::{
    Cache, VolumeName,
    block::Block,
    copies::{Copies, Purpose},
    file::{read_index, read_start},
    format::{
        header::{INDEX_MAGIC, PREAMBLE_BYTES, read_version},
        index::{Index, part_header},
        name::Role,
        record::Entry,
    },
    part::Part,
};
use crate::error::{Error, ErrorKind, Result};

/// How blocks are read.
#[derive(Clone)]
pub enum Access {
    /// In place, which is fastest. Results hold only if [`Volume::ensure_unchanged`] passes afterwards.
    Mapped,
    /// From copies that are checked as they are made, so that nothing done to the files can falsify a result.
    Copied(Arc<Cache>),
}

/// The files that a volume had when its directory was listed.
#[derive(Clone)]
pub struct VolumeFiles {
    pub name: VolumeName,
    pub(super) roles: BTreeSet<Role>,
}

/// A volume on disk. Nothing is read until it is used.
pub struct Volume {
    directory: Arc<Path>,
    files: VolumeFiles,
    access: Access,
    opened: OnceCell<Opened>,
}

pub(super) struct Opened {
    pub index: Index,
    parts: Vec<Part>,
    /// For each mapped block, whether its checksum has held.
    trusted: Vec<AtomicBool>,
    copies: Copies,
}

impl Opened {
    fn read(directory: &Path, name: &VolumeName) -> Result<Opened> {
        let index = read_index(directory, name)?;
        let mut parts = Vec::new();
        for (number, &size) in (0..).zip(&index.part_sizes) {
            let header = part_header(index.version, name, index.plan, number);
            parts.push(Part::new(directory.join(name.file(Role::Part(number))), size, header));
        }
        let blocks = index.entries().len();
        let trusted = (0..blocks).map(|_| false.into()).collect();
        Ok(Opened { index, parts, trusted, copies: Copies::new(blocks) })
    }

    pub fn present_parts(&self) -> impl Iterator<Item = (u32, &Part)> {
        (0..).zip(&self.parts).filter(|&(number, _)| self.index.has_part(number))
    }
}

impl Volume {
    pub(super) fn new(directory: Arc<Path>, files: VolumeFiles, access: Access) -> Volume {
        Volume { directory, files, access, opened: OnceCell::new() }
    }

    pub fn name(&self) -> &VolumeName {
        &self.files.name
    }

    pub fn files(&self) -> &VolumeFiles {
        &self.files
    }

    /// The sizes of its files, whatever state they are in.
    pub fn bytes(&self) -> u64 {
        let files =
            self.files.roles.iter().filter_map(|&role| self.directory.join(self.files.name.file(role)).metadata().ok());
        files.map(|file| file.len()).sum()
    }

    pub fn index_path(&self) -> PathBuf {
        self.directory.join(self.files.name.file(Role::Index))
    }

    #[inline(always)]
    pub(super) fn opened(&self) -> Result<&Opened> {
        self.opened.get_or_try_init(|| Opened::read(&self.directory, &self.files.name))
    }

    #[inline(always)]
    pub fn rank_end(&self) -> Result<u64> {
        Ok(self.opened()?.index.rank_end)
    }

    /// What its writer gave the index besides the blocks.
    pub fn note(&self) -> Result<&[u8]> {
        Ok(self.opened()?.index.note())
    }

    /// Fails if the first bytes of the index are damaged, foreign or of a newer format.
    pub fn check_header(&self) -> Result<()> {
        let path = self.index_path();
        read_version(&read_start(&path, PREAMBLE_BYTES)?, INDEX_MAGIC, &path)?;
        Ok(())
    }

    /// The same, but it leaves damage to whoever reads or repairs the volume.
    pub fn refuse_newer_format(&self) -> Result<()> {
        match self.check_header() {
            Err(error) if error.kind() == ErrorKind::Damaged => Ok(()),
            other => other,
        }
    }

    /// Checks the index, and the header and size of each part.
    pub fn ensure_complete(&self) -> Result<()> {
        for (_, part) in self.opened()?.present_parts() {
            part.open()?;
        }
        Ok(())
    }

    #[inline(always)]
    fn part<'a>(&self, opened: &'a Opened, entry: &Entry) -> Result<&'a Part> {
        let part = opened.parts.get(entry.part as usize);
        part.ok_or_else(|| Error::damaged(&self.index_path(), "it names a part that it does not list"))
    }

    /// The first block that ends after `rank`, if it starts before `limit`.
    #[inline(always)]
    pub(super) fn block_from(&self, rank: u64, limit: u64, purpose: Purpose) -> Result<Option<Block<'_>>> {
        let opened = self.opened()?;
        let Some((number, entry)) = opened.index.entry_from(rank, limit) else { return Ok(None) };
        let part = self.part(opened, &entry)?;
        let block = match &self.access {
            Access::Mapped => {
                let onward = part.mapped()?.get(entry.offset as usize..).unwrap_or_default();
                Block::new(entry, onward, &part.path, &opened.trusted[number])?
            }
            Access::Copied(cache) => opened.copies.of(number).block(entry, part, cache, purpose)?,
        };
        Ok(Some(block))
    }

    /// The value at `rank` of a table of values, unless no block holds it.
    #[inline]
    pub(super) fn value(&self, rank: u64) -> Result<Option<u32>> {
        let Access::Copied(cache) = &self.access else {
            let Some(block) = self.block_from(rank, rank + 1, Purpose::Probe)? else { return Ok(None) };
            return Ok(Some(block.value(rank)?));
        };
        let opened = self.opened()?;
        let Some((number, entry)) = opened.index.entry_from(rank, rank + 1) else { return Ok(None) };
        let part = self.part(opened, &entry)?;
        Ok(Some(opened.copies.of(number).value(rank, entry, part, cache)?))
    }

    /// Fails if a file has changed since it was mapped.
    pub fn ensure_unchanged(&self) -> Result<()> {
        let Some(opened) = self.opened.get() else { return Ok(()) };
        opened.parts.iter().try_for_each(Part::ensure_unchanged)
    }

    /// The ranks that its blocks span; 0 if its index is damaged.
    pub fn ranks_in_blocks(&self) -> u64 {
        let entries = self.opened().map(|opened| opened.index.entries()).unwrap_or_default();
        entries.iter().map(|entry| u64::from(Entry::from_bytes(entry).len)).sum()
    }
}
