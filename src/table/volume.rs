//! A sealed volume, and checked access to its blocks.

use std::{
    borrow::Cow,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock, atomic::AtomicBool},
};

use rayon::prelude::*;

use super::{
    Cache, Content, Receipt, Summary, VolumeName,
    block::Block,
    catalog::FileId,
    file::{read_index, read_range},
    format::{
        index::{Index, PART_HEADER_BYTES, part_header},
        name::Role,
        record::Entry,
        values,
        values::value_at,
    },
    part::Part,
};
use crate::{
    error::{Error, Result},
    once::get_or_try_init,
};

/// A block of values that the cache has no room for is read in pages of this size, each with a checksum in memory.
const PAGE_BYTES: usize = 2048;
const COPIES_IN_GROUP: usize = 64;

/// How blocks are read.
#[derive(Clone)]
pub enum Access {
    /// In place, which is fastest. Results hold only if [`Volume::ensure_unchanged`] passes afterwards.
    Mapped,
    /// From copies that are checked as they are made, so that nothing done to the files can falsify a result.
    Copied(Arc<Cache>),
}

/// Whether a block is likely to be wanted again.
#[derive(Clone, Copy)]
pub enum Purpose {
    Probe,
    Scan,
}

/// Hears how many more ranks have had their blocks checked, and stops the check by failing.
pub type OnChecked<'a> = &'a (dyn Fn(u64) -> Result<()> + Sync);

/// A volume on disk. Nothing is read until it is used.
pub struct Volume {
    directory: PathBuf,
    name: VolumeName,
    access: Access,
    opened: OnceLock<Opened>,
}

struct Opened {
    index: Index,
    parts: Vec<Part>,
    /// For each mapped block, whether its checksum has held.
    trusted: Vec<AtomicBool>,
    copies: Vec<OnceLock<Box<[BlockCopy; COPIES_IN_GROUP]>>>,
}

#[derive(Default)]
struct BlockCopy {
    bytes: OnceLock<Box<[u8]>>,
    page_checksums: OnceLock<Box<[u32]>>,
}

impl Opened {
    #[inline(always)]
    fn copy(&self, block: usize) -> &BlockCopy {
        let group = self.copies[block / COPIES_IN_GROUP]
            .get_or_init(|| Box::new(std::array::from_fn(|_| BlockCopy::default())));
        &group[block % COPIES_IN_GROUP]
    }
}

impl Volume {
    pub(super) fn new(directory: &Path, name: VolumeName, access: Access) -> Volume {
        Volume { directory: directory.to_owned(), name, access, opened: OnceLock::new() }
    }

    pub fn name(&self) -> &VolumeName {
        &self.name
    }

    pub fn index_path(&self) -> PathBuf {
        self.directory.join(self.name.file(Role::Index))
    }

    #[inline(always)]
    fn opened(&self) -> Result<&Opened> {
        get_or_try_init(&self.opened, || {
            let index = read_index(&self.directory, &self.name)?;
            let part = |(number, &size)| {
                let header = part_header(index.version, &self.name, index.plan, number);
                Part::new(self.directory.join(self.name.file(Role::Part(number))), size, header)
            };
            let parts = (0..).zip(&index.part_sizes).map(part).collect();
            let blocks = index.entries().len();
            let trusted = (0..blocks).map(|_| false.into()).collect();
            let copies = (0..blocks.div_ceil(COPIES_IN_GROUP)).map(|_| OnceLock::new()).collect();
            Ok(Opened { index, parts, trusted, copies })
        })
    }

    #[inline(always)]
    pub fn rank_end(&self) -> Result<u64> {
        Ok(self.opened()?.index.rank_end)
    }

    pub fn summary(&self) -> Result<Summary> {
        let garbled = || Error::damaged(&self.index_path(), "its summary cannot be decoded");
        Summary::from_bytes(self.opened()?.index.note()).ok_or_else(garbled)
    }

    /// The sizes of its files, whatever state they are in.
    pub fn bytes(&self, files: &[FileId]) -> u64 {
        let prefix = format!("{}.", self.name);
        let own = files
            .iter()
            .filter(|file| file.path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&prefix)));
        own.filter_map(|file| fs::metadata(&file.path).ok()).map(|file| file.len()).sum()
    }

    /// Checks the index, and the header and size of each part.
    pub fn ensure_complete(&self) -> Result<()> {
        let Opened { index, parts, .. } = self.opened()?;
        (0..).zip(parts).filter(|&(number, _)| index.has_part(number)).try_for_each(|(_, part)| part.open().map(drop))
    }

    #[inline(always)]
    fn part<'a>(&self, opened: &'a Opened, entry: &Entry) -> Result<&'a Part> {
        let unknown = || Error::damaged(&self.index_path(), "it names a part that it does not list");
        opened.parts.get(entry.part as usize).ok_or_else(unknown)
    }

    /// The first block that ends after `rank`, if it starts before `limit`.
    #[inline(always)]
    pub(super) fn block_from(&self, rank: u64, limit: u64, purpose: Purpose) -> Result<Option<Block<'_>>> {
        let opened = self.opened()?;
        let Some((number, entry)) = opened.index.entry_from(rank, limit) else { return Ok(None) };
        let (part, path) = self.part(opened, &entry).map(|part| (part, &*part.path))?;
        let Access::Copied(cache) = &self.access else {
            let onward = part.mapped()?.get(entry.offset as usize..).unwrap_or_default();
            return Block::new(entry, onward, path, &opened.trusted[number]).map(Some);
        };
        let copy = &opened.copy(number).bytes;
        let bytes = match copy.get() {
            Some(bytes) => bytes,
            None => match (part.read_block(entry, cache)?, purpose) {
                (block, Purpose::Probe) if cache.admit(block.onward.len()) => copy.get_or_init(|| block.onward.into()),
                (block, _) => return Ok(Some(block)),
            },
        };
        Ok(Some(Block { entry, onward: Cow::Borrowed(bytes), path }))
    }

    /// The value at `rank` of a table of values, unless no block holds it.
    #[inline]
    pub(super) fn value(&self, rank: u64) -> Result<Option<u32>> {
        let opened = self.opened()?;
        let (Access::Copied(cache), Some((number, entry))) = (&self.access, opened.index.entry_from(rank, rank + 1))
        else {
            return self.block_from(rank, rank + 1, Purpose::Probe)?.map(|block| block.value(rank)).transpose();
        };
        let copy = opened.copy(number);
        let part = self.part(opened, &entry)?;
        if let Some(bytes) = copy.bytes.get() {
            return Block { entry, onward: Cow::Borrowed(bytes), path: &part.path }.value(rank).map(Some);
        }
        let (Some(checksums), Ok(width)) = (copy.page_checksums.get(), values::width(entry.size, entry.len)) else {
            let Some(block) = self.block_from(rank, rank + 1, Purpose::Probe)? else { return Ok(None) };
            if let Cow::Owned(bytes) = &block.onward {
                copy.page_checksums.get_or_init(|| bytes.chunks(PAGE_BYTES).map(crc32fast::hash).collect());
            }
            return block.value(rank).map(Some);
        };
        let at = (rank - entry.start) as usize * width;
        let start = at - at % PAGE_BYTES;
        let len = PAGE_BYTES.min(entry.size as usize - start);
        let page = part.with_file(cache, |file| read_range(file, &part.path, entry.offset + start as u64, len))?;
        if crc32fast::hash(&page) != checksums[at / PAGE_BYTES] {
            return Err(entry.bad_checksum(&part.path));
        }
        Ok(Some(value_at(&page, width, (at - start) / width)))
    }

    /// Fails if a file has changed since it was mapped.
    pub fn ensure_unchanged(&self) -> Result<()> {
        self.opened.get().into_iter().flat_map(|opened| &opened.parts).try_for_each(Part::ensure_unchanged)
    }

    /// The ranks that its blocks span; 0 if its index is damaged.
    pub fn ranks_in_blocks(&self) -> u64 {
        let entries = self.opened().map(|opened| opened.index.entries()).unwrap_or_default();
        entries.iter().map(|entry| u64::from(Entry::from_bytes(entry).len)).sum()
    }

    /// Reads every byte of the volume, and returns one error for each file that is wrong.
    pub fn check(&self, content: Content, on_checked: OnChecked) -> Vec<Error> {
        let Opened { index, parts, .. } = match self.opened() {
            Ok(opened) => opened,
            Err(error) => return vec![error],
        };
        let mut recorded = Vec::new();
        let mut errors = Vec::new();
        for (number, part) in (0..).zip(parts).filter(|&(number, _)| index.has_part(number)) {
            let checked = check_part(part, number, content, on_checked, &mut recorded);
            errors.extend(part.ensure_unchanged().and(checked).err());
        }
        recorded.sort_unstable_by_key(|entry| entry.start);
        let listed = index.entries().iter().map(|entry| Entry::from_bytes(entry));
        let is_disjoint = recorded.windows(2).all(|pair| pair[0].end() <= pair[1].start);
        if errors.is_empty() && !(is_disjoint && listed.eq(recorded)) {
            errors.push(Error::damaged(&self.index_path(), "it does not list the blocks that its parts hold"));
        }
        errors
    }
}

fn check_part(
    part: &Part,
    number: u32,
    content: Content,
    on_checked: OnChecked,
    recorded: &mut Vec<Entry>,
) -> Result<()> {
    let bytes = part.mapped()?;
    let path = &part.path;
    let mut offset = PART_HEADER_BYTES;
    while offset < bytes.len() {
        let broken = || Error::damaged(path, format_args!("the record at byte {offset} fails its checksum"));
        let (receipt, end) = Receipt::read(bytes, number, offset).ok_or_else(broken)?;
        let decode =
            |&entry: &Entry| Block { entry, onward: bytes[entry.offset as usize..].into(), path }.check(content);
        receipt.entries.par_iter().with_min_len(8).try_for_each(decode)?;
        on_checked(receipt.entries.iter().map(|entry| u64::from(entry.len)).sum())?;
        recorded.extend(receipt.entries);
        offset = end;
    }
    Ok(())
}
